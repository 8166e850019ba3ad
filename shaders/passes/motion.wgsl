//!include passes/surface.wgsl
// The camera's pass in a scene that moves. It also stores how far each point has come since an earlier pose.

const GREATEST_HALF_FLOAT = 65504.0;

// For each instance, the rows of world_from_mesh, now minus then.
@group(1) @binding(5) var<storage> changes: array<mat3x4f>;
@group(1) @binding(6) var<storage> earlier_positions: array<f32>;

// A `Corner`, and one thing more. The output of a stage cannot hold a struct.
struct MovingCorner {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) @interpolate(flat, either) alpha_cutoff: f32,
    @location(5) magnitude: f32,
    @location(6) displacement: vec3f,
    @location(7) @interpolate(flat, either) flags: u32,
}

struct StoredWithMotion {
    @location(0) normals: vec2u,
    @location(1) colour: vec4f,
    @location(2) displacement: vec4f,
}

@vertex
fn moving_vertex(drawn: Drawn, shading: Shading) -> MovingCorner {
    let corner = corner_of(drawn, shading);
    var earlier_position = drawn.at_rest;
    if DEFORMS {
        let first = 3u * deformed_index(drawn);
        earlier_position = vec3(earlier_positions[first], earlier_positions[first + 1u], earlier_positions[first + 2u]);
    }
    // M p − M' p' = (M − M') p' + M (p − p'), in which no large numbers cancel.
    let carried = placed(changes[drawn.entry.x], earlier_position);
    let deformed = vec4(position_of(drawn) - earlier_position, 0.0) * placements[drawn.entry.x].rows;
    return MovingCorner(
        corner.clip, corner.from_eye, corner.normal, corner.uv, corner.colour, corner.alpha_cutoff, corner.magnitude,
        carried + deformed, corner.flags,
    );
}

fn with_motion(surface: Stored, displacement: vec3f) -> StoredWithMotion {
    let finite = clamp(displacement, vec3(-GREATEST_HALF_FLOAT), vec3(GREATEST_HALF_FLOAT));
    return StoredWithMotion(surface.normals, surface.colour, vec4(finite, 0.0));
}

@fragment
fn moving_solid(corner: Corner, @location(6) displacement: vec3f) -> StoredWithMotion {
    return with_motion(stored(corner), displacement);
}

@fragment
fn moving_cut_out(corner: Corner, @location(6) displacement: vec3f) -> StoredWithMotion {
    return with_motion(stored_unless_hole(corner), displacement);
}
