//! Which settings a search may move. It goes by their declarations, so a new filter or engine needs no change here.

use shadowlab_renderer::engines::LightKinds;
use shadowlab_renderer::{Settings, Shot};
use shadowlab_settings::{Entry, Role, Scale, Unit, entries, is_within, set};

pub struct Scope {
    pub lights: LightKinds,
    pub any_filter: bool,
    /// Whether trials are judged along a path.
    pub in_motion: bool,
    /// Paths of settings, or of groups.
    pub kept: Vec<String>,
}

impl Scope {
    /// All that can matter to a shot's lights in a still.
    pub fn everything(shot: &Shot) -> Self {
        Self { lights: LightKinds::of(&shot.lights), any_filter: true, in_motion: false, kept: Vec::new() }
    }

    /// A choice is kept too if something inside it is, since another would take that with it.
    pub fn is_kept(&self, path: &str) -> bool {
        self.kept.iter().any(|kept| is_within(path, kept) || is_within(kept, path))
    }

    pub fn is_open(&self, entry: &Entry) -> bool {
        let changes_filter = matches!(entry.path.as_str(), "method" | "filter" | "contact");
        let would_hide_error = matches!(entry.role, Some(Role::Opacity | Role::LightSize));
        let may_move = !entry.info.by_hand
            && !would_hide_error
            && entry.role != Some(Role::Glass)
            && (self.any_filter || !changes_filter);
        let has_effect = self.in_motion || entry.role != Some(Role::Temporal);
        may_move && has_effect && self.lights.include(entry.lights) && !self.is_kept(&entry.path)
    }
}

/// Whether anything is switched on that carries over from frame to frame.
pub fn needs_warm_up(settings: &Settings) -> bool {
    let is_on = |entry: &Entry| entry.alternatives.first() != Some(&entry.text);
    settings.has_history() || entries(settings).iter().any(|entry| entry.role == Some(Role::Temporal) && is_on(entry))
}

pub fn is_map_side(entry: &Entry) -> bool {
    is_discrete(entry) && entry.info.scale == Scale::PowerOfTwo && entry.info.unit == Unit::Texels
}

/// With the sides of some of their maps multiplied by a power of two, within their ranges. The shaders stay the same.
pub fn with_maps_scaled(settings: &Settings, scale: f64, is_scaled: impl Fn(&Entry) -> bool) -> Settings {
    let mut scaled = settings.clone();
    for entry in entries(settings).into_iter().filter(|entry| is_map_side(entry) && is_scaled(entry)) {
        let side = (entry.text.parse().unwrap_or(entry.info.min) * scale).clamp(entry.info.min, entry.info.max);
        _ = set(&mut scaled, &entry.path, &side.to_string());
    }
    scaled
}

/// Whether it has a list of values. Those are what cost time, and the other numbers must then be fitted to them.
pub fn is_discrete(entry: &Entry) -> bool {
    !entry.alternatives.is_empty()
}

/// The other values of a choice or a toggle, but for options that only the user picks.
pub fn other_options(entry: &Entry) -> impl Iterator<Item = &String> {
    let is_by_hand = |index: usize| entry.kind.options().get(index).is_some_and(|option| option.by_hand);
    let others = entry.alternatives.iter().enumerate().filter(|(_, value)| **value != entry.text);
    others.filter(move |(index, _)| !is_by_hand(*index)).map(|(_, value)| value)
}
