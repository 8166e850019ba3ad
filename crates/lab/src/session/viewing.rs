//! How the experiment is being looked at. None of this changes a shadow, and a preset keeps what changes the picture.

use glam::{DVec2, UVec2};
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::projection::Layout;
use shadowlab_renderer::{MapWindow, Settings};
use shadowlab_scene::Camera;
use shadowlab_settings::{Choice, Difference};

use super::framing::Framing;
use crate::live::{Orbit, Overlay};
use crate::path::Route;
use crate::{Comparison, Experiment, Presentation, Show, Side};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Scene,
    Map,
    Overlay,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Tab {
    Error,
    Inspector,
    Objects,
    Lights,
    Versus,
    Motion,
    Study,
    Passes,
}

/// The part of the light's map that is looked at.
#[derive(Clone, Copy, PartialEq)]
pub struct MapPane {
    /// Its pixels, as last laid out; `None` while it is hidden.
    pub size: Option<UVec2>,
    pub zoom: f64,
    pub centre: DVec2,
    /// The pixel under the pointer.
    pub pointed: Option<UVec2>,
    /// The light, the layout and the number of tiles that those two were for. The atlas is one sheet for all its lamps.
    pub subject: Option<(usize, Layout, usize)>,
}

impl MapPane {
    /// Shows the whole map.
    pub fn fit(&mut self) {
        (self.zoom, self.centre) = (1.0, DVec2::ZERO);
    }

    pub(super) fn window(&self) -> Option<MapWindow> {
        self.size.map(|size| MapWindow { size, zoom: self.zoom, centre: self.centre })
    }
}

/// Where the cascades are looked at from.
#[derive(Clone, Copy, PartialEq)]
pub struct OverlayPane {
    /// Its pixels, as last laid out; `None` while it is hidden.
    pub size: Option<UVec2>,
    pub from_outside: bool,
    pub orbit: Orbit,
}

impl OverlayPane {
    pub(super) fn overlay(&self) -> Option<Overlay> {
        self.size.map(|size| Overlay { size, outside: self.from_outside.then_some(self.orbit) })
    }
}

pub struct Viewing {
    pub show: Show,
    pub comparison: Comparison,
    /// Whether B is the side that is edited, examined and, in a flip, shown.
    pub on_b: bool,
    /// Whether B is on the left.
    pub b_first: bool,
    /// The share of the width that the left side has.
    pub wipe: f32,
    /// The place of the chosen light in the whole list.
    pub light: usize,
    /// Whether the picture is lit by that light alone. The others keep their maps and their figures.
    pub solo: bool,
    pub frozen: Option<Camera>,
    pub map: MapPane,
    pub overlay: OverlayPane,
    pub hovered: Option<UVec2>,
    pub pinned: Option<UVec2>,
    pub maximised: Option<Pane>,
    pub tab: Option<Tab>,
    pub playing: bool,
    /// Whether a paused frame is shown as it is in the run, with its history, and not as a still.
    pub is_in_run: bool,
    /// Whether studies go along the path. Until the user has said, they do unless only the scene is animated.
    pub judges_path: Option<bool>,
    pub measures: bool,
    /// The place of the lesson that is open, among all of them.
    pub lesson: Option<usize>,
    /// Whether the preset's note, and the offer to mend a scene with no floor, are still to be answered.
    pub shows_about: bool,
    pub offers_ground: bool,
    pub framing: Framing,
}

impl Default for Viewing {
    fn default() -> Self {
        Self {
            show: Show::Lit,
            comparison: Comparison::Off,
            on_b: false,
            b_first: false,
            wipe: 0.5,
            light: 0,
            solo: false,
            frozen: None,
            map: MapPane { size: None, zoom: 1.0, centre: DVec2::ZERO, pointed: None, subject: None },
            overlay: OverlayPane { size: None, from_outside: true, orbit: Orbit::default() },
            hovered: None,
            pinned: None,
            maximised: None,
            tab: Some(Tab::Error),
            playing: false,
            is_in_run: false,
            judges_path: None,
            measures: true,
            lesson: None,
            shows_about: false,
            offers_ground: true,
            framing: Framing::following(Comparison::Off, None),
        }
    }
}

impl Viewing {
    /// What a preset keeps of it.
    pub(super) fn presentation(&self, experiment: &Experiment) -> Presentation {
        Presentation {
            show: self.show,
            comparison: Some(self.comparison),
            on_b: self.on_b,
            b_first: self.b_first,
            wipe: self.wipe,
            light: self.light + 1,
            pixel: self.pinned,
            seen_at: self.framing.size.filter(|_| experiment.frame.is_none()),
            magnifier: self.framing.magnifier,
            frozen: self.frozen,
            playing: Some(self.playing),
            in_run: self.is_in_run,
        }
    }

