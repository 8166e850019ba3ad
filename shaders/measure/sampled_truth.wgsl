//!include reference/soft_edge.wgsl
// The truth at a few pixels.

const THREADS = 64u;
const RAYS = 128u;
// The parts that a ray is counted in.
const WHOLE_RAY = 4096.0;
const NOT_SCORED = -1.0;

// Each is a pixel, and then a light.
@group(2) @binding(0) var<storage> places: array<vec4u>;
@group(2) @binding(1) var<storage, read_write> truths: array<f32>;

var<workgroup> blocked: atomic<u32>;

// A group to each sample. All have the same spiral of rays, so the truth changes only as the shadow does.
@compute @workgroup_size(THREADS)
fn trace_samples(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = places[group.x];
    let surface = surface_at(place.xy);
    let light = incoming(frame.lights[place.z], surface.position);
    if lane == 0u {
        atomicStore(&blocked, 0u);
    }
    workgroupBarrier();
    let rays = select(1u, RAYS, light.spread > 0.0);
    for (var index = lane; index < rays; index += THREADS) {
        let gap = trace(start_of(surface), towards_disc(light, vogel(index, RAYS)), light.distance, false);
        atomicAdd(&blocked, u32(round(WHOLE_RAY * select(1.0 - mean_of(through_glass), 1.0, gap < MISS))));
    }
    workgroupBarrier();
    if lane == 0u {
        let truth = 1.0 - f32(atomicLoad(&blocked)) / (WHOLE_RAY * f32(rays));
        truths[group.x] = select(truth, NOT_SCORED, is_on_soft_edge_of_cut_out(surface));
    }
}
