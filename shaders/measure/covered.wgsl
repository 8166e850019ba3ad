//!include lib/frame.wgsl
// How many pixels of a view are not sky.

@group(1) @binding(0) var<storage, read_write> covered: atomic<u32>;

@compute @workgroup_size(8, 8)
fn count_covered(@builtin(global_invocation_id) id: vec3u) {
    if on_screen(id.xy) && surface_at(id.xy).is_seen {
        atomicAdd(&covered, 1u);
    }
}
