//!include lib/math.wgsl
// Morphs and then skins one mesh, as glTF 2.0 defines them.

struct Counts {
    vertices: u32,
    morphs: u32,
    joints: u32,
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

@group(0) @binding(0) var<uniform> counts: Counts;
// The vertices at rest, and then the changes of each morph.
@group(0) @binding(1) var<storage> shapes: array<Vertex>;
@group(0) @binding(2) var<storage> skin: array<Influence>;
@group(0) @binding(3) var<storage> morph_weights: array<f32>;
@group(0) @binding(4) var<storage> joints: array<mat4x4f>;
@group(0) @binding(5) var<storage, read_write> positions: array<f32>;
@group(0) @binding(6) var<storage, read_write> normals: array<vec2u>;

@compute @workgroup_size(64)
fn deform(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = group_number(group) * 64u + lane;
    if at >= counts.vertices {
        return;
    }
    var vertex = shapes[at];
    for (var morph = 0u; morph < counts.morphs; morph++) {
        let change = shapes[(morph + 1u) * counts.vertices + at];
        vertex.position += morph_weights[morph] * change.position;
        vertex.normal += morph_weights[morph] * change.normal;
    }
    if counts.joints > 0u {
        let by = skin[at];
        let blended = joints[by.joints.x] * by.weights.x + joints[by.joints.y] * by.weights.y
            + joints[by.joints.z] * by.weights.z + joints[by.joints.w] * by.weights.w;
        vertex = Vertex((blended * vec4(vertex.position, 1.0)).xyz, (blended * vec4(vertex.normal, 0.0)).xyz, vertex.faceting);
    }
    for (var axis = 0u; axis < 3u; axis++) {
        positions[3u * at + axis] = vertex.position[axis];
    }
    let normal = unit_or(vertex.normal, vec3(0.0));
    normals[at] = vec2(pack2x16snorm(normal.xy), pack2x16snorm(vec2(normal.z, vertex.faceting)));
}
