//! The settings as GDScript, with the project's settings that do the same.

use shadowlab_settings::Choice;

use super::{Godot, Mode, Quality};
use crate::engines::export::{Notes, Subject, listed, quoted_with};

const NOT_CASTING: &str = "\t# The importer takes some letters out of names.
\tvar names := NOT_CASTING.map(func(written: String) -> String: return written.validate_node_name())
\tfor mesh: GeometryInstance3D in find_children(\"*\", \"GeometryInstance3D\", true, false):
\t\tif String(mesh.name) in names:
\t\t\tmesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
";

pub fn script(Godot { sun, lamps, spot, point }: &Godot, subject: &Subject, mut notes: Notes) -> String {
    let (kinds, mut constants, mut body) = (subject.kinds, String::new(), String::new());
    notes.leave_out(true, "`shadow_opacity` is taken to be 1, and meshes to have no compression or levels of detail.");
    let has_lamps = subject.shot.lights.iter().any(|light| light.emitter.bulb().is_some());
    notes.leave_out(has_lamps, "Each lamp is taken to have the room that it would alone in the atlas.");
    notes.leave_out(subject.shares_names, "Nodes of one name, which the importer numbers: add those to NOT_CASTING.");
    if kinds.sun {
        let (size, bits, quality) = (sun.size, sun.sixteen_bits, sun.soft_shadow_filter_quality);
        body += &format!(
            "\t# Or, in Project Settings, under Rendering > Lights and Shadows > Directional Shadow:
\t# Size {size}, 16 Bits {bits}, Soft Shadow Filter Quality {}.
\tRenderingServer.directional_shadow_atlas_set_size({size}, {bits})
\tRenderingServer.directional_soft_shadow_filter_set_quality({})
",
            quality.option().label,
            constant(quality)
        );
        let mode = match sun.mode {
            Mode::Orthogonal => "DirectionalLight3D.SHADOW_ORTHOGONAL",
            Mode::TwoSplits => "DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS",
            Mode::FourSplits => "DirectionalLight3D.SHADOW_PARALLEL_4_SPLITS",
        };
        let biases = [sun.shadow_bias, sun.shadow_normal_bias, sun.shadow_blur];
        let more: [(&str, &dyn std::fmt::Display); 9] = [
            ("light_angular_distance", &sun.light_angular_distance),
            ("directional_shadow_mode", &mode),
            ("directional_shadow_max_distance", &sun.max_distance),
            ("directional_shadow_split_1", &sun.split_1),
            ("directional_shadow_split_2", &sun.split_2),
            ("directional_shadow_split_3", &sun.split_3),
            ("directional_shadow_blend_splits", &sun.blend_splits),
            ("directional_shadow_fade_start", &sun.fade_start),
            ("directional_shadow_pancake_size", &sun.pancake_size),
        ];
        body += &lights("DirectionalLight3D", biases, sun.shadow_reverse_cull_face, &more);
        if let Some(far) = sun.ending_plane(&subject.shot.camera).filter(|far| !far.is_default) {
            body += &format!(
                "\t# Shadows end at this camera's far plane, and not at `directional_shadow_max_distance`.
\tvar camera := get_viewport().get_camera_3d()
\tif camera:
\t\tcamera.far = {}
",
                far.depth
            );
        }
    }
    if kinds.spot || kinds.point {
        let (size, bits, quality) = (lamps.atlas_size, lamps.sixteen_bits, lamps.soft_shadow_filter_quality);
        body += &format!(
            "\t# Or, in Project Settings, under Rendering > Lights and Shadows > Positional Shadow:
\t# Atlas Size {size}, Atlas 16 Bits {bits}, Soft Shadow Filter Quality {}.
\tget_viewport().positional_shadow_atlas_size = {size}
\tget_viewport().positional_shadow_atlas_16_bits = {bits}
\tRenderingServer.positional_soft_shadow_filter_set_quality({})
",
            quality.option().label,
            constant(quality)
        );
    }
    if kinds.spot {
        let biases = [spot.shadow_bias, spot.shadow_normal_bias, spot.shadow_blur];
        body += &lights("SpotLight3D", biases, spot.shadow_reverse_cull_face, &[("light_size", &spot.light_size)]);
    }
    if kinds.point {
        let biases = [point.shadow_bias, point.shadow_normal_bias, point.shadow_blur];
        let more: [(&str, &dyn std::fmt::Display); 2] =
            [("light_size", &point.light_size), ("omni_shadow_mode", &"OmniLight3D.SHADOW_CUBE")];
        body += &lights("OmniLight3D", biases, point.shadow_reverse_cull_face, &more);
    }
    if !subject.non_casting.is_empty() {
        let quoted = |name: &String| quoted_with(name, |letter| format!("\\U{:06x}", u32::from(letter)));
        constants = format!("\nconst NOT_CASTING = {}\n", listed(subject.non_casting.iter().map(quoted), "\t"));
        body += NOT_CASTING;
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

fn constant(quality: Quality) -> String {
    format!("RenderingServer.SHADOW_QUALITY_{}", quality.option().label.to_uppercase().replace(' ', "_"))
}

fn lights(
    class: &str,
    [bias, normal_bias, blur]: [f64; 3],
    reverses: bool,
    more: &[(&str, &dyn std::fmt::Display)],
) -> String {
    let more: String = more.iter().map(|(name, value)| format!("\t\tlight.{name} = {value}\n")).collect();
    format!(
        "\tfor light: {class} in find_children(\"*\", \"{class}\", true, false):
\t\tlight.shadow_enabled = true
\t\tlight.shadow_bias = {bias}
\t\tlight.shadow_normal_bias = {normal_bias}
\t\tlight.shadow_blur = {blur}
\t\tlight.shadow_reverse_cull_face = {reverses}
{more}"
    )
}
