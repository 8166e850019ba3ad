//! What settings come down to for one light. The passes carry this out, and know no setting and no engine.

use shadowlab_scene::Emitter;

use crate::bias::{Bias, Terms};
use crate::casting::{Casting, Holes, Pancaking};
use crate::cells::Cells;
use crate::filters::Recipe;
use crate::gpu::Buffer;
use crate::projection::{DepthRange, Plan, Situation};
use crate::stage::CullOptions;
use crate::{Savings, Settings};

#[derive(Clone)]
pub(crate) struct Technique {
    pub plan: Plan,
    pub casting: Casting,
    pub bias: Terms,
    pub recipe: Recipe,
    pub savings: Savings,
    /// Whether it is an engine's.
    pub imitates: bool,
}

impl Technique {
    /// `recipe` is that of the settings' filter.
    pub fn new(settings: &Settings, recipe: &Recipe, emitter: &Emitter, situation: Situation) -> Self {
        if let Some(profile) = settings.engine.profile() {
            return match emitter {
                Emitter::Sun(sun) => profile.sun(sun, situation),
                Emitter::Spot(spot) => profile.spot(spot, situation),
                Emitter::Point(bulb) => profile.point(bulb, situation),
            };
        }
        let plan = Plan::new(emitter, settings, situation);
        let pancakes = matches!(emitter, Emitter::Sun(_)) && settings.map.depth_range == DepthRange::Receivers;
        let can_coarsen = plan.parallel && matches!(settings.bias, Bias::ReceiverPlane(_));
        Self {
            plan,
            casting: Casting {
                faces: settings.bias.faces(),
                pancaking: if pancakes { Pancaking::Fragments } else { Pancaking::Off },
                holes: Holes::EXACT,
            },
            bias: settings.bias.terms(recipe.radius),
            recipe: recipe.clone(),
            savings: Savings {
                coarseness: if can_coarsen { settings.savings.coarseness } else { 0.0 },
                ..settings.savings
            },
            imitates: false,
        }
    }

    /// For the casters of all its layers.
    pub fn cull_options<'a>(&self, views: &'a Buffer, cells: &'a Cells) -> CullOptions<'a> {
        CullOptions {
            views,
            view_count: self.plan.layer_count(),
            by_view: self.savings.by_layer,
            keep_near: self.casting.pancaking != Pancaking::Off,
            coarseness: self.savings.coarseness as f32,
            cells,
        }
    }

    /// An engine's, which saves nothing but what a frustum culls.
    pub fn imitating(plan: Plan, casting: Casting, bias: Terms, recipe: Recipe) -> Self {
        let savings = Savings { by_layer: true, by_receivers: false, coarseness: 0.0 };
        Self { plan, casting, bias, recipe, savings, imitates: true }
    }
}
