//!include lib/taps.wgsl
// What the engines' shaders share.

// The four nearest depths, blended, as a sampler that does not compare gives them.
fn blended_depth(receiver: Receiver, offset: vec2f) -> f32 {
    let place = receiver.texel + offset + 0.5;
    let share = fract(place);
    let stored = stored_quad(receiver.layer, floor(place), receiver.texel_share);
    return mix(mix(stored.w, stored.z, share.x), mix(stored.x, stored.y, share.x), share.y);
}

// The receiver, moved to where a direction from the light meets the cube. It keeps its depth.
fn aimed(receiver: Receiver, direction: vec3f) -> Receiver {
    var moved = receiver;
    moved.layer = cube_face(direction);
    moved.texel = texel_of(views[moved.layer].clip_from_world * vec4(direction, 0.0), views[0].size);
    return moved;
}

// In perspective, a stored depth as near / z.
fn nearness(depth: f32) -> f32 {
    return mix(views[0].depth_ratio, 1.0, depth);
}

fn near_plane() -> f32 {
    return views[0].range * views[0].depth_ratio / (1.0 - views[0].depth_ratio);
}

// In perspective, the stored depth of a point that is z along a view's axis.
fn depth_at(z: f32) -> f32 {
    return (near_plane() / z - views[0].depth_ratio) / (1.0 - views[0].depth_ratio);
}

// 0 before the first of two depths from the camera, and 1 after the second.
fn fade_between(receiver: Receiver, start: f32, end: f32) -> f32 {
    return smoothstep(start, end, dot(receiver.surface.position - shadow.eye, shadow.forward));
}
