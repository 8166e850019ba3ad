//!include lib/receiver.wgsl
//!include lib/kernel.wgsl
// Reading a prefiltered map. Its filter supplies three functions, in which `range` is the map's depth in metres:
//   encode(distance, range)            what to store for a depth from 0 to 1
//   blend(a, b, share, range)          the average of two stored values, with `share` of the second
//   resolve(moments, distance, range)  the visibility of a receiver

@group(1) @binding(6) var moment_map: texture_2d_array<f32>;
@group(1) @binding(7) var moment_sampler: sampler;

// How far a step on the screen moves the receiver in the map, in texels.
fn texel_step(receiver: Receiver, step: vec2f) -> vec2f {
    let view = views[receiver.layer];
    let clip = view.clip_from_world * vec4(receiver.surface.position, 1.0);
    let moved = view.clip_from_world * vec4(surface_step(receiver.surface, step), 0.0);
    // Edge-on, the step has no bound, and nothing is gained past the coarsest mipmap.
    let texels = (moved.xy - clip.xy / clip.w * moved.w) / clip.w * vec2(0.5, -0.5) * view.size;
    return texels / max(1.0, length(texels) / f32(1u << MIP_COUNT));
}

fn load_bilinear(receiver: Receiver, mip: u32) -> vec4f {
    let place = max(receiver.texel / f32(1u << mip) - 0.5, vec2(0.0));
    let low = vec2u(place);
    let high = min(low + 1u, (textureDimensions(moment_map) >> vec2(mip)) - 1u);
    var rows: array<vec4f, 2>;
    for (var row = 0u; row < 2u; row++) {
        let y = select(low.y, high.y, row == 1u);
        let left = textureLoad(moment_map, vec2(low.x, y), receiver.layer, i32(mip));
        rows[row] = blend(left, textureLoad(moment_map, vec2(high.x, y), receiver.layer, i32(mip)), fract(place.x), receiver.range);
    }
    return blend(rows[0], rows[1], fract(place.y), receiver.range);
}

fn sample_moments(receiver: Receiver) -> vec4f {
    let size = vec2f(textureDimensions(moment_map));
    let across = texel_step(receiver, vec2(1.0, 0.0));
    let down = texel_step(receiver, vec2(0.0, 1.0));
    if HARDWARE_FILTERS && STORAGE_MIPMAPS {
        return textureSampleGrad(moment_map, moment_sampler, receiver.texel / size, receiver.layer, across / size, down / size);
    } else if HARDWARE_FILTERS {
        return textureSampleLevel(moment_map, moment_sampler, receiver.texel / size, receiver.layer, 0.0);
    } else if STORAGE_MIPMAPS {
        // A sampler's anisotropy would choose this level too, and then take more taps along the longer axis.
        let long = max(length(across), length(down));
        let short = max(min(length(across), length(down)), long / f32(STORAGE_ANISOTROPY));
        let mip = clamp(log2(short), 0.0, f32(MIP_COUNT - 1u));
        return blend(load_bilinear(receiver, u32(mip)), load_bilinear(receiver, u32(ceil(mip))), fract(mip), receiver.range);
    }
    return load_bilinear(receiver, 0u);
}

fn visibility(receiver: Receiver) -> f32 {
    let lit = resolve(sample_moments(receiver), receiver.distance, receiver.range);
    note_tap(receiver.texel, 1.0, lit);
    return lit;
}

// The most that can be lit, given a mean and a mean square: the one-sided Chebyshev inequality (Donnelly and
// Lauritzen, "Variance Shadow Maps", 2006).
fn chebyshev(moments: vec2f, distance: f32, least_variance: f32) -> f32 {
    let variance = max(moments.y - moments.x * moments.x, least_variance);
    let behind = distance - moments.x;
    return select(variance / (variance + behind * behind), 1.0, behind <= 0.0);
}

// Cuts off the tail in which light bleeds (Lauritzen, "Summed-Area Variance Shadow Maps", 2007).
fn reduce_bleed(lit: f32, amount: f32) -> f32 {
    return saturate((lit - amount) / (1.0 - amount));
}
