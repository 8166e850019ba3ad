//!include lib/frame.wgsl
//!include lib/mesh.wgsl
// The camera's pass: depth, normals and base colour.

@group(1) @binding(4) var<storage> deformed_normals: array<vec2u>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    // And the sine of the most by which it differs from its triangles' own.
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) @interpolate(flat, either) alpha_cutoff: f32,
    // The size of the numbers that the position came from, to which its rounding is in proportion.
    @location(5) magnitude: f32,
    @location(7) @interpolate(flat, either) flags: u32,
}

struct Stored {
    @location(0) normals: vec2u,
    @location(1) colour: vec4f,
}

struct Shading {
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) normal: vec4f,
}

fn corner_of(drawn: Drawn, shading: Shading) -> Corner {
    let position = position_of(drawn);
    var normal = shading.normal;
    if DEFORMS {
        let words = deformed_normals[deformed_index(drawn)];
        normal = vec4(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
    }
    let placement = placements[drawn.entry.x];
    let world = placed(placement.rows, position);
    // Normals transform by the cofactors, which are right under any scale, up to the sign of a mirror.
    let x = placement.rows[0].xyz;
    let y = placement.rows[1].xyz;
    let z = placement.rows[2].xyz;
    let turned_normal = unit_or(normal.xyz * mat3x3(cross(y, z), cross(z, x), cross(x, y)), vec3(0.0)) * select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    let clip = frame.clip_from_world * vec4(world, 1.0);
    let magnitude = largest(max(abs(world), abs(position * mat3x3(x, y, z))));
    // Of glass, only the solid parts are surfaces.
    let cutoff = select(placement.alpha_cutoff, SOLID_ALPHA, (placement.flags & IS_GLASS) != 0u);
    return Corner(clip, world - frame.eye, vec4(turned_normal, normal.w), shading.uv, shading.colour * placement.colour, cutoff, magnitude, placement.flags);
}

@vertex
fn surface_vertex(drawn: Drawn, shading: Shading) -> Corner {
    return corner_of(drawn, shading);
}

// The triangle's own normal on the camera's side, and the interpolated one.
fn normals_at(from_eye: vec3f, interpolated: vec3f) -> mat2x3f {
    let to_eye = select(-normalize(from_eye), -frame.forward, frame.orthographic != 0u);
    var face_normal = unit_or(cross(dpdx(from_eye), dpdy(from_eye)), to_eye);
    face_normal *= select(1.0, -1.0, dot(face_normal, to_eye) < 0.0);
    return mat2x3(face_normal, select(face_normal, interpolated, largest(abs(interpolated)) > 1e-6));
}

fn stored(corner: Corner) -> Stored {
    let colour = textureSample(base_texture, base_sampler, corner.uv) * corner.colour;
    let normals = normals_at(corner.from_eye, corner.normal.xyz);
    let packed = pack_normals(normals[0], normals[1], corner.magnitude, (corner.flags & RECEIVES) != 0u);
    return Stored(packed, vec4(colour.rgb, corner.normal.w));
}

@fragment
fn solid_surface(corner: Corner) -> Stored {
    return stored(corner);
}

fn stored_unless_hole(corner: Corner) -> Stored {
    // Derivatives are taken first: after a discard, some GPUs leave them undefined.
    let surface = stored(corner);
    if is_hole(corner.uv, corner.colour.a, corner.alpha_cutoff) {
        discard;
    }
    return surface;
}

@fragment
fn cut_out_surface(corner: Corner) -> Stored {
    return stored_unless_hole(corner);
}
