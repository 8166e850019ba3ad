//! A frame as it is in a run, which takes drawing the frames before it again.

use std::sync::Arc;

use glam::UVec2;
use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::{Camera, Scene};

use super::Request;
use crate::measure::{STANDARD_MOVE_FRAMES, standard_move};
use crate::path::Run;
use crate::sequence::Sequence;
use crate::{CameraPath, Drawn, Experiment, Result, View, Workbench};

/// The rate at which a session draws a path.
pub const FRAMES_EACH_SECOND: f64 = Run::USUAL_FRAMES_EACH_SECOND;
/// Enough for a temporal filter to settle.
const QUICK_LEAD_IN: u32 = 12;
/// A held fit can be older than that, so the whole run is replayed afterwards, if it is no longer than this.
const LONGEST_LEAD_IN: u32 = 3600;

/// The shots of a run, whatever the settings that draw them.
#[derive(Debug, Clone, PartialEq)]
pub enum Course {
    /// An experiment's motion from its start, and the scene's own camera and lights at the size of the frame.
    Path(Arc<Experiment>, Shot),
    /// The short move that shimmer is measured in, which ends at this shot.
    StandardMove(Shot),
}

/// The frames before the one that is shown.
#[derive(Debug, Clone, PartialEq)]
pub struct LeadIn {
    pub course: Course,
    /// The one that is shown, counted from 0.
    pub frame: u32,
}

impl Course {
    pub fn of(experiment: &Experiment, own: &Shot, size: UVec2) -> Self {
        // Of the settings, only an engine's can change a shot.
        let Settings { engine, lights, .. } = experiment.settings.clone();
        let settings = match experiment.settings.is_general() {
            true => Settings::default(),
            false => Settings { engine, lights, ..Settings::default() },
        };
        let mut bare = Experiment { about: String::new(), settings, versus: None, ..experiment.clone() };
        (bare.staging.time, bare.staging.look) = Default::default();
        // Saving a view, or keeping another path, leaves it the same course.
        bare.paths = experiment.followed_path().into_iter().cloned().collect();
        if experiment.staging.motion.camera != CameraPath::Tour {
            bare.views.clear();
        }
        Self::Path(bare.into(), Shot { size, ..own.clone() })
    }

    pub fn shot(&self, scene: &Scene, frame: u32) -> Shot {
        match self {
            Self::Path(experiment, own) => {
                experiment.shot_at(f64::from(frame) / FRAMES_EACH_SECOND, scene, own, own.size)
            }
            Self::StandardMove(shot) => standard_move(shot, frame),
        }
    }
}

impl LeadIn {
    pub fn standard_move(shot: Shot) -> Self {
        Self { course: Course::StandardMove(shot), frame: STANDARD_MOVE_FRAMES - 1 }
    }

    pub(super) fn time_before(&self, scene: &Scene) -> f64 {
        self.course.shot(scene, self.frame.saturating_sub(1)).time
    }

    /// Where the replay begins that gives the first picture.
    pub(super) fn quick_start(&self) -> u32 {
        match self.course {
            Course::Path(..) => self.frame.saturating_sub(QUICK_LEAD_IN),
            Course::StandardMove(_) => 0,
        }
    }

    pub(super) fn can_replay_whole_run(&self) -> bool {
        self.frame <= LONGEST_LEAD_IN
    }
}

/// One side's way along a course.
struct Replay {
    course: Course,
    frozen: Option<Camera>,
    sequence: Sequence,
    first: u32,
    next: u32,
}

/// They outlast a view, so that a step to the next frame draws only that one.
#[derive(Default)]
pub(super) struct Replays(Vec<Replay>);

impl Replays {
    /// Lets go of those that are of no use to a request.
    pub fn keep_for(&mut self, request: &Request) {
        let (wanted, lead_in) = (request.all_settings(), request.lead_in.as_ref());
        self.0.retain(|replay| {
            let leads_there = lead_in.is_some_and(|lead_in| lead_in.course == replay.course);
            leads_there && replay.frozen == request.frozen && wanted.contains(&replay.sequence.settings())
        });
    }

    /// How many frames a side's replay has drawn, if it began at the start of the run.
    pub fn drawn_from_start(&self, settings: &Settings) -> u32 {
        let own = self.0.iter().find(|replay| replay.first == 0 && replay.sequence.settings() == settings);
        own.map_or(0, |replay| replay.next)
    }

    /// Draws one frame of a replay that begins at `start` or before. The last is drawn in the view, and is returned with
    /// the frame that the replay began at.
    pub async fn advance(
        &mut self,
        bench: &mut Workbench,
        view: &View,
        request: &Request,
        settings: &Settings,
        start: u32,
    ) -> Result<Option<(Drawn, u32)>> {
        let Some(LeadIn { course, frame }) = &request.lead_in else {
            return Ok(Some((bench.draw(view, settings).await?, 0)));
        };
        let own = self.0.iter().position(|replay| replay.sequence.settings() == settings);
        let is_on_the_way = |replay: &Replay| replay.first <= start && (start..=*frame).contains(&replay.next);
        let mut replay = own.map(|place| self.0.swap_remove(place)).filter(is_on_the_way).unwrap_or_else(|| Replay {
            course: course.clone(),
            frozen: request.frozen,
            sequence: Sequence::new(settings),
            first: start,
            next: start,
        });
        let arrival = if replay.next == *frame {
            Some((replay.sequence.draw(bench, view).await?, replay.first))
        } else {
            let shot = course.shot(bench.stage().scene(), replay.next);
            replay.sequence.look_and_draw(bench, &shot, request.frozen).await?;
            None
        };
        replay.next += 1;
        self.0.push(replay);
        Ok(arrival)
    }
}
