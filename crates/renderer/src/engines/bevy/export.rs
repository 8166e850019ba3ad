//! The settings as a Bevy plugin. It changes only the shadows of lights, however they are spawned.

use shadowlab_scene::Emitter;

use super::{Bevy, Directional, Method, PointLight, SpotLight};
use crate::engines::Engine;
use crate::engines::export::{Notes, Subject, listed, quoted};
use crate::engines::light_groups::LightGroup;

const NEEDS_FEATURE: &str = "        // This needs Bevy's feature `experimental_pbr_pcss`.\n";

const NAME_OF: &str = "
type Names<'w, 's> = Query<'w, 's, (Option<&'static Name>, Option<&'static ChildOf>)>;

// A glTF light is a child of its node, and goes by the node's name if that has one.
fn name_of(light: Entity, names: &Names) -> String {
    let name = |entity| Some(names.get(entity).ok()?.0?.to_string());
    let node = names.get(light).ok().and_then(|(_, child_of)| name(child_of?.parent()));
    node.filter(|name| !name.starts_with(\"GltfNode\")).or(name(light)).unwrap_or_default()
}
";

pub fn plugin(bevy: &Bevy, subject: &Subject, groups: &[LightGroup], mut notes: Notes) -> String {
    let (Bevy { filter, size, point, .. }, kinds) = (bevy, subject.kinds);
    notes.leave_out(true, "`contact_shadows_enabled` is taken to be false.");
    notes.leave_out(bevy.has_taa(), "TAA's jitter of the camera, and what it does to all but the shadows.");
    let mut set_up = String::new();
    let caveat = if *filter == Method::Temporal && !bevy.has_taa() {
        "// Temporal is noisy unless the camera has `TemporalAntiAliasing`.\n"
    } else {
        ""
    };
    let taa = if bevy.has_taa() {
        "        commands.entity(camera).insert((bevy::anti_alias::taa::TemporalAntiAliasing::default(), Msaa::Off));\n"
    } else {
        ""
    };
    let mut systems = format!(
        "
{caveat}fn set_up_cameras(mut commands: Commands, cameras: Query<Entity, Added<Camera3d>>) {{
    for camera in &cameras {{
        commands.entity(camera).insert(bevy::light::ShadowFilteringMethod::{filter:?});
{taa}    }}
}}
"
    );
    if kinds.sun || kinds.spot {
        set_up += &format!("    app.insert_resource(bevy::light::DirectionalLightShadowMap {{ size: {size} }});\n");
    }
    if kinds.point {
        set_up += &format!("    app.insert_resource(bevy::light::PointLightShadowMap {{ size: {} }});\n", point.size);
    }
    let all = [
        (kinds.sun, "suns", "DirectionalLight", Emitter::Sun(Default::default())),
        (kinds.spot, "spots", "SpotLight", Emitter::Spot(Default::default())),
        (kinds.point, "points", "PointLight", Emitter::Point(Default::default())),
    ];
    for (_, name, component, kind) in all.iter().filter(|(is_wanted, ..)| *is_wanted) {
        set_up += &format!("    app.add_systems(Update, set_up_{name});\n");
        let groups: Vec<_> = groups.iter().filter(|group| group.is_of(kind)).collect();
        systems += &format!("\nfn set_up_{name}{}", lights(bevy, kind, component, &groups));
    }
    if !groups.is_empty() {
        systems += NAME_OF;
    }
    if !(subject.non_casting.is_empty() && subject.non_receiving.is_empty()) {
        set_up += "    app.add_systems(Update, set_up_meshes);\n";
        systems += &meshes(subject);
    }
    let unseen = subject.shadows_only.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    notes.leave_out(!unseen.is_empty(), format!("These cast shadows unseen, for which Bevy has no switch: {unseen}."));
    let notes = notes.written("//");
    format!(
        "// Shadows for Bevy 0.19. Add them with `app.add_plugins(shadows)`.
{notes}use bevy::prelude::*;

pub fn shadows(app: &mut App) {{
{set_up}    app.add_systems(Update, set_up_cameras);
}}
{systems}"
    )
}

fn meshes(subject: &Subject) -> String {
    let (mut constants, mut tests) = (String::new(), String::new());
    let markers = [
        ("NOT_CASTING", "NotShadowCaster", &subject.non_casting),
        ("NOT_RECEIVING", "NotShadowReceiver", &subject.non_receiving),
    ];
    for (constant, marker, names) in markers.into_iter().filter(|(.., names)| !names.is_empty()) {
        constants +=
            &format!("const {constant}: &[&str] = &{};\n", listed(names.iter().map(|name| quoted(name)), "    "));
        tests += &format!(
            "        if names.get(child_of.parent()).is_ok_and(|name| {constant}.contains(&name.as_str())) {{
            commands.entity(mesh).insert(bevy::light::{marker});
        }}
"
        );
    }
    format!(
        "
{constants}
// The meshes of a glTF node are its children.
fn set_up_meshes(mut commands: Commands, meshes: Query<(Entity, &ChildOf), Added<Mesh3d>>, names: Query<&Name>) {{
    for (mesh, child_of) in &meshes {{
{tests}    }}
}}
"
    )
}

