// How the trees are stored.

// The top two bits of a link. With neither, it has a count and the first of some triangles.
const LINK_TO_NODE = 1u;
const LINK_TO_INSTANCE = 2u;

fn in_table(index: u32) -> vec2u {
    return vec2(index & 8191u, index >> 13u);
}
