// The weights of a filter that has a `kernel` setting. They are not normalised.

const WIDTH = select(KERNEL_WIDTH, 1u, KERNEL_SHAPE_IS_BILINEAR);

fn tap_weight(offset: f32) -> f32 {
    let sigma = select(f32(WIDTH + 1u) / 6.0, settings.kernel_sigma, settings.kernel_sigma > 0.0);
    let weight = select(1.0, exp(-0.5 * offset * offset / (sigma * sigma)), KERNEL_SHAPE_IS_GAUSSIAN);
    return select(0.0, weight, abs(offset) <= f32(WIDTH / 2u));
}
