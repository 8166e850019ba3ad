//!include lib/atlas.wgsl
// For each block of the atlas, the highest caster whose penumbra can reach it. That tells a filter how far to search,
// which in the open is not at all. Higher casters reach farther, so the spreading can be done along rows, and then columns.

@group(0) @binding(0) var<storage> tiles: array<MapView>;
@group(0) @binding(1) var<storage> owners: array<u32>;
@group(0) @binding(2) var atlas: texture_2d_array<f32>;
@group(0) @binding(3) var gather_sampler: sampler;
@group(0) @binding(4) var<storage> unspread: array<f32>;
@group(0) @binding(5) var<storage, read_write> peaks: array<f32>;

// The most blocks that a peak spreads by, as in `atlas/layout.rs`.
const PEAK_BLOCKS = 8;

fn block_number(block: vec2u) -> u32 {
    return block.y * (textureDimensions(atlas).x / ATLAS_BLOCK) + block.x;
}

@compute @workgroup_size(8, 8)
fn highest_in_blocks(@builtin(global_invocation_id) id: vec3u) {
    let texel_share = 1.0 / f32(textureDimensions(atlas).x);
    let quads = select(0u, 64u, owners[block_number(id.xy)] > 0u);
    var highest = vec4(0.0);
    for (var quad = 0u; quad < quads; quad++) {
        let corner = ATLAS_BLOCK * id.xy + 2u * vec2(quad & 7u, quad >> 3u) + 1u;
        highest = max(highest, textureGather(0, atlas, gather_sampler, vec2f(corner) * texel_share, 0));
    }
    peaks[block_number(id.xy)] = max(largest(highest.xyz), highest.w);
}

fn spread_along(block: vec2u, way: vec2u) {
    let owner = owners[block_number(block)];
    let slot = max(owner, 1u) - 1u;
    let widening = tiles[slot].widening / f32(ATLAS_BLOCK);
    let here = i32(dot(block, way));
    let start = i32(dot(vec2u(tiles[slot].corner), way) / ATLAS_BLOCK);
    let end = select(0, start + i32(dot(vec2u(tiles[slot].extent), way) / ATLAS_BLOCK), owner > 0u);
    var highest = 0.0;
    for (var at = max(here - PEAK_BLOCKS, start); at < min(here + PEAK_BLOCKS + 1, end); at++) {
        let depth = unspread[block_number(block * way.yx + u32(at) * way)];
        highest = max(highest, select(0.0, depth, depth * widening > f32(abs(at - here) - 1)));
    }
    peaks[block_number(block)] = highest;
}

@compute @workgroup_size(8, 8)
fn spread_across(@builtin(global_invocation_id) id: vec3u) {
    spread_along(id.xy, vec2(1u, 0u));
}

@compute @workgroup_size(8, 8)
fn spread_down(@builtin(global_invocation_id) id: vec3u) {
    spread_along(id.xy, vec2(0u, 1u));
}
