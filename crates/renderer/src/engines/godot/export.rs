//! The settings as GDScript, with the project's settings that do the same.

use std::fmt::Display;

use shadowlab_scene::{Camera, Emitter};
use shadowlab_settings::Choice;

use super::{Directional, Godot, Mode, OmniLight, Positional, Quality, SpotLight};
use crate::engines::Engine;
use crate::engines::export::{Notes, Subject, listed, quoted_with};
use crate::engines::light_groups::LightGroup;

const NAMED: &str = "

# The importer takes some letters out of names.
func named(type: String, written: Array) -> Array[Node]:
\tvar names := written.map(func(one: String) -> String: return one.validate_node_name())
\tvar found: Array[Node] = []
\tfor node in find_children(\"*\", type, true, false):
\t\tif String(node.name) in names:
\t\t\tfound.append(node)
\treturn found
";

const NOT_CASTING: &str = "\t\tmesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF\n";

const SHADOWS_ONLY: &str = "\t\tif mesh.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_OFF:
\t\t\tmesh.layers = 0
\t\telse:
\t\t\tmesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
";

const NOT_RECEIVING: &str = "\t\t# It is a switch of the material, which other meshes may share.
\t\tfor surface: int in (mesh.mesh.get_surface_count() if mesh is MeshInstance3D else 0):
\t\t\tvar shared := mesh.get_active_material(surface) as BaseMaterial3D
\t\t\tvar own: BaseMaterial3D = shared.duplicate() if shared else StandardMaterial3D.new()
\t\t\town.disable_receive_shadows = true
\t\t\tmesh.set_surface_override_material(surface, own)
";

pub fn script(
    Godot { sun, lamps, spot, point }: &Godot,
    subject: &Subject,
    groups: &[LightGroup],
    mut notes: Notes,
) -> String {
    let (kinds, mut constants, mut body) = (subject.kinds, String::new(), String::new());
    notes.leave_out(true, "`shadow_opacity` is taken to be 1, and meshes to have no compression or levels of detail.");
    let has_lamps = subject.shot.lights.iter().any(|light| light.emitter.bulb().is_some());
    notes.leave_out(
        has_lamps && !lamps.shares_atlas,
        "Each lamp is taken to have the room that it would alone in the atlas.",
    );
    notes.leave_out(subject.shares_names, "Nodes of one name, which the importer numbers: add those to the lists.");
    if kinds.sun {
        body +=
            &(directional_atlas(sun) + &every(SUN, directional_lights(sun)) + &camera_far(sun, &subject.shot.camera));
    }
    if kinds.spot || kinds.point {
        body += &positional_atlas(lamps);
    }
    if kinds.spot {
        body += &every(SPOT, spot_lights(spot));
    }
    if kinds.point {
        body += &every(OMNI, omni_lights(point));
    }
    body.extend(groups.iter().map(by_name));
    let switches = [
        ("NOT_CASTING", NOT_CASTING, &subject.non_casting),
        ("SHADOWS_ONLY", SHADOWS_ONLY, &subject.shadows_only),
        ("NOT_RECEIVING", NOT_RECEIVING, &subject.non_receiving),
    ];
    for (constant, switch, names) in switches.into_iter().filter(|(.., names)| !names.is_empty()) {
        constants += &format!("\nconst {constant} = {}\n", listed(names.iter().map(|name| quoted(name)), "\t"));
        body += &format!("\tfor mesh in named(\"GeometryInstance3D\", {constant}):\n{switch}");
    }
    if !(constants.is_empty() && groups.is_empty()) {
        body += NAMED;
    }
    let notes = notes.written("#");
    format!(
        "# Shadows for Godot 4.6, Forward+. Attach this to the scene's root, or type the values into the inspector.
{notes}extends Node
{constants}

func _ready() -> void:
{body}"
    )
}

impl Quality {
    fn constant(self) -> &'static str {
        match self {
            Self::Hard => "RenderingServer.SHADOW_QUALITY_HARD",
            Self::SoftVeryLow => "RenderingServer.SHADOW_QUALITY_SOFT_VERY_LOW",
            Self::SoftLow => "RenderingServer.SHADOW_QUALITY_SOFT_LOW",
            Self::SoftMedium => "RenderingServer.SHADOW_QUALITY_SOFT_MEDIUM",
            Self::SoftHigh => "RenderingServer.SHADOW_QUALITY_SOFT_HIGH",
            Self::SoftUltra => "RenderingServer.SHADOW_QUALITY_SOFT_ULTRA",
        }
    }
}

impl Mode {
    fn constant(self) -> &'static str {
        match self {
            Self::Orthogonal => "DirectionalLight3D.SHADOW_ORTHOGONAL",
            Self::TwoSplits => "DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS",
            Self::FourSplits => "DirectionalLight3D.SHADOW_PARALLEL_4_SPLITS",
        }
    }
}

fn directional_atlas(sun: &Directional) -> String {
    let (size, bits, quality) = (sun.size, sun.sixteen_bits, sun.soft_shadow_filter_quality);
    let (label, constant) = (quality.option().label, quality.constant());
    format!(
        "\t# Or, in Project Settings, under Rendering > Lights and Shadows > Directional Shadow:
\t# Size {size}, 16 Bits {bits}, Soft Shadow Filter Quality {label}.
\tRenderingServer.directional_shadow_atlas_set_size({size}, {bits})
\tRenderingServer.directional_soft_shadow_filter_set_quality({constant})
"
    )
}

