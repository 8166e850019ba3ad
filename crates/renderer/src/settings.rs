//! The axes of a shadow technique. They are independent: any combination runs, unless [`Settings::check`] says why not.

use shadowlab_settings::{settings, validate};

use crate::bias::Bias;
use crate::filters::Filter;
use crate::projection::{DepthRange, LampMap, Projection, SunMap};
use crate::{Contact, Error, Result};

#[settings]
pub struct Settings {
    /// How the map is read, which decides what the edge of a shadow looks like.
    #[setting(default = Filter::Pcss(Default::default()))]
    pub filter: Filter,
    /// How a surface is kept from shadowing itself.
    #[setting(default = Bias::ReceiverPlane(Default::default()))]
    pub bias: Bias,
    /// How a sun's texels are spread over the view.
    #[setting(default = Projection::Sdsm(Default::default()))]
    pub projection: Projection,
    /// The map of a sun.
    #[setting(label = "Sun's map")]
    pub map: SunMap,
    /// The map of a spot or point light.
    #[setting(label = "Lamp's map")]
    pub lamps: LampMap,
    /// Shadows of small things, from the camera's own depth, added to those of the map.
    #[setting(default = Contact::Off, label = "Contact shadows", advanced)]
    pub contact: Contact,
    /// Work that is saved. Switch one off to see what it is worth.
    #[setting(advanced)]
    pub savings: Savings,
}

#[settings]
#[derive(Copy)]
pub struct Savings {
    /// Draws each piece of a mesh only into the layers that it touches.
    #[setting(default = true, label = "Cull by layer")]
    pub by_layer: bool,
    /// Draws into a sun's map only where a visible receiver will read it.
    #[setting(default = true, label = "Cull by receivers")]
    pub by_receivers: bool,
    /// Draws a simpler mesh into a sun's map wherever it is within this of the true one. It acts only with the bias
    /// Receiver plane, whose margin should be as large.
    #[setting(default = 0.4, range = 0.0..=4.0, unit = Texels, label = "Coarser meshes")]
    pub coarseness: f64,
}

impl Settings {
    /// Refuses values out of range, and the combinations that cannot work.
    pub fn check(&self) -> Result<()> {
        validate(self)?;
        let recipe = self.filter.recipe();
        if recipe.measures_gaps && self.map.depth_range == DepthRange::Receivers {
            return Err(Error::Conflict(
                "this filter measures the gap to each caster, and a depth range of `receivers` flattens casters \
                 on to the near plane; choose another `map.depth_range`",
            ));
        }
        if recipe.moments.is_some() && matches!(self.projection, Projection::Virtual(_)) {
            return Err(Error::Conflict(
                "a virtual map has no whole texture to blur; choose a filter that compares depths, or another projection",
            ));
        }
        Ok(())
    }
}
