//! How different two pictures look.

use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};
use shadowlab_renderer::gpu::{Program, Texture, Workgroups};
use shadowlab_renderer::{Look, Mask};

use crate::{Drawn, Error, Result, View, Workbench};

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

    /// Orange where the first mask is lighter, and blue where it is darker.
    pub async fn difference(&self, view: &View, [first, second]: [&Mask; 2], light: usize) -> Result<Texture> {
        self.gpu
            .submit(|commands| {
                let (size, program) = (view.surface.size(), Program::new("measure/difference.wgsl"));
                let picture = self.gpu.picture(size);
                let own = [
                    self.gpu.uniform(&[first.place(light), second.place(light)]),
                    first.read(),
                    second.read(),
                    picture.write(),
                ];
                commands.compute(&program, "difference", &[view.surface.bindings(), &own], Workgroups::covering(size));
                Ok(picture)
            })
            .await
    }
}
