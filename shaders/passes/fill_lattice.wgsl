//!include lib/lattice.wgsl
//!include lib/unnoted.wgsl
// Works out the wide penumbras at each node of the lattice.

// The sizes of two dispatches of the look-up, one of which is empty. Until enough nodes have a wide penumbra in reach,
// it is quicker not to interpolate at all, and to put off each pixel that has one.
struct LookUps {
    plain: vec3u,
    wide_nodes: atomic<u32>,
    interpolating: vec3u,
    enough_nodes: u32,
}

@group(2) @binding(0) var lattice: texture_storage_2d<rgba32uint, write>;
@group(2) @binding(1) var<storage, read_write> look_ups: LookUps;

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
        if reaches_bands(unsearched(own)) && atomicAdd(&look_ups.wide_nodes, 1u) == look_ups.enough_nodes {
            look_ups.interpolating.x = look_ups.plain.x;
            look_ups.plain.x = 0u;
        }
    }
    textureStore(lattice, node, words);
}
