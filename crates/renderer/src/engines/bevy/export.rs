//! The settings as a Bevy plugin. It changes only the shadows of lights, however they are spawned.

use super::{Bevy, Directional, Method, PointLight, SpotLight};
use crate::engines::export::{Notes, Subject, listed, quoted};

const NEEDS_FEATURE: &str = "        // This needs Bevy's feature `experimental_pbr_pcss`.\n";

pub fn plugin(bevy: &Bevy, subject: &Subject, mut notes: Notes) -> String {
    let (Bevy { filter, size, sun, spot, point, taa: _, frame: _ }, kinds) = (bevy, subject.kinds);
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
    let all =
        [(kinds.sun, "suns", suns(sun)), (kinds.spot, "spots", spots(spot)), (kinds.point, "points", points(point))];
    for (_, name, system) in all.iter().filter(|(is_wanted, ..)| *is_wanted) {
        set_up += &format!("    app.add_systems(Update, set_up_{name});\n");
        systems += &format!("\nfn set_up_{name}{system}");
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

fn suns(sun: &Directional) -> String {
    let &Directional { num_cascades, minimum_distance, first_cascade_far_bound, maximum_distance, .. } = sun;
    let (mut fields, overlap) = (biases(sun.shadow_depth_bias, sun.shadow_normal_bias), sun.overlap_proportion);
    if sun.soft_shadow_size > 0.0 {
        fields += &format!("{NEEDS_FEATURE}        light.soft_shadow_size = Some({:?});\n", sun.soft_shadow_size);
    } else {
        fields += &switched_off("soft_shadow_size", "Option<f32>", "None");
    }
    format!(
        "(mut commands: Commands, mut lights: Query<(Entity, &mut DirectionalLight), Added<DirectionalLight>>) {{
    for (entity, mut light) in &mut lights {{
{fields}        let cascades = bevy::light::CascadeShadowConfigBuilder {{
            num_cascades: {num_cascades},
            minimum_distance: {minimum_distance:?},
            first_cascade_far_bound: {first_cascade_far_bound:?},
            maximum_distance: {maximum_distance:?},
            overlap_proportion: {overlap:?},
        }};
        commands.entity(entity).insert(cascades.build());
    }}
}}
"
    )
}

fn lamps(component: &str, mut fields: String, near: f64, radius: f64) -> String {
    if radius > 0.0 {
        fields += &format!("{NEEDS_FEATURE}        light.soft_shadows_enabled = true;\n");
    } else {
        fields += &switched_off("soft_shadows_enabled", "bool", "false");
    }
    format!(
        "(mut lights: Query<&mut {component}, Added<{component}>>) {{
    for mut light in &mut lights {{
{fields}        light.radius = {radius:?};
        light.shadow_map_near_z = {near:?};
    }}
}}
"
    )
}

fn spots(spot: &SpotLight) -> String {
    lamps("SpotLight", biases(spot.shadow_depth_bias, spot.shadow_normal_bias), spot.shadow_map_near_z, spot.radius)
}

fn points(point: &PointLight) -> String {
    lamps(
        "PointLight",
        biases(point.shadow_depth_bias, point.shadow_normal_bias),
        point.shadow_map_near_z,
        point.radius,
    )
}
