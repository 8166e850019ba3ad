//!include lib/map_view.wgsl
//!include lib/cells.wgsl
// The lamps' atlas (after Olsson et al., "Efficient Virtual Shadow Maps for Many Lights", 2014). Each light has six
// slots, for its faces. A face is cut into 32 × 32 cells, and those that visible receivers read are marked.

const FACES = 6u;
const FACE_CELLS = 32u;
// The words of a face's census: a row of marks in each of the first 32, and then these.
const CENSUS_WORDS = 36u;
// The pixels that read it.
const PIXELS_WORD = 32u;
// The sum over them of the lamp's angular radius, in 1/256ths.
const SPREAD_WORD = 33u;
// The bits of the greatest w that any has.
const FARTHEST_WORD = 34u;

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

// The cells between two places on a face, given as shares of it.
fn face_cells(low: vec2f, high: vec2f) -> CellRange {
    let side = f32(FACE_CELLS);
    return CellRange(vec2i(clamp(floor(low * side), vec2(0.0), vec2(side))), vec2i(clamp(floor(high * side), vec2(-1.0), vec2(side - 1.0))));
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
