//! The workbench as a window uses it: it keeps what it drew, redraws only what a new request changes, and measures in
//! small steps while nothing else is asked of it.

mod memo;
mod outside;
mod overlay;
mod side;

use std::sync::Arc;

use glam::{DVec3, UVec2};
use image::RgbaImage;
pub use outside::Orbit;
pub use overlay::{Outline, OutlineKind, Overlay, OverlayImage};
use shadowlab_renderer::gpu::Timings;
use shadowlab_renderer::projection::{Layout, MapView, Projection};
use shadowlab_renderer::{History, Look, MapTile, MapWindow, Settings, Shot};
use shadowlab_scene::Camera;
use shadowlab_settings::Choice;

use self::memo::Memo;
use self::side::DrawnSide;
use crate::study::{Advice, Study};
use crate::warm_up::WarmUp;
use crate::{Experiment, Inspection, Progress, Result, Score, Show, Side, View, Workbench};

#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub shot: Shot,
    pub look: Look,
    /// The settings whose map, overlay and pixels are examined.
    pub settings: Settings,
    /// What to picture.
    pub sides: Vec<Side>,
    pub show: Show,
    /// Whether to picture the difference of the first two sides as well.
    pub difference: bool,
    pub light: usize,
    /// The camera that the maps stay planned for.
    pub frozen: Option<Camera>,
    pub map: Option<MapWindow>,
    pub overlay: Option<Overlay>,
    pub hovered: Option<UVec2>,
    pub pinned: Option<UVec2>,
    /// Whether to trace the truth and score against it.
    pub measures: bool,
    /// Whether to look for advice once that is done.
    pub advises: bool,
    /// While things move, each frame follows on from the last. At rest it is drawn afresh, as a script would draw it.
    pub is_moving: bool,
}

