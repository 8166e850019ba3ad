//! The plan for a spot or point light.

use glam::dcamera::rh::proj::directx::perspective;
use glam::{DMat4, DVec3};
use shadowlab_scene::{Bulb, Spot};

use super::fit::light_axes;
use super::{Border, LampMap, Layout, MapView, Plan, Situation, Views};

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

pub fn plan(bulb: &Bulb, spot: Option<&Spot>, map: &LampMap, situation: Situation) -> Plan {
    let scene = situation.scene;
    let farthest = scene.corners().iter().map(|corner| corner.distance(bulb.position)).fold(0.0, f64::max);
    let far = map.far.unwrap_or(bulb.range.min(farthest * 1.01));
    // A caster at the edge of a view is only half as far along its axis as it is from the light. Inside the scene's box
    // one could be anywhere, but reversed float depth loses nothing to a very near plane.
    let nearest = bulb.position.distance(bulb.position.max(scene.min).min(scene.max));
    let near = map.near.unwrap_or((nearest * 0.4).max(far * 1e-5));
    let far = far.max(near * 1.01);

    // Each view is wider than it need be by the filter's reach, so a filter never has to cross to another face.
    let size = f64::from(map.resolution);
    let widening = size / (size - 2.0 * situation.margin(map.resolution));
    let view = |(forward, up): (DVec3, DVec3), half_angle: f64| {
        let fov = 2.0 * (half_angle.to_radians().tan() * widening).atan();
        let view_from_world =
            DMat4::from_mat3(light_axes(-forward, up).transpose()) * DMat4::from_translation(-bulb.position);
        let view = MapView::new(
            perspective(fov, 1.0, far, near) * view_from_world,
            situation.origin,
            map.resolution,
            far - near,
        );
        MapView { depth_ratio: (near / far) as f32, ..view }
    };
    let (views, layout) = match spot.filter(|spot| spot.half_angle <= WIDEST_SINGLE_MAP) {
        Some(spot) => (vec![view((spot.axis(), DVec3::Y), spot.half_angle)], Layout::ByDepth),
        None => (FACES.map(|face| view(face, 45.0)).to_vec(), Layout::Cube),
    };
    Plan {
        views: Views::Planned(views),
        layout,
        border: Border::Hard,
        size: map.resolution,
        precision: map.depth,
        pancakes: false,
        parallel: false,
        paged: false,
    }
}
