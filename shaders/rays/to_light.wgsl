//!include lib/frame.wgsl
//!include rays/traverse.wgsl
// A ray from a surface to a light.

fn start_of(surface: Surface) -> vec3f {
    return surface.position + surface.face_normal * clearance(surface);
}

// Towards a point of the unit disc, laid over the light.
fn towards_disc(light: Incoming, point: vec2f) -> vec3f {
    let across = normalize(cross(light.to_light, select(vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0), abs(light.to_light.y) > 0.9)));
    let spread = point * light.spread;
    return light.to_light + across * spread.x + cross(light.to_light, across) * spread.y;
}
