//!include engines/godot/disc.wgsl
// How Godot 4.6 reads the map of a directional or spot light. In its maps, y runs up.

const Y_UP = vec2(1.0, -1.0);

fn lit_disc(receiver: Receiver, radius: vec2f) -> f32 {
    var lit = 0.0;
    for (var tap = 0u; tap < READS; tap++) {
        lit += lit_bilinear(receiver, disc_point(receiver, tap) * radius * Y_UP);
    }
    return lit / f32(READS);
}

fn lit_softly(receiver: Receiver) -> f32 {
    // A spot compares its casters' depth with a linear one that runs the other way.
    var own = dot(receiver.surface.position - shadow.light.position, shadow.light.direction) / settings.range;
    var radius = vec2(settings.light_size * settings.scale * own);
    if PARALLEL {
        // The receiver's height is taken from the camera, and the near plane's from the world's origin.
        own = receiver.depth;
        radius = -((1.0 - own) * receiver.range + settings.eye_height) * settings.light_size * settings.scale / receiver.texel_size;
    }
    var sum = vec2(0.0);
    for (var tap = 0u; tap < READS; tap++) {
        let stored = blended_depth(receiver, disc_point(receiver, tap) * radius * Y_UP);
        sum += vec2(stored, 1.0) * f32(stored > receiver.depth);
    }
    if sum.y == 0.0 {
        return 1.0;
    }
    let casters = sum.x / sum.y;
    return lit_disc(receiver, radius * (casters - own) / max(1.0 - casters, 1e-6));
}

fn visibility(receiver: Receiver) -> f32 {
    var lit: f32;
    if PCSS {
        lit = lit_softly(receiver);
    } else {
        // Unless splits are blended, the radius shrinks as the cascades grow.
        let shrinking = select(views[0].end / views[receiver.layer].end, 1.0, BLENDED || !PARALLEL);
        lit = lit_disc(receiver, vec2(settings.scale * shrinking));
    }
    return mix(lit, 1.0, fade_between(receiver, settings.fade_start, settings.fade_end));
}
