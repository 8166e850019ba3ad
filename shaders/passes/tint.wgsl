//!include lib/receiver.wgsl
//!include lib/picture.wgsl
// Colours a picture by what the map is doing at each pixel.

@group(2) @binding(0) var<uniform> palette: array<vec4f, 8>;
@group(2) @binding(1) var plain: texture_2d<f32>;
@group(2) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;

// An alpha of zero leaves the pixel grey.
fn paint(pixel: vec2u, tint: vec4f) {
    let grey = luma(textureLoad(plain, pixel, 0).rgb);
    textureStore(picture, pixel, vec4(mix(vec3(0.8 * grey), tint.rgb * (0.25 + 0.95 * grey), tint.a), 1.0));
}

@compute @workgroup_size(8, 8)
fn tint_by_layer(@builtin(global_invocation_id) id: vec3u) {
    if !on_screen(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    let layers = choose_layers(surface);
    let colour = mix(palette[layers.first % 8u], palette[(layers.first + 1u) % 8u], layers.next_share);
    let receiver = main_receiver(surface);
    // The pages of a virtual map make a chequerboard.
    let page = vec2u(receiver.texel / PAGE_STEP);
    let shade = select(1.0, 0.75, PAGED && (page.x + page.y) % 2u == 1u);
    paint(id.xy, vec4(colour.rgb * shade, 0.9 * f32(surface.found && receiver.inside)));
}

// The palette runs from 1/8 of a texel to a pixel up to 8, doubling at each entry.
@compute @workgroup_size(8, 8)
fn tint_by_density(@builtin(global_invocation_id) id: vec3u) {
    if !on_screen(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    let receiver = main_receiver(surface);
    let view = views[receiver.layer];
    let here = texel_of(view.clip_from_world * vec4(surface.position, 1.0), view.size);
    let across = texel_of(view.clip_from_world * vec4(surface.position + surface_step(surface, vec2(1.0, 0.0)), 1.0), view.size);
    let down = texel_of(view.clip_from_world * vec4(surface.position + surface_step(surface, vec2(0.0, 1.0)), 1.0), view.size);
    // The direction in which a texel is longest on the screen is the one that shows: the smaller singular value.
    let steps = mat2x2(across - here, down - here);
    let squares = dot(steps[0], steps[0]) + dot(steps[1], steps[1]);
    let area = abs(determinant(steps));
    let density = 2.0 * area / (sqrt(squares + 2.0 * area) + sqrt(max(squares - 2.0 * area, 0.0)));
    let place = clamp(log2(max(density, 1e-6)) + 3.0, 0.0, 6.0);
    let colour = mix(palette[u32(place)], palette[u32(place) + 1u], fract(place));
    let shown = is_reached(surface, arriving(surface.position)) && receiver.inside;
    paint(id.xy, vec4(colour.rgb, f32(shown)));
}
