//! The worker's loop. It takes orders as they come, and between them does one small piece of the latest request.

use std::sync::Arc;
use std::time::Duration;

use async_channel::Receiver;
use image::DynamicImage;
use web_time::Instant;

use super::device::{Device, is_loss};
use super::messages::{Order, Outbox, READING_SHARE, Reply};
use super::runs::Runs;
use crate::live::{Advising, FRAMES_EACH_SECOND, Figures, Picture, Request};
use crate::session::job::{Filming, Job, Outcome, Subject};
use crate::session::loaded::Loaded;
use crate::session::task::Task;
use crate::study::Study;
use crate::{Error, Experiment, Progress, Result};

/// While measuring, the figures are brought up to date no more often than this.
const REPORT_INTERVAL: Duration = Duration::from_millis(150);
/// The share of a job that is tracing its truth.
const TRACING_SHARE: f32 = 0.2;

pub struct Server {
    device: Device,
    outbox: Outbox,
    latest: Option<Arc<Request>>,
    /// What is next to do for that request, if anything is.
    phase: Option<Phase>,
    /// They wait for a request's pictures, and its measures wait for them.
    runs: Option<Runs>,
    /// Whether the device has been lost since a request was last seen through.
    was_lost: bool,
    updated_at: Instant,
    /// The progress of the truth and of the replay, the figures and the advice, as they last were.
    last_news: Option<(f32, Option<f32>, Figures, Advising)>,
}

/// What is done for a request, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Drawing,
    Measuring,
    Advising,
}

/// When an output is sent.
#[derive(PartialEq, Eq)]
enum Sending {
    Always,
    /// On a software adapter, each frame that the session's owner is woken for is taken from the tracer.
    IfNews,
}

impl Server {
    pub fn new(device: Device, outbox: Outbox) -> Self {
        let (latest, phase, runs, last_news) = Default::default();
        Self { device, outbox, latest, phase, runs, was_lost: false, updated_at: Instant::now(), last_news }
    }

    pub async fn serve(mut self, inbox: &Receiver<Order>) {
        // The device opens while the first scene is read. If it cannot, uploading that scene says why.
        _ = self.device.open().await;
        loop {
            let order = match self.phase.is_some() || self.runs.is_some() {
                true => inbox.try_recv().ok(),
                false => Some(inbox.recv().await.unwrap_or(Order::Quit)),
            };
            match order {
                None if self.runs.is_some() && self.phase != Some(Phase::Drawing) => self.work_on_runs().await,
                None => self.work_on_request().await,
                Some(Order::Quit) => return,
                Some(Order::Upload(task, read)) => {
                    let loaded = self.upload(&task, *read).await;
                    self.outbox.send(Reply::Loaded(task, loaded.into()));
                }
                Some(Order::Draw(scene, request)) => {
                    if self.device.has(&scene) {
                        (self.latest, self.phase) = (Some(request.into()), Some(Phase::Drawing));
                    }
                }
                Some(Order::CheckDevice) => {
                    if self.device.is_lost() {
                        self.recover();
                    }
                }
                Some(Order::MeasureRuns(task, runs)) => {
                    match self.device.live().await.and_then(|live| Runs::new(&live.bench, task, &runs)) {
                        Ok(runs) => self.runs = Some(runs),
                        Err(error) => self.outbox.send(Reply::RunsEnded(Err(error))),
                    }
                }
                Some(Order::Copy(pictures)) => self.outbox.send(Reply::Copied(copied(pictures).await)),
                Some(Order::Run(task, job, subject)) => {
                    let outcome = self.run(&task, job, &subject).await;
                    self.finish(outcome, Reply::Finished);
                }
                Some(Order::Film(task, filming)) => {
                    let outcome = self.film(&task, *filming).await;
                    self.finish(outcome, Reply::Finished);
                }
            }
        }
    }

    async fn upload(&mut self, task: &Task, read: Result<(Experiment, Loaded)>) -> Result<(Experiment, Loaded)> {
        let (experiment, loaded) = read?;
        Progress::new(&|share| task.report(share)).report(READING_SHARE)?;
        self.give_up_runs();
        self.device.upload(&loaded.scene).await?;
        (self.latest, self.phase) = (None, None);
        Ok((experiment, loaded))
    }

    async fn run(&mut self, task: &Task, job: Job, subject: &Subject) -> Result<Outcome> {
        let Subject { experiment, size, is_along_path } = subject;
        let listener = |share| task.report(share);
        let (progress, outbox, live) = (Progress::new(&listener), self.outbox.clone(), self.device.live().await?);
        let work = async |study: &mut Study, progress| {
            study.on_trial = Box::new(move |trial| outbox.leave(Reply::Tried(trial.clone().into())));
            job.run(study, experiment, progress).await
        };
        if *is_along_path {
            return work(&mut Study::along(&mut live.bench, experiment, *size, FRAMES_EACH_SECOND)?, progress).await;
        }
        let (tracing, rest) = (progress.part(0.0, TRACING_SHARE), progress.part(TRACING_SHARE, 1.0));
        live.study(experiment, *size, tracing, async |study| work(study, rest).await).await
    }

