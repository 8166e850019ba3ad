//!include passes/surface.wgsl
// The glass before the camera's surfaces, summed in any order as in McGuire and Mara, "Phenomenological
// Transparency", 2017. `lib/panes.wgsl` lights it.

struct Pane {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) @interpolate(flat, either) glazing: vec3f,
}

struct Summed {
    // What is let through, and the depth. They are multiplied, and the greatest is kept.
    @location(0) passed: vec4f,
    // The base colour times the share of the light that it scatters, and that share.
    @location(1) scattered: vec4f,
    // The normal times the coverage, and how much it reflects.
    @location(2) facing: vec4f,
}

@vertex
fn pane_vertex(drawn: Drawn, shading: Shading) -> Pane {
    let corner = corner_of(drawn, shading);
    return Pane(corner.clip, corner.from_eye, corner.normal.xyz, corner.uv, corner.colour, glazing_of(drawn.entry.x));
}

@fragment
fn pane(point: Pane) -> Summed {
    let glass = glass_at(point.uv, point.colour, point.glazing);
    let normals = normals_at(point.from_eye, point.normal);
    if glass.coverage == 0.0 || is_solid(glass) {
        discard;
    }
    let normal = normalize(normals[1]) * select(1.0, -1.0, dot(normals[0], normals[1]) < 0.0);
    let to_eye = select(-normalize(point.from_eye), -frame.forward, frame.orthographic != 0u);
    // Schlick's approximation, without which a clear pane could not be seen at all.
    let reflected = glass.coverage * glass.transmission * mix(0.06, 1.0, pow(saturate(1.0 - dot(normal, to_eye)), 5.0));
    let scattered = glass.coverage * (1.0 - glass.transmission);
    return Summed(
        vec4(transmittance(glass), point.clip.z),
        vec4(glass.colour, 1.0) * scattered,
        vec4(normal * glass.coverage, reflected),
    );
}