    /// Looks at an experiment as it was saved, with nothing left over from the one before.
    pub(super) fn present(&mut self, experiment: &Experiment) {
        let presentation = experiment.presentation.unwrap_or_default();
        let Presentation { show, comparison, on_b, b_first, wipe, light, pixel, seen_at, magnifier, frozen, .. } =
            presentation;
        let usual = if experiment.versus.is_some() { Comparison::SideBySide } else { Comparison::Off };
        (self.show, self.comparison) = (show, comparison.unwrap_or(usual));
        (self.on_b, self.b_first, self.wipe) = (on_b && self.comparison != Comparison::Off, b_first, wipe);
        (self.light, self.pinned, self.frozen) = (light.saturating_sub(1), pixel, frozen);
        self.playing = presentation.playing.unwrap_or(experiment.route() != Route::Still);
        (self.is_in_run, self.judges_path) = (presentation.in_run, None);
        self.framing = Framing { seen_at, magnifier, ..Framing::following(self.comparison, self.framing.room) };
        self.solo = false;
        self.map.fit();
        self.overlay.orbit = Orbit::default();
        if pixel.is_some() {
            self.tab = Some(Tab::Inspector);
        } else if self.comparison.has_b() {
            self.tab = Some(Tab::Versus);
        }
    }

    /// Brings the size of the frame up to date.
    pub(super) fn refit(&mut self, experiment: &Experiment) {
        let Some(size) = self.framing.size_for(experiment) else { return };
        if let Some(old) = self.framing.size.replace(size).filter(|old| *old != size) {
            // The same numbers would be another point of a picture of another size.
            self.pinned = None;
            self.framing.magnifier.iter_mut().for_each(|magnifier| magnifier.centre *= size.as_vec2() / old.as_vec2());
        }
        [self.pinned, self.hovered] =
            [self.pinned, self.hovered].map(|pixel| pixel.filter(|pixel| pixel.cmplt(size).all()));
    }

    pub(super) fn examines_b(&self) -> bool {
        self.on_b && self.comparison.has_b()
    }

    /// What tells the examined side from the other, in the title of a pane; nothing while there is only one.
    pub fn examined(&self, experiment: &Experiment) -> &'static str {
        match &experiment.versus {
            Some(Side::Settings(_)) if self.comparison.has_b() => {
                if self.on_b {
                    " of B"
                } else {
                    " of A"
                }
            }
            _ => "",
        }
    }

    /// What the scene pane pictures, each with its caption.
    pub(super) fn sides(&self, experiment: &Experiment) -> Vec<(String, Side)> {
        let a = &experiment.settings;
        let captioned = |letter: &str, side: Side| {
            let name = side.settings().map_or("Ray-traced", Settings::title);
            (format!("{letter}{name}"), side)
        };
        match self.comparison {
            Comparison::Off => vec![captioned("", a.clone().into())],
            Comparison::Grid => with_each_filter(a).map(|settings| captioned("", settings.into())).collect(),
            _ => {
                let b = experiment.versus.clone().unwrap_or(Side::Reference);
                let [mut a_side, mut b_side] = [captioned("A · ", a.clone().into()), captioned("B · ", b.clone())];
                // Sides that share a filter are told apart by the first setting in which they differ.
                let first =
                    b.settings().filter(|b| b.title() == a.title()).and_then(|b| a.differences(b).into_iter().next());
                if let Some(Difference { path, a: Some(in_a), b: Some(in_b) }) = first {
                    (a_side.0, b_side.0) = (format!("A · {path} = {in_a}"), format!("B · {path} = {in_b}"));
                }
                vec![a_side, b_side]
            }
        }
    }
}

/// Some settings with each filter that can be drawn with them. The user's own is among those only if it is the one in use.
pub fn with_each_filter(settings: &Settings) -> impl Iterator<Item = Settings> {
    let with_filter = |index| {
        let mut other = settings.clone();
        other.filter.select(index);
        other
    };
    let is_rival = |other: &Settings| {
        settings.draws_own_maps() && other.check().is_ok() && !matches!(other.filter, Filter::Custom(_))
    };
    (0..settings.filter.options().len()).map(with_filter).filter(move |other| other == settings || is_rival(other))
}
