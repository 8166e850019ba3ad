//! Recording a path as the user flies it. The waits before the first move and after the last are left out.

use shadowlab_renderer::Shot;

use crate::path::{Key, MotionPath, Recording};
use crate::{Error, Result};

pub struct Recorder {
    name: String,
    /// `None` until something has moved.
    recording: Option<Recording>,
    /// The latest key, and the moment of the scene's animation at it.
    last: Option<(Key, f64)>,
}

impl Recorder {
    pub(super) fn new(name: String) -> Self {
        Self { name, recording: None, last: None }
    }

    /// Since the first move.
    pub fn seconds(&self) -> Option<f64> {
        self.recording.as_ref().map(Recording::duration)
    }

    pub(super) fn is_full(&self) -> bool {
        self.recording.as_ref().is_some_and(Recording::is_full)
    }

    pub(super) fn note(&mut self, now: f64, shot: &Shot) {
        let key = Key::of(now, shot);
        let has_moved = |(last, _): &(Key, f64)| Key { time: now, ..*last } != key;
        if let Some((last, moment)) = self.last.replace((key, shot.time)).filter(has_moved) {
            let recording = self.recording.get_or_insert_with(|| Recording::new(&self.name, moment));
            // The key before a move ends the wait that came before it.
            recording.add(last);
            recording.add(key);
        }
    }

    pub(super) fn finish(self) -> Result<MotionPath> {
        let nothing = || Error::Request("Nothing was recorded, since neither the camera nor the sun moved.".into());
        self.recording.ok_or_else(nothing)?.finish()
    }
}
