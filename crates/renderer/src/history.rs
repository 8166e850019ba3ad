//! What may be carried from one frame to the next. A frame is whole without any of it.

use glam::DVec3;
use shadowlab_scene::{Bounds, Light};

use crate::maps::{Change, MapHistory};
use crate::settings::Settings;
use crate::stage::{Shot, Stage, Standing};
use crate::temporal::EarlierMask;

/// What a run of frames remembers: the last fit of cascades that follow the visible samples, and as far as the
/// settings allow, the maps and the mask. It belongs to one stage and one camera, and starts again when the settings
/// or the number of lights change.
///
/// A kept map is drawn over in place, so the [`crate::Shadows`] of an earlier frame must no longer be read.
#[derive(Default)]
pub struct History {
    pub(crate) only_caches: bool,
    earlier: Option<Moment>,
    pub(crate) maps: MapHistory,
    pub(crate) mask: Option<EarlierMask>,
}

/// All that a frame's maps depend on.
struct Moment {
    index: u32,
    settings: Settings,
    shot: Shot,
    standing: Standing,
    /// The origin, the scene's box, and the sectors that cast for each light.
    stage: (DVec3, Bounds, Vec<Vec<usize>>),
}

/// From one frame of a run to the next.
#[derive(Default)]
pub(crate) struct Step {
    /// Of the later frame.
    pub index: u32,
    /// Boxes round what has moved.
    pub movers: Vec<Bounds>,
    /// Each light as it was, and what is different for it. A first frame has none.
    pub lights: Vec<(Light, Change)>,
}

impl Step {
    /// Whether there was a frame before, and nothing has moved since.
    pub fn is_still(&self) -> bool {
        let is_same = |(_, change): &(Light, Change)| !(change.light || change.camera || change.stage);
        !self.lights.is_empty() && self.movers.is_empty() && self.lights.iter().all(is_same)
    }
}

impl History {
    /// One that keeps maps whatever the settings say, at the size that they give, and never a mask.
    pub fn caching_casters() -> Self {
        Self { only_caches: true, ..Self::default() }
    }

    /// Goes on to a shot that the stage is posed for, and forgets what no longer holds.
    pub(crate) fn step(&mut self, stage: &Stage, shot: &Shot, settings: &Settings) -> Step {
        let follows =
            |earlier: &Moment| earlier.settings == *settings && earlier.shot.lights.len() == shot.lights.len();
        let earlier = self.earlier.take().filter(follows);
        let casting = stage.casting_sectors();
        let now = self.earlier.insert(Moment {
            index: earlier.as_ref().map_or(0, |earlier| earlier.index.wrapping_add(1)),
            settings: settings.clone(),
            shot: shot.clone(),
            standing: stage.standing(shot.time),
            stage: (stage.origin(), stage.bounds(), casting),
        });
        let Some(earlier) = earlier else {
            (self.maps, self.mask) = (MapHistory::of_lights(shot.lights.len()), None);
            return Step::default();
        };
        let movers = stage.movers(&earlier.standing, &now.standing);
        let sight = |shot: &Shot| (shot.camera, shot.size, shot.fog);
        let change = |before: &Light, light: &Light| Change {
            light: before.emitter != light.emitter,
            casters: movers.iter().any(|bounds| light.emitter.bulb().is_none_or(|bulb| bulb.reaches(bounds))),
            camera: sight(&earlier.shot) != sight(shot),
            stage: earlier.stage != now.stage,
        };
        let lights = earlier.shot.lights.iter().zip(&shot.lights);
        let lights = lights.map(|(before, light)| (*before, change(before, light))).collect();
        Step { index: now.index, movers, lights }
    }
}
