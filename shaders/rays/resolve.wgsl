//!include lib/mask_store.wgsl
//!include rays/aim.wgsl
// From cells to the pixels of the mask.

@group(2) @binding(1) var tallies: texture_2d<u32>;
@group(2) @binding(2) var written_mask: texture_storage_2d_array<r32uint, read_write>;

// Between the four nearest cells that are of the same surface (Kopf et al., "Joint Bilateral Upsampling", 2007). A thing
// too thin to have any gets a ray of its own.
fn interpolated(surface: Surface, light: Incoming) -> f32 {
    let between = vec2f(surface.pixel % STRIDE) / f32(STRIDE);
    var sum = vec2(0.0);
    for (var at = 0; at < 4; at++) {
        let corner = vec2(at & 1, at >> 1u);
        let cell = nearest_square(vec2i(surface.pixel / STRIDE) + corner, STRIDE);
        let tally = tally_at(tallies, cell);
        let off_plane = abs(dot(surface_of(cell).position - surface.position, surface.face_normal));
        let weights = select(1.0 - between, between, corner == vec2(1));
        sum += vec2(tally.lit, 1.0) * weights.x * weights.y * f32((tally.effort != UNREACHED) & (off_plane <= surface.footprint));
    }
    if sum.y == 0.0 {
        return mean_of(cast_ray(surface, light, vec2(0.0)).passed);
    }
    return sum.x / sum.y;
}

@compute @workgroup_size(8, 8)
fn resolve_rays(@builtin(global_invocation_id) id: vec3u) {
    let surface = surface_at(pixel_in_region(job.place, id.xy));
    let light = incoming(job.light, surface.position);
    let is_in_light = is_reached(surface, light);
    var lit = tally_at(tallies, vec2i(surface.pixel / STRIDE)).lit;
    if STRIDE > 1u && is_in_light {
        lit = interpolated(surface, light);
    }
    store_visibility(job.place, surface.pixel, select(f32(!surface.found), lit, is_in_light));
}
