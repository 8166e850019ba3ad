//! The seam of the design: for each light and pixel, a visibility from 0 to 1.

use std::sync::Arc;

use glam::UVec2;
use image::GrayImage;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::Surface;
use super::mask_layout::{MaskDepth, MaskLayout, MaskPlace};
use crate::gpu::{Binding, Commands, Gpu, Program, Texture, TextureSpec, Workgroups};
use crate::{Error, Result};

/// A slot for each light, which holds only its region of the picture. Sky reads as 1, and surfaces that the light cannot
/// reach as 0. Shaders read it through `lib/mask.wgsl`, and write it through `lib/mask_store.wgsl`.
#[derive(Clone)]
pub struct Mask {
    pub(crate) words: Texture,
    /// Its own words, or those of the mask that it was averaged from. Only shading reads them.
    hues: Option<Texture>,
    /// The layers of `words` that hold visibilities. Any hues follow them.
    layers: u32,
    pub(crate) places: Arc<[MaskPlace]>,
    /// The surface's size and bindings, which say what the pixels are that are not stored.
    picture: UVec2,
    surface: Arc<[Binding]>,
}

impl Mask {
    /// With every light in floats.
    pub fn new(gpu: &Gpu, surface: &Surface) -> Self {
        Self::of(gpu, surface, Self::exact_slots(surface))
    }

    pub fn exact_slots(surface: &Surface) -> impl Iterator<Item = (usize, MaskDepth)> + use<> {
        (0..surface.shot.lights.len()).map(|light| (light, MaskDepth::Exact))
    }

    /// With a slot for each of some lights, which may come more than once.
    pub fn of(gpu: &Gpu, surface: &Surface, slots: impl IntoIterator<Item = (usize, MaskDepth)>) -> Self {
        let layout = Self::layout(surface, slots);
        let words = gpu.texture(Self::spec_of(&layout));
        Self {
            words,
            hues: None,
            layers: layout.layers,
            places: layout.places.into(),
            picture: surface.size(),
            surface: surface.bindings().into(),
        }
    }

    /// In place of one that is yet to be written, one that also has the colour of the light in some of its slots.
    pub fn with_hues(self, gpu: &Gpu, has_hues: impl Fn(usize) -> bool) -> Self {
        let each = Self::hue_layers_each(&self.places, &has_hues);
        if each == 0 {
            return self;
        }
        let place = |(slot, &place): (usize, &MaskPlace)| {
            if has_hues(slot) { place.with_hues(self.layers, each) } else { place }
        };
        let (spec, places) = (self.words.spec, self.places.iter().enumerate().map(place).collect());
        let words = gpu.texture(spec.with_layers(self.layers * (1 + each)));
        Self { hues: Some(words.clone()), words, places, ..self }
    }

    /// How many layers of hues go with each of visibilities.
    fn hue_layers_each(places: &[MaskPlace], has_hues: impl Fn(usize) -> bool) -> u32 {
        let wanted = places.iter().enumerate().filter(|&(slot, place)| has_hues(slot) && !place.is_empty());
        wanted.map(|(_, place)| place.hue_layers()).max().unwrap_or(0)
    }

    /// What [`Self::with_hues`] would add.
    pub(crate) fn hue_bytes(
        surface: &Surface,
        slots: impl IntoIterator<Item = (usize, MaskDepth)>,
        has_hues: impl Fn(usize) -> bool,
    ) -> u64 {
        let layout = Self::layout(surface, slots);
        Self::spec_of(&layout).bytes() * u64::from(Self::hue_layers_each(&layout.places, has_hues))
    }

    pub(crate) fn read_hues(&self) -> Binding {
        self.hues.as_ref().unwrap_or(&self.words).read()
    }

    /// What [`Self::of`] would allocate.
    pub fn bytes(surface: &Surface, slots: impl IntoIterator<Item = (usize, MaskDepth)>) -> u64 {
        Self::spec_of(&Self::layout(surface, slots)).bytes()
    }

    fn layout(surface: &Surface, slots: impl IntoIterator<Item = (usize, MaskDepth)>) -> MaskLayout {
        let region = |light: usize| surface.regions.get(light).copied().unwrap_or_default();
        MaskLayout::new(surface.size(), slots.into_iter().map(|(light, depth)| (light, region(light), depth)))
    }

