//! Plain values for Bevy that suit a view.

use shadowlab_scene::{Bulb, Emitter};

use super::{Bevy, Directional, PointLight, SpotLight};
use crate::engines::{Seen, rounded};

impl Bevy {
    pub(super) fn suit_lights_like(&mut self, emitter: &Emitter, seen: &Seen) {
        // The defaults that are in metres are for a lamp in a room, and shrink with a smaller scene.
        let scaled = |bulb: &Bulb, metres: f64| rounded(metres * (seen.distance_from(bulb) / 4.0).clamp(1e-4, 1.0));
        match emitter {
            Emitter::Sun(_) => {
                let (usual, far) = (Directional::default(), rounded(1.01 * seen.depth(1.0)).clamp(1e-4, 1e9));
                // With one cascade the bound is not used, but it must be right once there are more.
                let first = seen.split(1, self.sun.num_cascades.max(2)).max(0.02 * far);
                self.sun = Directional {
                    minimum_distance: rounded(seen.depth(0.0) / 2.0).min(usual.minimum_distance),
                    first_cascade_far_bound: rounded(first.min(0.9 * far)),
                    maximum_distance: far,
                    shadow_depth_bias: rounded(far / f64::from(self.size)).min(usual.shadow_depth_bias),
                    shadow_normal_bias: usual.shadow_normal_bias,
                    ..self.sun
                };
            }
            Emitter::Spot(spot) => {
                let usual = SpotLight { radius: self.spot.radius, ..SpotLight::default() };
                self.spot = SpotLight {
                    shadow_depth_bias: scaled(&spot.bulb, usual.shadow_depth_bias),
                    shadow_map_near_z: scaled(&spot.bulb, usual.shadow_map_near_z),
                    ..usual
                };
            }
            Emitter::Point(bulb) => {
                let usual = PointLight { size: self.point.size, radius: self.point.radius, ..PointLight::default() };
                self.point = PointLight {
                    shadow_depth_bias: scaled(bulb, usual.shadow_depth_bias),
                    shadow_map_near_z: scaled(bulb, usual.shadow_map_near_z),
                    ..usual
                };
            }
        }
    }
}
