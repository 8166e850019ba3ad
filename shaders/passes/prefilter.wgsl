//!include lib/unnoted.wgsl
//!include lib/layer_index.wgsl
// Turns one layer of depths into moments, blurs them along each axis in turn, and makes their mipmaps.
// Every average goes through the filter's `blend`, so that one kept as a logarithm stays right.

@group(2) @binding(0) var<uniform> layer: LayerIndex;
@group(2) @binding(1) var<uniform> view: MapView;
@group(2) @binding(2) var written: MomentImage;
@group(2) @binding(3) var earlier: texture_2d_array<f32>;
@group(2) @binding(3) var samples: texture_multisampled_2d<f32>;

fn encode_depth(depth: f32) -> vec4f {
    return encode(linear_distance(depth, view.depth_ratio), view.range);
}

struct Average {
    value: vec4f,
    weight: f32,
}

fn add(average: Average, value: vec4f, weight: f32) -> Average {
    let total = average.weight + weight;
    let before = select(average.value, value, average.weight == 0.0);
    return Average(blend(before, value, weight / max(total, 1e-30), view.range), total);
}

fn along(texel: vec2u, axis: vec2i, tap: u32) -> vec2i {
    return clamp(vec2i(texel) + axis * (i32(tap) - i32(WIDTH / 2u)), vec2(0), vec2i(textureDimensions(written)) - 1);
}

fn weight_of(tap: u32) -> f32 {
    return tap_weight(f32(tap) - f32(WIDTH / 2u));
}

@compute @workgroup_size(8, 8)
fn blur_across(@builtin(global_invocation_id) id: vec3u) {
    var average: Average;
    for (var tap = 0u; tap < WIDTH; tap++) {
        let depth = textureLoad(depth_map, along(id.xy, vec2(1, 0), tap), layer.index, 0).x;
        average = add(average, encode_depth(depth), weight_of(tap));
    }
    textureStore(written, id.xy, 0, average.value);
}

@compute @workgroup_size(8, 8)
fn blur_samples_across(@builtin(global_invocation_id) id: vec3u) {
    var average: Average;
    for (var tap = 0u; tap < WIDTH; tap++) {
        for (var sample = 0; sample < 4; sample++) {
            let depth = textureLoad(samples, along(id.xy, vec2(1, 0), tap), sample).x;
            average = add(average, encode_depth(depth), weight_of(tap));
        }
    }
    textureStore(written, id.xy, 0, average.value);
}

@compute @workgroup_size(8, 8)
fn blur_down(@builtin(global_invocation_id) id: vec3u) {
    var average: Average;
    for (var tap = 0u; tap < WIDTH; tap++) {
        average = add(average, textureLoad(earlier, along(id.xy, vec2(0, 1), tap), 0, 0), weight_of(tap));
    }
    textureStore(written, id.xy, layer.index, average.value);
}

@compute @workgroup_size(8, 8)
fn mipmaps(@builtin(global_invocation_id) id: vec3u) {
    var average: Average;
    for (var corner = 0u; corner < 4u; corner++) {
        average = add(average, textureLoad(earlier, 2u * id.xy + vec2(corner % 2u, corner / 2u), layer.index, 0), 1.0);
    }
    textureStore(written, id.xy, layer.index, average.value);
}
