//! The figures of each frame of the chosen path, for each side, and whether they still hold.

use shadowlab_renderer::Settings;

use super::State;
use crate::live::{Course, FRAMES_EACH_SECOND};
use crate::path::Run;
use crate::{Experiment, FrameFigures, RunScore, Side};

#[derive(Default)]
pub struct Timeline {
    /// What the tracks were measured along.
    course: Option<Course>,
    pub frame_count: u32,
    /// A's, and then B's.
    tracks: Vec<Track>,
}

/// One side's run, as far as it has been measured.
#[derive(Clone)]
pub struct Track {
    settings: Settings,
    pub frames: Vec<FrameFigures>,
    /// Over those of the frames that come after the warm-up.
    pub totals: Option<RunScore>,
}

/// What has been measured of a side since the last such news.
pub(super) struct TrackNews {
    pub place: usize,
    pub frames: Vec<FrameFigures>,
    pub totals: Option<RunScore>,
}

/// A side as a timeline shows it.
pub struct ShownTrack<'a> {
    pub caption: String,
    pub track: &'a Track,
    /// Whether it is of other settings, or of another path, view or frame.
    pub is_stale: bool,
}

impl Timeline {
    pub(super) fn add(&mut self, TrackNews { place, frames, totals }: TrackNews) {
        if let Some(track) = self.tracks.get_mut(place) {
            track.frames.extend(frames);
            track.totals = totals;
        }
    }

    /// Makes room for new runs, and returns the sides that need one, with their places. A whole run that still holds is
    /// kept, unless they all do.
    pub(super) fn begin(&mut self, course: Course, frame_count: u32, sides: Vec<Settings>) -> Vec<(usize, Settings)> {
        let is_same_course = self.course.as_ref() == Some(&course);
        let holds = |track: &&Track| is_same_course && track.frames.len() == frame_count as usize;
        let kept = |side: &Settings| self.tracks.iter().filter(holds).find(|track| track.settings == *side).cloned();
        let keeps_any = !sides.iter().all(|side| kept(side).is_some());
        let track = |side: Settings| {
            kept(&side).filter(|_| keeps_any).unwrap_or(Track { settings: side, frames: Vec::new(), totals: None })
        };
        *self = Self { tracks: sides.into_iter().map(track).collect(), course: Some(course), frame_count };
        let empty = self.tracks.iter().enumerate().filter(|(_, track)| track.frames.is_empty());
        empty.map(|(place, track)| (place, track.settings.clone())).collect()
    }
}

impl State {
    /// The frames of the chosen path; none if nothing moves.
    pub fn frame_count(&self) -> u32 {
        Run::frames_in(self.duration(), FRAMES_EACH_SECOND).unwrap_or(0)
    }

    /// The one that is nearest to the present moment, if that is on the path.
    pub fn frame(&self) -> Option<u32> {
        let (time, last) = (self.experiment().staging.time, self.frame_count().checked_sub(1)?);
        let is_on_path = (0.0..=self.duration() + 1.0 / FRAMES_EACH_SECOND).contains(&time);
        is_on_path.then(|| ((time * FRAMES_EACH_SECOND).round() as u32).min(last))
    }

    /// The chosen path, in the frame that is shown.
    pub(super) fn course(&self) -> Option<Course> {
        Some(Course::of(self.experiment(), &self.loaded.as_ref()?.own, self.viewing.framing.size?))
    }

    /// The experiment as a run along that course takes it.
    pub(super) fn run_of(&self, settings: &Settings) -> Experiment {
        Experiment { frame: self.viewing.framing.size, ..self.experiment().with_settings(settings) }
    }

    /// A and, if it is compared with settings, B. Each has its caption.
    pub(super) fn timed_sides(&self) -> Vec<(String, Settings)> {
        let a = &self.experiment().settings;
        if !self.viewing.comparison.has_b() {
            return vec![(a.title().into(), a.clone())];
        }
        let with_settings = |(caption, side): (String, Side)| Some((caption, side.settings()?.clone()));
        self.sides().into_iter().filter_map(with_settings).collect()
    }

    /// For each side that has been measured, or whose place has.
    pub fn tracks(&self) -> Vec<ShownTrack<'_>> {
        let Timeline { course, tracks, .. } = &self.timeline;
        let is_elsewhere = *course != self.course();
        let shown = |(place, (caption, settings)): (usize, (String, Settings))| {
            let own = tracks.get(place).into_iter().chain(tracks).find(|track| track.settings == settings);
            Some(ShownTrack { caption, track: own.or(tracks.get(place))?, is_stale: is_elsewhere || own.is_none() })
        };
        self.timed_sides().into_iter().enumerate().filter_map(shown).collect()
    }
}
