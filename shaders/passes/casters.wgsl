//!include lib/map_view.wgsl
//!include lib/mesh.wgsl
// The first of the two passes: depth from the light. Solid casters need positions only, and no fragment shader.

@group(0) @binding(0) var<uniform> view: MapView;

@vertex
fn solid_caster(@location(0) instance: u32, @location(1) position: vec3f) -> @builtin(position) vec4f {
    return view.clip_from_world * vec4(placed(placements[instance].rows, position), 1.0);
}

struct CutOut {
    @builtin(position) clip: vec4f,
    // The texture's coordinates, the factor on its alpha, and the cutoff.
    @location(0) paint: vec4f,
}

@vertex
fn cut_out_caster(
    @location(0) instance: u32,
    @location(1) position: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
) -> CutOut {
    let placement = placements[instance];
    let clip = view.clip_from_world * vec4(placed(placement.rows, position), 1.0);
    return CutOut(clip, vec4(uv, colour.a * placement.colour.a, placement.alpha_cutoff));
}

@fragment
fn cut_holes(cut_out: CutOut) {
    if is_hole(cut_out.paint.xy, cut_out.paint.z, cut_out.paint.w) {
        discard;
    }
}
