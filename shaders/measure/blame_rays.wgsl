//!include measure/truth.wgsl
// Gives each wrong pixel of a traced shadow to a cause, by what was spent on it.

// As `rays/unpack.wgsl` writes them.
@group(1) @binding(0) var efforts: texture_2d<f32>;
@group(1) @binding(1) var causes: texture_storage_2d<r32uint, write>;
// The frame as it is with no history. In a still, that is the mask itself.
@group(1) @binding(2) var unaveraged: texture_2d_array<u32>;

// It writes one more than the cause, so that 0 is none.
@compute @workgroup_size(8, 8)
fn blame_rays(@builtin(global_invocation_id) id: vec3u) {
    let pixel = subject.drawn.corner + id.xy;
    if !is_in_region(subject.drawn, pixel) {
        return;
    }
    let error = abs(error_at(pixel));
    let own_error = abs(stored_visibility(unaveraged, subject.drawn, pixel) - truth_at(pixel));
    let is_interpolated = IS_HALF && any((pixel & vec2(1u)) == vec2(1u)) && own_error > 0.1;
    let is_traced = u32(textureLoad(efforts, pixel, 0).x) == ALL_RAYS && !is_interpolated;
    let cause = select(select(CAUSE_UNTRACED, CAUSE_FEWRAYS, is_traced), CAUSE_HISTORY, error > 2.0 * own_error);
    textureStore(causes, id.xy, vec4(select(0u, cause + 1u, is_scored(surface_at(pixel)) && error > 0.0)));
}
