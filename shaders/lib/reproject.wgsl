//!include lib/frame.wgsl
// What a temporal filter is given: the fresh mask round a pixel, and the last frame's where the same point was then.

struct Blending {
    earlier_clip_from_world: mat4x4f,
    earlier_light: Light,
    light: Light,
    // Of the earlier mask and the result. The fresh one has this light's alone.
    layer: u32,
    // One over the most frames that may be averaged.
    least_share: f32,
    blur: f32,
    mover_count: u32,
    // The low and high corners of boxes round what has moved.
    mover_lows: array<vec4f, 8>,
    mover_highs: array<vec4f, 8>,
}

@group(1) @binding(0) var<uniform> blending: Blending;
@group(1) @binding(1) var fresh_mask: texture_2d_array<f32>;
@group(1) @binding(2) var earlier_mask: texture_2d_array<f32>;
@group(1) @binding(3) var earlier_depth: texture_2d<f32>;
@group(1) @binding(4) var displacements: texture_2d<f32>;

// The nine pixels round one, in the fresh mask.
struct Neighbourhood {
    own: f32,
    low: f32,
    high: f32,
    mean: f32,
    mean_square: f32,
}

fn fresh_at(pixel: vec2i) -> f32 {
    return textureLoad(fresh_mask, clamp(pixel, vec2(0), vec2i(frame.size) - 1), 0, 0).x;
}

fn neighbourhood(pixel: vec2u) -> Neighbourhood {
    let corner = vec2f(pixel) / vec2f(frame.size);
    // These two share the pixel itself.
    let before = textureGather(0, fresh_mask, depth_gatherer, corner, 0);
    let after = textureGather(0, fresh_mask, depth_gatherer, corner + 1.0 / vec2f(frame.size), 0);
    let first = vec4(before.xzw, fresh_at(vec2i(pixel) + vec2(1, -1)));
    let second = vec4(after.xyz, fresh_at(vec2i(pixel) + vec2(-1, 1)));
    let own = before.y;
    let lows = min(first, second);
    let highs = max(first, second);
    return Neighbourhood(
        own,
        min(min(lows.w, own), -largest(-lows.xyz)),
        max(max(highs.w, own), largest(highs.xyz)),
        (dot(first + second, vec4(1.0)) + own) / 9.0,
        (dot(first, first) + dot(second, second) + own * own) / 9.0,
    );
}

struct Reprojected {
    is_on_screen: bool,
    // In the last frame's pixels and clip space.
    place: vec2f,
    clip: vec4f,
    // The sixteen values round that place, row by row, and how far it is from the second to the third each way.
    rows: mat4x4f,
    between: vec2f,
}

fn earlier_quad(corner: vec2f) -> vec4f {
    return textureGather(0, earlier_mask, depth_gatherer, corner / vec2f(frame.size), blending.layer);
}

fn reprojected(surface: Surface) -> Reprojected {
    var position = surface.position;
    if HAS_DISPLACEMENT {
        position -= textureLoad(displacements, surface.pixel, 0).xyz;
    }
    let clip = blending.earlier_clip_from_world * vec4(position, 1.0);
    // Rounding must not move a point that stands still off its pixel's centre.
    let place = round(uv_of(clip.xy / clip.w) * vec2f(frame.size) * 128.0) / 128.0;
    let corner = floor(place + 0.5);
    let a = earlier_quad(corner + vec2(-1.0, -1.0));
    let b = earlier_quad(corner + vec2(1.0, -1.0));
    let c = earlier_quad(corner + vec2(-1.0, 1.0));
    let d = earlier_quad(corner + vec2(1.0, 1.0));
    let rows = mat4x4(vec4(a.wz, b.wz), vec4(a.xy, b.xy), vec4(c.wz, d.wz), vec4(c.xy, d.xy));
    return Reprojected(all(abs(clip.xy) < vec2(clip.w)), place, clip, rows, place + 0.5 - corner);
}

// Catmull and Rom, "A Class of Local Interpolating Splines", 1974.
fn cubic_weights(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4(-0.5 * t * s * s, s * (1.0 + t - 1.5 * t * t), t * (1.0 + s - 1.5 * s * s), -0.5 * s * t * t);
}

fn cubic_history(earlier: Reprojected) -> f32 {
    return dot(earlier.rows * cubic_weights(earlier.between.y), cubic_weights(earlier.between.x));
}
