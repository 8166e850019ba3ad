// What is known of one pixel, in a scene with glass.

struct Tally {
    // As in `reference/opaque_tally.wgsl`.
    blocked: atomic<u32>,
    gap: atomic<u32>,
    // What glass takes from the ray to the light's centre, with ten bits for each colour.
    centre_loss: atomic<u32>,
    // The same in the same steps, summed over the rays to the disc that were not blocked.
    losses: array<atomic<u32>, 3>,
}

const WHOLE_LOSS = 1023u;

fn loss_of(passed: vec3f) -> vec3u {
    return vec3u(round(saturate(1.0 - passed) * f32(WHOLE_LOSS)));
}

fn centre_loss(index: u32) -> vec3u {
    return (vec3(atomicLoad(&tallies[index].centre_loss)) >> vec3(0u, 10u, 20u)) & vec3(WHOLE_LOSS);
}

fn disc_loss(index: u32) -> vec3u {
    return vec3(atomicLoad(&tallies[index].losses[0]), atomicLoad(&tallies[index].losses[1]), atomicLoad(&tallies[index].losses[2]));
}

// With what the ray to the centre lets through.
fn start_glass_tally(index: u32, passed: vec3f) {
    let loss = loss_of(passed);
    atomicStore(&tallies[index].centre_loss, loss.r | (loss.g << 10u) | (loss.b << 20u));
    for (var colour = 0; colour < 3; colour++) {
        atomicStore(&tallies[index].losses[colour], 0u);
    }
}

fn add_to_glass_tally(index: u32, passed: vec3f) {
    let loss = loss_of(passed);
    for (var colour = 0; colour < 3 && any(loss != vec3(0u)); colour++) {
        atomicAdd(&tallies[index].losses[colour], loss[colour]);
    }
}

// Whether every ray of another pixel's first round lost what this one's centre does.
fn glass_tallies_agree(index: u32, other: u32) -> bool {
    return all(centre_loss(other) == centre_loss(index)) && all(disc_loss(other) == RAYS_EACH_ROUND * centre_loss(index));
}

// The mean that glass lets through, of so many unblocked rays over the disc, or with none of the ray to the centre.
fn tallied_glass(index: u32, rays: u32) -> vec3f {
    return 1.0 - vec3f(select(disc_loss(index), centre_loss(index), rays == 0u)) / f32(WHOLE_LOSS * max(rays, 1u));
}
