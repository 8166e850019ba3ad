//!include lib/clusters.wgsl
//!include lib/penumbra.wgsl
//!include lib/parallel_view.wgsl
// Fits each layer's surround: a coarse view as much wider as a penumbra could reach. Its far plane leaves out the
// casters that are too low to cross the layer's margin, which is nearly all of them. If all are, its size is zero.

@group(2) @binding(0) var<storage, read_write> surrounds: array<MapView>;

fn round_parallel(view: MapView) -> MapView {
    let spread = shadow.light.radius;
    let columns = view.world_from_clip;
    let half = vec2(length(columns[0].xyz), length(columns[1].xyz));
    let least_height = shadow.margin * 2.0 * min(half.x, half.y) / view.size / spread;
    // Under a low sun, one side of a penumbra passes over casters that are nearer the light than any over the layer.
    let to_light = shadow.light.direction;
    let greatest_height = view.range / max(1.0 - spread * length(to_light.xz) / max(abs(to_light.y), 1e-6), 0.5);
    if view.size == 0.0 || least_height >= greatest_height {
        return MapView();
    }
    let axes = mat3x3(columns[0].xyz / half.x, columns[1].xyz / half.y, normalize(columns[2].xyz));
    let base = columns[3].xyz * axes;

    // Its size goes in steps and its centre in whole blocks, so that it stays still.
    const STEPS = 16.0;
    let needed = 2.0 * (half + RIM * spread * greatest_height) * STEPS / (STEPS - 1.0);
    let side = exp2(ceil(2.0 * log2(needed)) / 2.0);
    let centre = round(base.xy / side * STEPS) * side / STEPS;
    return parallel_view(axes, centre, side / 2.0, base.z + vec2(least_height / RIM, greatest_height), f32(surround_size()));
}

// The same view with a wider angle and a nearer far plane.
fn round_perspective(layer: u32) -> MapView {
    const MOST_WIDENING = 4.0;
    var view = views[layer];
    let penumbra = lowest_receiver(layer, view, vec2(view.size / 2.0)).penumbra;
    let widest = max(penumbra.x, penumbra.y);
    // Away from the middle of a view, a penumbra spans more texels.
    let least_depth = shadow.margin / (2.0 * RIM * widest);
    if least_depth >= 1.0 {
        return MapView();
    }
    let widening = min(1.0 + 4.0 * RIM * widest / view.size, MOST_WIDENING);
    let kept = 1.0 - least_depth;
    view.clip_from_world = mat4x4(
        vec4(1.0 / widening, 0.0, 0.0, 0.0),
        vec4(0.0, 1.0 / widening, 0.0, 0.0),
        vec4(0.0, 0.0, 1.0 / kept, 0.0),
        vec4(0.0, 0.0, -least_depth / kept, 1.0),
    ) * view.clip_from_world;
    view.world_from_clip *= mat4x4(
        vec4(widening, 0.0, 0.0, 0.0),
        vec4(0.0, widening, 0.0, 0.0),
        vec4(0.0, 0.0, kept, 0.0),
        vec4(0.0, 0.0, least_depth, 1.0),
    );
    view.size = f32(surround_size());
    return view;
}

@compute @workgroup_size(1)
fn fit_surround(@builtin(workgroup_id) group: vec3u) {
    if PARALLEL {
        surrounds[group.z] = round_parallel(views[group.z]);
    } else {
        surrounds[group.z] = round_perspective(group.z);
    }
    surrounds[group.z].is_kept = views[group.z].is_kept;
}
