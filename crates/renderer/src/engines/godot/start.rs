//! Plain values for Godot that suit a view.

use shadowlab_scene::{Emitter, Lens, Sun};

use super::{Directional, Godot, Mode, OmniLight, SpotLight};
use crate::engines::{Seen, rounded};

const LARGEST_PANCAKE: f64 = 1024.0;

impl Godot {
    pub(super) fn suit_lights_like(&mut self, emitter: &Emitter, seen: &Seen) {
        match emitter {
            Emitter::Sun(sun) => self.sun.suit(sun, seen),
            Emitter::Spot(_) => {
                let SpotLight { shadow_bias, shadow_normal_bias, .. } = SpotLight::default();
                self.spot = SpotLight { shadow_bias, shadow_normal_bias, ..self.spot };
            }
            Emitter::Point(bulb) => {
                let OmniLight { shadow_bias, shadow_normal_bias, .. } = OmniLight::default();
                // The default, in metres, is for a lamp in a room. It must also clear a step of 16-bit depth.
                let least = if self.lamps.sixteen_bits { 1.5 * super::maths::range(bulb) / 65535.0 } else { 0.0 };
                let shadow_bias = rounded((seen.distance_from(bulb) / 40.0).min(shadow_bias).max(least)).min(10.0);
                self.point = OmniLight { shadow_bias, shadow_normal_bias, ..self.point };
            }
        }
    }
}

impl Directional {
    fn suit(&mut self, sun: &Sun, seen: &Seen) {
        // Nothing that is seen should fade, and a long fade would spend texels on what is not.
        self.fade_start = self.fade_start.max(0.95);
        let reach = rounded(1.01 * seen.depth(1.0) / self.fade_start).clamp(1e-3, 1e9);
        if seen.camera.is_none_or(|camera| matches!(camera.lens, Lens::Perspective(_))) {
            self.max_distance = reach;
        }
        let plane = seen.camera.and_then(|camera| self.ending_plane(&camera));
        let length = plane.map_or(self.max_distance, |plane| plane.depth);

        // Where shadows must reach far past what is seen, the last cascade is given up to that.
        let used = if length > 2.0 * reach { 3 } else { 4 };
        let share = |cascade, count| rounded(1.01 * seen.split(cascade, count) / length).clamp(0.001, 0.999);
        let splits = [1, 2, 3].map(|cascade| share(cascade, used));
        if splits.is_sorted_by(|a, b| a < b) {
            [self.split_1, self.split_2, self.split_3] = splits;
        }
        if self.mode == Mode::TwoSplits {
            self.split_1 = share(1, used - 2);
        }

        // A triangle with a vertex before the near plane is bent. Failing room for them all, the casters get it.
        let height = seen.height_of_scene(sun.to_light());
        let room = if height <= LARGEST_PANCAKE { height } else { seen.most_room_for_casters(sun.to_light()) };
        self.pancake_size = rounded(room).clamp(1e-3, LARGEST_PANCAKE);

        // The bias is in hundredths of a cascade's depth. This much is a texel of a middle one, however large that room is.
        let (width, texels) = match self.mode {
            Mode::Orthogonal => (2.0 * length, self.size),
            Mode::TwoSplits => (length, self.size / 2),
            Mode::FourSplits => (2.0 * length * self.split_2, self.size / 2),
        };
        let depth_step = if self.sixteen_bits { 1.0 / 65535.0 } else { 0.0 };
        self.shadow_bias = rounded(100.0 * (width / (width + self.pancake_size) / f64::from(texels) + depth_step));
        self.shadow_normal_bias = 1.25;
    }
}
