//!include lib/frame.wgsl
//!include reference/traverse.wgsl
// The rays that the truth is made of.

fn start_of(surface: Surface) -> vec3f {
    return surface.position + surface.face_normal * clearance(surface);
}

// Towards a point of the unit disc, laid over the light.
fn towards_disc(light: Incoming, point: vec2f) -> vec3f {
    let across = normalize(cross(light.to_light, select(vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0), abs(light.to_light.y) > 0.9)));
    let spread = point * light.spread;
    return light.to_light + across * spread.x + cross(light.to_light, across) * spread.y;
}

// There no two renderers agree on which surface the pixel shows.
fn is_on_soft_edge_of_cut_out(surface: Surface) -> bool {
    grazed_cut_out = false;
    if HAS_CUT_OUTS {
        let near = point_behind(vec2f(surface.pixel) + 0.5, frame.near);
        _ = trace(near, surface.position - near, 1.0 + surface.footprint / 8.0 / surface.depth, true);
    }
    return grazed_cut_out;
}
