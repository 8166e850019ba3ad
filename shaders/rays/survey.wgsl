//!include rays/aim.wgsl
// For a hybrid: which blocks the map finds wholly lit or wholly dark (after AMD's "Hybrid Shadows", 2021). A map loses a
// caster that is thinner than a texel, and may cut a penumbra short, so two rays in each block put its word to the test.

@group(2) @binding(1) var mask: texture_2d_array<u32>;
@group(2) @binding(2) var blocks: texture_storage_2d<r32uint, write>;

const SENTINELS = 2;

@compute @workgroup_size(8, 8)
fn survey_map(@builtin(global_invocation_id) id: vec3u) {
    let block = square_of_thread(id.xy, BLOCK * STRIDE);
    var summary = OF_NO_CELLS;
    // A bit for each cell that the light reaches.
    var reached = 0u;
    for (var at = 0u; at < 16u; at++) {
        let surface = surface_of(nearest_square(4 * block + vec2i(vec2(at & 3u, at >> 2u)), STRIDE));
        let is_in_light = is_reached(surface, incoming(job.light, surface.position));
        let lit = stored_visibility(mask, job.place, surface.pixel);
        // Anything between lit and dark counts as both.
        summary = joined(summary, Summary(f32(lit > 0.998 || !is_in_light), f32(lit > 0.002 && is_in_light), 1e30, 0.0));
        reached |= u32(is_in_light) << at;
    }
    for (var sentinel = 0; sentinel < SENTINELS && reached != 0u && !disagrees(summary); sentinel++) {
        // Every row and every column of cells has one in any two blocks running.
        let wanted = (vec2(block.y, block.x + (block.y >> 1u)) + 2 * sentinel) & vec2(3);
        let own = u32(wanted.x + 4 * wanted.y);
        let at = select(firstTrailingBit(reached), own, ((reached >> own) & 1u) == 1u);
        let cell = nearest_square(4 * block + vec2i(vec2(at & 3u, at >> 2u)), STRIDE);
        let surface = surface_of(cell);
        let lit = mean_of(cast_ray(surface, incoming(job.light, surface.position), point_near_rim(2 * block + sentinel)).passed);
        summary = joined(summary, Summary(lit, lit, 1e30, 0.0));
    }
    textureStore(blocks, block, packed_summary(summary));
}
