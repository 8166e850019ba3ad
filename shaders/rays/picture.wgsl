//!include lib/picture.wgsl
//!include rays/tally.wgsl
// Tints a picture of the frame by what its rays did, and fits it into another size.

@group(1) @binding(0) var<uniform> palette: array<vec4f, 5>;
@group(1) @binding(1) var plain: texture_2d<f32>;
@group(1) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(3) var gaps: texture_storage_2d<r32float, write>;
@group(1) @binding(4) var<storage, read_write> counts: array<atomic<u32>, 4>;
@group(2) @binding(1) var tallies: texture_2d<u32>;

const BACKDROP = 15.0 / 255.0;

// The frame's pixel under one of the picture's. Beside the frame, it is off the screen.
fn shown_at(place: vec2u) -> vec2u {
    let size = vec2f(textureDimensions(picture));
    let scale = vec2f(frame.size) / size;
    return bitcast<vec2u>(vec2i(floor((vec2f(place) + 0.5 - size / 2.0) * max(scale.x, scale.y) + vec2f(frame.size) / 2.0)));
}

fn paint(place: vec2u, pixel: vec2u, tally: Tally, colour: vec3f) {
    if all(place < textureDimensions(picture)) {
        textureStore(picture, place, vec4(select(vec3(BACKDROP), colour, on_screen(pixel)), 1.0));
        textureStore(gaps, place, vec4(tally.gap));
        atomicAdd(&counts[tally.effort], 1u);
    }
}

fn grey_at(pixel: vec2u) -> f32 {
    return luma(textureLoad(plain, min(pixel, frame.size - 1u), 0).rgb);
}

// The palette runs from 1 cm to 100 m, by tens.
@compute @workgroup_size(8, 8)
fn paint_gaps(@builtin(global_invocation_id) id: vec3u) {
    let pixel = shown_at(id.xy);
    let tally = tally_of_pixel(tallies, pixel);
    let place = clamp(log2(max(tally.gap, 1e-9)) / log2(10.0) + 2.0, 0.0, 3.999);
    let tint = mix(palette[u32(place)].rgb, palette[u32(place) + 1u].rgb, fract(place));
    paint(id.xy, pixel, tally, mix(vec3(0.4 * grey_at(pixel)), tint, f32(tally.gap > 0.0) * sqrt(1.0 - tally.lit)));
}

@compute @workgroup_size(8, 8)
fn paint_effort(@builtin(global_invocation_id) id: vec3u) {
    let pixel = shown_at(id.xy);
    let tally = tally_of_pixel(tallies, pixel);
    paint(id.xy, pixel, tally, palette[tally.effort].rgb * (0.3 + 0.9 * grey_at(pixel)));
}
