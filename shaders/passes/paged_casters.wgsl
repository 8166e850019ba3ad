//!include passes/casters.wgsl
//!include lib/clipped_glass.wgsl
//!include lib/cells.wgsl
// Depth from the light for a virtual map. Each instance is drawn once for each page, moved to that page's place in the
// pool and clipped to it.

@group(0) @binding(0) var<uniform> levels: array<MapView, MAX_LAYERS>;

struct PagedSolid {
    @builtin(position) clip: vec4f,
    @builtin(clip_distances) inside: array<f32, 4>,
}

struct PagedCutOut {
    @builtin(position) clip: vec4f,
    @builtin(clip_distances) inside: array<f32, 4>,
    @location(0) paint: vec4f,
}

fn in_page(drawn: Drawn) -> PagedSolid {
    let entry = drawn.entry;
    let cell = entry.y >> 16u;
    let clip = levels[cell / (CELLS * CELLS)].clip_from_world * vec4(placed(placements[entry.x].rows, position_of(drawn)), 1.0);
    let texel = (uv_of(clip.xy) * f32(CELLS) - vec2f(vec2(cell, cell / CELLS) % CELLS)) * PAGE_STEP;
    let in_pool = (page_corner(entry.y & 0xffffu, POOL_SIZE) + texel) / f32(POOL_SIZE);
    return PagedSolid(vec4((in_pool - 0.5) * vec2(2.0, -2.0), clip.zw), array(texel.x, texel.y, f32(PAGE) - texel.x, f32(PAGE) - texel.y));
}

@vertex
fn paged_solid_caster(drawn: Drawn) -> PagedSolid {
    return in_page(drawn);
}

@vertex
fn paged_cut_out_caster(drawn: Drawn, painted: Painted) -> PagedCutOut {
    let paged = in_page(drawn);
    return PagedCutOut(paged.clip, paged.inside, paint_of(drawn.entry.x, painted));
}

@vertex
fn paged_glass_caster(drawn: Drawn, painted: Painted) -> ClippedGlass {
    let paged = in_page(drawn);
    return clipped_glass(paged.clip, paged.inside, drawn, painted);
}
