//! Building pipelines on other threads before they are asked for. A driver takes a tenth of a second over each one that
//! it has never seen, which would otherwise be a pause at each first switch of filter.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use glam::UVec2;
use shadowlab_renderer::gpu::{Commands, Gpu};
use shadowlab_renderer::{MapWindow, Result, Settings, Shadows, Shot, Stage, Surface, Tint, shade, tint};
use shadowlab_scene::{Builder, Mesh};
use shadowlab_settings::Choice;

use super::Request;

const THREADS: usize = 4;

/// Dropping it stops the threads.
pub struct WarmUp {
    is_over: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Clone)]
enum Part {
    Shading,
    Overlay(Settings),
    Map(Settings),
    Filter(Settings),
}

impl Part {
    /// Records the part for a tiny scene, which builds its pipelines, and submits none of it.
    fn rehearse(&self, gpu: &Gpu, shot: &Shot) -> Result<()> {
        let mut builder = Builder::new("");
        builder.add(Mesh::plane(1.0, 1.0));
        let stage = Stage::new(gpu, builder.finish().into())?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let commands = &mut Commands::new(gpu, &mut encoder);
        let surface = Surface::draw(commands, &stage, shot)?;
        match self {
            Self::Shading => drop(shade(commands, &surface, None, &Default::default())),
            Self::Filter(settings) => {
                drop(Shadows::draw(commands, &stage, &surface, settings)?.look_up(commands, &surface))
            }
            Self::Map(settings) => drop(
                Shadows::draw(commands, &stage, &surface, settings)?.maps[0]
                    .picture(gpu, MapWindow::whole(shot.size))?,
            ),
            Self::Overlay(settings) => {
                let shadows = Shadows::draw(commands, &stage, &surface, settings)?;
                tint(commands, &surface, &shadows.maps[0], &gpu.picture(shot.size), Tint::Layer);
            }
        }
        Ok(())
    }
}

impl WarmUp {
    /// For the parts of a request's first picture, and then for each other filter with its projection and lights.
    pub fn start(gpu: &Gpu, request: &Request) -> Self {
        let mut small = request.settings.clone();
        (small.map.resolution, small.lamps.resolution) = (256, 256);
        let with_filter = |index| {
            let mut settings = small.clone();
            settings.filter.select(index);
            Part::Filter(settings)
        };
        let first = [Part::Shading, Part::Overlay(small.clone()), Part::Map(small.clone())];
        let parts: Vec<_> = first.into_iter().chain((0..small.filter.options().len()).map(with_filter)).collect();

        let is_over = Arc::new(AtomicBool::new(false));
        let spawn = |thread: usize| {
            let (gpu, is_over, shot) =
                (gpu.clone(), is_over.clone(), Shot { size: UVec2::splat(8), ..request.shot.clone() });
            let parts: Vec<_> = parts.iter().skip(thread).step_by(THREADS).cloned().collect();
            std::thread::spawn(move || {
                for part in parts.iter().take_while(|_| !is_over.load(Ordering::Relaxed)) {
                    // Whatever goes wrong here goes wrong again, and is reported, when it is really drawn.
                    _ = gpu.guard(|| part.rehearse(&gpu, &shot));
                }
            })
        };
        // A software adapter compiles only as it draws, and has no core to spare.
        let count = if gpu.is_software() { 0 } else { THREADS };
        Self { threads: (0..count).map(spawn).collect(), is_over }
    }

    pub fn is_done(&self) -> bool {
        self.threads.iter().all(JoinHandle::is_finished)
    }
}

impl Drop for WarmUp {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
