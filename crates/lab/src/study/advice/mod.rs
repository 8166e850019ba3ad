//! Advice: the changes of one or two settings that take away the most error, each of them measured.
//!
//! Many changes are tried in a small picture, and the best are then drawn, scored and timed in the real one.

mod along;
mod change;
mod lights;
mod price;
mod runs;
mod search;
mod topic;

use glam::UVec2;
use serde::Serialize;
use shadowlab_renderer::engines::Seen;
use shadowlab_renderer::{Settings, Shot};

pub use self::along::Unsteadiness;
use self::change::Change;
use self::lights::LightSearch;
use self::price::{Estimate, gains_little_on};
use self::runs::Setup;
use self::search::Search;
use super::{Study, Trial, assignment};
use crate::measure::FEWEST_RUNS;
use crate::warm_up::WarmUp;
use crate::{Cause, Causes, Drawn, Error, Progress, Result, Score, Time, View, Workbench};

const MOST_SUGGESTIONS: usize = 3;
/// The pixels of the picture that is searched in.
const SEARCH_PIXELS: f64 = 480.0 * 270.0;
/// A change must take away this share of the error to be worth a word.
const LEAST_GAIN: f64 = 0.02;

/// What is wrong with some settings, and what to do about it. Its figures are over every light and view.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Advice {
    #[serde(flatten)]
    pub score: Score,
    /// Along a path, whose samples are not diagnosed: those of a few of its frames, drawn with no history.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub causes_in_stills: Option<Causes>,
    /// Of the error.
    #[serde(skip)]
    pub cause: Option<Cause>,
    #[serde(flatten)]
    pub motion: Option<Unsteadiness>,
    /// Of the shadows' own passes.
    #[serde(flatten)]
    pub time: Time,
    pub memory_bytes: u64,
    /// The least wrong first.
    #[serde(rename = "advice")]
    pub suggestions: Vec<Suggestion>,
}

impl Advice {
    pub fn causes(&self) -> Causes {
        self.score.causes.or(self.causes_in_stills).unwrap_or_default()
    }

