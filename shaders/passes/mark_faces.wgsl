//!include lib/atlas.wgsl
//!include lib/reach.wgsl
//!include lib/tiles.wgsl
// Takes the census of each face: where visible receivers read it, how far off they are, and how many pixels they have.

@group(1) @binding(0) var<storage> wishes: array<Wish>;
@group(1) @binding(1) var<storage> whole_faces: array<MapView>;
@group(1) @binding(2) var<storage, read_write> census: array<atomic<u32>>;

// A bit for each face of a cube that a ball touches, in the order of `cube_face`.
fn faces_touched(from_light: vec3f, radius: f32) -> u32 {
    let size = abs(from_light);
    let rivals = max(size.yzx, size.zxy) - 1.42 * radius;
    let bits = select(vec3(0u), vec3(1u, 4u, 16u), from_light >= rivals) | select(vec3(0u), vec3(2u, 8u, 32u), -from_light >= rivals);
    return bits.x | bits.y | bits.z;
}

fn set_bits(word: u32, bits: u32) {
    if (atomicLoad(&census[word]) & bits) != bits {
        atomicOr(&census[word], bits);
    }
}

fn mark_face(slot: u32, ball: Ball, radius: f32, spread: f32) {
    let clip_from_world = whole_faces[slot].clip_from_world;
    let clip = clip_from_world * vec4(ball.centre, 1.0);
    let zoomed = radius * length(transpose(clip_from_world)[0].xyz);
    let footprint = footprint_of(clip, vec4(zoomed, zoomed, 0.0, radius));
    let range = face_cells(footprint.low, footprint.high, FACE_CELLS);
    let farthest = bitcast<u32>(max(clip.w + radius, 0.0));
    // Most marks are there already, and a read does not queue as a write does.
    for (var y = range.first.y; y <= range.last.y; y++) {
        for (var x = range.first.x; x <= range.last.x; x++) {
            if atomicLoad(&census[cell_word(slot, x, y)]) < farthest {
                atomicMax(&census[cell_word(slot, x, y)], farthest);
            }
        }
    }
    let first = slot * CENSUS_WORDS;
    let fine = face_cells(footprint.low, footprint.high, 32u);
    let is_on_face = u32(all(fine.first <= fine.last));
    set_bits(first + COLUMNS_WORD, is_on_face * column_bits(fine, 0u));
    set_bits(first + ROWS_WORD, is_on_face * column_bits(CellRange(fine.first.yx, fine.last.yx), 0u));
    // A ball that only overhangs the face may have no pixel in it.
    let pixels = select(ceil(ball.pixels / 8.0), ball.pixels, max(abs(clip.x), abs(clip.y)) <= clip.w);
    atomicAdd(&census[first + PIXELS_WORD], u32(pixels));
    atomicAdd(&census[first + SPREAD_WORD], u32(pixels * min(spread, 0.2) * 256.0 + 0.5));
}

fn mark_light(index: u32, ball: Ball) {
    let light = frame.lights[index];
    let radius = ball.radius + wishes[index].reach_metres;
    let from_light = ball.centre - wishes[index].position;
    var faces = select(wishes[index].faces, faces_touched(from_light, radius), wishes[index].faces == FACES);
    faces *= u32(can_reach(light, ball, NormalCone(vec3(0.0), 2.0)));
    for (; faces != 0u; faces &= faces - 1u) {
        mark_face(index * FACES + firstTrailingBit(faces), ball, radius, light.radius / max(length(from_light), radius));
    }
}

@compute @workgroup_size(8, 8)
fn mark_faces(@builtin(global_invocation_id) id: vec3u) {
    var tile = tile_at(id.xy);
    while tile.nearest < TAKEN {
        let ball = take_ball(&tile, 8.0);
        for (var word = 0u; 32u * word < frame.light_count; word++) {
            for (var lights = tile_lights(TILE * id.xy, word); lights != 0u; lights &= lights - 1u) {
                mark_light(32u * word + firstTrailingBit(lights), ball);
            }
        }
    }
}
