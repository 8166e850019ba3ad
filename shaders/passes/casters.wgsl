//!include lib/map_view.wgsl
//!include lib/mesh.wgsl
//!include passes/glass_casters.wgsl
// The first of the two passes: depth from the light. Solid casters need positions only, and no fragment shader.

@group(0) @binding(0) var<uniform> view: MapView;

fn in_map(drawn: Drawn) -> vec4f {
    let clip = view.clip_from_world * vec4(placed(placements[drawn.entry.x].rows, position_of(drawn)), 1.0);
    return select(clip, vec4(clip.xy, min(clip.z, 0.9999), clip.w), FLATTENS_VERTICES);
}

@vertex
fn solid_caster(drawn: Drawn) -> @builtin(position) vec4f {
    return in_map(drawn);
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
    let alpha = select(1.0, painted.colour.a, VERTEX_ALPHA) * select(1.0, placements[instance].colour.a, MATERIAL_ALPHA);
    let is_replaced = HAS_BLENDED_CUTOFF && (placements[instance].flags & IS_BLENDED) != 0u;
    let cutoff = select(placements[instance].alpha_cutoff, BLENDED_CUTOFF, is_replaced);
    return vec4(painted.uv, alpha, select(cutoff, SOLID_ALPHA, ONLY_SOLID_PARTS));
}

@vertex
fn cut_out_caster(drawn: Drawn, painted: Painted) -> CutOut {
    return CutOut(in_map(drawn), paint_of(drawn.entry.x, painted));
}

@fragment
fn cut_holes(cut_out: CutOut) {
    let paint = cut_out.paint;
    if MIPMAPPED_HOLES {
        if textureSample(base_texture, base_sampler, paint.xy).a * paint.z < paint.w {
            discard;
        }
    } else if is_hole(paint.xy, paint.z, paint.w) {
        discard;
    }
}
