//!include lib/clusters.wgsl
// Builds the pyramid of each layer, and of each surround.

@group(2) @binding(0) var<storage, read_write> blocks: array<vec4u>;
@group(2) @binding(1) var<uniform> surrounds: array<MapView, MAX_LAYERS>;
@group(2) @binding(2) var surround_map: texture_2d_array<f32>;
@group(2) @binding(3) var<uniform> making: LevelRange;

// The first level that a dispatch makes, and the one after its last.
struct LevelRange {
    start: u32,
    end: u32,
    padding: vec2u,
}

// Depths are one cluster if they are within this many sides of a block, as a slope's are, and their penumbras differ
// by less than this many.
const SAME_HEIGHT = 3.0;
const SAME_PENUMBRA = 0.03;

// A layer or a surround.
struct Layer {
    pyramid: u32,
    texels: f32,
    block: vec2f,
    // The two limits on a cluster at the finest level, in depth. In perspective the first is in proportion to depth.
    same_height: f32,
    same_penumbra: f32,
}

fn surround_blocks(level: u32) -> u32 {
    return (shadow.pyramid_side / SURROUNDS_ACROSS) >> level;
}

fn block_of(layer: Layer, level: u32, thread: vec2u) -> vec2u {
    return select(thread, thread & vec2(surround_blocks(level) - 1u), layer.pyramid >= LAYERS);
}

// The slice of the dispatch after the layers' is for the surrounds.
fn layer_of(slice: u32, level: u32, thread: vec2u) -> Layer {
    let place = thread / surround_blocks(level);
    let surround = select(LAYERS, place.y * SURROUNDS_ACROSS + place.x, place.x < SURROUNDS_ACROSS);
    var view = views[min(slice, LAYERS - 1u)];
    if slice == LAYERS {
        view = surrounds[min(surround, LAYERS - 1u)];
        view.size *= f32(surround < LAYERS);
    }
    view.size *= f32(view.is_kept == 0u);
    let index = slice + select(0u, surround, slice == LAYERS);
    let block = finest_block(view);
    let rows = transpose(view.clip_from_world);
    // In metres; in perspective, for each metre from the light.
    let side = block.x * 2.0 / view.size / length(rows[0].xyz);
    if PARALLEL {
        return Layer(index, view.size, block, SAME_HEIGHT * side / view.range, SAME_PENUMBRA * side / view.range / shadow.light.radius);
    }
    // A bulb's depth is near / distance. A warped map has neither limit.
    let near = select(0.0, view.range * view.depth_ratio / (1.0 - view.depth_ratio), view.depth_ratio < 1.0);
    return Layer(index, view.size, block, SAME_HEIGHT * side, SAME_PENUMBRA * side * near / shadow.light.radius);
}

fn count_at(layer: Layer, level: u32) -> vec2u {
    return select(vec2(0u), block_count(layer.texels, layer.block * f32(1u << level)), layer.texels > 0.0);
}

// The four clusters or texels in a quarter of a block.
struct Quarter {
    depth: vec4f,
    share: vec4f,
    x: vec4f,
    y: vec4f,
}

// Row by row.
alias Quarters = array<Quarter, 4>;

// The depth that is farthest from all of some seeds, or the last of those if none is beyond a tolerance.
fn next_seed(quarters: Quarters, seeds: vec3f, tolerance: f32) -> f32 {
    var seed = seeds.z;
    var apart = tolerance;
    for (var at = 0u; at < 16u; at++) {
        let depth = quarters[at / 4u].depth[at % 4u];
        let gaps = abs(depth - seeds);
        let gap = min(min(gaps.x, gaps.y), gaps.z);
        seed = select(seed, depth, gap > apart);
        apart = max(apart, gap);
    }
    return seed;
}

// All that is from one depth up to another, as a word.
fn gathered(quarters: Quarters, low: f32, high: f32) -> u32 {
    var sum: Cluster;
    for (var at = 0u; at < 4u; at++) {
        let quarter = quarters[at];
        let shares = select(vec4(0.0), quarter.share, (quarter.depth >= vec4(low)) & (quarter.depth < vec4(high)));
        let share = dot(shares, vec4(1.0));
        sum.share += share;
        sum.depth += dot(shares, quarter.depth);
        sum.middle += vec2(dot(shares, quarter.x), dot(shares, quarter.y)) + share * vec2f(vec2(at % 2u, at / 2u));
    }
    let each = 1.0 / sum.share;
    return select(0u, pack_cluster(Cluster(sum.depth * each, sum.share / 4.0, sum.middle * each / 2.0)), sum.share > 0.0);
}

