//! Lights.

use glam::DVec3;
use shadowlab_settings::{Choice, settings};

use crate::{Bounds, LightName};

/// How many lights a view can have.
pub const MAX_LIGHTS: usize = 256;

#[settings]
#[derive(Copy)]
pub struct Light {
    /// What overrides, paths and exports know it by.
    #[setting(unlisted)]
    #[serde(skip_serializing_if = "LightName::is_empty")]
    pub name: LightName,
    /// The kind of light.
    #[setting(default = Emitter::Sun(Sun::default()), label = "Kind")]
    pub emitter: Emitter,
    /// How bright it is. It changes the picture, not the shadow.
    #[setting(default = 1.0, range = 0.0..=100.0, scale = Logarithmic, unit = Times, advanced)]
    pub brightness: f64,
    /// Its linear red, green and blue.
    #[setting(default = DVec3::new(1.0, 0.94, 0.84), range = 0.0..=1.0, advanced)]
    pub colour: DVec3,
    /// A light that is off is left out of the picture, the truth and every figure.
    #[setting(default = true, advanced)]
    pub on: bool,
}

#[settings]
#[derive(Copy)]
pub enum Emitter {
    /// Parallel light from far away.
    Sun(Sun),
    /// A bulb that shines in a cone, through one perspective map.
    Spot(Spot),
    /// A bulb that shines every way, through the six faces of a cube.
    Point(Bulb),
}

#[settings]
#[derive(Copy)]
pub struct Bulb {
    /// Where it is.
    #[setting(default = DVec3::new(0.0, 3.0, 0.0), unit = Metres, advanced)]
    pub position: DVec3,
    /// The radius of the glowing ball, which sets how soft the true shadow is.
    #[setting(default = 0.05, range = 0.0..=1e9, scale = Logarithmic, unit = Metres)]
    pub radius: f64,
    /// The distance at which its light has faded to nothing.
    #[setting(default = 20.0, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres, when = !self.unranged)]
    pub range: f64,
    /// Its file gave it no range, so it was given one that takes in the scene. An engine gives it the engine's own.
    #[setting(label = "No range", advanced)]
    pub unranged: bool,
}

#[settings]
#[derive(Copy)]
pub struct Spot {
    /// The source of the light.
    pub bulb: Bulb,
    /// The axis of the cone.
    #[setting(default = DVec3::NEG_Y, advanced)]
    pub direction: DVec3,
    /// The angle from the axis to the edge of the cone.
    #[setting(default = 40.0, range = 1.0..=90.0, unit = Degrees)]
    pub half_angle: f64,
}

/// Gives the brightest light of each kind a brightness of 1. The first `leading` are scaled as if they were alone.
pub(crate) fn scale_to_brightest(lights: &mut [Light], leading: usize) {
    let brightest_of_each_kind = |among: &[Light]| {
        let mut brightest = [f64::MIN_POSITIVE; 3];
        for light in among {
            let of_kind = &mut brightest[light.emitter.selected()];
            *of_kind = of_kind.max(light.brightness);
        }
        brightest
    };
    let (of_leading, of_all) = (brightest_of_each_kind(&lights[..leading]), brightest_of_each_kind(lights));
    for (index, light) in lights.iter_mut().enumerate() {
        let brightest = if index < leading { of_leading } else { of_all };
        light.brightness /= brightest[light.emitter.selected()];
    }
}

impl From<Emitter> for Light {
    fn from(emitter: Emitter) -> Self {
        Self { emitter, ..Self::default() }
    }
}

impl From<Sun> for Light {
    fn from(sun: Sun) -> Self {
        Emitter::Sun(sun).into()
    }
}

impl Light {
    /// A sun has none.
    pub fn position(&self) -> Option<DVec3> {
        Some(self.emitter.bulb()?.position)
    }
}

impl Emitter {
    /// The bulb of a spot or point light.
    pub fn bulb(&self) -> Option<&Bulb> {
        match self {
            Self::Sun(_) => None,
            Self::Spot(Spot { bulb, .. }) | Self::Point(bulb) => Some(bulb),
        }
    }

    /// A sun's diameter in degrees, or a bulb's radius in metres.
    pub fn size(mut self) -> f64 {
        *self.size_mut()
    }

    pub fn size_mut(&mut self) -> &mut f64 {
        match self {
            Self::Sun(sun) => &mut sun.size,
            Self::Spot(Spot { bulb, .. }) | Self::Point(bulb) => &mut bulb.radius,
        }
    }

    pub fn bulb_mut(&mut self) -> Option<&mut Bulb> {
        match self {
            Self::Sun(_) => None,
            Self::Spot(Spot { bulb, .. }) | Self::Point(bulb) => Some(bulb),
        }
    }
}

impl Bulb {
    /// Whether any of a box is within range of any of it.
    pub fn reaches(&self, bounds: &Bounds) -> bool {
        bounds.distance(self.position) <= self.range + self.radius
    }
}

impl Spot {
    pub fn axis(&self) -> DVec3 {
        self.direction.normalize_or(DVec3::NEG_Y)
    }
}

/// A directional light.
#[settings]
#[derive(Copy)]
pub struct Sun {
    /// The direction in which the light travels.
    #[setting(default = DVec3::new(0.55, -0.65, -0.52), advanced)]
    pub direction: DVec3,
    /// The angular diameter of the sun's disc, which sets how soft the true shadow is. The real sun's is 0.53°.
    #[setting(default = 0.53, range = 0.0..=20.0, unit = Degrees, scale = Logarithmic, label = "Disc size")]
    pub size: f64,
}

impl Sun {
    /// The unit vector from a surface towards the sun.
    pub fn to_light(&self) -> DVec3 {
        (-self.direction).normalize_or(DVec3::Y)
    }

    /// The radius of the penumbra for each unit of distance behind a caster.
    pub fn spread(&self) -> f64 {
        (self.size.to_radians() / 2.0).tan()
    }

    /// The compass angle from +Z towards +X, and the height above the horizon, in degrees.
    pub fn azimuth_and_elevation(&self) -> (f64, f64) {
        let towards = self.to_light();
        (towards.x.atan2(towards.z).to_degrees(), towards.y.clamp(-1.0, 1.0).asin().to_degrees())
    }

    pub fn placed_at(self, azimuth: f64, elevation: f64) -> Self {
        let ((east, south), (up, level)) = (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
        Self { direction: -DVec3::new(east * level, up, south * level), ..self }
    }
}
