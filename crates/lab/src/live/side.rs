//! One set of settings, drawn, and all that has been made from it.

use std::sync::Arc;

use glam::UVec2;
use shadowlab_renderer::gpu::{Texture, Timings};
use shadowlab_renderer::{Look, MapPicture, MapWindow, RayPicture, Settings};

use super::memo::Memo;
use super::{Advising, Delivery, Figures, Layers, MapImage, Overlay, OverlayImage, Past, Picture, Request};
use crate::measure::{RaysBy, worth_diagnosing};
use crate::study::{Adviser, Diagnosed};
use crate::{Drawn, Error, Inspection, LightFigures, Result, Score, Show, Time, View, Workbench};

/// The first run may include building pipelines, so the time is the median of a few.
const TIMED_RUNS: usize = 4;

/// What a score or an inspection depends on, besides the shadows.
#[derive(Clone, Copy, PartialEq)]
struct Subject {
    light: usize,
    truth_version: Option<usize>,
    is_diagnosed: bool,
}

/// Of a frame, and of the one before it.
type TruthVersions = [Option<usize>; 2];

pub struct DrawnSide {
    pub drawn: Drawn,
    pub past: Past,
    delivery: Delivery,
    runs: Vec<Timings>,
    kept_share: Memo<(), f64>,
    picture: Memo<(Show, Look, usize, TruthVersions), Picture>,
    /// Of each light.
    scores: Vec<Memo<Subject, Score>>,
    light_times: Vec<Option<Time>>,
    light_bytes: Memo<(), Vec<u64>>,
    flip: Memo<Look, f64>,
    /// Of each light.
    shimmer: Option<Vec<f64>>,
    /// `Some(None)` if no light has anything to score.
    adviser: Option<Option<Adviser>>,
    layers: Memo<usize, Layers>,
    /// With the number behind each of its pixels.
    map: Memo<(usize, MapWindow), (MapImage, Texture)>,
    overlay: Memo<(usize, Look, Overlay), OverlayImage>,
    inspections: [Memo<(UVec2, Subject), Arc<Inspection>>; 2],
    also_wrong: Memo<(UVec2, Subject), Vec<usize>>,
}

