//! Measures of what the eye notices: how different two pictures look, and how much a still shadow crawls.

use glam::DQuat;
use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};
use shadowlab_renderer::gpu::{Program, Texture, Workgroups};
use shadowlab_renderer::{History, LayerIndex, Look, Mask, Settings, Shadows, Shot, Surface};
use shadowlab_scene::Camera;
use wgpu::BufferUsages;

use crate::{Drawn, Error, Result, View, Workbench};

const SHIMMER_STEPS: u32 = 6;

pub(crate) const STANDARD_MOVE_FRAMES: u32 = 13;

/// One frame of a short move, whose last is the shot itself.
pub(crate) fn standard_move(shot: &Shot, frame: u32) -> Shot {
    match STANDARD_MOVE_FRAMES - 1 - frame {
        0 => shot.clone(),
        steps => nudged(shot, steps),
    }
}

/// The camera, slid and turned by a fraction of a pixel for each step.
fn nudged(shot: &Shot, steps: u32) -> Shot {
    let camera = shot.camera;
    let (axes, distance) = (camera.world_from_view(), camera.eye.distance(camera.target).max(1e-9));
    let pixels = 0.7 * f64::from(steps) * 2.0 * camera.half_height_at(distance) / f64::from(shot.size.y);
    let eye = camera.eye + (axes.x_axis - axes.z_axis) * pixels / 2.0;
    let target = eye + DQuat::from_axis_angle(axes.y_axis, pixels / distance) * (camera.target - camera.eye);
    Shot { camera: Camera { eye, target, ..camera }, ..shot.clone() }
}

impl Workbench {
    /// The mean of LDR-FLIP (Andersson et al., "FLIP: A Difference Evaluator for Alternating Images", 2020) between the
    /// shaded picture and the same with true shadows, from 0 to 1.
    pub async fn flip(&self, view: &View, drawn: &Drawn, look: &Look) -> Result<f64> {
        let (truth, ours) = (self.lit(view, view.truth()?, look).await?, self.lit(view, &drawn.mask, look).await?);
        let colours = |image: &RgbaImage| {
            let rgb: RgbImage = image.convert();
            flip_rs::RgbImage::new(rgb.width() as usize, rgb.height() as usize, rgb.into_raw())
        };
        let errors =
            colours(&truth).and_then(|truth| flip_rs::ldr_flip(&truth, &colours(&ours)?, flip_rs::DEFAULT_PPD));
        Ok(errors.map_err(|cause| Error::Request(format!("FLIP failed: {cause}")))?.statistics().mean.into())
    }

    /// For each light, how much visibility changes at fixed points of the world from one frame to the next while the
    /// camera creeps, in percent of full light over the surfaces in view. The maps are planned for each moved camera,
    /// and read at the same points.
    pub async fn shimmer(&mut self, view: &View, settings: &Settings) -> Result<Vec<f64>> {
        let (history, size, planned) = (&mut History::default(), view.surface.size(), &view.planned().shot);
        let mut before = self.draw_after(view, settings, history).await?.mask;
        let (no_rows, usage) = (vec![[0u32; 2]; size.y as usize], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let tallies: Vec<_> = planned.lights.iter().map(|_| self.gpu.upload("changes", &no_rows, usage)).collect();
        for step in 1..=SHIMMER_STEPS {
            before = self
                .posed(planned, |commands, stage| {
                    let moved = Surface::draw(commands, stage, &nudged(planned, step))?;
                    let after = Shadows::draw_after(commands, stage, &moved, settings, history)?
                        .look_up(commands, &view.surface);
                    for (light, rows) in (0u32..).zip(&tallies) {
                        let own = [
                            commands.gpu.uniform(&LayerIndex::new(light)),
                            before.0.read(),
                            after.0.read(),
                            rows.write(),
                        ];
                        let groups = [view.surface.bindings(), moved.bindings(), &own];
                        commands.compute(
                            &Program::new("measure/shimmer.wgsl"),
                            "shimmer",
                            &groups,
                            Workgroups::covering(size),
                        );
                    }
                    Ok(after)
                })
                .await?;
        }
        let mut of_each_light = Vec::new();
        for rows in &tallies {
            let rows = self.gpu.read_buffer::<[u32; 2]>(rows, 0..size.y as usize).await?;
            let [change, pixels] = [0, 1].map(|column| rows.iter().map(|row| f64::from(row[column])).sum::<f64>());
            of_each_light.push(100.0 * change / 1024.0 / pixels.max(1.0));
        }
        Ok(of_each_light)
    }

    /// Orange where the first mask is lighter, and blue where it is darker.
    pub async fn difference(&self, view: &View, [first, second]: [&Mask; 2], light: usize) -> Result<Texture> {
        self.gpu
            .submit(|commands| {
                let (size, program) = (view.surface.size(), Program::new("measure/difference.wgsl"));
                let picture = self.gpu.picture(size);
                let own = [
                    self.gpu.uniform(&LayerIndex::new(light as u32)),
                    first.0.read(),
                    second.0.read(),
                    picture.write(),
                ];
                commands.compute(&program, "difference", &[view.surface.bindings(), &own], Workgroups::covering(size));
                Ok(picture)
            })
            .await
    }
}
