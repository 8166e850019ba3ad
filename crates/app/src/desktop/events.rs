//! Passing a desktop's events to eframe, with the care that a shared device needs.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use eframe::{EframeWinitApplication, UserEvent};
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use crate::Lasting;

/// A drag makes frames without end. On a software adapter they would take the cores from the picture that it waits for.
const LONGEST_WAIT_FOR_A_SKETCH: Duration = Duration::from_millis(90);

pub struct Events<'a> {
    pub eframe: EframeWinitApplication<'a>,
    pub app: &'a Lasting,
}

impl Events<'_> {
    /// Until the window is closed, or its device is lost.
    pub fn run(mut self, event_loop: &mut EventLoop<UserEvent>) -> Result<(), EventLoopError> {
        event_loop.run_app_on_demand(&mut self)?;
        if self.app.is_lost() {
            // wgpu panics on letting go of a surface whose last frame will never be finished.
            _ = catch_unwind(AssertUnwindSafe(|| drop(self)));
        }
        Ok(())
    }

    /// Until the next sketch comes, a frame would show nothing new.
    fn wait_for_sketch(&self) {
        let start = Instant::now();
        while self.app.with_app(|app| app.awaits_sketch()) == Some(true) && start.elapsed() < LONGEST_WAIT_FOR_A_SKETCH
        {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// The loop ends once the window's device is lost. egui panics if that happens in the middle of a frame.
    fn forward(&mut self, event_loop: &ActiveEventLoop, handle: impl FnOnce(&mut EframeWinitApplication)) {
        if !self.app.is_lost()
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| handle(&mut self.eframe)))
            && !self.app.gpu().is_some_and(|gpu| gpu.proves_lost())
        {
            resume_unwind(panic);
        }
        if self.app.is_lost() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<UserEvent> for Events<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested {
            self.wait_for_sketch();
        }
        // Any event may resize the surface. A frame is left out, since it may wait long for the screen.
        let gpu = self.app.gpu().filter(|_| event != WindowEvent::RedrawRequested);
        let _held = gpu.as_ref().map(|gpu| gpu.hold_submissions());
        self.forward(event_loop, |eframe| eframe.window_event(event_loop, window, event));
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.forward(event_loop, |eframe| eframe.resumed(event_loop));
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.forward(event_loop, |eframe| eframe.new_events(event_loop, cause));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.forward(event_loop, |eframe| eframe.user_event(event_loop, event));
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.forward(event_loop, |eframe| eframe.device_event(event_loop, device, event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.forward(event_loop, |eframe| eframe.about_to_wait(event_loop));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.forward(event_loop, |eframe| eframe.exiting(event_loop));
    }
}
