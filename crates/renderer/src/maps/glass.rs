//! The shadows of glass. Beside a map lies a layer of colour, of half its side and laid out as it is, so that it serves
//! cascades, pages and the tiles of an atlas alike (after McGuire and Enderton, "Colored Stochastic Shadow Maps", 2011).

use glam::UVec2;
use shadowlab_settings::settings;
use wgpu::TextureFormat;

use super::Technique;
use crate::gpu::{Binding, BlendTargets, Blending, Commands, Gpu, Program, RenderPass, Texture, TextureSpec};
use crate::stage::{Casting, GlassCasting};
use crate::surface::LayerIndex;

#[settings]
pub enum GlassShadows {
    /// A layer beside the map holds the colour that glass lets through, and the depth of the nearest pane.
    Coloured,
    /// Glass casts a full shadow wherever its alpha is a half or more, and none elsewhere.
    #[setting(label = "Cut-out")]
    CutOut,
    /// Glass fills as large a share of the map's texels as it stops of the light, and the filter blurs that to grey.
    Dithered,
}

impl GlassShadows {
    pub(crate) fn casting(self, light_meets_glass: bool) -> GlassCasting {
        match self {
            Self::Coloured if light_meets_glass => GlassCasting::SolidParts,
            Self::Dithered if light_meets_glass => GlassCasting::Dithered,
            _ => GlassCasting::CutOut,
        }
    }
}

impl Casting {
    /// How the glass that this leaves out is drawn into a [`GlassLayer`], if it leaves any out.
    pub(crate) fn of_glass_layer(self) -> Option<Self> {
        (self.glass == GlassCasting::SolidParts).then_some(Self { glass: GlassCasting::Colour, ..self })
    }
}

impl Technique {
    pub fn has_glass_layer(&self) -> bool {
        self.casting.of_glass_layer().is_some()
    }
}

/// What `colour_of_glass` in `passes/glass_casters.wgsl` draws.
#[derive(Clone)]
pub(crate) struct GlassLayer {
    texture: Texture,
    read: Binding,
}

impl GlassLayer {
    /// What the look-up of a map that has none is compiled with.
    pub const ABSENT: &str = "lib/no_glass_shadow.wgsl";

    pub fn spec(depth: TextureSpec) -> TextureSpec {
        let size = (depth.size + UVec2::ONE) / 2;
        TextureSpec { layers: depth.layers, ..TextureSpec::target("glass", size, TextureFormat::Rgba16Float) }
    }

    pub fn new(gpu: &Gpu, depth: TextureSpec) -> Self {
        let texture = gpu.texture(Self::spec(depth));
        Self { read: texture.read(), texture }
    }

    /// Draws one layer, once its `depth` is drawn. `draw` is given the bindings that follow its view.
    pub fn draw(
        &self,
        commands: &mut Commands,
        depth: &Texture,
        layer: u32,
        keeps_colours: bool,
        draw: impl FnOnce(&mut RenderPass, [Binding; 2]),
    ) {
        let opaque = [depth.read(), commands.gpu.uniform(&LayerIndex::new(layer))];
        let colours = &[(&self.texture, Blending::ProductAndGreatest)];
        commands
            .blend("glass", &BlendTargets { colours, depth: None, layer, keeps_colours }, |pass| draw(pass, opaque));
    }

    /// Puts it at the end of a map's group, and gives the map's filter the code that reads it.
    pub fn add_to(&self, filter: Program, bindings: &mut Vec<Binding>, technique: &Technique) -> Program {
        let binding = bindings.len();
        bindings.push(self.read.clone());
        filter
            .with("lib/glass_shadow.wgsl")
            .flag("GLASS_FOLLOWS_LIGHT", technique.recipe.measures_gaps)
            .declare(format_args!("@group(1) @binding({binding}) var glass_layer: texture_2d_array<f32>;"))
    }
}
