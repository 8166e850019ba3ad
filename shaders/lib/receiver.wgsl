//!include lib/layers.wgsl
//!include lib/bias_inputs.wgsl
// A surface point as one layer of the map sees it, with its bias applied. It is what a filter is given.

struct Receiver {
    surface: Surface,
    layer: u32,
    // Whether the layer holds the point at all.
    inside: bool,
    // Where the bias moves it to, in the world.
    position: vec3f,
    // Its place in the layer, in texels. A texel's centre is at a half.
    texel: vec2f,
    // Its depth with the bias, and how that changes with each texel across. It is lit where no stored depth is greater.
    depth: f32,
    slope: vec2f,
    // The same for the surface itself, with no bias.
    true_depth: f32,
    true_slope: vec2f,
    // Its depth with the bias as a share of the range, from 0 near the light to 1.
    distance: f32,
    // The metres that the range, a texel, and one unit of depth span here.
    range: f32,
    texel_size: vec2f,
    metres_per_depth: f32,
    // The true penumbra's radius in texels, for each unit of depth between the point and its caster.
    penumbra: vec2f,
    // N·L of the triangle.
    cosine: f32,
    // From 0 to 1, and different for each pixel; under a temporal filter, for each frame too.
    noise: f32,
    // Counted from the start of its run. A still is frame 0.
    frame_index: u32,
    texel_share: f32,
    // The cosine of the angle between a texel's sides, as the light sees them.
    texel_skew: f32,
}

// A plane that is nearer to edge-on than this is treated as if it were not.
const LEAST_COSINE = 0.002;

fn texel_of(clip: vec4f, size: f32) -> vec2f {
    return uv_of(clip.xy / clip.w) * size;
}

fn world_step(column: vec4f, position: vec3f) -> vec3f {
    return select(column.xyz - position * column.w, column.xyz, PARALLEL);
}

fn receive(surface: Surface, layer: u32) -> Receiver {
    return receive_in_view(surface, layer, view_of(layer));
}

fn receive_in_view(surface: Surface, layer: u32, view: MapView) -> Receiver {
    enter_atlas_tile(view);
    let light = arriving(surface.position);
    var clip = view.clip_from_world * vec4(surface.position, 1.0);
    clip.w = select(clip.w, 1.0, PARALLEL);

    // The world's moves for one texel across, one texel down and one unit of depth. With p = H.xyz / H.w and
    // H = world_from_clip · ndc, dp/d(ndc) is (column.xyz − p · column.w) · clip.w, under any projection.
    let w = view.world_from_clip;
    let across = world_step(w[0], surface.position) * (2.0 * clip.w / view.size);
    let down = world_step(w[1], surface.position) * (-2.0 * clip.w / view.size);
    let metres_per_depth = dot(world_step(w[2], surface.position), light.to_light) * clip.w;
    let texel_size = vec2(length(cross(across, light.to_light)), length(cross(down, light.to_light)));
    let texel = max(texel_size.x, texel_size.y);
    let skew = dot(cross(across, light.to_light) / texel_size.x, cross(down, light.to_light) / texel_size.y);

    // Staying on the plane means n · dp = 0 (Isidoro, "Shadow Mapping: GPU-based Tips and Techniques", 2006).
    let cosine = dot(surface.face_normal, light.to_light);
    let secant = 1.0 / max(cosine, LEAST_COSINE);
    let sine = sqrt(saturate(1.0 - cosine * cosine));
    let true_slope = -vec2(dot(surface.face_normal, across), dot(surface.face_normal, down)) * secant / metres_per_depth;

    let unbiased = BiasInputs(
        surface.normal, surface.normal_scale, clearance(surface), light.to_light, light.distance, sine, secant,
        layer, clip.w, view.range, texel, metres_per_depth,
    );
    let offset = offset_by_bias(unbiased);
    var moved = clip + view.clip_from_world * vec4(offset, 0.0);
    moved.w = select(moved.w, 1.0, PARALLEL);
    let place = texel_of(moved, view.size);
    let true_depth = clip.z / clip.w + dot(true_slope, place - texel_of(clip, view.size));
    let depth = moved.z / moved.w + depth_by_bias(unbiased, moved.w, true_depth);
    let slope = true_slope * f32(bias_follows_plane());

    let is_over_layer = SEAMLESS_CUBE || (all(place >= vec2(0.0)) && all(place < select(vec2(view.size), view.extent, IN_ATLAS)));
    let inside = moved.w > 0.0 && moved.z >= 0.0 && is_over_layer && address(layer, place, place).exists;
    return Receiver(
        surface, layer, inside, surface.position + offset, place, depth, slope, true_depth, true_slope,
        linear_distance(saturate(depth), view.depth_ratio), view.range, texel_size, metres_per_depth,
        light.spread * metres_per_depth / texel_size, cosine, frame_noise(surface.pixel), shadow.frame_index,
        shadow.texel_share, select(skew, 0.0, PARALLEL),
    );
}

// The receiver in the layer that gives most of a surface's result.
fn main_receiver(surface: Surface) -> Receiver {
    let layers = choose_layers(surface);
    let layer = layers.first + u32(layers.next_share > 0.5);
    var receiver = receive(surface, min(layer, LAYERS - 1u));
    receiver.inside &= layer < LAYERS;
    return receiver;
}

// The depth that a texel must not exceed if the receiver is to be lit. An empty texel, at 0, never does. The plane is
// followed only upwards: what is farther from the light than the point cannot shadow it.
fn depth_limit(receiver: Receiver, centre: vec2f) -> f32 {
    return max(receiver.depth, 0.0) + max(dot(receiver.slope, centre - receiver.texel), 0.0);
}
