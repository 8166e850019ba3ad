//!include lib/map_view.wgsl

// The view of a box in a sun's space, whose axes are the light's right, its up, and the way towards it.
fn parallel_view(axes: mat3x3f, centre: vec2f, half: vec2f, depths: vec2f, size: f32) -> MapView {
    let scale = vec3(half, depths.y - depths.x);
    let origin = vec3(centre, depths.x);
    var view: MapView;
    view.clip_from_world = transpose(mat4x4(
        vec4(axes[0], -origin.x) / scale.x,
        vec4(axes[1], -origin.y) / scale.y,
        vec4(axes[2], -origin.z) / scale.z,
        vec4(0.0, 0.0, 0.0, 1.0),
    ));
    view.world_from_clip = mat4x4(
        vec4(axes[0] * scale.x, 0.0),
        vec4(axes[1] * scale.y, 0.0),
        vec4(axes[2] * scale.z, 0.0),
        vec4(axes * origin, 1.0),
    );
    view.size = size;
    view.depth_ratio = 1.0;
    view.range = scale.z;
    return view;
}
