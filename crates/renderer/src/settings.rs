//! The axes of a shadow technique. They are independent: any combination runs, unless [`Settings::check`] says why not.

use shadowlab_scene::Emitter;
use shadowlab_settings::{Choice, settings, validate};

use crate::engines::Engine;
use crate::maps::bias::Bias;
use crate::maps::filters::{Filter, Recipe};
use crate::maps::projection::{DepthRange, LampMap, PlanContext, Projection, SunMap, plan_lamp, plan_sun};
use crate::maps::{Contact, GlassShadows, Keeping, Savings, Technique};
use crate::overrides::LightOverrides;
use crate::rays::{Method, Tracing};
use crate::stage::{Casting, Holes, Pancaking};
use crate::temporal::{Temporal, TemporalFilter};
use crate::{Error, Result};

#[settings]
pub struct Settings {
    /// Whose shadows these are. With an engine, its own settings take the place of the rest.
    #[setting(default = Engine::None, by_hand)]
    pub engine: Engine,
    /// Whether shadows come from maps, from rays, or from both.
    #[setting(default = Method::Maps, role = Method, when = self.is_general())]
    pub method: Method,
    /// How the map is read, which decides what the edge of a shadow looks like.
    #[setting(default = Filter::Pcss(Default::default()), role = Filter, when = self.draws_own_maps())]
    pub filter: Filter,
    /// How a surface is kept from shadowing itself.
    #[setting(default = Bias::ReceiverPlane(Default::default()), role = Bias, when = self.draws_own_maps())]
    pub bias: Bias,
    /// How a sun's texels are spread over the view.
    #[setting(default = Projection::Sdsm(Default::default()), lights = Sun, when = self.draws_own_maps())]
    pub projection: Projection,
    /// The map of a sun.
    #[setting(label = "Sun's map", lights = Sun, when = self.draws_own_maps())]
    pub map: SunMap,
    /// The map of a spot or point light.
    #[setting(label = "Lamp's map", lights = Lamps, when = self.draws_own_maps())]
    pub lamps: LampMap,
    /// How blended and transmissive materials cast. In a scene that has none, it costs nothing.
    #[setting(default = GlassShadows::Coloured, role = Glass, when = self.draws_own_maps())]
    pub glass: GlassShadows,
    /// Shadows of small things, from the camera's own depth, added to those of the map.
    #[setting(default = Contact::Off, label = "Contact shadows", advanced, shared, role = Filter, when = self.is_general() && !self.traces())]
    pub contact: Contact,
    /// Steadies shadows in motion. A still picture has no history, so there it does nothing.
    #[setting(default = Temporal::History(Default::default()), label = "Temporal filter", shared, role = Temporal, when = self.is_general())]
    pub temporal: Temporal,
    /// Whether maps last from one frame to the next. A still picture draws them all.
    #[setting(default = Keeping::On(Default::default()), label = "Kept maps", advanced, shared, role = Temporal, when = self.draws_own_maps())]
    pub keeping: Keeping,
    /// Work that is saved. Switch one off to see what it is worth.
    #[setting(advanced, when = self.draws_own_maps())]
    pub savings: Savings,
    /// What single lights have in place of the rest, by name.
    #[setting(unlisted)]
    #[serde(skip_serializing_if = "LightOverrides::is_empty")]
    pub lights: LightOverrides,
}

impl Settings {
    /// Whether they are shadowlab's own, and not an engine's.
    pub fn is_general(&self) -> bool {
        self.engine == Engine::None
    }

    /// Whether their method has rays.
    pub fn traces(&self) -> bool {
        self.is_general() && self.method.rays().is_some()
    }

    /// Whether the filter, the bias and the projection are in use.
    pub fn draws_own_maps(&self) -> bool {
        self.is_general() && self.method.draws_maps()
    }

    pub(crate) fn contact_in_use(&self) -> Contact {
        if self.is_general() && !self.traces() { self.contact } else { Contact::Off }
    }

