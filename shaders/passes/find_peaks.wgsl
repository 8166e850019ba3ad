//!include lib/pyramid.wgsl
// For each tile of each layer, finds the highest caster whose penumbra can reach it. A pixel then learns from one read
// how wide a search it needs, and most need none.

@group(2) @binding(0) var peaks: texture_storage_2d_array<r32float, write>;

// The radius of the widest penumbra that reaches a tile from one source, in metres. No caster in that source is nearer
// to the tile than `least_gap`.
fn widest_from(source: Source, half_tile: vec2f, least_gap: f32) -> f32 {
    let receiver = source.receiver;
    let half = half_tile / receiver.texel_size;
    let slant = uprightness(receiver);
    let tile_level = u32(clamp(round(log2((half_tile.x + half_tile.y) / finest_side(source))), 0.0, f32(top_level(source))));
    var level = top_level(source);
    var reach = 1e30;
    var widest = 0.0;
    loop {
        // Each level settles the casters that reach farther than half of one of its blocks, and leaves the rest.
        let settles = select(finest_side(source) * f32(1u << level) / 2.0, 0.0, level <= tile_level);
        let window = window_of(source, level, 0.99 * half + reach / slant / receiver.texel_size);
        var left = 0.0;
        for (var y = window.first.y; y <= window.last.y; y++) {
            for (var x = window.first.x; x <= window.last.x; x++) {
                let corner = vec2f(vec2(x, y)) * window.block;
                let apart = max(abs(corner + window.block / 2.0 - receiver.texel) - window.block / 2.0 - half, vec2(0.0));
                let gap = max(length(apart * receiver.texel_size) * slant, least_gap);
                let depth = unpack_cluster(block_in(source, level, vec2(x, y)).x).depth;
                let radius = (depth - receiver.true_depth) * widening(receiver);
                if depth > 0.0 && RIM * radius >= gap && share_answered(source, corner, window.block) > 0.0 {
                    widest = max(widest, select(0.0, radius, RIM * radius > settles));
                    left = max(left, radius);
                }
            }
        }
        if widest > 0.0 || left <= 0.0 || level <= tile_level {
            break;
        }
        reach = RIM * left;
        level = u32(clamp(ceil(log2(reach / finest_side(source))), f32(tile_level), f32(level - 1u)));
    }
    return widest;
}

@compute @workgroup_size(8, 8)
fn find_peaks(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let view = views[group.z];
    let tile = finest_block(view) * f32(1u << PEAK_LEVEL);
    var own = layer_source(lowest_receiver(group.z, view, (vec2f(id.xy) + 0.5) * tile), view);
    if view.size == 0.0 || view.is_kept != 0u || any(id.xy >= block_count(view.size, tile)) {
        return;
    }
    let half_tile = tile / 2.0 * own.receiver.texel_size;
    let room = max(room_in(own) - length(half_tile), 0.0);
    var widest = 0.0;
    for (var index = 0u; index < SOURCES; index++) {
        var source = own;
        if index > 0u {
            source = other_source(own, index);
        }
        if source.exists {
            widest = max(widest, widest_from(source, half_tile, select(room, 0.0, index == 0u)));
        }
    }
    textureStore(peaks, id.xy, group.z, vec4(own.receiver.true_depth + widest / widening(own.receiver)));
}
