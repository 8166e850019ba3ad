const TAU = 6.28318530718;
const GOLDEN_ANGLE = 2.39996322973;
const GOLDEN_TURN = vec2(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE));

// The number of a workgroup in a dispatch made with `Workgroups::numbered`.
fn group_number(group: vec3u) -> u32 {
    return group.y * 32768u + group.x;
}

// From −1 to 1 with y up, to 0 to 1 with y down.
fn uv_of(ndc: vec2f) -> vec2f {
    return ndc * vec2(0.5, -0.5) + 0.5;
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn unit_or(v: vec3f, fallback: vec3f) -> vec3f {
    // Dividing by the largest part first keeps the square in range at any scale.
    let scale = largest(abs(v));
    return select(fallback, normalize(v / scale), scale > 1e-36);
}

// Octahedral unit vectors (Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014).
fn to_octahedron(normal: vec3f) -> vec2f {
    let on_octahedron = normal.xy / dot(abs(normal), vec3(1.0));
    let folded = (1.0 - abs(on_octahedron.yx)) * select(vec2(-1.0), vec2(1.0), on_octahedron >= vec2(0.0));
    return select(on_octahedron, folded, normal.z < 0.0);
}

fn from_octahedron(xy: vec2f) -> vec3f {
    let z = 1.0 - abs(xy.x) - abs(xy.y);
    return normalize(vec3(xy + select(vec2(-1.0), vec2(1.0), xy >= vec2(0.0)) * min(z, 0.0), z));
}

// Integers that sort as the floats do, for atomic maxima. Zero is below every float.
fn ordered(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn from_ordered(bits: u32) -> f32 {
    return bitcast<f32>(select(~bits, bits & 0x7fffffffu, bits >= 0x80000000u));
}

// Interleaved gradient noise (Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014).
fn gradient_noise(at: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(at, vec2(0.06711056, 0.00583715))));
}

fn pixel_noise(pixel: vec2u) -> f32 {
    return gradient_noise(vec2f(pixel) + 0.5);
}

fn on_circle(angle: f32) -> vec2f {
    return vec2(cos(angle), sin(angle));
}

// Turns a vector by the angle of a unit vector.
fn turned(v: vec2f, by: vec2f) -> vec2f {
    return vec2(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x);
}

// Points spread evenly over the unit disc (Vogel, "A Better Way to Construct the Sunflower Head", 1979).
fn vogel(index: u32, count: u32) -> vec2f {
    return sqrt((f32(index) + 0.5) / f32(count)) * on_circle(f32(index) * GOLDEN_ANGLE);
}
