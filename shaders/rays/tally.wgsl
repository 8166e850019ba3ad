//!include lib/gap.wgsl
//!include lib/mask.wgsl
// What one light's rays have found. A cell is a square of `STRIDE` pixels, of which the first is traced, and a block is
// 4 × 4 cells. Both are numbered over the whole picture, and exist only in the light's region.

struct RayJob {
    light: Light,
    place: MaskPlace,
    count: u32,
    // How many times the noise has been made new.
    noise_turns: u32,
    leaves_early: u32,
    padding: u32,
}

@group(2) @binding(0) var<uniform> job: RayJob;

const BLOCK = 4u;

// `Effort`.
const UNREACHED = 0u;
const SETTLED_BY_MAP = 1u;
const ONE_RAY = 2u;
const ALL_RAYS = 3u;

struct Tally {
    lit: f32,
    // The metres to the nearest caster that was found; zero if none was.
    gap: f32,
    effort: u32,
}

// A gap keeps its exponent and six bits more, in the top 14 of a word.
fn gap_bits(gap: f32) -> u32 {
    return (bitcast<u32>(gap) << 1u) & 0xfffc0000u;
}

fn gap_in(word: u32) -> f32 {
    return bitcast<f32>((word & 0xfffc0000u) >> 1u);
}

fn packed(tally: Tally) -> vec4u {
    return vec4(pack2x16unorm(vec2(tally.lit, 0.0)) | (tally.effort << 16u) | gap_bits(tally.gap));
}

// Of squares with some pixels on a side, the one in the region that is nearest to a given one.
fn nearest_square(square: vec2i, side: u32) -> vec2i {
    return clamp(square, vec2i(job.place.corner / side), vec2i((job.place.corner + job.place.size - 1u) / side));
}

// A thread past the region's edge does the edge's square again.
fn square_of_thread(thread: vec2u, side: u32) -> vec2i {
    return nearest_square(vec2i(job.place.corner / side + thread), side);
}

fn tally_at(words: texture_2d<u32>, cell: vec2i) -> Tally {
    let word = textureLoad(words, nearest_square(cell, STRIDE), 0).x;
    return Tally(unpack2x16unorm(word).x, gap_in(word), (word >> 16u) & 3u);
}

fn surface_of(cell: vec2i) -> Surface {
    return surface_at(vec2u(cell) * STRIDE);
}

// The range of what some cells found.
struct Summary {
    darkest: f32,
    lightest: f32,
    // Of those that found a caster.
    least_gap: f32,
    widest_gap: f32,
}

const OF_NO_CELLS = Summary(1.0, 0.0, 1e30, 0.0);

fn joined(a: Summary, b: Summary) -> Summary {
    return Summary(min(a.darkest, b.darkest), max(a.lightest, b.lightest), min(a.least_gap, b.least_gap), max(a.widest_gap, b.widest_gap));
}

fn with_tally(summary: Summary, tally: Tally) -> Summary {
    let is_reached = tally.effort != UNREACHED;
    let range = select(vec2(1.0, 0.0), vec2(tally.lit), is_reached);
    return joined(summary, Summary(range.x, range.y, select(1e30, tally.gap, tally.gap > 0.0), tally.gap));
}

fn disagrees(summary: Summary) -> bool {
    return summary.lightest - summary.darkest > 0.01;
}

// Six bits for each visibility, and ten for each gap, which may round it down by a fifth.
fn packed_summary(summary: Summary) -> vec4u {
    let range = vec2u(63.0 * saturate(vec2(summary.darkest, summary.lightest)) + 0.5);
    let gaps = bitcast<vec2u>(vec2(summary.least_gap, summary.widest_gap)) >> vec2(21u);
    return vec4(range.x | (range.y << 6u) | (gaps.x << 12u) | (gaps.y << 22u));
}

fn unpacked_summary(word: u32) -> Summary {
    let range = vec2f(vec2(word, word >> 6u) & vec2(63u)) / 63.0;
    let gaps = bitcast<vec2f>(vec2((word >> 12u) & 1023u, word >> 22u) << vec2(21u));
    return Summary(range.x, range.y, gaps.x, gaps.y);
}

// Of a cell's own block, and the eight round it.
fn summary_round(blocks: texture_2d<u32>, cell: vec2i) -> Summary {
    var summary = OF_NO_CELLS;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let word = textureLoad(blocks, nearest_square((cell >> vec2(2u)) + vec2(x, y), BLOCK * STRIDE), 0).x;
            summary = joined(summary, unpacked_summary(word));
        }
    }
    return summary;
}

// For any pixel of the picture.
fn tally_of_pixel(words: texture_2d<u32>, pixel: vec2u) -> Tally {
    if !is_in_region(job.place, pixel) {
        return Tally(0.0, 0.0, UNREACHED);
    }
    let tally = tally_at(words, vec2i(pixel / STRIDE));
    return Tally(tally.lit, select(0.0, tally.gap, tally.lit < 1.0), tally.effort);
}
