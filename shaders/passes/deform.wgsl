//!include lib/math.wgsl
// Morphs and then skins many meshes, as glTF 2.0 defines them.

// One mesh's part of each array.
struct Figure {
    first_shape: u32,
    first_influence: u32,
    first_vertex: u32,
    vertex_count: u32,
    first_weight: u32,
    morph_count: u32,
    first_joint: u32,
    joint_count: u32,
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
    faceting: f32,
}

struct Influence {
    joints: vec4u,
    weights: vec4f,
}

// For each mesh, its vertices at rest, and then the changes of each morph.
@group(0) @binding(0) var<storage> shapes: array<Vertex>;
@group(0) @binding(1) var<storage> skins: array<Influence>;
@group(0) @binding(2) var<storage> figures: array<Figure>;
// For each workgroup, a figure and the first of its vertices to deform.
@group(0) @binding(3) var<storage> blocks: array<vec2u>;

@group(1) @binding(0) var<storage> morph_weights: array<f32>;
// The rows of each.
@group(1) @binding(1) var<storage> joints: array<mat3x4f>;
@group(1) @binding(2) var<storage, read_write> positions: array<f32>;
@group(1) @binding(3) var<storage, read_write> normals: array<vec2u>;

@compute @workgroup_size(64)
fn deform(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = blocks[min(group_number(group), arrayLength(&blocks) - 1u)];
    let figure = figures[block.x];
    let at = block.y + lane;
    if at >= figure.vertex_count {
        return;
    }
    var vertex = shapes[figure.first_shape + at];
    for (var morph = 0u; morph < figure.morph_count; morph++) {
        let weight = morph_weights[figure.first_weight + morph];
        let change = shapes[figure.first_shape + (morph + 1u) * figure.vertex_count + at];
        vertex.position += weight * change.position;
        vertex.normal += weight * change.normal;
    }
    if figure.joint_count > 0u {
        let by = skins[figure.first_influence + at];
        let own = by.joints + figure.first_joint;
        let blended = joints[own.x] * by.weights.x + joints[own.y] * by.weights.y
            + joints[own.z] * by.weights.z + joints[own.w] * by.weights.w;
        vertex = Vertex(vec4(vertex.position, 1.0) * blended, vec4(vertex.normal, 0.0) * blended, vertex.faceting);
    }
    let written = figure.first_vertex + at;
    positions[3u * written] = vertex.position.x;
    positions[3u * written + 1u] = vertex.position.y;
    positions[3u * written + 2u] = vertex.position.z;
    let normal = unit_or(vertex.normal, vec3(0.0));
    normals[written] = vec2(pack2x16snorm(normal.xy), pack2x16snorm(vec2(normal.z, vertex.faceting)));
}