/// Switches off a field of PCSS. It goes by reflection, so that the code compiles without the feature too.
fn switched_off(field: &str, kind: &str, off: &str) -> String {
    format!(
        "        // The field is there only with Bevy's feature `experimental_pbr_pcss`.
        if let Some({field}) = light.get_field_mut::<{kind}>(\"{field}\") {{
            *{field} = {off};
        }}
"
    )
}

fn biases(depth: f64, normal: f64) -> String {
    format!(
        "        light.shadow_maps_enabled = true;
        light.shadow_depth_bias = {depth:?};
        light.shadow_normal_bias = {normal:?};
"
    )
}

/// The parameters and the body of the system for one kind of light.
fn lights(bevy: &Bevy, kind: &Emitter, component: &str, groups: &[&LightGroup]) -> String {
    let fields = |bevy: &Bevy| match kind {
        Emitter::Sun(_) => suns(&bevy.sun),
        Emitter::Spot(_) => spots(&bevy.spot),
        Emitter::Point(_) => points(&bevy.point),
    };
    let arm = |pattern: &str, fields: &str| {
        let indented: String = fields.lines().map(|line| format!("        {line}\n")).collect();
        format!("            {pattern} => {{\n{indented}            }}\n")
    };
    let by_name = |group: &&LightGroup| match (&group.engine, group.names(quoted).join(" | ")) {
        (Some(Engine::Bevy(own)), names) => arm(&names, &fields(own)),
        (_, names) => arm(&names, "        light.shadow_maps_enabled = false;"),
    };
    let (mut body, mut names) = (fields(bevy), "");
    if !groups.is_empty() {
        let arms = groups.iter().map(by_name).collect::<String>() + &arm("_", &body);
        (body, names) =
            (format!("        match name_of(entity, &names).as_str() {{\n{arms}        }}\n"), ", names: Names");
    }
    let commands = if kind.bulb().is_none() { "mut commands: Commands, " } else { "" };
    let (data, item) = match commands.is_empty() && groups.is_empty() {
        true => (format!("&mut {component}"), "mut light"),
        false => (format!("(Entity, &mut {component})"), "(entity, mut light)"),
    };
    format!(
        "({commands}mut lights: Query<{data}, Added<{component}>>{names}) {{
    for {item} in &mut lights {{
{body}    }}
}}
"
    )
}

fn suns(sun: &Directional) -> String {
    let &Directional { num_cascades, minimum_distance, first_cascade_far_bound, maximum_distance, .. } = sun;
    let (mut fields, overlap) = (biases(sun.shadow_depth_bias, sun.shadow_normal_bias), sun.overlap_proportion);
    if sun.soft_shadow_size > 0.0 {
        fields += &format!("{NEEDS_FEATURE}        light.soft_shadow_size = Some({:?});\n", sun.soft_shadow_size);
    } else {
        fields += &switched_off("soft_shadow_size", "Option<f32>", "None");
    }
    format!(
        "{fields}        let cascades = bevy::light::CascadeShadowConfigBuilder {{
            num_cascades: {num_cascades},
            minimum_distance: {minimum_distance:?},
            first_cascade_far_bound: {first_cascade_far_bound:?},
            maximum_distance: {maximum_distance:?},
            overlap_proportion: {overlap:?},
        }};
        commands.entity(entity).insert(cascades.build());
"
    )
}

fn lamps(mut fields: String, near: f64, radius: f64) -> String {
    if radius > 0.0 {
        fields += &format!("{NEEDS_FEATURE}        light.soft_shadows_enabled = true;\n");
    } else {
        fields += &switched_off("soft_shadows_enabled", "bool", "false");
    }
    format!("{fields}        light.radius = {radius:?};\n        light.shadow_map_near_z = {near:?};\n")
}

fn spots(spot: &SpotLight) -> String {
    lamps(biases(spot.shadow_depth_bias, spot.shadow_normal_bias), spot.shadow_map_near_z, spot.radius)
}

fn points(point: &PointLight) -> String {
    lamps(biases(point.shadow_depth_bias, point.shadow_normal_bias), point.shadow_map_near_z, point.radius)
}
