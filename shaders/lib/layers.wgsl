//!include lib/frame.wgsl
//!include lib/shadow_map.wgsl
// Which layer of the map serves a point.

struct Layers {
    // `LAYERS` if none does.
    first: u32,
    // How much of the result comes from the layer after it.
    next_share: f32,
}

fn frame_noise(pixel: vec2u) -> f32 {
    return fract(pixel_noise(pixel) + shadow.noise_turn);
}

fn cube_face(from_light: vec3f) -> u32 {
    let size = abs(from_light);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2u * axis + u32(from_light[axis] < 0.0);
}

// The light at a point. Only a sun has parallel views, and saying so drops the work for a bulb.
fn arriving(position: vec3f) -> Incoming {
    // Only lamps are in an atlas. Mesa's software adapter would compile the shader again for each, to settle the branch.
    if IN_ATLAS {
        return from_bulb(shadow.light, position);
    }
    var light = shadow.light;
    light.range = select(light.range, 0.0, PARALLEL);
    return incoming(light, position);
}

// Constant indices, because a load that differs from thread to thread is many times dearer on some adapters.
fn view_of(layer: u32) -> MapView {
    if LAYERS > 4u {
        return views[layer];
    }
    var view = views[0];
    for (var other = 1u; other < LAYERS; other++) {
        let candidate = views[other];
        if other == layer {
            view = candidate;
        }
    }
    return view;
}

// How far inside a layer a point is, as a share of the layer's extent; negative outside.
fn inset(layer: u32, position: vec3f, depth: f32) -> f32 {
    if LAYOUT_IS_BYMAP {
        let clip = views[layer].clip_from_world * vec4(position, 1.0);
        let edge = 1.0 - 2.0 * shadow.margin / views[layer].size;
        return select(-1.0, edge - max(abs(clip.x), abs(clip.y)), clip.z > 0.0 && views[layer].size > 0.0);
    }
    return select(-1.0, 1.0 - depth / views[layer].end, views[layer].end > 0.0);
}

fn choose_layers(surface: Surface) -> Layers {
    if LAYOUT_IS_CUBE {
        return Layers(cube_face(surface.position - shadow.light.position), 0.0);
    }
    let depth = dot(surface.position - shadow.eye, shadow.forward);
    var layers = Layers(LAYERS, 0.0);
    for (var layer = LAYERS; layer > 0u; layer--) {
        let inside = inset(layer - 1u, surface.position, depth);
        let band = views[layer - 1u].band;
        let has_next = (layers.first == layer) & (layer < LAYERS) & (inside < band);
        layers.next_share = select(layers.next_share, select(0.0, 1.0 - inside / band, has_next), inside > 0.0);
        layers.first = select(layers.first, layer - 1u, inside > 0.0);
    }
    if EASES {
        layers.next_share = smoothstep(0.0, 1.0, layers.next_share);
    }
    if DITHERED {
        return Layers(layers.first + u32(frame_noise(surface.pixel.yx) < layers.next_share), 0.0);
    }
    return layers;
}
