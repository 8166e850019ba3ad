//! Plain values for three.js that suit a view. None of its biases follows the size of a texel, so each is worked out.

use glam::DVec3;
use shadowlab_scene::{Bounds, Bulb, Emitter, Sun};

use super::maths::FADE;
use super::{Directional, MapType, Shadow, SunClass, SunLight, Threejs};
use crate::engines::common::cone_tangent;
use crate::engines::{Seen, rounded, rounded_beside};
use crate::maps::projection::light_axes;

/// The share of a box's width that is added on each side, for the filter and for what lies between the points seen.
const MARGIN: f64 = 0.02;

impl Threejs {
    pub(super) fn suit_lights_like(&mut self, emitter: &Emitter, seen: &Seen) {
        let filter = self.filter;
        match (emitter, &mut self.sun) {
            (Emitter::Sun(sun), SunClass::DirectionalLight(light)) => {
                light.surround(sun, seen);
                let texel = (light.right - light.left).max(light.top - light.bottom) / f64::from(light.map_size);
                light.shadow.suit(filter, texel, light.far - light.near);
            }
            (Emitter::Sun(sun), SunClass::SunLight(SunLight { map_size, shadow, far })) => {
                // It also says how far towards the light casters are looked for.
                let reach = (seen.depth(1.0) / (1.0 - FADE)).max(seen.most_room_for_casters(sun.to_light()));
                *far = rounded(reach).clamp(1e-6, 1e9);
                // Under a usual lens, the cascades are about one and two of that length wide, and two deep.
                let length = seen.camera.and_then(|camera| camera.far).map_or(*far, |plane| plane.min(*far));
                shadow.suit(filter, 1.5 * length / f64::from(*map_size), 2.0 * length);
            }
            (Emitter::Spot(spot), _) => {
                let (light, tangent) = (&mut self.spot, cone_tangent(spot.half_angle));
                light.focus = 1.0;
                let spread = 2.0 * tangent / f64::from(light.map_size);
                light.near = light.shadow.suit_lamp(filter, &spot.bulb, spread, seen);
            }
            (Emitter::Point(bulb), _) => {
                let light = &mut self.point;
                light.near = light.shadow.suit_lamp(filter, bulb, 2.0 / f64::from(light.map_size), seen);
            }
        }
    }
}

impl Directional {
    /// Puts its box round what is seen, and the light before every caster of that.
    fn surround(&mut self, sun: &Sun, seen: &Seen) {
        let (to_light, axes) = (sun.to_light(), light_axes(sun.to_light(), DVec3::Y));
        let extent = Bounds::around(seen.positions().map(|point| axes.transpose() * point));
        let width = extent.size().truncate().max_element().max(1e-4);
        let half = (extent.size() / 2.0 + MARGIN * width).map(rounded);
        (self.left, self.right, self.bottom, self.top) = (-half.x, half.x, -half.y, half.y);
        self.target = (axes * extent.centre()).map(|place| rounded_beside(place, width));

        let height = |point: DVec3| (point - self.target).dot(to_light) + seen.room_for_casters(point, to_light);
        self.distance = rounded((1.0 + MARGIN) * seen.positions().map(height).fold(half.z, f64::max));
        (self.near, self.far) = (0.0, rounded((1.0 + MARGIN) * (self.distance + half.z)));
    }
}

impl Shadow {
    /// For texels of some width, where a unit of stored depth spans some metres.
    fn suit(&mut self, filter: MapType, texel: f64, metres_per_depth: f64) {
        let reach = if filter == MapType::Basic { 0.5 } else { 0.5 + self.radius / 2.0 };
        // VSM's 16-bit floats have 11 bits for a depth near 1.
        let rounding = if filter == MapType::Vsm { 0.5f64.powi(11) } else { 0.0 };
        // Most of it is in depth, since normalBias moves the back of a double-sided surface into its own shadow.
        self.normal_bias = rounded(0.4 * reach * texel).min(10.0);
        self.bias = -rounded(2.2 * reach * texel / metres_per_depth + rounding).min(0.05);
    }

    /// For texels that widen by `spread` for each metre. It returns the near plane that the bias is for.
    fn suit_lamp(&mut self, filter: MapType, bulb: &Bulb, spread: f64, seen: &Seen) -> f64 {
        let distance = seen.distance_from(bulb);
        // A near plane that is too near leaves VSM no precision.
        let near = rounded(distance / if filter == MapType::Vsm { 8.0 } else { 32.0 }).clamp(1e-6, 1e6);
        self.suit(filter, spread * distance, distance * distance / near);
        near
    }
}
