//! Turning depth into blurred moments, for the filters that are applied to the map and not at each pixel.

use wgpu::{TextureFormat as Format, TextureFormatFeatureFlags, TextureUsages};

use super::ShadowMap;
use super::filters::{Blur, Moments, Precision, declare_sampling};
use crate::gpu::{Binding, Commands, Gpu, Program, Raster, Targets, Texture, TextureSpec, Workgroups};
use crate::stage::MapView;
use crate::surface::LayerIndex;
use crate::{Error, Result};

pub(crate) struct Prefilter {
    pub moments: TextureSpec,
    /// One multisampled layer, drawn in place of each layer of depth in turn.
    pub samples: Option<TextureSpec>,
    /// One layer, between the two blurs.
    scratch: TextureSpec,
    wgsl_format: &'static str,
    hardware_filters: bool,
    anisotropy: u16,
    blur: Blur,
}

/// The formats that can hold some moments, the smallest first, with their names in WGSL.
fn candidates(moments: Moments) -> impl Iterator<Item = (Format, &'static str)> {
    let unorm =
        [(Format::R16Unorm, "r16unorm"), (Format::Rg16Unorm, "rg16unorm"), (Format::Rgba16Unorm, "rgba16unorm")];
    let half = [(Format::R16Float, "r16float"), (Format::Rg16Float, "rg16float"), (Format::Rgba16Float, "rgba16float")];
    let full = [(Format::R32Float, "r32float"), (Format::Rg32Float, "rg32float"), (Format::Rgba32Float, "rgba32float")];
    let small =
        (moments.storage.precision == Precision::Bits16).then_some(if moments.exponential { half } else { unorm });
    small
        .into_iter()
        .flatten()
        .chain(full)
        .filter(move |(format, _)| u32::from(format.components()) >= moments.channels)
}

impl Prefilter {
    pub fn new(gpu: &Gpu, moments: Moments, depth: TextureSpec) -> Result<Self> {
        let storage = moments.storage;
        if gpu.is_gl() && (storage.mipmaps || storage.msaa) {
            return Err(Error::Conflict(
                "mipmaps and MSAA of a map do not work on the GL back end; switch them off, or use Vulkan",
            ));
        }
        let (format, wgsl_format, features) = candidates(moments)
            .filter_map(|(format, name)| Some((format, name, gpu.format_features(format)?)))
            .find(|(.., features)| features.allowed_usages.contains(TextureUsages::STORAGE_BINDING))
            .ok_or(Error::Conflict("this adapter cannot store the moments of this filter"))?;
        let can_filter = features.flags.contains(TextureFormatFeatureFlags::FILTERABLE);
        // Below 16 texels across, a level would mix in what lies beyond the map's margin.
        let mips = if storage.mipmaps { depth.size.x.ilog2() - 3 } else { 1 };
        Ok(Self {
            moments: TextureSpec { layers: depth.layers, mips, ..TextureSpec::image("moments", depth.size, format) },
            samples: storage.msaa.then_some(TextureSpec { label: "depth samples", layers: None, samples: 4, ..depth }),
            scratch: TextureSpec::image("half-blurred moments", depth.size, format).with_layers(1),
            wgsl_format,
            blur: moments.blur,
            hardware_filters: can_filter && moments.linear,
            anisotropy: if storage.mipmaps { storage.anisotropy as u16 } else { 1 },
        })
    }

    pub fn memory_bytes(&self) -> u64 {
        self.moments.bytes() + self.scratch.bytes() + self.samples.map_or(0, |samples| samples.bytes())
    }

    pub fn declare(&self, program: Program) -> Program {
        declare_sampling(program, self.hardware_filters, self.moments.mips)
    }

    /// The two that `lib/moments.wgsl` adds to a map's group.
    pub fn bindings(&self, gpu: &Gpu, moments: &Texture) -> [Binding; 2] {
        if self.hardware_filters {
            [moments.filtered(), gpu.linear_sampler([wgpu::AddressMode::ClampToEdge; 2], self.anisotropy)]
        } else {
            [moments.read(), gpu.nearest_sampler()]
        }
    }

    /// Fills one layer of a map's moments.
    pub fn run(&self, commands: &mut Commands, map: &ShadowMap, layer: u32, samples: Option<&Texture>) {
        let Some(moments) = &map.moments else { return };
        if let Some(samples) = samples {
            keep_first_sample(commands, samples, &map.depth, layer);
        }
        let image = format_args!("alias MomentImage = texture_storage_2d_array<{}, write>;", self.wgsl_format);
        let (program, map_group) = map.for_prefilter(self.blur.file);
        let program = program.declare(image);
        let view = map.views.uniform_element::<MapView>(layer);
        let (scratch, layer) = (commands.gpu.texture(self.scratch), commands.gpu.uniform(&LayerIndex::new(layer)));
        let mut pass = |entry, written: Binding, read: Option<Binding>, mip: u32| {
            let own: Vec<_> = [layer.clone(), view.clone(), written].into_iter().chain(read).collect();
            commands.compute(&program, entry, &[&[], map_group, &own], Workgroups::covering(self.moments.size >> mip));
        };
        pass(
            if samples.is_some() { "blur_samples_across" } else { self.blur.entries[0] },
            scratch.write(),
            samples.map(Texture::read),
            0,
        );
        pass(self.blur.entries[1], moments.write(), Some(scratch.read()), 0);
        for mip in 1..self.moments.mips {
            pass("mipmaps", moments.write_mip(mip), Some(moments.read_mip(mip - 1)), mip);
        }
    }
}

fn keep_first_sample(commands: &mut Commands, samples: &Texture, depth: &Texture, layer: u32) {
    let raster =
        Raster { vertex: "whole_target", fragment: Some("first_sample"), buffers: &[], primitive: Default::default() };
    commands.render("first_sample", &Targets { colours: &[], depth, layer, keeps_depth: false }, |pass| {
        pass.set(&Program::new("passes/first_sample.wgsl"), &raster, &[&[samples.read()]]);
        pass.raw.draw(0..3, 0..1);
    });
}
