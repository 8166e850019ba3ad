//!include rays/to_light.wgsl
// The pixels that the truth leaves out.

// There no two renderers agree on which surface the pixel shows.
fn is_on_soft_edge_of_cut_out(surface: Surface) -> bool {
    grazed_cut_out = false;
    if HAS_CUT_OUTS {
        let near = point_behind(vec2f(surface.pixel) + 0.5, frame.near);
        _ = trace(near, surface.position - near, 1.0 + surface.footprint / 8.0 / surface.depth, true);
    }
    return grazed_cut_out;
}
