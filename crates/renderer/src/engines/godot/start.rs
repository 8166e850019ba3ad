//! Plain values for Godot that suit a view.

use shadowlab_scene::{Emitter, Sun};

use super::{Directional, Godot, Mode, OmniLight, SpotLight};
use crate::engines::{Seen, rounded};

impl Godot {
    pub(crate) fn suit(&mut self, emitter: &Emitter, seen: &Seen) {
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
        let usual = Self::default();
        // Nothing that is seen should fade, and a long fade would spend texels on what is not.
        self.fade_start = self.fade_start.max(0.95);
        self.max_distance = rounded(1.01 * seen.depth(1.0) / self.fade_start).clamp(1e-3, 1e9);

        let share = |cascade, count| rounded(seen.split(cascade, count) / self.max_distance).clamp(0.001, 0.999);
        let splits = [1, 2, 3].map(|cascade| share(cascade, 4));
        if splits.is_sorted_by(|a, b| a < b) {
            let first = if self.mode == Mode::TwoSplits { share(1, 2) } else { splits[0] };
            [self.split_1, self.split_2, self.split_3] = [first, splits[1].max(first), splits[2]];
        }

        // A caster that is flattened is bent, so the near plane goes before them all.
        let to_light = sun.to_light();
        let room = seen.positions().map(|point| seen.room_for_casters(point, to_light)).fold(0.0, f64::max);
        self.pancake_size = rounded(room).clamp(1e-3, 1024.0);
        // The bias is in hundredths of a cascade's depth. This much is a texel, however large that room is.
        let (share, texels) = match self.mode {
            Mode::Orthogonal => (1.0, self.size),
            Mode::TwoSplits | Mode::FourSplits => (self.split_1, self.size / 2),
        };
        let width = 2.0 * share * self.max_distance;
        self.shadow_bias = rounded(100.0 / f64::from(texels) * width / (width + self.pancake_size));
        self.shadow_normal_bias = usual.shadow_normal_bias;
    }
}
