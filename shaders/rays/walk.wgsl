//!include lib/math.wgsl
//!include rays/tables.wgsl
// A ray's walk through a two-level BVH, from each triangle that it meets to the next: one tree over the instances, and
// one for each mesh. All triangles are two-sided.
//
// The loops are nested so that the innermost does only what every step needs (Aila and Laine, "Understanding the
// Efficiency of Ray Traversal on GPUs", 2009). A software adapter runs both sides of every branch.

// Four texels each, as in `stage/bvh/wide.rs`. The first leads to the top tree.
@group(1) @binding(16) var records: texture_2d<u32>;
// A triangle's vertices, and one more than its coating; zero if it is solid.
@group(1) @binding(17) var corners: texture_2d<u32>;
// A position, and a colour.
@group(1) @binding(18) var vertices: texture_2d<u32>;

const MISS = 3e38;
const STACK = 96u;
const IN_NO_MESH = ~0u;

struct Ray {
    origin: vec3f,
    direction: vec3f,
    inverse: vec3f,
}

struct Walk {
    in_world: Ray,
    // The same in the space of the mesh that it is in.
    ray: Ray,
    // A record times 16, and a bit for each of its children that is still to be visited.
    waiting: u32,
    // One of those bits, to be taken first; or all of them.
    nearest: u32,
    // How many more such are on the stack, and how many were when the mesh was entered.
    depth: u32,
    mesh_depth: u32,
    // The triangles of a leaf that are still to be tried.
    triangle: u32,
    end_triangle: u32,
}

var<private> walk_stack: array<u32, STACK>;

struct Hit {
    // `MISS` if the walk is over.
    distance: f32,
    corners: vec4u,
    weights: vec3f,
}

fn record_part(record: u32, part: u32) -> vec4u {
    return textureLoad(records, in_table(4u * record + part), 0);
}

fn ray(origin: vec3f, direction: vec3f) -> Ray {
    let least = 1e-18 * largest(abs(direction));
    return Ray(origin, direction, 1.0 / select(direction, vec3(least), abs(direction) < vec3(least)));
}

fn start_walk(origin: vec3f, direction: vec3f) -> Walk {
    return Walk(ray(origin, direction), ray(origin, direction), 1u, 15u, 0u, IN_NO_MESH, 0u, 0u);
}

// How far along a ray it enters each of a node's boxes, or `MISS`. It is the slab test, with the far side pushed out past
// rounding (Ize, "Robust BVH Ray Traversal", 2013).
fn enter_children(ray: Ray, node: u32, limit: f32) -> vec4f {
    let a = record_part(node, 0u);
    let b = record_part(node, 1u);
    let c = record_part(node, 2u);
    let start = (bitcast<vec3f>(a.xyz) - ray.origin) * ray.inverse;
    let across = bitcast<vec3f>(b.xyz) * ray.inverse;
    let lows = vec3(a.w, b.w, c.x);
    let near = select(lows, c.yzw, ray.inverse < vec3(0.0));
    let far = select(c.yzw, lows, ray.inverse < vec3(0.0));
    let entry = max(
        max(start.x + across.x * unpack4x8unorm(near.x), start.y + across.y * unpack4x8unorm(near.y)),
        max(start.z + across.z * unpack4x8unorm(near.z), vec4(0.0)),
    );
    let exit = min(
        min(start.x + across.x * unpack4x8unorm(far.x), start.y + across.y * unpack4x8unorm(far.y)),
        start.z + across.z * unpack4x8unorm(far.z),
    );
    return select(vec4(MISS), entry, entry <= min(exit * 1.000002, vec4(limit)));
}

fn bits_of(flags: vec4<bool>) -> u32 {
    let bits = select(vec4(0u), vec4(1u, 2u, 4u, 8u), flags);
    return bits.x | bits.y | bits.z | bits.w;
}

fn has_waiting(walk: ptr<function, Walk>) -> bool {
    return ((*walk).waiting & 15u) != 0u;
}

