//!include lib/patches.wgsl
//!include lib/depth_bins.wgsl
// The first step of sample distribution shadow maps: fills the bins. A workgroup gathers its own tile of the picture
// first, with a thread for each bin, so that few atomics reach the buffer.

var<workgroup> tile_bins: array<atomic<u32>, BINS * BIN_WORDS>;

fn add_to_tile(bin: u32, samples: Samples) {
    let first = bin * BIN_WORDS;
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&tile_bins[first + HIGH_CORNER + axis], ordered(samples.high[axis]));
        atomicMax(&tile_bins[first + LOW_CORNER + axis], ordered(-samples.low[axis]));
    }
    atomicAdd(&tile_bins[first + PIXEL_COUNT], u32(samples.weight));
}

@compute @workgroup_size(8, 8)
fn bin_samples(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) own_bin: u32) {
    let first = own_bin * BIN_WORDS;
    for (var word = 0u; word < BIN_WORDS; word++) {
        atomicStore(&tile_bins[first + word], 0u);
    }
    workgroupBarrier();

    var block = block_at(id.xy, fitting.far);
    while block.nearest < TAKEN {
        let bin = bin_of(block.nearest);
        let seen = take_patch(&block, bin_start(bin + 1u));
        let near = seen.ends[0] * fitting.world_from_light;
        let far = seen.ends[1] * fitting.world_from_light;
        add_to_tile(bin, Samples(min(near, far) - seen.radius, max(near, far) + seen.radius, seen.pixels));
    }
    workgroupBarrier();

    let pixels = atomicLoad(&tile_bins[first + PIXEL_COUNT]);
    if pixels > 0u {
        for (var word = first; word < first + PIXEL_COUNT; word++) {
            atomicMax(&bins[word], atomicLoad(&tile_bins[word]));
        }
        atomicAdd(&bins[first + PIXEL_COUNT], pixels);
    }
}
