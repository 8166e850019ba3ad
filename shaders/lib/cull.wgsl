//!include lib/math.wgsl
//!include lib/map_view.wgsl
//!include lib/placement.wgsl
//!include lib/cells.wgsl
// Tests every chunk of every instance against every view. What passes is listed, for one instanced draw a chunk.

struct Culling {
    draw_count: u32,
    chunk_count: u32,
    pair_count: u32,
    block_count: u32,
    by_view: u32,
    by_receivers: u32,
    // Casters in front of the near plane are kept when they will be flattened on to it.
    keep_near: u32,
    // How far a coarser mesh may be from the true one, in texels.
    coarseness: f32,
    // How far past the marked cells the map is read: in texels, and as a share of a layer's depth range.
    halo: vec2f,
    // The coarseness of meshes that deform.
    figure_coarseness: f32,
}

struct Chunk {
    centre: vec3f,
    first_index: u32,
    half_size: vec3f,
    index_count: u32,
    // Where its instances start in a view's list.
    first_slot: u32,
    // How far its version of the mesh is from the true one, and how far the next coarser version is.
    error: f32,
    coarser_error: f32,
    // The chunk whose draw it is in: itself, unless it is a chunk of one figure as that is posed.
    draw: u32,
    // A box round its whole mesh, since all the chunks of an instance must choose one version.
    mesh_centre: vec3f,
    mesh_half_size: vec3f,
}

