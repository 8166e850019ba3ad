//! A path in the making, while the user flies it.

use super::{Key, MotionPath};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    name: String,
    animation_from: f64,
    keys: Vec<Key>,
}

impl Recording {
    /// Sixty to a second are plenty, however quickly a window draws.
    const LEAST_GAP: f64 = 1.0 / 64.0;
    /// A preset has room for six keys to a second of this.
    pub const MOST_SECONDS: f64 = 600.0;

    /// It starts at a moment of the scene's animation.
    pub fn new(name: &str, animation_from: f64) -> Self {
        Self { name: name.into(), animation_from, keys: Vec::new() }
    }

    /// A key that comes too soon after the last, or once it is full, is passed over.
    pub fn add(&mut self, key: Key) {
        if !self.is_full() && self.keys.last().is_none_or(|last| key.time >= last.time + Self::LEAST_GAP) {
            self.keys.push(key);
        }
    }

    pub fn duration(&self) -> f64 {
        self.keys.first().zip(self.keys.last()).map_or(0.0, |(first, last)| last.time - first.time)
    }

    pub fn is_full(&self) -> bool {
        self.duration() >= Self::MOST_SECONDS
    }

    /// A sun that never moved is left out, so that it stays the user's to place.
    pub fn finish(mut self) -> Result<MotionPath> {
        let suns = || self.keys.iter().map(|key| key.sun);
        if suns().any(|sun| sun.is_none()) || suns().all(|sun| sun == self.keys[0].sun) {
            self.keys.iter_mut().for_each(|key| key.sun = None);
        }
        let path = MotionPath::new(&self.name, self.keys)
            .map_err(|cause| Error::Request(format!("the recording is no path: {cause}")))?;
        Ok(MotionPath { animation_from: self.animation_from, ..path.thinned_to(usize::MAX).0 })
    }
}
