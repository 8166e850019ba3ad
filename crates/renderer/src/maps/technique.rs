//! What settings come down to for one light. The passes carry this out, and know no setting and no engine.

use shadowlab_settings::settings;

use super::bias::BiasShader;
use super::filters::Recipe;
use super::projection::Plan;
use crate::gpu::Buffer;
use crate::rays::Tracing;
use crate::stage::cells::Cells;
use crate::stage::{Casting, CullOptions, Destination, Pancaking};

#[settings]
#[derive(Copy)]
pub struct Savings {
    /// Draws each piece of a mesh only into the layers that it touches, and into the lamps' atlas only if it can shadow
    /// a visible receiver.
    #[setting(default = true, label = "Cull by layer", by_hand)]
    pub by_layer: bool,
    /// Draws into a sun's map only where a visible receiver will read it.
    #[setting(default = true, label = "Cull by receivers", lights = Sun, by_hand)]
    pub by_receivers: bool,
    /// Draws a simpler mesh into a sun's map, or the lamps' atlas, wherever it is within this of the true one. It acts only with the bias
    /// Receiver plane, whose margin should be as large.
    #[setting(default = 0.4, range = 0.0..=4.0, unit = Texels, label = "Coarser meshes", role = Bias)]
    pub coarseness: f64,
    /// Whether meshes with skins or morphs get coarser versions too, within a quarter of that. A preset of version 1
    /// has this off.
    #[setting(default = true, label = "Coarser skins and morphs", advanced, by_hand)]
    pub coarsens_deforming: bool,
}

impl Savings {
    /// A coarser mesh is thinner, and a limb is only a few texels wide.
    fn figure_coarseness(&self) -> f64 {
        if self.coarsens_deforming { self.coarseness / 4.0 } else { 0.0 }
    }
}

#[derive(Clone)]
pub(crate) struct Technique {
    pub plan: Plan,
    pub casting: Casting,
    pub bias: BiasShader,
    pub recipe: Recipe,
    pub savings: Savings,
    /// With this, the map is only a first guess, or is one texel that no point reads.
    pub tracing: Option<Tracing>,
    /// Whether a mask counts towards its memory. It does not for a renderer that would read the maps as it shades.
    pub needs_mask: bool,
}

impl Technique {
    pub fn destination(&self) -> Destination {
        match self.plan {
            Plan { atlas: Some(_), .. } => Destination::Tiles,
            Plan { paged: true, size, .. } => Destination::Pages(size),
            _ => Destination::Layers,
        }
    }

    /// For the casters of all its layers.
    pub fn cull_options<'a>(&self, views: &'a Buffer, cells: &'a Cells) -> CullOptions<'a> {
        CullOptions {
            views,
            destination: self.destination(),
            view_count: if self.plan.atlas.is_some() { 1 } else { self.plan.layer_count() },
            by_view: self.savings.by_layer,
            keep_near: self.casting.pancaking != Pancaking::Off,
            coarseness: self.savings.coarseness as f32,
            figure_coarseness: self.savings.figure_coarseness() as f32,
            cells,
        }
    }
}
