//! Cameras. +Y is up, and a camera does not roll.

use glam::{DMat3, DVec3};
use shadowlab_settings::settings;

use crate::Bounds;

#[settings]
#[derive(Copy)]
pub struct Camera {
    /// Where the camera is.
    #[setting(default = DVec3::new(0.0, 2.0, 10.0), unit = Metres, advanced)]
    pub eye: DVec3,
    /// The point that it looks at and orbits round.
    #[setting(unit = Metres, advanced)]
    pub target: DVec3,
    /// How the view is projected.
    #[setting(default = Lens::Perspective(Perspective::default()))]
    pub lens: Lens,
    /// Nothing nearer is drawn. Automatic is about 1/200 of the distance to the target.
    #[setting(start = 0.1, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres, advanced)]
    pub near: Option<f64>,
    /// Nothing farther is drawn. Automatic takes in the whole scene.
    #[setting(start = 100, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres, advanced)]
    pub far: Option<f64>,
}

#[settings]
#[derive(Copy)]
pub enum Lens {
    /// Things shrink with distance.
    Perspective(Perspective),
    /// Things keep their size at any distance.
    Orthographic(Orthographic),
}

#[settings]
#[derive(Copy)]
pub struct Perspective {
    /// The vertical field of view.
    #[setting(default = 50.0, range = 0.1..=170.0, unit = Degrees, label = "Field of view")]
    pub fov: f64,
}

#[settings]
#[derive(Copy)]
pub struct Orthographic {
    /// The height of the view.
    #[setting(default = 20.0, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres)]
    pub height: f64,
}

impl Camera {
    pub fn looking(eye: DVec3, target: DVec3) -> Self {
        Self { eye, target, ..Self::default() }
    }

    /// A view of the whole box, from the front, right and above.
    pub fn framing(bounds: &Bounds) -> Self {
        let radius = bounds.size().length() / 2.0;
        if bounds.is_empty() || radius == 0.0 {
            return Self::default();
        }
        let distance = radius / (Perspective::default().fov.to_radians() / 2.0).sin();
        Self::looking(bounds.centre() + DVec3::new(0.5, 0.45, 0.74).normalize() * distance, bounds.centre())
    }

    /// A file's near and far planes suit the place that it gave its camera. Once the camera is moved so far that they
    /// would clip what it looks at, they become automatic. Planes that are not `own`'s were chosen, and stay.
    pub fn moved_from(self, own: &Self) -> Self {
        let distance = self.eye.distance(self.target);
        // The file's own target may be beyond its planes, and an orbit round that changes nothing.
        if (distance / own.eye.distance(own.target) - 1.0).abs() < 1e-6 {
            return self;
        }
        let near = self.near.filter(|&near| Some(near) != own.near || near < distance);
        let far = self.far.filter(|&far| Some(far) != own.far || far > distance);
        Self { near, far, ..self }
    }

    pub fn forward(&self) -> DVec3 {
        (self.target - self.eye).normalize_or(DVec3::NEG_Z)
    }

    /// The columns are right, up and back.
    pub fn world_from_view(&self) -> DMat3 {
        let forward = self.forward();
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        DMat3::from_cols(right, right.cross(forward), -forward)
    }

    /// Half the height of the view, at a depth along its axis.
    pub fn half_height_at(&self, depth: f64) -> f64 {
        match self.lens {
            Lens::Perspective(Perspective { fov }) => depth * (fov.to_radians() / 2.0).tan(),
            Lens::Orthographic(Orthographic { height }) => height / 2.0,
        }
    }

    /// The near and far distances, with the automatic ones worked out for a scene. Far is always beyond near.
    pub fn clip_range(&self, scene: &Bounds) -> (f64, f64) {
        // It goes in steps, because cascades are measured from it and should keep their sizes while the camera moves.
        let near =
            self.near.unwrap_or_else(|| (self.eye.distance(self.target) / 150.0).max(1e-9).log2().floor().exp2());
        let farthest = || scene.corners().iter().map(|corner| corner.distance(self.eye)).fold(0.0, f64::max) * 1.01;
        let far = self.far.unwrap_or_else(|| if scene.is_empty() { 0.0 } else { farthest() });
        (near, far.max(near * 1.01))
    }
}
