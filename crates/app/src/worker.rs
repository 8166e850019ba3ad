//! The thread that owns the GPU. It has a device of its own and hands back plain pixels, so that compiling a shader or
//! tracing rays never freezes the window, and a lost device can be replaced while the window stays open.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eframe::egui;
use shadowlab_lab::live::{Advising, Figures, Live, Output, Request};
use shadowlab_lab::study::{Trial, Tuned};
use shadowlab_lab::{Error, Experiment, Progress, Result, Workbench};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::Scene;

use crate::opening::{Loaded, Original};
use crate::{Aim, OpenGpu};

/// While measuring, the window is told no more often than this.
const REPORT_INTERVAL: Duration = Duration::from_millis(150);

/// Work that takes a while, seen from the window.
#[derive(Default)]
pub struct Task {
    pub doing: String,
    share: AtomicU32,
    cancelled: AtomicBool,
}

impl Task {
    fn new(doing: String) -> Arc<Self> {
        Arc::new(Self { doing, ..Self::default() })
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    fn report(&self, share: f32) -> ControlFlow<()> {
        self.share.store(share.to_bits(), Ordering::Relaxed);
        if self.cancelled.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

pub enum Finding {
    Trials(Vec<Trial>),
    Tuned(Box<Tuned>),
    /// What was written.
    Saved(std::path::PathBuf),
}

pub type Job = Box<dyn FnOnce(&mut Live, Progress) -> Result<Finding> + Send>;

type Opened = (Experiment, Loaded);

enum Order {
    Open(Arc<Task>, Box<Result<Opened>>),
    /// It is for one scene, and is dropped if another has been opened since.
    Draw(Arc<Scene>, Box<Request>),
    Run(Arc<Task>, Job),
    Quit,
}

pub enum Event {
    Adapter(String),
    Opened(Arc<Task>, Box<Result<Opened>>),
    Drawn(Box<Request>, Box<Result<Output>>),
    /// There is nothing left to measure for this request. Its advice may still be to come.
    Settled(Box<Request>),
    Finished(Result<Finding>),
    Trouble(String),
}

pub struct Worker {
    orders: Sender<Order>,
    pub events: Receiver<Event>,
    thread: Option<JoinHandle<()>>,
    running: Weak<Task>,
    context: egui::Context,
}

/// A driver can crash if the process ends while a thread is inside it.
impl Drop for Worker {
    fn drop(&mut self) {
        self.running.upgrade().inspect(|task| task.cancel());
        _ = self.orders.send(Order::Quit);
        self.thread.take().map(JoinHandle::join);
    }
}

impl Worker {
    pub fn start(context: &egui::Context, open_gpu: OpenGpu) -> Self {
        let ((orders, inbox), (outbox, events)) = (channel(), channel());
        let window = context.clone();
        let thread = std::thread::spawn(move || {
            let (gpu, scene, live, request, last_news) = (None, None, None, None, None);
            Desk {
                open_gpu,
                outbox,
                context: window,
                gpu,
                scene,
                live,
                was_lost: false,
                request,
                phase: Phase::Drawing,
                last_news,
            }
            .serve(&inbox)
        });
        Self { orders, events, thread: Some(thread), running: Weak::new(), context: context.clone() }
    }

    /// Reads the scene, unless it is given, on a thread of its own, so that the one that is open stays live meanwhile.
    pub fn open(&self, mut experiment: Experiment, aim: Option<Aim>, original: Option<Arc<Original>>) -> Arc<Task> {
        let source = experiment.scene.get_or_insert_default().clone();
        let task = Task::new(format!("{} {source}", if original.is_some() { "Changing" } else { "Opening" }));
        let (orders, shared, context) = (self.orders.clone(), task.clone(), self.context.clone());
        std::thread::spawn(move || {
            let read = || Original::read(source, &context, &|share| _ = shared.report(0.8 * share));
            let loaded =
                original.map_or_else(read, Ok).and_then(|original| Loaded::new(original, &mut experiment, aim));
            _ = orders.send(Order::Open(shared, loaded.map(|loaded| (experiment, loaded)).into()));
        });
        task
    }

    pub fn draw(&self, scene: &Arc<Scene>, request: Request) {
        _ = self.orders.send(Order::Draw(scene.clone(), request.into()));
    }

    pub fn run(&mut self, doing: &str, job: Job) -> Arc<Task> {
        let task = Task::new(doing.into());
        self.running = Arc::downgrade(&task);
        _ = self.orders.send(Order::Run(task.clone(), job));
        task
    }
}

struct Desk {
    open_gpu: OpenGpu,
    outbox: Sender<Event>,
    context: egui::Context,
    gpu: Option<Gpu>,
    scene: Option<Arc<Scene>>,
    /// That scene on the GPU.
    live: Option<Live>,
    /// Whether the device has been lost since a request was last seen through.
    was_lost: bool,
    /// The latest request, for as long as there is work left on it.
    request: Option<Box<Request>>,
    phase: Phase,
    last_news: Option<(f32, Figures, Advising)>,
}

/// What is done for a request, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Drawing,
    Measuring,
    Advising,
}

impl Desk {
    fn tell(&self, event: Event) {
        _ = self.outbox.send(event);
        self.context.request_repaint();
    }

    fn serve(mut self, inbox: &Receiver<Order>) {
        // The device opens while the first scene loads. If it cannot, opening that scene says why.
        _ = self.gpu();
        let mut reported = Instant::now();
        loop {
            let order = match self.request {
                Some(_) => inbox.try_recv().ok(),
                None => Some(inbox.recv().unwrap_or(Order::Quit)),
            };
            match order {
                Some(Order::Quit) => return,
                Some(order) => self.take(order),
                None => self.work(&mut reported),
            }
        }
    }

    fn gpu(&mut self) -> Result<Gpu> {
        if let Some(gpu) = &self.gpu {
            return Ok(gpu.clone());
        }
        let gpu = (self.open_gpu)()?;
        self.tell(Event::Adapter(gpu.name()));
        Ok(self.gpu.insert(gpu).clone())
    }

    /// If it fails, the scene that was there stays.
    fn set_up(&mut self, scene: Arc<Scene>) -> Result<&mut Live> {
        let live = Live::new(Workbench::new(self.gpu()?, scene.clone())?);
        self.scene = Some(scene);
        Ok(self.live.insert(live))
    }

    fn live(&mut self) -> Result<&mut Live> {
        match self.live.take() {
            Some(live) => Ok(self.live.insert(live)),
            None => self.set_up(self.scene.clone().ok_or(Error::Cancelled)?),
        }
    }

    /// Whether the device was lost. If so it is dropped, and the next use opens another.
    fn drop_if_lost<T>(&mut self, outcome: &Result<T>) -> bool {
        let is_lost = matches!(outcome, Err(Error::Render(shadowlab_renderer::Error::Lost(_))));
        if is_lost {
            (self.gpu, self.live) = (None, None);
        }
        is_lost
    }

    fn take(&mut self, order: Order) {
        match order {
            Order::Open(task, opened) => {
                let opened = opened.and_then(|(experiment, loaded)| {
                    task.report(0.8).continue_value().ok_or(Error::Cancelled)?;
                    let first_try = self.set_up(loaded.scene.clone()).map(drop);
                    if self.drop_if_lost(&first_try) {
                        self.set_up(loaded.scene.clone()).map(drop)
                    } else {
                        first_try
                    }?;
                    self.request = None;
                    Ok((experiment, loaded))
                });
                self.tell(Event::Opened(task, opened.into()));
            }
            Order::Draw(scene, request) => {
                if self.scene.as_ref().is_some_and(|own| Arc::ptr_eq(own, &scene)) {
                    (self.request, self.phase) = (Some(request), Phase::Drawing);
                }
            }
            Order::Quit => {}
            Order::Run(task, job) => {
                let outcome = self.live().and_then(|live| job(live, Progress::new(&|share| task.report(share))));
                self.drop_if_lost(&outcome);
                self.tell(Event::Finished(outcome));
            }
        }
    }

    /// Answers the request, or does one piece of measuring for it.
    fn work(&mut self, reported: &mut Instant) {
        let Some(request) = self.request.take() else { return };
        let outcome = self.step(&request, reported);
        if self.drop_if_lost(&outcome) {
            // It is tried only once more, since the request may be what the driver gave up on.
            let retries = !std::mem::replace(&mut self.was_lost, true);
            let next = if retries { "Drawing has resumed" } else { "Drawing resumes with the next change" };
            self.tell(Event::Trouble(format!("The GPU was lost. Your settings are kept. {next}.")));
            return if retries {
                (self.request, self.phase) = (Some(request), Phase::Drawing)
            } else {
                self.tell(Event::Settled(request))
            };
        }
        match outcome {
            Ok(true) => return self.request = Some(request),
            Ok(false) if self.phase == Phase::Measuring => {
                (self.request, self.phase) = (Some(request.clone()), Phase::Advising);
            }
            Ok(false) => return self.was_lost = false,
            Err(error) => self.tell(Event::Drawn(request.clone(), Err(error).into())),
        }
        self.tell(Event::Settled(request));
    }

    /// It returns whether the present phase has more to do.
    fn step(&mut self, request: &Request, reported: &mut Instant) -> Result<bool> {
        let was_stale = self.phase == Phase::Drawing;
        if was_stale && self.live()?.prepare(request)? {
            return Ok(true);
        }
        let worked = match self.phase {
            Phase::Drawing => {
                self.phase = Phase::Measuring;
                Ok(true)
            }
            Phase::Measuring => self.live()?.measure(request),
            Phase::Advising => self.live()?.advise(request),
        };
        let has_more = match worked {
            Err(lost @ Error::Render(shadowlab_renderer::Error::Lost(_))) => return Err(lost),
            Err(error) => {
                self.tell(Event::Trouble(format!("This view cannot be measured: {error}")));
                false
            }
            Ok(has_more) => has_more,
        };
        if was_stale || !has_more || reported.elapsed() > REPORT_INTERVAL {
            let output = self.live()?.update(request)?;
            *reported = Instant::now();
            // The window is woken only for news, since on a software adapter each of its frames is taken from the tracer.
            let news = Some((output.truth_progress, output.figures.clone(), output.advice.clone()));
            let ends_measuring = !has_more && self.phase == Phase::Measuring;
            if (std::mem::replace(&mut self.last_news, news) != self.last_news) || was_stale || ends_measuring {
                self.tell(Event::Drawn(request.clone().into(), Ok(output).into()));
            }
        }
        Ok(has_more)
    }
}
