// One layer of a light's map: a cascade, a spot's view or a cube's face. Depth is 1 nearest the light, and 0 farthest.
struct MapView {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    // The texels on a side that are in use; zero if the layer is not needed.
    size: f32,
    // The slice of the camera's depth that it serves.
    start: f32,
    end: f32,
    // Near over far in perspective, else 1.
    depth_ratio: f32,
    // From its near plane to its far plane, in metres.
    range: f32,
    // For a fit to samples, the bin of depth after its last.
    end_bin: u32,
    // For a fit to samples, a point in the light's space that its texels are aligned with. For a tile, its first texel
    // among those of its face.
    anchor: vec2f,
    // The share of `end`, or of its extent where layers are chosen by map, over which it gives way to the next.
    band: f32,
    // For a fit to samples, 1 if its texels are still those of the last frame, so that nothing is drawn into it.
    is_kept: u32,
    // For a tile, where it is in the atlas, and how many of its texels are there each way. The longer is `size`.
    corner: vec2f,
    extent: vec2f,
    // For a tile, the most texels of penumbra for each unit of depth.
    widening: f32,
    // For a tile, the texels that its whole face would have on a side, and one over the side of the atlas.
    face_size: f32,
    atlas_share: f32,
    // To 256 bytes, so that one can be bound alone. GLSL would ignore a `@size`.
    padding: array<vec4f, 3>,
}

// A stored depth as a share of the range: 0 at the near plane, 1 at the far plane.
fn linear_distance(depth: f32, depth_ratio: f32) -> f32 {
    return depth_ratio * (1.0 - depth) / (depth_ratio + depth * (1.0 - depth_ratio));
}
