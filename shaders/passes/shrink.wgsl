// Part of a picture, averaged down to a smaller one.

struct Part {
    corner: vec2u,
    size: vec2u,
}

@group(0) @binding(0) var<uniform> part: Part;
@group(0) @binding(1) var whole: texture_2d<f32>;
@group(0) @binding(2) var shrunk: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn shrink(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(shrunk);
    if any(thread.xy >= size) {
        return;
    }
    let first = part.corner + thread.xy * part.size / size;
    let end = part.corner + (thread.xy + 1u) * part.size / size;
    var sum = vec4(0.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            sum += textureLoad(whole, vec2(x, y), 0);
        }
    }
    let covered = end - first;
    textureStore(shrunk, thread.xy, sum / f32(covered.x * covered.y));
}
