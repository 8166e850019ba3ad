//! One view, with its truth and the shadows of each side.

use std::sync::Arc;

use image::RgbaImage;
use shadowlab_renderer::{History, Look};

use super::memo::Memo;
use super::side::DrawnSide;
use super::{Figures, Output, Request, overlay};
use crate::{Result, Show, Side, View, Workbench};

/// The place of the examined settings among the sides.
const EXAMINED: usize = 0;

pub struct DrawnView {
    pub view: View,
    /// In the order of [`Request::all_settings`].
    sides: Vec<DrawnSide>,
    /// The keys of these two end in the light, and the version of the truth.
    truth_picture: Memo<(Show, Look, usize, Option<usize>), Arc<RgbaImage>>,
    difference: Memo<(Vec<Side>, usize, Option<usize>), Arc<RgbaImage>>,
}

impl DrawnView {
    pub fn new(view: View) -> Self {
        Self { view, sides: Vec::new(), truth_picture: Memo::default(), difference: Memo::default() }
    }

    /// Draws the shadows of those of a request's settings that have none yet.
    pub fn draw_sides(&mut self, bench: &mut Workbench, request: &Request, histories: &mut Vec<History>) -> Result<()> {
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
                    DrawnSide::new(bench.draw_after(&self.view, settings, history)?, request.is_moving)
                }
            };
            self.sides.insert(place, side);
        }
        Ok(())
    }

    /// One piece of the first rough truth, or of the causes if they are what is pictured.
    pub fn prepare(&mut self, bench: &mut Workbench, request: &Request) -> Result<bool> {
        if self.view.truth_version().is_none() {
            bench.refine(&mut self.view)?;
            return Ok(true);
        }
        match self.sides.iter_mut().find(|side| side.lacks_experiments(&self.view, request.light)) {
            Some(side) if request.show == Show::Error => {
                bench.diagnose_further(&self.view, &mut side.drawn, request.light)
            }
            _ => Ok(false),
        }
    }

    /// One piece of the first that is missing of: the times, the examined causes, the truth, and the other measures.
    pub fn measure(&mut self, bench: &mut Workbench, request: &Request) -> Result<bool> {
        let Self { view, sides, .. } = self;
        if let Some(side) = sides.iter_mut().find(|side| !side.is_timed()) {
            side.time_again(bench, view)?;
            return Ok(true);
        }
        // The examined side's causes are worth having from the first rough truth.
        if request.measures
            && view.truth_version().is_some()
            && let Some(examined) = sides.get_mut(EXAMINED)
            && examined.lacks_experiments(view, request.light)
        {
            return bench.diagnose_further(view, &mut examined.drawn, request.light);
        }
        if view.truth_progress() < 1.0 && (request.measures || request.needs_truth()) {
            bench.refine(view)?;
            return Ok(true);
        }
        if !request.measures {
            return Ok(false);
        }
        // FLIP and shimmer take many frames, so a grid of filters goes without them.
        let is_grid = request.sides.len() > 2;
        for side in sides {
            if bench.diagnose_further(view, &mut side.drawn, request.light)?
                || (!is_grid && side.perceive(bench, view, request)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn advise(&mut self, bench: &mut Workbench) -> Result<bool> {
        match self.sides.get_mut(EXAMINED) {
            Some(examined) if self.view.truth_progress() >= 1.0 => examined.advise_further(bench, &self.view),
            _ => Ok(false),
        }
    }

    pub fn output(&mut self, bench: &mut Workbench, request: &Request) -> Result<Output> {
        while request.needs_truth() && self.view.truth_version().is_none() {
            bench.refine(&mut self.view)?;
        }
        for side in &mut self.sides {
            side.keep_causes_current(bench, &self.view, request)?;
        }
        let sides = request.sides.iter().map(|side| self.pictured(bench, request, side)).collect::<Result<_>>()?;
        let difference = self.difference(bench, request)?;

        let (view, examined, light) = (&self.view, &mut self.sides[EXAMINED], request.light);
        let layers = examined.layers(bench, light)?;
        let [hovered, pinned] = examined.inspections(bench, view, request)?;
        let figures = examined.figures(bench, view, request)?;
        let map = request.map.map(|window| examined.map(bench, light, window)).transpose()?;
        let overlay = request.overlay.map(|pane| examined.overlay(bench, view, request, pane, &layers)).transpose()?;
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
            also_wrong: examined.also_wrong(bench, view, request)?,
            truth_progress: view.truth_progress(),
            error_of_all_lights: examined.error_of_all_lights(bench, view)?,
            advice: examined.advice(),
        })
    }

    /// A side's picture, and its figures unless it is the ray tracer.
    fn pictured(
        &mut self,
        bench: &Workbench,
        request: &Request,
        side: &Side,
    ) -> Result<(Arc<RgbaImage>, Option<Figures>)> {
        let Some(place) = request.place_of(side) else { return Ok((self.truth_picture(bench, request)?, None)) };
        let side = &mut self.sides[place];
        Ok((side.picture(bench, &self.view, request)?, Some(side.figures(bench, &self.view, request)?)))
    }

    fn truth_picture(&mut self, bench: &Workbench, request: &Request) -> Result<Arc<RgbaImage>> {
        let &Request { look, light, .. } = request;
        let is_unshaded = matches!(request.show, Show::Visibility | Show::Reference);
        let show = if is_unshaded { Show::Reference } else { Show::Truth };
        let draw =
            || Ok(bench.picture(&self.view, &self.sides[EXAMINED].drawn, show, &look, light)?.into_rgba8().into());
        self.truth_picture.get((show, look, light, self.view.truth_version()), draw).cloned()
    }

    fn difference(&mut self, bench: &Workbench, request: &Request) -> Result<Option<Arc<RgbaImage>>> {
        let ([a, b], true) = (&request.sides[..], request.difference) else { return Ok(None) };
        let mask = |side| match request.place_of(side) {
            Some(place) => Ok(&self.sides[place].drawn.mask),
            None => self.view.truth(),
        };
        let draw = || Ok(bench.difference(&self.view, [mask(a)?, mask(b)?], request.light)?.into());
        let key = (request.sides.clone(), request.light, self.view.truth_version());
        Ok(Some(self.difference.get(key, draw)?.clone()))
    }
}
