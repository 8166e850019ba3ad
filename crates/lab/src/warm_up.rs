//! Building pipelines on other threads before they are asked for. A driver takes a tenth of a second over each one that
//! it has never seen, which would otherwise be a pause at each first switch of filter, and at each step of a
//! diagnosis or of a search for advice.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use glam::UVec2;
use shadowlab_renderer::gpu::{Commands, Gpu};
use shadowlab_renderer::{
    Ideal, Idealised, MapWindow, Result, Settings, ShadowMap, Shadows, Shot, Stage, Surface, Tint, shade, tint,
};
use shadowlab_scene::{Builder, Mesh};
use shadowlab_settings::Choice;

use crate::study::with_maps_scaled;

const MOST_THREADS: usize = 8;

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
    /// One step of the diagnosis of one light.
    Experiment(Settings, usize, usize),
}

impl Part {
    /// Records the part for a tiny scene, which builds its pipelines, and submits none of it.
    async fn rehearse(&self, gpu: &Gpu, shot: &Shot) -> Result<()> {
        let mut builder = Builder::new("");
        builder.add(Mesh::plane(1.0, 1.0));
        let stage = Stage::upload(gpu, builder.finish().into()).await?;
        if let Some(map) = gpu.guard(|| self.record(gpu, &stage, shot)).await? {
            map.picture(gpu, MapWindow::whole(shot.size)).await?;
        }
        Ok(())
    }

    /// It returns a map that is to be pictured.
    fn record(&self, gpu: &Gpu, stage: &Stage, shot: &Shot) -> Result<Option<ShadowMap>> {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let commands = &mut Commands::new(gpu, &mut encoder);
        let surface = Surface::draw(commands, stage, shot)?;
        match self {
            Self::Shading => drop(shade(commands, &surface, None, &Default::default())),
            Self::Filter(settings) => {
                drop(Shadows::draw(commands, stage, &surface, settings)?.look_up(commands, &surface))
            }
            Self::Experiment(settings, light, step) => {
                let shadows = Idealised::new(stage, &surface, settings, *light)?.draw(commands, *step)?;
                shadows.look_up(commands, &surface);
            }
            Self::Map(settings) => {
                return Ok(Shadows::draw(commands, stage, &surface, settings)?.maps.into_iter().next());
            }
            Self::Overlay(settings) => {
                let shadows = Shadows::draw(commands, stage, &surface, settings)?;
                tint(commands, &surface, &shadows.maps[0], &gpu.picture(shot.size), Tint::Layer);
            }
        }
        Ok(None)
    }
}

/// The same shaders, with no memory to speak of.
fn with_small_maps(settings: &Settings) -> Settings {
    with_maps_scaled(settings, 0.0, |_| true)
}

/// Every step for the first light of each kind. The steps that there turn out not to be cost nothing.
fn experiments(shot: &Shot, small: &Settings) -> Vec<Part> {
    let kinds: Vec<_> = shot.lights.iter().map(|light| light.emitter.selected()).collect();
    let firsts = (0..kinds.len()).filter(|light| !kinds[..*light].contains(&kinds[*light]));
    firsts.flat_map(|light| (0..Ideal::COUNT).map(move |step| Part::Experiment(small.clone(), light, step))).collect()
}

impl WarmUp {
    /// For the parts of a window's first picture, for each other filter with its projection and lights, and for the
    /// diagnosis.
    pub fn for_window(gpu: &Gpu, shot: &Shot, settings: &Settings) -> Self {
        let small = with_small_maps(settings);
        let with_filter = |index| {
            let mut settings = small.clone();
            settings.filter.select(index);
            Part::Filter(settings)
        };
        let first = [Part::Shading, Part::Overlay(small.clone()), Part::Map(small.clone())];
        let filters = (0..small.filter.options().len()).map(with_filter);
        Self::start(gpu, shot, first.into_iter().chain(filters).chain(experiments(shot, &small)).collect())
    }

    pub fn for_diagnosis(gpu: &Gpu, shot: &Shot, settings: &Settings) -> Self {
        let small = with_small_maps(settings);
        Self::start(gpu, shot, [vec![Part::Filter(small.clone())], experiments(shot, &small)].concat())
    }

    pub fn for_each(gpu: &Gpu, shot: &Shot, all: &[Settings]) -> Self {
        Self::start(gpu, shot, all.iter().map(|settings| Part::Filter(with_small_maps(settings))).collect())
    }

    fn start(gpu: &Gpu, shot: &Shot, parts: Vec<Part>) -> Self {
        let (is_over, waiting) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(parts.into_iter())));
        let spawn = |_| {
            let (gpu, is_over, waiting) = (gpu.clone(), is_over.clone(), waiting.clone());
            let shot = Shot { size: UVec2::splat(8), ..shot.clone() };
            std::thread::spawn(move || {
                let next = || waiting.lock().ok()?.next().filter(|_| !is_over.load(Ordering::Relaxed));
                for part in std::iter::from_fn(next) {
                    // Whatever goes wrong here goes wrong again, and is reported, when it is really drawn.
                    _ = pollster::block_on(part.rehearse(&gpu, &shot));
                }
            })
        };
        // A software adapter compiles only as it draws, and has no core to spare. A page has no threads.
        let has_no_use = gpu.is_software() || cfg!(target_family = "wasm");
        let count = if has_no_use { 0 } else { rayon::current_num_threads().min(MOST_THREADS) };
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
