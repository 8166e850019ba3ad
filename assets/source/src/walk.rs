//! A camera's path, as a smooth curve through a few views.

use glam::Vec3;
use shadowlab_scene::procedural::spaced;

use crate::level::Pose;

const KEYS_PER_SECOND: f32 = 30.0;

/// Each view is an eye and a target. They are reached at even steps of time.
pub fn poses(views: &[([f32; 3], [f32; 3])], seconds: f32) -> Vec<Pose> {
    let eyes: Vec<_> = views.iter().map(|&(eye, _)| Vec3::from(eye)).collect();
    let gazes: Vec<_> = views.iter().map(|&(eye, target)| (Vec3::from(target) - Vec3::from(eye)).normalize()).collect();
    let pose = |place| {
        let eye = catmull_rom(&eyes, place);
        Pose::looking(eye, eye + catmull_rom(&gazes, place))
    };
    spaced(0.0, (views.len() - 1) as f32, (seconds * KEYS_PER_SECOND) as u32 + 1).map(pose).collect()
}

/// The spline of Catmull and Rom ("A Class of Local Interpolating Splines", 1974), with point n at a `place` of n.
fn catmull_rom(points: &[Vec3], place: f32) -> Vec3 {
    let last = points.len() - 1;
    let from = (place as usize).min(last - 1);
    let tangent = |at: usize| {
        let (before, after) = (at.saturating_sub(1), (at + 1).min(last));
        (points[after] - points[before]) / (after - before) as f32
    };
    let (t, s) = (place - from as f32, 1.0 - (place - from as f32));
    s * s * ((1.0 + 2.0 * t) * points[from] + t * tangent(from))
        + t * t * ((1.0 + 2.0 * s) * points[from + 1] - s * tangent(from + 1))
}
