//!include rays/tally.wgsl
// The range of what the first rays found in each block.

@group(2) @binding(1) var scouted: texture_2d<u32>;
@group(2) @binding(2) var blocks: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(8, 8)
fn summarise_rays(@builtin(global_invocation_id) id: vec3u) {
    let block = square_of_thread(id.xy, BLOCK * STRIDE);
    var summary = OF_NO_CELLS;
    for (var at = 0; at < 16; at++) {
        summary = with_tally(summary, tally_at(scouted, 4 * block + vec2(at & 3, at >> 2u)));
    }
    textureStore(blocks, block, packed_summary(summary));
}
