//!include lib/layer_index.wgsl
//!include lib/frame.wgsl
// Adds up how much visibility has changed at the points of one surface, over those that a moved camera still sees.

@group(1) @binding(0) var<uniform> moved: Frame;
@group(1) @binding(1) var moved_depth: texture_2d<f32>;

@group(2) @binding(0) var<uniform> light: LayerIndex;
@group(2) @binding(1) var before: texture_2d_array<f32>;
@group(2) @binding(2) var after: texture_2d_array<f32>;

struct Row {
    // In 1/1024ths.
    change: atomic<u32>,
    pixels: atomic<u32>,
}

@group(2) @binding(3) var<storage, read_write> rows: array<Row>;

@compute @workgroup_size(8, 8)
fn shimmer(@builtin(global_invocation_id) id: vec3u) {
    let surface = surface_at(id.xy);
    let clip = moved.clip_from_world * vec4(surface.position, 1.0);
    if !on_screen(id.xy) || !surface.found || any(abs(clip.xy) >= vec2(clip.w)) {
        return;
    }
    let seen = textureLoad(moved_depth, vec2u(uv_of(clip.xy / clip.w) * vec2f(frame.size)), 0).x;
    let change = abs(textureLoad(before, id.xy, light.index, 0).x - textureLoad(after, id.xy, light.index, 0).x);
    if abs(view_depth(seen) - view_depth(clip.z / clip.w)) < 32.0 * surface.footprint {
        atomicAdd(&rows[id.y].pixels, 1u);
        if change > 0.0 {
            atomicAdd(&rows[id.y].change, u32(round(1024.0 * change)));
        }
    }
}
