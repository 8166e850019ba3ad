//! Measuring a path for the timeline, a frame at a time, so that pictures can be drawn in between.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::messages::{Outbox, Reply};
use crate::live::FRAMES_EACH_SECOND;
use crate::measure::RunScoring;
use crate::path::Run;
use crate::session::task::Task;
use crate::session::timeline::TrackNews;
use crate::{Experiment, FrameFigures, Progress, Result, Workbench};

const NEWS_INTERVAL: Duration = Duration::from_millis(250);

pub struct Runs {
    task: Arc<Task>,
    /// They take turns, so that they have come equally far whenever they are stopped.
    sides: VecDeque<SideRun>,
    told_at: Instant,
}

struct SideRun {
    place: usize,
    scoring: RunScoring,
    untold: Vec<FrameFigures>,
}

impl Runs {
    pub fn new(bench: &Workbench, task: Arc<Task>, runs: &[(usize, Experiment)]) -> Result<Self> {
        let side = |(place, experiment): &(usize, Experiment)| {
            let scoring = RunScoring::new(Run::new(bench, experiment, FRAMES_EACH_SECOND)?);
            Ok(SideRun { place: *place, scoring, untold: Vec::new() })
        };
        Ok(Self { task, sides: runs.iter().map(side).collect::<Result<_>>()?, told_at: Instant::now() })
    }

    /// Scores one frame of one side. It returns false once there is none left.
    pub async fn advance(&mut self, bench: &mut Workbench, outbox: &Outbox) -> Result<bool> {
        let outcome = self.score_next(bench).await;
        if !matches!(outcome, Ok(true)) || self.told_at.elapsed() > NEWS_INTERVAL {
            for SideRun { place, scoring, untold } in &mut self.sides {
                let news =
                    TrackNews { place: *place, frames: std::mem::take(untold), totals: scoring.so_far(bench).ok() };
                outbox.leave(Reply::Measured(news.into()));
            }
            self.told_at = Instant::now();
        }
        outcome
    }

    async fn score_next(&mut self, bench: &mut Workbench) -> Result<bool> {
        let Some(side) = self.sides.front_mut() else { return Ok(false) };
        Progress::new(&|share| self.task.report(share)).report(side.scoring.progress())?;
        let Some(figures) = side.scoring.score_next(bench).await? else {
            return side.scoring.so_far(bench).map(|_| false);
        };
        side.untold.push(figures);
        self.sides.rotate_left(1);
        Ok(true)
    }
}
