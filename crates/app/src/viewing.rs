//! How the experiment is being looked at. None of this is in a preset, or changes a shadow.

use glam::{DVec2, UVec2};
use shadowlab_lab::live::Orbit;
use shadowlab_lab::{Experiment, Show, Side};
use shadowlab_renderer::Settings;
use shadowlab_renderer::filters::Filter;
use shadowlab_scene::Camera;
use shadowlab_settings::{Choice, Difference, differences, settings};

#[settings]
pub enum Comparison {
    /// One set of settings.
    Off,
    /// A on the left of a line that can be dragged, and B on its right.
    Wipe,
    /// Two pictures from one camera; one above the other if the pane is narrow.
    SideBySide,
    /// One at a time. Space flips between them.
    Flip,
    /// Orange where A is lighter, and blue where it is darker.
    Difference,
    /// Every filter at once, with A's bias and projection.
    #[setting(label = "Every filter")]
    Grid,
}

impl Comparison {
    pub fn has_b(self) -> bool {
        !matches!(self, Self::Off | Self::Grid)
    }
}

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
    /// The pixels of each pane, as last laid out; `None` while it is hidden.
    pub scene_size: Option<UVec2>,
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
            scene_size: None,
            map_size: None,
            overlay_size: None,
        }
    }
}

impl Viewing {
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
