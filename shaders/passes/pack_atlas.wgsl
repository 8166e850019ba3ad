//!include lib/atlas.wgsl
// From the census of each face to its tile: what it needs, the needs in order of height, their places, and the views.

struct Packing {
    slots: u32,
    side: u32,
    picture_pixels: f32,
    padding: u32,
}

struct Need {
    slot: u32,
    // The texels along a side of the whole face: as it would like, as in the last frame, and the most that it may have.
    wanted: f32,
    earlier: f32,
    most: f32,
    // The marked part of the face, as shares of it.
    low: vec2f,
    span: vec2f,
    // The share of the face by which penumbras are taken to reach past that.
    penumbra: f32,
    margin: f32,
    widest: f32,
    // In texels. Zero if nothing reads it.
    height: f32,
}

struct Packed {
    // What every wish was multiplied by.
    shrinking: f32,
    count: atomic<u32>,
    corners: array<vec2u>,
}

@group(0) @binding(0) var<uniform> packing: Packing;
@group(0) @binding(1) var<storage> wishes: array<Wish>;
@group(0) @binding(2) var<storage> whole_faces: array<MapView>;
@group(0) @binding(3) var<storage> census: array<u32>;
// Those of each slot, and then the same from the tallest down.
@group(0) @binding(4) var<storage, read_write> needs: array<Need>;
@group(0) @binding(5) var<storage, read_write> packed: Packed;
// They hold the last frame's, if there was one.
@group(0) @binding(6) var<storage, read_write> tiles: array<MapView>;
// For each block of the atlas, the slot whose tile it is in, plus one.
@group(0) @binding(7) var<storage, read_write> owners: array<u32>;

// A tile keeps its texels until they are this many times too large or too small, since each change shows.
const PATIENCE = 1.4;
// A penumbra is wider than the lamp looks from its receiver by the gap over the caster's distance. This much is allowed for.
const GAP_RATIO = 3.0;
const ATTEMPTS = 64u;

// A rectangle of a face's texels.
struct Cut {
    face_size: f32,
    first: vec2f,
    extent: vec2f,
}

fn cut_out(need: Need, shrinking: f32) -> Cut {
    let wanted = min(need.wanted * shrinking, need.most);
    let is_near_enough = (need.earlier < min(wanted * PATIENCE, 1.2 * need.most)) & (wanted < need.earlier * PATIENCE);
    let size = select(max(round(wanted), 4.0), need.earlier, is_near_enough);
    let margin = min(need.margin, 2.0 + size / 4.0) + min(need.penumbra * size, need.widest);
    // Whole texels of the face's own grid, so that none moves when the cut does.
    let first = floor(need.low * size - margin);
    let block = f32(ATLAS_BLOCK);
    return Cut(size, first, ceil(((need.low + need.span) * size + margin - first) / block) * block);
}

fn need_of(slot: u32) -> Need {
    let marks = vec2(census[slot * CENSUS_WORDS + COLUMNS_WORD], census[slot * CENSUS_WORDS + ROWS_WORD]);
    let low = vec2f(firstTrailingBit(marks)) / 32.0;
    let span = vec2f(firstLeadingBit(marks) + 1u) / 32.0 - low;
    let pixels = f32(census[slot * CENSUS_WORDS + PIXELS_WORD]);
    let spread = f32(census[slot * CENSUS_WORDS + SPREAD_WORD]) / 256.0 / pixels;
    let wish = wishes[slot / FACES];
    let zoom = zoom_of(whole_faces[slot]);
    // A face's error is about its pixels times the angle of a texel, and its cost is its texels. The sum of the first is
    // least, for a given sum of the second, when that angle goes as the cube root of the solid angle for each pixel.
    let demand = 2.0 * pixels / packing.picture_pixels / (span.x * span.y * zoom);
    let wanted = wish.resolution * pow(demand, 1.0 / 3.0);
    let fitting = 0.6 * f32(packing.side) / max(span.x, span.y);
    // Under a large bulb, coarser texels let a filter reach across its penumbras.
    let penumbra = GAP_RATIO * spread * zoom / 2.0;
    let most = select(fitting, min(fitting, 0.8 * wish.widest / max(penumbra, 1e-6)), wish.fits_penumbras != 0u);
    var need = Need(slot, wanted, tiles[slot].face_size, most, low, span, penumbra, wish.margin, wish.widest, 0.0);
    need.height = select(cut_out(need, 1.0).extent.y, 0.0, marks.x == 0u);
    return need;
}

@compute @workgroup_size(64)
fn size_faces(@builtin(global_invocation_id) id: vec3u) {
    if id.x < packing.slots {
        needs[id.x] = need_of(id.x);
    }
}

