//!include lib/patches.wgsl
// What a tile of 8 × 8 pixels shows, as a few balls and a cone of normals. That is enough to tell which lamps can reach it.

// As `Block`, for four of them.
struct Tile {
    centre: vec2f,
    depths: array<mat4x4f, 4>,
    nearest: f32,
}

struct Ball {
    centre: vec3f,
    radius: f32,
    pixels: f32,
}

struct NormalCone {
    axis: vec3f,
    // No normal is farther than this from the axis, as the tips of unit vectors.
    spread: f32,
}

fn nearest_of(depths: array<mat4x4f, 4>) -> f32 {
    return min(min(least(depths[0]), least(depths[1])), min(least(depths[2]), least(depths[3])));
}

fn tile_at(tile: vec2u) -> Tile {
    let a = block_at(2u * tile, TAKEN).depths;
    let b = block_at(2u * tile + vec2(1u, 0u), TAKEN).depths;
    let c = block_at(2u * tile + vec2(0u, 1u), TAKEN).depths;
    let d = block_at(2u * tile + 1u, TAKEN).depths;
    let nearest = nearest_of(array(a, b, c, d));
    return Tile(vec2f(2u * BLOCK * tile + BLOCK), array(a, b, c, d), select(TAKEN, nearest, on_screen(2u * BLOCK * tile)));
}

// Takes the nearest pixel that is left, and the others that are within some widths of the tile behind it.
fn take_ball(tile: ptr<function, Tile>, widths: f32) -> Ball {
    let near = (*tile).nearest;
    let up_to = near + widths * f32(2u * BLOCK) * pixel_footprint(near);
    let a = depths_up_to((*tile).depths[0], up_to);
    let b = depths_up_to((*tile).depths[1], up_to);
    let c = depths_up_to((*tile).depths[2], up_to);
    let d = depths_up_to((*tile).depths[3], up_to);
    (*tile).depths = array(a.left, b.left, c.left, d.left);
    (*tile).nearest = nearest_of((*tile).depths);
    let far = max(max(a.farthest, b.farthest), max(c.farthest, d.farthest));
    let front = point_behind((*tile).centre, near);
    let back = point_behind((*tile).centre, far);
    // The centres of the corner pixels are just under five pixels from the middle.
    return Ball((front + back) / 2.0, distance(front, back) / 2.0 + 5.1 * pixel_footprint(far), a.pixels + b.pixels + c.pixels + d.pixels);
}

// Round both normals of every pixel. A step on the octahedron's square is at most three times as long on the sphere.
fn normals_of_tile(tile: vec2u) -> NormalCone {
    var low = vec2(1.0);
    var high = vec2(-1.0);
    for (var quad = 0u; quad < 16u; quad++) {
        let corner = vec2f(2u * BLOCK * tile + 2u * vec2(quad & 3u, quad >> 2u) + 1u) / vec2f(frame.size);
        let of_faces = textureGather(0, camera_normals, depth_gatherer, corner);
        let smoothed = textureGather(1, camera_normals, depth_gatherer, corner);
        for (var pixel = 0; pixel < 4; pixel++) {
            let a = unpack2x16snorm(of_faces[pixel]);
            let b = smooth_on_octahedron(smoothed[pixel]);
            low = min(low, min(a, b));
            high = max(high, max(a, b));
        }
    }
    return NormalCone(from_octahedron((low + high) / 2.0), 1.5 * distance(low, high) + 1e-3);
}

fn can_reach(light: Light, ball: Ball, normals: NormalCone) -> bool {
    let offset = light.position - ball.centre;
    let distance = length(offset);
    let is_faced = dot(offset, normals.axis) + normals.spread * distance + ball.radius > 0.0;
    // The distance from the ball's centre to the side of the cone, which is less than that to its apex.
    let along = -dot(offset, light.direction);
    let outside = light.cone * length(cross(offset, light.direction)) - sqrt(saturate(1.0 - light.cone * light.cone)) * along;
    let is_in_cone = (light.cone < -1.0) | (outside < ball.radius);
    return (light.range == 0.0) | (is_faced & is_in_cone & (distance < light.range + ball.radius));
}
