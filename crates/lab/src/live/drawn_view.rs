//! One view, with its truth and the shadows of each side.

use shadowlab_renderer::{History, Look};

use super::memo::Memo;
use super::side::DrawnSide;
use super::{Delivery, Figures, Output, Picture, Request, overlay};
use crate::{Result, Show, Side, View, Workbench};

/// The place of the examined settings among the sides.
const EXAMINED: usize = 0;

pub struct DrawnView {
    pub view: View,
    delivery: Delivery,
    /// In the order of [`Request::all_settings`].
    sides: Vec<DrawnSide>,
    /// The keys of these two end in the light, and the version of the truth.
    truth_picture: Memo<(Show, Look, usize, Option<usize>), Picture>,
    difference: Memo<(Vec<Side>, usize, Option<usize>), Picture>,
}

impl DrawnView {
    pub fn new(view: View, delivery: Delivery) -> Self {
        Self { view, delivery, sides: Vec::new(), truth_picture: Memo::default(), difference: Memo::default() }
    }

    /// Draws the shadows of those of a request's settings that have none yet.
    pub async fn draw_sides(
        &mut self,
        bench: &mut Workbench,
        request: &Request,
        histories: &mut Vec<History>,
    ) -> Result<()> {
        let wanted = request.all_settings();
        // What is no longer wanted goes first, so that its memory serves what is.
        self.sides.retain(|side| wanted.contains(&side.settings()) && (request.is_moving || !side.follows_on));
        histories.resize_with(wanted.len(), History::default);
        for (place, (settings, history)) in wanted.into_iter().zip(histories).enumerate() {
            let side = match self.sides.iter().position(|side| side.settings() == settings) {
                Some(found) => self.sides.remove(found),
                None => {
                    if !request.is_moving {
                        *history = History::default();
                    }
                    DrawnSide::new(
                        bench.draw_after(&self.view, settings, history).await?,
                        request.is_moving,
                        self.delivery,
                    )
                }
            };
            self.sides.insert(place, side);
        }
        Ok(())
    }

    /// One piece of the first rough truth, or of the causes if they are what is pictured.
    pub async fn prepare(&mut self, bench: &mut Workbench, request: &Request) -> Result<bool> {
        if self.view.truth_version().is_none() {
            bench.refine(&mut self.view).await?;
            return Ok(true);
        }
        match self.sides.iter_mut().find(|side| side.lacks_experiments(&self.view, request.light)) {
            Some(side) if request.show == Show::Error => {
                bench.diagnose_further(&self.view, &mut side.drawn, request.light).await
            }
            _ => Ok(false),
        }
    }

    /// One piece of the first that is missing of: the times, the examined causes, the truth, and the other measures.
    pub async fn measure(&mut self, bench: &mut Workbench, request: &Request) -> Result<bool> {
        let Self { view, sides, .. } = self;
        if let Some(side) = sides.iter_mut().find(|side| !side.is_timed()) {
            side.time_again(bench, view).await?;
            return Ok(true);
        }
        // The examined side's causes are worth having from the first rough truth.
        if request.measures
            && view.truth_version().is_some()
            && let Some(examined) = sides.get_mut(EXAMINED)
            && examined.lacks_experiments(view, request.light)
        {
            return bench.diagnose_further(view, &mut examined.drawn, request.light).await;
        }
        if view.truth_progress() < 1.0 && (request.measures || request.needs_truth()) {
            bench.refine(view).await?;
            return Ok(true);
        }
        if !request.measures {
            return Ok(false);
        }
        // FLIP and shimmer take many frames, so a grid of filters goes without them.
        let is_grid = request.sides.len() > 2;
        for side in sides {
            if bench.diagnose_further(view, &mut side.drawn, request.light).await?
                || (!is_grid && side.perceive(bench, view, request).await?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub async fn advise(&mut self, bench: &mut Workbench) -> Result<bool> {
        match self.sides.get_mut(EXAMINED) {
            Some(examined) if self.view.truth_progress() >= 1.0 => examined.advise_further(bench, &self.view).await,
            _ => Ok(false),
        }
    }

    pub async fn output(&mut self, bench: &mut Workbench, request: &Request) -> Result<Output> {
        while request.needs_truth() && self.view.truth_version().is_none() {
            bench.refine(&mut self.view).await?;
        }
        for side in &mut self.sides {
            side.keep_causes_current(bench, &self.view, request).await?;
        }
        let mut sides = Vec::new();
        for side in &request.sides {
            sides.push(self.pictured(bench, request, side).await?);
        }
        let difference = self.difference(bench, request).await?;

        let (view, examined, light) = (&self.view, &mut self.sides[EXAMINED], request.light);
        let layers = examined.layers(bench, light).await?;
        let [hovered, pinned] = examined.inspections(bench, view, request).await?;
        let figures = examined.figures(bench, view, request).await?;
        let (mut map, mut overlay) = (None, None);
        if let Some(window) = request.map {
            map = Some(examined.map(bench, request, window).await?);
        }
        if let Some(pane) = request.overlay {
            overlay = Some(examined.overlay(bench, view, request, pane, &layers).await?);
        }
        Ok(Output {
            request: request.clone(),
            sides,
            figures,
            difference,
            map,
            overlay,
            outlines: overlay::outlines(bench.stage(), &view.planned().shot, light, &layers),
            layers,
            hovered,
            pinned,
            also_wrong: examined.also_wrong(bench, view, request).await?,
            truth_progress: view.truth_progress(),
            error_of_all_lights: examined.error_of_all_lights(bench, view).await?,
            advice: examined.advice(),
        })
    }

    /// A side's picture, and its figures unless it is the ray tracer.
    async fn pictured(
        &mut self,
        bench: &Workbench,
        request: &Request,
        side: &Side,
    ) -> Result<(Picture, Option<Figures>)> {
        let Some(place) = request.place_of(side) else { return Ok((self.truth_picture(bench, request).await?, None)) };
        let side = &mut self.sides[place];
        Ok((side.picture(bench, &self.view, request).await?, Some(side.figures(bench, &self.view, request).await?)))
    }

    async fn truth_picture(&mut self, bench: &Workbench, request: &Request) -> Result<Picture> {
        let &Request { look, light, .. } = request;
        let show = if request.show.is_unshaded() { Show::Reference } else { Show::Truth };
        let paint = async {
            let painted = bench.paint(&self.view, &self.sides[EXAMINED].drawn, show, &look, light).await?;
            self.delivery.of(&bench.gpu, painted).await
        };
        self.truth_picture.get((show, look, light, self.view.truth_version()), paint).await.cloned()
    }

    async fn difference(&mut self, bench: &Workbench, request: &Request) -> Result<Option<Picture>> {
        let ([a, b], true) = (&request.sides[..], request.difference) else { return Ok(None) };
        let mask = |side| match request.place_of(side) {
            Some(place) => Ok(&self.sides[place].drawn.mask),
            None => self.view.truth(),
        };
        let paint = async {
            let painted = bench.difference(&self.view, [mask(a)?, mask(b)?], request.light).await?;
            self.delivery.of(&bench.gpu, painted).await
        };
        let key = (request.sides.clone(), request.light, self.view.truth_version());
        Ok(Some(self.difference.get(key, paint).await?.clone()))
    }
}
