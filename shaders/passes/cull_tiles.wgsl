//!include lib/cull_twice.wgsl
//!include lib/atlas.wgsl
// For the lamps' atlas: lists each chunk of each instance once for every tile in which it can shadow a visible receiver.

@group(0) @binding(1) var<storage> views: array<MapView>;

// The texels that a filter may read beside those of a penumbra.
const FILTER_TEXELS = 3.0;

fn is_read(slot: u32, box: ClipBox) -> bool {
    let half = abs(box.axes[0]) + abs(box.axes[1]) + abs(box.axes[2]);
    let nearest = box.centre.w - half.w;
    let highest = select(1.0, saturate((box.centre.z + half.z) / nearest), nearest > 0.0);
    let halo = culling.halo.x + FILTER_TEXELS + highest * views[slot].widening;
    let in_tile = footprint_of(box.centre, half);
    let low = views[slot].anchor + in_tile.low * views[slot].size - halo;
    let high = views[slot].anchor + in_tile.high * views[slot].size + halo;
    let range = face_cells(low / views[slot].face_size, high / views[slot].face_size, FACE_CELLS);
    var is_before_receiver = false;
    for (var y = range.first.y; y <= range.last.y && !is_before_receiver; y++) {
        for (var x = range.first.x; x <= range.last.x; x++) {
            is_before_receiver |= max(nearest, 0.0) < bitcast<f32>(cells[cell_word(slot, x, y)]);
        }
    }
    return is_before_receiver;
}

fn visit_tiles(group: vec3u, lane: u32, is_listing: bool) {
    let piece = piece_at(group, lane);
    for (var slot = piece.slots.x; slot < piece.slots.y; slot++) {
        let box = in_clip(piece, slot);
        if is_wanted(piece, slot, box) && (culling.by_receivers == 0u || is_read(slot, box)) {
            add_entry(piece, slot, is_listing);
        }
    }
}

@compute @workgroup_size(64)
fn count_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    visit_tiles(group, lane, false);
}

@compute @workgroup_size(64)
fn list_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    visit_tiles(group, lane, true);
}
