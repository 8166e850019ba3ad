//!include lib/lattice.wgsl
//!include lib/unnoted.wgsl
// Works out the wide penumbras at each node of the lattice.

@group(2) @binding(0) var lattice: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(8, 8)
fn fill_lattice(@builtin(global_invocation_id) id: vec3u) {
    let node = min(id.xy, textureDimensions(lattice) - 1u);
    let surface = surface_at(pixel_of_node(node));
    // Of two cascades that are blended, the finer serves both.
    let layer = choose_layers(surface).first;
    let receiver = receive(surface, min(layer, LAYERS - 1u));
    let own = layer_source(receiver, view_of(receiver.layer));
    var words = vec4(0u);
    if is_reached(surface, arriving(surface.position)) & (layer < LAYERS) & receiver.inside & (receiver.cosine > 0.0) {
        words = pack_node(Node(surface.depth, filter_wide(own)));
    }
    textureStore(lattice, node, words);
}
