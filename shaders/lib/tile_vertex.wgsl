//!include passes/casters.wgsl
// Depth from the lamps, for their atlas. Each instance is drawn once for each tile that it touches, and moved to that
// tile's place.

@group(0) @binding(0) var<storage> tiles: array<MapView>;

struct InTile {
    clip: vec4f,
    // From each side of the tile; negative outside it.
    inside: vec4f,
}

fn in_tile(drawn: Drawn) -> InTile {
    let slot = drawn.entry.y;
    let clip = tiles[slot].clip_from_world * vec4(placed(placements[drawn.entry.x].rows, position_of(drawn)), 1.0);
    // All of these are still to be divided by w.
    let texel = (clip.xy * vec2(0.5, -0.5) + 0.5 * clip.w) * tiles[slot].size;
    let in_atlas = (tiles[slot].corner * clip.w + texel) * tiles[slot].atlas_share;
    return InTile(vec4((in_atlas - 0.5 * clip.w) * vec2(2.0, -2.0), clip.zw), vec4(texel, tiles[slot].extent * clip.w - texel));
}
