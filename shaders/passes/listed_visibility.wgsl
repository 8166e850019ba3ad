//!include passes/visibility.wgsl
// The same look-up, for only the tiles that `passes/list_reached.wgsl` has listed.

@group(3) @binding(0) var<storage> listed_tiles: array<u32>;

@compute @workgroup_size(8, 8)
fn look_up_listed(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    // A workgroup past the end does the last tile again.
    let corner = listed_tiles[job.first_listed + min(1u + 32u * group.y + group.x, listed_tiles[job.first_listed])];
    look_up_pixel(min(vec2(corner & 0xffffu, corner >> 16u) + thread.xy, frame.size - 1u));
}
