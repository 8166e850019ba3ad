//! The axes of a shadow technique. They are independent: any combination runs, unless [`Settings::check`] says why not.

use shadowlab_settings::{Choice, settings, validate};

use crate::bias::Bias;
use crate::engines::Engine;
use crate::filters::{Filter, Recipe};
use crate::projection::{DepthRange, LampMap, Projection, SunMap};
use crate::{Contact, Error, Result};

#[settings]
pub struct Settings {
    /// Whose shadows these are. With an engine, its own settings take the place of the rest.
    #[setting(default = Engine::None)]
    pub engine: Engine,
    /// How the map is read, which decides what the edge of a shadow looks like.
    #[setting(default = Filter::Pcss(Default::default()), when = self.is_general())]
    pub filter: Filter,
    /// How a surface is kept from shadowing itself.
    #[setting(default = Bias::ReceiverPlane(Default::default()), when = self.is_general())]
    pub bias: Bias,
    /// How a sun's texels are spread over the view.
    #[setting(default = Projection::Sdsm(Default::default()), when = self.is_general())]
    pub projection: Projection,
    /// The map of a sun.
    #[setting(label = "Sun's map", when = self.is_general())]
    pub map: SunMap,
    /// The map of a spot or point light.
    #[setting(label = "Lamp's map", when = self.is_general())]
    pub lamps: LampMap,
    /// Shadows of small things, from the camera's own depth, added to those of the map.
    #[setting(default = Contact::Off, label = "Contact shadows", advanced, when = self.is_general())]
    pub contact: Contact,
    /// Work that is saved. Switch one off to see what it is worth.
    #[setting(advanced, when = self.is_general())]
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
    /// Whether they are shadowlab's own, and not an engine's.
    pub fn is_general(&self) -> bool {
        self.engine == Engine::None
    }

    pub(crate) fn contact_in_use(&self) -> Contact {
        if self.is_general() { self.contact } else { Contact::Off }
    }

    /// The name of their engine, or else of their filter.
    pub fn title(&self) -> &'static str {
        if self.is_general() { self.filter.option().label } else { self.engine.option().label }
    }

    /// A setting that is not taken as it stands, and why.
    pub fn note(&self) -> Option<String> {
        let recipe = self.filter.recipe();
        let has_no_pyramid = recipe.reads_pyramid && matches!(self.projection, Projection::Virtual(_));
        let capped = || "A virtual map has no pyramid, so a sun's penumbras are capped at the widest radius.".into();
        recipe.note.or(has_no_pyramid.then(capped)).filter(|_| self.is_general())
    }

    /// Refuses values out of range, and the combinations that cannot work.
    pub fn check(&self) -> Result<()> {
        self.checked_recipe().map(drop)
    }

    pub(crate) fn checked_recipe(&self) -> Result<Recipe> {
        validate(self)?;
        let recipe = self.filter.recipe();
        if let Some(profile) = self.engine.profile() {
            return profile.conflict().map_or(Ok(recipe), |cause| Err(Error::Conflict(cause)));
        }
        if self.lamps.near.zip(self.lamps.far).is_some_and(|(near, far)| near >= far) {
            return Err(Error::Conflict("`lamps.far` must be beyond `lamps.near`"));
        }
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
        Ok(recipe)
    }
}
