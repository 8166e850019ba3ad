//!include lib/cull_twice.wgsl
// For a virtual map: lists each chunk of each instance once for every page that it touches.

@group(0) @binding(1) var<uniform> views: array<MapView, MAX_LAYERS>;

fn visit_pages(group: vec3u, lane: u32, is_listing: bool) {
    let piece = piece_at(group, lane);
    let layer = group.z;
    let box = in_clip(piece, layer);
    if !is_wanted(piece, layer, box) {
        return;
    }
    let range = cells_of(layer, box);
    for (var row = range.first.y; row <= range.last.y; row++) {
        for (var word = 0u; word < 2u; word++) {
            // Whichever coarsening was chosen, its pages are among these marks.
            var marks = 0u;
            for (var coarsening = 0u; coarsening < COARSENINGS; coarsening++) {
                marks |= cells[mark_word(coarsening, layer, u32(row), word)];
            }
            for (marks &= column_bits(range, word); marks != 0u; marks &= marks - 1u) {
                let cell = cell_number(layer, vec2(32u * word + firstTrailingBit(marks), u32(row)));
                let page = cells[MARK_WORDS + cell];
                if page != 0u {
                    add_entry(piece, (cell << 16u) | (page - 1u), is_listing);
                }
            }
        }
    }
}

@compute @workgroup_size(64)
fn count_pages(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    visit_pages(group, lane, false);
}

@compute @workgroup_size(64)
fn list_pages(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    visit_pages(group, lane, true);
}
