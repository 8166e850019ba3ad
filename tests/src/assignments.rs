//! `PATH=VALUE` on the camera and the lights, and the cameras, lights and frames that are refused.

use std::path::Path;

use glam::UVec2;
use shadowlab_lab::{Experiment, Result};
use shadowlab_renderer::Shot;
use shadowlab_scene::{Bulb, Camera, Emitter, Lens, Perspective};

use crate::support::*;

fn own() -> Shot {
    Shot::new(Camera { far: Some(100.0), ..camera([0.0, 2.0, 9.0], [0.0; 3]) }, named(hard_lights()), SIZE)
}

fn apply(experiment: &mut Experiment, assignments: &str) -> Result<()> {
    let pairs: Vec<_> = assignments.split_whitespace().map(|pair| pair.split_once('=').unwrap()).collect();
    experiment.apply(&pairs, &own())
}

#[test]
fn the_scenes_camera_is_taken_over_and_saved_views_share_all_but_its_place() {
    let view = camera([5.0, 5.0, 5.0], [0.0; 3]);
    let mut experiment = Experiment { views: vec![view.into()], ..Experiment::default() };
    apply(&mut experiment, "camera.near=200 camera.far=500 camera.fov=30 camera.eye=1,2,3 filter=pcf").unwrap();
    let changed = |camera| Camera {
        near: Some(200.0),
        far: Some(500.0),
        lens: Lens::Perspective(Perspective { fov: 30.0 }),
        ..camera
    };
    assert_eq!(experiment.camera, Some(changed(camera([1.0, 2.0, 3.0], [0.0; 3]))));
    assert_eq!(experiment.views, [changed(view).into()]);
    assert!(experiment.settings == settings("filter=pcf") && experiment.lights.is_empty());
}

#[test]
fn a_path_reaches_one_light_or_every_light_that_has_it() {
    let mut experiment = Experiment::default();
    apply(&mut experiment, "lights.radius=0.25 lights.3.emitter.radius=0.5 lights.1.size=2").unwrap();
    let radii: Vec<_> = experiment.lights.iter().map(|light| light.emitter.bulb().map(|bulb| bulb.radius)).collect();
    assert_eq!(radii, [None, Some(0.25), Some(0.5)]);
    assert!(matches!(experiment.lights[0].emitter, Emitter::Sun(sun) if sun.size == 2.0));
    assert_eq!(experiment.camera, None);
}

#[test]
fn a_lamp_with_no_range_can_be_given_one() {
    let lamp = |range, unranged| Emitter::Point(Bulb { range, unranged, ..Bulb::default() }).into();
    let start = Experiment { lights: vec![lamp(90.0, true); 2], ..experiment("engine=godot") };
    assert!(start.entries(&own()).iter().any(|entry| entry.path == "lights.2.emitter.range"));
    for (assignment, first) in [("lights.range=7", lamp(7.0, false)), ("lights.2.range=7", lamp(90.0, true))] {
        let mut experiment = start.clone();
        apply(&mut experiment, assignment).unwrap();
        assert_eq!(experiment.lights, named([first, lamp(7.0, false)]));
    }
}

#[test]
fn a_lamps_map_cannot_end_before_it_begins() {
    let mut settings = settings("lamps.near=5 lamps.far=6");
    settings.check().unwrap();
    settings.lamps.far = Some(5.0);
    assert!(settings.check().unwrap_err().to_string().contains("`lamps.far` must be beyond"));
}

#[test]
fn every_listed_path_takes_its_own_value_back() {
    let mut experiment = Experiment::default();
    let listed = experiment.entries(&own());
    assert!(["camera.far", "lights.2.emitter.half_angle"].iter().all(|path| listed.iter().any(|e| e.path == *path)));
    let pairs: Vec<_> = listed.iter().map(|entry| (&entry.path, &entry.text)).collect();
    experiment.apply(&pairs, &own()).unwrap();
    assert_eq!(experiment.shot(&Default::default(), &own(), SIZE), own());
}

#[test]
fn a_bad_assignment_says_why_and_changes_nothing() {
    for (assignments, expected) in [
        ("filter=pcf camera.near=200", "`far`, 100, must be beyond its `near`, 200"),
        ("camera.eye=0,0,0", "the same point"),
        ("camera.farr=3", "did you mean `camera.far`?"),
        ("lights.1.direction=0,0,0", "cannot be 0,0,0"),
        ("lights.4.size=1", "numbered from 1 to 3"),
        ("lights.0.size=1", "numbered from 1 to 3"),
        ("lights.1.half_angle=1", "no setting `lights.1.half_angle`"),
        ("lights.size=99", "from 0 to 20"),
    ] {
        let mut experiment = Experiment::default();
        let message = apply(&mut experiment, assignments).unwrap_err().to_string();
        assert!(message.contains(expected) && experiment == Experiment::default(), "{assignments}: {message}");
    }
}

#[test]
fn a_preset_that_shows_nothing_is_refused_at_its_line() {
    for (field, expected) in [
        ("camera: (eye: (1, 2, 3), target: (1, 2, 3))", "the same point"),
        ("camera: (near: 10, far: 5)", "must be beyond"),
        ("views: [(), (near: 5, far: 5)]", "in number 2"),
        ("lights: [(emitter: Sun(direction: (0, 0, 0)))]", "cannot be 0,0,0"),
        ("lights: [(emitter: Spot(direction: (0, 0, 0)))]", "cannot be 0,0,0"),
        ("frame: (0, 1080)", "at least one pixel"),
        ("frame: (99999, 1080)", "99999 by 1080"),
    ] {
        let message = Experiment::from_ron(&format!("(\n{field})"), Path::new("a.ron")).unwrap_err().to_string();
        assert!(message.starts_with("a.ron:2:") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_frame_is_kept_under_a_preset_that_has_none() {
    let framed = Experiment::from_ron("(frame: (1280, 720))", Path::new("a.ron")).unwrap();
    assert_eq!(framed.with_preset(experiment("filter=pcf")).size(), UVec2::new(1280, 720));
    assert_eq!(Experiment::default().size(), UVec2::new(1920, 1080));
}

#[test]
fn a_camera_that_is_moved_past_the_scenes_far_plane_still_sees_its_target() {
    let mut experiment = Experiment::default();
    apply(&mut experiment, "camera.eye=0,0,500").unwrap();
    assert_eq!(experiment.camera.unwrap().far, None);
}
