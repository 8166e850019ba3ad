//! A scene on a GPU, and the steps that turn an experiment into pictures.

use std::sync::Arc;

use glam::UVec2;
use image::{DynamicImage, RgbaImage};
use shadowlab_renderer::gpu::{Commands, Gpu, Texture, Timings};
use shadowlab_renderer::{
    History, Look, MapWindow, Mask, Settings, ShadowMap, Shadows, Shot, Stage, Surface, Tint, shade, tint,
};
use shadowlab_scene::{Camera, Scene};
use shadowlab_settings::settings;

use crate::measure::Diagnosis;
use crate::reference::{Reference, Tracer};
use crate::{Error, Experiment, Progress, Result};

pub struct Workbench {
    pub gpu: Gpu,
    pub(crate) stage: Stage,
    tracer: Option<Tracer>,
}

/// What a camera sees, and as much of the truth about it as has been traced.
pub struct View {
    pub surface: Surface,
    /// The surface that the maps are planned for, while they are frozen.
    frozen: Option<Surface>,
    pub(crate) reference: Option<Reference>,
}

/// The shadows of one set of settings in one view.
pub struct Drawn {
    pub settings: Settings,
    pub shadows: Shadows,
    pub mask: Mask,
    /// Of the shadows' passes alone.
    pub timings: Timings,
    /// For each light.
    pub(crate) diagnoses: Vec<Diagnosis>,
}

#[settings]
pub enum Show {
    /// The shaded scene.
    Lit,
    /// The light's visibility alone, in linear grey.
    Visibility,
    /// The light's map: every layer and channel.
    Depth,
    /// The scene, tinted by cascade or cube face.
    Cascades,
    /// How many texels there are to a pixel. Under one, shadows look blocky.
    #[setting(label = "Texels per pixel")]
    Density,
    /// The ray-traced visibility, in linear grey.
    Reference,
    /// The scene, shaded with ray-traced shadows.
    #[setting(label = "Reference, lit")]
    Truth,
    /// Each wrong pixel, coloured by its cause.
    Error,
}

impl Show {
    pub fn needs_truth(self) -> bool {
        matches!(self, Self::Reference | Self::Truth | Self::Error)
    }
}

impl View {
    pub fn planned(&self) -> &Surface {
        self.frozen.as_ref().unwrap_or(&self.surface)
    }

    /// From 0 to 1, which is converged.
    pub fn truth_progress(&self) -> f32 {
        self.reference.as_ref().map_or(0.0, Reference::progress)
    }

    /// It changes whenever the truth does, and is `None` until there is any.
    pub fn truth_version(&self) -> Option<usize> {
        self.reference.as_ref()?.version()
    }

    pub(crate) fn traced(&self) -> Result<&Reference> {
        let traced = self.reference.as_ref().filter(|reference| reference.version().is_some());
        traced.ok_or_else(|| Error::Request("the reference has not been traced yet".into()))
    }

    pub fn truth(&self) -> Result<&Mask> {
        Ok(&self.traced()?.mask)
    }
}

impl Drawn {
    pub fn map(&self, light: usize) -> Result<&ShadowMap> {
        let count = self.shadows.maps.len();
        self.shadows
            .maps
            .get(light)
            .ok_or_else(|| Error::Request(format!("there is no light {}; there are {count}", light + 1)))
    }

    /// The cause of each wrong pixel, if a light has been diagnosed by the truth as it now stands.
    pub(crate) fn blame(&self, view: &View, light: usize) -> Option<&Texture> {
        self.diagnoses.get(light)?.blame(view)
    }
}

