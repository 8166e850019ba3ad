//! The truth at the probes of a path's frames. It is nearly all that scoring one costs, and no setting changes it.

use std::collections::HashMap;

use shadowlab_renderer::Shot;

use super::flicker::{Masked, Probe, ProbedTruth};
use crate::{Result, Workbench};

/// Of one scene. Frames that it has no room for are traced each time, and the default has none.
#[derive(Default)]
pub(crate) struct KnownTruths {
    /// A frame has several in a sweep of the camera or a light.
    frames: HashMap<u32, Vec<Known>>,
    /// In probes.
    room: usize,
}

struct Known {
    /// Of the frame, and of the one before it.
    shots: (Shot, Option<Shot>),
    truths: Vec<ProbedTruth>,
}

impl KnownTruths {
    /// A thousand frames of one light.
    const MOST_BYTES: usize = 64 << 20;

    pub fn with_room() -> Self {
        Self { room: Self::MOST_BYTES / size_of::<ProbedTruth>(), ..Self::default() }
    }

    pub(super) async fn at(
        &mut self,
        bench: &mut Workbench,
        index: u32,
        probes: &[Probe],
        frame: &Masked,
        before: Option<&Masked>,
    ) -> Result<Vec<ProbedTruth>> {
        let shot_of = |frame: &Masked| frame.view.surface.shot.clone();
        let shots = (shot_of(frame), before.map(shot_of));
        let mut known = self.frames.get(&index).into_iter().flatten();
        if let Some(known) = known.find(|it| it.shots == shots && it.truths.len() == probes.len()) {
            return Ok(known.truths.clone());
        }
        let truths = bench.trace_probes(probes, frame, before).await?;
        if let Some(left) = self.room.checked_sub(truths.len()).filter(|_| !truths.is_empty()) {
            self.room = left;
            self.frames.entry(index).or_default().push(Known { shots, truths: truths.clone() });
        }
        Ok(truths)
    }
}
