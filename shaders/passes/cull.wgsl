//!include lib/math.wgsl
//!include lib/map_view.wgsl
//!include lib/placement.wgsl
// Tests every chunk of every instance against every view, and lists those that pass for one instanced draw a chunk.

struct Culling {
    view_count: u32,
    chunk_count: u32,
    pair_count: u32,
    block_count: u32,
    enabled: u32,
    // Casters in front of the near plane are kept when they will be flattened on to it.
    keep_near: u32,
}

struct Chunk {
    centre: vec3f,
    first_index: u32,
    half_size: vec3f,
    index_count: u32,
    // Where its instances start in a view's list.
    first_slot: u32,
}

struct Draw {
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

@group(0) @binding(0) var<uniform> culling: Culling;
@group(0) @binding(1) var<storage> views: array<MapView>;
@group(0) @binding(2) var<storage> placements: array<Placement>;
@group(0) @binding(3) var<storage> chunks: array<Chunk>;
// Instance and chunk, in the order of their sectors.
@group(0) @binding(4) var<storage> pairs: array<vec2u>;
// The runs of 64 pairs that belong to a sector in use.
@group(0) @binding(5) var<storage> blocks: array<u32>;
@group(0) @binding(6) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(7) var<storage, read_write> instances: array<u32>;

@compute @workgroup_size(64)
fn reset_draws(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = group_number(group) * 64u + lane;
    if at >= culling.chunk_count * culling.view_count {
        return;
    }
    let chunk = chunks[at % culling.chunk_count];
    draws[at].index_count = chunk.index_count;
    atomicStore(&draws[at].instance_count, 0u);
    draws[at].first_index = chunk.first_index;
    draws[at].base_vertex = 0u;
    draws[at].first_instance = at / culling.chunk_count * culling.pair_count + chunk.first_slot;
}

// A box in clip space: its centre, and its three half-axes.
struct ClipBox {
    centre: vec4f,
    axes: mat3x4f,
}

fn is_behind(box: ClipBox, plane: vec4f) -> bool {
    return dot(plane, box.centre) + 1.0001 * dot(abs(plane * box.axes), vec3(1.0)) < 0.0;
}

fn is_outside(box: ClipBox) -> bool {
    return is_behind(box, vec4(1.0, 0.0, 0.0, 1.0)) || is_behind(box, vec4(-1.0, 0.0, 0.0, 1.0))
        || is_behind(box, vec4(0.0, 1.0, 0.0, 1.0)) || is_behind(box, vec4(0.0, -1.0, 0.0, 1.0))
        || is_behind(box, vec4(0.0, 0.0, 1.0, 0.0))
        || (culling.keep_near == 0u && is_behind(box, vec4(0.0, 0.0, -1.0, 1.0)));
}

@compute @workgroup_size(64)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = group_number(group);
    if block >= culling.block_count || blocks[block] * 64u + lane >= culling.pair_count {
        return;
    }
    let pair = pairs[blocks[block] * 64u + lane];
    let chunk = chunks[pair.y];
    let rows = placements[pair.x].rows;
    let centre = vec4(placed(rows, chunk.centre), 1.0);
    let columns = transpose(rows);
    let half = chunk.half_size;
    let axes = mat3x4(vec4(columns[0] * half.x, 0.0), vec4(columns[1] * half.y, 0.0), vec4(columns[2] * half.z, 0.0));
    for (var layer = 0u; layer < culling.view_count; layer++) {
        let clip_from_world = views[layer].clip_from_world;
        let box = ClipBox(clip_from_world * centre, clip_from_world * axes);
        if views[layer].size == 0.0 || (culling.enabled != 0u && is_outside(box)) {
            continue;
        }
        let slot = atomicAdd(&draws[layer * culling.chunk_count + pair.y].instance_count, 1u);
        instances[layer * culling.pair_count + chunk.first_slot + slot] = pair.x;
    }
}