    /// In a few words: flicker if that counts for more than any cause of error does.
    pub fn main_fault(&self) -> String {
        let flicker = Trial::WEIGHT_OF_FLICKER * self.motion.and_then(|motion| motion.flicker).unwrap_or(0.0);
        let flickers = flicker > self.cause.map_or(Causes::NEGLIGIBLE, |cause| self.causes().of(cause));
        if flickers { "flicker".into() } else { self.cause.map_or("none", Cause::label).to_lowercase() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Suggestion {
    /// Paths and values, as [`crate::Experiment::apply`] takes them.
    #[serde(serialize_with = "as_assignments")]
    pub set: Vec<(String, String)>,
    /// What to do, in the engine's own terms, and which fault that takes away.
    pub why: String,
    pub error: f64,
    #[serde(flatten)]
    pub motion: Option<Unsteadiness>,
    #[serde(flatten)]
    pub time: Time,
    pub memory_bytes: u64,
}

fn as_assignments<S: serde::Serializer>(set: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(set.iter().map(assignment))
}

/// A view whose truth has converged, and its shadows with the worst lights diagnosed.
#[derive(Clone, Copy)]
pub(crate) struct Diagnosed<'a> {
    pub view: &'a View,
    pub drawn: &'a Drawn,
}

/// It works in small pieces, so that a window can put it aside at any moment.
pub(crate) struct Adviser {
    /// The same views with fewer pixels, unless they have few already.
    small_views: Vec<View>,
    search: Search,
    light_search: LightSearch,
    warm_up: Option<WarmUp>,
    /// Once the search is over: the changes that are still to be measured, the last first.
    finalists: Option<Vec<Change>>,
    advice: Advice,
}

/// The figures of a change over some views. Its causes are those that the same pixels had before it.
struct Measured {
    score: Score,
    time: Time,
    memory_bytes: u64,
}

impl Adviser {
    pub async fn new(bench: &mut Workbench, subjects: &[Diagnosed<'_>]) -> Result<Self> {
        let Some(Diagnosed { view, drawn }) = subjects.first() else { return Err(Error::NothingToScore) };
        let unchanged = Change::none(drawn.settings.clone());
        let mut scores = Vec::new();
        for Diagnosed { view, drawn } in subjects {
            scores.push(bench.score_all_lights(view, drawn).await?);
        }
        let score = Score::over(scores);
        if score.is_empty() {
            return Err(Error::NothingToScore);
        }

        let mut seen = Seen::new(bench.stage().bounds());
        let mut small_views = Vec::new();
        for Diagnosed { view, .. } in subjects {
            seen.add(&bench.gpu, &view.surface).await?;
            if let Some(size) = smaller(view.surface.size()) {
                small_views.push(bench.look(&Shot { size, ..view.surface.shot.clone() }).await?);
            }
        }
        Ok(Self {
            small_views,
            warm_up: None,
            search: Search::new(unchanged.clone(), &score, view.surface.shot.clone(), seen),
            light_search: LightSearch::new(&drawn.settings, &view.surface.shot),
            finalists: (score.error < Causes::NEGLIGIBLE).then(|| vec![unchanged]),
            advice: Advice {
                score,
                causes_in_stills: None,
                cause: score.main_cause(),
                motion: None,
                time: Time::default(),
                memory_bytes: 0,
                suggestions: Vec::new(),
            },
        })
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.finalists.as_ref().map_or(0.85 * self.search.progress(), |left| 1.0 - 0.03 * left.len() as f32)
    }

    /// The advice, once it is whole.
    pub fn advice(&self) -> Option<&Advice> {
        self.finalists.as_ref().is_some_and(Vec::is_empty).then_some(&self.advice)
    }

    /// Does one piece of the work, on the subjects that it was made for.
    pub async fn advance(&mut self, bench: &mut Workbench, subjects: &[Diagnosed<'_>]) -> Result<()> {
        if let Some(finalists) = &mut self.finalists {
            let Some(change) = finalists.pop() else { return Ok(()) };
            return self.consider(bench, subjects, &change).await;
        }
        if let Some(view) = self.small_views.iter_mut().find(|view| view.truth_progress() < 1.0) {
            return bench.refine(view).await;
        }
        let views: Vec<_> = match self.small_views.is_empty() {
            true => subjects.iter().map(|subject| subject.view).collect(),
            false => self.small_views.iter().collect(),
        };
        if self.light_search.advance(bench, &views).await? {
            return Ok(());
        }
        if !self.search.advance(async |change| estimate(bench, &views, change).await).await? {
            // The settings as they are come first, so that their time is taken under the same load as the others'.
            let unchanged = subjects.first().map(|subject| Change::none(subject.drawn.settings.clone()));
            let of_lights = self.light_search.found.take();
            let of_kinds = self.search.best(MOST_SUGGESTIONS - usize::from(of_lights.is_some()));
            self.finalists = Some(of_kinds.into_iter().rev().chain(of_lights).chain(unchanged).collect());
            self.small_views.clear();
        }
        let upcoming = std::mem::take(&mut self.search.upcoming);
        if let Some(first) = subjects.first().filter(|_| !upcoming.is_empty()) {
            self.warm_up = Some(WarmUp::for_each(&bench.gpu, &first.view.surface.shot, &upcoming));
        }
        Ok(())
    }

    /// Suggests a change if it helps in the real picture too.
    async fn consider(&mut self, bench: &mut Workbench, subjects: &[Diagnosed<'_>], change: &Change) -> Result<()> {
        let Some(Measured { score, time, memory_bytes }) =
            Error::unless_refused(measure(bench, subjects, change).await)?
        else {
            return Ok(());
        };
        let before = self.advice.score;
        if change.moves.is_empty() {
            (self.advice.time, self.advice.memory_bytes) = (time, memory_bytes);
        } else if before.error - score.error >= (LEAST_GAIN * before.error).max(Causes::NEGLIGIBLE)
            && !self.advice.suggestions.iter().any(|earlier| gains_little_on(score.error, earlier.error))
        {
            let why = format!("{}. {}", change.instruction(), effect(&before, &score));
            let suggestions = &mut self.advice.suggestions;
            suggestions.push(Suggestion {
                set: change.assignments(),
                why,
                error: score.error,
                motion: None,
                time,
                memory_bytes,
            });
            suggestions.sort_by(|a, b| a.error.total_cmp(&b.error));
        }
        Ok(())
    }
}

/// A size of the same shape to search in, unless this one is small enough.
fn smaller(size: UVec2) -> Option<UVec2> {
    let scale = (SEARCH_PIXELS / size.as_dvec2().element_product()).sqrt();
    (scale < 0.8).then(|| (size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE))
}

/// `None` if it cannot be drawn.
async fn estimate(bench: &mut Workbench, views: &[&View], change: &Change) -> Result<Option<Estimate>> {
    let (mut scores, mut memory_bytes, mut is_jagged) = (Vec::new(), 0, false);
    for view in views {
        let Some(drawn) = Error::unless_refused(change.draw(bench, view).await)? else { return Ok(None) };
        scores.push(bench.score_all_lights(view, &drawn).await?);
        memory_bytes = drawn.shadows.memory_bytes().max(memory_bytes);
        is_jagged |= drawn.shadows.maps.iter().any(|map| map.recipe.radius < 1.0 && !map.is_traced());
    }
    Ok(Some(Estimate { score: Score::over(scores), memory_bytes, is_jagged }))
}

/// A window cannot draw while a change is timed, and a time as long as this varies little.
const LONGEST_TIMING_MS: f64 = 1000.0;

async fn measure(bench: &mut Workbench, subjects: &[Diagnosed<'_>], change: &Change) -> Result<Measured> {
    let (mut scores, mut times, mut memory_bytes) = (Vec::new(), Vec::new(), 0);
    for Diagnosed { view, drawn: before } in subjects {
        let drawn = change.draw(bench, view).await?;
        let lights = Vec::from_iter(0..drawn.shadows.maps.len());
        scores.push(Score::of_lights(&bench.score_mask(view, &drawn.mask, Some(before), &lights).await?));
        memory_bytes = drawn.shadows.memory_bytes().max(memory_bytes);
        drop(drawn);
        let run_count = if bench.gpu.is_software() { FEWEST_RUNS } else { 3 * FEWEST_RUNS };
        let mut runs = Vec::new();
        while runs.len() < run_count as usize && runs.iter().sum::<f64>() < LONGEST_TIMING_MS {
            runs.push(change.draw(bench, view).await?.timings.total_ms);
        }
        times.push(Time::of_passes(&runs));
    }
    Ok(Measured { score: Score::over(scores), time: Time::mean(&times), memory_bytes })
}

/// Which faults a change takes the most away from, as a sentence.
fn effect(before: &Score, after: &Score) -> String {
    let (before, after) = (before.causes.unwrap_or_default(), after.causes.unwrap_or_default());
    let gains = Causes(Cause::ALL.map(|cause| before.of(cause) - after.of(cause)));
    let share = |cause: Cause| format!("{:.0} %", 100.0 * gains.of(cause) / before.of(cause));
    let ranked = gains.ranked();
    let Some(&first) = ranked.first() else { return "That takes a little from several faults.".into() };
    let second = ranked.get(1).filter(|second| gains.of(**second) > 0.4 * gains.of(first));
    let also = second.map(|&second| format!(", and {} of that from {}", share(second), second.in_sentence()));
    format!("That takes away {} of the error from {}{}.", share(first), first.in_sentence(), also.unwrap_or_default())
}

impl Study<'_> {
    /// For the experiment's own settings, over all of its views or along its path.
    pub async fn advise(&mut self, progress: Progress<'_>) -> Result<Advice> {
        let settings: Settings = self.experiment.settings.clone();
        self.look_at(&self.shots(&self.experiment)?, Progress::IGNORED).await?;
        let (whole, mut all_drawn) = (progress, Vec::new());
        let progress = if self.course.is_some() { whole.part(0.0, 0.3) } else { whole };
        for (index, view) in self.views.iter().enumerate() {
            progress.part(0.0, 0.1).step(index, self.views.len()).report(0.0)?;
            let mut drawn = self.bench.draw(view, &settings).await?;
            self.bench.diagnose_worst_lights(view, &mut drawn).await?;
            all_drawn.push(drawn);
        }
        let subjects: Vec<_> =
            self.views.iter().zip(&all_drawn).map(|(view, drawn)| Diagnosed { view, drawn }).collect();
        let mut adviser = Adviser::new(self.bench, &subjects).await?;
        loop {
            if let Some(finalists) = adviser.finalists.take_if(|_| self.course.is_some()) {
                let (stills, setup) = (adviser.advice.score, Setup { in_motion: true, ..adviser.search.setup });
                let cures = finalists.into_iter().filter(|change| !change.moves.is_empty()).collect();
                drop(all_drawn);
                return self.advise_along(stills, &setup, cures, whole.part(0.3, 1.0)).await;
            }
            if let Some(advice) = adviser.advice() {
                return Ok(advice.clone());
            }
            progress.part(0.1, 1.0).report(adviser.progress())?;
            adviser.advance(self.bench, &subjects).await?;
        }
    }
}
