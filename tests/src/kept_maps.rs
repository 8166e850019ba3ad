//! Maps that last from one frame to the next show what fresh ones would.

use glam::DVec3;
use pollster::FutureExt;
use shadowlab_lab::Drawn;
use shadowlab_renderer::Shot;
use shadowlab_scene::{Bulb, Emitter, Scene};

use crate::support::*;

fn kept_share(drawn: &Drawn) -> f64 {
    drawn.shadows.read_kept_share(&gpu()).block_on().unwrap()
}

fn stepped_aside(shot: &Shot, metres: f64) -> Shot {
    let mut shot = shot.clone();
    // The origin follows the camera in steps of some hundred near planes, and at each step all maps are drawn again.
    shot.camera.near = Some(0.1);
    shot.camera.eye.x += metres;
    shot.camera.target.x += metres;
    shot
}

#[test]
fn a_map_that_the_camera_does_not_move_is_drawn_again_only_when_its_light_moves() {
    let [sun, spot, point] = hard_lights();
    for (light, more) in [(sun, "filter=pcf"), (sun, "filter=vsm"), (spot, ""), (point, "")] {
        let mut frames = Frames::of(yard(light));
        let maps = "projection=one-map projection.fit=scene map.resolution=256 lamps.sizing=fixed lamps.resolution=256";
        let settings = settings(&format!("temporal=off {maps} {more}"));
        let mut shares = Vec::new();
        for index in 0..6 {
            let mut shot = stepped_aside(&frames.first, 0.6 * f64::from(index));
            match &mut shot.lights[0].emitter {
                _ if index < 5 => {}
                Emitter::Sun(sun) => sun.direction.x += 0.3,
                lamp => lamp.bulb_mut().unwrap().position.x += 0.5,
            }
            let (view, drawn) = frames.next(&shot, &settings);
            assert!(grey(&drawn) == grey(&frames.still(&view, &settings)), "{light:?} {more} in frame {index}");
            shares.push(kept_share(&drawn));
        }
        assert_eq!((shares[0], &shares[2..]), (0.0, &[1.0, 1.0, 1.0, 0.0][..]), "{light:?} {more}");
    }
}

#[test]
fn fitted_cascades_are_kept_while_they_hold_the_view_and_stay_right() {
    for more in ["", "filter=pcf map.depth_range=receivers"] {
        // The sun is large enough for the pyramids to be read.
        let mut frames = Frames::of(yard(sun(-140.0, 50.0, 8.0)));
        let settings = settings(&format!("temporal=off map.resolution=256 {more}"));
        let mut shares = Vec::new();
        for metres in [0.0, 0.02, 0.04, 0.06, 4.0, 4.02, -3.0] {
            let mut shot = stepped_aside(&frames.first, metres);
            shot.camera.eye = shot.camera.eye.lerp(shot.camera.target, 0.4);
            let (mut view, drawn) = frames.next(&shot, &settings);
            let still = frames.still(&view, &settings);
            let [kept, fresh] = [&drawn, &still].map(|drawn| frames.error(&mut view, drawn));
            assert!(kept < 1.3 * fresh + 0.02, "{more} at {metres} m: {kept} % against {fresh} %");
            shares.push(kept_share(&drawn));
        }
        assert!(shares[2..4] == [1.0; 2] && shares[4] < 1.0 && shares[5] == 1.0, "{more}: {shares:?}");
    }
}

#[test]
fn what_moves_is_drawn_again_only_for_the_lights_that_reach_it() {
    let lamp = |position, range| Emitter::Point(Bulb { position, range, ..Bulb::default() }).into();
    let lights =
        vec![lamp(DVec3::new(0.0, 4.0, 3.0), 20.0), lamp(DVec3::new(0.0, 1.0, 30.0), 3.0), sun(-58.0, 38.0, 0.5)];
    let mut frames = Frames::of(Scene { lights, ..built_in("walker") });
    let settings = settings("temporal=off filter=pcf map.resolution=256 lamps.sizing=fixed lamps.resolution=256");
    for index in 0..4 {
        let (view, drawn) = frames.next(&Shot { time: 0.7 * f64::from(index), ..frames.first.clone() }, &settings);
        assert!(grey(&drawn) == grey(&frames.still(&view, &settings)), "frame {index}");
        let shares: Vec<_> =
            drawn.shadows.maps.iter().map(|map| map.read_kept_share(&gpu()).block_on().unwrap()).collect();
        assert_eq!(shares, [0.0, f64::from(index > 0), 0.0]);
    }
}

#[test]
fn nothing_is_kept_when_that_is_off_or_under_an_engine() {
    for assignments in ["keeping=off map.resolution=256", "engine=bevy engine.size=256"] {
        let mut frames = Frames::of(yard(sun(-140.0, 50.0, 0.5)));
        for _ in 0..3 {
            assert_eq!(kept_share(&frames.next(&frames.first.clone(), &settings(assignments)).1), 0.0);
        }
    }
}
