//! The answer to a request: its pictures, and the figures that have been measured so far.

use std::sync::Arc;

use glam::{DVec3, UVec2};
use shadowlab_renderer::gpu::Timings;
use shadowlab_renderer::projection::{Layout, MapView};
use shadowlab_renderer::{AtlasSheet, MapTile, MapWindow};

use super::{Outline, OverlayImage, Picture, Request};
use crate::study::Advice;
use crate::{Cause, Inspection, LightFigures, Score};

/// All that is known so far. A picture stays equal to itself for as long as it is unchanged.
#[derive(Clone)]
pub struct Output {
    pub request: Request,
    pub sides: Vec<(Picture, Option<Figures>)>,
    /// Of the examined settings.
    pub figures: Figures,
    pub difference: Option<Picture>,
    pub layers: Layers,
    pub map: Option<MapImage>,
    pub overlay: Option<OverlayImage>,
    pub outlines: Vec<Outline>,
    pub hovered: Option<Arc<Inspection>>,
    pub pinned: Option<Arc<Inspection>>,
    /// The other lights whose shadows are wrong at the pinned pixel.
    pub also_wrong: Vec<usize>,
    pub truth_progress: f32,
    /// While the run is being replayed from its start, the share that has been.
    pub replay_progress: Option<f32>,
    /// On the examined settings, in this one view.
    pub advice: Advising,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Advising {
    Waiting,
    /// The share of the search that is done.
    Searching(f32),
    Done(Arc<Advice>),
    NothingToScore,
}

/// What came before a frame, which its shadows and their time may depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Past {
    /// Nothing: it is drawn afresh, as a script draws it.
    None,
    /// The frames that were shown while the view moved.
    Shown,
    /// Those of its lead-in, from this one on. From 0, it is just as in the run.
    ReplayedFrom(u32),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figures {
    pub past: Past,
    /// Of the shadows' own passes: the median run so far of a still, and the only one of a frame with a past.
    pub timings: Timings,
    /// Of the maps' layers, those that the frame kept from the one before and did not draw.
    pub kept_share: f64,
    /// Of all lights.
    pub memory_bytes: u64,
    /// What each has to itself.
    pub bytes_of_each_light: Vec<u64>,
    /// In the order of the shot's lights.
    pub lights: Vec<LightFigures>,
    /// Of all lights, as a comparison scores them. It is `None` until some truth has been traced, and if none reaches
    /// anything in view.
    pub overall: Option<Score>,
    /// The same of the examined light.
    pub score: Option<Score>,
    pub has_nothing_to_score: bool,
    pub flip: Option<f64>,
    /// Of all lights, each by its share.
    pub shimmer: Option<f64>,
}

impl Figures {
    /// Of all lights.
    pub fn error_text(&self) -> String {
        let unknown = if self.has_nothing_to_score { "–" } else { "…" };
        self.overall.map_or(unknown.into(), |score| crate::units::percent(score.error))
    }

    /// Of all lights, once those that have been diagnosed hold most of the error.
    pub fn main_cause(&self) -> Option<Cause> {
        self.overall.filter(|score| score.undiagnosed <= 0.5 * score.error)?.main_cause()
    }
}

/// The layers of the examined light's map.
#[derive(Debug, Clone)]
pub struct Layers {
    pub layout: Layout,
    /// Whether they are the levels of a virtual map.
    pub paged: bool,
    /// Whether the light has rays. With rays alone, it has no views.
    pub is_traced: bool,
    pub views: Vec<MapView>,
    pub origin: DVec3,
}

impl Layers {
    pub fn is_only_traced(&self) -> bool {
        self.is_traced && self.views.is_empty()
    }
}

#[derive(Clone)]
pub struct MapImage {
    pub window: MapWindow,
    pub image: Picture,
    /// The pixel that is pointed at, and the number behind it.
    pub reading: Option<(UVec2, f32)>,
    pub tiles: Vec<MapTile>,
    pub atlas: Option<AtlasSheet>,
}

impl MapImage {
    /// The pixels that span the unit of [`MapWindow::centre`].
    pub fn unit(&self) -> f32 {
        self.atlas.as_ref().map(|atlas| &atlas.place).or(self.tiles.first()).map_or(1.0, |tile| tile.side)
    }
}
