//!include lib/tile_vertex.wgsl
//!include lib/clipped_glass.wgsl
// Casters that the rasteriser clips to their tile.

struct TileSolid {
    @builtin(position) clip: vec4f,
    @builtin(clip_distances) inside: array<f32, 4>,
}

struct TileCutOut {
    @builtin(position) clip: vec4f,
    @builtin(clip_distances) inside: array<f32, 4>,
    @location(0) paint: vec4f,
}

@vertex
fn tile_solid_caster(drawn: Drawn) -> TileSolid {
    let at = in_tile(drawn);
    return TileSolid(at.clip, array(at.inside.x, at.inside.y, at.inside.z, at.inside.w));
}

@vertex
fn tile_cut_out_caster(drawn: Drawn, painted: Painted) -> TileCutOut {
    let at = in_tile(drawn);
    return TileCutOut(at.clip, array(at.inside.x, at.inside.y, at.inside.z, at.inside.w), paint_of(drawn.entry.x, painted));
}

@vertex
fn tile_glass_caster(drawn: Drawn, painted: Painted) -> ClippedGlass {
    let at = in_tile(drawn);
    return clipped_glass(at.clip, array(at.inside.x, at.inside.y, at.inside.z, at.inside.w), drawn, painted);
}