impl DrawnSide {
    pub fn new(drawn: Drawn, past: Past, delivery: Delivery) -> Self {
        Self {
            runs: vec![drawn.timings.clone()],
            scores: drawn.diagnoses.iter().map(|_| Memo::default()).collect(),
            light_times: vec![None; drawn.diagnoses.len()],
            light_bytes: Memo::default(),
            drawn,
            past,
            delivery,
            kept_share: Memo::default(),
            picture: Memo::default(),
            flip: Memo::default(),
            shimmer: None,
            adviser: None,
            layers: Memo::default(),
            map: Memo::default(),
            overlay: Memo::default(),
            inspections: Default::default(),
            also_wrong: Memo::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.drawn.settings
    }

    fn subject(&self, view: &View, light: usize) -> Subject {
        let is_diagnosed = self.drawn.blame(view, light).is_some();
        Subject { light, truth_version: view.truth_version_of(light), is_diagnosed }
    }

    /// Of each light, or of none before there is any truth. Only those whose truth or causes have changed are scored again.
    async fn scores(&mut self, bench: &Workbench, view: &View) -> Result<Vec<Score>> {
        if view.truth_version().is_none() {
            return Ok(Vec::new());
        }
        let is_stale = |&light: &usize| self.scores[light].peek(&self.subject(view, light)).is_none();
        let stale: Vec<_> = (0..self.scores.len()).filter(is_stale).collect();
        if !stale.is_empty() {
            for (&light, score) in
                stale.iter().zip(bench.score_mask(view, &self.drawn.mask, Some(&self.drawn), &stale).await?)
            {
                let subject = self.subject(view, light);
                self.scores[light].set(subject, score);
            }
        }
        Ok(self.scores.iter_mut().filter_map(|score| score.value().copied()).collect())
    }

    /// Whether a light's causes are still more than one quick pass away.
    pub fn lacks_experiments(&self, view: &View, light: usize) -> bool {
        let diagnosis = self.drawn.diagnoses.get(light);
        diagnosis.is_some_and(|diagnosis| !diagnosis.has_experiments() && diagnosis.blame(view, light).is_none())
    }

    /// Finds the causes again for a finer truth. The experiments are waited for only if the picture is of the causes.
    pub async fn keep_causes_current(&mut self, bench: &mut Workbench, view: &View, request: &Request) -> Result<()> {
        let is_due = request.show == Show::Error || !self.lacks_experiments(view, request.light);
        if is_due && view.truth_version().is_some() {
            bench.diagnose(view, &mut self.drawn, request.light).await
        } else {
            Ok(())
        }
    }

    pub async fn picture(&mut self, bench: &Workbench, view: &View, request: &Request) -> Result<Picture> {
        let &Request { show, look, light, .. } = request;
        let versions = [view.truth_version(), view.traced_before(&self.drawn).and_then(View::truth_version)];
        let key = (show, look, light, if show.needs_truth() { versions } else { [None; 2] });
        let paint =
            async { self.delivery.of(&bench.gpu, bench.paint(view, &self.drawn, show, &look, light).await?).await };
        self.picture.get(key, paint).await.cloned()
    }

    pub async fn figures(&mut self, bench: &Workbench, view: &View, request: &Request) -> Result<Figures> {
        let scores = self.scores(bench, view).await?;
        let (score, overall) = (scores.get(request.light).copied(), Score::of_lights(&scores));
        let bytes = self.light_bytes.get((), bench.bytes_of_each_light(&self.drawn)).await?;
        let lights = LightFigures::of_each(&scores, &self.light_times, bytes);
        let read = async { Ok(self.drawn.shadows.read_kept_share(&bench.gpu).await?) };
        let kept_share = if self.past == Past::None { 0.0 } else { *self.kept_share.get((), read).await? };
        Ok(Figures {
            kept_share,
            past: self.past,
            timings: self.runs[(self.runs.len() - 1) / 2].clone(),
            memory_bytes: self.drawn.shadows.memory_bytes(),
            bytes_of_each_light: self.drawn.shadows.maps.iter().map(|map| map.memory_bytes).collect(),
            lights,
            overall: Some(overall).filter(|score| !score.is_empty()),
            score: score.filter(|score| !score.is_empty()),
            has_nothing_to_score: score.is_some_and(|score| score.is_empty()),
            flip: self.flip.peek(&request.look).copied(),
            shimmer: self.shimmer.as_ref().map(|of_each| Score::weighed(&scores, of_each)),
        })
    }

    /// It returns false if there was none left to time.
    pub async fn time_another_light(&mut self, bench: &mut Workbench, view: &View) -> Result<bool> {
        let untimed = view.lights_in_sight().into_iter().find(|&light| self.light_times[light].is_none());
        let Some(light) = untimed else { return Ok(false) };
        self.light_times[light] = Some(bench.time_alone(view, &self.drawn.settings, light).await?);
        Ok(true)
    }

    pub async fn layers(&mut self, bench: &Workbench, light: usize) -> Result<Layers> {
        let map = self.drawn.map(light)?;
        let read = async {
            let views = if map.is_only_traced() { Vec::new() } else { map.read_views(&bench.gpu).await? };
            let (arrangement, is_traced) = (map.arrangement, map.is_traced());
            Ok(Layers { layout: arrangement.layout, paged: arrangement.paged, is_traced, views, origin: map.origin })
        };
        self.layers.get(light, read).await.cloned()
    }

    pub async fn map(
        &mut self,
        bench: &Workbench,
        view: &View,
        request: &Request,
        window: MapWindow,
    ) -> Result<MapImage> {
        let gpu = &bench.gpu;
        let draw = async {
            let drawn = match self.drawn.map(request.light)? {
                map if map.is_only_traced() => {
                    let painted =
                        bench.paint_rays(view, &self.drawn, request.light, RaysBy::Gap, &request.look, window.size);
                    let RayPicture { picture, gaps, .. } = painted.await?;
                    MapPicture { picture, values: gaps, tiles: Vec::new(), atlas: None }
                }
                map => map.picture(gpu, window).await?,
            };
            let image = self.delivery.of(gpu, drawn.picture).await?;
            Ok((MapImage { window, image, reading: None, tiles: drawn.tiles, atlas: drawn.atlas }, drawn.values))
        };
        let (map, values) = self.map.get((request.light, window), draw).await?;
        map.reading = match request.map_pixel.filter(|pixel| pixel.cmplt(window.size).all()) {
            Some(pixel) if map.reading.is_some_and(|(read, _)| read == pixel) => map.reading,
            Some(pixel) => Some((pixel, gpu.read_texel(values, pixel).await?)),
            None => None,
        };
        Ok(map.clone())
    }

    pub async fn overlay(
        &mut self,
        bench: &mut Workbench,
        view: &View,
        request: &Request,
        overlay: Overlay,
        layers: &Layers,
    ) -> Result<OverlayImage> {
        let draw = overlay.draw(bench, view, &self.drawn, request, layers, self.delivery);
        self.overlay.get((request.light, request.look, overlay), draw).await.cloned()
    }

    /// The hovered pixel, and the pinned one.
    pub async fn inspections(
        &mut self,
        bench: &Workbench,
        view: &View,
        request: &Request,
    ) -> Result<[Option<Arc<Inspection>>; 2]> {
        let subject = self.subject(view, request.light);
        let mut found = [None, None];
        for (slot, pixel) in [request.hovered, request.pinned].into_iter().enumerate() {
            let Some(pixel) = pixel else { continue };
            let inspect = async { Ok(bench.inspect(view, &self.drawn, request.light, pixel).await?.into()) };
            found[slot] = Some(self.inspections[slot].get((pixel, subject), inspect).await?.clone());
        }
        Ok(found)
    }

    pub async fn also_wrong(&mut self, bench: &Workbench, view: &View, request: &Request) -> Result<Vec<usize>> {
        let Some(pixel) = request.pinned.filter(|_| view.truth_version().is_some()) else { return Ok(Vec::new()) };
        let subject = Subject { truth_version: view.truth_version(), ..self.subject(view, request.light) };
        let find = async {
            let mut wrong = Vec::new();
            let others = (0..request.shot.lights.len()).filter(|light| *light != request.light);
            for light in others.filter(|&light| view.surface.regions[light].contains(pixel)) {
                let truth = bench.inspect(view, &self.drawn, light, pixel).await?.truth;
                wrong.extend(truth.is_some_and(|truth| truth.is_scored && truth.differs).then_some(light));
            }
            Ok(wrong)
        };
        self.also_wrong.get((pixel, subject), find).await.cloned()
    }

    /// A frame with a past cannot be drawn again.
    pub fn is_timed(&self) -> bool {
        self.past != Past::None || self.runs.len() >= TIMED_RUNS
    }

    pub async fn time_again(&mut self, bench: &mut Workbench, view: &View) -> Result<()> {
        self.runs.push(bench.draw(view, &self.drawn.settings).await?.timings);
        self.runs.sort_by(|a, b| a.total_ms.total_cmp(&b.total_ms));
        Ok(())
    }

    /// Takes FLIP or shimmer, whichever is missing. It returns false if neither was.
    pub async fn perceive(&mut self, bench: &mut Workbench, view: &View, request: &Request) -> Result<bool> {
        if self.flip.peek(&request.look).is_none() {
            self.flip.set(request.look, bench.flip(view, &self.drawn, &request.look).await?);
        } else if self.shimmer.is_none() {
            self.shimmer = Some(bench.shimmer(view, &self.drawn.settings).await?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub fn advice(&self) -> Advising {
        match &self.adviser {
            None => Advising::Waiting,
            Some(None) => Advising::NothingToScore,
            Some(Some(adviser)) => {
                adviser.advice().map_or(Advising::Searching(in_steps(adviser.progress())), |advice| {
                    Advising::Done(advice.clone().into())
                })
            }
        }
    }

    /// One piece of the search for advice, which begins with the worst lights' causes. It returns false if there was none.
    pub async fn advise_further(&mut self, bench: &mut Workbench, view: &View) -> Result<bool> {
        for light in worth_diagnosing(&self.scores(bench, view).await?) {
            if bench.diagnose_further(view, &mut self.drawn, light).await? {
                return Ok(true);
            }
        }
        let subjects = [Diagnosed { view, drawn: &self.drawn }];
        match &mut self.adviser {
            Some(Some(adviser)) if adviser.advice().is_none() => adviser.advance(bench, &subjects).await?,
            // The first runs shared the adapter with the window's own drawing, and would not bear out the advice's times.
            Some(Some(_)) if self.runs.len() <= 2 * TIMED_RUNS => {
                for _ in 0..=TIMED_RUNS {
                    self.time_again(bench, view).await?;
                }
            }
            Some(_) => return Ok(false),
            none => match Adviser::new(bench, &subjects).await {
                Err(Error::NothingToScore) => *none = Some(None),
                adviser => *none = Some(Some(adviser?)),
            },
        }
        Ok(true)
    }
}

/// A window is woken for each change of a share, and on a software adapter its frames are taken from the search.
pub(super) fn in_steps(share: f32) -> f32 {
    (20.0 * share).floor() / 20.0
}
