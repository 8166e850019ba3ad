//!include lib/light.wgsl
//!include lib/map_view.wgsl
// One light's map, and how it is to be read.

struct Bias {
    // Towards the light: in metres, in texels, as a share of the map's range, and in steps of its format.
    metres: f32,
    texels: f32,
    share: f32,
    steps: f32,
    // Texels for each unit of tan θ, and the largest tan θ that counts.
    slope: f32,
    slope_limit: f32,
    // Along the normal: in metres, and in texels for each unit of sin θ.
    normal_metres: f32,
    normal_texels: f32,
    // 1 to follow the receiver's plane, and the texels by which to stay above it.
    plane: f32,
    @size(12) plane_margin: f32,
}

struct Shadow {
    light: Light,
    bias: Bias,
    // The camera for which the map was planned.
    eye: vec3f,
    layer_count: u32,
    forward: vec3f,
    // The share of a cascade over which it gives way to the next.
    border: f32,
    // The texels at the edge of a layer that are kept for the filter to reach into.
    margin: f32,
    // The filter's usual radius, in texels.
    radius: f32,
    // One step of the depth format: a fixed part, and a part in proportion to the depth.
    depth_step: vec2f,
}

@group(1) @binding(0) var<uniform> shadow: Shadow;
@group(1) @binding(1) var<uniform> views: array<MapView, 8>;
@group(1) @binding(2) var depth_map: texture_2d_array<f32>;
@group(1) @binding(3) var gather_sampler: sampler;
// Binding 4 is the filter's `settings`, which is declared for it.
