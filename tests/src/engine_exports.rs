//! Everything that an engine's picture depends on is in the exported code, or is listed there as left out.

use shadowlab_renderer::Shot;
use shadowlab_scene::{Emitter, Lens, Light, LightName, Object, Orthographic, Scene};

use crate::support::*;

const ENGINES: [&str; 3] = ["bevy", "threejs", "godot"];

fn exported(assignments: &str, scene: Scene) -> String {
    let experiment = experiment(assignments);
    let scene = experiment.edited(scene).unwrap();
    let subject = experiment.export_subject(Some(&scene), experiment.shot(&scene, &Shot::of(&scene, SIZE), SIZE));
    experiment.settings.export(&subject).unwrap()
}

/// The comments, and the rest.
fn parts(code: &str) -> (String, String) {
    code.split_inclusive('\n').partition(|line| line.trim_start().starts_with(['/', '#']))
}

/// The yard under every kind of light, with its three shapes as glTF nodes.
fn named(names: [&str; 3]) -> Scene {
    let object = |(at, name): (usize, &str)| {
        let mut object = Object::new(name, at..at + 1).unwrap();
        object.node_name = Some(name.to_owned()).filter(|name| !name.is_empty());
        object
    };
    let objects = names.into_iter().enumerate().map(object).collect();
    Scene { objects, lights: crate::support::named(hard_lights()), ..yard(hard_lights()[0]) }
}

fn plain() -> Scene {
    named(["Floor", "Block", "Plate"])
}