    pub(crate) fn keeping_in_use(&self) -> Keeping {
        if self.is_general() { self.keeping } else { Keeping::Off }
    }

    pub(crate) fn temporal_filter(&self) -> Option<TemporalFilter> {
        match (self.engine.profile(), self.temporal) {
            (Some(profile), _) => profile.anti_aliasing().map(TemporalFilter::Engine),
            (None, Temporal::History(averaging)) => Some(TemporalFilter::Own(averaging)),
            (None, Temporal::Off) => None,
        }
    }

    /// Whether, in motion, a frame is averaged with those before it.
    pub fn has_history(&self) -> bool {
        self.temporal_filter().is_some()
    }

    /// The name of their engine, or of a method that has rays, or else of their filter.
    pub fn title(&self) -> &'static str {
        match self.is_general() {
            false => self.engine.option().label,
            true if self.traces() => self.method.option().label,
            true => self.filter.option().label,
        }
    }

    /// A setting that is not taken as it stands, and why.
    pub fn note(&self) -> Option<String> {
        let recipe = self.filter.recipe();
        let has_no_pyramid = recipe.reads_pyramid && matches!(self.projection, Projection::Virtual(_));
        let capped = || "A virtual map has no pyramid, so a sun's penumbras are capped at the widest radius.".into();
        recipe.note.or(has_no_pyramid.then(capped)).filter(|_| self.draws_own_maps())
    }

    /// Refuses values out of range, and the combinations that cannot work.
    pub fn check(&self) -> Result<()> {
        self.checked_recipe()?;
        for (name, _) in self.lights.iter() {
            self.of_light(name).recipe_unless_in_conflict().map_err(|cause| Error::of_light(name, cause))?;
        }
        Ok(())
    }

    pub(crate) fn checked_recipe(&self) -> Result<Recipe> {
        validate(self)?;
        self.recipe_unless_in_conflict()
    }

    pub(crate) fn recipe_unless_in_conflict(&self) -> Result<Recipe> {
        let recipe = self.filter.recipe();
        if let Some(profile) = self.engine.profile() {
            return profile.conflict().map_or(Ok(recipe), |cause| Err(Error::Conflict(cause)));
        }
        if !self.method.draws_maps() {
            return Ok(recipe);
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

    /// What they come down to for one light. `recipe` is that of their filter.
    pub(crate) fn technique(&self, recipe: &Recipe, emitter: &Emitter, context: PlanContext) -> Technique {
        if let Some(profile) = self.engine.profile() {
            return profile.technique(emitter, context);
        }
        let tracing = Tracing::of(self.method);
        if !self.method.draws_maps() {
            return Technique { tracing, needs_mask: true, ..Technique::unshadowed(emitter, context) };
        }
        let plan = match emitter {
            Emitter::Sun(sun) => plan_sun(sun, &self.projection, &self.map, context),
            Emitter::Spot(spot) => plan_lamp(&spot.bulb, Some(spot), &self.lamps, recipe.moments.is_some(), context),
            Emitter::Point(bulb) => plan_lamp(bulb, None, &self.lamps, recipe.moments.is_some(), context),
        };
        let pancakes = matches!(emitter, Emitter::Sun(_)) && self.map.depth_range == DepthRange::Receivers;
        let can_coarsen = (plan.parallel || plan.atlas.is_some()) && matches!(self.bias, Bias::ReceiverPlane(_));
        Technique {
            plan,
            casting: Casting {
                faces: self.bias.faces(),
                pancaking: if pancakes { Pancaking::Fragments } else { Pancaking::Off },
                holes: Holes::EXACT,
                glass: self.glass.casting(context.has_glass_for(emitter)),
            },
            bias: self.bias.shader(recipe.radius),
            recipe: recipe.clone(),
            savings: Savings { coarseness: if can_coarsen { self.savings.coarseness } else { 0.0 }, ..self.savings },
            tracing,
            needs_mask: true,
        }
    }
}
