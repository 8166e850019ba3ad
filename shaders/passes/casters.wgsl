//!include lib/map_view.wgsl
//!include lib/mesh.wgsl
// The first of the two passes: depth from the light. Solid casters need positions only, and no fragment shader.

@group(0) @binding(0) var<uniform> view: MapView;

// An entry of a draw's list is an instance and, for a virtual map, its page.
@vertex
fn solid_caster(@location(0) entry: vec2u, @location(1) position: vec3f) -> @builtin(position) vec4f {
    return view.clip_from_world * vec4(placed(placements[entry.x].rows, position), 1.0);
}

struct Painted {
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
}

struct CutOut {
    @builtin(position) clip: vec4f,
    @location(0) paint: vec4f,
}

// The texture's coordinates, the factor on its alpha, and the cutoff.
fn paint_of(instance: u32, painted: Painted) -> vec4f {
    return vec4(painted.uv, painted.colour.a * placements[instance].colour.a, placements[instance].alpha_cutoff);
}

@vertex
fn cut_out_caster(@location(0) entry: vec2u, @location(1) position: vec3f, painted: Painted) -> CutOut {
    return CutOut(view.clip_from_world * vec4(placed(placements[entry.x].rows, position), 1.0), paint_of(entry.x, painted));
}

@fragment
fn cut_holes(cut_out: CutOut) {
    if is_hole(cut_out.paint.xy, cut_out.paint.z, cut_out.paint.w) {
        discard;
    }
}
