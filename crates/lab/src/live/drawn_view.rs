//! One view, with its truth and the shadows of each side.

use shadowlab_renderer::{Look, Settings};

use super::memo::Memo;
use super::replay::Replays;
use super::side::{DrawnSide, in_steps};
use super::{Delivery, Figures, LeadIn, Output, Past, Picture, Request, overlay};
use crate::sequence::Sequence;
use crate::{Drawn, Result, Show, Side, View, Workbench};

/// The place of the examined settings among the sides.
const EXAMINED: usize = 0;

/// How far a truth is traced.
#[derive(Clone, Copy)]
enum Truth {
    Rough,
    Whole,
}

pub struct DrawnView {
    pub view: View,
    delivery: Delivery,
    /// What the sides were drawn after.
    lead_in: Option<LeadIn>,
    /// In the order of [`Request::all_settings`].
    sides: Vec<DrawnSide>,
    /// The keys of these two end in the light, and the version of the truth.
    truth_picture: Memo<(Show, Look, usize, Option<usize>), Picture>,
    difference: Memo<(Vec<Side>, usize, Option<usize>), Picture>,
}

impl DrawnView {
    pub fn new(view: View, delivery: Delivery) -> Self {
        let (truth_picture, difference) = Default::default();
        Self { view, delivery, lead_in: None, sides: Vec::new(), truth_picture, difference }
    }

    /// Lets go of the sides that a request has no use for, so that their memory serves those that it has.
    pub async fn clear_for(&mut self, bench: &mut Workbench, request: &Request) -> Result<()> {
        if self.lead_in != request.lead_in {
            self.sides.clear();
            // The same pixels, and so the same truth, with the motion that they have in the run.
            if let Some(lead_in) = &request.lead_in {
                let since = lead_in.time_before(bench.stage().scene());
                let moved = bench.look_after_with_frozen_maps(&request.shot, since, request.frozen);
                self.view.surface = moved.await?.surface;
            }
            self.lead_in.clone_from(&request.lead_in);
        }
        let wanted = request.all_settings();
        self.sides.retain(|side| wanted.contains(&side.settings()) && (request.is_moving || side.past != Past::Shown));
        self.put_in_order(request);
        Ok(())
    }

    /// Draws one frame towards the first of a request's sides that is missing. It returns false if none was.
    pub async fn draw_further(
        &mut self,
        bench: &mut Workbench,
        request: &Request,
        sequences: &mut Vec<Sequence>,
        replays: &mut Replays,
    ) -> Result<bool> {
        let is_missing = |settings: &&Settings| self.sides.iter().all(|side| side.settings() != *settings);
        let Some(settings) = request.all_settings().into_iter().find(is_missing) else { return Ok(false) };
        if let Some(lead_in) = &request.lead_in {
            self.replay(bench, request, settings, replays, lead_in.quick_start()).await?;
        } else if request.is_sketch {
            // It is of another size and other maps, and so stays out of every history.
            let drawn = bench.draw(&self.view, settings).await?;
            self.add(request, drawn, Past::Shown);
        } else {
            let own = sequences.iter().position(|sequence| sequence.settings() == settings);
            let ongoing = own.map(|place| sequences.swap_remove(place)).filter(|_| request.is_moving);
            let past = if ongoing.is_some() { Past::Shown } else { Past::None };
            let mut sequence = ongoing.unwrap_or_else(|| Sequence::new(settings));
            let drawn = sequence.draw(bench, &self.view).await?;
            sequences.push(sequence);
            self.add(request, drawn, past);
        }
        Ok(true)
    }

    async fn replay(
        &mut self,
        bench: &mut Workbench,
        request: &Request,
        settings: &Settings,
        replays: &mut Replays,
        start: u32,
    ) -> Result<()> {
        if let Some((drawn, first)) = replays.advance(bench, &self.view, request, settings, start).await? {
            self.add(request, drawn, Past::ReplayedFrom(first));
        }
        Ok(())
    }

    /// In place of any side that has the same settings.
    fn add(&mut self, request: &Request, drawn: Drawn, past: Past) {
        self.sides.retain(|side| *side.settings() != drawn.settings);
        self.sides.push(DrawnSide::new(drawn, past, self.delivery));
        self.difference = Memo::default();
        self.put_in_order(request);
    }

    fn put_in_order(&mut self, request: &Request) {
        let wanted = request.all_settings();
        self.sides.sort_by_key(|side| wanted.iter().position(|settings| *settings == side.settings()));
    }

    /// The sides that have had only a quick lead-in, and can have the whole run. A grid of filters has too many.
    fn awaiting_whole_run(&self) -> impl Iterator<Item = &Settings> {
        let can_be_had = self.lead_in.as_ref().is_some_and(LeadIn::can_replay_whole_run) && self.sides.len() <= 2;
        self.sides.iter().filter(move |side| can_be_had && side.past != Past::ReplayedFrom(0)).map(DrawnSide::settings)
    }