    fn spec_of(layout: &MaskLayout) -> TextureSpec {
        TextureSpec::image("visibility", layout.size, TextureFormat::R32Uint).with_layers(layout.layers)
    }

    /// Another of the same lights in the same places, which holds anything until it is written. It shares any hues.
    pub fn twin(&self, gpu: &Gpu) -> Self {
        Self { words: gpu.texture(self.words.spec.with_layers(self.layers)), ..self.clone() }
    }

    pub fn spec(&self) -> TextureSpec {
        self.words.spec
    }

    pub(super) fn has_hues(&self) -> bool {
        self.places.iter().any(MaskPlace::has_hues)
    }

    /// An empty one, if there is no such slot.
    pub fn place(&self, slot: usize) -> MaskPlace {
        self.places.get(slot).copied().unwrap_or_default()
    }

    /// An `array<MaskPlace>` in storage.
    pub fn places(&self, gpu: &Gpu) -> Binding {
        gpu.upload("places in the mask", &self.places, BufferUsages::STORAGE).read()
    }

    pub fn read(&self) -> Binding {
        self.words.read()
    }

    pub fn write(&self) -> Binding {
        self.words.read_write()
    }

    /// Makes the tiles that a look-up leaves out hold 0, for a reader that cannot ask which they are.
    pub(crate) fn clear(&self, commands: &mut Commands) {
        let size = Workgroups::covering(self.words.spec.size).for_each(self.layers);
        commands.compute(&Program::new("passes/clear_mask.wgsl"), "clear_mask", &[&[self.words.write()]], size);
    }

    /// Fills a slot from the visibility at every pixel, row by row.
    pub fn write_values(&self, commands: &mut Commands, slot: usize, values: &[f32]) {
        let (gpu, place) = (commands.gpu, self.place(slot));
        let spec = TextureSpec::image("given visibility", self.picture, TextureFormat::R32Float);
        let given = gpu.texture(TextureSpec { usage: spec.usage | TextureUsages::COPY_DST, ..spec });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * self.picture.x), ..Default::default() };
        gpu.queue.write_texture(given.raw.as_image_copy(), bytemuck::cast_slice(values), layout, given.raw.size());
        let (program, own) = (Program::new("passes/pack_mask.wgsl"), [gpu.uniform(&place), given.read(), self.write()]);
        commands.compute(&program, "pack_mask", &[&self.surface, &own], Workgroups::covering(place.region().size));
    }

    /// A picture of one light's visibility, in linear grey.
    pub fn in_grey(&self, commands: &mut Commands, light: usize) -> Texture {
        self.unpack(commands, "grey", light, commands.gpu.picture(self.picture))
    }

    fn unpack(&self, commands: &mut Commands, entry: &'static str, slot: usize, into: Texture) -> Texture {
        let own = [commands.gpu.uniform(&self.place(slot)), self.read(), into.write()];
        let program = Program::new("passes/unpack_mask.wgsl");
        commands.compute(&program, entry, &[&self.surface, &own], Workgroups::covering(self.picture));
        into
    }

    /// One light's visibility at every pixel, row by row.
    pub async fn read_values(&self, gpu: &Gpu, light: usize) -> Result<Vec<f32>> {
        if light >= self.places.len() {
            return Err(Error::Conflict("the mask has no such light"));
        }
        let spec = TextureSpec::image("one light's visibility", self.picture, TextureFormat::R32Float);
        let unpack = |commands: &mut Commands| Result::Ok(self.unpack(commands, "floats", light, gpu.texture(spec)));
        gpu.read_texture(&gpu.submit::<_, Error>(unpack).await?, 0).await
    }

    /// One light's visibility as linear grey, 255 for lit.
    pub async fn read_image(&self, gpu: &Gpu, light: usize) -> Result<GrayImage> {
        let (values, size) = (self.read_values(gpu, light).await?, self.picture);
        Ok(GrayImage::from_fn(size.x, size.y, |x, y| {
            [(values[(y * size.x + x) as usize] * 255.0).round() as u8].into()
        }))
    }
}
