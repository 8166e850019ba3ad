//! The thread that owns the GPU. It has a device of its own and hands back plain pixels, so that compiling a shader or
//! tracing rays never freezes the window, and a lost device can be replaced while the window stays open.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eframe::egui;
use shadowlab_lab::live::{Figures, Live, Output, Request};
use shadowlab_lab::study::{Trial, Tuned};
use shadowlab_lab::{Error, Experiment, Progress, Result, Workbench};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::Scene;

use crate::Aim;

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

pub struct Opened {
    pub experiment: Experiment,
    pub scene: Arc<Scene>,
}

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
    /// There is nothing left to measure for this request.
    Settled(Box<Request>),
    Finished(Result<Finding>),
    Trouble(String),
}

pub struct Worker {
    orders: Sender<Order>,
    pub events: Receiver<Event>,
    thread: Option<JoinHandle<()>>,
    running: Weak<Task>,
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
    pub fn start(context: &egui::Context, adapter: Option<String>) -> Self {
        let ((orders, inbox), (outbox, events)) = (channel(), channel());
        let context = context.clone();
        let thread = std::thread::spawn(move || {
            Desk { adapter, outbox, context, gpu: None, live: None, request: None, stale: false, last_news: None }
                .serve(&inbox)
        });
        Self { orders, events, thread: Some(thread), running: Weak::new() }
    }

    /// Reads the scene on a thread of its own, so that the one that is open stays live meanwhile.
    pub fn open(&self, mut experiment: Experiment, aim: Option<Aim>) -> Arc<Task> {
        let source = experiment.scene.get_or_insert_default().clone();
        let task = Task::new(format!("Opening {source}"));
        let (orders, shared) = (self.orders.clone(), task.clone());
        std::thread::spawn(move || {
            let opened = source.load(&|share| _ = shared.report(0.8 * share)).and_then(|scene| {
                aim.map_or(Ok(()), |aim| aim(&mut experiment, &scene))?;
                Ok(Opened { experiment, scene: scene.into() })
            });
            orders.send(Order::Open(shared, opened.into()))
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
    adapter: Option<String>,
    outbox: Sender<Event>,
    context: egui::Context,
    gpu: Option<Gpu>,
    live: Option<Live>,
    /// The latest request, for as long as there is work left on it.
    request: Option<Box<Request>>,
    /// Whether it has not been answered yet.
    stale: bool,
    last_news: Option<(f32, Figures)>,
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
        let gpu = Gpu::open(self.adapter.as_deref())?;
        self.tell(Event::Adapter(gpu.name()));
        Ok(self.gpu.insert(gpu).clone())
    }

    fn set_up(&mut self, scene: Arc<Scene>) -> Result<()> {
        self.live = Some(Live::new(Workbench::new(self.gpu()?, scene)?));
        Ok(())
    }

    fn take(&mut self, order: Order) {
        match order {
            Order::Open(task, opened) => {
                let opened = opened.and_then(|opened| {
                    task.report(0.8).continue_value().ok_or(Error::Cancelled)?;
                    self.set_up(opened.scene.clone())?;
                    self.request = None;
                    Ok(opened)
                });
                self.tell(Event::Opened(task, opened.into()));
            }
            Order::Draw(scene, request) => {
                if self.live.as_ref().is_some_and(|live| Arc::ptr_eq(live.bench.stage().scene(), &scene)) {
                    (self.request, self.stale) = (Some(request), true);
                }
            }
            Order::Quit => {}
            Order::Run(task, job) => {
                let outcome = self
                    .live
                    .as_mut()
                    .map_or(Err(Error::Cancelled), |live| job(live, Progress::new(&|share| task.report(share))));
                self.tell(Event::Finished(outcome));
            }
        }
    }

    /// Answers the request, or does one piece of measuring for it.
    fn work(&mut self, reported: &mut Instant) {
        let (Some(live), Some(request)) = (&mut self.live, self.request.take()) else { return };
        let was_stale = std::mem::take(&mut self.stale);
        let measured = if was_stale { Ok(true) } else { live.measure(&request) };
        let has_more = matches!(measured, Ok(true));
        let is_due = was_stale || !has_more || reported.elapsed() > REPORT_INTERVAL;
        // The window is woken only for news, since on a software adapter each of its frames is taken from the tracer.
        let is_news = |output: &Result<Output>| {
            let news = output.as_ref().ok().map(|output| (output.truth_progress, output.figures.clone()));
            was_stale | !has_more | news.is_none() | (std::mem::replace(&mut self.last_news, news) != self.last_news)
        };
        let output = is_due.then(|| live.update(&request)).filter(is_news);
        if is_due {
            *reported = Instant::now();
        }
        let scene = live.bench.stage().scene().clone();

        if let Some(Err(lost @ Error::Render(shadowlab_renderer::Error::Lost(_)))) = &output {
            // The same request is not tried again by itself, since it may be what the driver gave up on.
            (self.gpu, self.live) = (None, None);
            let outcome = self
                .set_up(scene)
                .map_or_else(|error| error.to_string(), |()| "Drawing resumes with the next change.".into());
            self.tell(Event::Trouble(format!("{lost}. Your settings are kept. {outcome}")));
            return self.tell(Event::Settled(request));
        }
        if let Err(error) = measured {
            self.tell(Event::Trouble(format!("This view cannot be measured: {error}")));
        }
        let has_failed = matches!(output, Some(Err(_)));
        if let Some(output) = output {
            self.tell(Event::Drawn(request.clone(), output.into()));
        }
        if has_more && !has_failed { self.request = Some(request) } else { self.tell(Event::Settled(request)) }
    }
}
