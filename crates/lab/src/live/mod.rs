//! The workbench as a session uses it: it keeps what it drew, and redraws only what a new request changes.
//!
//! A request is worked on in small pieces, so that a newer one never waits long: [`Live::prepare`] until it has nothing
//! left, then [`Live::measure`], then [`Live::advise`]. [`Live::update`] gives all that is known at any point.

mod drawn_view;
mod memo;
mod output;
mod outside;
mod overlay;
mod picture;
mod replay;
mod request;
mod side;

use glam::UVec2;
pub use output::{Advising, Figures, Layers, MapImage, Output, Past};
pub use outside::Orbit;
pub use overlay::{Outline, OutlineKind, Overlay, OverlayImage};
pub use picture::{Crop, Delivery, Picture};
pub use replay::{Course, FRAMES_EACH_SECOND, LeadIn};
pub use request::Request;
use shadowlab_renderer::Shot;
use shadowlab_renderer::projection::Projection;
use shadowlab_scene::Camera;
use shadowlab_settings::Choice;

use self::drawn_view::DrawnView;
use self::memo::Memo;
use self::replay::Replays;
use crate::sequence::Sequence;
use crate::study::Study;
use crate::warm_up::WarmUp;
use crate::{Error, Experiment, Progress, Result, Show, Workbench};

pub struct Live {
    pub bench: Workbench,
    delivery: Delivery,
    /// For a shot, and the camera that its maps are frozen for.
    view: Memo<(Shot, Option<Camera>), DrawnView>,
    /// For each set of settings, what a moving frame follows on from. They were all last drawn in one view.
    sequences: Vec<Sequence>,
    replays: Replays,
    /// For a projection, and the kinds of the lights.
    warm_up: Memo<(Projection, Vec<usize>), WarmUp>,
}

impl Live {
    pub fn new(bench: Workbench, delivery: Delivery) -> Self {
        let (view, sequences, replays, warm_up) = Default::default();
        Self { bench, delivery, view, sequences, replays, warm_up }
    }

    /// Does one piece of what a request's pictures wait for. It returns false when there is none left.
    pub async fn prepare(&mut self, request: &Request) -> Result<bool> {
        // A moving view is drawn in one go, since a newer request would otherwise overtake every one.
        if request.is_moving || !(request.needs_truth() || request.lead_in.is_some()) {
            return Ok(false);
        }
        self.look(request).await?;
        let Self { bench, view, sequences, replays, .. } = self;
        let Some(view) = view.value() else { return Ok(false) };
        Ok(view.draw_further(bench, request, sequences, replays).await? || view.prepare(bench, request).await?)
    }

    /// Brings everything that a request asks for up to date.
    pub async fn update(&mut self, request: &Request) -> Result<Output> {
        self.look(request).await?;
        let Self { bench, view, sequences, replays, .. } = self;
        let view = view.value().ok_or(Error::Cancelled)?;
        while view.draw_further(bench, request, sequences, replays).await? {}
        view.output(bench, request, replays).await
    }

    /// Does one piece of measuring for the last request. It returns false when there is none left.
    pub async fn measure(&mut self, request: &Request) -> Result<bool> {
        match self.view.value() {
            Some(view) if !request.is_moving => view.measure(&mut self.bench, request, &mut self.replays).await,
            _ => Ok(false),
        }
    }

    /// Does one piece of the search for advice, once the measuring is over. It returns false when there is none left.
    pub async fn advise(&mut self, request: &Request) -> Result<bool> {
        let is_plain_still = !request.is_moving && request.lead_in.is_none() && request.frozen.is_none();
        let is_wanted = request.advises && request.measures && is_plain_still;
        match self.view.value() {
            Some(view) if is_wanted => view.advise(&mut self.bench).await,
            _ => Ok(false),
        }
    }

    /// Runs a study of the views, which shares the truth that has been traced for the present one.
    pub async fn study<T>(
        &mut self,
        experiment: &Experiment,
        size: UVec2,
        progress: Progress<'_>,
        work: impl AsyncFnOnce(&mut Study) -> Result<T>,
    ) -> Result<T> {
        let traced = self.view.take().filter(|((_, frozen), _)| frozen.is_none()).map(|(_, drawn)| drawn.view);
        let mut study = Study::reusing(&mut self.bench, experiment, size, traced, progress).await?;
        let outcome = work(&mut study).await;
        if let Some(view) = study.into_first_view() {
            self.view.set((view.surface.shot.clone(), None), DrawnView::new(view, self.delivery));
        }
        outcome
    }

    /// Draws the request's view, unless it is there already, and lets go of what the request has no use for.
    async fn look(&mut self, request: &Request) -> Result<()> {
        self.warm_up_for(request);
        let Self { bench, view, sequences, replays, delivery, .. } = self;
        let (wanted, shot) = (request.all_settings(), &request.shot);
        let follows_on = request.is_moving && !request.is_sketch;
        replays.keep_for(request);
        if !request.is_sketch {
            sequences.retain(|sequence| request.lead_in.is_none() && wanted.contains(&sequence.settings()));
        }
        let key = (shot.clone(), request.frozen);
        let is_new = view.peek(&key).is_none();
        // What flickers in this frame is told from the truth of the last.
        let last = if is_new && follows_on && request.show == Show::Flicker { view.take() } else { None };
        let look = async {
            let since = sequences.first().and_then(Sequence::last_time).filter(|_| follows_on).unwrap_or(shot.time);
            let mut new = bench.look_after_with_frozen_maps(shot, since, request.frozen).await?;
            new.before = last.map(|(_, last)| last.view.without_past().into());
            Ok(DrawnView::new(new, *delivery))
        };
        view.get(key, look).await?.clear_for(bench, request).await
    }

    /// Starts to build the pipelines that are likely to be wanted next, unless the last lot is still being built.
    fn warm_up_for(&mut self, request: &Request) {
        let is_busy = self.warm_up.value().is_some_and(|warm_up| !warm_up.is_done());
        let kinds = request.shot.lights.iter().map(|light| light.emitter.selected()).collect();
        let subject = (request.settings.projection.clone(), kinds);
        if !request.is_moving && !is_busy && self.warm_up.peek(&subject).is_none() {
            self.warm_up.set(subject, WarmUp::for_window(&self.bench.gpu, &request.shot, &request.settings));
        }
    }
}
