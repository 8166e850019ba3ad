//!include lib/frame.wgsl
// `lib/glass_shadow.wgsl`, for a map with no layer of glass.

const HAS_GLASS_LAYER = false;

fn light_through_glass(surface: Surface, is_wanted: bool) -> vec3f {
    return vec3(1.0);
}