@compute @workgroup_size(64)
fn sort_faces(@builtin(global_invocation_id) id: vec3u) {
    let need = needs[min(id.x, packing.slots - 1u)];
    var rank = 0u;
    for (var other = 0u; other < packing.slots; other++) {
        let height = needs[other].height;
        rank += u32((height > need.height) | ((height == need.height) & (other < need.slot)));
    }
    if id.x < packing.slots && need.height > 0.0 {
        needs[packing.slots + rank] = need;
        atomicAdd(&packed.count, 1u);
    }
}

// Fills rows of tiles from the top left, and returns whether they fit. Small tiles are stacked within a row.
fn shelve(shrinking: f32, is_chosen: bool) -> bool {
    let side = f32(packing.side);
    // The top and bottom of the row, and the sides of the stack.
    var row = vec2(0.0);
    var stack = vec2(0.0);
    var stacked_to = 0.0;
    let count = atomicLoad(&packed.count);
    for (var rank = 0u; rank < count; rank++) {
        let need = needs[packing.slots + rank];
        let extent = cut_out(need, shrinking).extent;
        if stacked_to + extent.y > row.y || stack.x + extent.x > side {
            let is_row_full = stack.y + extent.x > side;
            row = select(row, row.yy, is_row_full);
            stack = select(stack.yy, vec2(0.0), is_row_full);
            stacked_to = row.x;
        }
        if is_chosen {
            packed.corners[need.slot] = vec2u(vec2(stack.x, stacked_to));
        }
        stacked_to += extent.y;
        stack.y = max(stack.y, stack.x + extent.x);
        row.y = max(row.y, stacked_to);
    }
    return row.y <= side;
}

var<workgroup> first_to_fit: atomic<u32>;

// Each thread tries smaller tiles than the one before. In the last, all are as small as they can be.
@compute @workgroup_size(ATTEMPTS)
fn pack_faces(@builtin(local_invocation_index) attempt: u32) {
    atomicStore(&first_to_fit, ATTEMPTS - 1u);
    workgroupBarrier();
    let steps = f32(attempt);
    let shrinking = exp2(-steps / 16.0 - steps * steps * steps / 24000.0);
    if shelve(shrinking, false) {
        atomicMin(&first_to_fit, attempt);
    }
    workgroupBarrier();
    if attempt == atomicLoad(&first_to_fit) {
        packed.shrinking = shrinking;
        _ = shelve(shrinking, true);
    }
}

fn view_of_tile(face: MapView, cut: Cut, corner: vec2f, lamp_radius: f32) -> MapView {
    var view = face;
    view.size = max(cut.extent.x, cut.extent.y);
    let scale = cut.face_size / view.size;
    let middle = ((2.0 * cut.first + view.size) / cut.face_size - 1.0) * vec2(1.0, -1.0);
    let depth = vec4(0.0, 0.0, 1.0, 0.0);
    let tile_from_face = mat4x4(vec4(scale, 0.0, 0.0, 0.0), vec4(0.0, scale, 0.0, 0.0), depth, vec4(-scale * middle, 0.0, 1.0));
    let face_from_tile = mat4x4(vec4(1.0 / scale, 0.0, 0.0, 0.0), vec4(0.0, 1.0 / scale, 0.0, 0.0), depth, vec4(middle, 0.0, 1.0));
    view.clip_from_world = tile_from_face * face.clip_from_world;
    view.world_from_clip = face.world_from_clip * face_from_tile;
    view.anchor = cut.first;
    view.corner = corner;
    view.extent = cut.extent;
    view.face_size = cut.face_size;
    view.atlas_share = 1.0 / f32(packing.side);
    // A penumbra's angle is the radius times the difference of 1 / w. Towards a corner, texels have two thirds of their angle.
    let depth_per_inverse_w = face.range * face.depth_ratio / ((1.0 - face.depth_ratio) * (1.0 - face.depth_ratio));
    view.widening = 1.5 * lamp_radius / depth_per_inverse_w * zoom_of(face) * cut.face_size / 2.0;
    return view;
}

// A workgroup for each slot.
@compute @workgroup_size(8, 8)
fn place_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let need = needs[group.x];
    var view = whole_faces[need.slot];
    view.size = 0.0;
    if need.height > 0.0 {
        let corner = vec2f(packed.corners[need.slot]);
        view = view_of_tile(whole_faces[need.slot], cut_out(need, packed.shrinking), corner, wishes[need.slot / FACES].radius);
    }
    if all(thread.xy == vec2(0u)) {
        tiles[need.slot] = view;
    }
    let first = vec2u(view.corner) / ATLAS_BLOCK;
    let end = vec2u(view.corner + view.extent) / ATLAS_BLOCK;
    for (var y = first.y + thread.y; y < end.y; y += 8u) {
        for (var x = first.x + thread.x; x < end.x; x += 8u) {
            owners[y * (packing.side / ATLAS_BLOCK) + x] = need.slot + 1u;
        }
    }
}
