//! For a program that may as well wait for the GPU.

use image::RgbaImage;
use pollster::FutureExt;

use super::adapters::best_adapter;
use super::{Commands, Gpu, Texture, Timings};
use crate::{Error, Result};

impl Gpu {
    /// Opens the best adapter, or the best whose [`Gpu::describe`] contains `name`, in any case.
    pub fn open(name: Option<&str>) -> Result<Self> {
        Self::request(best_adapter(name)?).block_on()
    }

    /// Records passes, submits them and waits for them: [`Gpu::time`], blocking.
    pub fn run<T, E: From<Error>>(
        &self,
        record: impl FnOnce(&mut Commands) -> Result<T, E>,
    ) -> Result<(T, Timings), E> {
        self.time(record).block_on()
    }

    /// [`Gpu::read_image`], blocking.
    pub fn read_picture(&self, picture: &Texture) -> Result<RgbaImage> {
        self.read_image(picture).block_on()
    }
}
