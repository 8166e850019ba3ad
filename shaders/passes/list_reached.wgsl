//!include lib/reach.wgsl
//!include lib/mask.wgsl
// Lists the tiles of the picture that each lamp reaches, so that its look-up runs on no others.

struct Listing {
    place: MaskPlace,
    // Where its list starts. The count comes first, and then the corner of each tile.
    first_listed: u32,
    padding: u32,
    end_padding: vec2u,
}

@group(1) @binding(0) var<storage> listings: array<Listing>;
@group(1) @binding(1) var<storage, read_write> lists: array<u32>;
@group(1) @binding(2) var<storage, read_write> dispatch_sizes: array<vec4u>;

var<workgroup> count: atomic<u32>;

// A workgroup for each lamp.
@compute @workgroup_size(32, 8)
fn list_reached(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let place = listings[group.x].place;
    let first = listings[group.x].first_listed;
    atomicStore(&count, 0u);
    workgroupBarrier();
    for (var y = TILE * thread.y; y < place.size.y; y += TILE * 8u) {
        for (var x = TILE * thread.x; x < place.size.x; x += TILE * 32u) {
            let corner = place.corner + vec2(x, y);
            if reaches_tile(corner, place.light) {
                lists[first + 1u + atomicAdd(&count, 1u)] = corner.x | (corner.y << 16u);
            }
        }
    }
    workgroupBarrier();
    if all(thread.xy == vec2(0u)) {
        let tiles = atomicLoad(&count);
        lists[first] = tiles;
        // In rows, since one dimension holds only 65,535.
        dispatch_sizes[group.x] = vec4(min(tiles, 32u), (tiles + 31u) / 32u, 1u, 0u);
    }
}
