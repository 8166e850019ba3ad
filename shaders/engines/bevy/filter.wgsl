//!include lib/imitation.wgsl
//!include lib/separable.wgsl
// How Bevy 0.19 reads its maps.

// Direct3D's pattern for 8× MSAA, in eighths, and Bevy's Gaussian weight for each point.
const PATTERN = array(
    vec3(1.0, -3.0, 0.157112), vec3(-1.0, 3.0, 0.157112), vec3(5.0, 1.0, 0.138651), vec3(-3.0, -5.0, 0.130251),
    vec3(-5.0, 5.0, 0.114946), vec3(-7.0, -1.0, 0.114946), vec3(3.0, 7.0, 0.107982), vec3(7.0, -7.0, 0.079001),
);
// What it takes a spot light's texel to be, whatever the size of the map.
const SPOT_TEXEL = 0.0134277345;
// The reach of a point light's filter, as a share of the distance.
const CUBE_SPREAD = 0.003;

fn tap_weight(offset: f32) -> f32 {
    return dot(vec3(4.0, 3.0, 1.0), vec3f(vec3(abs(offset)) == vec3(0.0, 1.0, 2.0)));
}

// The flat map, or the plane across the ray in which a point light's taps lie. Its unit is a texel, or the distance.
struct Plane {
    ray: vec3f,
    across: mat2x3f,
}

// The frame of Duff et al., "Building an Orthonormal Basis, Revisited", 2017, made in a cube whose Z is mirrored.
fn plane_of(receiver: Receiver) -> Plane {
    let ray = receiver.position - shadow.light.position;
    let mirror = vec3(1.0, 1.0, -1.0);
    let n = normalize(ray) * mirror;
    let side = select(-1.0, 1.0, n.z >= 0.0);
    let shrunk = n.xy / (side + n.z);
    let x = vec3(1.0 - side * n.x * shrunk.x, -side * n.x * shrunk.y, -side * n.x);
    let y = vec3(-n.x * shrunk.y, side - n.y * shrunk.y, -n.y);
    return Plane(ray, mat2x3(x * mirror, y * mirror) * largest(abs(receiver.surface.position - shadow.light.position)));
}

fn shifted(receiver: Receiver, plane: Plane, offset: vec2f) -> Receiver {
    if LAYOUT_IS_CUBE {
        return aimed(receiver, plane.ray + plane.across * offset);
    }
    var moved = receiver;
    moved.texel += offset;
    return moved;
}

// Bevy's lamps store near / z, and its suns what is stored here.
fn as_bevy_stores(depth: f32) -> f32 {
    return select(nearness(depth), depth, PARALLEL);
}

// The factor on the spiral's radius. Depth is relative to the cascade, so it is not the true penumbra.
fn penumbra(receiver: Receiver, plane: Plane, search_radius: f32) -> f32 {
    var sum = vec2(0.0);
    for (var tap = 0; tap < 8; tap++) {
        let stored = blended_depth(shifted(receiver, plane, PATTERN[tap].xy / 8.0 * search_radius), vec2(0.0));
        sum += vec2(as_bevy_stores(stored), 1.0) * f32(stored >= receiver.depth);
    }
    return max(settings.softness * (sum.x / max(sum.y, 1.0) / as_bevy_stores(receiver.depth) - 1.0), 0.5);
}

// The spiral of Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014.
fn lit_spiral(receiver: Receiver, plane: Plane, radius: f32) -> f32 {
    let frame_number = (u32(settings.frame) + receiver.frame_index * u32(HAS_TAA)) % 64u;
    var way = on_circle(-TAU * gradient_noise(vec2f(receiver.surface.pixel) + 0.5 + 5.588238 * f32(frame_number)));
    var lit = 0.0;
    for (var tap = 0; tap < 8; tap++) {
        way = turned(way, vec2(-1.0, 1.0) * sqrt(0.5));
        lit += lit_bilinear(shifted(receiver, plane, way * radius * (1.0 - f32(tap) / 8.0)), vec2(0.0));
    }
    return lit / 8.0;
}

fn visibility(unaimed: Receiver) -> f32 {
    var receiver = unaimed;
    let plane = plane_of(receiver);
    let texel = select(SPOT_TEXEL, receiver.texel_size.x, PARALLEL);
    var spiral_radius = (0.015 + 1.05026 * (texel - 0.00390625)) / texel;
    if LAYOUT_IS_CUBE {
        receiver.depth = depth_at(largest(abs(plane.ray)));
        spiral_radius = CUBE_SPREAD / 2.0;
    }
    if SOFT {
        return lit_spiral(receiver, plane, spiral_radius * penumbra(receiver, plane, settings.softness / select(texel, 1.0, LAYOUT_IS_CUBE)));
    } else if METHOD_IS_TEMPORAL {
        return lit_spiral(receiver, plane, spiral_radius);
    } else if METHOD_IS_HARDWARE2X2 {
        return lit_bilinear(shifted(receiver, plane, vec2(0.0)), vec2(0.0));
    } else if !LAYOUT_IS_CUBE {
        return lit_separable(receiver, 5u);
    }
    var lit = 0.0;
    for (var tap = 0; tap < 8; tap++) {
        lit += PATTERN[tap].z * lit_bilinear(shifted(receiver, plane, PATTERN[tap].xy / 8.0 * CUBE_SPREAD), vec2(0.0));
    }
    return lit;
}
