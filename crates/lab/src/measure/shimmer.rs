//! Shimmer: the flicker of a short standard move, which any view has.

use glam::DQuat;
use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::{Camera, Emitter};

use super::flicker::{MOST_PROBES, Masked, Tally, thinned_for_flicker};
use crate::sequence::Sequence;
use crate::study::needs_warm_up;
use crate::{Result, View, Workbench};

/// Those that are judged, the one before them, and a warm-up.
pub(crate) const STANDARD_MOVE_FRAMES: u32 = 16;
const JUDGED_FRAMES: u32 = 6;

// In each frame, as shares of the height of the view at its target. Looking 10 m ahead through 50° at 60 frames a
// second, that is a walk of 1.4 m/s and a turn of 13° a second.
const SLIDE: f64 = 0.0025;
const TURN: f64 = 0.004;
/// For a lens that is very wide, or parallel.
const MOST_TURN_DEGREES: f64 = 0.4;
/// In azimuth and elevation: a hundredth of a degree, which makes a day of ten minutes.
const SUN_DEGREES: [f64; 2] = [0.008, 0.006];

/// One frame of the move, whose last is the shot itself. The scene's own animation stands still.
pub(crate) fn standard_move(shot: &Shot, frame: u32) -> Shot {
    let (mut moved, frames_left) = (shot.clone(), f64::from(STANDARD_MOVE_FRAMES - 1 - frame));
    if frames_left == 0.0 {
        return moved;
    }
    let camera = shot.camera;
    let (axes, distance) = (camera.world_from_view(), camera.eye.distance(camera.target).max(1e-9));
    let height = 2.0 * camera.half_height_at(distance);
    // It backs into its place, because there is room in front of a camera and may be a wall behind it.
    let eye = camera.eye + (axes.x_axis - axes.z_axis).normalize() * SLIDE * height * frames_left;
    // The same way as it slides, or the two would cancel on the screen.
    let turn = (TURN * height / distance).min(MOST_TURN_DEGREES.to_radians()) * frames_left;
    moved.camera = Camera { eye, target: eye + DQuat::from_rotation_y(-turn) * (camera.target - camera.eye), ..camera };
    for light in &mut moved.lights {
        if let Emitter::Sun(sun) = &mut light.emitter {
            let (azimuth, elevation) = sun.azimuth_and_elevation();
            *sun = sun.placed_at(azimuth + SUN_DEGREES[0] * frames_left, elevation + SUN_DEGREES[1] * frames_left);
        }
    }
    moved
}

impl Workbench {
    /// For each light, its flicker in percent of full light while the camera walks and turns into a view, and the sun
    /// creeps. It is 0 for a light that reaches nothing in sight.
    pub async fn shimmer(&mut self, view: &View, settings: &Settings) -> Result<Vec<f64>> {
        let shot = &view.surface.shot;
        let first_judged = STANDARD_MOVE_FRAMES - JUDGED_FRAMES;
        let first = if needs_warm_up(settings) { 0 } else { first_judged - 1 };
        let (mut sequence, mut before) = (Sequence::new(settings), None);
        let mut tallies = vec![Tally::default(); shot.lights.len()];
        for index in first..STANDARD_MOVE_FRAMES {
            let (view, drawn) = sequence.look_and_draw(self, &standard_move(shot, index), None).await?;
            let frame = Masked { view, mask: drawn.mask };
            if index >= first_judged {
                let probes = thinned_for_flicker(self.probe(&frame, before.as_ref(), index, MOST_PROBES).await?);
                for (probe, truth) in probes.iter().zip(self.trace_probes(&probes, &frame, before.as_ref()).await?) {
                    tallies[probe.light()].add_plainly(probe, &truth);
                }
            }
            before = Some(frame);
        }
        Ok(tallies.iter().map(|tally| tally.steadiness().flicker.unwrap_or(0.0)).collect())
    }
}
