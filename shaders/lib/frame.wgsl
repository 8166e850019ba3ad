//!include lib/math.wgsl
//!include lib/light.wgsl
// The camera and its surface buffer. Positions are relative to an origin near the camera.

struct Frame {
    clip_from_world: mat4x4f,
    eye: vec3f,
    near: f32,
    // Right and up reach the edge of the view: at unit depth in perspective, at any depth otherwise.
    right: vec3f,
    far: f32,
    up: vec3f,
    orthographic: u32,
    forward: vec3f,
    light_count: u32,
    size: vec2u,
    fog_start: f32,
    fog_end: f32,
    // The share of a pixel that the rasteriser rounds vertices to.
    snap: f32,
    lights: array<Light, 256>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var camera_depth: texture_2d<f32>;
@group(0) @binding(2) var camera_normals: texture_2d<u32>;
@group(0) @binding(3) var depth_gatherer: sampler;

struct Surface {
    // False for sky, and for what the fog hides wholly.
    is_seen: bool,
    // Whether it is seen, and takes shadows. One that does not is like sky to every map, mask and measure.
    found: bool,
    pixel: vec2u,
    position: vec3f,
    // Along the camera's axis.
    depth: f32,
    // The triangle's own normal, and the interpolated one. Both are on the camera's side.
    face_normal: vec3f,
    normal: vec3f,
    // What turns `normal` back into the mesh's own as it was interpolated: shorter, and perhaps on the other side.
    normal_scale: f32,
    // The width of a pixel here.
    footprint: f32,
    // The size of the numbers that the position came from, rounded down to a power of two.
    magnitude: f32,
    // How far the rasteriser may have moved its triangle.
    snap: f32,
}

// The first word is the face's normal. The second has 20 bits of the smooth one, 7 of the magnitude's exponent,
// 1 for whether it takes shadows, 3 for the tenths by which the smooth normal is short, and 1 for its side.
fn pack_normals(face_normal: vec3f, interpolated: vec3f, magnitude: f32, receives: bool) -> vec2u {
    let is_reversed = dot(interpolated, face_normal) < 0.0;
    let xy = vec2u(round(511.0 * to_octahedron(select(interpolated, -interpolated, is_reversed))) + 511.0);
    let tenths = u32(clamp(round(10.0 - 10.0 * length(interpolated)), 0.0, 7.0));
    let exponent = clamp(bitcast<u32>(magnitude) >> 23u, 64u, 191u) - 64u;
    let notes = exponent | (u32(receives) << 7u) | (tenths << 8u) | (u32(is_reversed) << 11u);
    return vec2(pack2x16snorm(to_octahedron(face_normal)), xy.x | (xy.y << 10u) | (notes << 20u));
}

fn smooth_on_octahedron(word: u32) -> vec2f {
    return vec2f(vec2(word, word >> 10u) & vec2(1023u)) / 511.0 - 1.0;
}

fn on_screen(pixel: vec2u) -> bool {
    return all(pixel < frame.size);
}

fn view_depth(stored: f32) -> f32 {
    let span = frame.far - frame.near;
    return select(frame.near * frame.far / (frame.near + stored * span), frame.far - stored * span, frame.orthographic != 0u);
}

fn view_scale(depth: f32) -> f32 {
    return select(depth, 1.0, frame.orthographic != 0u);
}

// The point at a depth behind a place on the screen, given in pixels.
fn point_behind(screen: vec2f, depth: f32) -> vec3f {
    let ndc = screen / vec2f(frame.size) * 2.0 - 1.0;
    return frame.eye + (frame.forward * depth + (frame.right * ndc.x - frame.up * ndc.y) * view_scale(depth));
}

fn pixel_footprint(depth: f32) -> f32 {
    return 2.0 * length(frame.up) * view_scale(depth) / f32(frame.size.y);
}

fn surface_at(pixel: vec2u) -> Surface {
    let stored = textureLoad(camera_depth, pixel, 0).x;
    let normals = textureLoad(camera_normals, pixel, 0).xy;
    let depth = view_depth(stored);
    let position = point_behind(vec2f(pixel) + 0.5, depth);
    let is_seen = (stored > 0.0) & (distance(position, frame.eye) < frame.fog_end);
    let found = is_seen & ((normals.y & (1u << 27u)) != 0u);
    let normal = from_octahedron(smooth_on_octahedron(normals.y));
    let normal_scale = (1.0 - f32((normals.y >> 28u) & 7u) / 10.0) * select(1.0, -1.0, normals.y >= 0x80000000u);
    return Surface(
        is_seen, found, pixel, position, depth, from_octahedron(unpack2x16snorm(normals.x)), normal, normal_scale,
        pixel_footprint(depth), bitcast<f32>((((normals.y >> 20u) & 127u) + 64u) << 23u), frame.snap * pixel_footprint(depth),
    );
}

fn faces(surface: Surface, to_light: vec3f) -> bool {
    return max(dot(surface.normal, to_light), dot(surface.face_normal, to_light)) > 0.0;
}

// Whether a shadow here could show.
fn is_reached(surface: Surface, light: Incoming) -> bool {
    return surface.found && light.strength > 0.0 && faces(surface, light.to_light);
}

// How far a position may be off its triangle: vertices snap, and floats round.
fn clearance(surface: Surface) -> f32 {
    return 4.0 * surface.snap + 2e-6 * largest(abs(surface.position)) + 5e-7 * surface.magnitude;
}

// The move along the surface's plane that is one step on the screen. It never crosses a silhouette.
fn surface_step(surface: Surface, step: vec2f) -> vec3f {
    let screen = vec2f(surface.pixel) + 0.5;
    let across = (frame.right * step.x - frame.up * step.y) * 2.0 / dot(vec2f(frame.size), abs(step)) * view_scale(surface.depth);
    let ray = point_behind(screen, 2.0 * surface.depth) - surface.position;
    return across - ray * dot(surface.face_normal, across) / min(dot(surface.face_normal, ray), -1e-3 * surface.depth);
}
