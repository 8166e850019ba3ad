//! A picture of where a shadow flickers: how much more it has changed than the truth since the frame before.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Mat4, U8Vec3, UVec2, Vec3};
use shadowlab_renderer::gpu::{Binding, Program};
use shadowlab_renderer::gpu::{Commands, Texture, TextureSpec, Workgroups};
use shadowlab_renderer::{Mask, Shot};
use wgpu::TextureFormat;

use super::Cause;
use super::diagnose::numbering;
use super::flicker::SAME_POINT_PIXELS;
use super::samples::displacements;
use super::scoring::evidence;
use crate::{Drawn, Error, Result, View, Workbench};

/// Colours, each with the flicker that it stands for, in percent of full light.
pub const FLICKER_COLOURS: [([u8; 3], f32); 3] =
    [([150, 60, 220], 3.0), ([255, 90, 40], 15.0), ([255, 245, 120], 60.0)];

/// What a frame of a run is compared with.
#[derive(Clone)]
pub(crate) struct FrameBefore {
    pub shot: Shot,
    pub mask: Mask,
}

/// `FrameBefore` in `measure/flicker_picture.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedFrameBefore {
    clip_from_world: Mat4,
    shift: Vec3,
    same_point_pixels: f32,
}

impl View {
    /// So that a run of views does not keep them all.
    pub(crate) fn without_past(mut self) -> Self {
        self.before = None;
        self
    }

    /// The view of the frame before some shadows, once it has any truth.
    pub(crate) fn traced_before(&self, drawn: &Drawn) -> Option<&View> {
        let shot = &drawn.before.as_ref()?.shot;
        self.before.as_deref().filter(|before| before.surface.shot == *shot && before.truth_version().is_some())
    }
}

impl Workbench {
    /// Traces one piece of the truth of the frame before some shadows. It returns false if there was none left.
    pub(crate) async fn refine_before(&mut self, view: &mut View, drawn: &Drawn) -> Result<bool> {
        let Some(FrameBefore { shot, .. }) = &drawn.before else { return Ok(false) };
        let before = match view.before.take().filter(|before| before.surface.shot == *shot) {
            Some(kept) => view.before.insert(kept),
            None => view.before.insert(self.look(shot).await?.into()),
        };
        let has_more = before.truth_progress() < 1.0;
        if has_more {
            self.refine(before).await?;
        }
        Ok(has_more)
    }

    /// Over a plain picture. The first frame of a run is compared with itself, and so nothing in it flickers.
    pub(crate) fn paint_flicker(
        &self,
        commands: &mut Commands,
        view: &View,
        drawn: &Drawn,
        light: usize,
        plain: &Texture,
    ) -> Result<Texture> {
        let (view_before, mask_before) = match (&drawn.before, view.traced_before(drawn)) {
            (None, _) => (view, &drawn.mask),
            (Some(before), Some(traced)) => (traced, &before.mask),
            (Some(_), None) => return Err(Error::Request("the frame before has not been traced yet".into())),
        };
        view.truth()?;
        let (gpu, now, then) = (commands.gpu, &view.surface, &view_before.surface);
        let notes = gpu.texture(TextureSpec::image("the frame before", then.size(), TextureFormat::Rgba32Uint));
        run(commands, "note_frame", view_before, mask_before, light, &[notes.write()]);

        let clip_from_world = then.clip_from_world * DMat4::from_translation(then.origin);
        let before = PackedFrameBefore {
            clip_from_world: clip_from_world.as_mat4(),
            shift: (now.origin - then.origin).as_vec3(),
            same_point_pixels: SAME_POINT_PIXELS as f32,
        };
        let displacements = displacements(gpu, now, then.shot.time);
        let scale =
            FLICKER_COLOURS.map(|(colour, percent)| (U8Vec3::from(colour).as_vec3() / 255.0).extend(percent / 100.0));
        let picture = gpu.picture(now.size());
        let own =
            [gpu.uniform(&before), notes.read(), displacements, gpu.uniform(&scale), plain.read(), picture.write()];
        run(commands, "paint_flicker", view, &drawn.mask, light, &own);
        Ok(picture)
    }
}

fn run(commands: &mut Commands, entry: &'static str, view: &View, mask: &Mask, light: usize, own: &[Binding]) {
    let program = numbering(Program::new("measure/flicker_picture.wgsl"), "CAUSE", &Cause::Acne);
    let evidence = evidence(commands.gpu, view, mask, None, light, UVec2::ZERO);
    let groups = [view.surface.bindings(), own, &evidence];
    commands.compute(&program, entry, &groups, Workgroups::covering(view.surface.size()));
}
