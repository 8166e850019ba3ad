//!include lib/math.wgsl
//!include rays/tables.wgsl
// Fits the trees of the figures to their vertices as they are deformed, a level at a time.

struct Level {
    // A run of `nodes`.
    first: u32,
    count: u32,
    // That of node 0.
    first_record: u32,
    padding: u32,
}

struct Box {
    low: vec3f,
    high: vec3f,
}

@group(0) @binding(0) var<storage> positions: array<f32>;
@group(0) @binding(1) var<storage> colours: array<u32>;
@group(0) @binding(2) var<storage> links: array<vec4u>;
@group(0) @binding(3) var<storage> nodes: array<u32>;
@group(0) @binding(4) var<storage, read_write> boxes: array<Box>;
@group(0) @binding(5) var corners: texture_2d<u32>;

// The vertices, or the records.
@group(1) @binding(0) var table: texture_storage_2d<rgba32uint, write>;
@group(1) @binding(1) var<uniform> level: Level;

fn position_of(vertex: u32) -> vec3f {
    return vec3(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}

@compute @workgroup_size(64)
fn move_vertices(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let vertex = group_number(group) * 64u + lane;
    if vertex < arrayLength(&colours) {
        textureStore(table, in_table(vertex), vec4(bitcast<vec3u>(position_of(vertex)), colours[vertex]));
    }
}

// That of no child is inside out.
fn box_of(link: u32) -> Box {
    if (link >> 30u) == LINK_TO_NODE {
        return boxes[(link & 0xfffffffu) - level.first_record];
    }
    var box = Box(vec3(3e38), vec3(-3e38));
    for (var at = 0u; at < (link >> 27u); at++) {
        let own = textureLoad(corners, in_table((link & 0x7ffffffu) + at), 0);
        let points = mat3x3(position_of(own.x), position_of(own.y), position_of(own.z));
        box = Box(min(min(box.low, points[0]), min(points[1], points[2])), max(max(box.high, points[0]), max(points[1], points[2])));
    }
    return box;
}

// As `packed_boxes` in `stage/bvh/wide.rs`.
const SPARE = 0.02;

@compute @workgroup_size(64)
fn refit(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = group_number(group) * 64u + lane;
    if at >= level.count {
        return;
    }
    let node = nodes[level.first + at];
    let own = links[node];
    var children = array(box_of(own.x), box_of(own.y), box_of(own.z), box_of(own.w));
    var whole = children[0];
    for (var child = 1u; child < 4u; child++) {
        whole = Box(min(whole.low, children[child].low), max(whole.high, children[child].high));
    }
    boxes[node] = whole;

    let corner = whole.low - (whole.high - whole.low) * (SPARE / 255.0);
    let size = (whole.high - corner) * (1.0 + SPARE / 255.0);
    var lows = vec3(0u);
    var highs = vec3(0u);
    for (var child = 0u; child < 4u; child++) {
        let box = children[child];
        let exists = box.low.x <= box.high.x;
        let low = floor((box.low - corner) / max(size, vec3(1e-30)) * 255.0 - SPARE);
        let high = ceil((box.high - corner) / max(size, vec3(1e-30)) * 255.0 + SPARE);
        lows |= select(vec3(255u), vec3u(clamp(low, vec3(0.0), vec3(255.0))), exists) << vec3(8u * child);
        highs |= select(vec3(0u), vec3u(clamp(high, vec3(0.0), vec3(255.0))), exists) << vec3(8u * child);
    }
    let first = 4u * (level.first_record + node);
    textureStore(table, in_table(first), vec4(bitcast<vec3u>(corner), lows.x));
    textureStore(table, in_table(first + 1u), vec4(bitcast<vec3u>(size), lows.y));
    textureStore(table, in_table(first + 2u), vec4(lows.z, highs));
}
