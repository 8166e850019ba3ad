//! The worker's loop. It takes orders as they come, and between them does one small piece of the latest request.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::device::{Device, is_loss};
use super::messages::{Order, Outbox, READING_SHARE, Reply};
use crate::live::{Advising, Figures, Live, Request};
use crate::session::job::{Job, Outcome};
use crate::session::loaded::Loaded;
use crate::session::task::Task;
use crate::{Experiment, Progress, Result};

/// While measuring, the figures are brought up to date no more often than this.
const REPORT_INTERVAL: Duration = Duration::from_millis(150);
/// The share of a job that is tracing its truth.
const TRACING_SHARE: f32 = 0.2;

pub struct RenderThread {
    device: Device,
    outbox: Outbox,
    /// The latest request, for as long as there is work left on it.
    pending: Option<(Box<Request>, Phase)>,
    /// Whether the device has been lost since a request was last seen through.
    was_lost: bool,
    updated_at: Instant,
    /// The truth's progress, the figures and the advice, as they last were.
    last_news: Option<(f32, Figures, Advising)>,
}

/// What is done for a request, in order.
#[derive(Clone, Copy)]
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

impl RenderThread {
    pub fn new(device: Device, outbox: Outbox) -> Self {
        Self { device, outbox, pending: None, was_lost: false, updated_at: Instant::now(), last_news: None }
    }

    pub fn serve(mut self, inbox: &Receiver<Order>) {
        // The device opens while the first scene is read. If it cannot, uploading that scene says why.
        _ = self.device.gpu();
        loop {
            let order = match self.pending {
                Some(_) => inbox.try_recv().ok(),
                None => Some(inbox.recv().unwrap_or(Order::Quit)),
            };
            match order {
                None => self.work_on_request(),
                Some(Order::Quit) => return,
                Some(Order::Upload(task, read)) => {
                    let loaded = read.and_then(|read| self.upload(&task, &read.1).map(|()| read));
                    self.outbox.send(Reply::Loaded(task, loaded.into()));
                }
                Some(Order::Draw(scene, request)) => {
                    if self.device.has(&scene) {
                        self.pending = Some((request, Phase::Drawing));
                    }
                }
                Some(Order::Run { task, job, experiment, size }) => {
                    let outcome = self.run(&task, job, &experiment, size);
                    if outcome.as_ref().is_err_and(is_loss) {
                        self.device.discard();
                    }
                    self.outbox.send(Reply::Finished(outcome));
                }
            }
        }
    }

    fn upload(&mut self, task: &Task, loaded: &Loaded) -> Result<()> {
        Progress::new(&|share| task.report(share)).report(READING_SHARE)?;
        self.device.upload(&loaded.scene)?;
        self.pending = None;
        Ok(())
    }

    fn run(&mut self, task: &Task, job: Job, experiment: &Experiment, size: UVec2) -> Result<Outcome> {
        let listener = |share| task.report(share);
        let (progress, outbox) = (Progress::new(&listener), self.outbox.clone());
        self.device.live()?.study(experiment, size, progress.part(0.0, TRACING_SHARE), |study| {
            study.on_trial = Box::new(move |trial| outbox.leave(Reply::Tried(trial.clone().into())));
            job.run(study, experiment, progress.part(TRACING_SHARE, 1.0))
        })
    }

    fn work_on_request(&mut self) {
        let Some((request, phase)) = self.pending.take() else { return };
        match self.step(&request, phase) {
            Ok(Some(next)) => self.pending = Some((request, next)),
            Ok(None) => self.was_lost = false,
            Err(error) if is_loss(&error) => self.recover(request),
            Err(error) => {
                self.outbox.send(Reply::Drawn(request.clone(), Err(error).into()));
                self.outbox.send(Reply::Settled(request));
            }
        }
    }

    /// Does one piece of a phase. It returns the phase of the next piece, if there is one.
    fn step(&mut self, request: &Request, phase: Phase) -> Result<Option<Phase>> {
        let has_more = match phase {
            Phase::Drawing => self.device.live()?.prepare(request)?,
            Phase::Measuring => self.measure_with(Live::measure, request)?,
            Phase::Advising => self.measure_with(Live::advise, request)?,
        };
        if has_more {
            return Ok(Some(phase));
        }
        match phase {
            Phase::Drawing => {
                self.send_output(request, Sending::Always)?;
                Ok(Some(Phase::Measuring))
            }
            Phase::Measuring => {
                self.send_output(request, Sending::Always)?;
                self.outbox.send(Reply::Settled(request.clone().into()));
                Ok(Some(Phase::Advising))
            }
            Phase::Advising => {
                self.send_output(request, Sending::IfNews)?;
                Ok(None)
            }
        }
    }

    /// It returns whether there is more to do. A view that cannot be measured keeps its pictures.
    fn measure_with(&mut self, piece: fn(&mut Live, &Request) -> Result<bool>, request: &Request) -> Result<bool> {
        let has_more = match piece(self.device.live()?, request) {
            Err(error) if !is_loss(&error) => {
                self.outbox.send(Reply::Trouble(format!("This view cannot be measured: {error}")));
                false
            }
            outcome => outcome?,
        };
        if has_more && self.updated_at.elapsed() > REPORT_INTERVAL {
            self.send_output(request, Sending::IfNews)?;
        }
        Ok(has_more)
    }

    fn send_output(&mut self, request: &Request, sending: Sending) -> Result<()> {
        let output = self.device.live()?.update(request)?;
        self.updated_at = Instant::now();
        let news = Some((output.truth_progress, output.figures.clone(), output.advice.clone()));
        if sending == Sending::Always || news != self.last_news {
            self.outbox.send(Reply::Drawn(request.clone().into(), Ok(output).into()));
        }
        self.last_news = news;
        Ok(())
    }

    /// The request is tried only once more, since it may be what the driver gave up on.
    fn recover(&mut self, request: Box<Request>) {
        self.device.discard();
        let retries = !std::mem::replace(&mut self.was_lost, true);
        let next = if retries { "Drawing has resumed" } else { "Drawing resumes with the next change" };
        self.outbox.send(Reply::Trouble(format!("The GPU was lost. Your settings are kept. {next}.")));
        if retries {
            self.pending = Some((request, Phase::Drawing));
        } else {
            self.outbox.send(Reply::Settled(request));
        }
    }
}