// Goes on to a leaf, and returns its link. That has no triangles if the walk is over.
fn next_leaf(walk: ptr<function, Walk>, limit: f32) -> u32 {
    var link = 0u;
    while has_waiting(walk) || (*walk).depth > 0u {
        if !has_waiting(walk) {
            if (*walk).depth == (*walk).mesh_depth {
                (*walk).ray = (*walk).in_world;
                (*walk).mesh_depth = IN_NO_MESH;
            }
            (*walk).depth--;
            (*walk).waiting = walk_stack[(*walk).depth];
        }
        let choice = (*walk).waiting & (*walk).nearest;
        let child = choice & (~choice + 1u);
        let links = record_part((*walk).waiting >> 4u, 3u);
        link = select(select(links.x, links.y, child == 2u), select(links.z, links.w, child == 8u), child > 2u);
        (*walk).waiting -= child;
        (*walk).nearest = 15u;
        if (link >> 30u) != 0u && has_waiting(walk) {
            walk_stack[(*walk).depth] = (*walk).waiting;
            (*walk).depth++;
        }
        if (link >> 30u) != LINK_TO_NODE {
            break;
        }
        let entries = enter_children((*walk).ray, link & 0xfffffffu, limit);
        let entered = bits_of(entries < vec4(MISS));
        let least = min(min(entries.x, entries.y), min(entries.z, entries.w));
        (*walk).waiting = (link << 4u) | entered;
        (*walk).nearest = bits_of(entries == vec4(least));
        link = 0u;
    }
    return link;
}

fn enter_instance(walk: ptr<function, Walk>, record: u32) {
    let rows = mat3x4(bitcast<vec4f>(record_part(record, 0u)), bitcast<vec4f>(record_part(record, 1u)), bitcast<vec4f>(record_part(record, 2u)));
    (*walk).ray = ray(vec4((*walk).in_world.origin, 1.0) * rows, vec4((*walk).in_world.direction, 0.0) * rows);
    (*walk).mesh_depth = (*walk).depth;
    (*walk).waiting = (record << 4u) | 1u;
}

// How far past its edges a triangle is hit, so that no ray slips between two.
const EDGE_SLACK = 1e-6;

// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
fn hit_triangle(ray: Ray, triangle: u32, limit: f32) -> Hit {
    let own = textureLoad(corners, in_table(triangle), 0);
    let corner = bitcast<vec3f>(textureLoad(vertices, in_table(own.x), 0).xyz);
    let to_b = bitcast<vec3f>(textureLoad(vertices, in_table(own.y), 0).xyz) - corner;
    let to_c = bitcast<vec3f>(textureLoad(vertices, in_table(own.z), 0).xyz) - corner;
    let p = cross(ray.direction, to_c);
    let q = cross(ray.origin - corner, to_b);
    let area = dot(to_b, p);
    let hit = vec3(dot(ray.origin - corner, p), dot(ray.direction, q), dot(to_c, q)) / area;
    let weights = vec3(1.0 - hit.x - hit.y, hit.xy);
    let is_hit = (area != 0.0) & all(weights >= vec3(-EDGE_SLACK)) & (hit.z > 0.0) & (hit.z < limit);
    return Hit(select(MISS, hit.z, is_hit), own, weights);
}

// They come in no particular order, but nearer ones mostly sooner.
fn next_hit(walk: ptr<function, Walk>, limit: f32) -> Hit {
    var hit = Hit(MISS, vec4(0u), vec3(0.0));
    while hit.distance == MISS && ((*walk).triangle < (*walk).end_triangle || has_waiting(walk) || (*walk).depth > 0u) {
        if (*walk).triangle == (*walk).end_triangle {
            let link = next_leaf(walk, limit);
            if (link >> 30u) == LINK_TO_INSTANCE {
                enter_instance(walk, link & 0xfffffffu);
            } else {
                (*walk).triangle = link & 0x7ffffffu;
                (*walk).end_triangle = (*walk).triangle + (link >> 27u);
            }
        }
        for (; (*walk).triangle < (*walk).end_triangle && hit.distance == MISS; (*walk).triangle++) {
            hit = hit_triangle((*walk).ray, (*walk).triangle, limit);
        }
    }
    return hit;
}
