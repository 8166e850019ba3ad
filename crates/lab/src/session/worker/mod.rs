//! Where the slow work is done. A session sends orders and takes replies, and knows nothing else of it.
//!
//! The work is `async`. It has a thread on a desktop, so that compiling a shader never holds up a frame, and a browser
//! polls it between frames. A lost device is replaced while the session goes on.

mod device;
mod messages;
mod runs;
mod server;
mod spawn;

use std::sync::{Arc, Weak};

use async_channel::{Receiver, Sender, unbounded};
pub use messages::Reply;
use shadowlab_scene::Scene;

use self::device::Device;
use self::messages::{Order, Outbox, READING_SHARE};
use self::server::Server;
use self::spawn::{Join, spawn};
use super::job::{Filming, Job, Subject};
use super::loaded::{Aim, Loaded, Original};
use super::platform::{Platform, ReadScene};
use super::task::Task;
use crate::Experiment;
use crate::live::{Picture, Request};

pub struct Worker {
    orders: Sender<Order>,
    replies: Receiver<Reply>,
    read_scene: ReadScene,
    join: Option<Join>,
    running: Weak<Task>,
}

/// A driver can crash if the process ends while a thread is inside it.
impl Drop for Worker {
    fn drop(&mut self) {
        self.running.upgrade().inspect(|task| task.cancel());
        _ = self.orders.try_send(Order::Quit);
        self.join.take().into_iter().for_each(|join| join());
    }
}

impl Worker {
    pub fn start(Platform { open_gpu, read_scene, wake }: Platform) -> Self {
        let (orders, inbox) = unbounded();
        let (sender, replies) = unbounded();
        let outbox = Outbox { sender, wake };
        let join = spawn(async move || Server::new(Device::new(open_gpu, outbox.clone()), outbox).serve(&inbox).await);
        Self { orders, replies, read_scene, join: Some(join), running: Weak::new() }
    }

    pub fn has_replied(&self) -> bool {
        !self.replies.is_empty()
    }

    pub fn next_reply(&self) -> Option<Reply> {
        self.replies.try_recv().ok()
    }

    /// Reads the scene, unless it is given, apart from the drawing, so that the one that is open stays live meanwhile.
    pub fn load(&self, mut experiment: Experiment, aim: Option<Aim>, original: Option<Arc<Original>>) -> Arc<Task> {
        let source = experiment.scene.get_or_insert_default().clone();
        let task = Task::new(format!("{} {source}", if original.is_some() { "Changing" } else { "Opening" }));
        let awaited = task.clone();
        let (orders, read_scene) = (self.orders.clone(), self.read_scene.clone());
        _ = spawn(async move || {
            let read = || {
                let file = read_scene(&source, &|share| _ = task.report(READING_SHARE * share))?;
                Ok(Arc::new(Original::new(source, file)))
            };
            let original = original.map_or_else(read, Ok);
            let loaded = original.and_then(|original| Loaded::new(original, &mut experiment, aim));
            _ = orders.try_send(Order::Upload(task, loaded.map(|loaded| (experiment, loaded)).into()));
        });
        awaited
    }

    pub fn draw(&self, scene: &Arc<Scene>, request: Request) {
        _ = self.orders.try_send(Order::Draw(scene.clone(), request.into()));
    }

    pub fn copy(&self, pictures: Vec<(String, Picture)>) {
        _ = self.orders.try_send(Order::Copy(pictures));
    }

    pub fn note_lost_device(&self) {
        _ = self.orders.try_send(Order::CheckDevice);
    }

    pub fn measure_runs(&mut self, runs: Vec<(usize, Experiment)>) -> Arc<Task> {
        self.begin("Measuring the path", |task| Order::MeasureRuns(task, runs))
    }

    pub fn run(&mut self, job: Job, subject: Subject) -> Arc<Task> {
        self.begin(job.doing(), |task| Order::Run(task, job, subject.into()))
    }

    pub fn film(&mut self, filming: Filming) -> Arc<Task> {
        self.begin("Drawing the frames", |task| Order::Film(task, filming.into()))
    }

    fn begin(&mut self, doing: &str, order: impl FnOnce(Arc<Task>) -> Order) -> Arc<Task> {
        let task = Task::new(doing.into());
        self.running = Arc::downgrade(&task);
        _ = self.orders.try_send(order(task.clone()));
        task
    }
}
