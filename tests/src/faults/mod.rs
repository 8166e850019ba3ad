//! Faults that people hit. Under the default settings, with no tuning, each set-up agrees with the ray tracer.

mod casters;
mod files;
mod gltf_features;
mod lamps;
mod moments;
mod receivers;
mod views;

use glam::DVec3;
use image::GrayImage;
use shadowlab_lab::Cause;
use shadowlab_renderer::Settings;
use shadowlab_scene::{Camera, Lens, Mesh, Perspective};

use crate::support::*;

const DARK: u8 = 0;
const LIT: u8 = 255;

/// There is a shadow to get right, and only its edges are off. It gives the error.
#[track_caller]
fn assert_right(rig: &mut Rig) -> f64 {
    let score = rig.score(&Settings::default());
    let truth = rig.truth();
    assert!(truth.iter().filter(|lit| **lit < 10).count() > 100, "there is no shadow");
    let causes = rig.causes(&Settings::default());
    let at_edges = [Cause::Aliased, Cause::Penumbra, Cause::Texels, Cause::Inherent];
    let faults: Vec<_> =
        Cause::ALL.into_iter().filter(|cause| !at_edges.contains(cause)).map(|cause| causes.of(cause)).collect();
    assert!(score.error < 0.6 && faults.iter().sum::<f64>() < 0.1, "{score:?}");
    score.error
}

/// Each point is in view, and has a visibility to within 2 %.
#[track_caller]
fn assert_at<P: Into<DVec3>>(rig: &Rig, mask: &GrayImage, expected: u8, points: impl IntoIterator<Item = P>) {
    for point in points.into_iter().map(Into::into) {
        let found = rig.pixel(point).map(|pixel| mask[pixel][0]);
        assert!(found.is_some_and(|lit| lit.abs_diff(expected) <= 5), "{found:?} at {point}, not {expected}");
    }
}

fn with_fov(camera: Camera, fov: f64) -> Camera {
    Camera { lens: Lens::Perspective(Perspective { fov }), ..camera }
}

/// It is 4 m square and 3 m high inside, with walls and a roof of 2 cm, and stands on a ground.
fn room() -> Vec<Mesh> {
    let walls = [-2.02, 2.0].into_iter().flat_map(|at| {
        [Mesh::cuboid([at, 0.0, -2.02], [at + 0.02, 3.0, 2.02]), Mesh::cuboid([-2.02, 0.0, at], [2.02, 3.0, at + 0.02])]
    });
    walls.chain([Mesh::plane(30.0, 30.0), Mesh::cuboid([-2.02, 3.0, -2.02], [2.02, 3.02, 2.02])]).collect()
}
