// A map is read with one bias file: `lib/bias.wgsl`, or a profile's own. Each defines
//
//   struct Bias                                      its numbers, which are `shadow.bias`
//   fn offset_by_bias(BiasInputs) -> vec3f           the move of the point, before it is projected
//   fn depth_by_bias(BiasInputs, w, depth) -> f32    what is then added to its depth, given its new w and true depth
//   fn bias_follows_plane() -> bool                  whether each texel is compared with the receiver's plane there
//   fn summarise_bias(range, metres_per_depth, cosine) -> BiasSummary

// A surface point, as one layer sees it with no bias.
struct BiasInputs {
    normal: vec3f,
    // As in `Surface`.
    normal_scale: f32,
    // How far the point may be off its triangle.
    clearance: f32,
    to_light: vec3f,
    light_distance: f32,
    // Of the angle between the triangle's normal and the light.
    sine: f32,
    secant: f32,
    layer: u32,
    // Its w in the layer's clip space; 1 in a parallel view.
    w: f32,
    // The metres that the layer's range, a texel's longer side, and one unit of depth span here.
    range: f32,
    texel: f32,
    metres_per_depth: f32,
}

// What the diagnosis needs to know of a bias.
struct BiasSummary {
    // The metres towards the light that would be left of it, however small the texels were.
    fixed_lift: f32,
    // Whether the part that it relies on against acne on slopes is switched on.
    guards_slopes: bool,
}
