//! How the experiment is being looked at. None of this changes a shadow, and a preset keeps what changes the picture.

use glam::{DVec2, UVec2};
pub use shadowlab_lab::Comparison;
use shadowlab_lab::live::Orbit;
use shadowlab_lab::{Experiment, Presentation, Show, Side};
use shadowlab_renderer::Settings;
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::projection::Layout;
use shadowlab_scene::Camera;
use shadowlab_settings::{Choice, Difference, differences};

use crate::framing::Framing;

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
    Versus,
    Study,
    Passes,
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
    pub light: usize,
    pub frozen: Option<Camera>,
    pub map_zoom: f64,
    pub map_centre: DVec2,
    /// The light, the layout and the number of tiles that those two were for.
    pub map_subject: Option<(usize, Layout, usize)>,
    pub orbit: Orbit,
    pub from_outside: bool,
    pub hovered: Option<UVec2>,
    pub pinned: Option<UVec2>,
    pub maximised: Option<Pane>,
    pub tab: Option<Tab>,
    pub playing: bool,
    pub measures: bool,
    /// The place of the lesson that is open, among all of them.
    pub lesson: Option<usize>,
    pub shows_about: bool,
    pub shows_help: bool,
    pub shows_code: bool,
    pub offers_draft: bool,
    pub offers_ground: bool,
    /// What is searched for among the settings, and among the objects.
    pub setting_query: String,
    pub object_query: String,
    pub framing: Framing,
    /// The pixels of the other panes, as last laid out; `None` while one is hidden.
    pub map_size: Option<UVec2>,
    pub overlay_size: Option<UVec2>,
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
            frozen: None,
            map_zoom: 1.0,
            map_centre: DVec2::ZERO,
            map_subject: None,
            orbit: Orbit::default(),
            from_outside: true,
            hovered: None,
            pinned: None,
            maximised: None,
            tab: Some(Tab::Error),
            playing: false,
            measures: true,
            lesson: None,
            shows_about: false,
            shows_help: false,
            shows_code: false,
            offers_draft: true,
            offers_ground: true,
            setting_query: String::new(),
            object_query: String::new(),
            framing: Framing::following(Comparison::Off, None),
            map_size: None,
            overlay_size: None,
        }
    }
}

impl Viewing {
    /// What a preset keeps of it.
    pub fn presentation(&self, experiment: &Experiment) -> Presentation {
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
        }
    }

    /// Looks at an experiment as it was saved, with nothing left over from the one before.
    pub fn present(&mut self, experiment: &Experiment) {
        let Presentation { show, comparison, on_b, b_first, wipe, light, pixel, seen_at, magnifier, frozen, playing } =
            experiment.presentation.unwrap_or_default();
        let usual = if experiment.versus.is_some() { Comparison::SideBySide } else { Comparison::Off };
        (self.show, self.comparison) = (show, comparison.unwrap_or(usual));
        (self.on_b, self.b_first, self.wipe) = (on_b, b_first, wipe);
        (self.light, self.pinned, self.frozen) = (light.saturating_sub(1), pixel, frozen);
        self.playing = playing.unwrap_or(experiment.staging.motion.moves());
        self.framing = Framing { seen_at, magnifier, ..Framing::following(self.comparison, self.framing.room) };
        (self.map_zoom, self.map_centre, self.orbit) = (1.0, DVec2::ZERO, Orbit::default());
        if pixel.is_some() {
            self.tab = Some(Tab::Inspector);
        } else if self.comparison.has_b() {
            self.tab = Some(Tab::Versus);
        }
    }

    /// Brings the size of the frame up to date, and returns it.
    pub fn refit(&mut self, experiment: &Experiment) -> Option<UVec2> {
        let size = self.framing.size_for(experiment)?;
        if let Some(old) = self.framing.size.replace(size).filter(|old| *old != size) {
            // The same numbers would be another point of a picture of another size.
            self.pinned = None;
            self.framing.magnifier.iter_mut().for_each(|magnifier| magnifier.centre *= size.as_vec2() / old.as_vec2());
        }
        [self.pinned, self.hovered] =
            [self.pinned, self.hovered].map(|pixel| pixel.filter(|pixel| pixel.cmplt(size).all()));
        Some(size)
    }

    /// The settings that the panel edits.
    pub fn edited<'a>(&self, experiment: &'a mut Experiment) -> &'a mut Settings {
        match &mut experiment.versus {
            Some(Side::Settings(b)) if self.on_b && self.comparison.has_b() => b,
            _ => &mut experiment.settings,
        }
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
    pub fn sides(&self, experiment: &Experiment) -> Vec<(String, Side)> {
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
                    b.settings().filter(|b| b.title() == a.title()).and_then(|b| differences(a, b).into_iter().next());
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
    let is_rival =
        |other: &Settings| settings.is_general() && other.check().is_ok() && !matches!(other.filter, Filter::Custom(_));
    (0..settings.filter.options().len()).map(with_filter).filter(move |other| other == settings || is_rival(other))
}
