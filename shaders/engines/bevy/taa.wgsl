//!include lib/reproject.wgsl
// What Bevy's temporal anti-aliasing does to a shadow. It has no test of depth: history is held within one standard
// deviation of the nine nearest pixels (Salvi, "An Excursion in Temporal Supersampling", 2016).

// The share of the fresh frame at a pixel that moves, and at one that has stood still for a few frames.
const MOVING_SHARE = 0.1;
const STILL_SHARE = 0.015;

fn blended(surface: Surface, fresh: Neighbourhood, earlier: Reprojected) -> f32 {
    let deviation = sqrt(max(fresh.mean_square - fresh.mean * fresh.mean, 0.0));
    let history = clamp(cubic_history(earlier), fresh.mean - deviation, fresh.mean + deviation);
    let is_still = all(abs(earlier.place - vec2f(surface.pixel) - 0.5) < vec2(0.01));
    return mix(history, fresh.own, select(MOVING_SHARE, STILL_SHARE, is_still));
}
