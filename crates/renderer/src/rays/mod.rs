//! Traced shadows. They read the surface and write a mask, as maps do. A hybrid starts from the mask that its map has made.

mod passes;
mod picture;

pub use passes::{Effort, Tallies};
pub(crate) use passes::{Traced, Tracing};
pub use picture::{EFFORT_COLOURS, GAP_COLOURS, RayPicture};
use shadowlab_settings::settings;

#[settings]
#[derive(Copy)]
pub enum Method {
    /// Depth is drawn from the light, and filtered.
    Maps,
    /// Rays are traced from each pixel, in compute shaders. Hardware for ray tracing would be quicker.
    Rays(Rays),
    /// The map settles the pixels that are plainly lit or dark, and rays are traced from the rest.
    Hybrid(Rays),
}

#[settings]
#[derive(Copy)]
pub struct Rays {
    /// The rays for each pixel of a penumbra, besides the one that finds it.
    #[setting(default = 8, range = 1..=32, label = "Rays")]
    pub count: u32,
    /// Which pixels rays are traced from.
    #[setting(default = RayResolution::Full)]
    pub resolution: RayResolution,
    /// Averages pixels of the same surface, over a part of their penumbra's width. Switch it off to see what it is worth.
    #[setting(default = true, label = "Denoiser")]
    pub denoises: bool,
    /// Traces no more where all the pixels round one agree, and less where a penumbra is wide. Off, every pixel gets every ray.
    #[setting(default = true, advanced, by_hand)]
    pub leaves_early: bool,
}

#[settings]
pub enum RayResolution {
    /// All of them.
    Full,
    /// One in four. The others are interpolated, which blurs sharp edges.
    Half,
}

impl Method {
    pub fn rays(&self) -> Option<Rays> {
        match *self {
            Self::Maps => None,
            Self::Rays(rays) | Self::Hybrid(rays) => Some(rays),
        }
    }

    pub fn draws_maps(&self) -> bool {
        !matches!(self, Self::Rays(_))
    }
}