// Each cluster's seed is the depth farthest from the seeds so far, which keeps up to four surfaces apart exactly
// (Gonzalez, "Clustering to Minimize the Maximum Intercluster Distance", 1985).
fn merged(quarters: Quarters, layer: Layer, level: u32) -> vec4u {
    let highest = greatest(max(max(quarters[0].depth, quarters[1].depth), max(quarters[2].depth, quarters[3].depth)));
    let lowest = -greatest(-min(min(quarters[0].depth, quarters[1].depth), min(quarters[2].depth, quarters[3].depth)));
    let tolerance = min(layer.same_height * select(lowest, 1.0, PARALLEL), layer.same_penumbra) * f32(1u << level);
    if highest - lowest <= tolerance {
        return vec4(gathered(quarters, -1.0, 2.0), 0u, 0u, 0u);
    }
    let third = next_seed(quarters, vec3(highest, lowest, lowest), tolerance);
    let fourth = next_seed(quarters, vec3(highest, third, lowest), tolerance);
    let seeds = vec4(highest, max(third, fourth), min(third, fourth), lowest);
    let borders = (seeds.xyz + seeds.yzw) / 2.0;
    return vec4(
        gathered(quarters, borders.x, 2.0),
        gathered(quarters, borders.y, borders.x),
        gathered(quarters, borders.z, borders.y),
        gathered(quarters, -1.0, borders.z),
    );
}

// A quarter of one of the finest blocks. Four texels stand for it, even if it has more.
fn texel_quarter(layer: u32, middle: vec2f, texel_share: f32) -> Quarter {
    var depths: vec4f;
    if layer < LAYERS {
        depths = textureGather(0, depth_map, gather_sampler, middle * texel_share, layer);
    } else {
        let texel = vec2f(place_of_surround(layer - LAYERS) * surround_size()) + middle;
        depths = textureGather(0, surround_map, gather_sampler, texel / vec2f(textureDimensions(surround_map)), 0);
    }
    return Quarter(depths, vec4(0.25), vec4(0.25, 0.75, 0.75, 0.25), vec4(0.75, 0.75, 0.25, 0.25));
}

// A quarter of a coarser block. One that is past the last has no share in it.
fn block_quarter(layer: u32, level: u32, block: vec2u, count: vec2u) -> Quarter {
    let words = blocks[block_index(layer, level, min(block, count - 1u), shadow.pyramid_side)];
    var quarter: Quarter;
    for (var at = 0u; at < 4u; at++) {
        let is_used = words[at] != 0u;
        let cluster = unpack_cluster(select(words.x, words[at], is_used));
        // A share that was rounded to nothing still counts, so that no seed is left without a cluster.
        let share = select(0.0, max(cluster.share, 1e-4), is_used & all(block < count));
        quarter = Quarter(
            vec4(quarter.depth.yzw, cluster.depth),
            vec4(quarter.share.yzw, share),
            vec4(quarter.x.yzw, cluster.middle.x),
            vec4(quarter.y.yzw, cluster.middle.y),
        );
    }
    return quarter;
}

@compute @workgroup_size(8, 8)
fn pyramid_base(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let layer = layer_of(group.z, 0u, id.xy);
    let block = block_of(layer, 0u, id.xy);
    let texel_share = shadow.texel_share;
    if any(block >= count_at(layer, 0u)) {
        return;
    }
    let corner = vec2f(block) * layer.block;
    let quarters = array(
        texel_quarter(layer.pyramid, corner + layer.block * vec2(0.25, 0.25), texel_share),
        texel_quarter(layer.pyramid, corner + layer.block * vec2(0.75, 0.25), texel_share),
        texel_quarter(layer.pyramid, corner + layer.block * vec2(0.25, 0.75), texel_share),
        texel_quarter(layer.pyramid, corner + layer.block * vec2(0.75, 0.75), texel_share),
    );
    blocks[block_index(layer.pyramid, 0u, block, shadow.pyramid_side)] = merged(quarters, layer, 0u);
}

fn make_block(slice: u32, level: u32, thread: vec2u) {
    let layer = layer_of(slice, level, thread);
    let block = block_of(layer, level, thread);
    if any(block >= count_at(layer, level)) {
        return;
    }
    let finer = count_at(layer, level - 1u);
    let quarters = array(
        block_quarter(layer.pyramid, level - 1u, 2u * block, finer),
        block_quarter(layer.pyramid, level - 1u, 2u * block + vec2(1u, 0u), finer),
        block_quarter(layer.pyramid, level - 1u, 2u * block + vec2(0u, 1u), finer),
        block_quarter(layer.pyramid, level - 1u, 2u * block + 1u, finer),
    );
    blocks[block_index(layer.pyramid, level, block, shadow.pyramid_side)] = merged(quarters, layer, level);
}

// A workgroup makes 8 × 8 blocks, and may go on to make those over them.
@compute @workgroup_size(8, 8)
fn pyramid_levels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u) {
    for (var level = making.start; level < making.end; level++) {
        let side = 8u >> (level - making.start);
        if all(lane.xy < vec2(side)) {
            make_block(group.z, level, group.xy * side + lane.xy);
        }
        storageBarrier();
    }
}