/// All that is known so far. A picture is the same `Arc` for as long as it is unchanged.
#[derive(Clone)]
pub struct Output {
    pub request: Request,
    pub sides: Vec<(Arc<RgbaImage>, Option<Figures>)>,
    /// Of the examined settings.
    pub figures: Figures,
    pub difference: Option<Arc<RgbaImage>>,
    pub layers: Layers,
    pub map: Option<MapImage>,
    pub overlay: Option<OverlayImage>,
    pub outlines: Vec<Outline>,
    pub hovered: Option<Arc<Inspection>>,
    pub pinned: Option<Arc<Inspection>>,
    /// The other lights whose shadows are wrong at the pinned pixel.
    pub also_wrong: Vec<usize>,
    pub truth_progress: f32,
    /// Of the examined settings over every light, as a comparison scores them, once the truth is whole.
    pub error_of_all_lights: Option<f64>,
    /// On the examined settings, in this one view.
    pub advice: Advising,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Advising {
    Waiting,
    /// The share of the search that is done.
    Searching(f32),
    Done(Arc<Advice>),
    NothingToScore,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figures {
    /// Of the shadows' own passes: the median run so far.
    pub timings: Timings,
    /// Of all lights.
    pub memory_bytes: u64,
    /// What each has to itself.
    pub bytes_of_each_light: Vec<u64>,
    /// `None` until some truth has been traced, and if the light reaches nothing in view.
    pub score: Option<Score>,
    pub has_nothing_to_score: bool,
    pub flip: Option<f64>,
    pub shimmer: Option<f64>,
}

impl Figures {
    pub fn error_text(&self) -> String {
        let unknown = if self.has_nothing_to_score { "–" } else { "…" };
        self.score.map_or(unknown.into(), |score| crate::units::percent(score.error))
    }
}

/// The layers of the examined light's map.
#[derive(Debug, Clone)]
pub struct Layers {
    pub layout: Layout,
    /// Whether they are the levels of a virtual map.
    pub paged: bool,
    pub views: Vec<MapView>,
    pub origin: DVec3,
}

#[derive(Clone)]
pub struct MapImage {
    pub window: MapWindow,
    pub image: Arc<RgbaImage>,
    /// The number behind each pixel, row by row.
    pub values: Arc<[f32]>,
    pub tiles: Vec<MapTile>,
}

pub struct Live {
    pub bench: Workbench,
    state: Memo<(Shot, Option<Camera>), ViewState>,
    /// For each set of settings in turn.
    histories: Vec<History>,
    /// For a projection, and the kinds of the lights.
    warm_up: Memo<(Projection, Vec<usize>), WarmUp>,
}

struct ViewState {
    view: View,
    drawn: Vec<DrawnSide>,
    truth_picture: Memo<(Show, Look, usize, Option<usize>), Arc<RgbaImage>>,
    difference: Memo<(Vec<Side>, usize, Option<usize>), Arc<RgbaImage>>,
}

impl ViewState {
    fn new(view: View) -> Self {
        Self { view, drawn: Vec::new(), truth_picture: Memo::default(), difference: Memo::default() }
    }
}

impl Request {
    fn needs_truth(&self) -> bool {
        self.show.needs_truth() || self.sides.contains(&Side::Reference)
    }

    /// The examined settings first, and each of the others once.
    fn all_settings(&self) -> Vec<&Settings> {
        self.sides.iter().filter_map(Side::settings).fold(vec![&self.settings], |mut all, settings| {
            all.extend(Some(settings).filter(|settings| !all.contains(settings)));
            all
        })
    }
}

impl Live {
    pub fn new(bench: Workbench) -> Self {
        Self { bench, state: Memo::default(), histories: Vec::new(), warm_up: Memo::default() }
    }

    /// Draws the view, and each of a request's settings in the order of [`Request::all_settings`].
    fn draw_sides(&mut self, request: &Request) -> Result<(&mut Workbench, &mut ViewState)> {
        let bench = &mut self.bench;
        if !request.is_moving && self.warm_up.value().is_none_or(|warm_up| warm_up.is_done()) {
            let kinds = request.shot.lights.iter().map(|light| light.emitter.selected()).collect();
            self.warm_up.get((request.settings.projection.clone(), kinds), || {
                Ok(WarmUp::for_window(&bench.gpu, &request.shot, &request.settings))
            })?;
        }
        let state = self.state.get((request.shot.clone(), request.frozen), || {
            bench.look_with_frozen_maps(&request.shot, request.frozen).map(ViewState::new)
        })?;

        // What is no longer wanted goes first, so that its memory serves what is.
        let (wanted, ViewState { view, drawn, .. }) = (request.all_settings(), &mut *state);
        drawn.retain(|side| wanted.contains(&side.settings()) && (request.is_moving || !side.follows_on));
        self.histories.resize_with(wanted.len(), History::default);
        for (at, settings) in wanted.iter().enumerate() {
            let side = match drawn.iter().position(|side| side.settings() == *settings) {
                Some(found) => drawn.remove(found),
                None => {
                    if !request.is_moving {
                        self.histories[at] = History::default();
                    }
                    DrawnSide::new(bench.draw_after(view, settings, &mut self.histories[at])?, request.is_moving)
                }
            };
            drawn.insert(at, side);
        }
        Ok((bench, state))
    }

    /// Does one small piece of what a request's pictures wait for, so that a newer request need not wait for it all.
    /// It returns false when there is none left. A moving view is never given up, or none would be finished.
    pub fn prepare(&mut self, request: &Request) -> Result<bool> {
        if request.is_moving || !request.needs_truth() {
            return Ok(false);
        }
        let (bench, ViewState { view, drawn, .. }) = self.draw_sides(request)?;
        if view.truth_version().is_none() {
            return bench.refine(view).map(|()| true);
        }
        let is_awaited =
            |side: &&mut DrawnSide| request.show == Show::Error && side.lacks_experiments(view, request.light);
        let awaited = drawn.iter_mut().find(is_awaited);
        awaited.map_or(Ok(false), |side| bench.diagnose_further(view, &mut side.drawn, request.light))
    }

    /// Brings everything that a request asks for up to date.
    pub fn update(&mut self, request: &Request) -> Result<Output> {
        let (bench, ViewState { view, drawn, truth_picture, difference }) = self.draw_sides(request)?;
        while request.needs_truth() && view.truth_version().is_none() {
            bench.refine(view)?;
        }
        drawn.iter_mut().try_for_each(|side| side.keep_causes_current(bench, view, request))?;

        let (wanted, light) = (request.all_settings(), request.light);
        let index_of = |side: &Side| wanted.iter().position(|settings| Some(*settings) == side.settings());

        let mut sides = Vec::new();
        for side in &request.sides {
            sides.push(match index_of(side) {
                Some(at) => (drawn[at].picture(bench, view, request)?, Some(drawn[at].figures(bench, view, request)?)),
                None => {
                    let show = if matches!(request.show, Show::Visibility | Show::Reference) {
                        Show::Reference
                    } else {
                        Show::Truth
                    };
                    let draw =
                        || Ok(bench.picture(view, &drawn[0].drawn, show, &request.look, light)?.into_rgba8().into());
                    (truth_picture.get((show, request.look, light, view.truth_version()), draw)?.clone(), None)
                }
            });
        }
        let difference = match &request.sides[..] {
            [a, b] if request.difference => {
                Some(difference.get((request.sides.clone(), light, view.truth_version()), || {
                    let mask = |side| index_of(side).map_or_else(|| view.truth(), |at| Ok(&drawn[at].drawn.mask));
                    Ok(bench.difference(view, [mask(a)?, mask(b)?], light)?.into())
                })?)
            }
            _ => None,
        };

        let examined = &mut drawn[0];
        let layers = examined.layers(bench, light)?;
        let [hovered, pinned] = examined.inspections(bench, view, request)?;
        Ok(Output {
            request: request.clone(),
            sides,
            figures: examined.figures(bench, view, request)?,
            difference: difference.cloned(),
            map: request.map.map(|window| examined.map(bench, light, window)).transpose()?,
            overlay: request
                .overlay
                .map(|overlay| examined.overlay(bench, view, request, overlay, &layers))
                .transpose()?,
            outlines: overlay::outlines(bench.stage(), &view.planned().shot, light, &layers),
            layers,
            hovered,
            pinned,
            also_wrong: examined.also_wrong(bench, view, request)?,
            truth_progress: view.truth_progress(),
            error_of_all_lights: examined.error_of_all_lights(bench, view)?,
            advice: examined.advice(),
        })
    }

    /// Does one small piece of measuring for the last request. It returns false when there is none left.
    pub fn measure(&mut self, request: &Request) -> Result<bool> {
        let Some(ViewState { view, drawn, .. }) = self.state.value() else { return Ok(false) };
        let bench = &mut self.bench;
        if request.is_moving {
            return Ok(false);
        }
        if let Some(side) = drawn.iter_mut().find(|side| !side.is_timed()) {
            return side.time_again(bench, view).map(|()| true);
        }
        // The examined side's causes are worth having from the first rough truth.
        if let Some(examined) = drawn.first_mut().filter(|_| request.measures && view.truth_version().is_some())
            && examined.lacks_experiments(view, request.light)
        {
            return bench.diagnose_further(view, &mut examined.drawn, request.light);
        }
        if view.truth_progress() < 1.0 && (request.measures || request.needs_truth()) {
            return bench.refine(view).map(|()| true);
        }
        for side in drawn.iter_mut().filter(|_| request.measures) {
            // FLIP and shimmer take many frames, so a grid of filters goes without them.
            if bench.diagnose_further(view, &mut side.drawn, request.light)?
                || (request.sides.len() <= 2 && side.perceive(bench, view, request)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Does one small piece of the search for advice, once the measuring is over. It returns false when there is none left.
    pub fn advise(&mut self, request: &Request) -> Result<bool> {
        let Some(ViewState { view, drawn, .. }) = self.state.value() else { return Ok(false) };
        let is_wanted = request.advises && request.measures && !request.is_moving && request.frozen.is_none();
        match drawn.first_mut().filter(|_| is_wanted && view.truth_progress() >= 1.0) {
            Some(examined) => examined.advise_further(&mut self.bench, view),
            None => Ok(false),
        }
    }

    /// Runs a study, which shares the truth that has been traced for the present view.
    pub fn study<T>(
        &mut self,
        experiment: &Experiment,
        size: UVec2,
        progress: Progress,
        work: impl FnOnce(&mut Study) -> Result<T>,
    ) -> Result<T> {
        let traced = self.state.take().filter(|((_, frozen), _)| frozen.is_none()).map(|(_, state)| state.view);
        let mut study = Study::reusing(&mut self.bench, experiment, size, traced, progress)?;
        let outcome = work(&mut study);
        if let Some(view) = study.into_first_view() {
            self.state.get((view.surface.shot.clone(), None), || Ok(ViewState::new(view)))?;
        }
        outcome
    }
}
