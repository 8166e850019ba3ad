//!include lib/lattice.wgsl
// Interpolates wide penumbras between the lattice's nodes. Where that would show, as at a silhouette, the pixel is put
// off to a pass that works it out by itself. A software adapter runs every branch, so that code cannot be here.

struct PutOff {
    // The size of the dispatch.
    groups: atomic<u32>,
    rows: u32,
    layers: u32,
    count: atomic<u32>,
    pixels: array<u32>,
}

@group(3) @binding(0) var lattice: texture_2d<u32>;
@group(3) @binding(1) var<storage, read_write> put_off: PutOff;

var<private> is_put_off: bool;

// The most by which the light may be thought to be off.
const WORST_ERROR = 0.03;

fn put_off_pixel(pixel: vec2u) {
    let at = atomicAdd(&put_off.count, 1u);
    put_off.pixels[at] = pixel.x | (pixel.y << 16u);
    if at % 64u == 0u && at / 64u < MOST_GROUPS {
        atomicAdd(&put_off.groups, 1u);
    }
}

// The four nodes round a pixel, row by row.
struct Nodes {
    depth: vec4f,
    floor: vec4f,
    lit: vec4f,
    hidden_shadow: vec4f,
    widest_left: vec4f,
    // The narrowest radius that each has a part of.
    narrowest: vec4f,
    has_casters: vec4<bool>,
}

fn nodes_from(first: vec2u) -> Nodes {
    let a = unpack_node(textureLoad(lattice, first, 0));
    let b = unpack_node(textureLoad(lattice, first + vec2(1u, 0u), 0));
    let c = unpack_node(textureLoad(lattice, first + vec2(0u, 1u), 0));
    let d = unpack_node(textureLoad(lattice, first + vec2(1u, 1u), 0));
    let floor = vec4(a.wide.floor, b.wide.floor, c.wide.floor, d.wide.floor);
    let bands = vec4(a.wide.last_band, b.wide.last_band, c.wide.last_band, d.wide.last_band);
    return Nodes(
        vec4(a.depth, b.depth, c.depth, d.depth),
        floor,
        vec4(a.wide.lit, b.wide.lit, c.wide.lit, d.wide.lit),
        vec4(a.wide.hidden_shadow, b.wide.hidden_shadow, c.wide.hidden_shadow, d.wide.hidden_shadow),
        vec4(a.wide.widest_left, b.wide.widest_left, c.wide.widest_left, d.wide.widest_left),
        floor * bitcast<vec4f>((127 + bands) << vec4(23u)),
        vec4(a.wide.has_casters, b.wide.has_casters, c.wide.has_casters, d.wide.has_casters),
    );
}

struct Interpolated {
    wide: Wide,
    is_good: bool,
}

fn interpolated(surface: Surface) -> Interpolated {
    let first = surface.pixel / LATTICE_STEP;
    let nodes = nodes_from(first);
    let back = vec2f(vec2i(pixel_of_node(first) - surface.pixel));
    let ahead = vec2f(vec2i(pixel_of_node(first + 1u) - surface.pixel));
    let along = back / min(back - ahead, vec2(-1.0));
    let nearness = vec2(1.0 - along.x, along.x).xyxy * vec2(1.0 - along.y, along.y).xxyy;

    // A node is off the pixel by some pixels right and down, and some depth along its ray.
    let right = vec2(back.x, ahead.x).xyxy;
    let down = vec2(back.y, ahead.y).xxyy;
    let deeper = nodes.depth - surface.depth;
    let pixel = 2.0 * view_scale(surface.depth) / vec2f(frame.size);
    let ray = select((surface.position - frame.eye) / surface.depth, frame.forward, frame.orthographic != 0u);
    let moves = mat3x3(frame.right * pixel.x, frame.up * -pixel.y, ray);
    let on_normal = surface.face_normal * moves;
    let on_light = arriving(surface.position).to_light * moves;
    let off_plane = abs(right * on_normal.x + down * on_normal.y + deeper * on_normal.z);
    let towards_light = right * on_light.x + down * on_light.y + deeper * on_light.z;
    let on_ray = ray * moves;
    let squared = (right * right + down * down) * (surface.footprint * surface.footprint)
        + deeper * (2.0 * (right * on_ray.x + down * on_ray.y) + deeper * on_ray.z);
    let apart = sqrt(max(squared - towards_light * towards_light, vec4(0.0))) / max(nodes.narrowest, vec4(1e-30));

    // A node has searched only so far, and knows nothing of what is between it and another surface.
    let serves = (nodes.depth > vec4(0.0)) & (apart < vec4(2.5)) & (off_plane < 0.5 * nodes.narrowest);
    let served = vec4f(serves);
    let trusted = dot(served, nearness + 1e-4);
    let weights = served * (nearness + 1e-4) * (1.0 / max(trusted, 1e-6));
    let floor = greatest(served * nodes.floor);
    let wide = Wide(
        dot(weights, nodes.lit), dot(weights, nodes.hidden_shadow), any(serves & nodes.has_casters),
        floor, greatest(served * nodes.widest_left), 0,
    );

    // Between nodes a ramp's curve is lost, and beyond them its slope. Nodes of two cascades have different bands.
    let lightest = greatest(served * nodes.lit);
    let darkest = 1.0 - greatest(served * (1.0 - nodes.lit));
    let is_far_from_ramps = !wide.has_casters | (lightest == 0.0);
    let slope = select(0.4, 0.03, is_far_from_ramps);
    let loss = select(slope, 0.2 * sqrt(max(lightest - darkest, 0.0)), trusted > 0.99);
    // Where a ramp ends, any error is a shadow on lit ground or light in an umbra, and counts for more.
    let is_at_end = (lightest > 0.98) | (darkest < 0.02);
    let error = max(loss * dot(weights, min(apart, vec4(2.5))), select(0.0, lightest - darkest, is_at_end));
    return Interpolated(wide, any(serves) & (error < WORST_ERROR) & !any(serves & (nodes.floor < vec4(0.9 * floor))));
}

fn wide_at(own: Source) -> Wide {
    let alone = unsearched(own);
    var between: Interpolated;
    if INTERPOLATES {
        between = interpolated(own.receiver.surface);
    }
    // While the first band fades in, the taps can do its work too.
    if !between.is_good & (alone.widest_left > (1.0 + BAND_FADE) * alone.floor) & !is_put_off {
        is_put_off = true;
        put_off_pixel(own.receiver.surface.pixel);
    }
    if between.is_good & reaches_bands(alone) {
        return between.wide;
    }
    return alone;
}
