//! Shadow mapping on wgpu, with no window.
//!
//! A frame is `pose → surface → plan → cull → maps → prefilter → mask → shade`. Each step is a function that takes
//! [`gpu::Commands`] and returns what it drew; [`draw_frame`] calls them in order. Every technique turns the same
//! [`Surface`] into the same thing, a [`Mask`] of visibility, and shading knows no technique.
//!
//! ```no_run
//! use shadowlab_renderer::{Look, Settings, Shot, Stage, draw_frame, gpu::Gpu};
//!
//! let gpu = Gpu::open(None)?;
//! let scene = shadowlab_scene::BUILT_IN[0].build();
//! let mut stage = Stage::new(&gpu, scene.into())?;
//! let shot = Shot::of(stage.scene(), [1280, 720].into());
//! let (picture, timings) = gpu.run(|commands| draw_frame(commands, &mut stage, &shot, Some(&Settings::default()), &Look::default()))?;
//! gpu.read_picture(&picture)?.save("shadows.png")?;
//! println!("{:.2} ms", timings.total_ms);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod engines;
mod error;
pub mod gpu;
mod history;
mod ideal;
mod maps;
mod overrides;
mod rays;
mod settings;
mod shadows;
mod stage;
mod surface;
mod temporal;

pub use error::{Error, Result};
pub use history::History;
pub use ideal::{Ideal, Idealised};
pub use maps::{
    Arrangement, AtlasSheet, AtlasTile, Contact, ContactMarch, DENSITY_COLOURS, GlassShadows, Keeping, KeptCascades,
    LAYER_COLOURS, MAP_MEMORY_LIMIT, MapPicture, MapTile, MapWindow, Savings, ShadowMap, Tint, bias, filters,
    projection, tint,
};
pub use overrides::{CASTS, INHERIT, LightOverrides, Overrides};
pub use rays::{EFFORT_COLOURS, Effort, GAP_COLOURS, Method, RayPicture, RayResolution, Rays, Tallies};
pub use settings::Settings;
pub use shadows::{Shadows, TalliedMask};
pub use stage::{DistanceFog, Fog, Sector, SectorKind, Shot, Stage, Trees};
pub use surface::{LayerIndex, Look, Mask, MaskDepth, MaskPlace, Motion, Region, Surface, shade};
pub use temporal::{Averaging, Rejection, Temporal};

/// Draws a whole frame, with or without shadows, and returns its picture.
pub fn draw_frame(
    commands: &mut gpu::Commands,
    stage: &mut Stage,
    shot: &Shot,
    settings: Option<&Settings>,
    look: &Look,
) -> Result<gpu::Texture> {
    stage.pose(commands, shot);
    let surface = Surface::draw(commands, stage, shot)?;
    let shadows = settings.map(|settings| Shadows::draw(commands, stage, &surface, settings)).transpose()?;
    let mask = shadows.map(|shadows| shadows.look_up(commands, &surface));
    Ok(shade(commands, &surface, mask.as_ref(), look))
}
