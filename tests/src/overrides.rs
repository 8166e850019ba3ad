//! Lights by name: switched off, casting nothing, and with settings of their own.

use std::path::Path;

use glam::DVec3;
use image::GrayImage;
use pollster::FutureExt;
use shadowlab_lab::study::Axis;
use shadowlab_lab::{Cause, Experiment, Result};
use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::{Bulb, Emitter, Light, LightName, MAX_LIGHTS, Scene};

use crate::support::*;

const PLAIN: &str = "filter=pcf map.resolution=256 lamps.resolution=256";

fn scene() -> Scene {
    let mut lights = hard_lights();
    for (light, name) in lights.iter_mut().zip(["Sun", "Hall lamp", "Point.001"]) {
        light.name = LightName::new(name);
    }
    Scene { lights: lights.into(), ..yard(lights[0]) }
}

fn own() -> Shot {
    Shot::with_every_light(&scene(), SIZE)
}

fn with(base: &str, assignments: &str) -> Result<Experiment> {
    let pairs: Vec<_> = assignments.split_whitespace().map(|pair| pair.split_once('=').unwrap()).collect();
    let mut experiment = experiment(base);
    experiment.apply(&pairs, &own()).map(|()| experiment)
}

fn preset(overrides: &str) -> Result<Experiment> {
    Experiment::from_ron(&format!("(version: 2, settings: (\nlights: {overrides}))"), Path::new("a.ron"))
}

fn masks(rig: &mut Rig, settings: &Settings) -> Vec<GrayImage> {
    let mask = rig.bench.draw(&rig.view, settings).block_on().unwrap().mask;
    (0..3).map(|light| mask.read_image(&gpu(), light).block_on().unwrap()).collect()
}

#[test]
fn an_override_draws_one_light_as_if_all_had_it_and_leaves_the_others() {
    let mut rig = Rig::new(scene());
    for (base, light, which, path, value) in [
        (PLAIN, 0, "sun", "map.resolution", "512"),
        (PLAIN, 1, "hall_lamp", "filter", "basic"),
        (PLAIN, 2, "Point.001", "bias", "none"),
        ("engine=threejs", 2, "3", "engine.point.map_size", "256"),
    ] {
        let mut expected = masks(&mut rig, &settings(base));
        let for_all = masks(&mut rig, &settings(&format!("{base} {path}={value}"))).remove(light);
        assert!(for_all != expected[light], "{path}");
        expected[light] = for_all;
        let overridden = with(base, &format!("lights.{which}.{path}={value}")).unwrap();
        assert!(masks(&mut rig, &overridden.settings) == expected && overridden.lights.is_empty(), "{path}");
    }
}

#[test]
fn a_light_that_casts_nothing_costs_no_map_and_its_whole_shadow_is_error() {
    for light in hard_lights() {
        let mut rig = Rig::new(yard(light));
        let mut unshadowed = settings("contact=screen-space");
        unshadowed.lights.set_casts(rig.view.surface.shot.lights[0].name, false);
        let (truth, mask) = (rig.truth(), rig.mask(&unshadowed));
        let lost = truth.iter().zip(mask.iter()).filter(|(truth, lit)| (**truth, **lit) == (0, 255)).count();
        assert!(lost > 300 && truth.iter().zip(mask.iter()).all(|(truth, lit)| lit >= truth), "{lost}");

        let mut drawn = rig.bench.draw(&rig.view, &unshadowed).block_on().unwrap();
        assert_eq!(drawn.shadows.maps[0].memory_bytes, 0);
        assert!(!format!("{:?}", drawn.timings).contains("maps"));
        let score = rig.bench.diagnose_all_lights(&rig.view, &mut drawn).block_on().unwrap();
        assert!(score.causes.unwrap().of(Cause::Unshadowed) > 0.99 * score.error && score.error > 1.0, "{score:?}");
    }
}

#[test]
fn what_a_light_does_not_name_follows_its_kind() {
    let hall = LightName::new("Hall lamp");
    let changed = with("filter=disc", "lights.2.taps=5 filter.radius=7").unwrap();
    assert_eq!(*changed.settings.of_light(hall), settings("filter=disc filter.taps=5 filter.radius=7"));

    let dormant = with("filter=disc", "lights.2.taps=5 filter=basic").unwrap();
    assert_eq!(*dormant.settings.of_light(hall), settings("filter=basic"));
    assert!(dormant.warnings_of_lights(&own())[0].contains("`Hall lamp` overrides `filter.taps` to no effect"));
    assert_eq!(with("", "lights.2.taps=5 filter=basic lights.2.filter=inherit").unwrap(), experiment("filter=basic"));
}

#[test]
fn overrides_are_read_by_name_and_saved_whole() {
    let typed = r#"{"hall lamp": {"Lamps.Resolution": 512, "filter": "Disc", "filter.radius": 0.1, "lamps.near": auto},
        "Sun": {"casts": false, "projection": "cascades", "projection.resolutions": [512, 256]}}"#;
    let set = "lights.H*.resolution=512 lights.2.filter=disc lights.2.filter.radius=0.1 lights.2.lamps.near=auto \
        lights.1.casts=no lights.1.projection=cascades lights.1.resolutions=512,256";
    let read = preset(typed).unwrap();
    assert_eq!(read, with("", set).unwrap());
    assert_eq!(read.warnings_of_lights(&own()), [""; 0]);
    assert_eq!(Experiment::from_ron(&read.to_ron().unwrap(), Path::new("")).unwrap(), read);
    let first = read.settings.differences(&Settings::default()).remove(0);
    assert_eq!((first.path.as_str(), first.b.as_deref()), ("lights.hall lamp.filter", Some("pcss")));

    let warnings = preset(r#"{"Hal lamp": {"casts": false}}"#).unwrap().warnings_of_lights(&own());
    assert!(warnings[0].ends_with("no light is called `Hal lamp`; did you mean `Hall lamp`?"), "{warnings:?}");
}

