//!include lib/math.wgsl
//!include lib/picture.wgsl
//!include lib/glass.wgsl
// Rays against a two-level BVH: one tree over the instances, and one for each mesh. All triangles are two-sided.

struct Node {
    low: vec3f,
    // A leaf's first triangle or instance; otherwise the first of its two children, which are adjacent.
    first: u32,
    high: vec3f,
    // Zero unless it is a leaf. A leaf of the top tree holds one instance.
    count: u32,
}

struct Instance {
    // The rows of mesh_from_world.
    rows: mat3x4f,
    root: u32,
    // A hit counts if texture alpha × vertex alpha × `alpha` is at least `cutoff`, which is zero for a solid.
    alpha: f32,
    cutoff: f32,
    // Where its texture starts in `alphas`, and its size. The wraps are 0 to repeat, 1 to mirror and 2 to clamp.
    first_texel: u32,
    size: vec2u,
    wrap: vec2u,
    // Not zero if its texels are squares, and are not blended.
    nearest: u32,
    // 0 if it is not glass, or else one more than the meaning of its alpha.
    glass: u32,
    transmission: f32,
    // If it has transmission, the word of `alphas` at which its texture's colours start, and the factor on them.
    first_colour: u32,
    colour: vec3f,
}

struct Vertex {
    x: f32,
    y: f32,
    z: f32,
    colour: u32,
    uv: vec2f,
}

// The top tree comes first, so its root is node 0.
@group(1) @binding(0) var<storage> nodes: array<Node>;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> corners: array<u32>;
@group(1) @binding(3) var<storage> vertices: array<Vertex>;
// Four texels to a word; then, for glass, sRGB colours with one.
@group(1) @binding(4) var<storage> alphas: array<u32>;

struct Ray {
    origin: vec3f,
    direction: vec3f,
    inverse: vec3f,
}

// Whether any ray of this thread has met the soft edge of a cut-out.
var<private> grazed_cut_out: bool;

// What the glass along the last ray lets through, and the distance to the nearest of it.
var<private> through_glass: vec3f;
var<private> glass_gap: f32;
// The distance to the last glass that was met on an edge, where two triangles may both be hit.
var<private> glass_edge: f32;

const MISS = 3e38;
const STACK = 96u;
// On the stack, this marks the way back from a mesh's tree to the top one.
const LEAVE_MESH = 0xffffffffu;

fn ray(origin: vec3f, direction: vec3f) -> Ray {
    let least = 1e-18 * largest(abs(direction));
    return Ray(origin, direction, 1.0 / select(direction, vec3(least), abs(direction) < vec3(least)));
}

// The slab test, with the far side pushed out past rounding (Ize, "Robust BVH Ray Traversal", 2013).
fn enter(ray: Ray, node: Node, limit: f32) -> f32 {
    let a = (node.low - ray.origin) * ray.inverse;
    let b = (node.high - ray.origin) * ray.inverse;
    let entry = max(largest(min(a, b)), 0.0);
    return select(MISS, entry, entry <= min(-largest(-max(a, b)) * 1.000001, limit));
}

// The colour is white unless glass needs it.
fn texel_at(instance: Instance, texel: vec2f) -> vec4f {
    let size = vec2f(instance.size);
    let twice = texel - floor(texel / (2.0 * size)) * 2.0 * size;
    let repeated = select(twice, select(twice - size, 2.0 * size - 1.0 - twice, instance.wrap == vec2(1u)), twice >= size);
    let place = vec2u(clamp(select(repeated, texel, instance.wrap == vec2(2u)), vec2(0.0), size - 1.0));
    let number = place.y * instance.size.x + place.x;
    var colour = vec3(1.0);
    if HAS_GLASS && instance.transmission > 0.0 {
        colour = linear_from_srgb(unpack4x8unorm(alphas[instance.first_colour + number]).rgb);
    }
    let at = instance.first_texel + number;
    return vec4(colour, f32((alphas[at / 4u] >> (at % 4u * 8u)) & 255u) / 255.0);
}

fn sampled(instance: Instance, uv: vec2f) -> vec4f {
    if instance.nearest != 0u {
        return texel_at(instance, floor(uv * vec2f(instance.size)));
    }
    let place = uv * vec2f(instance.size) - 0.5;
    let low = floor(place);
    let left = mix(texel_at(instance, low), texel_at(instance, low + vec2(0.0, 1.0)), place.y - low.y);
    let right = mix(texel_at(instance, low + vec2(1.0, 0.0)), texel_at(instance, low + 1.0), place.y - low.y);
    return mix(left, right, place.x - low.x);
}

