//!include rays/tally.wgsl
//!include rays/to_light.wgsl
// Where on the light's disc each ray is aimed, and what it finds.

struct Found {
    passed: vec3f,
    // The metres to what hides or tints the light; zero if nothing does.
    gap: f32,
}

fn cast_ray(surface: Surface, light: Incoming, point: vec2f) -> Found {
    let solid = trace(start_of(surface), towards_disc(light, point), light.distance, false);
    let gap = select(solid, glass_gap, HAS_GLASS && solid == MISS);
    return Found(select(vec3(0.0), through_glass, solid == MISS), select(0.0, gap, gap < MISS));
}

// Two numbers from 0 to 1 that differ widely between neighbours, so that a small blur averages many different rays. The
// second, and the steps from frame to frame, are of the R2 sequence (Roberts, "The Unreasonable Effectiveness of
// Quasirandom Sequences", 2018).
fn cell_noise(cell: vec2i) -> vec2f {
    let r2 = vec2(0.7548776662, 0.5698402910);
    return fract(vec2(gradient_noise(vec2f(cell)), dot(vec2f(cell), r2)) + f32(job.noise_turns & 1023u) * r2);
}

// Each ray has its own sector of the disc, and the golden ratio spreads them from the middle to the rim and back.
fn point_of_ray(cell: vec2i, ray: u32, count: u32) -> vec2f {
    let noise = cell_noise(cell);
    let outwards = abs(2.0 * fract(f32(ray) * 0.618034 + noise.y) - 1.0);
    return sqrt(outwards) * on_circle(TAU * (f32(ray) + noise.x) / f32(count));
}

// A penumbra begins at the rim, so a ray that only looks for one goes there.
fn point_near_rim(cell: vec2i) -> vec2f {
    return 0.92 * on_circle(TAU * cell_noise(cell).x);
}