impl Workbench {
    pub fn new(gpu: Gpu, scene: Arc<Scene>) -> Result<Self> {
        Ok(Self { stage: Stage::new(&gpu, scene)?, gpu, tracer: None })
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn shot(&self, experiment: &Experiment, size: UVec2) -> Shot {
        experiment.shot(&Shot::of(self.stage.scene(), size), size)
    }

    /// Runs passes with the stage posed for a shot.
    pub(crate) fn posed<T>(
        &mut self,
        shot: &Shot,
        record: impl FnOnce(&mut Commands, &Stage) -> Result<T>,
    ) -> Result<(T, Timings)> {
        self.gpu.run(|commands| {
            self.stage.pose(commands, shot);
            record(commands, &self.stage)
        })
    }

    pub fn look(&mut self, shot: &Shot) -> Result<View> {
        self.look_with_frozen_maps(shot, None)
    }

    /// A view whose maps and sectors stay as they are for another camera.
    pub fn look_with_frozen_maps(&mut self, shot: &Shot, frozen: Option<Camera>) -> Result<View> {
        let frozen = frozen.map(|camera| Shot { camera, ..shot.clone() });
        let view = self.posed(frozen.as_ref().unwrap_or(shot), |commands, stage| {
            let frozen = frozen.as_ref().map(|shot| Surface::draw(commands, stage, shot)).transpose()?;
            Ok(View { surface: Surface::draw(commands, stage, shot)?, frozen, reference: None })
        });
        Ok(view?.0)
    }

    pub fn draw(&mut self, view: &View, settings: &Settings) -> Result<Drawn> {
        self.draw_after(view, settings, &mut History::default())
    }

    /// As the next of a run of frames.
    pub fn draw_after(&mut self, view: &View, settings: &Settings, history: &mut History) -> Result<Drawn> {
        self.draw_planned(view, view.planned(), settings, history)
    }

    /// With the maps planned for a camera that sees the same, between other planes.
    pub(crate) fn draw_planned_for(&mut self, view: &View, camera: Camera, settings: &Settings) -> Result<Drawn> {
        let moved = Shot { camera, ..view.surface.shot.clone() };
        let (planned, _) =
            self.posed(&view.planned().shot, |commands, stage| Ok(Surface::draw(commands, stage, &moved)?))?;
        self.draw_planned(view, &planned, settings, &mut History::default())
    }

    fn draw_planned(
        &mut self,
        view: &View,
        planned: &Surface,
        settings: &Settings,
        history: &mut History,
    ) -> Result<Drawn> {
        let ((shadows, mask), timings) = self.posed(&view.planned().shot, |commands, stage| {
            let shadows = Shadows::draw_after(commands, stage, planned, settings, history)?;
            let mask = shadows.look_up(commands, &view.surface);
            Ok((shadows, mask))
        })?;
        let diagnoses = shadows.maps.iter().map(|_| Diagnosis::default()).collect();
        Ok(Drawn { settings: settings.clone(), shadows, mask, timings, diagnoses })
    }

    /// Traces one more piece of the truth.
    pub fn refine(&mut self, view: &mut View) -> Result<()> {
        self.posed(&view.planned().shot, |_, _| Ok(()))?;
        let gpu = &self.gpu;
        let tracer = match &mut self.tracer {
            Some(tracer) => tracer,
            none => none.insert(gpu.guard(|| Tracer::new(gpu, &self.stage))?),
        };
        let reference = match &mut view.reference {
            Some(reference) => reference,
            none => none.insert(gpu.guard(|| Reference::new(gpu, self.stage.scene(), &view.surface))?),
        };
        Ok(reference.advance(gpu, tracer, &self.stage, &view.surface)?)
    }

    pub fn converge(&mut self, view: &mut View, progress: Progress) -> Result<()> {
        while view.truth_progress() < 1.0 {
            progress.report(view.truth_progress())?;
            self.refine(view)?;
        }
        Ok(())
    }

    /// Runs passes that end in a picture, and reads it back.
    pub(crate) fn render_image(&self, record: impl FnOnce(&mut Commands) -> Result<Texture>) -> Result<RgbaImage> {
        Ok(self.gpu.read_picture(&self.gpu.run(record)?.0)?)
    }

    pub fn lit(&self, view: &View, mask: &Mask, look: &Look) -> Result<RgbaImage> {
        self.render_image(|commands| Ok(shade(commands, &view.surface, Some(mask), look)))
    }

    /// One picture of a view. What [`Show::needs_truth`] must have been traced first, and errors diagnosed.
    pub fn picture(&self, view: &View, drawn: &Drawn, show: Show, look: &Look, light: usize) -> Result<DynamicImage> {
        let (surface, map) = (&view.surface, drawn.map(light)?);
        let over_lit = |paint: &dyn Fn(&mut Commands, &Texture) -> Result<Texture>| {
            self.render_image(|commands| {
                let plain = shade(commands, surface, Some(&drawn.mask), look);
                paint(commands, &plain)
            })
        };
        let tinted = |by| over_lit(&|commands, plain| Ok(tint(commands, surface, map, plain, by)));
        Ok(match show {
            Show::Visibility => drawn.mask.read_image(&self.gpu, light)?.into(),
            Show::Reference => view.truth()?.read_image(&self.gpu, light)?.into(),
            Show::Lit => self.lit(view, &drawn.mask, look)?.into(),
            Show::Truth => self.lit(view, view.truth()?, look)?.into(),
            Show::Depth => {
                self.gpu.read_picture(&map.picture(&self.gpu, MapWindow::whole(surface.size()))?.picture)?.into()
            }
            Show::Cascades => tinted(Tint::Layer)?.into(),
            Show::Density => tinted(Tint::Density)?.into(),
            Show::Error => {
                over_lit(&|commands, plain| crate::measure::paint_errors(commands, view, drawn, light, plain))?.into()
            }
        })
    }

    /// All the steps for one picture of an experiment.
    pub fn render(
        &mut self,
        experiment: &Experiment,
        size: UVec2,
        show: Show,
        light: usize,
        progress: Progress,
    ) -> Result<DynamicImage> {
        let mut view = self.look(&self.shot(experiment, size))?;
        self.render_view(&mut view, experiment, show, light, progress)
    }

    /// The same in a view that is already there, whose truth is traced only once.
    pub fn render_view(
        &mut self,
        view: &mut View,
        experiment: &Experiment,
        show: Show,
        light: usize,
        progress: Progress,
    ) -> Result<DynamicImage> {
        let mut drawn = self.draw(view, &experiment.settings)?;
        drawn.map(light)?;
        if show.needs_truth() {
            self.converge(view, progress)?;
        }
        if show == Show::Error {
            self.diagnose(view, &mut drawn, light)?;
        }
        self.picture(view, &drawn, show, &experiment.staging.look, light)
    }
}
