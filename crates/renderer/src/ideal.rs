//! A technique with its parts made ideal, one after another. What is wrong with a shadow is whatever goes away then.

use shadowlab_scene::Emitter;
use shadowlab_settings::settings;

use crate::gpu::Commands;
use crate::maps::bias::{Bias, ReceiverPlane};
use crate::maps::filters::disc::Disc;
use crate::maps::filters::pcss::Pcss;
use crate::maps::filters::{Filter, Precision, Recipe};
use crate::maps::projection::{DepthRange, LampMap, PlanContext, Projection, Sdsm, Sizing, SunMap, Views};
use crate::maps::{Contact, MapBuilder, Savings, Technique, draw_one_map};
use crate::settings::Settings;
use crate::shadows::Shadows;
use crate::stage::{Faces, GlassCasting, Holes, Pancaking, Stage};
use crate::surface::Surface;
use crate::{Error, Result};

/// One step towards a perfect shadow map. Each keeps the steps before it.
///
/// The order is such that no step adds a fault of its own: a wider filter, or a face that used to be culled, would make
/// acne unless the bias were exact by then.
#[settings]
pub enum Ideal {
    /// Shadows do not fade out with distance.
    NoFade,
    /// Glass casts in its own colour, and no more than it stops.
    ColouredGlass,
    /// A wide filter is only as wide as it takes to hide the texels.
    NarrowFilter,
    /// Each texel is compared with the receiver's own plane, in 32 bits.
    ExactBias,
    /// Depths are compared, where the map held moments.
    NoMoments,
    /// Both sides of every triangle cast.
    BothFaces,
    /// The near plane is before every caster, so that none is clipped or pancaked.
    NoClipping,
    /// Cut-outs are read at full size, and with all of their alpha.
    SharpCutOuts,
    /// The filter is as wide as the light's size makes the penumbra, and has taps to spare.
    TrueFilter,
    /// The maps are fitted to what is seen, and are at least twice as large.
    FineTexels,
}

impl Ideal {
    /// The radius, in texels, up to which a filter does no more than hide the texels.
    pub const NARROW_RADIUS: f64 = 3.0;

    pub const COUNT: usize = 10;

    const ALL: [Self; Self::COUNT] = [
        Self::NoFade,
        Self::ColouredGlass,
        Self::NarrowFilter,
        Self::ExactBias,
        Self::NoMoments,
        Self::BothFaces,
        Self::NoClipping,
        Self::SharpCutOuts,
        Self::TrueFilter,
        Self::FineTexels,
    ];
}

/// The experiments on one light's shadow.
pub struct Idealised<'a> {
    stage: &'a Stage,
    surface: &'a Surface,
    light: usize,
    /// Of all the lights, since what a lamp gets of the atlas depends on the rest.
    techniques: Vec<Technique>,
    steps: Vec<Step>,
}

struct Step {
    ideal: Ideal,
    technique: Technique,
    contact: Contact,
}

impl<'a> Idealised<'a> {
    /// For the camera of a surface.
    pub fn new(stage: &'a Stage, surface: &'a Surface, settings: &Settings, light: usize) -> Result<Self> {
        let emitter = &surface.shot.lights.get(light).ok_or(Error::Conflict("there is no such light"))?.emitter;
        let each_light = settings.each_light(&surface.shot)?;
        let (settings, context) = (each_light.settings(light), PlanContext::new(stage, surface, 0.0));
        let subject = Subject { settings, emitter, context, has_cut_outs: stage.scene().has_cut_outs() };

        let techniques: Vec<_> =
            (0..surface.shot.lights.len()).map(|light| each_light.technique(light, context)).collect();
        let mut technique = techniques[light].clone();
        let mut contact = settings.contact_in_use();
        let mut steps = Vec::new();
        for ideal in Ideal::ALL {
            if ideal == Ideal::TrueFilter {
                contact = Contact::Off;
            }
            if let Some(better) = subject.improved(&technique, ideal) {
                technique = better;
                steps.push(Step { ideal, technique: technique.clone(), contact });
            }
        }
        Ok(Self { stage, surface, light, techniques, steps })
    }

    /// Those that change anything, in order.
    pub fn steps(&self) -> Vec<Ideal> {
        self.steps.iter().map(|step| step.ideal).collect()
    }

    /// The light's map after one of the steps, counted from 0.
    pub fn draw(&self, commands: &mut Commands, step: usize) -> Result<Shadows> {
        let Step { technique, contact, .. } = self.steps.get(step).ok_or(Error::Conflict("there is no such step"))?;
        let context = PlanContext::new(self.stage, self.surface, technique.recipe.reach);
        let builder = |(light, usual): (usize, &Technique)| {
            MapBuilder::new(commands.gpu, light, if light == self.light { technique } else { usual }.clone(), context)
        };
        let builders = self.techniques.iter().enumerate().map(builder).collect::<Result<_>>()?;
        let map = draw_one_map(commands, self.stage, self.surface, builders, self.light)?;
        Shadows::alone(commands, self.stage, map, *contact)
    }
}