#[test]
fn an_object_that_does_not_cast_is_in_the_code_or_else_is_listed() {
    for (engine, switch) in ENGINES.into_iter().zip(["NotShadowCaster", "castShadow = !", "SHADOW_CASTING_SETTING_OFF"])
    {
        let (_, code) = parts(&exported(&format!("engine={engine} non_casting=pl*"), plain()));
        assert!(code.contains("\"Plate\",") && code.contains(switch) && !code.contains("Block"), "{code}");

        // One has no name, and the other shares its own with an object that casts.
        let assignments = format!("engine={engine} non_casting=Object*,Tree?#2");
        let (notes, code) = parts(&exported(&assignments, named(["", "Tree", "Tree"])));
        assert!(notes.contains(r#"picks them out: "Object 1", "Tree #2"."#) && !code.contains("Tree"), "{notes}");
    }
}

#[test]
fn objects_that_do_not_receive_or_are_unseen_are_set_up_where_the_engine_can() {
    let switches = ["NotShadowReceiver", "receiveShadow = !", "disable_receive_shadows = true"];
    for (engine, switch) in ENGINES.into_iter().zip(switches) {
        let (notes, code) = parts(&exported(&format!("engine={engine} non_receiving=floor"), plain()));
        assert!(code.contains("\"Floor\",") && code.contains(switch) && !notes.contains("Floor"), "{code}");
    }
    let unseen = |engine| parts(&exported(&format!("engine={engine} shadows_only=plate"), plain()));
    for (engine, switch) in [("threejs", "colorWrite: false"), ("godot", "SETTING_SHADOWS_ONLY")] {
        let (_, code) = unseen(engine);
        assert!(code.contains("\"Plate\",") && code.contains(switch), "{code}");
    }
    assert!(unseen("bevy").0.contains("Bevy has no switch: \"Plate\""));
}

#[test]
fn in_threejs_a_mesh_takes_the_name_of_its_group_and_not_of_a_mesh_that_it_hangs_from() {
    let (_, code) = parts(&exported("engine=threejs non_casting=Plate", plain()));
    assert!(code.contains("mesh.parent?.isGroup") && !code.contains("parent?.userData"), "{code}");
}

#[test]
fn a_name_stays_text() {
    let name = "a\"]);\\\n</script>\u{2028}\u{202e}é";
    let [rust_or_js, gdscript] =
        [r#""a\"]);\\\u{a}\u{3c}/script>\u{2028}\u{202e}é""#, r#""a\"]);\\\U00000a\U00003c/script>\U002028\U00202eé""#];
    for (engine, expected) in ENGINES.into_iter().zip([rust_or_js, rust_or_js, gdscript]) {
        let text = exported(&format!("engine={engine} non_casting=a*"), named(["Floor", name, "Plate"]));
        assert!(text.contains(expected), "{text}");

        let mut experiment = experiment(&format!("engine={engine}"));
        experiment.edits.hidden = vec![name.into()];
        let subject = experiment.export_subject(None, Shot::of(&plain(), SIZE));
        let (notes, code) = parts(&experiment.settings.export(&subject).unwrap());
        assert!(notes.contains(rust_or_js) && !code.contains("script"), "{notes}");
    }
}

#[test]
fn what_the_code_cannot_do_is_listed() {
    for engine in ENGINES {
        let notes = |assignments: &str, scene| parts(&exported(&format!("engine={engine} {assignments}"), scene)).0;
        let usual = notes("", plain());
        assert!(usual.contains("field of view of 50°, and its frame is 192 × 144"), "{usual}");
        let mut unranged = plain();
        unranged.lights[2].emitter.bulb_mut().unwrap().unranged = true;
        for (assignments, scene, words) in [
            ("hidden=block", plain(), "hidden, and so cast no shadow: \"block\""),
            ("ground=true", plain(), "ground is added"),
            ("up=z", plain(), "Z points up"),
            ("fog=distance", plain(), "Fog"),
            ("time=1.5", plain(), "1.5 s"),
            ("", Scene { lights: Vec::new(), ..plain() }, "The light \"Sun\" is a sun that shines along (0.551, "),
            ("", unranged, "no range in its file"),
        ] {
            assert!(notes(assignments, scene).contains(words) && !usual.contains(words), "{engine}: {words}");
        }
    }
}

#[test]
fn a_setting_that_is_off_is_written_too() {
    let code = |assignments| parts(&exported(assignments, plain())).1;
    let bevy = code("engine=bevy");
    assert_eq!(bevy.matches("soft_shadow_size = None").count(), 1, "{bevy}");
    assert_eq!(["soft_shadows_enabled = false", "light.radius = 0.0"].map(|line| bevy.matches(line).count()), [2, 2]);
    assert!(!bevy.contains("light.soft_"), "without the feature, there is no such field: {bevy}");
    assert!(code("engine=threejs").contains("material.shadowSide = null"));
    assert_eq!(code("engine=godot").matches("light.light_size = 0").count(), 2);
}

#[test]
fn the_cameras_planes_are_named_where_shadows_depend_on_them() {
    let with_camera = |lens: Lens, far: Option<f64>| {
        let mut scene = plain();
        (scene.cameras[0].lens, scene.cameras[0].near, scene.cameras[0].far) = (lens, Some(0.25), far);
        scene
    };
    let (flat, deep) = (Lens::Orthographic(Orthographic::default()), plain().cameras[0].lens);
    let (notes, code) = parts(&exported("engine=godot", with_camera(flat, Some(300.0))));
    assert!(notes.contains("Max Distance does nothing under an orthographic camera"), "{notes}");
    assert!(notes.contains("near plane, at 0.25 m") && code.contains("camera.far = 300"), "{notes}{code}");
    assert!(exported("engine=godot", with_camera(flat, None)).contains("far plane, at its default of 4000 m"));

    for assignments in ["engine=godot", "engine=threejs engine.sun=sun-light"] {
        assert!(exported(assignments, with_camera(deep, Some(30.0))).contains("far plane, at 30 m"));
        assert!(!exported(assignments, with_camera(deep, Some(900.0))).contains("far plane"));
        let mut lamps = with_camera(flat, Some(30.0));
        lamps.lights.retain(|light| !matches!(light.emitter, Emitter::Sun(_)));
        assert!(!exported(assignments, lamps).contains(" plane"));
    }
    assert!(!exported("engine=bevy", with_camera(flat, Some(30.0))).contains(" plane"));
}

/// A file's lights, each as its name here and its node's.
fn with_lamps(lamps: &[(&str, &str)]) -> Scene {
    let lamp = |(name, _): &(&str, &str)| Light { name: LightName::new(name), ..hard_lights()[2] };
    let light_nodes = lamps.iter().map(|(name, node)| (LightName::new(name), node.to_string())).collect();
    Scene { lights: lamps.iter().map(lamp).collect(), light_nodes, files: vec!["level.glb".into()], ..plain() }
}

#[test]
fn a_lights_own_values_go_out_under_its_nodes_name_or_else_are_listed() {
    let odd = "a\"]);\\\n</script>";
    let scene =
        with_lamps(&[("Hall", "Hall"), ("Odd", odd), ("Plain", "Plain"), ("Twin", "Twin"), ("Twin #2", "Twin")]);
    let own = Shot::with_every_light(&scene, SIZE);
    for (engine, path, dark) in [
        ("bevy", "shadow_normal_bias", "light.shadow_maps_enabled = false"),
        ("threejs", "normal_bias", "object.castShadow = false"),
        ("godot", "shadow_normal_bias", "light.shadow_enabled = false"),
    ] {
        let mut experiment = experiment(&format!("engine={engine}"));
        let set = [(format!("hall.{path}"), "0.123"), ("odd.casts".into(), "false"), (format!("5.{path}"), "0.456")];
        experiment.apply(&set.map(|(path, value)| (format!("lights.{path}"), value)), &own).unwrap();
        let subject = experiment.export_subject(Some(&scene), experiment.shot(&scene, &own, SIZE));
        let (notes, code) = parts(&experiment.settings.export(&subject).unwrap());

        let [hall, odd] = ["\"Hall\"", r#""a\"]);\\\"#].map(|name| code.find(name).expect(&code));
        assert!(code[hall..].contains("0.123") && code.matches("0.123").count() == 1, "{code}");
        assert!(code[odd..].lines().take(2).any(|line| line.contains(dark)) && !code.contains("</script"), "{code}");
        assert!(!code.contains("Plain") && !code.contains("Twin") && !code.contains("0.456"), "{code}");
        assert!(notes.contains("picks out the light \"Twin #2\"") && notes.contains("0.456"), "{notes}");
    }
}
