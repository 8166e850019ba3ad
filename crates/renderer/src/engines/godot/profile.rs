//! What Godot refuses, what it ignores, and what it calls things.

use shadowlab_scene::{Camera, Emitter, Lens, Light};

use super::maths::{CAMERA_RANGE, DEFAULT_RANGE};
use super::{Directional, Godot, Mode, Quality};
use crate::engines::export::{Notes, Subject};
use crate::engines::light_groups::LightGroup;
use crate::engines::profile::{Levers, Profile, Slot};
use crate::engines::remark::{ClipPlane, Remark};
use crate::engines::{LightKinds, Seen};
use crate::maps::Technique;
use crate::maps::projection::PlanContext;
use crate::stage::Shot;

impl Profile for Godot {
    fn technique(&self, emitter: &Emitter, context: PlanContext) -> Technique {
        match (emitter, context.slot) {
            (Emitter::Sun(sun), _) => self.for_sun(sun, context),
            (Emitter::Spot(spot), Some(side)) => self.for_spot(spot, side, context.origin),
            (Emitter::Point(bulb), Some(side)) => self.for_point(bulb, side, context.origin),
            (lamp, None) => Technique::unshadowed(lamp, context),
        }
    }

    fn slots(&self, shot: &Shot, casts: &dyn Fn(&Light) -> bool) -> Vec<Slot> {
        self.lamps.slots(shot, casts)
    }

    fn remark_on_atlas(&self, slots: &[Slot]) -> Option<Remark> {
        let without = slots.iter().filter(|slot| **slot == Slot::NoRoom).count();
        let smaller = slots.iter().filter(|slot| matches!(slot, Slot::Given { side, wanted } if side < wanted)).count();
        let in_view = slots.iter().filter(|slot| **slot != Slot::Unneeded).count();
        let faults = [(without, "get no shadow"), (smaller, "get a smaller slot than they ask for")];
        let faults: Vec<_> =
            faults.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
        let cure = if without > 0 {
            "Cut the quadrants finer, or let fewer lamps cast."
        } else {
            "Let fewer lamps cast, or raise its size."
        };
        let text =
            format!("The atlas is short of slots: of {in_view} lamps in view, {}. {cure}", faults.join(", and "));
        (!faults.is_empty()).then(|| Remark::new("engine.lamps.atlas_size", text))
    }

    fn conflict(&self) -> Option<&'static str> {
        let Directional { mode, split_1, split_2, split_3, .. } = self.sun;
        (mode == Mode::FourSplits && (split_1 >= split_2 || split_2 >= split_3))
            .then_some("each of Godot's splits must be greater than the one before")
    }

    fn suit(&mut self, emitter: &Emitter, seen: &Seen) {
        self.suit_lights_like(emitter, seen);
    }

    fn light_size(&mut self, kind: &Emitter) -> Option<&mut f64> {
        Some(match kind {
            Emitter::Sun(_) => &mut self.sun.light_angular_distance,
            Emitter::Spot(_) => &mut self.spot.light_size,
            Emitter::Point(_) => &mut self.point.light_size,
        })
    }

    fn ends_light_at_default_range(&self) -> bool {
        true
    }

    fn default_range(&self) -> f64 {
        DEFAULT_RANGE
    }

    fn remarks(&self, camera: &Camera, kinds: LightKinds) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if kinds.sun {
            let [near, _] = ClipPlane::both(camera, CAMERA_RANGE);
            remarks.push(near.as_near());
        }
        if let Some(far) = self.sun.ending_plane(camera).filter(|_| kinds.sun) {
            const PATH: &str = "engine.sun.max_distance";
            remarks.push(match camera.lens {
                Lens::Orthographic(_) => Remark::idle(PATH, "Max Distance does nothing under an orthographic camera."),
                Lens::Perspective(_) => {
                    Remark::new(PATH, "Max Distance does nothing while it is beyond the camera's far plane.")
                }
            });
            remarks.push(far.as_far(PATH));
        }
        if self.lamps.soft_shadow_filter_quality == Quality::Hard && self.point.light_size == 0.0 {
            let text = "An omni light's Blur does nothing while Filter Quality is Hard.";
            remarks.push(Remark::idle("engine.point.shadow_blur", text));
        }
        let lights = [
            ("engine.sun.shadow_blur", self.sun.shadow_blur, self.sun.light_angular_distance),
            ("engine.spot.shadow_blur", self.spot.shadow_blur, self.spot.light_size),
            ("engine.point.shadow_blur", self.point.shadow_blur, self.point.light_size),
        ];
        for (path, ..) in lights.into_iter().filter(|&(_, blur, size)| blur == 0.0 && size > 0.0) {
            remarks.push(Remark::new(path, "While Blur is 0, the light's size gives no penumbra."));
        }
        let biases =
            [("engine.sun.shadow_bias", self.sun.shadow_blur), ("engine.spot.shadow_bias", self.spot.shadow_blur)];
        for (path, _) in biases.into_iter().filter(|&(_, blur)| blur == 0.0) {
            remarks.push(Remark::idle(path, "Bias does nothing while Blur is 0."));
        }
        remarks
    }

    fn export(&self, subject: &Subject, groups: &[LightGroup], notes: Notes) -> String {
        super::export::script(self, subject, groups, notes)
    }

    fn levers(&self, is_sun: bool) -> Levers {
        let (sharpen, softness, widen) = match is_sun {
            true => (
                "raise Size, or shorten Max Distance or the camera's Far",
                "Blur or Filter Quality",
                "raise Max Distance or Fade Start",
            ),
            false => ("raise Atlas Size", "Blur or Filter Quality", "raise the light's Range"),
        };
        Levers {
            bias: "Bias or Normal Bias",
            sharpen,
            softness,
            widen,
            unclip: if is_sun { "raise Pancake Size" } else { "move the light away from its caster" },
            faces: "switch Reverse Cull Face off, or set the mesh's Cast Shadow to Double-Sided",
        }
    }
}
