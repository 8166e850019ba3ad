//! Which settings a search may move. It goes by their declarations, so a new filter or engine needs no change here.

use shadowlab_renderer::Shot;
use shadowlab_renderer::engines::{LightKinds, is_light_size};
use shadowlab_settings::{Entry, Scale, Unit};

pub struct Scope {
    pub lights: LightKinds,
    pub any_filter: bool,
    /// Paths of settings, or of groups.
    pub kept: Vec<String>,
}

pub fn is_within(path: &str, group: &str) -> bool {
    path.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Scope {
    /// All that can matter to a shot's lights.
    pub fn everything(shot: &Shot) -> Self {
        Self { lights: LightKinds::of(&shot.lights), any_filter: true, kept: Vec::new() }
    }

    /// A choice is kept too if something inside it is, since another would take that with it.
    pub fn is_kept(&self, path: &str) -> bool {
        self.kept.iter().any(|kept| is_within(path, kept) || is_within(kept, path))
    }

    pub fn is_open(&self, Entry { path, .. }: &Entry) -> bool {
        let is_open = match path.as_str() {
            "filter" | "contact" => self.any_filter,
            // These are the user's to choose, or would only hide an error.
            "engine" | "engine.sun" | "engine.frame" => false,
            _ => !is_opacity(path) && !path.starts_with("savings.by_") && !is_light_size(path),
        };
        is_open && self.lights.use_setting(path) && !self.is_kept(path)
    }
}

/// Whether it says how dark a full shadow is.
pub fn is_opacity(path: &str) -> bool {
    path.ends_with(".intensity")
}

pub fn is_map_side(entry: &Entry) -> bool {
    is_discrete(entry) && entry.info.scale == Scale::PowerOfTwo && entry.info.unit == Unit::Texels
}

/// Whether it has a list of values. Those are what cost time, and the other numbers must then be fitted to them.
pub fn is_discrete(entry: &Entry) -> bool {
    !entry.alternatives.is_empty()
}

/// The other options of a choice. Distances by hand would suit one view alone, and a filter of one's own needs a file.
pub fn other_options(Entry { path, text, alternatives, .. }: &Entry) -> impl Iterator<Item = &String> {
    let is_by_hand =
        move |value: &str| ["manual", "custom"].contains(&value) || (path == "projection.fit" && value == "box");
    alternatives.iter().filter(move |value| *value != text && !is_by_hand(value))
}
