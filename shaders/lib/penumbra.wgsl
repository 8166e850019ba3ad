//!include lib/receiver.wgsl
// How far penumbras can reach.

// A filter's soft rim is at most this much wider than the penumbra.
const RIM = 1.3;

// A receiver on a view's far plane, where penumbras are widest.
fn lowest_receiver(layer: u32, view: MapView, texel: vec2f) -> Receiver {
    let point = view.world_from_clip * vec4((2.0 * texel / view.size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    var surface: Surface;
    surface.position = point.xyz / point.w;
    surface.face_normal = arriving(surface.position).to_light;
    return receive_in_view(surface, layer, view);
}
