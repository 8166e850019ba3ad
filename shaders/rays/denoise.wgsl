//!include rays/tally.wgsl
// A Gaussian blur of the cells that are in a penumbra, over a part of its width, across and then down (after Mehta, Wang
// and Ramamoorthi, "Axis-Aligned Filtering for Interactive Sampled Soft Shadows", 2012). Distances are those that the
// light sees, so it follows foreshortening, and stops where the depth leaves the surface's plane.

@group(2) @binding(1) var noisy: texture_2d<u32>;
@group(2) @binding(2) var denoised: texture_storage_2d<r32uint, write>;

// The standard deviation for a single ray, as a share of the penumbra's radius. More rays need less.
const WIDTH = 0.45;
const MOST_STEPS = 7.0;

fn squared_across_light(offset: vec3f, light: Incoming) -> f32 {
    let across = cross(offset, light.to_light);
    return dot(across, across);
}

// A cell's visibility, and its weight. Lengths are in radii of the middle cell's penumbra.
fn tap(cell: vec2i, middle: Surface, light: Incoming, radius: f32, falloff: f32) -> vec2f {
    let tally = tally_at(noisy, cell);
    let pixel = vec2u(nearest_square(cell, STRIDE)) * STRIDE;
    let offset = (point_behind(vec2f(pixel) + 0.5, view_depth(textureLoad(camera_depth, pixel, 0).x)) - middle.position) / radius;
    let off_plane = dot(offset, middle.face_normal);
    let is_alike = (tally.effort != UNREACHED) & (off_plane * off_plane < 0.25 * dot(offset, offset));
    // A much sharper shadow must not be spread as widely as this one.
    let sharper = select(1.0, max(0.5 * radius / penumbra_radius(light, tally.gap), 1.0), tally.gap > 0.0);
    return vec2(tally.lit, select(0.0, exp(-falloff * sharper * sharper * squared_across_light(offset, light)), is_alike));
}

fn denoise(thread: vec2u, axis: vec2i) {
    let cell = square_of_thread(thread, STRIDE);
    var tally = tally_at(noisy, cell);
    let surface = surface_of(cell);
    let light = incoming(job.light, surface.position);
    let radius = penumbra_radius(light, tally.gap);
    let deviation = WIDTH * pow(f32(job.count), -0.3);
    let step = sqrt(squared_across_light(surface_step(surface, vec2f(axis)) / radius, light)) * f32(STRIDE);
    let steps = select(0, i32(min(2.5 * deviation / step, MOST_STEPS)), tally.effort == ALL_RAYS && radius > 0.0);
    var sum = vec2(tally.lit, 1.0);
    for (var away = 1; away <= steps; away++) {
        let before = tap(cell - away * axis, surface, light, radius, 0.5 / (deviation * deviation));
        let after = tap(cell + away * axis, surface, light, radius, 0.5 / (deviation * deviation));
        // Taken in pairs, so that a slope is not shifted at the edge of a surface.
        sum += vec2(before.x + after.x, 2.0) * min(before.y, after.y);
    }
    tally.lit = sum.x / sum.y;
    textureStore(denoised, cell, packed(tally));
}

@compute @workgroup_size(8, 8)
fn denoise_across(@builtin(global_invocation_id) id: vec3u) {
    denoise(id.xy, vec2(1, 0));
}

@compute @workgroup_size(8, 8)
fn denoise_down(@builtin(global_invocation_id) id: vec3u) {
    denoise(id.xy, vec2(0, 1));
}
