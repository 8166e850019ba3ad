//! Scenes that are made in code or embedded, so that the binary needs no files beside it.

mod character;
mod crowd;
mod garden;
mod lamps;
mod level;
mod panes;
mod pitfalls;
mod studies;
mod walker;

use glam::DVec3;
use shadowlab_assets::{Asset, STATION};

use crate::{Builder, Camera, InMemory, Lens, Perspective, Scene, open_from};

#[derive(Debug, Clone, Copy)]
pub struct BuiltIn {
    pub name: &'static str,
    /// One line on what is in it and what it shows.
    pub about: &'static str,
    source: Source,
}

#[derive(Debug, Clone, Copy)]
enum Source {
    Code(fn(&mut Builder)),
    File(Asset),
}

/// The first is the one that the window opens with.
pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "garden",
        about: "A terrace with a pergola, railings, foliage and a long view",
        source: Source::Code(garden::fill),
    },
    BuiltIn {
        name: "station",
        about: "The sample glTF level: a hall and a platform, with lamps and glass",
        source: Source::File(STATION),
    },
    BuiltIn {
        name: "shapes",
        about: "Solids, a 1 mm card, thin poles and a ramp: acne and peter-panning",
        source: Source::Code(studies::shapes),
    },
    BuiltIn {
        name: "layers",
        about: "Casters at several heights: light bleeding, leaks and penumbra growth",
        source: Source::Code(studies::layers),
    },
    BuiltIn {
        name: "lamps",
        about: "A court at night, with two point lights and two spots",
        source: Source::Code(lamps::fill),
    },
    BuiltIn {
        name: "walker",
        about: "A skinned walker, a turning windmill and a morphing flag",
        source: Source::Code(walker::fill),
    },
    BuiltIn {
        name: "crowd",
        about: "400 skinned walkers, each with its own skeleton",
        source: Source::Code(crowd::fill),
    },
    BuiltIn {
        name: "avenue",
        about: "A fence 200 m long, an awning, and a tower far behind the camera",
        source: Source::Code(pitfalls::avenue),
    },
    BuiltIn {
        name: "partition",
        about: "A point light beside a wall of 2 cm",
        source: Source::Code(pitfalls::partition),
    },
    BuiltIn {
        name: "room",
        about: "A room with walls of 2 cm and one skylight, under the sun",
        source: Source::Code(pitfalls::room),
    },
    BuiltIn {
        name: "panes",
        about: "Clear, smoked and stained glass, with a table between two panes",
        source: Source::Code(panes::fill),
    },
    BuiltIn { name: "plain", about: "A cube of 1 m on a ground of 100 km", source: Source::Code(pitfalls::plain) },
    BuiltIn { name: "level", about: "An instanced town, 260 m across", source: Source::Code(level::fill::<5>) },
    BuiltIn {
        name: "level-10",
        about: "The same town with 10 times the area",
        source: Source::Code(level::fill::<16>),
    },
    BuiltIn {
        name: "level-100",
        about: "The same town with 100 times the area",
        source: Source::Code(level::fill::<50>),
    },
    BuiltIn {
        name: "night",
        about: "That town under 250 street lamps",
        source: Source::Code(level::fill_at_night::<250>),
    },
    BuiltIn {
        name: "night-25",
        about: "The same with only the nearest 25 lit",
        source: Source::Code(level::fill_at_night::<25>),
    },
];

impl BuiltIn {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|scene| scene.name == name)
    }

    /// The file that it is read from, unless it is made in code.
    pub fn file(&self) -> Option<Asset> {
        match self.source {
            Source::Code(_) => None,
            Source::File(asset) => Some(asset),
        }
    }

    pub fn build(&self) -> Scene {
        match self.source {
            Source::Code(fill) => {
                let mut builder = Builder::new(self.name);
                fill(&mut builder);
                builder.finish()
            }
            Source::File(asset) => Scene { name: self.name.into(), ..import(asset) },
        }
    }
}

/// A file that is damaged gives an empty scene, with a warning that says why.
fn import(Asset { file_name, bytes }: Asset) -> Scene {
    match open_from(&InMemory::from_iter([(file_name, bytes.to_vec())]), file_name.as_ref(), &|_| {}) {
        // Nothing on disk was read, so there is nothing to watch, or to keep from being overwritten.
        Ok(scene) => Scene { files: Vec::new(), ..scene },
        Err(error) => Scene { warnings: vec![error.to_string()], ..Scene::default() },
    }
}

fn view(eye: [f64; 3], target: [f64; 3], fov: f64) -> Camera {
    Camera { lens: Lens::Perspective(Perspective { fov }), ..Camera::looking(DVec3::from(eye), DVec3::from(target)) }
}
