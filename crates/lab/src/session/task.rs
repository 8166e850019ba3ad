//! Work that takes a while, as whoever waits for it sees it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

#[derive(Default)]
pub struct Task {
    /// The label of its progress bar.
    pub doing: String,
    /// The bits of an `f32`.
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Task {
    pub(super) fn new(doing: String) -> Arc<Self> {
        Arc::new(Self { doing, ..Self::default() })
    }

    /// How much of it is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// It breaks once the task has been cancelled.
    pub(super) fn report(&self, share: f32) -> ControlFlow<()> {
        self.share.store(share.to_bits(), Ordering::Relaxed);
        if self.is_cancelled.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
