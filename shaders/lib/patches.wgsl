//!include lib/frame.wgsl
// The visible surface in a coarser form, for the passes that only need to know where receivers are. Each block of
// 4 × 4 pixels is cut into patches: runs of depth along the block's ray, with a radius that holds all their pixels.

const BLOCK = 4u;
const TAKEN = 1e30;

struct Block {
    centre: vec2f,
    // The view depth of each pixel that is not yet in a patch.
    depths: mat4x4f,
    nearest: f32,
}

struct Patch {
    near: f32,
    far: f32,
    ends: mat2x3f,
    radius: f32,
    pixels: f32,
}

fn least(depths: mat4x4f) -> f32 {
    let four = min(min(depths[0], depths[1]), min(depths[2], depths[3]));
    return min(min(four.x, four.y), min(four.z, four.w));
}

fn quad_depths(corner: vec2f, farthest: f32) -> vec4f {
    let stored = textureGather(0, camera_depth, depth_gatherer, corner / vec2f(frame.size));
    let depths = vec4(view_depth(stored.x), view_depth(stored.y), view_depth(stored.z), view_depth(stored.w));
    return select(vec4(TAKEN), depths, (stored > vec4(0.0)) & (depths < vec4(min(farthest, frame.fog_end))));
}

fn block_at(block: vec2u, farthest: f32) -> Block {
    let centre = vec2f(block * BLOCK) + 2.0;
    let depths = mat4x4(
        quad_depths(centre - 1.0, farthest),
        quad_depths(centre + vec2(1.0, -1.0), farthest),
        quad_depths(centre + vec2(-1.0, 1.0), farthest),
        quad_depths(centre + 1.0, farthest),
    );
    return Block(centre, depths, select(TAKEN, least(depths), on_screen(block * BLOCK)));
}

struct Taken {
    farthest: f32,
    pixels: f32,
    left: mat4x4f,
}

fn depths_up_to(depths: mat4x4f, up_to: f32) -> Taken {
    let limit = vec4(up_to);
    let taken = mat4x4(step(depths[0], limit), step(depths[1], limit), step(depths[2], limit), step(depths[3], limit));
    let farthest = -least(mat4x4(-depths[0] * taken[0], -depths[1] * taken[1], -depths[2] * taken[2], -depths[3] * taken[3]));
    return Taken(farthest, dot(taken * vec4(1.0), vec4(1.0)), depths + taken * TAKEN);
}

// Takes the nearest pixel that is left, and the others up to a depth.
fn take_patch(block: ptr<function, Block>, up_to: f32) -> Patch {
    let near = (*block).nearest;
    let taken = depths_up_to((*block).depths, max(up_to, near));
    let far = taken.farthest;
    (*block).depths = taken.left;
    (*block).nearest = least((*block).depths);
    let ends = mat2x3(point_behind((*block).centre, near), point_behind((*block).centre, far));
    return Patch(near, far, ends, 2.2 * pixel_footprint(far), taken.pixels);
}
