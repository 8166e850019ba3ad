//! Where the slow work is done. A session sends orders and takes replies, and knows nothing else of it.
//!
//! A thread has a device of its own and hands back plain pixels, so that compiling a shader or tracing rays never holds
//! up a frame, and a lost device can be replaced while the session goes on.

mod device;
mod messages;
mod render_thread;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use glam::UVec2;
pub use messages::Reply;
use shadowlab_scene::Scene;

use self::device::Device;
use self::messages::{Order, Outbox, READING_SHARE};
use self::render_thread::RenderThread;
use super::job::Job;
use super::loaded::{Aim, Loaded, Original};
use super::platform::{Platform, ReadScene};
use super::task::Task;
use crate::Experiment;
use crate::live::Request;

pub struct Worker {
    orders: Sender<Order>,
    replies: Receiver<Reply>,
    read_scene: ReadScene,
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
    pub fn start(Platform { open_gpu, read_scene, wake }: Platform) -> Self {
        let (orders, inbox) = channel();
        let (sender, replies) = channel();
        let outbox = Outbox { sender, wake };
        let thread = std::thread::spawn(move || {
            RenderThread::new(Device::new(open_gpu, outbox.clone()), outbox).serve(&inbox);
        });
        Self { orders, replies, read_scene, thread: Some(thread), running: Weak::new() }
    }

    pub fn next_reply(&self) -> Option<Reply> {
        self.replies.try_recv().ok()
    }

    /// Reads the scene, unless it is given, on a thread of its own, so that the one that is open stays live meanwhile.
    pub fn load(&self, mut experiment: Experiment, aim: Option<Aim>, original: Option<Arc<Original>>) -> Arc<Task> {
        let source = experiment.scene.get_or_insert_default().clone();
        let task = Task::new(format!("{} {source}", if original.is_some() { "Changing" } else { "Opening" }));
        let awaited = task.clone();
        let (orders, read_scene) = (self.orders.clone(), self.read_scene.clone());
        std::thread::spawn(move || {
            let read = || {
                let file = read_scene(&source, &|share| _ = task.report(READING_SHARE * share))?;
                Ok(Arc::new(Original::new(source, file)))
            };
            let original = original.map_or_else(read, Ok);
            let loaded = original.and_then(|original| Loaded::new(original, &mut experiment, aim));
            _ = orders.send(Order::Upload(task, loaded.map(|loaded| (experiment, loaded)).into()));
        });
        awaited
    }

    pub fn draw(&self, scene: &Arc<Scene>, request: Request) {
        _ = self.orders.send(Order::Draw(scene.clone(), request.into()));
    }

    pub fn run(&mut self, job: Job, experiment: Experiment, size: UVec2) -> Arc<Task> {
        let task = Task::new(job.doing().into());
        self.running = Arc::downgrade(&task);
        _ = self.orders.send(Order::Run { task: task.clone(), job, experiment: experiment.into(), size });
        task
    }
}
