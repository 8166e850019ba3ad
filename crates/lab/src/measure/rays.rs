//! What a light's own rays did: pictures of it, and the causes of its error.

use glam::UVec2;
use shadowlab_renderer::gpu::{Program, Texture, TextureSpec, Workgroups};
use shadowlab_renderer::{Effort, Look, RayPicture, RayResolution, shade};

use super::Cause;
use super::diagnose::numbering;
use super::scoring::evidence;
use crate::{Drawn, Result, View, Workbench};

/// What a picture of rays is tinted by.
#[derive(Clone, Copy)]
pub(crate) enum RaysBy {
    Gap,
    Effort,
}

impl Workbench {
    /// Readies the pictures and the inspector for one light, if it is traced. Only one is ready at a time.
    pub async fn tally(&mut self, view: &View, drawn: &mut Drawn, light: usize) -> Result<()> {
        if drawn.map(light)?.is_traced() && drawn.tallies(light).is_err() {
            let again = self.posed(&view.planned().shot, |commands, stage| {
                drawn.shadows.follow(commands, stage)?;
                Ok(drawn.shadows.tally(commands, &view.surface, light))
            });
            drawn.tallies = again.await?;
        }
        Ok(())
    }

    pub(crate) async fn paint_rays(
        &self,
        view: &View,
        drawn: &Drawn,
        light: usize,
        by: RaysBy,
        look: &Look,
        size: UVec2,
    ) -> Result<RayPicture> {
        let (tallies, surface) = (drawn.tallies(light)?, &view.surface);
        self.gpu.check_side("the picture of the rays", size.max_element())?;
        let paint = self.gpu.submit(|commands| {
            let plain = shade(commands, surface, Some(&drawn.mask), look);
            Ok(match by {
                RaysBy::Gap => tallies.paint_gaps(commands, surface, &plain, size),
                RaysBy::Effort => tallies.paint_effort(commands, surface, &plain, size),
            })
        });
        paint.await
    }

    pub(super) async fn blame_rays(&mut self, view: &View, drawn: &mut Drawn, light: usize) -> Result<Texture> {
        self.tally(view, drawn, light).await?;
        let (surface, size) = (&view.surface, drawn.mask.place(light).region().size.max(UVec2::ONE));
        let rays = drawn.settings.of_light(surface.shot.lights[light].name).method.rays();
        let program = numbering(Program::new("measure/blame_rays.wgsl"), "CAUSE", &Cause::Acne)
            .constant("ALL_RAYS", Effort::AllRays as u32)
            .flag("IS_HALF", rays.is_some_and(|rays| rays.resolution == RayResolution::Half));
        let blame = self.posed(&view.planned().shot, |commands, stage| {
            let gpu = commands.gpu;
            drawn.shadows.follow(commands, stage)?;
            let (efforts, unaveraged) =
                (drawn.tallies(light)?.unpack(commands, surface), drawn.unaveraged(commands, view));
            let causes = gpu.texture(TextureSpec::image("causes", size, wgpu::TextureFormat::R32Uint));
            let own = [efforts.read(), causes.write(), unaveraged.read()];
            let evidence = evidence(gpu, view, &drawn.mask, None, light, UVec2::ZERO);
            commands.compute(
                &program,
                "blame_rays",
                &[surface.bindings(), &own, &evidence],
                Workgroups::covering(size),
            );
            Ok(causes)
        });
        blame.await
    }
}
