//! Diagnosis by experiment: a shadow is drawn again with one part after another made ideal, and `measure/blame.wgsl`
//! gives each wrong pixel to the cause that its error went away with.

use bytemuck::{Pod, Zeroable};
use shadowlab_renderer::gpu::{Commands, Program, Texture, TextureSpec, Workgroups};
use shadowlab_renderer::{Ideal, Idealised, Mask, MaskDepth, MaskPlace};
use shadowlab_settings::Choice;

use super::scoring::evidence;
use super::{Cause, Score};
use crate::{Drawn, Result, View, Workbench};

/// `Steps` in `measure/blame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Steps {
    count: u32,
    padding: [u32; 3],
    each: [Step; Ideal::COUNT],
}

/// `Step` in `measure/blame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Step {
    place: MaskPlace,
    ideal: u32,
    padding: [u32; 3],
}

/// How far the diagnosis of one light's shadow has come.
#[derive(Default)]
pub(crate) struct Diagnosis {
    /// They are kept for as long as the truth may still change.
    experiments: Option<Experiments>,
    /// Each pixel's cause, and the version of the truth that it was found by.
    blame: Option<(Texture, Option<usize>)>,
}

struct Experiments {
    steps: Vec<Ideal>,
    /// A slot for each step.
    masks: Mask,
    drawn: usize,
}

impl Experiments {
    fn are_finished(&self) -> bool {
        self.drawn == self.steps.len()
    }
}

impl Diagnosis {
    /// Each pixel's cause, if that is known for the truth as it now stands.
    pub fn blame(&self, view: &View, light: usize) -> Option<&Texture> {
        self.blame.as_ref().filter(|(_, version)| *version == view.truth_version_of(light)).map(|(causes, _)| causes)
    }

    /// Whether one more pass will bring it up to date.
    pub fn has_experiments(&self) -> bool {
        self.experiments.as_ref().is_some_and(Experiments::are_finished)
    }
}

/// The lights whose causes are looked for, the worst first. Each takes several fine maps, so of many lights it is only
/// the few that hold most of the error.
pub(crate) fn worth_diagnosing(scores: &[Score]) -> Vec<usize> {
    const MOST_LIGHTS: usize = 8;
    const ENOUGH_OF_THE_ERROR: f64 = 0.9;
    let parts: Vec<_> = Score::shares(scores).iter().zip(scores).map(|(share, score)| share * score.error).collect();
    let mut lights: Vec<_> = (0..scores.len()).filter(|&light| !scores[light].is_empty()).collect();
    lights.sort_by(|&a, &b| parts[b].total_cmp(&parts[a]));
    if lights.len() > MOST_LIGHTS {
        let mut missing = ENOUGH_OF_THE_ERROR * parts.iter().sum::<f64>();
        let is_last = |&light: &usize| {
            missing -= parts[light];
            missing <= 0.0
        };
        let count = lights[..MOST_LIGHTS].iter().position(is_last).map_or(MOST_LIGHTS, |last| last + 1);
        lights.truncate(count);
    }
    lights
}

/// Declares `KIND_OPTION` as the number of each option, and `KINDS` as their count.
pub(super) fn numbering(program: Program, kind: &str, choice: &dyn Choice) -> Program {
    let counted = program.constant(&format!("{kind}S"), choice.options().len() as u32);
    (0..).zip(choice.options()).fold(counted, |program, (number, option)| {
        program.constant(&format!("{kind}_{}", option.name.to_uppercase()), number)
    })
}

impl Drawn {
    /// Its mask as it would be with no history.
    pub(super) fn unaveraged(&self, commands: &mut Commands, view: &View) -> Mask {
        let is_averaged = self.before.is_some() && self.settings.has_history();
        if is_averaged { self.shadows.look_up(commands, &view.surface) } else { self.mask.clone() }
    }
}

impl Workbench {
    /// Finds the causes of one light's error, against as much of the truth as has been traced.
    pub async fn diagnose(&mut self, view: &View, drawn: &mut Drawn, light: usize) -> Result<()> {
        while self.diagnose_further(view, drawn, light).await? {}
        Ok(())
    }

