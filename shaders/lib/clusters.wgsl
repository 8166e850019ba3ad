//!include lib/shadow_map.wgsl
// A pyramid's blocks. Each sums up a square of texels as up to four clusters: a depth, the share of the square that is at
// about that depth, and the middle of that share. A mean depth would mix a caster with the ground below it, and a
// share with no middle would move a thin caster by up to half a block.

// A peak is kept for each block of this level.
const PEAK_LEVEL = 2u;

struct Cluster {
    depth: f32,
    share: f32,
    // From 0 to 1 across the block.
    middle: vec2f,
}

// In perspective, depth keeps a float's 11 leading bits and 5 of its exponent, from this one up.
const LEAST_FLOAT = 96u << 23u;

// A block is four of these words, from the cluster nearest the light down. Those that it has no use for are zero.
// Each has 16 bits of depth, 8 of share, and 4 each of x and y.
fn pack_cluster(cluster: Cluster) -> u32 {
    let depth = saturate(cluster.depth);
    let float = (max(bitcast<u32>(depth), LEAST_FLOAT) - LEAST_FLOAT) >> 12u;
    let bits = select(float, u32(i32(depth * 65535.0 + 0.5)), PARALLEL);
    let share = u32(i32(saturate(cluster.share) * 255.0 + 0.5));
    // From 1 to 15, so that the block's own middle is one of the places.
    let middle = vec2u(vec2i(cluster.middle * 14.0 + 1.5));
    return (bits << 16u) | (share << 8u) | (middle.x << 4u) | middle.y;
}

fn unpack_cluster(word: u32) -> Cluster {
    let bits = word >> 16u;
    let float = select(bitcast<f32>((bits << 12u) + LEAST_FLOAT), 0.0, bits == 0u);
    return Cluster(
        select(float, f32(i32(bits)) * (1.0 / 65535.0), PARALLEL),
        f32(i32((word >> 8u) & 255u)) * (1.0 / 255.0),
        vec2f(vec2i(vec2(word >> 4u, word) & vec2(15u)) - 1) * (1.0 / 14.0),
    );
}

// The texels along each side of one of a view's finest blocks. Where texels are oblong, more of them go along their
// short side, so that a block is about square in the world.
fn finest_block(view: MapView) -> vec2f {
    let texel = vec2(length(view.world_from_clip[0].xyz), length(view.world_from_clip[1].xyz));
    // A fit's ratios are powers of √2, which plain rounding would send either way.
    let doublings = min(floor(log2(max(texel.x, texel.y) / texel) + 0.4), vec2(4.0));
    return vec2f(vec2(shadow.pyramid_block) << select(vec2(0u), vec2u(doublings), PARALLEL));
}

// The blocks along each side that hold any of a view's texels.
fn block_count(texels: f32, block: vec2f) -> vec2u {
    return vec2u(ceil(texels / block));
}

// A layer's surround has a quarter of its side, and they are all kept together in rows of four.
const SURROUNDS_ACROSS = 4u;

fn surround_size() -> u32 {
    return shadow.pyramid_side * shadow.pyramid_block / SURROUNDS_ACROSS;
}

fn place_of_surround(layer: u32) -> vec2u {
    return vec2(layer % SURROUNDS_ACROSS, layer / SURROUNDS_ACROSS);
}

// Pyramids are numbered as the layers are, and then come those of their surrounds, which share the room of one more.
// `finest_count` is `shadow.pyramid_side`, read outside the caller's loop.
fn block_index(pyramid: u32, level: u32, block: vec2u, finest_count: u32) -> u32 {
    let finest = finest_count * finest_count;
    let start = min(pyramid, LAYERS) * (finest * 4u / 3u) + (finest - (finest >> (2u * level))) * 4u / 3u;
    let side = finest_count >> level;
    let place = block + place_of_surround(max(pyramid, LAYERS) - LAYERS) * (side / SURROUNDS_ACROSS);
    return start + place.y * side + place.x;
}

fn greatest(four: vec4f) -> f32 {
    return max(max(four.x, four.y), max(four.z, four.w));
}
