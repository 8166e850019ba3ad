//! What turns a run of masks into a steady one. It reads only masks, so it works with every filter.

mod blend;
mod lead;

pub(crate) use blend::{Blend, EarlierMask, blend};
pub(crate) use lead::Lead;
use shadowlab_settings::settings;

#[settings]
#[derive(Copy)]
pub enum Temporal {
    /// Each frame stands alone.
    Off,
    /// In motion, each frame is averaged with what the same points showed before.
    History(Averaging),
}

#[settings]
#[derive(Copy)]
pub struct Averaging {
    /// The most frames that are averaged.
    #[setting(default = 16.0, range = 1.0..=64.0, scale = Logarithmic)]
    pub frames: f64,
    /// When history is not trusted.
    #[setting(default = Rejection::Motion, by_hand)]
    pub rejection: Rejection,
    /// How far a sharp edge may be blurred as the camera moves. More averages away more noise.
    #[setting(default = 1.0, range = 0.05..=20.0, scale = Logarithmic, unit = Times, advanced, when = self.rejection == Rejection::Motion)]
    pub blur: f64,
}

#[settings]
pub enum Rejection {
    /// Only where another surface was seen. Whatever moves leaves a ghost.
    Depth,
    /// Also where it is outside the range of the nine nearest pixels. Soft shadows still lag.
    Clamp,
    /// Also by how fast the light moves, under whatever moves, and at edges that the camera's move would blur.
    Motion,
}

/// How masks are averaged.
#[derive(Clone, Copy)]
pub(crate) enum TemporalFilter {
    Own(Averaging),
    /// An engine's anti-aliasing, by the file that has its `blended`.
    Engine(&'static str),
}