    /// The same for the lights that hold most of the error. It returns the score of each light.
    pub async fn diagnose_worst_lights(&mut self, view: &View, drawn: &mut Drawn) -> Result<Vec<Score>> {
        for light in worth_diagnosing(&self.score_each_light(view, drawn).await?) {
            self.diagnose(view, drawn, light).await?;
        }
        self.score_each_light(view, drawn).await
    }

    /// One small piece of one light's diagnosis. It returns false if there was none left.
    pub async fn diagnose_further(&mut self, view: &View, drawn: &mut Drawn, light: usize) -> Result<bool> {
        drawn.map(light)?;
        view.traced()?;
        if drawn.blame(view, light).is_some() {
            return Ok(false);
        }
        if drawn.map(light)?.is_traced() {
            let causes = self.blame_rays(view, drawn, light).await?;
            drawn.diagnoses[light].blame = Some((causes, view.truth_version_of(light)));
            return Ok(true);
        }
        let mut experiments = drawn.diagnoses[light].experiments.take();
        match &experiments {
            Some(finished) if finished.are_finished() => {
                let causes = self.blame(view, drawn, light, finished).await?;
                drawn.diagnoses[light].blame = Some((causes, view.truth_version_of(light)));
                experiments.take_if(|_| view.truth_progress() >= 1.0);
            }
            _ => experiments = Some(self.experiment(view, drawn, light, experiments).await?),
        }
        drawn.diagnoses[light].experiments = experiments;
        Ok(true)
    }

    /// Draws the next step.
    async fn experiment(
        &mut self,
        view: &View,
        drawn: &Drawn,
        light: usize,
        so_far: Option<Experiments>,
    ) -> Result<Experiments> {
        self.posed(&view.planned().shot, |commands, stage| {
            let idealised = Idealised::new(stage, view.planned(), &drawn.settings, light)?;
            let mut experiments = so_far.unwrap_or_else(|| {
                let steps = idealised.steps();
                let masks = Mask::of(commands.gpu, &view.surface, steps.iter().map(|_| (light, MaskDepth::Exact)));
                Experiments { masks, steps, drawn: 0 }
            });
            let shadows = idealised.draw(commands, experiments.drawn)?;
            shadows.look_up_into(commands, &view.surface, &experiments.masks, experiments.drawn);
            experiments.drawn += 1;
            Ok(experiments)
        })
        .await
    }

    async fn blame(&self, view: &View, drawn: &Drawn, light: usize, experiments: &Experiments) -> Result<Texture> {
        let (gpu, size) = (&self.gpu, drawn.mask.place(light).region().size.max(glam::UVec2::ONE));
        let (program, map) = drawn.map(light)?.without_filter("measure/blame.wgsl");
        let program = numbering(numbering(program, "CAUSE", &Cause::Acne), "IDEAL", &Ideal::NoFade)
            .declare(format_args!("const NARROW_RADIUS = {:?};", Ideal::NARROW_RADIUS));
        let mut steps = Steps { count: experiments.steps.len() as u32, ..Steps::zeroed() };
        for (slot, (step, ideal)) in steps.each.iter_mut().zip(&experiments.steps).enumerate() {
            (step.place, step.ideal) = (experiments.masks.place(slot), ideal.selected() as u32);
        }
        gpu.submit(|commands| {
            let causes = gpu.texture(TextureSpec::image("causes", size, wgpu::TextureFormat::R32Uint));
            let unaveraged = drawn.unaveraged(commands, view);
            let steps = gpu.upload("steps", &[steps], wgpu::BufferUsages::STORAGE).read();
            let own = [steps, experiments.masks.read(), causes.write(), unaveraged.read()];
            let evidence = evidence(gpu, view, &drawn.mask, None, light, glam::UVec2::ZERO);
            commands.compute(
                &program,
                "blame",
                &[view.surface.bindings(), map, &evidence, &own],
                Workgroups::covering(size),
            );
            Ok(causes)
        })
        .await
    }
}
