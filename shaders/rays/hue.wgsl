//!include lib/mask_store.wgsl
//!include rays/tally.wgsl

// The colour of what came through glass goes straight to the mask, and is not denoised.
fn store_hue_of_cell(cell: vec2i, passed: vec3f) {
    for (var at = 0u; at < STRIDE * STRIDE && HAS_GLASS; at++) {
        let pixel = vec2u(cell) * STRIDE + vec2(at % STRIDE, at / STRIDE);
        store_hue(job.place, min(pixel, frame.size - 1u), passed);
    }
}
