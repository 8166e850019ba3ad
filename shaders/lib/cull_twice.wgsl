//!include lib/cull.wgsl
// One draw of each chunk for many views at once. Its entries are counted first, so that each chunk can be given its own
// run of the list, and then listed.

fn add_entry(piece: Piece, view: u32, is_listing: bool) {
    let slot = draws[piece.chunk].first_instance + atomicAdd(&draws[piece.chunk].instance_count, 1u);
    if is_listing && slot < arrayLength(&entries) {
        entries[slot] = vec2(piece.instance, view);
    }
}

@compute @workgroup_size(64)
fn place_draws(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let chunk = group_number(group) * 64u + lane;
    if chunk < culling.chunk_count {
        // The draw after the last is never drawn, and keeps the running total.
        let count = atomicExchange(&draws[chunk].instance_count, 0u);
        let first = atomicAdd(&draws[culling.chunk_count].instance_count, count);
        draws[chunk].first_instance = min(first, arrayLength(&entries));
        if first + count > arrayLength(&entries) {
            draws[chunk].index_count = 0u;
        }
    }
}
