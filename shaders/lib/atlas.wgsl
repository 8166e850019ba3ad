//!include lib/map_view.wgsl
//!include lib/cells.wgsl
// The lamps' atlas (after Olsson et al., "Efficient Virtual Shadow Maps for Many Lights", 2014). Each light has six
// slots, for its faces. Each has a census of the visible receivers that read it.

const FACES = 6u;
// A census starts with a grid of this many cells on a side. Each has the bits of the greatest w of its receivers.
const FACE_CELLS = 16u;
// A bit for each of 32 columns that has a receiver, and for each of 32 rows.
const COLUMNS_WORD = FACE_CELLS * FACE_CELLS;
const ROWS_WORD = COLUMNS_WORD + 1u;
// The pixels that read it, and the sum over them of the lamp's angular radius, in 1/256ths.
const PIXELS_WORD = COLUMNS_WORD + 2u;
const SPREAD_WORD = COLUMNS_WORD + 3u;
const CENSUS_WORDS = COLUMNS_WORD + 4u;

// What one light asks of the atlas.
struct Wish {
    // As the maps have it, which may be ahead of the frame.
    position: vec3f,
    // Zero if it is not in the atlas.
    faces: u32,
    // The side of a whole face that half of the picture reads.
    resolution: f32,
    // The texels that a tile always has round what is read, and the most that it gets besides for penumbras.
    margin: f32,
    widest: f32,
    // How far the bias can move a receiver.
    reach_metres: f32,
    // Zero unless its filter draws penumbras.
    radius: f32,
    // Whether its texels are to be so large that a usual penumbra is within `widest`.
    fits_penumbras: u32,
    padding: vec2u,
}

// One over the tangent of a face's half-angle.
fn zoom_of(face: MapView) -> f32 {
    return length(transpose(face.clip_from_world)[0].xyz);
}

// The cells of a grid over a face that are between two places, given as shares of it.
fn face_cells(low: vec2f, high: vec2f, cells_each_way: u32) -> CellRange {
    let side = f32(cells_each_way);
    return CellRange(vec2i(clamp(floor(low * side), vec2(0.0), vec2(side))), vec2i(clamp(floor(high * side), vec2(-1.0), vec2(side - 1.0))));
}

fn cell_word(slot: u32, x: i32, y: i32) -> u32 {
    return slot * CENSUS_WORDS + u32(y) * FACE_CELLS + u32(x);
}

// A rectangle of a view, as shares of it.
struct Footprint {
    low: vec2f,
    high: vec2f,
}

// That of a box in clip space. One that reaches behind the light may be anywhere on its own side.
fn footprint_of(centre: vec4f, half: vec4f) -> Footprint {
    let over_near = 1.0 / max(centre.w - half.w, 1e-6 * half.w + 1e-30);
    let over_far = 1.0 / max(centre.w + half.w, 1e-30);
    let middle = centre.xy * vec2(1.0, -1.0);
    let low = min((middle - half.xy) * over_near, (middle - half.xy) * over_far);
    let high = max((middle + half.xy) * over_near, (middle + half.xy) * over_far);
    return Footprint(0.5 + 0.5 * low, 0.5 + 0.5 * high);
}
