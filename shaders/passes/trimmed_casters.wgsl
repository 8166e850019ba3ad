//!include lib/tile_vertex.wgsl
// Casters that are trimmed to their tile a fragment at a time, for adapters that have no clip distances.

struct Untrimmed {
    @builtin(position) clip: vec4f,
    @location(0) paint: vec4f,
    @location(1) inside: vec4f,
}

@vertex
fn untrimmed_solid_caster(drawn: Drawn) -> Untrimmed {
    let at = in_tile(drawn);
    return Untrimmed(at.clip, vec4(0.0), at.inside);
}

@vertex
fn untrimmed_cut_out_caster(drawn: Drawn, painted: Painted) -> Untrimmed {
    let at = in_tile(drawn);
    return Untrimmed(at.clip, paint_of(drawn.entry.x, painted), at.inside);
}

@vertex
fn untrimmed_glass_caster(drawn: Drawn, painted: Painted) -> GlassCaster {
    let at = in_tile(drawn);
    return glass_caster_at(at.clip, at.inside, drawn, painted);
}

@fragment
fn trim(caster: Untrimmed) {
    if any(caster.inside < vec4(0.0)) {
        discard;
    }
}

@fragment
fn trim_and_cut_holes(caster: Untrimmed) {
    if any(caster.inside < vec4(0.0)) || is_hole(caster.paint.xy, caster.paint.z, caster.paint.w) {
        discard;
    }
}
