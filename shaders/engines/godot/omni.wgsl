//!include engines/godot/disc.wgsl
// How Godot 4.6 reads an omni light. It copies the cube to two paraboloids, each inset by a texel in its tile, and
// reads those. Here each of their texels is worked out from the cube when it is read.

// A place on the paraboloids: x and y in the unit disc, and z the sign of the half.
fn on_paraboloid(way: vec3f) -> vec3f {
    return vec3(way.xy / (1.0 + abs(way.z)), select(-1.0, 1.0, way.z >= 0.0));
}

// The four texels round a place, and their weights. Each holds 1 − distance / range.
struct Quad {
    stored: vec4f,
    weights: vec4f,
}

fn quad_at(receiver: Receiver, place: vec3f, tested: f32) -> Quad {
    let texel = (place.xy * 0.5 + 0.5) * (settings.tile - 2.0) + 1.5;
    let share = fract(texel);
    var quad = Quad(vec4(0.0), vec2(1.0 - share.x, share.x).xyyx * vec2(1.0 - share.y, share.y).yyxx);
    for (var at = 0; at < 4; at++) {
        let centre = floor(texel) + vec2(QUAD_X[at], QUAD_Y[at]);
        let xy = 2.0 * saturate((centre * (1.0 + 2.0 / settings.tile) - 1.0) / settings.tile) - 1.0;
        let way = normalize(vec3(xy, place.z * 0.5 * (1.0 - dot(xy, xy))));
        let on_cube = aimed(receiver, way);
        let distance = near_plane() / nearness(blended_depth(on_cube, vec2(0.0))) / largest(abs(way));
        let stored = round(saturate(1.0 - distance / settings.range) * settings.depth_steps) / settings.depth_steps;
        quad.stored = select(quad.stored, vec4(stored), vec4(at) == vec4(0, 1, 2, 3));
        note_tap(on_cube.texel, quad.weights[at], step(stored, tested));
    }
    return quad;
}

fn lit_at(receiver: Receiver, place: vec3f, tested: f32) -> f32 {
    let quad = quad_at(receiver, place, tested);
    return dot(step(quad.stored, vec4(tested)), quad.weights);
}

fn lit_softly(receiver: Receiver, ray: vec3f, tilt: vec3f, tested: f32) -> f32 {
    let way = normalize(ray);
    let x = normalize(cross(select(vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0), abs(way.z) < 0.999), way));
    let across = mat2x3(x, cross(x, way)) * settings.light_size * settings.scale;
    let own = 1.0 - length(ray) / settings.range;
    var sum = vec2(0.0);
    for (var tap = 0u; tap < READS; tap++) {
        let quad = quad_at(receiver, on_paraboloid(normalize(ray + across * disc_point(receiver, tap))), own);
        let stored = dot(quad.stored, quad.weights);
        sum += vec2(stored, 1.0) * f32(stored > own);
    }
    if sum.y == 0.0 {
        return 1.0;
    }
    let casters = sum.x / sum.y;
    var lit = 0.0;
    for (var tap = 0u; tap < READS; tap++) {
        let offset = across * disc_point(receiver, tap) * (casters - own) / max(1.0 - casters, 1e-6);
        lit += lit_at(receiver, on_paraboloid(normalize(normalize(ray + offset) + tilt)), tested);
    }
    return lit / f32(READS);
}

fn visibility(receiver: Receiver) -> f32 {
    let ray = receiver.surface.position - shadow.light.position;
    let normal = receiver.surface.normal;
    // The normal bias turns the look-up, and leaves its distance alone.
    let tilt = normal * shadow.bias.normal_spread * (1.0 - abs(dot(normal, normalize(ray))));
    let tested = 1.0 - (length(ray) - shadow.bias.metres) / settings.range;
    if PCSS {
        return lit_softly(receiver, ray, tilt, tested);
    }
    let way = normalize(normalize(ray) + tilt);
    let radius = settings.scale / (1.0 + abs(way.z)) * 2.0 / (settings.tile - 2.0);
    var lit = 0.0;
    for (var tap = 0u; tap < READS; tap++) {
        var place = on_paraboloid(way) + vec3(disc_point(receiver, tap) * radius, 0.0);
        // Past the rim, a tap folds into the other half.
        let reach = length(place.xy);
        place = select(place, vec3(place.xy * (2.0 / reach - 1.0), -place.z), reach > 1.0);
        lit += lit_at(receiver, place, tested);
    }
    return lit / f32(READS);
}
