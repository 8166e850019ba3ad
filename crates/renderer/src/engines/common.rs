//! The maths that engines have in common.

use glam::DVec3;

use crate::maps::bias::BiasShader;
use crate::maps::filters::Recipe;
use crate::maps::projection::{Layout, Plan, Slice};
use crate::maps::{Savings, Technique};
use crate::stage::Casting;

/// Each engine culls only by frustum, leaves its cubes no margin, and reads its maps as it shades.
pub(super) fn engine_technique(plan: Plan, casting: Casting, bias: BiasShader, recipe: Recipe) -> Technique {
    Technique {
        plan: Plan { blends_to_lit: true, seamless_cube: plan.layout == Layout::Cube, ..plan },
        casting,
        bias,
        recipe,
        savings: Savings { by_layer: true, by_receivers: false, coarseness: 0.0, coarsens_deforming: false },
        tracing: None,
        needs_mask: false,
    }
}

/// The mean of a slice's corners, and the distance from that to the farthest.
pub(super) fn centroid_sphere(slice: Slice) -> (DVec3, f64) {
    let corners = slice.corners();
    let centre = corners.iter().sum::<DVec3>() / 8.0;
    (centre, corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max))
}

/// The tangent of a cone's half-angle. No engine's one map can hold half of all directions.
pub(super) fn cone_tangent(half_angle: f64) -> f64 {
    half_angle.min(89.0).to_radians().tan()
}
