//! What three.js refuses, what it ignores, and what it calls things.

use shadowlab_scene::{Camera, Emitter};

use super::maths::{CAMERA_RANGE, LAMP_FAR};
use super::{Directional, MapType, SunClass, Threejs};
use crate::engines::export::{Notes, Subject};
use crate::engines::light_groups::LightGroup;
use crate::engines::profile::{Levers, Profile};
use crate::engines::remark::{ClipPlane, Remark};
use crate::engines::{LightKinds, Seen};
use crate::maps::Technique;
use crate::maps::projection::PlanContext;

impl Profile for Threejs {
    fn technique(&self, emitter: &Emitter, context: PlanContext) -> Technique {
        match emitter {
            Emitter::Sun(sun) => self.for_sun(sun, context),
            Emitter::Spot(spot) => self.for_spot(spot, context),
            Emitter::Point(bulb) => self.for_point(bulb, context),
        }
    }

    fn conflict(&self) -> Option<&'static str> {
        let SunClass::DirectionalLight(Directional { left, right, bottom, top, near, far, .. }) = self.sun else {
            return None;
        };
        (left >= right || bottom >= top || near >= far)
            .then_some("the shadow camera's left, bottom and near must be less than its right, top and far")
    }

    fn suit(&mut self, emitter: &Emitter, seen: &Seen) {
        self.suit_lights_like(emitter, seen);
    }

    fn light_size(&mut self, _: &Emitter) -> Option<&mut f64> {
        None
    }

    fn ends_light_at_default_range(&self) -> bool {
        false
    }

    fn default_range(&self) -> f64 {
        LAMP_FAR
    }

    fn remarks(&self, camera: &Camera, kinds: LightKinds) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if let (SunClass::SunLight(light), true) = (self.sun, kinds.sun) {
            let [near, far] = ClipPlane::both(camera, CAMERA_RANGE);
            remarks.push(near.as_near());
            if far.depth < light.far {
                const PATH: &str = "engine.sun.far";
                let text = "The shadow's camera.far does nothing while it is beyond the camera's own far plane.";
                remarks.extend([Remark::new(PATH, text), far.as_far(PATH)]);
            }
        }
        let no_radius = match self.filter {
            MapType::Basic => Some("radius does nothing under BasicShadowMap."),
            MapType::Vsm if self.blur_samples == 1 => Some("radius does nothing while blurSamples is 1."),
            MapType::Pcf | MapType::Vsm => None,
        };
        if let Some(text) = no_radius {
            // A `SunLight` keeps that many texels clear all the same.
            let sun = matches!(self.sun, SunClass::DirectionalLight(_)).then_some("engine.sun.shadow.radius");
            let paths = sun.into_iter().chain(["engine.spot.shadow.radius", "engine.point.shadow.radius"]);
            remarks.extend(paths.map(|path| Remark::idle(path, text)));
        }
        if self.filter == MapType::Vsm {
            let text = "A PointLight has no shadow under VSMShadowMap, so its settings do nothing.";
            remarks.push(Remark::idle("engine.point", text));
            if !kinds.sun && !kinds.spot {
                remarks.push(Remark::idle("engine.blur_samples", "blurSamples does nothing for a PointLight."));
                remarks.push(Remark::idle("engine.shadow_side", "shadowSide does nothing where there is no shadow."));
            }
        }
        remarks
    }

    fn export(&self, subject: &Subject, groups: &[LightGroup], notes: Notes) -> String {
        super::export::module(self, subject, groups, notes)
    }

    fn levers(&self, is_sun: bool) -> Levers {
        let (sharpen, widen) = match (is_sun, &self.sun) {
            (true, SunClass::DirectionalLight(_)) => (
                "raise mapSize, or narrow the shadow camera's box",
                "widen the shadow camera's box and its camera.far, or use a SunLight",
            ),
            (true, SunClass::SunLight(_)) => ("raise mapSize, or shorten camera.far", "raise camera.far"),
            _ => ("raise mapSize", "raise the light's distance, or a spot's focus"),
        };
        Levers {
            bias: "normalBias or the size of a negative bias",
            sharpen,
            softness: "radius or shadowMap.type",
            widen,
            unclip: if is_sun {
                "move the light back from its target, or lower camera.near"
            } else {
                "lower camera.near"
            },
            faces: "set the material's shadowSide to DoubleSide",
        }
    }
}
