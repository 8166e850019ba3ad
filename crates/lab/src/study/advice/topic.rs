//! Which faults a setting is there to deal with.
//!
//! Many settings take away some fault by the way: Godot's bias grows with its Pancake Size, and VSM has little acne.
//! That is measured as truly as anything else, but it is poor advice while a setting for the purpose does as well.

use shadowlab_settings::{Entry, Role};

use super::change::Move;
use crate::Cause;

/// Those of whatever says where the maps are, or how large.
const OF_PLACEMENT: &[Cause] = &[Cause::Texels, Cause::Range, Cause::Outside, Cause::Clipped, Cause::CutOuts];

pub fn causes_of(step: &Move) -> &'static [Cause] {
    match step {
        Move::Setting { from, .. } => causes_of_setting(from),
        Move::Box { .. } | Move::CameraPlane(..) | Move::Lights(_) => OF_PLACEMENT,
    }
}

fn causes_of_setting(entry: &Entry) -> &'static [Cause] {
    let can_choose_faces = entry.kind.options().iter().any(|option| option.role == Some(Role::Faces));
    match if can_choose_faces { Some(Role::Faces) } else { entry.role } {
        Some(Role::Faces) => &[Cause::Acne, Cause::Detached, Cause::Culled],
        Some(Role::Bias) => &[Cause::Acne, Cause::Detached],
        Some(Role::Filter | Role::LightSize | Role::Opacity) => &[Cause::Penumbra, Cause::Aliased, Cause::Leak],
        Some(Role::DepthRange) => &[Cause::Clipped, Cause::Range],
        Some(Role::Method) => &[Cause::FewRays, Cause::Untraced, Cause::Inherent],
        Some(Role::Glass) => &[Cause::Glass],
        Some(Role::Temporal) => &[],
        Some(Role::BoxAcross | Role::BoxAlong) | None => OF_PLACEMENT,
    }
}

pub fn is_bias(step: &Move) -> bool {
    causes_of(step).contains(&Cause::Acne)
}

#[cfg(test)]
mod tests {
    use shadowlab_renderer::Settings;
    use shadowlab_settings::{entries, set};

    use super::super::change::Plane;
    use super::*;

    /// Of the first engine that has it.
    fn setting(path: &str) -> Entry {
        let find = |engine| {
            let mut settings = Settings::default();
            set(&mut settings, "engine", engine).unwrap();
            entries(&settings).into_iter().find(|entry| entry.path == path)
        };
        ["none", "bevy", "threejs", "godot"].into_iter().find_map(find).unwrap()
    }

    #[test]
    fn settings_are_for_the_faults_that_their_users_would_say() {
        for (cause, paths) in [
            (Cause::Acne, "bias bias.margin map.depth engine.sun.shadow.normal_bias engine.spot.shadow_depth_bias"),
            (Cause::Culled, "bias engine.shadow_side engine.sun.shadow_reverse_cull_face"),
            (
                Cause::Penumbra,
                "filter filter.taps engine.sun.shadow_blur engine.point.light_size engine.sun.shadow.radius",
            ),
            (Cause::Texels, "projection map.resolution engine.size engine.lamps.atlas_size"),
            (Cause::Clipped, "map.depth_range lamps.near engine.sun.pancake_size engine.spot.shadow_map_near_z"),
        ] {
            assert_eq!(
                paths.split(' ').find(|path| !causes_of_setting(&setting(path)).contains(&cause)),
                None,
                "{cause:?}"
            );
        }
        for step in [Move::CameraPlane(Plane::Far, 1.0), Move::Box { assignments: Vec::new(), share: 1.0 }] {
            assert!(causes_of(&step).contains(&Cause::Texels));
        }
    }
}
