//! A scene on a GPU, and the steps that turn an experiment into pictures.

use std::sync::Arc;

use glam::UVec2;
use image::{DynamicImage, RgbaImage};
use shadowlab_renderer::gpu::{Commands, Gpu, Texture, Timings};
use shadowlab_renderer::{
    History, Look, MapWindow, Mask, Settings, ShadowMap, Shadows, Shot, Stage, Surface, Tallies, Tint, Trees, shade,
    tint,
};
use shadowlab_scene::{Camera, Light, Scene};
use shadowlab_settings::settings;

use crate::measure::{Diagnosis, FrameBefore, RaysBy, STANDARD_MOVE_FRAMES, paint_errors, standard_move};
use crate::reference::{Pace, Reference};
use crate::sequence::Sequence;
use crate::{Error, Experiment, Progress, Result, light_called, place_of_light};

pub struct Workbench {
    pub gpu: Gpu,
    pub(crate) stage: Stage,
    pace: Pace,
}

/// What a camera sees, and as much of the truth about it as has been traced.
pub struct View {
    pub surface: Surface,
    /// The surface that the maps are planned for, while they are frozen.
    frozen: Option<Surface>,
    pub(crate) reference: Option<Reference>,
    /// That of the frame before, which a picture of flicker needs the truth of.
    pub(crate) before: Option<Box<View>>,
}

/// The shadows of one set of settings in one view.
pub struct Drawn {
    pub settings: Settings,
    pub shadows: Shadows,
    pub mask: Mask,
    /// Of one traced light. [`Workbench::tally`] makes that another.
    pub(crate) tallies: Option<Tallies>,
    /// Of the shadows' passes alone.
    pub timings: Timings,
    /// For each light.
    pub(crate) diagnoses: Vec<Diagnosis>,
    /// In a run, what it follows on from.
    pub(crate) before: Option<FrameBefore>,
}

#[settings]
pub enum Show {
    /// The shaded scene.
    Lit,
    /// The light's visibility alone, in linear grey.
    Visibility,
    /// The light's map: every layer and channel. With rays alone, the distance to each caster.
    Depth,
    /// The scene, tinted by cascade or cube face, or by how many rays were traced.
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
    /// Where the shadow has changed more than the truth since the frame before, on the path or in a short move.
    Flicker,
}

impl Show {
    pub fn needs_truth(self) -> bool {
        matches!(self, Self::Reference | Self::Truth | Self::Error | Self::Flicker)
    }

