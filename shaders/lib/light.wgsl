struct Light {
    position: vec3f,
    // Zero for a sun.
    range: f32,
    // Towards a sun; along a spot's axis.
    direction: vec3f,
    // A bulb's radius; the tangent of a sun's angular radius.
    radius: f32,
    colour: vec3f,
    // The cosine of a spot's half-angle; under -1 for other lights.
    cone: f32,
}

// A light as seen from a point.
struct Incoming {
    to_light: vec3f,
    distance: f32,
    // The tangent of its angular radius.
    spread: f32,
    // Zero outside its cone or range.
    strength: f32,
}

fn incoming(light: Light, position: vec3f) -> Incoming {
    if light.range == 0.0 {
        return Incoming(light.direction, 1e30, light.radius, 1.0);
    }
    return from_bulb(light, position);
}

fn from_bulb(light: Light, position: vec3f) -> Incoming {
    let offset = light.position - position;
    let distance = max(length(offset), 1e-6 * light.range);
    let to_light = offset / distance;
    // An inverse square that is finite at the bulb and zero at the range, in units of the range.
    let reached = distance * distance / (light.range * light.range);
    let window = saturate(1.0 - reached * reached);
    let in_cone = saturate((dot(-to_light, light.direction) - light.cone) / (0.2 * (1.0 - light.cone)));
    return Incoming(to_light, distance, light.radius / distance, in_cone * window * window * 2.0 / (1.0 + 20.0 * reached));
}
