//!include lib/frame.wgsl
//!include lib/light_box.wgsl
// The visible pixels, sorted by their depth from the camera into bins. Each bin has a box round its own.

const BINS = 64u;
const BINS_PER_OCTAVE = 4.0;

// The words of a bin: the maxima of x, y and z in the light's space, those of −x, −y and −z, and its number of pixels.
const HIGH_CORNER = 0u;
const LOW_CORNER = 3u;
const PIXEL_COUNT = 6u;
const BIN_WORDS = 7u;

@group(1) @binding(1) var<storage, read_write> bins: array<atomic<u32>, BINS * BIN_WORDS>;

// The edges are fixed distances, so the splits move in steps and not with every move of the camera.
fn bin_of(depth: f32) -> u32 {
    let even = (depth - fitting.near) / (fitting.far - fitting.near) * f32(BINS);
    let bin = select(log2(depth / fitting.near) * BINS_PER_OCTAVE, even, frame.orthographic != 0u);
    return u32(clamp(bin, 0.0, f32(BINS - 1u)));
}

fn bin_start(bin: u32) -> f32 {
    let even = mix(fitting.near, fitting.far, f32(bin) / f32(BINS));
    let start = select(fitting.near * exp2(f32(bin) / BINS_PER_OCTAVE), even, frame.orthographic != 0u);
    return select(min(start, fitting.far), fitting.far, bin == BINS);
}

// A box in the light's space round some pixels, and how much they matter.
struct Samples {
    low: vec3f,
    high: vec3f,
    weight: f32,
}

const NO_SAMPLES = Samples(vec3(1e30), vec3(-1e30), 0.0);

fn joined(a: Samples, b: Samples) -> Samples {
    return Samples(min(a.low, b.low), max(a.high, b.high), a.weight + b.weight);
}
