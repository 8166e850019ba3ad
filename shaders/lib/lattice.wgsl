//!include lib/wide.wgsl
// A wide penumbra changes slowly, so it is worked out only on a lattice of every fourth pixel each way.

const LATTICE_STEP = 4u;

struct Node {
    // Along the camera's axis; zero if the light does not reach the node's pixel.
    depth: f32,
    wide: Wide,
}

fn pixel_of_node(node: vec2u) -> vec2u {
    return min(node * LATTICE_STEP, frame.size - 1u);
}

fn pack_node(node: Node) -> vec4u {
    let wide = node.wide;
    let left = u32(ceil(min(wide.widest_left / wide.floor, 2.0) * 1024.0));
    return vec4(
        bitcast<u32>(node.depth),
        bitcast<u32>(wide.floor),
        pack2x16unorm(vec2(wide.lit, wide.hidden_shadow)),
        (left << 8u) | (u32(wide.last_band) << 1u) | u32(wide.has_casters),
    );
}

fn unpack_node(words: vec4u) -> Node {
    let floor = bitcast<f32>(words.y);
    let shares = vec2f(vec2i(vec2(words.z & 0xffffu, words.z >> 16u))) * (1.0 / 65535.0);
    let left = f32(i32(words.w >> 8u)) / 1024.0 * floor;
    return Node(bitcast<f32>(words.x), Wide(shares.x, shares.y, (words.w & 1u) == 1u, floor, left, i32((words.w >> 1u) & 127u)));
}

// The pixels that the lattice cannot serve are listed for a pass of this many workgroups at most.
const MOST_GROUPS = 65535u;
