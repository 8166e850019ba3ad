//!include lib/frame.wgsl
//!include lib/picture.wgsl
// Smooths the edges of objects by walking each stair-step to its ends, as in Lottes's FXAA (2009).
// Edges are found in depth and normals, so the edge of a shadow is never touched: its aliasing is what is on show.

@group(1) @binding(0) var rough: texture_2d<f32>;
@group(1) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;
// What the glass at each pixel lets through, and its depth, if `HAS_PANES`.
@group(1) @binding(2) var panes: texture_2d<f32>;

const LONGEST_STEP = 12;

fn held(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2(0), vec2i(frame.size) - 1);
}

fn colour_at(pixel: vec2i) -> vec3f {
    return textureLoad(rough, held(pixel), 0).rgb;
}

fn luma_at(pixel: vec2i) -> f32 {
    return luma(colour_at(pixel));
}

fn is_edge_of_pane(pixel: vec2i, towards: vec2i) -> bool {
    let here = textureLoad(panes, pixel, 0);
    let there = textureLoad(panes, held(pixel + towards), 0);
    return (here.a > 0.0) != (there.a > 0.0) || largest(abs(here.rgb - there.rgb)) > 0.05;
}

fn is_object_edge(pixel: vec2i, towards: vec2i) -> bool {
    if HAS_PANES && is_edge_of_pane(pixel, towards) {
        return true;
    }
    let here = surface_at(vec2u(pixel));
    let there = surface_at(vec2u(held(pixel + towards)));
    let off_plane = abs(dot(there.position - here.position, here.face_normal)) > here.footprint;
    return here.is_seen != there.is_seen || (here.is_seen && (off_plane || dot(here.normal, there.normal) < 0.9));
}

// The pixels to the end of the step in one direction; negative if the edge leaves this row on the far side there.
fn step_length(pixel: vec2i, along: vec2i, towards: vec2i, here: f32, there: f32) -> f32 {
    for (var steps = 1; steps < LONGEST_STEP; steps++) {
        let at = pixel + along * steps;
        let change = (luma_at(at) + luma_at(at + towards) - here - there) / (there - here);
        if abs(change) > 0.5 {
            return sign(change) * (f32(steps) - 0.5);
        }
    }
    return -f32(LONGEST_STEP);
}

fn smoothed(pixel: vec2i) -> vec3f {
    let colour = colour_at(pixel);
    let here = luma(colour);
    let low = vec2(luma_at(pixel - vec2(1, 0)), luma_at(pixel - vec2(0, 1))) - here;
    let high = vec2(luma_at(pixel + vec2(1, 0)), luma_at(pixel + vec2(0, 1))) - here;
    if all(max(abs(low), abs(high)) < vec2(0.03)) {
        return colour;
    }
    let rising = luma_at(pixel + vec2(1, -1)) - luma_at(pixel + vec2(-1, 1));
    let falling = luma_at(pixel + 1) - luma_at(pixel - 1);
    let strength = 2.0 * (abs(low) + abs(high)) + abs(vec2(falling + rising, falling - rising));
    let axis = select(0, 1, strength.y > strength.x);
    let towards = vec2(1 - axis, axis) * select(-1, 1, abs(high[axis]) > abs(low[axis]));
    let other = colour_at(pixel + towards);
    if abs(luma(other) - here) < 0.02 || !is_object_edge(pixel, towards) {
        return colour;
    }
    let ahead = step_length(pixel, towards.yx, towards, here, luma(other));
    let behind = step_length(pixel, -towards.yx, towards, here, luma(other));
    let nearer = select(behind, ahead, abs(ahead) < abs(behind));
    let covered = select(0.0, 0.5 - nearer / (abs(ahead) + abs(behind)), nearer > 0.0);
    // A pixel that differs from most of its neighbours is a corner or a speck, and has no step to measure.
    let alone = saturate(abs(dot(low + high, vec2(0.25)) / (luma(other) - here)));
    return mix(colour, other, max(covered, 0.5 * alone * alone + 0.2 * alone * (1.0 - alone)));
}

@compute @workgroup_size(8, 8)
fn antialias(@builtin(global_invocation_id) id: vec3u) {
    if on_screen(id.xy) {
        textureStore(picture, id.xy, vec4(smoothed(vec2i(id.xy)), 1.0));
    }
}
