//!include lib/depth_bins.wgsl
// The view of one cascade, round its samples. Its texel, centre and planes all move in steps, so that a still scene
// stays still while the camera moves.

// Last frame's texel is held until it is this many times as wide as a fresh one.
const WORST_HELD_TEXEL = 1.5;

struct Texels {
    size: vec2f,
    // A point in the light's space that is at a corner of one.
    anchor: vec2f,
}

fn steady_texels(extent: vec2f, before: MapView) -> Texels {
    // Two texels allow for the rounding of the centre.
    let needed = extent / (fitting.size - 2.0 * fitting.margin - 2.0);
    let fresh = exp2(ceil(log2(needed) * fitting.size_steps) / fitting.size_steps);

    let earlier_size = vec2(length(before.world_from_clip[0].xyz), length(before.world_from_clip[1].xyz)) * 2.0 / fitting.size;
    // A held texel may eat half of the margin, so that a sample that comes and goes does not dislodge it.
    let still_covers = earlier_size * (fitting.size - fitting.margin - 2.0) >= extent;
    let holds = still_covers & (earlier_size <= WORST_HELD_TEXEL * fresh);
    let held = exp2(round(log2(earlier_size) * fitting.size_steps) / fitting.size_steps);

    let size = select(fresh, held, holds);
    let earlier_anchor = before.anchor + (fitting.origin_moved * fitting.world_from_light).xy;
    return Texels(size, select(vec2(0.0), earlier_anchor % size, holds));
}

// Without steps, the rounding of a stored depth would change with every frame.
fn steady_planes(planes: vec2f) -> vec2f {
    let step = exp2(floor(log2((planes.y - planes.x) / 8.0)));
    return vec2(floor(planes.x / step), ceil(planes.y / step)) * step;
}

// `before` is the cascade's view in the last frame, or zeros.
fn steady_view(samples: Samples, before: MapView) -> MapView {
    let extent = max(samples.high.xy - samples.low.xy, vec2(pixel_footprint(fitting.near)));
    let texels = steady_texels(extent, before);
    let middle = (samples.low.xy + samples.high.xy) / 2.0;
    let centre = texels.anchor + round((middle - texels.anchor) / texels.size) * texels.size;

    var planes = depth_planes(vec2(samples.low.z, samples.high.z), centre, texels.size);
    if fitting.depth_range != BY_HAND {
        planes = steady_planes(planes);
    }
    var view = parallel_view(fitting.world_from_light, centre, texels.size * fitting.size / 2.0, planes, fitting.size);
    view.anchor = texels.anchor;
    return view;
}
