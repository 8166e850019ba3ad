//!include lib/mask.wgsl
// What a temporal filter is given: the fresh mask round a pixel, and the last frame's where the same point was then.

struct Blending {
    earlier_clip_from_world: mat4x4f,
    earlier_light: Light,
    light: Light,
    // In the fresh mask and the result, and in the earlier mask.
    place: MaskPlace,
    earlier_place: MaskPlace,
    // From 0 to 1, and different in each frame.
    dither: f32,
    // One over the most frames that may be averaged.
    least_share: f32,
    blur: f32,
    mover_count: u32,
    // The low and high corners of boxes round what has moved.
    mover_lows: array<vec4f, 8>,
    mover_highs: array<vec4f, 8>,
}

@group(1) @binding(0) var<uniform> blending: Blending;
@group(1) @binding(1) var fresh_mask: texture_2d_array<u32>;
@group(1) @binding(2) var earlier_mask: texture_2d_array<u32>;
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

// Past the edge of a region, the edge's pixel stands in.
fn nearest_stored(words: texture_2d_array<u32>, place: MaskPlace, pixel: vec2i) -> f32 {
    return stored_visibility(words, place, nearest_in_region(place, pixel));
}

// The four pixels that meet at a corner, in the order of `textureGather`.
fn quad_at(words: texture_2d_array<u32>, place: MaskPlace, corner: vec2i) -> vec4f {
    if !IS_WHOLE_PICTURE {
        return vec4(
            nearest_stored(words, place, corner - vec2(1, 0)),
            nearest_stored(words, place, corner),
            nearest_stored(words, place, corner - vec2(0, 1)),
            nearest_stored(words, place, corner - 1),
        );
    }
    // The sampler cannot clamp, since there are other lights above and below this one.
    let inner = min(max(corner, vec2(1)), vec2i(frame.size) - 1);
    let uv = vec2f(inner + vec2i(mask_texel(place, vec2(0u)))) / vec2f(textureDimensions(words));
    var quad = bitcast<vec4f>(textureGather(0, words, depth_gatherer, uv, place.layer));
    quad = select(select(quad, quad.xxww, corner.x < inner.x), quad.yyzz, corner.x > inner.x);
    return select(select(quad, quad.wzzw, corner.y < inner.y), quad.xyyx, corner.y > inner.y);
}

fn neighbourhood(pixel: vec2u) -> Neighbourhood {
    let place = blending.place;
    // These two share the pixel itself.
    let before = quad_at(fresh_mask, place, vec2i(pixel));
    let after = quad_at(fresh_mask, place, vec2i(pixel) + 1);
    let first = vec4(before.xzw, nearest_stored(fresh_mask, place, vec2i(pixel) + vec2(1, -1)));
    let second = vec4(after.xyz, nearest_stored(fresh_mask, place, vec2i(pixel) + vec2(-1, 1)));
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
    // Whether the point was on the screen, and in the light's region.
    is_stored: bool,
    // In the last frame's pixels and clip space.
    place: vec2f,
    clip: vec4f,
    // The sixteen values round that place, row by row, and how far it is from the second to the third each way.
    rows: mat4x4f,
    between: vec2f,
}

fn earlier_quad(corner: vec2f) -> vec4f {
    return quad_at(earlier_mask, blending.earlier_place, vec2i(corner));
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
    let is_stored = all(abs(clip.xy) < vec2(clip.w)) & is_in_region(blending.earlier_place, min(vec2u(place), frame.size - 1u));
    return Reprojected(is_stored, place, clip, rows, place + 0.5 - corner);
}

// Catmull and Rom, "A Class of Local Interpolating Splines", 1974.
fn cubic_weights(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4(-0.5 * t * s * s, s * (1.0 + t - 1.5 * t * t), t * (1.0 + s - 1.5 * s * s), -0.5 * s * t * t);
}

fn cubic_history(earlier: Reprojected) -> f32 {
    return dot(earlier.rows * cubic_weights(earlier.between.y), cubic_weights(earlier.between.x));
}
