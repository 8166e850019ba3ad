//!include measure/truth.wgsl
//!include lib/picture.wgsl
// Where a shadow has changed more than the truth has since the frame before, at the same points.

// Each is a position, and then the shadow and the truth in one word. It is all zero where nothing is scored.
@group(1) @binding(0) var notes: texture_storage_2d<rgba32uint, write>;

// Keeps what `paint_flicker` needs of the frame before.
@compute @workgroup_size(8, 8)
fn note_frame(@builtin(global_invocation_id) id: vec3u) {
    if !on_screen(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    let note = vec4(bitcast<vec3u>(surface.position), pack2x16unorm(drawn_and_true(id.xy)));
    textureStore(notes, id.xy, select(vec4(0u), note, is_scored(surface)));
}

fn drawn_and_true(pixel: vec2u) -> vec2f {
    return vec2(drawn_at(pixel), truth_at(pixel));
}

struct FrameBefore {
    clip_from_world: mat4x4f,
    // What takes a position from this frame's origin to that one's.
    shift: vec3f,
    // Two pixels show one point if they are within this many pixels of each other in the world.
    same_point_pixels: f32,
}

@group(1) @binding(0) var<uniform> before: FrameBefore;
@group(1) @binding(1) var noted: texture_2d<u32>;
// One texel of zero if nothing moves.
@group(1) @binding(2) var displacements: texture_2d<f32>;
// Each is a colour, and then the flicker that it stands for.
@group(1) @binding(3) var<uniform> scale: array<vec4f, 3>;
@group(1) @binding(4) var plain: texture_2d<f32>;
@group(1) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;

// Zero for a point that the frame before did not show.
fn flicker_at(surface: Surface) -> f32 {
    let displacement = textureLoad(displacements, min(surface.pixel, textureDimensions(displacements) - 1u), 0).xyz;
    let position = surface.position - displacement + before.shift;
    let clip = before.clip_from_world * vec4(position, 1.0);
    if !is_scored(surface) || any(abs(clip.xy) >= vec2(clip.w)) {
        return 0.0;
    }
    let note = textureLoad(noted, vec2u(uv_of(clip.xy / clip.w) * vec2f(textureDimensions(noted))), 0);
    let is_same_point = distance(bitcast<vec3f>(note.xyz), position) < before.same_point_pixels * surface.footprint;
    let change = abs(drawn_and_true(surface.pixel) - unpack2x16unorm(note.w));
    return select(0.0, max(change.x - change.y, 0.0), is_same_point && any(note != vec4(0u)));
}

@compute @workgroup_size(8, 8)
fn paint_flicker(@builtin(global_invocation_id) id: vec3u) {
    if !on_screen(id.xy) {
        return;
    }
    let flicker = flicker_at(surface_at(id.xy));
    var colour = vec3(0.04 + 0.3 * luma(textureLoad(plain, id.xy, 0).rgb));
    // Less than this is lost in the truth's own noise.
    var least = scale[0].w / 3.0;
    for (var step = 0u; step < 3u; step++) {
        colour = mix(colour, scale[step].rgb, saturate((flicker - least) / (scale[step].w - least)));
        least = scale[step].w;
    }
    textureStore(picture, id.xy, vec4(colour, 1.0));
}
