//! Lights as an engine has them.
//!
//! A light has one size. Where an engine has a setting for that, any value over 0 is the size, for the ray tracer too.
//! At 0 the engine draws no penumbra, and the light keeps the size that it has of its own.

use shadowlab_scene::{Emitter, Light};
use shadowlab_settings::validate;

use super::Engine;

impl Engine {
    fn size_setting(&mut self, kind: &Emitter) -> Option<&mut f64> {
        self.profile_mut()?.light_size(kind)
    }

    /// The size that it gives every light of a kind, if it gives one.
    pub fn light_size(&self, kind: &Emitter) -> Option<f64> {
        self.clone().size_setting(kind).copied().filter(|size| *size > 0.0)
    }

    /// Gives every light of a kind the size of this one, if the engine has a setting that allows it.
    pub fn take_size_of(&mut self, emitter: &Emitter) {
        let mut resized = self.clone();
        if let Some(setting) = resized.size_setting(emitter) {
            *setting = emitter.size();
        }
        if validate(&resized).is_ok() {
            *self = resized;
        }
    }

    /// The same, with penumbras switched on wherever that leaves each light the size that it is.
    pub fn with_sizes_of(&self, lights: &[Light]) -> Self {
        let mut engine = self.clone();
        for Light { emitter, .. } in lights {
            let kind = std::mem::discriminant(emitter);
            let mut alike = lights.iter().filter(|other| std::mem::discriminant(&other.emitter) == kind);
            if alike.all(|other| other.emitter.size() == emitter.size()) {
                engine.take_size_of(emitter);
            }
        }
        engine
    }

    /// The range that it gives a lamp whose file gives none. In three.js the light goes on, and only its map ends.
    pub fn default_range(&self) -> Option<f64> {
        Some(self.profile()?.default_range())
    }

    /// Lights with the sizes that it gives them, reaching no farther than it lets them.
    pub fn lights(&self, lights: &[Light]) -> Vec<Light> {
        let ending = self.profile().filter(|profile| profile.ends_light_at_default_range());
        let longest = ending.map_or(f64::INFINITY, |profile| profile.default_range());
        let adapted = |mut light: Light| {
            if let Some(size) = self.light_size(&light.emitter) {
                *light.emitter.size_mut() = size;
            }
            // Such a lamp already reaches the whole scene, and a longer range would only brighten the picture.
            if let Some(bulb) = light.emitter.bulb_mut().filter(|bulb| bulb.unranged) {
                bulb.range = bulb.range.min(longest);
            }
            light
        };
        lights.iter().copied().map(adapted).collect()
    }

    /// What to say of lights that were given a size other than the one that the engine gives them.
    pub fn overrules(&self, lights: &[Light]) -> Option<String> {
        lights.iter().find_map(|Light { emitter, .. }| {
            let (own, given) = (emitter.size(), self.light_size(emitter)?);
            let (what, unit) = if emitter.bulb().is_some() { ("lamp's radius", " m") } else { ("sun's size", "°") };
            (own != given).then(|| {
                format!(
                    "a light has one size, and the engine's setting makes the {what} {given}{unit}, not {own}{unit}"
                )
            })
        })
    }
}
