//!include lib/cull.wgsl
// Lists the instances of each chunk that each view needs.

@group(0) @binding(1) var<uniform> views: array<MapView, MAX_LAYERS>;

fn is_read(layer: u32, box: ClipBox) -> bool {
    let range = cells_of(layer, box);
    var marks = 0u;
    for (var row = range.first.y; row <= range.last.y && marks == 0u; row++) {
        for (var half = 0u; half < 2u; half++) {
            marks |= cells[mark_word(0u, layer, u32(row), half)] & column_bits(range, half);
        }
    }
    return marks != 0u;
}

@compute @workgroup_size(64)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let piece = piece_at(group, lane);
    let layer = group.z;
    let box = in_clip(piece, layer);
    if is_wanted(piece, layer, box) && (culling.by_receivers == 0u || is_read(layer, box)) {
        let slot = atomicAdd(&draws[layer * culling.chunk_count + piece.chunk].instance_count, 1u);
        entries[layer * culling.pair_count + chunks[piece.chunk].first_slot + slot] = vec2(piece.instance, 0u);
    }
}
