//!include lib/math.wgsl
// Each layer of a sun's map is cut into 64 × 64 cells, and those that a visible receiver will read are marked.
// In a virtual map the cells are its pages.

const CELLS = 64u;
const MAX_LAYERS = 12u;
// A virtual map that is too large for its pool is made coarser by up to three levels, so it is marked four ways.
const COARSENINGS = 4u;
const MARK_WORDS = COARSENINGS * MAX_LAYERS * CELLS * 2u;

// A page is one texel wider than its cell, so that the four texels of a gather are always in one page.
const PAGE = 128u;
const PAGE_STEP = 127.0;

// The tiles of an atlas are made of blocks of this many texels on a side.
const ATLAS_BLOCK = 16u;

// Which word holds one half of a row of marks.
fn mark_word(coarsening: u32, layer: u32, row: u32, half: u32) -> u32 {
    return ((coarsening * MAX_LAYERS + layer) * CELLS + row) * 2u + half;
}

fn cell_number(layer: u32, cell: vec2u) -> u32 {
    return (layer * CELLS + cell.y) * CELLS + cell.x;
}

// The first and last cell, inclusive. It is empty if the first is past the last.
struct CellRange {
    first: vec2i,
    last: vec2i,
}

fn cells_under(clip_centre: vec2f, clip_half: vec2f) -> CellRange {
    let centre = uv_of(clip_centre) * f32(CELLS);
    let half = clip_half * 0.5 * f32(CELLS);
    let first = clamp(floor(centre - half), vec2(0.0), vec2(f32(CELLS)));
    return CellRange(vec2i(first), vec2i(clamp(floor(centre + half), vec2(-1.0), vec2(f32(CELLS - 1u)))));
}

// The bits of a range's columns in one half of a row.
fn column_bits(range: CellRange, half: u32) -> u32 {
    let first = max(range.first.x - i32(32u * half), 0);
    let last = min(range.last.x - i32(32u * half), 31);
    return select(0u, (~0u >> u32(31 - last)) & (~0u << u32(first)), first <= last);
}

// Where a page is in the pool, in texels.
fn page_corner(slot: u32, pool_size: u32) -> vec2f {
    return vec2f(vec2(slot % (pool_size / PAGE), slot / (pool_size / PAGE)) * PAGE);
}
