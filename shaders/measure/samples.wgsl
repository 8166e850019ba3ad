//!include lib/mask.wgsl
//!include measure/scored.wgsl
// What a frame shows at a few pixels, which is all that a run of many frames has time for.

struct Sample {
    position: vec3f,
    // The width of a pixel there. Zero if it is not scored.
    footprint: f32,
    displacement: vec3f,
    drawn: f32,
    // What a light of unit colour would add there.
    light: f32,
}

// Each is a pixel, and then a light.
@group(1) @binding(0) var<storage> places: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> samples: array<Sample>;
@group(1) @binding(2) var mask: texture_2d_array<u32>;
// Where nothing moves, it is one texel of zero.
@group(1) @binding(3) var displacements: texture_2d<f32>;
@group(1) @binding(4) var<storage> mask_places: array<MaskPlace>;

@compute @workgroup_size(64)
fn take_samples(@builtin(global_invocation_id) id: vec3u) {
    let place = places[min(id.x, arrayLength(&places) - 1u)];
    let surface = surface_at(place.xy);
    let light = incoming(frame.lights[place.z], surface.position);
    let is_lit = is_lit_enough_to_score(surface, light);
    let displacement = textureLoad(displacements, min(place.xy, textureDimensions(displacements) - 1u), 0).xyz;
    let drawn = visibility_at(mask, mask_places[place.z], place.xy);
    samples[id.x] = Sample(surface.position, select(0.0, surface.footprint, is_lit), displacement, drawn, unshadowed_light(surface, light));
}
