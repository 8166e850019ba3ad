//! What a setting does not do for one shot, and what else the engine's shadows depend on there.

use shadowlab_scene::Camera;

use super::rounded;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    /// The setting, or the group of them, that it is about.
    pub path: &'static str,
    /// One or two sentences, in the engine's own terms.
    pub text: String,
    /// Whether no value of that setting changes the picture.
    pub is_idle: bool,
}

impl Remark {
    pub(super) fn new(path: &'static str, text: impl Into<String>) -> Self {
        Self { path, text: text.into(), is_idle: false }
    }

    pub(super) fn idle(path: &'static str, text: impl Into<String>) -> Self {
        Self { is_idle: true, ..Self::new(path, text) }
    }
}

/// A camera's near or far plane, in an engine that fits its cascades to those.
#[derive(Debug, Clone, Copy)]
pub(super) struct ClipPlane {
    pub depth: f64,
    /// Whether it is the engine's default, standing in for an automatic one.
    pub is_default: bool,
}

impl ClipPlane {
    pub fn both(camera: &Camera, [near, far]: [f64; 2]) -> [Self; 2] {
        [(camera.near, near), (camera.far, far)]
            .map(|(given, default)| Self { depth: given.unwrap_or(default), is_default: given.is_none() })
    }

    pub fn as_near(self) -> Remark {
        Remark::new("camera.near", format!("Cascades are measured from the camera's near plane, at {self}."))
    }

    /// `path` is the setting whose place it takes.
    pub fn as_far(self, path: &'static str) -> Remark {
        Remark::new(path, format!("Shadows end at the camera's far plane, at {self}. Nearer is sharper."))
    }
}

impl std::fmt::Display for ClipPlane {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(to, "{}{} m", if self.is_default { "its default of " } else { "" }, rounded(self.depth))
    }
}