/// What a technique was made from.
struct Subject<'a> {
    settings: &'a Settings,
    emitter: &'a Emitter,
    context: PlanContext<'a>,
    has_cut_outs: bool,
}

impl Subject<'_> {
    /// `None` if that part of the technique is ideal already.
    fn improved(&self, technique: &Technique, ideal: Ideal) -> Option<Technique> {
        let Technique { plan, casting, recipe, .. } = technique;
        let mut better = technique.clone();
        match ideal {
            _ if technique.tracing.is_some() => return None,
            _ if !technique.casts() && ideal != Ideal::FineTexels => return None,
            Ideal::NoFade => better.recipe = recipe.without_fade()?,
            Ideal::ColouredGlass => {
                let lacks_layer =
                    self.context.has_glass_for(self.emitter) && technique.casts() && !technique.has_glass_layer();
                better.casting.glass = lacks_layer.then_some(GlassCasting::SolidParts)?;
            }
            Ideal::NarrowFilter => {
                let is_wide = recipe.reach > Ideal::NARROW_RADIUS + 0.5;
                (is_wide && recipe.moments.is_none() && !recipe.measures_gaps).then_some(())?;
                better.recipe = narrow_filter(recipe);
            }
            Ideal::ExactBias => {
                // The filter of a seamless cube works out depths of its own, and would ignore the plane.
                if plan.seamless_cube {
                    better.recipe = narrow_filter(recipe);
                }
                better.bias = Bias::ReceiverPlane(ReceiverPlane::default()).shader(recipe.radius);
                better.savings.coarseness = better.savings.coarseness.min(Savings::default().coarseness);
                (better.plan.precision, better.plan.seamless_cube) = (Precision::Bits32, false);
            }
            Ideal::NoMoments => better.recipe = recipe.moments.map(|_| narrow_filter(recipe))?,
            Ideal::BothFaces => better.casting.faces = (casting.faces != Faces::Both).then_some(Faces::Both)?,
            Ideal::NoClipping => {
                better.plan.views = self.may_clip().then(|| self.unclipped(&plan.views))?;
                better.casting.pancaking = Pancaking::Off;
            }
            Ideal::SharpCutOuts => {
                better.casting.holes = (self.has_cut_outs && casting.holes != Holes::EXACT).then_some(Holes::EXACT)?;
            }
            // The maps keep no margin for this filter. A virtual one draws the pages that it reaches, but has no pyramid.
            Ideal::TrueFilter => better.recipe = exact_filter(if plan.paged { 96.0 } else { 1.0 }).recipe(),
            Ideal::FineTexels => better = self.finest(plan.size),
        }
        Some(better)
    }

    fn may_clip(&self) -> bool {
        let is_automatic = match self.emitter {
            Emitter::Sun(_) => self.settings.map.depth_range == DepthRange::Casters,
            Emitter::Spot(_) | Emitter::Point(_) => self.settings.lamps.near.is_none(),
        };
        !(self.settings.is_general() && is_automatic)
    }

    fn unclipped(&self, views: &Views) -> Views {
        let PlanContext { scene, origin, .. } = self.context;
        match views {
            Views::Planned(views) => Views::Planned(views.iter().map(|view| view.holding(&scene, origin)).collect()),
            Views::FromSamples(fitting) => Views::FromSamples(fitting.holding_casters()),
        }
    }

    /// The best that maps can do, in place of ones with a given side.
    fn finest(&self, side: u32) -> Technique {
        /// Past this, doubling a map costs more memory than a diagnosis should.
        const LARGEST_DOUBLED: u32 = 4096;
        let for_the_picture = self.context.shot.size.y.next_power_of_two();
        let resolution = (2 * side).max(for_the_picture).clamp(1024, LARGEST_DOUBLED).max(side);
        let settings = Settings {
            filter: exact_filter(Pcss::default().widest),
            projection: Projection::Sdsm(Sdsm { size_steps: 8, thrift: 0.0, ..Sdsm::default() }),
            map: SunMap { resolution, depth: Precision::Bits32, ..SunMap::default() },
            lamps: LampMap { resolution, sizing: Sizing::Fixed, ..LampMap::default() },
            savings: Savings { coarseness: 0.0, ..Savings::default() },
            ..Settings::default()
        };
        let recipe = settings.filter.recipe();
        settings.technique(&recipe, self.emitter, PlanContext { reach: recipe.reach, ..self.context })
    }
}

/// A smooth disc that is no wider than a filter, nor than it takes to hide the texels.
fn narrow_filter(recipe: &Recipe) -> Recipe {
    // Each of a disc's taps reaches one texel farther than its radius.
    let radius = (recipe.radius.min(Ideal::NARROW_RADIUS) - 1.0).max(0.0);
    Filter::Disc(Disc { radius, ..Disc::default() }).recipe()
}

fn exact_filter(widest: f64) -> Filter {
    Filter::Pcss(Pcss { search_taps: 32, taps: 128, widest, ..Pcss::default() })
}
