//! Passes that blend what they draw, in ways that no order of drawing can change.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, Color, LoadOp, Operations, StoreOp};

use super::cache::Formats;
use super::timing::Timestamps;
use super::{Commands, RenderPass, Texture};

#[derive(Clone, Copy)]
pub enum Blending {
    Sum,
    /// The product of the colours, and the greatest alpha.
    ProductAndGreatest,
}

impl Blending {
    fn state(self) -> BlendState {
        use BlendFactor::{One, Src, Zero};
        let add = BlendComponent { src_factor: One, dst_factor: One, operation: BlendOperation::Add };
        match self {
            Self::Sum => BlendState { color: add, alpha: add },
            Self::ProductAndGreatest => BlendState {
                color: BlendComponent { src_factor: Zero, dst_factor: Src, ..add },
                alpha: BlendComponent { operation: BlendOperation::Max, ..add },
            },
        }
    }

    /// What a pixel holds where nothing is drawn.
    fn start(self) -> Color {
        match self {
            Self::Sum => Color::TRANSPARENT,
            Self::ProductAndGreatest => Color { a: 0.0, ..Color::WHITE },
        }
    }
}

pub struct BlendTargets<'a> {
    pub colours: &'a [(&'a Texture, Blending)],
    /// It hides what is behind it, and is left as it is.
    pub depth: Option<&'a Texture>,
    pub layer: u32,
    /// Whether the colours are drawn over what is there, and not cleared.
    pub keeps_colours: bool,
}

impl Commands<'_> {
    pub(crate) fn blend(&mut self, label: &'static str, targets: &BlendTargets, draw: impl FnOnce(&mut RenderPass)) {
        let views: Vec<_> = targets.colours.iter().map(|(texture, _)| texture.layer(targets.layer)).collect();
        let attachment = |(view, (_, blending)): (_, &(_, Blending))| {
            let load = if targets.keeps_colours { LoadOp::Load } else { LoadOp::Clear(blending.start()) };
            let ops = Operations { load, store: StoreOp::Store };
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        };
        let (depth, timestamps) = (targets.depth.map(|depth| depth.layer(targets.layer)), self.timestamps(label));
        let raw = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &views.iter().zip(targets.colours).map(attachment).collect::<Vec<_>>(),
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Operations { load: LoadOp::Load, store: StoreOp::Store }),
                stencil_ops: None,
            }),
            timestamp_writes: timestamps.as_ref().map(Timestamps::of_render_pass),
            ..Default::default()
        });
        let state = |(texture, blending): &(&Texture, Blending)| wgpu::ColorTargetState {
            blend: Some(blending.state()),
            ..texture.spec.format.into()
        };
        let formats = Formats {
            colours: targets.colours.iter().map(state).collect(),
            depth: targets.depth.map(|depth| depth.spec.format),
            writes_depth: false,
            samples: 1,
            depth_test: wgpu::CompareFunction::Greater,
        };
        draw(&mut RenderPass { raw, gpu: self.gpu, formats });
    }
}
