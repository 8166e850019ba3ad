//!include lib/taps.wgsl
// Rays stepped through the depth map, from the light down to the receiver, as in Unreal 5's "shadow map ray tracing".
// In a map's own depth a ray is straight for a sun and for a bulb alike: it leans by `receiver.penumbra` texels for
// each unit of height.

// `lean` is a point of the unit disc, `top` the height to start from, and `jitter` a share of a step.
fn marched(receiver: Receiver, lean: vec2f, top: f32, jitter: f32) -> f32 {
    // What the map last showed at the ray's own level. Where the ray goes under a caster, the map cannot see what is
    // there, and that is taken to go on.
    var last_seen = 0.0;
    var upper = top;
    var lit = 1.0;
    var centre = receiver.texel;
    for (var step = 1u; step <= STEPS && lit > 0.0; step++) {
        // Steps shorten towards the receiver, where penumbras are narrow.
        let share = max(f32(STEPS - step) - jitter, 0.0) / f32(STEPS);
        let lower = top * share * share;
        // A ray ends anywhere within a texel, which smooths a sharp edge.
        centre = floor(receiver.texel + lean * (0.6 + receiver.penumbra * 0.5 * (lower + upper))) + 0.5;
        let stored = stored_depth(receiver.layer, centre) - depth_limit(receiver, centre);
        last_seen = select(stored, last_seen, stored > upper && step > 1u);
        lit = f32(last_seen <= lower);
        upper = lower;
    }
    note_tap(centre, 1.0, lit);
    return lit;
}

fn visibility(receiver: Receiver) -> f32 {
    let per_height = max(max(receiver.penumbra.x, receiver.penumbra.y), 1e-9);
    let highest = max(highest_caster_near(receiver.texel) - receiver.depth, 0.0);
    // With no penumbra to speak of, every step reads the same texel.
    let top = select(min(highest, (settings.widest - 0.6) / per_height), 0.0, highest * per_height < 0.1);
    var way = on_circle(TAU * receiver.noise);
    var lit = 0.0;
    for (var ray = 0u; ray < RAYS; ray++) {
        let lean = way * sqrt((f32(ray) + 0.5) / f32(RAYS));
        lit += marched(receiver, lean, top, fract(receiver.noise + 0.7549 * f32(ray)));
        way = turned(way, GOLDEN_TURN);
    }
    return lit / f32(RAYS);
}