    /// One piece of the truths that the picture needs, of this frame and perhaps of the one before. A rough one is the
    /// first answer for each light. It returns false if there was none.
    async fn trace_pictured(&mut self, bench: &mut Workbench, request: &Request, truth: Truth) -> Result<bool> {
        let lacks = |view: &View| match truth {
            Truth::Rough => view.truth_version().is_none(),
            Truth::Whole => view.truth_progress() < 1.0,
        };
        if request.needs_truth() && lacks(&self.view) {
            bench.refine(&mut self.view).await?;
            return Ok(true);
        }
        match self.sides.iter().find(|side| side.drawn.before.is_some() && request.show == Show::Flicker) {
            Some(side) if self.view.traced_before(&side.drawn).is_none_or(lacks) => {
                bench.refine_before(&mut self.view, &side.drawn).await
            }
            _ => Ok(false),
        }
    }

    /// One piece of the first rough truth, or of the causes if they are what is pictured.
    pub async fn prepare(&mut self, bench: &mut Workbench, request: &Request) -> Result<bool> {
        if self.trace_pictured(bench, request, Truth::Rough).await? {
            return Ok(true);
        }
        match self.sides.iter_mut().find(|side| side.lacks_experiments(&self.view, request.light)) {
            Some(side) if request.show == Show::Error => {
                bench.diagnose_further(&self.view, &mut side.drawn, request.light).await
            }
            _ => Ok(false),
        }
    }

    /// One piece of the first that is missing of: the whole run, the times, the examined causes, the truth, and the other
    /// measures.
    pub async fn measure(&mut self, bench: &mut Workbench, request: &Request, replays: &mut Replays) -> Result<bool> {
        // The whole run may take long, and the quick lead-in's error is worth having meanwhile.
        if request.lead_in.is_some() && request.measures && self.view.truth_progress() < 1.0 {
            bench.refine(&mut self.view).await?;
            return Ok(true);
        }
        if request.lead_in.is_some() && self.trace_pictured(bench, request, Truth::Whole).await? {
            return Ok(true);
        }
        let awaiting = self.awaiting_whole_run().next().cloned();
        if let Some(settings) = awaiting {
            self.replay(bench, request, &settings, replays, 0).await?;
            return Ok(true);
        }
        let Self { view, sides, .. } = self;
        if let Some(side) = sides.iter_mut().find(|side| !side.is_timed()) {
            side.time_again(bench, view).await?;
            return Ok(true);
        }
        if request.times_lights
            && let Some(examined) = sides.get_mut(EXAMINED)
            && examined.time_another_light(bench, view).await?
        {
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

    pub async fn output(&mut self, bench: &mut Workbench, request: &Request, replays: &Replays) -> Result<Output> {
        while self.trace_pictured(bench, request, Truth::Rough).await? {}
        for side in &mut self.sides {
            bench.tally(&self.view, &mut side.drawn, request.light).await?;
            side.keep_causes_current(bench, &self.view, request).await?;
        }
        let mut sides = Vec::new();
        for side in &request.sides {
            sides.push(self.pictured(bench, request, side).await?);
        }
        let difference = self.difference(bench, request).await?;
        let (truth_progress, replay_progress) = (self.truth_progress(request), self.replay_progress(replays));

        let (view, examined, light) = (&self.view, &mut self.sides[EXAMINED], request.light);
        let layers = examined.layers(bench, light).await?;
        let [hovered, pinned] = examined.inspections(bench, view, request).await?;
        let figures = examined.figures(bench, view, request).await?;
        let (mut map, mut overlay) = (None, None);
        if let Some(window) = request.map {
            map = Some(examined.map(bench, view, request, window).await?);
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
            truth_progress,
            replay_progress,
            advice: examined.advice(),
        })
    }

    /// A picture of flicker needs the truth of two frames.
    fn truth_progress(&self, request: &Request) -> f32 {
        let before = self.sides.iter().find_map(|side| self.view.traced_before(&side.drawn));
        match before.filter(|_| request.show == Show::Flicker) {
            Some(before) => f32::midpoint(self.view.truth_progress(), before.truth_progress()),
            None => self.view.truth_progress(),
        }
    }

    fn replay_progress(&self, replays: &Replays) -> Option<f32> {
        let frames = (self.lead_in.as_ref()?.frame + 1) as f32;
        let left: f32 =
            self.awaiting_whole_run().map(|side| 1.0 - replays.drawn_from_start(side) as f32 / frames).sum();
        (left > 0.0).then(|| in_steps(1.0 - left / self.sides.len() as f32))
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
