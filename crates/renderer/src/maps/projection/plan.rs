//! What every projection comes down to.

use shadowlab_settings::settings;

use super::samples::Fitting;
use super::{Border, LampAtlas, MapView};
use crate::maps::precision::Precision;

/// How a point finds its layer.
#[settings]
pub enum Layout {
    /// By its distance from the camera.
    ByDepth,
    /// The first layer that holds it.
    ByMap,
    /// By the cube face that its direction from the light falls on.
    Cube,
}

#[derive(Clone)]
pub(crate) struct Plan {
    pub views: Views,
    pub layout: Layout,
    pub border: Border,
    /// The side of the texture, which is that of the largest layer.
    pub size: u32,
    /// How many times as long as the settings say that side has been made, since the map is likely to be kept.
    pub enlargement: f64,
    pub precision: Precision,
    /// Whether layers give way to each other by a smoothstep, and not in a straight line.
    pub eases: bool,
    /// Whether a layer that does not hold a point counts as lit in a blend, and is not left out of it.
    pub blends_to_lit: bool,
    /// Whether it is a cube with no margins, whose filter finds the face of each tap.
    pub seamless_cube: bool,
    /// Whether every view is orthographic.
    pub parallel: bool,
    /// Whether the layers are kept as pages in one pool.
    pub paged: bool,
    /// The atlas that its views are cut down for and packed into, by the GPU.
    pub atlas: Option<LampAtlas>,
}

#[derive(Clone)]
pub(crate) enum Views {
    Planned(Vec<MapView>),
    FromSamples(Fitting),
}

impl Plan {
    /// Views with hard borders, in a texture that holds the largest.
    pub fn of(views: Vec<MapView>, layout: Layout, precision: Precision) -> Self {
        Self {
            size: views.iter().map(|view| view.size as u32).fold(1, u32::max),
            parallel: views.iter().all(MapView::is_parallel),
            views: Views::Planned(views),
            layout,
            border: Border::Hard,
            enlargement: 1.0,
            precision,
            eases: false,
            blends_to_lit: false,
            seamless_cube: false,
            paged: false,
            atlas: None,
        }
    }

    /// Its views, unless the GPU fits them or amends them.
    pub fn fixed_views(&self) -> Option<&[MapView]> {
        match &self.views {
            Views::Planned(views) if !self.paged => Some(views),
            _ => None,
        }
    }

    pub fn layer_count(&self) -> u32 {
        match &self.views {
            Views::Planned(views) => views.len() as u32,
            Views::FromSamples(fitting) => fitting.count,
        }
    }
}
