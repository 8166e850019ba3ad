//!include passes/visibility.wgsl
//!include lib/lattice.wgsl
// The look-up again, for the pixels that the lattice could not serve.

struct PutOff {
    groups: vec3u,
    count: u32,
    pixels: array<u32>,
}

@group(3) @binding(0) var<storage> put_off: PutOff;

@compute @workgroup_size(64)
fn look_up_rest(@builtin(global_invocation_id) id: vec3u) {
    let count = min(put_off.count, arrayLength(&put_off.pixels));
    // Threads past the end do the last pixel again.
    var at = id.x;
    loop {
        let word = put_off.pixels[min(at, count - 1u)];
        look_up_pixel(vec2(word & 0xffffu, word >> 16u));
        at += 64u * MOST_GROUPS;
        if at >= count {
            break;
        }
    }
}
