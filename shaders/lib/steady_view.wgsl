//!include lib/depth_bins.wgsl
// The view of one cascade, round its samples. Its texel, centre and planes all move in steps, so that a still scene
// stays still while the camera moves.

// Last frame's texel is held until it is this many times as wide as a fresh one.
const WORST_HELD_TEXEL = 1.5;
// The texels along a side of the largest of a pyramid's blocks that keep their place in the world.
const LONGEST_STRIDE = 128.0;

struct Texels {
    size: vec2f,
    // A point in the light's space that is at a corner of one.
    anchor: vec2f,
}

fn extent_of(samples: Samples) -> vec2f {
    return max(samples.high.xy - samples.low.xy, vec2(pixel_footprint(fitting.near)));
}

fn texel_of_view(view: MapView) -> vec2f {
    return 2.0 * vec2(length(view.world_from_clip[0].xyz), length(view.world_from_clip[1].xyz)) / max(view.size, 1.0);
}

// As the camera turns, even a small patch moves by a share of the view's height.
fn room_for(samples: Samples) -> vec2f {
    let middle = fitting.world_from_light * (samples.low + samples.high) / 2.0;
    let view_height = pixel_footprint(distance(middle, frame.eye)) * f32(frame.size.y);
    return fitting.room * max(extent_of(samples), vec2(view_height));
}

fn fresh_texel(samples: Samples) -> vec2f {
    // Two texels allow for the rounding of the centre.
    let needed = (extent_of(samples) + room_for(samples)) / (fitting.size - 2.0 * fitting.margin - 2.0);
    return exp2(ceil(log2(needed) * fitting.size_steps) / fitting.size_steps);
}

fn steady_texels(samples: Samples, before: MapView) -> Texels {
    let fresh = fresh_texel(samples);
    let earlier_size = texel_of_view(before);
    // A held texel may eat half of the margin and of the room, so that a sample that comes and goes does not dislodge it.
    let still_covers = earlier_size * (fitting.size - fitting.margin - 2.0) >= extent_of(samples) + room_for(samples) / 2.0;
    let holds = still_covers & (earlier_size <= WORST_HELD_TEXEL * fresh);
    let held = exp2(round(log2(earlier_size) * fitting.size_steps) / fitting.size_steps);
    let size = select(fresh, held, holds);

    // As the sun moves, the grid turns about the middle of the samples, so that it slides least over them.
    let pivot = fitting.world_from_light * (samples.low + samples.high) / 2.0;
    let slide = fitting.origin_moved * fitting.world_from_light + (pivot - fitting.origin_moved) * fitting.turn;
    return Texels(size, select(vec2(0.0), (before.anchor + slide.xy) % (LONGEST_STRIDE * size), holds));
}

// Without steps, the rounding of a stored depth would change with every frame.
fn steady_planes(planes: vec2f) -> vec2f {
    let step = exp2(floor(log2((planes.y - planes.x) / 8.0)));
    return vec2(floor(planes.x / step), ceil(planes.y / step)) * step;
}

// Whether the last frame's layer holds all the samples, at a texel that is nearly as fine as a fresh one.
fn can_keep(samples: Samples, before: MapView) -> bool {
    let texel = texel_of_view(before);
    let low = before.clip_from_world * vec4(fitting.world_from_light * samples.low, 1.0);
    let high = before.clip_from_world * vec4(fitting.world_from_light * samples.high, 1.0);
    let edge = vec3(vec2(1.0 - fitting.margin / fitting.size), 1.0);
    let floor = fitting.margin / 2.0 * max(texel.x, texel.y) / before.range;
    let is_inside = all(low.xyz >= vec3(-edge.xy, floor)) && all(high.xyz <= edge);
    let is_fine = all(texel <= WORST_HELD_TEXEL * fresh_texel(samples));
    return fitting.may_keep != 0u && before.size == fitting.size && is_inside && is_fine;
}

// `before` is the cascade's view in the last frame, or zeros.
fn steady_view(samples: Samples, before: MapView) -> MapView {
    if can_keep(samples, before) {
        var kept = before;
        kept.is_kept = 1u;
        return kept;
    }
    let texels = steady_texels(samples, before);
    // Where there is room, it moves in strides, so that a pyramid's blocks hold what they held.
    let stride = texels.size * exp2(floor(log2(clamp(fitting.room * fitting.size / 8.0, 1.0, LONGEST_STRIDE))));
    let middle = (samples.low.xy + samples.high.xy) / 2.0;
    let centre = texels.anchor + round((middle - texels.anchor) / stride) * stride;

    let room = fitting.room / 2.0 * largest(samples.high - samples.low);
    var planes = depth_planes(vec2(samples.low.z - room, samples.high.z + room), centre, texels.size);
    if fitting.depth_range != BY_HAND {
        planes = steady_planes(planes);
    }
    var view = parallel_view(fitting.world_from_light, centre, texels.size * fitting.size / 2.0, planes, fitting.size);
    view.anchor = texels.anchor;
    return view;
}