#[test]
fn a_bad_override_says_why() {
    for (base, assignment, expected) in [
        ("", "lights.hal_lamp.casts=false", "no light is called `hal_lamp`; did you mean `Hall lamp`?"),
        ("", "lights.kitchen.lamps.resolution=512", "no light is called `kitchen`"),
        ("", "lights.X*.casts=false", "no light is called `X*`"),
        ("", "lights.2.lamps.resolutoin=512", "did you mean `lights.2.lamps.resolution`?"),
        ("", "lights.2.resolution=500", "a power of two"),
        ("", "lights.sun.lamps.resolution=512", "another kind of light"),
        ("", "lights.2.temporal=off", "all lights share `temporal`"),
        ("engine=bevy", "lights.3.engine.point.size=512", "all lights share"),
        ("", "lights.on=false", "at least one light must be on"),
    ] {
        let message = with(base, assignment).unwrap_err().to_string();
        assert!(message.contains(expected), "{assignment}: {message}");
    }
    for (overrides, expected) in [
        (r#"{"Sun": {"map.resolutoin": 512}}"#, "did you mean `map.resolution`?"),
        (r#"{"Sun": {"map.resolution": 500}}"#, "a power of two"),
        (r#"{"Sun": {"engine": "bevy"}}"#, "all lights share"),
        (r#"{"Sun": {"casts": false}, "sun": {"casts": true}}"#, "twice"),
        (r#"{"Sun": (casts: false)}"#, "are written like"),
        (r#"{"Sun": {"filter": Pcf}}"#, "in quotes"),
        (r#"{"2": {"casts": false}}"#, "not just a number"),
    ] {
        let message = preset(overrides).unwrap_err().to_string();
        assert!(message.starts_with("a.ron:2:") && message.contains(expected), "{message}");
    }
    let conflict = with("", "lights.2.lamps.near=5 lights.2.lamps.far=4").unwrap().settings.check().unwrap_err();
    assert!(conflict.to_string().starts_with("for the light `Hall lamp`, `lamps.far`"));
}

#[test]
fn a_sweep_moves_one_lights_choice_before_what_is_inside_it() {
    let axes = ["lights.hall-lamp.taps=2,4", "lights.2.filter=basic,disc"].map(|axis| axis.parse::<Axis>().unwrap());
    let rows = Axis::combinations(&axes, &Experiment::default(), &own()).unwrap();
    let of_hall: Vec<_> =
        rows.iter().map(|(_, row)| row.settings.of_light(own().lights[1].name).into_owned()).collect();
    assert_eq!(of_hall, ["filter=basic", "filter=disc filter.taps=2", "filter=disc filter.taps=4"].map(settings));
}

#[test]
fn an_engines_size_for_one_light_is_that_lights_size_in_truth() {
    let sized = with("engine=godot", "lights.3.light_size=0.3").unwrap();
    let sizes: Vec<_> = sized.shot(&scene(), &own(), SIZE).lights.iter().map(|light| light.emitter.size()).collect();
    assert_eq!(sizes, [0.0, 0.0, 0.3]);
}

#[test]
fn a_light_that_is_off_is_not_drawn_and_the_others_keep_their_numbers() {
    let off = with("", "lights.sun.on=false").unwrap();
    let bench = Rig::of(scene(), &off, SIZE).bench;
    assert_eq!(bench.shot(&off, SIZE).lights, own().lights[1..]);
    assert_eq!(["3", "Hall lamp"].map(|typed| bench.light_called(&off, typed).unwrap()), [1, 0]);
    assert!(bench.light_called(&off, "1").unwrap_err().to_string().contains("`Sun` is off"));
}

#[test]
fn of_too_many_lights_those_that_matter_to_the_view_are_kept() {
    // The camera looks along a row of lamps, from far along it. The sun comes last in the file.
    let lamp = |x: usize| Emitter::Point(Bulb { position: DVec3::X * x as f64, range: 2.0, ..Bulb::default() }).into();
    let lights: Vec<Light> = (0..4 * MAX_LIGHTS).map(lamp).chain([Light::default()]).collect();
    let eye = 2.0 * MAX_LIGHTS as f64;
    let scene = Scene { lights, cameras: vec![camera([eye + 0.5, 1.0, 0.0], [eye + 9.0, 1.0, 0.0])], ..scene() };
    let (own, experiment) = (Shot::with_every_light(&scene, SIZE), Experiment::default());
    let kept = experiment.shot(&scene, &own, SIZE).lights;
    assert!(kept.len() == MAX_LIGHTS && kept == Shot::of(&scene, SIZE).lights);
    assert_eq!(kept.last().unwrap().name.as_str(), "Sun");
    let places: Vec<_> = kept.iter().filter_map(|light| Some(light.emitter.bulb()?.position.x - eye)).collect();
    assert!(places.iter().all(|x| (-2.0..MAX_LIGHTS as f64).contains(x)), "{places:?}");
    assert!(experiment.warnings_of_lights(&own)[0].contains("those that matter most"));
}
