//! The settings as GDScript, with the project's settings that do the same.

use std::fmt::Display;

use shadowlab_scene::Camera;
use shadowlab_settings::Choice;

use super::{Directional, Godot, Mode, OmniLight, Positional, Quality, SpotLight};
use crate::engines::export::{Notes, Subject, listed, quoted_with};

const NAMED: &str = "

# The importer takes some letters out of names.
func meshes_named(written: Array) -> Array[Node]:
\tvar names := written.map(func(one: String) -> String: return one.validate_node_name())
\tvar found: Array[Node] = []
\tfor mesh in find_children(\"*\", \"GeometryInstance3D\", true, false):
\t\tif String(mesh.name) in names:
\t\t\tfound.append(mesh)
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

pub fn script(Godot { sun, lamps, spot, point }: &Godot, subject: &Subject, mut notes: Notes) -> String {
    let (kinds, mut constants, mut body) = (subject.kinds, String::new(), String::new());
    notes.leave_out(true, "`shadow_opacity` is taken to be 1, and meshes to have no compression or levels of detail.");
    let has_lamps = subject.shot.lights.iter().any(|light| light.emitter.bulb().is_some());
    notes.leave_out(has_lamps, "Each lamp is taken to have the room that it would alone in the atlas.");
    notes.leave_out(subject.shares_names, "Nodes of one name, which the importer numbers: add those to the lists.");
    if kinds.sun {
        body += &(directional_atlas(sun) + &directional_lights(sun) + &camera_far(sun, &subject.shot.camera));
    }
    if kinds.spot || kinds.point {
        body += &positional_atlas(lamps);
    }
    if kinds.spot {
        body += &spot_lights(spot);
    }
    if kinds.point {
        body += &omni_lights(point);
    }
    let switches = [
        ("NOT_CASTING", NOT_CASTING, &subject.non_casting),
        ("SHADOWS_ONLY", SHADOWS_ONLY, &subject.shadows_only),
        ("NOT_RECEIVING", NOT_RECEIVING, &subject.non_receiving),
    ];
    for (constant, switch, names) in switches.into_iter().filter(|(.., names)| !names.is_empty()) {
        let quoted = |name: &String| quoted_with(name, |letter| format!("\\U{:06x}", u32::from(letter)));
        constants += &format!("\nconst {constant} = {}\n", listed(names.iter().map(quoted), "\t"));
        body += &format!("\tfor mesh in meshes_named({constant}):\n{switch}");
    }
    if !constants.is_empty() {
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
    format!(
        "\t# Or, in Project Settings, under Rendering > Lights and Shadows > Positional Shadow:
\t# Atlas Size {size}, Atlas 16 Bits {bits}, Soft Shadow Filter Quality {label}.
\tget_viewport().positional_shadow_atlas_size = {size}
\tget_viewport().positional_shadow_atlas_16_bits = {bits}
\tRenderingServer.positional_soft_shadow_filter_set_quality({constant})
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

/// A loop over the lights of one class, which sets their properties.
struct LightLoop(String);

impl LightLoop {
    fn over(class: &str) -> Self {
        Self(format!("\tfor light: {class} in find_children(\"*\", \"{class}\", true, false):\n"))
            .set("shadow_enabled", true)
    }

    fn set(self, property: &str, value: impl Display) -> Self {
        Self(format!("{}\t\tlight.{property} = {value}\n", self.0))
    }
}

fn directional_lights(sun: &Directional) -> String {
    LightLoop::over("DirectionalLight3D")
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
        .0
}

fn spot_lights(spot: &SpotLight) -> String {
    LightLoop::over("SpotLight3D")
        .set("shadow_bias", spot.shadow_bias)
        .set("shadow_normal_bias", spot.shadow_normal_bias)
        .set("shadow_blur", spot.shadow_blur)
        .set("shadow_reverse_cull_face", spot.shadow_reverse_cull_face)
        .set("light_size", spot.light_size)
        .0
}

fn omni_lights(omni: &OmniLight) -> String {
    LightLoop::over("OmniLight3D")
        .set("shadow_bias", omni.shadow_bias)
        .set("shadow_normal_bias", omni.shadow_normal_bias)
        .set("shadow_blur", omni.shadow_blur)
        .set("shadow_reverse_cull_face", omni.shadow_reverse_cull_face)
        .set("light_size", omni.light_size)
        .set("omni_shadow_mode", "OmniLight3D.SHADOW_CUBE")
        .0
}
