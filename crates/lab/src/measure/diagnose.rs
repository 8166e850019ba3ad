//! Diagnosis by experiment: a shadow is drawn again with one part after another made ideal, and `measure/blame.wgsl`
//! gives each wrong pixel to the cause that its error went away with.

use bytemuck::{Pod, Zeroable};
use shadowlab_renderer::gpu::{Program, Texture, TextureSpec, Workgroups};
use shadowlab_renderer::{Ideal, Idealised, Mask};
use shadowlab_settings::Choice;

use super::Cause;
use super::score::evidence;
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
    /// A layer for each step.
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
    pub fn blame(&self, view: &View) -> Option<&Texture> {
        self.blame.as_ref().filter(|(_, version)| *version == view.truth_version()).map(|(causes, _)| causes)
    }

    /// Whether one more pass will bring it up to date.
    pub fn has_experiments(&self) -> bool {
        self.experiments.as_ref().is_some_and(Experiments::are_finished)
    }
}

/// Declares `KIND_OPTION` as the number of each option, and `KINDS` as their count.
pub(super) fn numbering(program: Program, kind: &str, choice: &dyn Choice) -> Program {
    let counted = program.constant(&format!("{kind}S"), choice.options().len() as u32);
    (0..).zip(choice.options()).fold(counted, |program, (number, option)| {
        program.constant(&format!("{kind}_{}", option.name.to_uppercase()), number)
    })
}

impl Workbench {
    /// Finds the causes of one light's error, against as much of the truth as has been traced.
    pub async fn diagnose(&mut self, view: &View, drawn: &mut Drawn, light: usize) -> Result<()> {
        while self.diagnose_further(view, drawn, light).await? {}
        Ok(())
    }

    /// One small piece of that. It returns false if there was none left.
    pub async fn diagnose_further(&mut self, view: &View, drawn: &mut Drawn, light: usize) -> Result<bool> {
        drawn.map(light)?;
        view.traced()?;
        if drawn.diagnoses[light].blame(view).is_some() {
            return Ok(false);
        }
        let mut experiments = drawn.diagnoses[light].experiments.take();
        match &experiments {
            Some(finished) if finished.are_finished() => {
                let causes = self.blame(view, drawn, light, finished).await?;
                drawn.diagnoses[light].blame = Some((causes, view.truth_version()));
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
                Experiments { masks: Mask::with_layers(commands.gpu, &view.surface, steps.len()), steps, drawn: 0 }
            });
            let shadows = idealised.draw(commands, experiments.drawn)?;
            shadows.look_up_into(commands, &view.surface, &experiments.masks, experiments.drawn as u32);
            experiments.drawn += 1;
            Ok(experiments)
        })
        .await
    }

    async fn blame(&self, view: &View, drawn: &Drawn, light: usize, experiments: &Experiments) -> Result<Texture> {
        let (gpu, size) = (&self.gpu, view.surface.size());
        let (program, map) = drawn.map(light)?.without_filter("measure/blame.wgsl");
        let program = numbering(numbering(program, "CAUSE", &Cause::Acne), "IDEAL", &Ideal::NoFade)
            .declare(format_args!("const NARROW_RADIUS = {:?};", Ideal::NARROW_RADIUS));
        let mut steps = Steps { count: experiments.steps.len() as u32, ..Steps::zeroed() };
        for (step, ideal) in steps.each.iter_mut().zip(&experiments.steps) {
            step.ideal = ideal.selected() as u32;
        }
        gpu.submit(|commands| {
            let causes = gpu.texture(TextureSpec::image("causes", size, wgpu::TextureFormat::R32Uint));
            let is_averaged = drawn.before.is_some() && drawn.settings.has_history();
            let unaveraged =
                if is_averaged { drawn.shadows.look_up(commands, &view.surface) } else { drawn.mask.clone() };
            let own = [gpu.uniform(&steps), experiments.masks.0.read(), causes.write(), unaveraged.0.read()];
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
