// What is known of one pixel, in a scene with no glass. `reference/glass_tally.wgsl` says what the functions are for.

struct Tally {
    // How many rays over the disc were blocked, and the flags.
    blocked: atomic<u32>,
    // The bits of the distance to the nearest caster that any ray found.
    gap: atomic<u32>,
}

fn start_glass_tally(index: u32, passed: vec3f) {}

fn add_to_glass_tally(index: u32, passed: vec3f) {}

fn glass_tallies_agree(index: u32, other: u32) -> bool {
    return true;
}

fn tallied_glass(index: u32, rays: u32) -> vec3f {
    return vec3(1.0);
}
