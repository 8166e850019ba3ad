//! Scenes that are made in code, so that the binary needs no files beside it.

mod character;
mod garden;
mod lamps;
mod level;
mod noise;
mod pitfalls;
mod plants;
mod studies;
mod textures;
mod walker;

use glam::DVec3;

use crate::{Builder, Camera, Lens, Perspective, Scene};

#[derive(Debug, Clone, Copy)]
pub struct BuiltIn {
    pub name: &'static str,
    /// One line on what is in it and what it shows.
    pub about: &'static str,
    fill: fn(&mut Builder),
}

/// The first is the one that the window opens with.
pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "garden",
        about: "A terrace with a pergola, railings, foliage and a long view",
        fill: garden::fill,
    },
    BuiltIn {
        name: "shapes",
        about: "Solids, a 1 mm card, thin poles and a ramp: acne and peter-panning",
        fill: studies::shapes,
    },
    BuiltIn {
        name: "layers",
        about: "Casters at several heights: light bleeding, leaks and penumbra growth",
        fill: studies::layers,
    },
    BuiltIn { name: "lamps", about: "A court at night, with two point lights and two spots", fill: lamps::fill },
    BuiltIn { name: "walker", about: "A skinned walker, a turning windmill and a morphing flag", fill: walker::fill },
    BuiltIn {
        name: "avenue",
        about: "A fence 200 m long, an awning, and a tower far behind the camera",
        fill: pitfalls::avenue,
    },
    BuiltIn { name: "partition", about: "A point light beside a wall of 2 cm", fill: pitfalls::partition },
    BuiltIn { name: "room", about: "A room with walls of 2 cm and one skylight, under the sun", fill: pitfalls::room },
    BuiltIn { name: "plain", about: "A cube of 1 m on a ground of 100 km", fill: pitfalls::plain },
    BuiltIn { name: "level", about: "An instanced town, 260 m across", fill: level::fill::<5> },
    BuiltIn { name: "level-10", about: "The same town with 10 times the area", fill: level::fill::<16> },
    BuiltIn { name: "level-100", about: "The same town with 100 times the area", fill: level::fill::<50> },
];

impl BuiltIn {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|scene| scene.name == name)
    }

    pub fn build(&self) -> Scene {
        let mut builder = Builder::new(self.name);
        (self.fill)(&mut builder);
        builder.finish()
    }
}

fn view(eye: [f64; 3], target: [f64; 3], fov: f64) -> Camera {
    Camera { lens: Lens::Perspective(Perspective { fov }), ..Camera::looking(DVec3::from(eye), DVec3::from(target)) }
}

/// `count` evenly spaced values, from `first` to `last`.
fn spaced(first: f32, last: f32, count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |at| first + (last - first) * at as f32 / (count - 1) as f32)
}

/// `count` evenly spaced angles round a circle, in degrees.
fn around(count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |at| 360.0 * at as f32 / count as f32)
}

/// Rises smoothly from 0 to 1 as a value goes from `start` to `end`.
fn smoothstep(start: f32, end: f32, value: f32) -> f32 {
    let part = ((value - start) / (end - start)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}
