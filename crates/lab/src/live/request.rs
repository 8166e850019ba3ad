//! What is asked for: a view, the settings to draw it with, and which pictures and figures are wanted.

use glam::UVec2;
use shadowlab_renderer::{Look, MapWindow, Settings, Shot};
use shadowlab_scene::{Camera, LightName};

use super::{LeadIn, Overlay};
use crate::{Show, Side};

#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub shot: Shot,
    pub look: Look,
    /// The settings whose map, overlay and pixels are examined.
    pub settings: Settings,
    /// What to picture.
    pub sides: Vec<Side>,
    pub show: Show,
    /// Whether to picture the difference of the first two sides as well.
    pub difference: bool,
    pub light: usize,
    /// The camera that the maps stay planned for.
    pub frozen: Option<Camera>,
    pub map: Option<MapWindow>,
    /// The pixel of the map's picture whose number is wanted.
    pub map_pixel: Option<UVec2>,
    pub overlay: Option<Overlay>,
    pub hovered: Option<UVec2>,
    pub pinned: Option<UVec2>,
    /// Whether to trace the truth and score against it.
    pub measures: bool,
    /// Whether to look for advice once that is done.
    pub advises: bool,
    /// Whether to time each light by itself.
    pub times_lights: bool,
    /// While things move, each frame follows on from the last. At rest it is drawn afresh, as a script would draw it.
    pub is_moving: bool,
    /// With one, it is not drawn afresh, but as it is after these frames. The last of them is its shot.
    pub lead_in: Option<LeadIn>,
    /// Whether it only stands in for the real thing while the view is dragged.
    pub is_sketch: bool,
}

impl Request {
    /// That of the examined light.
    pub fn light_name(&self) -> LightName {
        self.shot.lights.get(self.light).map(|light| light.name).unwrap_or_default()
    }

    pub(super) fn needs_truth(&self) -> bool {
        self.show.needs_truth() || self.sides.contains(&Side::Reference)
    }

    /// The examined settings first, and each of the others once.
    pub(super) fn all_settings(&self) -> Vec<&Settings> {
        let mut all = vec![&self.settings];
        for settings in self.sides.iter().filter_map(Side::settings) {
            if !all.contains(&settings) {
                all.push(settings);
            }
        }
        all
    }

    /// The place of a side among [`Self::all_settings`]; `None` for the ray tracer.
    pub(super) fn place_of(&self, side: &Side) -> Option<usize> {
        self.all_settings().iter().position(|settings| Some(*settings) == side.settings())
    }

    /// Whether the two differ only in what is pictured, and not in what is measured.
    pub fn has_figures_of(&self, other: &Self) -> bool {
        (&self.shot, &self.settings, &self.sides, self.light, self.frozen, &self.lead_in)
            == (&other.shot, &other.settings, &other.sides, other.light, other.frozen, &other.lead_in)
    }
}
