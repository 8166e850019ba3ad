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
mod request;
mod side;

use glam::UVec2;
pub use output::{Advising, Figures, Layers, MapImage, Output};
pub use outside::Orbit;
pub use overlay::{Outline, OutlineKind, Overlay, OverlayImage};
pub use picture::{Crop, Delivery, Picture};
pub use request::Request;
use shadowlab_renderer::projection::Projection;
use shadowlab_renderer::{History, Shot};
use shadowlab_scene::Camera;
use shadowlab_settings::Choice;

use self::drawn_view::DrawnView;
use self::memo::Memo;
use crate::study::Study;
use crate::warm_up::WarmUp;
use crate::{Experiment, Progress, Result, Workbench};

pub struct Live {
    pub bench: Workbench,
    delivery: Delivery,
    /// For a shot, and the camera that its maps are frozen for.
    view: Memo<(Shot, Option<Camera>), DrawnView>,
    /// For each set of settings in turn.
    histories: Vec<History>,
    /// For a projection, and the kinds of the lights.
    warm_up: Memo<(Projection, Vec<usize>), WarmUp>,
}

impl Live {
    pub fn new(bench: Workbench, delivery: Delivery) -> Self {
        Self { bench, delivery, view: Memo::default(), histories: Vec::new(), warm_up: Memo::default() }
    }

    /// Does one piece of what a request's pictures wait for. It returns false when there is none left.
    pub async fn prepare(&mut self, request: &Request) -> Result<bool> {
        // A moving view is drawn in one go, since a newer request would otherwise overtake every one.
        if request.is_moving || !request.needs_truth() {
            return Ok(false);
        }
        let (bench, view) = self.draw(request).await?;
        view.prepare(bench, request).await
    }

    /// Brings everything that a request asks for up to date.
    pub async fn update(&mut self, request: &Request) -> Result<Output> {
        let (bench, view) = self.draw(request).await?;
        view.output(bench, request).await
    }

    /// Does one piece of measuring for the last request. It returns false when there is none left.
    pub async fn measure(&mut self, request: &Request) -> Result<bool> {
        match self.view.value() {
            Some(view) if !request.is_moving => view.measure(&mut self.bench, request).await,
            _ => Ok(false),
        }
    }

    /// Does one piece of the search for advice, once the measuring is over. It returns false when there is none left.
    pub async fn advise(&mut self, request: &Request) -> Result<bool> {
        let is_wanted = request.advises && request.measures && !request.is_moving && request.frozen.is_none();
        match self.view.value() {
            Some(view) if is_wanted => view.advise(&mut self.bench).await,
            _ => Ok(false),
        }
    }

    /// Runs a study, which shares the truth that has been traced for the present view.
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

    /// Draws the request's view and its shadows, unless they are there already.
    async fn draw(&mut self, request: &Request) -> Result<(&mut Workbench, &mut DrawnView)> {
        self.warm_up_for(request);
        let bench = &mut self.bench;
        let look = async {
            Ok(DrawnView::new(bench.look_with_frozen_maps(&request.shot, request.frozen).await?, self.delivery))
        };
        let view = self.view.get((request.shot.clone(), request.frozen), look).await?;
        view.draw_sides(bench, request, &mut self.histories).await?;
        Ok((bench, view))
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
