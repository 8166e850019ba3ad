//!include lib/mask_store.wgsl
//!include reference/soft_edge.wgsl
// The true visibility of one light from the surface buffer, refined a piece at a time:
// a ray to the light's centre, then rounds of rays over its disc for the pixels that are still in doubt. Its `Tally`
// comes from a file of its own.

struct Piece {
    // Of the light, in the truth and in the gaps.
    place: MaskPlace,
    // A run of its region's pixels, or of places in `doubtful`.
    first: u32,
    count: u32,
    // The round to trace; for `resolve`, how many are done.
    round: u32,
}

const CENTRE_BLOCKED = 1u << 31u;
const SETTLED = 1u << 30u;
const ON_SOFT_EDGE = 1u << 29u;

struct Pixels {
    count: atomic<u32>,
    list: array<u32>,
}

@group(2) @binding(0) var<uniform> piece: Piece;
@group(2) @binding(1) var<storage, read_write> tallies: array<Tally>;
@group(2) @binding(2) var<storage, read_write> doubtful: Pixels;
@group(2) @binding(3) var written_mask: texture_storage_2d_array<r32uint, read_write>;
@group(2) @binding(4) var gaps: texture_storage_2d_array<r32uint, read_write>;

fn pixel_of(index: u32) -> vec2u {
    return piece.place.corner + vec2(index % piece.place.size.x, index / piece.place.size.x);
}

fn index_of(pixel: vec2u) -> u32 {
    let within = pixel - piece.place.corner;
    return within.y * piece.place.size.x + within.x;
}

@compute @workgroup_size(64)
fn trace_centre(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = group_number(group) * 64u + lane;
    let index = piece.first + at;
    if at >= piece.count {
        return;
    }
    let surface = surface_at(pixel_of(index));
    let light = incoming(frame.lights[piece.place.light], surface.position);
    var gap = MISS;
    var passed = vec3(1.0);
    var state = SETTLED | select(0u, CENTRE_BLOCKED, surface.found);
    if is_reached(surface, light) {
        gap = trace(start_of(surface), light.to_light, light.distance, true);
        state = select(0u, CENTRE_BLOCKED, gap < MISS);
        if HAS_GLASS && gap == MISS {
            gap = glass_gap;
            passed = through_glass;
        }
        state |= select(0u, ON_SOFT_EDGE, is_on_soft_edge_of_cut_out(surface));
        doubtful.list[atomicAdd(&doubtful.count, 1u)] = index;
    }
    start_glass_tally(index, passed);
    atomicStore(&tallies[index].blocked, state);
    atomicStore(&tallies[index].gap, bitcast<u32>(gap));
}

// The rays of one pixel run side by side, since they take nearly the same way through the trees.
@compute @workgroup_size(64)
fn trace_disc(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = (group_number(group) * 64u + lane) / RAYS_EACH_ROUND;
    if at >= piece.count {
        return;
    }
    let index = doubtful.list[piece.first + at];
    let surface = surface_at(pixel_of(index));
    let light = incoming(frame.lights[piece.place.light], surface.position);

    // Each round takes an even sprinkling of one spiral. Neighbours start at different rounds and angles.
    let round = (piece.round * 5u + surface.pixel.x + 3u * surface.pixel.y) % ROUNDS;
    let turn = on_circle(TAU * pixel_noise(surface.pixel));
    let point = turned(vogel(lane % RAYS_EACH_ROUND * ROUNDS + round, RAYS_EACH_ROUND * ROUNDS), turn);

    let gap = trace(start_of(surface), towards_disc(light, point), light.distance, false);
    if gap < MISS {
        atomicAdd(&tallies[index].blocked, 1u);
        atomicMin(&tallies[index].gap, bitcast<u32>(gap));
    } else if HAS_GLASS && glass_gap < MISS {
        add_to_glass_tally(index, through_glass);
        atomicMin(&tallies[index].gap, bitcast<u32>(glass_gap));
    }
}

// After the first round, a pixel is settled if every ray of every pixel near it agreed.
@compute @workgroup_size(8, 8)
fn settle(@builtin(global_invocation_id) id: vec3u) {
    let pixel = piece.place.corner + id.xy;
    let index = index_of(pixel);
    if !is_in_region(piece.place, pixel) || (atomicLoad(&tallies[index].blocked) & SETTLED) != 0u {
        return;
    }
    let unanimous = select(0u, CENTRE_BLOCKED | RAYS_EACH_ROUND, (atomicLoad(&tallies[index].blocked) & CENTRE_BLOCKED) != 0u);
    var agreed = true;
    for (var near = 0u; near < 25u; near++) {
        let other = nearest_in_region(piece.place, vec2i(pixel + vec2(near % 5u, near / 5u)) - 2);
        agreed &= (atomicLoad(&tallies[index_of(other)].blocked) & ~(SETTLED | ON_SOFT_EDGE)) == unanimous;
        agreed &= glass_tallies_agree(index, index_of(other));
    }
    if agreed {
        atomicOr(&tallies[index].blocked, SETTLED);
    } else {
        doubtful.list[atomicAdd(&doubtful.count, 1u)] = index;
    }
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    let pixel = piece.place.corner + id.xy;
    if !is_in_region(piece.place, pixel) {
        return;
    }
    let index = index_of(pixel);
    let state = atomicLoad(&tallies[index].blocked);
    let centre_blocked = (state & CENTRE_BLOCKED) != 0u;
    var blocked = f32(centre_blocked);
    var open_rays = 0u;
    if piece.round > 0u && (state & SETTLED) == 0u {
        blocked = f32(state & 0xffffu) / f32(piece.round * RAYS_EACH_ROUND);
        open_rays = piece.round * RAYS_EACH_ROUND - (state & 0xffffu);
    }
    let passed = tallied_glass(index, open_rays);
    store_visibility(piece.place, pixel, (1.0 - blocked) * select(1.0, mean_of(passed), HAS_GLASS));
    store_hue(piece.place, pixel, passed);
    // Positive if the light's centre is hidden, negative if only some of its disc is, and zero if none is.
    // The lowest bit is set on the soft edge of a cut-out.
    let gap = bitcast<f32>(atomicLoad(&tallies[index].gap));
    let signed = select(0.0, select(-gap, gap, centre_blocked), gap < MISS);
    let word = (bitcast<u32>(signed) & ~1u) | u32((state & ON_SOFT_EDGE) != 0u);
    textureStore(gaps, mask_texel(piece.place, pixel), piece.place.layer, vec4(word));
}
