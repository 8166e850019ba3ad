//! Pictures of what rays did: how far each went to its caster, and which pixels got how many.

use glam::{U8Vec3, UVec2, Vec4};
use wgpu::{BufferUsages, TextureFormat};

use super::{Effort, Tallies};
use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu, Texture, TextureSpec, Workgroups};
use crate::surface::Surface;

/// For 1 cm, 10 cm, 1 m, 10 m and 100 m.
pub const GAP_COLOURS: [[u8; 3]; 5] = [[253, 231, 37], [94, 201, 98], [33, 145, 140], [70, 100, 190], [130, 60, 170]];

/// In the order of [`Effort::ALL`].
pub const EFFORT_COLOURS: [[u8; 3]; 4] = [[110, 110, 110], [0, 158, 115], [86, 180, 233], [240, 130, 0]];

/// The whole frame is fitted into it, whatever its shape.
pub struct RayPicture {
    pub picture: Texture,
    /// The metres to each pixel's caster; zero if it has none.
    pub gaps: Texture,
    /// How many of its pixels had each effort.
    counts: Buffer,
}

impl RayPicture {
    /// Of the pixels that the light reaches, the share that had each of [`Effort::ALL`].
    pub async fn read_shares(&self, gpu: &Gpu) -> Result<[f64; 4]> {
        let counts: [u32; 4] = gpu.read_value(&self.counts).await?;
        let reached = f64::from(counts[1..].iter().sum::<u32>().max(1));
        Ok([0, counts[1], counts[2], counts[3]].map(|count| f64::from(count) / reached))
    }
}

impl Tallies {
    /// Tints a picture of the surface by the distance to each pixel's caster, in [`GAP_COLOURS`].
    pub fn paint_gaps(&self, commands: &mut Commands, surface: &Surface, plain: &Texture, size: UVec2) -> RayPicture {
        self.paint(commands, surface, plain, size, "paint_gaps", &GAP_COLOURS)
    }

    /// The same by what was spent on each pixel, in [`EFFORT_COLOURS`].
    pub fn paint_effort(&self, commands: &mut Commands, surface: &Surface, plain: &Texture, size: UVec2) -> RayPicture {
        self.paint(commands, surface, plain, size, "paint_effort", &EFFORT_COLOURS)
    }

    fn paint(
        &self,
        commands: &mut Commands,
        surface: &Surface,
        plain: &Texture,
        size: UVec2,
        entry: &'static str,
        colours: &[[u8; 3]],
    ) -> RayPicture {
        let gpu = commands.gpu;
        let palette: [Vec4; 5] =
            std::array::from_fn(|at| (U8Vec3::from(colours[at.min(colours.len() - 1)]).as_vec3() / 255.0).extend(1.0));
        let painted = RayPicture {
            picture: gpu.picture(size),
            gaps: gpu.texture(TextureSpec::image("gaps", size, TextureFormat::R32Float)),
            counts: gpu.upload("efforts", &[0u32; 4], BufferUsages::STORAGE | BufferUsages::COPY_SRC),
        };
        let (program, tallies) = self.read_by("rays/picture.wgsl");
        let RayPicture { picture, gaps, counts } = &painted;
        let own = [gpu.uniform(&palette), plain.read(), picture.write(), gaps.write(), counts.write()];
        commands.compute(&program, entry, &[surface.bindings(), &own, &tallies], Workgroups::covering(size));
        painted
    }

    /// For each pixel of the picture: the number of its [`Effort`], and the metres to its caster.
    pub fn unpack(&self, commands: &mut Commands, surface: &Surface) -> Texture {
        let unpacked = commands.gpu.texture(TextureSpec::image("efforts", surface.size(), TextureFormat::Rgba32Float));
        let (program, tallies) = self.read_by("rays/unpack.wgsl");
        let groups = [surface.bindings(), &[unpacked.write()], &tallies];
        commands.compute(&program, "unpack_tallies", &groups, Workgroups::covering(surface.size()));
        unpacked
    }

    /// The same of one pixel.
    pub async fn read_pixel(&self, gpu: &Gpu, surface: &Surface, pixel: UVec2) -> Result<(Effort, f32)> {
        let unpacked = gpu.submit(|commands| Result::<_>::Ok(self.unpack(commands, surface))).await?;
        let [effort, gap, ..]: [f32; 4] = gpu.read_texel(&unpacked, pixel).await?;
        Ok((Effort::ALL[effort as usize % Effort::ALL.len()], gap))
    }
}
