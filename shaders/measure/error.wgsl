//!include measure/truth.wgsl
//!include lib/picture.wgsl
// Totals of the error, and a picture of its causes.

// Pixels scored, pixels flipped, error too dark, error too light, the true shadow, the unshadowed light, and the error
// of each cause. All but the first two are in 1/1024ths.
const TOTALS = 6u + CAUSES;

// One set for each row of workgroups, so that none can overflow.
@group(1) @binding(0) var<storage, read_write> totals: array<atomic<u32>>;
// In x, the first set that is this light's.
@group(1) @binding(1) var<uniform> first_row: vec4u;

var<workgroup> tile: array<atomic<u32>, TOTALS>;

@compute @workgroup_size(8, 8)
fn score(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane < TOTALS {
        atomicStore(&tile[lane], 0u);
    }
    workgroupBarrier();
    let pixel = subject.traced.corner + id.xy;
    let surface = surface_at(pixel);
    if on_screen(pixel) && is_scored(surface) {
        let error = error_at(pixel);
        let amount = u32(round(abs(error) * 1024.0));
        let light = unshadowed_light(surface, incoming(frame.lights[subject.light], surface.position));
        atomicAdd(&tile[0], 1u);
        atomicAdd(&tile[4], u32(round((1.0 - truth_at(pixel)) * 1024.0)));
        atomicAdd(&tile[5], u32(round(light * 1024.0)));
        if amount > 0u {
            atomicAdd(&tile[1], u32(abs(error) > 0.5));
            atomicAdd(&tile[2u + u32(error > 0.0)], amount);
            let cause = cause_at(pixel);
            if cause < CAUSES {
                atomicAdd(&tile[6u + cause], amount);
            }
        }
    }
    workgroupBarrier();
    if lane < TOTALS {
        atomicAdd(&totals[(first_row.x + id.y / 8u) * TOTALS + lane], atomicLoad(&tile[lane]));
    }
}

@group(1) @binding(0) var<uniform> cause_colours: array<vec4f, CAUSES>;
@group(1) @binding(1) var plain: texture_2d<f32>;
@group(1) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn paint_errors(@builtin(global_invocation_id) id: vec3u) {
    if !on_screen(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    var colour = vec3(0.04 + 0.3 * luma(textureLoad(plain, id.xy, 0).rgb));
    let error = abs(error_at(id.xy));
    if is_scored(surface) && error > 0.02 {
        colour = mix(colour, cause_colours[cause_at(id.xy)].rgb, saturate(sqrt(error) * 1.3));
    }
    textureStore(picture, id.xy, vec4(colour, 1.0));
}
