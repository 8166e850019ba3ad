//! Which faults a setting is there to deal with.
//!
//! Many settings take away some fault by the way: Godot's bias grows with its Pancake Size, and VSM has little acne.
//! That is measured as truly as anything else, but it is poor advice while a setting for the purpose does as well.

use shadowlab_renderer::engines::is_light_size;

use crate::Cause;
use crate::study::scope::is_opacity;

/// A path that is not known is taken to place the maps, as most do.
pub fn causes_of(path: &str) -> &'static [Cause] {
    let has_any = |words: &[&str]| words.iter().any(|word| path.contains(word));
    if path == "bias" || has_any(&["back_faces", "cull_face", "shadow_side"]) {
        &[Cause::Acne, Cause::Detached, Cause::Culled]
    } else if has_any(&["bias", "bits", "coarseness"]) || path.ends_with(".depth") {
        &[Cause::Acne, Cause::Detached]
    } else if has_any(&["filter", "blur", "radius", "soft_shadow", "contact"])
        || is_light_size(path)
        || is_opacity(path)
    {
        &[Cause::Penumbra, Cause::Aliased, Cause::Leak]
    } else if has_any(&["pancake", "depth_range"]) {
        &[Cause::Clipped, Cause::Range]
    } else {
        &[Cause::Texels, Cause::Range, Cause::Outside, Cause::Clipped, Cause::CutOuts]
    }
}

pub fn is_bias(path: &str) -> bool {
    causes_of(path).contains(&Cause::Acne)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_for_the_faults_that_their_users_would_say() {
        for (cause, paths) in [
            (Cause::Acne, "bias bias.margin map.depth engine.sun.shadow.normal_bias engine.spot.shadow_depth_bias"),
            (Cause::Culled, "bias engine.shadow_side engine.sun.shadow_reverse_cull_face"),
            (
                Cause::Penumbra,
                "filter filter.taps engine.sun.shadow_blur engine.point.light_size engine.sun.shadow.radius",
            ),
            (Cause::Texels, "projection map.resolution engine.size engine.lamps.atlas_size camera.far box"),
            (Cause::Clipped, "map.depth_range lamps.near engine.sun.pancake_size engine.spot.shadow_map_near_z"),
        ] {
            assert_eq!(paths.split(' ').find(|path| !causes_of(path).contains(&cause)), None, "{cause:?}");
        }
    }
}
