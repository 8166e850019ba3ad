//!include lib/patches.wgsl
//!include lib/map_view.wgsl
//!include lib/cells.wgsl
// Marks the cells of a sun's map that visible receivers will read (Bittner et al., "Shadow Caster Culling for
// Efficient Shadow Mapping", 2011), and gives those of a virtual map their pages.

struct Marking {
    layer_count: u32,
    // Whether a layer serves only its own slice of depth.
    by_depth: u32,
    coarsenings: u32,
    pool_pages: u32,
    border: f32,
    // How far from a receiver the map may be read: the sum of these.
    reach_texels: f32,
    reach_metres: f32,
}

struct Cells {
    marks: array<atomic<u32>, MARK_WORDS>,
    // For each cell of a virtual map, its page's place in the pool plus one; zero if it has none.
    pages: array<u32>,
}

@group(1) @binding(0) var<uniform> marking: Marking;
@group(1) @binding(1) var<storage, read_write> cells: Cells;
@group(1) @binding(2) var<uniform> views: array<MapView, MAX_LAYERS>;
@group(1) @binding(2) var<storage, read_write> levels: array<MapView>;

// The threads of a group mostly mark the same few cells, and would all queue on the same words.
var<workgroup> lately_marked: array<atomic<u32>, 64>;

fn mark(coarsening: u32, layer: u32, seen: Patch) {
    let clip_from_world = views[layer].clip_from_world;
    let a = (clip_from_world * vec4(seen.ends[0], 1.0)).xy;
    let b = (clip_from_world * vec4(seen.ends[1], 1.0)).xy;
    let rows = transpose(clip_from_world);
    let per_metre = vec2(length(rows[0].xyz), length(rows[1].xyz));
    // A normal offset is measured in the longer side of a texel, whichever way it points.
    let metres = seen.radius + marking.reach_metres + marking.reach_texels * 2.0 / views[layer].size / min(per_metre.x, per_metre.y);
    let range = cells_under((a + b) / 2.0, abs(a - b) / 2.0 + per_metre * metres);
    for (var row = range.first.y; row <= range.last.y; row++) {
        for (var half = u32(range.first.x / 32); i32(half) <= range.last.x / 32; half++) {
            let word = mark_word(coarsening, layer, u32(row), half);
            let key = (word << 14u) + u32(range.first.x * 128 + range.last.x) + 1u;
            if atomicExchange(&lately_marked[key % 61u], key) != key {
                atomicOr(&cells.marks[word], column_bits(range, half));
            }
        }
    }
}

@compute @workgroup_size(8, 8)
fn mark_cells(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    atomicStore(&lately_marked[lane], 0u);
    workgroupBarrier();
    let last = marking.layer_count - 1u;
    var block = block_at(id.xy, TAKEN);
    while block.nearest < TAKEN {
        let seen = take_patch(&block, block.nearest + 64.0 * pixel_footprint(block.nearest));
        var serving = 0u;
        for (var layer = 0u; layer <= last; layer++) {
            let in_slice = seen.near < views[layer].end * 1.001 && seen.far > views[layer].start * (0.999 - marking.border);
            serving |= u32((in_slice || marking.by_depth == 0u) && views[layer].size > 0.0) << layer;
        }
        for (; serving != 0u; serving &= serving - 1u) {
            for (var coarsening = 0u; coarsening < marking.coarsenings; coarsening++) {
                mark(coarsening, min(firstTrailingBit(serving) + coarsening, last), seen);
            }
        }
    }
}

// For each coarsening, the marks in each row, over all layers.
var<workgroup> marked: array<array<u32, CELLS>, COARSENINGS>;

@compute @workgroup_size(64)
fn allocate_pages(@builtin(local_invocation_index) row: u32) {
    for (var coarsening = 0u; coarsening < COARSENINGS; coarsening++) {
        var count = 0u;
        for (var word = 0u; word < 2u * marking.layer_count; word++) {
            count += countOneBits(atomicLoad(&cells.marks[mark_word(coarsening, word / 2u, row, word % 2u)]));
        }
        marked[coarsening][row] = count;
    }
    workgroupBarrier();

    // The finest that fits the pool, and the pages that the rows above this one take of it.
    var chosen = 0u;
    var slot = 0u;
    for (; chosen < COARSENINGS; chosen++) {
        var total = 0u;
        for (var other = 0u; other < CELLS; other++) {
            slot = select(slot, total, other == row);
            total += marked[chosen][other];
        }
        if total <= marking.pool_pages || chosen == COARSENINGS - 1u {
            break;
        }
    }
    for (var word = 0u; word < 2u * marking.layer_count; word++) {
        for (var bits = atomicLoad(&cells.marks[mark_word(chosen, word / 2u, row, word % 2u)]); bits != 0u; bits &= bits - 1u) {
            slot++;
            let cell = vec2(word % 2u * 32u + firstTrailingBit(bits), row);
            cells.pages[cell_number(word / 2u, cell)] = select(0u, slot, slot <= marking.pool_pages);
        }
    }

    // Each level takes over the slice of one that is finer.
    for (var level = marking.layer_count; level > 0u && row == 0u && chosen > 0u; level--) {
        let at = level - 1u;
        let finer = max(at, chosen) - chosen;
        levels[at].start = select(0.0, levels[finer].start, at >= chosen);
        if level < marking.layer_count {
            levels[at].end = select(0.0, levels[finer].end, at >= chosen);
            levels[at].size = select(0.0, levels[at].size, at >= chosen);
        }
    }
}
