//! The glass between the camera and its surfaces. Only shading knows of it, so shadows are scored through a window.

use wgpu::TextureFormat;

use crate::gpu::{Binding, BlendTargets, Blending, Commands, RenderPass, Texture, TextureSpec};

/// The three targets of `passes/panes.wgsl`.
pub(super) struct Panes([Texture; 3]);

impl Panes {
    /// `depth` is that of the surfaces.
    pub fn draw(commands: &mut Commands, depth: &Texture, draw: impl FnOnce(&mut RenderPass)) -> Self {
        let size = depth.spec.size;
        let textures = ["light through panes", "colours of panes", "normals of panes"]
            .map(|label| commands.gpu.texture(TextureSpec::target(label, size, TextureFormat::Rgba16Float)));
        let [passed, scattered, facing] = &textures;
        let colours = &[(passed, Blending::ProductAndGreatest), (scattered, Blending::Sum), (facing, Blending::Sum)];
        commands.blend("panes", &BlendTargets { colours, depth: Some(depth), layer: 0, keeps_colours: false }, draw);
        Self(textures)
    }

    /// The file that has shading's `through_panes`, and its group.
    pub fn shader(panes: Option<&Self>) -> (&'static str, Vec<Binding>) {
        match panes {
            Some(Self(textures)) => ("lib/panes.wgsl", textures.iter().map(Texture::read).collect()),
            None => ("lib/no_panes.wgsl", Vec::new()),
        }
    }
}