fn positional_atlas(lamps: &Positional) -> String {
    let (size, bits, quality) = (lamps.atlas_size, lamps.sixteen_bits, lamps.soft_shadow_filter_quality);
    let (label, constant) = (quality.option().label, quality.constant());
    let labels = lamps.subdivisions().map(|subdivision| subdivision.option().label);
    let quadrant = |(number, label): (usize, &&str)| {
        let slots = label.split(' ').next().unwrap_or_default().to_uppercase();
        format!(
            "\tget_viewport().positional_shadow_atlas_quad_{number} = Viewport.SHADOW_ATLAS_QUADRANT_SUBDIV_{slots}\n"
        )
    };
    let (quadrants, labels) = (labels.iter().enumerate().map(quadrant).collect::<String>(), labels.join(", "));
    format!(
        "\t# Or, in Project Settings, under Rendering > Lights and Shadows > Positional Shadow:
\t# Atlas Size {size}, Atlas 16 Bits {bits}, Soft Shadow Filter Quality {label}, and quadrants of {labels}.
\tget_viewport().positional_shadow_atlas_size = {size}
\tget_viewport().positional_shadow_atlas_16_bits = {bits}
{quadrants}\tRenderingServer.positional_soft_shadow_filter_set_quality({constant})
"
    )
}

/// Nothing, unless shadows end at a far plane that was given.
fn camera_far(sun: &Directional, camera: &Camera) -> String {
    let Some(far) = sun.ending_plane(camera).filter(|far| !far.is_default) else { return String::new() };
    format!(
        "\t# Shadows end at this camera's far plane, and not at `directional_shadow_max_distance`.
\tvar camera := get_viewport().get_camera_3d()
\tif camera:
\t\tcamera.far = {}
",
        far.depth
    )
}

fn quoted(name: &str) -> String {
    quoted_with(name, |letter| format!("\\U{:06x}", u32::from(letter)))
}

const SUN: &str = "DirectionalLight3D";
const SPOT: &str = "SpotLight3D";
const OMNI: &str = "OmniLight3D";

fn every(class: &str, Properties(lines): Properties) -> String {
    format!("\tfor light: {class} in find_children(\"*\", \"{class}\", true, false):\n{lines}")
}

/// It comes after the loop over all of their class.
fn by_name(group: &LightGroup) -> String {
    let own = if let Some(Engine::Godot(own)) = &group.engine { Some(own) } else { None };
    let (class, properties) = match group.kind {
        Emitter::Sun(_) => (SUN, own.map(|own| directional_lights(&own.sun))),
        Emitter::Spot(_) => (SPOT, own.map(|own| spot_lights(&own.spot))),
        Emitter::Point(_) => (OMNI, own.map(|own| omni_lights(&own.point))),
    };
    let (names, Properties(lines)) = (group.names(quoted).join(", "), properties.unwrap_or(Properties::casting(false)));
    format!("\tfor light: {class} in named(\"{class}\", [{names}]):\n{lines}")
}

/// The body of a loop over lights.
struct Properties(String);

impl Properties {
    fn casting(casts: bool) -> Self {
        Self(String::new()).set("shadow_enabled", casts)
    }

    fn set(self, property: &str, value: impl Display) -> Self {
        Self(format!("{}\t\tlight.{property} = {value}\n", self.0))
    }
}

fn directional_lights(sun: &Directional) -> Properties {
    Properties::casting(true)
        .set("shadow_bias", sun.shadow_bias)
        .set("shadow_normal_bias", sun.shadow_normal_bias)
        .set("shadow_blur", sun.shadow_blur)
        .set("shadow_reverse_cull_face", sun.shadow_reverse_cull_face)
        .set("light_angular_distance", sun.light_angular_distance)
        .set("directional_shadow_mode", sun.mode.constant())
        .set("directional_shadow_max_distance", sun.max_distance)
        .set("directional_shadow_split_1", sun.split_1)
        .set("directional_shadow_split_2", sun.split_2)
        .set("directional_shadow_split_3", sun.split_3)
        .set("directional_shadow_blend_splits", sun.blend_splits)
        .set("directional_shadow_fade_start", sun.fade_start)
        .set("directional_shadow_pancake_size", sun.pancake_size)
}

fn spot_lights(spot: &SpotLight) -> Properties {
    Properties::casting(true)
        .set("shadow_bias", spot.shadow_bias)
        .set("shadow_normal_bias", spot.shadow_normal_bias)
        .set("shadow_blur", spot.shadow_blur)
        .set("shadow_reverse_cull_face", spot.shadow_reverse_cull_face)
        .set("light_size", spot.light_size)
}

fn omni_lights(omni: &OmniLight) -> Properties {
    Properties::casting(true)
        .set("shadow_bias", omni.shadow_bias)
        .set("shadow_normal_bias", omni.shadow_normal_bias)
        .set("shadow_blur", omni.shadow_blur)
        .set("shadow_reverse_cull_face", omni.shadow_reverse_cull_face)
        .set("light_size", omni.light_size)
        .set("omni_shadow_mode", "OmniLight3D.SHADOW_CUBE")
}