struct Draw {
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

@group(0) @binding(0) var<uniform> culling: Culling;
// Binding 1 is `views`, which the pass declares.
@group(0) @binding(2) var<storage> placements: array<Placement>;
@group(0) @binding(3) var<storage> chunks: array<Chunk>;
// Instance and chunk, in the order of their sectors.
@group(0) @binding(4) var<storage> pairs: array<vec2u>;
// Runs of up to 64 pairs, from the sectors in use: the first, the one after the last, and in an atlas the lamp's slots likewise.
@group(0) @binding(5) var<storage> blocks: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(7) var<storage, read_write> entries: array<vec2u>;
// The marks of `lib/cells.wgsl`, and then the pages; or the census of `lib/atlas.wgsl`.
@group(0) @binding(8) var<storage> cells: array<u32>;

@compute @workgroup_size(64)
fn reset_draws(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = group_number(group) * 64u + lane;
    if at >= culling.draw_count {
        return;
    }
    let chunk = chunks[at % culling.chunk_count];
    draws[at].index_count = chunk.index_count;
    atomicStore(&draws[at].instance_count, 0u);
    draws[at].first_index = chunk.first_index;
    draws[at].base_vertex = 0u;
    draws[at].first_instance = at / culling.chunk_count * culling.pair_count + chunk.first_slot;
}

// A box in clip space: its centre, and its three half-axes.
struct ClipBox {
    centre: vec4f,
    axes: mat3x4f,
}

fn is_behind(box: ClipBox, plane: vec4f) -> bool {
    return dot(plane, box.centre) + 1.0001 * dot(abs(plane * box.axes), vec3(1.0)) < 0.0;
}

fn is_outside(box: ClipBox) -> bool {
    return is_behind(box, vec4(1.0, 0.0, 0.0, 1.0)) || is_behind(box, vec4(-1.0, 0.0, 0.0, 1.0))
        || is_behind(box, vec4(0.0, 1.0, 0.0, 1.0)) || is_behind(box, vec4(0.0, -1.0, 0.0, 1.0))
        || is_behind(box, vec4(0.0, 0.0, 1.0, 0.0))
        || (culling.keep_near == 0u && is_behind(box, vec4(0.0, 0.0, -1.0, 1.0)));
}

// One chunk of one instance, as a box in the world.
struct Piece {
    exists: bool,
    instance: u32,
    chunk: u32,
    // That of its version, and that of the next coarser.
    errors: vec2f,
    is_of_figure: bool,
    centre: vec4f,
    axes: mat3x4f,
    scale: f32,
    // The box round its whole mesh: the centre, the unit axes, and how far it goes along each.
    mesh_centre: vec3f,
    mesh_axes: mat3x3f,
    mesh_half_size: vec3f,
    slots: vec2u,
}

fn piece_at(group: vec3u, lane: u32) -> Piece {
    let block = group_number(group);
    let run = blocks[min(block, culling.block_count - 1u)];
    let pair = pairs[min(run.x + lane, run.y - 1u)];
    let rows = placements[pair.x].rows;
    let columns = transpose(rows);
    let half = chunks[pair.y].half_size;
    let is_of_figure = pair.y >= culling.chunk_count;
    let scales = max(vec3(length(columns[0]), length(columns[1]), length(columns[2])), vec3(1e-30));
    return Piece(
        block < culling.block_count && run.x + lane < run.y, pair.x, chunks[pair.y].draw,
        vec2(chunks[pair.y].error, chunks[pair.y].coarser_error), is_of_figure,
        vec4(placed(rows, chunks[pair.y].centre), 1.0),
        mat3x4(vec4(columns[0] * half.x, 0.0), vec4(columns[1] * half.y, 0.0), vec4(columns[2] * half.z, 0.0)),
        largest(scales), placed(rows, chunks[pair.y].mesh_centre),
        mat3x3(columns[0] / scales.x, columns[1] / scales.y, columns[2] / scales.z), scales * chunks[pair.y].mesh_half_size, run.zw,
    );
}

fn in_clip(piece: Piece, layer: u32) -> ClipBox {
    return ClipBox(views[layer].clip_from_world * piece.centre, views[layer].clip_from_world * piece.axes);
}

// Of any of a piece's mesh that is in a view. In perspective, texels grow with it.
fn least_w(piece: Piece, view: MapView) -> f32 {
    let w_from_world = transpose(view.clip_from_world)[3];
    let of_box = dot(w_from_world, vec4(piece.mesh_centre, 1.0)) - dot(abs(w_from_world.xyz * piece.mesh_axes), piece.mesh_half_size);
    // Even at the corner of a cube's face, it is the distance from the lamp over √3.
    let lamp = view.world_from_clip[2];
    let apart = max(abs((lamp.xyz / lamp.w - piece.mesh_centre) * piece.mesh_axes) - piece.mesh_half_size, vec3(0.0));
    return select(max(of_box, 0.0), max(of_box, 0.57 * length(apart)), view.depth_ratio < 1.0);
}

fn is_wanted(piece: Piece, layer: u32, box: ClipBox) -> bool {
    let world_from_clip = views[layer].world_from_clip;
    let texel = 2.0 * least_w(piece, views[layer]) * min(length(world_from_clip[0].xyz), length(world_from_clip[1].xyz)) / views[layer].size;
    let coarseness = select(culling.coarseness, culling.figure_coarseness, piece.is_of_figure);
    let tolerance = select(0.0, coarseness * texel / piece.scale, coarseness > 0.0);
    let is_right_version = piece.errors.x <= tolerance && tolerance < piece.errors.y;
    let is_drawn = views[layer].size > 0.0 && views[layer].is_kept == 0u;
    return piece.exists && is_drawn && is_right_version && (culling.by_view == 0u || !is_outside(box));
}

// For a parallel view. A page overlaps the next by a texel.
fn cells_of(layer: u32, box: ClipBox) -> CellRange {
    let view = views[layer];
    let half_sides = vec2(length(view.world_from_clip[0].xyz), length(view.world_from_clip[1].xyz));
    let halo = max(dot(culling.halo, vec2(2.0 * max(half_sides.x, half_sides.y) / view.size, view.range)), 0.0) / half_sides;
    return cells_under(box.centre.xy, abs(box.axes[0].xy) + abs(box.axes[1].xy) + abs(box.axes[2].xy) + 2.5 / view.size + halo);
}