    pub(crate) fn is_unshaded(self) -> bool {
        matches!(self, Self::Visibility | Self::Reference)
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

    /// The same for one light's truth.
    pub(crate) fn truth_version_of(&self, light: usize) -> Option<usize> {
        self.reference.as_ref()?.version_of(light)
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

    pub(crate) fn tallies(&self, light: usize) -> Result<&Tallies> {
        let own = self.tallies.as_ref().filter(|tallies| tallies.slot == light);
        own.ok_or_else(|| Error::Request("this light's rays have not been tallied yet".into()))
    }

    /// The cause of each wrong pixel, if a light has been diagnosed by the truth as it now stands.
    pub(crate) fn blame(&self, view: &View, light: usize) -> Option<&Texture> {
        self.diagnoses.get(light)?.blame(view, light)
    }
}

fn after_posing<T>(
    stage: &mut Stage,
    shot: &Shot,
    record: impl FnOnce(&mut Commands, &Stage) -> Result<T>,
) -> impl FnOnce(&mut Commands) -> Result<T> {
    |commands| {
        stage.pose(commands, shot);
        record(commands, stage)
    }
}

impl Workbench {
    pub async fn new(gpu: Gpu, scene: Arc<Scene>) -> Result<Self> {
        Ok(Self { stage: Stage::upload(&gpu, scene).await?, gpu, pace: Pace::default() })
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn shot(&self, experiment: &Experiment, size: UVec2) -> Shot {
        let scene = self.stage.scene();
        experiment.shot(scene, &Shot::with_every_light(scene, size), size)
    }

    /// The place of a light among those that an experiment draws, from its name or its number in the whole list.
    pub fn light_called(&self, experiment: &Experiment, typed: &str) -> Result<usize> {
        let own = Shot::with_every_light(self.stage.scene(), UVec2::ONE);
        let lights = experiment.lights_given(&own);
        let Light { name, on, .. } = lights[light_called(&lights, typed)?];
        let why = if on { "is not among those that matter most to this view" } else { "is off" };
        place_of_light(&self.shot(experiment, experiment.size()).lights, name)
            .ok_or_else(|| Error::Request(format!("the light `{name}` {why}")))
    }

    /// Runs passes with the stage posed for a shot.
    pub(crate) async fn posed<T>(
        &mut self,
        shot: &Shot,
        record: impl FnOnce(&mut Commands, &Stage) -> Result<T>,
    ) -> Result<T> {
        self.gpu.submit(after_posing(&mut self.stage, shot, record)).await
    }

    pub(crate) async fn posed_and_timed<T>(
        &mut self,
        shot: &Shot,
        record: impl FnOnce(&mut Commands, &Stage) -> Result<T>,
    ) -> Result<(T, Timings)> {
        self.gpu.time(after_posing(&mut self.stage, shot, record)).await
    }

    pub async fn look(&mut self, shot: &Shot) -> Result<View> {
        self.look_with_frozen_maps(shot, None).await
    }

    /// A view whose surface also has the motion since the time of the frame before.
    pub async fn look_after(&mut self, shot: &Shot, earlier_time: f64) -> Result<View> {
        self.look_after_with_frozen_maps(shot, earlier_time, None).await
    }

    /// A view whose maps and sectors stay as they are for another camera.
    pub async fn look_with_frozen_maps(&mut self, shot: &Shot, frozen: Option<Camera>) -> Result<View> {
        self.look_after_with_frozen_maps(shot, shot.time, frozen).await
    }

    pub async fn look_after_with_frozen_maps(
        &mut self,
        shot: &Shot,
        earlier_time: f64,
        frozen: Option<Camera>,
    ) -> Result<View> {
        let (stage, frozen) = (&mut self.stage, frozen.map(|camera| Shot { camera, ..shot.clone() }));
        let look = |commands: &mut Commands| {
            stage.pose_after(commands, frozen.as_ref().unwrap_or(shot), earlier_time);
            let frozen = frozen.as_ref().map(|shot| Surface::draw(commands, stage, shot)).transpose()?;
            Ok(View { surface: Surface::draw(commands, stage, shot)?, frozen, reference: None, before: None })
        };
        self.gpu.submit(look).await
    }

    pub async fn draw(&mut self, view: &View, settings: &Settings) -> Result<Drawn> {
        self.draw_after(view, settings, &mut History::default()).await
    }

    /// As the next of a run of frames.
    pub async fn draw_after(&mut self, view: &View, settings: &Settings, history: &mut History) -> Result<Drawn> {
        self.draw_planned(view, view.planned(), settings, history).await
    }

    /// With the maps planned for a camera that sees the same, between other planes.
    pub(crate) async fn draw_planned_for(&mut self, view: &View, camera: Camera, settings: &Settings) -> Result<Drawn> {
        let moved = Shot { camera, ..view.surface.shot.clone() };
        let planned =
            self.posed(&view.planned().shot, |commands, stage| Ok(Surface::draw(commands, stage, &moved)?)).await?;
        self.draw_planned(view, &planned, settings, &mut History::default()).await
    }

    async fn draw_planned(
        &mut self,
        view: &View,
        planned: &Surface,
        settings: &Settings,
        history: &mut History,
    ) -> Result<Drawn> {
        let ((shadows, (mask, tallies)), timings) = self
            .posed_and_timed(&view.planned().shot, |commands, stage| {
                let shadows = Shadows::draw_after(commands, stage, planned, settings, history)?;
                let mask = shadows.look_up_and_tally(commands, &view.surface, history);
                Ok((shadows, mask))
            })
            .await?;
        let diagnoses = shadows.maps.iter().map(|_| Diagnosis::default()).collect();
        Ok(Drawn { settings: settings.clone(), shadows, mask, tallies, timings, diagnoses, before: None })
    }

    pub(crate) async fn trees_for(&mut self, view: &View) -> Result<Trees> {
        self.posed(&view.planned().shot, |commands, stage| Ok(stage.trees(commands)?)).await
    }

    /// Traces one more piece of the truth.
    pub async fn refine(&mut self, view: &mut View) -> Result<()> {
        let trees = self.trees_for(view).await?;
        let gpu = &self.gpu;
        let reference = match &mut view.reference {
            Some(reference) => reference,
            none => none.insert(gpu.guard(|| Reference::new(gpu, self.stage.scene(), &view.surface)).await?),
        };
        Ok(reference.advance(gpu, &mut self.pace, &trees, &view.surface).await?)
    }

    pub async fn converge(&mut self, view: &mut View, progress: Progress<'_>) -> Result<()> {
        while view.truth_progress() < 1.0 {
            progress.report(view.truth_progress())?;
            self.refine(view).await?;
        }
        Ok(())
    }

    pub async fn lit(&self, view: &View, mask: &Mask, look: &Look) -> Result<RgbaImage> {
        let shaded =
            self.gpu.submit(|commands| Result::<_>::Ok(shade(commands, &view.surface, Some(mask), look))).await?;
        Ok(self.gpu.read_image(&shaded).await?)
    }

    /// One picture of a view, on the GPU. What [`Show::needs_truth`] must have been traced first, and errors diagnosed.
    pub async fn paint(&self, view: &View, drawn: &Drawn, show: Show, look: &Look, light: usize) -> Result<Texture> {
        let (gpu, surface, map) = (&self.gpu, &view.surface, drawn.map(light)?);
        let lit = |commands: &mut Commands, mask| shade(commands, surface, Some(mask), look);
        let tinted = |commands: &mut Commands, by| {
            let plain = lit(commands, &drawn.mask);
            Ok(tint(commands, surface, map, &plain, by))
        };
        let with_errors = |commands: &mut Commands| {
            let plain = lit(commands, &drawn.mask);
            paint_errors(commands, view, drawn, light, &plain)
        };
        let with_flicker = |commands: &mut Commands| {
            let plain = lit(commands, &drawn.mask);
            self.paint_flicker(commands, view, drawn, light, &plain)
        };
        match show {
            Show::Visibility => gpu.submit(|commands| Ok(drawn.mask.in_grey(commands, light))).await,
            Show::Reference => gpu.submit(|commands| Ok(view.truth()?.in_grey(commands, light))).await,
            Show::Lit => gpu.submit(|commands| Ok(lit(commands, &drawn.mask))).await,
            Show::Truth => gpu.submit(|commands| Ok(lit(commands, view.truth()?))).await,
            Show::Depth if map.is_only_traced() => {
                Ok(self.paint_rays(view, drawn, light, RaysBy::Gap, look, surface.size()).await?.picture)
            }
            Show::Cascades if map.is_traced() => {
                Ok(self.paint_rays(view, drawn, light, RaysBy::Effort, look, surface.size()).await?.picture)
            }
            Show::Depth => Ok(map.picture(gpu, MapWindow::whole(surface.size())).await?.picture),
            Show::Cascades => gpu.submit(|commands| tinted(commands, Tint::Layer)).await,
            Show::Density => gpu.submit(|commands| tinted(commands, Tint::Density)).await,
            Show::Error => gpu.submit(with_errors).await,
            Show::Flicker => gpu.submit(with_flicker).await,
        }
    }

    /// The same in memory, where a visibility has one channel.
    pub async fn picture(
        &self,
        view: &View,
        drawn: &Drawn,
        show: Show,
        look: &Look,
        light: usize,
    ) -> Result<DynamicImage> {
        let picture =
            DynamicImage::from(self.gpu.read_image(&self.paint(view, drawn, show, look, light).await?).await?);
        Ok(if show.is_unshaded() { picture.into_luma8().into() } else { picture })
    }

    /// All the steps for one picture of an experiment.
    pub async fn render(
        &mut self,
        experiment: &Experiment,
        size: UVec2,
        show: Show,
        light: usize,
        progress: Progress<'_>,
    ) -> Result<DynamicImage> {
        let mut view = self.look(&self.shot(experiment, size)).await?;
        self.render_view(&mut view, experiment, show, light, progress).await
    }

    /// The same in a view that is already there, whose truth is traced only once.
    pub async fn render_view(
        &mut self,
        view: &mut View,
        experiment: &Experiment,
        show: Show,
        light: usize,
        progress: Progress<'_>,
    ) -> Result<DynamicImage> {
        let mut sequence = Sequence::new(&experiment.settings);
        if show == Show::Flicker {
            for frame in 0..STANDARD_MOVE_FRAMES - 1 {
                sequence.look_and_draw(self, &standard_move(&view.surface.shot, frame), None).await?;
            }
        }
        let mut drawn = sequence.draw(self, view).await?;
        self.finished_picture(view, &mut drawn, show, &experiment.staging.look, light, progress).await
    }

    /// [`Self::picture`], after whatever tracing and diagnosis it needs.
    pub async fn finished_picture(
        &mut self,
        view: &mut View,
        drawn: &mut Drawn,
        show: Show,
        look: &Look,
        light: usize,
        progress: Progress<'_>,
    ) -> Result<DynamicImage> {
        drawn.map(light)?;
        if matches!(show, Show::Depth | Show::Cascades) {
            self.tally(view, drawn, light).await?;
        }
        if show.needs_truth() {
            self.converge(view, progress).await?;
        }
        while show == Show::Flicker && self.refine_before(view, drawn).await? {
            progress.report(1.0)?;
        }
        if show == Show::Error {
            self.diagnose(view, drawn, light).await?;
        }
        self.picture(view, drawn, show, look, light).await
    }
}
