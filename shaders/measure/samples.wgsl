//!include measure/scored.wgsl
//!include reference/rays.wgsl
// A mask beside its truth at a few pixels, which is all that a run of many frames has time for.

struct Sample {
    position: vec3f,
    // The width of a pixel there. Zero if it is not scored.
    footprint: f32,
    drawn: f32,
    truth: f32,
    padding: vec2f,
}

const THREADS = 64u;
const RAYS = 128u;

// Each is a pixel, and then a light.
@group(2) @binding(0) var<storage> places: array<vec4u>;
@group(2) @binding(1) var mask: texture_2d_array<f32>;
@group(2) @binding(2) var<storage, read_write> samples: array<Sample>;

var<workgroup> blocked: atomic<u32>;

// A group to each sample. All have the same spiral of rays, so the truth changes only as the shadow does.
@compute @workgroup_size(THREADS)
fn take_samples(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = places[group.x];
    let surface = surface_at(place.xy);
    let light = incoming(frame.lights[place.z], surface.position);
    let is_lit = is_lit_enough_to_score(surface, light);
    if lane == 0u {
        atomicStore(&blocked, 0u);
    }
    workgroupBarrier();
    let rays = select(1u, RAYS, light.spread > 0.0);
    for (var index = lane; is_lit && index < rays; index += THREADS) {
        let gap = trace(start_of(surface), towards_disc(light, vogel(index, RAYS)), light.distance, false);
        atomicAdd(&blocked, u32(gap < MISS));
    }
    workgroupBarrier();
    if lane == 0u {
        let is_scored = is_lit && !is_on_soft_edge_of_cut_out(surface);
        let truth = 1.0 - f32(atomicLoad(&blocked)) / f32(rays);
        let drawn = textureLoad(mask, place.xy, place.z, 0).x;
        samples[group.x] = Sample(surface.position, select(0.0, surface.footprint, is_scored), drawn, truth, vec2(0.0));
    }
}
