// One instance of a mesh.
struct Placement {
    // The rows of world_from_mesh.
    rows: mat3x4f,
    colour: vec4f,
    alpha_cutoff: f32,
    flags: u32,
    // If it deforms, what takes an index of its mesh to its own deformed vertex. It may wrap round.
    vertex_shift: u32,
    transmission: f32,
}

// Its flags.
const IS_BLENDED = 1u;
const IS_GLASS = 2u;
const RECEIVES = 4u;
const IS_FROSTED = 8u;

fn placed(rows: mat3x4f, position: vec3f) -> vec3f {
    return vec4(position, 1.0) * rows;
}
