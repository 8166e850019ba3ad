//! What a temporal filter asks of one light in one frame.
//!
//! Under a light that moves, an average shows where the shadows were. So it is kept short, and each frame is drawn with
//! the light as far ahead as the average lags.

use shadowlab_scene::{Emitter, Light};

use super::{Rejection, TemporalFilter};

/// The share of its own radius that a light may travel in the frames that are averaged. Penumbras are then about a
/// seventh wider along its way.
const TRAVEL: f64 = 0.27;
/// In radians. No sun counts as smaller, since a map's texels blur its shadows by about as much.
const LEAST_SPREAD: f64 = 0.002;

/// One light's part in averaging a frame.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub before: Light,
    /// What to draw the frame with.
    pub ahead: Light,
    /// The most that may be averaged.
    pub frames: f64,
}

impl TemporalFilter {
    /// The average of n frames is h += (x − h) / n. For it to follow a steady move with no lag, x must be n − 1 steps
    /// ahead.
    pub(crate) fn lead(self, frame_index: u32, before: &Light, light: &Light) -> Lead {
        let mut lead = Lead { before: *before, ahead: *light, frames: 1.0 };
        let Self::Own(averaging) = self else { return lead };
        let most = averaging.frames.min(f64::from(frame_index) + 1.0);
        if averaging.rejection != Rejection::Motion || before.emitter == light.emitter {
            return Lead { frames: most, ..lead };
        }
        let frames = |radius: f64, step: f64| (1.0 + TRAVEL * radius / step.max(f64::MIN_POSITIVE)).min(most);
        // A light that has changed its size or kind starts afresh.
        match (&before.emitter, &mut lead.ahead.emitter) {
            (Emitter::Sun(before), Emitter::Sun(sun)) if before.size == sun.size => {
                let step = sun.to_light() - before.to_light();
                lead.frames = frames(sun.spread().hypot(LEAST_SPREAD), step.length());
                sun.direction = -(sun.to_light() + step * (lead.frames - 1.0));
            }
            (before, now) => {
                let bulbs = before.bulb().zip(now.bulb_mut());
                if let Some((before, bulb)) = bulbs.filter(|(before, bulb)| before.radius == bulb.radius) {
                    let step = bulb.position - before.position;
                    lead.frames = frames(bulb.radius, step.length());
                    bulb.position += step * (lead.frames - 1.0);
                }
            }
        }
        lead
    }

    /// New noise helps only where it is averaged. Under what moves it is not, and would boil.
    pub(crate) fn turns_noise(self, casters_move: bool) -> bool {
        matches!(self, Self::Own(averaging) if averaging.rejection != Rejection::Motion || !casters_move)
    }
}

#[cfg(test)]
mod tests {
    use shadowlab_scene::Sun;

    use super::*;
    use crate::Averaging;

    #[test]
    fn the_average_of_led_suns_is_the_true_sun_at_any_speed() {
        let filter = TemporalFilter::Own(Averaging::default());
        for degrees_each_frame in [0.0, 0.001, 0.03, 2.0] {
            let sun = |frame: u32| Sun::default().placed_at(20.0, 10.0 + degrees_each_frame * f64::from(frame));
            let mut average = 10.0;
            for frame in 1..30 {
                let Lead { ahead, frames, .. } = filter.lead(frame, &sun(frame - 1).into(), &sun(frame).into());
                let Emitter::Sun(ahead) = ahead.emitter else { panic!("a sun stays a sun") };
                average += (ahead.azimuth_and_elevation().1 - average) / frames;
                let lag = sun(frame).azimuth_and_elevation().1 - average;
                assert!(lag.abs() < 1e-3, "{lag}° at {degrees_each_frame}° a frame");
            }
        }
    }
}