fn cross_glass(glass: GlassPoint, distance: f32, is_on_edge: bool) {
    let is_met_again = is_on_edge && abs(distance - glass_edge) < 1e-4 * distance;
    if glass.coverage > 0.0 && !is_met_again {
        through_glass *= transmittance(glass);
        glass_gap = min(glass_gap, distance);
    }
    glass_edge = select(glass_edge, distance, is_on_edge);
}

// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. The slack closes shared edges.
fn hit_triangle(ray: Ray, triangle: u32, instance: u32, limit: f32) -> f32 {
    const SLACK = 1e-6;
    let a = vertices[corners[3u * triangle]];
    let b = vertices[corners[3u * triangle + 1u]];
    let c = vertices[corners[3u * triangle + 2u]];
    let corner = vec3(a.x, a.y, a.z);
    let to_b = vec3(b.x, b.y, b.z) - corner;
    let to_c = vec3(c.x, c.y, c.z) - corner;
    let p = cross(ray.direction, to_c);
    let q = cross(ray.origin - corner, to_b);
    let area = dot(to_b, p);
    let hit = vec3(dot(ray.origin - corner, p), dot(ray.direction, q), dot(to_c, q)) / area;
    let weights = vec3(1.0 - hit.x - hit.y, hit.xy);
    if area == 0.0 || !(all(weights >= vec3(-SLACK)) && hit.z > 0.0 && hit.z < limit) {
        return MISS;
    }
    let is_glass = HAS_GLASS && instances[instance].glass != 0u;
    if instances[instance].cutoff > 0.0 || is_glass {
        let own = instances[instance];
        let texel = sampled(own, mat3x2(a.uv, b.uv, c.uv) * weights);
        let painted = mat3x4(unpack4x8unorm(a.colour), unpack4x8unorm(b.colour), unpack4x8unorm(c.colour)) * weights;
        let colour = texel * painted * vec4(own.colour, own.alpha);
        if !is_glass {
            grazed_cut_out |= texel.a > 0.02 && texel.a < 0.98;
            return select(hit.z, MISS, colour.a < own.cutoff);
        }
        let glass = glass_point(colour, own.glass - 1u, own.cutoff, own.transmission);
        if !is_solid(glass) {
            cross_glass(glass, hit.z, any(weights < vec3(10.0 * SLACK)));
            return MISS;
        }
    }
    return hit.z;
}

// The distance to the nearest hit within a length, or to any hit; `MISS` if there is none. Glass is no hit.
fn trace(origin: vec3f, direction: vec3f, length: f32, nearest: bool) -> f32 {
    through_glass = vec3(1.0);
    glass_gap = MISS;
    glass_edge = MISS;
    let in_world = ray(origin, direction);
    var current = in_world;
    var instance = LEAVE_MESH;
    var found = MISS;
    var stack: array<u32, STACK>;
    var depth = 0u;
    var at = 0u;
    loop {
        let node = nodes[at];
        let limit = min(found, length);
        if node.count == 0u {
            let first = enter(current, nodes[node.first], limit);
            let second = enter(current, nodes[node.first + 1u], limit);
            if min(first, second) < MISS {
                at = node.first + u32(second < first);
                if max(first, second) < MISS {
                    stack[depth] = node.first + u32(second >= first);
                    depth++;
                }
                continue;
            }
        } else if instance == LEAVE_MESH {
            instance = node.first;
            let rows = instances[instance].rows;
            current = ray(vec4(origin, 1.0) * rows, vec4(direction, 0.0) * rows);
            stack[depth] = LEAVE_MESH;
            depth++;
            at = instances[instance].root;
            continue;
        } else {
            for (var triangle = node.first; triangle < node.first + node.count; triangle++) {
                found = min(found, hit_triangle(current, triangle, instance, limit));
            }
        }

        if depth > 0u && stack[depth - 1u] == LEAVE_MESH {
            depth--;
            instance = LEAVE_MESH;
            current = in_world;
        }
        if depth == 0u || (found < MISS && !nearest) {
            break;
        }
        depth--;
        at = stack[depth];
    }
    return found;
}
