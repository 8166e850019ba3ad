//! What one frame shows: a camera, lights and a moment.

use bytemuck::{Pod, Zeroable};
use glam::dcamera::rh::proj::directx::{orthographic, perspective};
use glam::{DMat4, DVec3, UVec2, Vec3};
use shadowlab_scene::{Bounds, Camera, Emitter, Lens, Light, Scene, name_lights};
use shadowlab_settings::settings;

#[derive(Debug, Clone, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    pub lights: Vec<Light>,
    /// In pixels.
    pub size: UVec2,
    /// The moment of the scene's animation, in seconds.
    pub time: f64,
    pub fog: Fog,
}

#[settings]
#[derive(Copy)]
pub enum Fog {
    /// Clear air.
    Off,
    /// Things fade into the sky with their distance from the camera.
    Distance(DistanceFog),
}

#[settings]
#[derive(Copy)]
pub struct DistanceFog {
    /// The distance at which nothing can be seen any more.
    #[setting(default = 100.0, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres)]
    pub far: f64,
    /// The share of that distance at which the fog begins.
    #[setting(default = 0.3, range = 0.0..=0.99, unit = Times)]
    pub start: f64,
    /// Ends the shadows where the fog closes, so that no texels are spent beyond it.
    #[setting(default = true)]
    pub limits_shadows: bool,
    /// Skips the sectors of the scene that can neither be seen nor cast a shadow into view.
    #[setting(default = true)]
    pub culls_sectors: bool,
}

impl Fog {
    pub fn distance(&self) -> Option<&DistanceFog> {
        match self {
            Self::Off => None,
            Self::Distance(fog) => Some(fog),
        }
    }
}

impl Shot {
    pub fn new(camera: Camera, lights: Vec<Light>, size: UVec2) -> Self {
        Self { camera, lights, size, time: 0.0, fog: Fog::Off }
    }

    /// The scene's own camera and lights at rest, or ones that show it well.
    pub fn of(scene: &Scene, size: UVec2) -> Self {
        Self::with_every_light(scene, size).with_lights_that_matter()
    }

    /// The same with the scene's whole list of lights, which may be more than can be drawn.
    pub fn with_every_light(scene: &Scene, size: UVec2) -> Self {
        let mut lights = if scene.lights.is_empty() { vec![Light::default()] } else { scene.lights.clone() };
        name_lights(&mut lights);
        Self::new(scene.first_camera(), lights, size)
    }

    /// The same at a moment, with whichever of its camera and lights are the scene's own carried by their nodes.
    /// Call it on a shot that is at rest, such as that of [`Self::of`].
    pub fn at(&self, scene: &Scene, time: f64) -> Self {
        let (camera, lights) = (scene.carried_camera(self.camera, time), scene.carried_lights(&self.lights, time));
        Self { camera, lights, time, ..*self }
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }

    /// The depths between which shadows are wanted.
    pub(crate) fn shadow_range(&self, scene: &Bounds) -> (f64, f64) {
        let (near, far) = self.camera.clip_range(scene);
        let fog = self.fog.distance().filter(|fog| fog.limits_shadows);
        (near, fog.map_or(far, |fog| fog.far.clamp(near * 1.01, far)))
    }

    /// In true world space, with depth reversed: 1 is the near plane.
    pub fn clip_from_world(&self, scene: &Bounds) -> DMat4 {
        let (near, far) = self.camera.clip_range(scene);
        let clip_from_view = match self.camera.lens {
            Lens::Perspective(lens) => perspective(lens.fov.to_radians(), self.aspect(), far, near),
            Lens::Orthographic(lens) => {
                let (right, top) = (lens.height / 2.0 * self.aspect(), lens.height / 2.0);
                orthographic(-right, right, -top, top, far, near)
            }
        };
        clip_from_view
            * DMat4::from_mat3(self.camera.world_from_view().transpose())
            * DMat4::from_translation(-self.camera.eye)
    }

    /// The point that the GPU's positions are relative to: near enough to the camera for `f32`, and on a grid, so that
    /// instances need not be sent again each time the camera moves.
    pub(crate) fn origin(&self) -> DVec3 {
        let step = (self.camera.clip_range(&Bounds::EMPTY).0 * 128.0).log2().ceil().exp2();
        (self.camera.eye / step).round() * step
    }
}

/// `Light` in `lib/light.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct PackedLight {
    position: Vec3,
    range: f32,
    direction: Vec3,
    radius: f32,
    colour: Vec3,
    cone: f32,
}

impl PackedLight {
    pub fn new(light: &Light, origin: DVec3) -> Self {
        let mut packed = Self { colour: (light.colour * light.brightness).as_vec3(), cone: -2.0, ..Self::zeroed() };
        if let Some(bulb) = light.emitter.bulb() {
            packed.position = (bulb.position - origin).as_vec3();
            (packed.range, packed.radius) = (bulb.range as f32, bulb.radius as f32);
        }
        match light.emitter {
            Emitter::Sun(sun) => Self { direction: sun.to_light().as_vec3(), radius: sun.spread() as f32, ..packed },
            Emitter::Spot(spot) => {
                Self { direction: spot.axis().as_vec3(), cone: spot.half_angle.to_radians().cos() as f32, ..packed }
            }
            Emitter::Point(_) => packed,
        }
    }
}
