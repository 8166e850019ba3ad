//! A picture on its way to the screen.

use std::sync::Arc;

use glam::UVec2;
use image::{RgbaImage, imageops};
use shadowlab_renderer::gpu::{Commands, Gpu, Program, Texture, Workgroups};

use crate::Result;

/// How pictures reach whoever shows them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// They are shown by the device that drew them, and never leave it.
    OnDevice,
    /// They are read back, to be shown by another.
    Copied,
}

/// Its values are sRGB. Clones are equal, and others are not, whatever their pixels.
#[derive(Clone)]
pub enum Picture {
    OnDevice(Gpu, Texture),
    Copied(Arc<RgbaImage>),
}

/// A rectangle of a picture, and the size that it is averaged down to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Crop {
    pub corner: UVec2,
    pub size: UVec2,
    pub shrunk: UVec2,
}

impl Delivery {
    pub(super) async fn of(self, gpu: &Gpu, picture: Texture) -> Result<Picture> {
        Ok(match self {
            Self::OnDevice => Picture::OnDevice(gpu.clone(), picture),
            Self::Copied => Picture::Copied(gpu.read_image(&picture).await?.into()),
        })
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::OnDevice(_, a), Self::OnDevice(_, b)) => Arc::ptr_eq(&a.raw, &b.raw),
            (Self::Copied(a), Self::Copied(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Picture {
    pub fn size(&self) -> UVec2 {
        match self {
            Self::OnDevice(_, texture) => texture.spec.size,
            Self::Copied(image) => image.dimensions().into(),
        }
    }

    pub async fn pixels(&self) -> Result<RgbaImage> {
        Ok(match self {
            Self::OnDevice(gpu, texture) => gpu.read_image(texture).await?,
            Self::Copied(image) => RgbaImage::clone(image),
        })
    }

    /// It stays where it is, and waits for nothing: the device crops it before it does anything that is submitted later.
    pub fn cropped(&self, Crop { corner, size, shrunk }: Crop) -> Self {
        match self {
            _ if shrunk == self.size() => self.clone(),
            Self::OnDevice(gpu, whole) => {
                let (part, mut encoder) = (gpu.picture(shrunk), gpu.device.create_command_encoder(&Default::default()));
                let own = [gpu.uniform(&[corner, size]), whole.read(), part.write()];
                let program = Program::new("passes/shrink.wgsl");
                Commands::new(gpu, &mut encoder).compute(&program, "shrink", &[&own], Workgroups::covering(shrunk));
                gpu.send([encoder.finish()]);
                Self::OnDevice(gpu.clone(), part)
            }
            Self::Copied(whole) => {
                let part = imageops::crop_imm(&**whole, corner.x, corner.y, size.x, size.y);
                let part =
                    if shrunk == size { part.to_image() } else { imageops::thumbnail(&*part, shrunk.x, shrunk.y) };
                Self::Copied(part.into())
            }
        }
    }
}
