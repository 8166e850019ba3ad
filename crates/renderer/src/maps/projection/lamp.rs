//! The plan for a spot or point light.

use glam::DVec3;
use shadowlab_scene::{Bulb, Spot};

use super::fit::light_axes;
use super::{LampMap, Layout, MapView, Plan, PlanContext, Sizing};
use crate::stage::Cone;

/// Past this half-angle, one perspective map starves the middle of the cone, and at 90° it cannot exist.
const WIDEST_SINGLE_MAP: f64 = 60.0;

/// The way each face looks, and its up, chosen so that the faces unfold into a cross.
const FACES: [(DVec3, DVec3); 6] = [
    (DVec3::X, DVec3::Y),
    (DVec3::NEG_X, DVec3::Y),
    (DVec3::Y, DVec3::Z),
    (DVec3::NEG_Y, DVec3::NEG_Z),
    (DVec3::Z, DVec3::Y),
    (DVec3::NEG_Z, DVec3::Y),
];

pub fn plan_lamp(bulb: &Bulb, spot: Option<&Spot>, map: &LampMap, is_prefiltered: bool, context: PlanContext) -> Plan {
    let scene = context.scene;
    let farthest = scene.corners().iter().map(|corner| corner.distance(bulb.position)).fold(0.0, f64::max);
    let far = map.far.unwrap_or(bulb.range.min(farthest * 1.01));
    // A caster at the edge of a view is only half as far along its axis as it is from the light. Inside the scene's box
    // one could be anywhere, but reversed float depth loses nothing to a very near plane.
    let nearest = scene.distance(bulb.position);
    let near = map.near.unwrap_or((nearest * 0.4).max(far * 1e-5));

    let atlas = match map.sizing {
        // Moments are blurred a whole layer at a time.
        Sizing::Atlas(atlas) if !is_prefiltered => Some(atlas),
        _ => None,
    };
    // Each view is wider than it need be by the filter's reach, so a filter never has to cross to another face. A tile
    // gets its margin when it is cut out.
    let (size, origin) = (map.resolution, context.origin);
    let margin = if atlas.is_some() { 0.0 } else { context.margin(size) };
    let widening = f64::from(size) / (f64::from(size) - 2.0 * margin);
    let cone = |half_angle: f64| Cone { tangent: half_angle.to_radians().tan() * widening, near, far };
    let plan = match spot.filter(|spot| spot.half_angle <= WIDEST_SINGLE_MAP) {
        Some(spot) => {
            let axes = light_axes(-spot.axis(), DVec3::Y);
            let view = MapView::perspective(axes, bulb.position, cone(spot.half_angle), origin, size);
            Plan::of(vec![view], Layout::ByDepth, map.depth)
        }
        None => Plan::of(cube(bulb.position, cone(45.0), origin, size), Layout::Cube, map.depth),
    };
    Plan { atlas, ..plan }
}

pub fn cube(position: DVec3, cone: Cone, origin: DVec3, size: u32) -> Vec<MapView> {
    FACES.map(|(forward, up)| MapView::perspective(light_axes(-forward, up), position, cone, origin, size)).to_vec()
}
