//! The settings of every light of a shot, worked out once for a frame.

use std::borrow::Cow;
use std::collections::HashMap;

use shadowlab_scene::Light;

use crate::engines::Slot;
use crate::maps::Technique;
use crate::maps::filters::Recipe;
use crate::maps::projection::PlanContext;
use crate::{Error, Result, Settings, Shot};

pub(crate) struct EachLight<'a> {
    /// The settings as they stand, and then once for each set of overrides, however many lights have it.
    variants: Vec<(Cow<'a, Settings>, Recipe)>,
    lights: Vec<Allotted>,
    slots: Vec<Slot>,
}

struct Allotted {
    variant: usize,
    casts: bool,
}

impl Settings {
    /// It refuses what [`Self::check`] does, but only of the lights that the shot has.
    pub(crate) fn each_light(&self, shot: &Shot) -> Result<EachLight<'_>> {
        let mut variants = vec![(Cow::Borrowed(self), self.checked_recipe()?)];
        let (mut lights, mut known) = (Vec::with_capacity(shot.lights.len()), HashMap::new());
        for &Light { name, .. } in &shot.lights {
            let Some(overrides) = self.lights.of(name) else {
                lights.push(Allotted { variant: 0, casts: true });
                continue;
            };
            let variant = *known.entry(overrides).or_insert(variants.len());
            if variant == variants.len() {
                let own = self.overridden(overrides);
                let recipe = own.recipe_unless_in_conflict().map_err(|cause| Error::of_light(name, cause))?;
                variants.push((Cow::Owned(own), recipe));
            }
            lights.push(Allotted { variant, casts: overrides.casts() });
        }
        Ok(EachLight { variants, lights, slots: self.slots(shot) })
    }
}

impl EachLight<'_> {
    pub fn settings(&self, light: usize) -> &Settings {
        &self.variants[self.lights[light].variant].0
    }

    /// For one of the lights of the context's shot, whose reach is taken from that light's filter.
    pub fn technique(&self, light: usize, context: PlanContext) -> Technique {
        let (Allotted { variant, casts }, emitter) = (&self.lights[light], &context.shot.lights[light].emitter);
        let (settings, recipe) = &self.variants[*variant];
        let slot = self.slots.get(light).and_then(|slot| slot.side());
        match casts {
            true => settings.technique(recipe, emitter, PlanContext { reach: recipe.reach, slot, ..context }),
            false => Technique::unshadowed(emitter, context),
        }
    }
}