    async fn film(&mut self, task: &Task, filming: Filming) -> Result<Outcome> {
        filming.run(&mut self.device.live().await?.bench, Progress::new(&|share| task.report(share))).await
    }

    /// Says how a job has ended.
    fn finish<T>(&mut self, outcome: Result<T>, reply: fn(Result<T>) -> Reply) {
        if outcome.as_ref().is_err_and(is_loss) {
            self.device.discard();
        }
        self.outbox.send(reply(outcome));
    }

    async fn work_on_runs(&mut self) {
        let Some(mut runs) = self.runs.take() else { return };
        let has_more = async { runs.advance(&mut self.device.live().await?.bench, &self.outbox).await };
        match has_more.await {
            Ok(true) => self.runs = Some(runs),
            outcome => self.finish(outcome.map(drop), Reply::RunsEnded),
        }
    }

    /// They belong to one scene on one device.
    fn give_up_runs(&mut self) {
        if self.runs.take().is_some() {
            self.outbox.send(Reply::RunsEnded(Err(Error::Cancelled)));
        }
    }

    async fn work_on_request(&mut self) {
        let Some((phase, request)) = self.phase.take().zip(self.latest.clone()) else { return };
        match self.step(&request, phase).await {
            Ok(Some(next)) => self.phase = Some(next),
            Ok(None) => self.was_lost = false,
            Err(error) if is_loss(&error) => self.recover(),
            Err(error) => {
                self.outbox.send(Reply::Drawn(Request::clone(&request).into(), Err(error).into()));
                self.outbox.send(Reply::Settled(Request::clone(&request).into()));
            }
        }
    }

    /// Does one piece of a phase. It returns the phase of the next piece, if there is one.
    async fn step(&mut self, request: &Request, phase: Phase) -> Result<Option<Phase>> {
        let live = self.device.live().await?;
        let piece = match phase {
            Phase::Drawing => live.prepare(request).await,
            Phase::Measuring => live.measure(request).await,
            Phase::Advising => live.advise(request).await,
        };
        let has_more = match piece {
            // A view that cannot be measured keeps its pictures.
            Err(error) if phase != Phase::Drawing && !is_loss(&error) => {
                self.outbox.send(Reply::Trouble(format!("This view cannot be measured: {error}")));
                false
            }
            piece => piece?,
        };
        if has_more {
            if phase != Phase::Drawing && self.updated_at.elapsed() > REPORT_INTERVAL {
                self.send_output(request, Sending::IfNews).await?;
            }
            return Ok(Some(phase));
        }
        match phase {
            Phase::Drawing => {
                self.send_output(request, Sending::Always).await?;
                Ok(Some(Phase::Measuring))
            }
            Phase::Measuring => {
                self.send_output(request, Sending::Always).await?;
                self.outbox.send(Reply::Settled(request.clone().into()));
                Ok(Some(Phase::Advising))
            }
            Phase::Advising => {
                self.send_output(request, Sending::IfNews).await?;
                Ok(None)
            }
        }
    }

    async fn send_output(&mut self, request: &Request, sending: Sending) -> Result<()> {
        let output = self.device.live().await?.update(request).await?;
        self.updated_at = Instant::now();
        let news = Some((output.truth_progress, output.replay_progress, output.figures.clone(), output.advice.clone()));
        if sending == Sending::Always || news != self.last_news {
            self.outbox.send(Reply::Drawn(request.clone().into(), Ok(output).into()));
        }
        self.last_news = news;
        Ok(())
    }

    /// The request is tried only once more, since it may be what the driver gave up on.
    fn recover(&mut self) {
        self.give_up_runs();
        self.device.discard();
        let retries = !std::mem::replace(&mut self.was_lost, true);
        let next = if retries { "Drawing has resumed" } else { "Drawing resumes with the next change" };
        self.outbox.send(Reply::Trouble(format!("The GPU was lost. Your settings are kept. {next}.")));
        self.phase = retries.then_some(Phase::Drawing);
        if let Some(request) = self.latest.as_deref().filter(|_| !retries) {
            self.outbox.send(Reply::Settled(request.clone().into()));
        }
    }
}

async fn copied(pictures: Vec<(String, Picture)>) -> Result<Vec<(String, DynamicImage)>> {
    let mut copies = Vec::new();
    for (caption, picture) in pictures {
        copies.push((caption, picture.pixels().await?.into()));
    }
    Ok(copies)
}
