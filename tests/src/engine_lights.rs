//! Lights and cut-outs as each engine has them, and the settings that do nothing for a shot.

use glam::DVec3;
use image::GrayImage;
use pollster::FutureExt;
use shadowlab_renderer::Shot;
use shadowlab_scene::{Builder, Bulb, Camera, Emitter, Lens, Light, Material, Mesh, Orthographic, Scene};
use shadowlab_settings::{Entry, Role, entries, set};

use crate::support::*;

fn sized(mut light: Light, size: f64) -> Light {
    *light.emitter.size_mut() = size;
    light
}

fn half_lit(mask: &GrayImage) -> usize {
    mask.iter().filter(|grey| (13..242).contains(*grey)).count()
}

#[test]
fn the_size_that_an_engine_gives_a_light_is_that_of_the_truth() {
    let [sun, spot, point] = hard_lights();
    for (engine, path, light, size) in [
        ("godot", "engine.sun.light_angular_distance", sun, 8.0),
        ("godot", "engine.spot.light_size", spot, 0.5),
        ("godot", "engine.point.light_size", point, 0.5),
        ("bevy", "engine.spot.radius", spot, 0.5),
        ("bevy", "engine.point.radius", point, 0.5),
    ] {
        let experiment = experiment(&format!("engine={engine} {path}={size}"));
        let is_its_size = |entry: &Entry| entry.path == path && entry.role == Some(Role::LightSize);
        assert!(entries(&experiment.settings).iter().any(is_its_size));
        let truth = Rig::of(yard(light), &experiment, SIZE / 3).truth();
        assert_eq!(truth, Rig::of(yard(sized(light, size)), &Default::default(), SIZE / 3).truth(), "{path}");
        assert!(half_lit(&truth) > 50, "{path}");

        // At 0, the light keeps its own size, and that is the one size at which penumbras can be switched on.
        let (plain, lights) = (settings(&format!("engine={engine}")).engine, [sized(light, size)]);
        assert_eq!(plain.lights(&lights), lights);
        assert_eq!(plain.with_sizes_of(&lights), experiment.settings.engine);
        assert_eq!(plain.with_sizes_of(&[lights[0], sized(light, 0.1)]), plain);
        assert!(experiment.settings.engine.overrules(&[light]).is_some_and(|note| note.contains("one size")));
        assert_eq!(experiment.settings.engine.overrules(&lights), None);
    }
}

#[test]
fn a_lamp_with_no_range_has_each_engines_default() {
    let lamps = |range: f64, unranged: bool| {
        let mut scene = yard(hard_lights()[0]);
        scene.lights = hard_lights()[1..].into();
        for bulb in scene.lights.iter_mut().filter_map(|light| light.emitter.bulb_mut()) {
            *bulb = Bulb { range, unranged, ..*bulb };
        }
        scene
    };
    for (engine, range) in [("bevy", 20.0), ("threejs", 500.0), ("godot", 4096.0)] {
        let mut experiment = experiment(&format!("engine={engine}"));
        shrink_maps(&mut experiment.settings, 1024);
        let [unranged, ranged] = [lamps(15.0, true), lamps(range, false)].map(|scene| {
            let mut rig = Rig::of(scene, &experiment, SIZE);
            let drawn = rig.bench.draw(&rig.view, &experiment.settings).block_on().unwrap();
            let of_light = |light: usize| {
                let depth = drawn.shadows.maps[light].read_views(&gpu()).block_on().unwrap()[0].range;
                (depth, drawn.mask.read_image(&gpu(), light).block_on().unwrap())
            };
            [of_light(0), of_light(1)]
        });
        assert!(unranged == ranged, "{engine}");
        assert!((range - 0.6..range).contains(&unranged[0].0.into()), "{engine}");
    }

    // Beyond that, Bevy's gives no light at all, and that of three.js goes on.
    let vast = [Emitter::Point(Bulb { range: 900.0, unranged: true, ..Bulb::default() }).into()];
    let reach = |engine| settings(engine).engine.lights(&vast)[0].emitter.bulb().unwrap().range;
    assert_eq!(["engine=bevy", "engine=threejs", "engine=none"].map(reach), [20.0, 900.0, 900.0]);
}

/// A cut-out above the ground, whose alpha is under its cutoff.
fn clear_plate(vertex_alpha: u8, material_alpha: f32, is_blended: bool) -> Scene {
    let mut builder = Builder::new("test");
    let mut material = Material { alpha_cutoff: Some(0.5), is_blended, double_sided: true, ..Material::default() };
    material.base_colour.w = material_alpha;
    let mut plate = Mesh::plane(2.0, 2.0).moved([0.0, 2.0, 0.0]).of(builder.material(material));
    plate.colours = vec![[255, 255, 255, vertex_alpha]; plate.positions.len()];
    builder
        .add_all([Mesh::plane(12.0, 12.0), plate])
        .camera(camera([0.0, 1.0, 3.0], [0.0; 3]))
        .light(sun(0.0, 90.0, 0.0));
    builder.finish()
}

#[test]
fn each_engine_makes_the_holes_in_a_shadow_from_its_own_alphas() {
    let plates = [(0, 1.0, false), (255, 0.2, false), (255, 0.2, true), (255, 0.07, true), (255, 0.02, true)];
    let mut rigs = plates.map(|(vertex, material, is_blended)| Rig::new(clear_plate(vertex, material, is_blended)));
    for (engine, expected) in
        [("none", [255; 5]), ("godot", [255, 255, 0, 255, 255]), ("bevy", [0, 255, 0, 0, 255]), ("threejs", [0; 5])]
    {
        let mut settings = settings(&format!("engine={engine}"));
        shrink_maps(&mut settings, 1024);
        let greys = rigs.each_mut().map(|rig| rig.mask(&settings)[rig.pixel(DVec3::ZERO).unwrap()][0]);
        assert_eq!(greys, expected, "{engine}");
    }
}

#[test]
fn a_setting_that_is_said_to_do_nothing_does_nothing() {
    let [sun, spot, point] = hard_lights();
    for (assignments, light, path) in [
        ("engine=godot", sun, "engine.sun.max_distance"),
        ("engine=godot engine.sun.shadow_blur=0", sun, "engine.sun.shadow_bias"),
        ("engine=godot engine.spot.shadow_blur=0", spot, "engine.spot.shadow_bias"),
        ("engine=godot engine.lamps.soft_shadow_filter_quality=hard", point, "engine.point.shadow_blur"),
        ("engine=bevy", point, "engine.size"),
        ("engine=threejs engine.filter=basic", sun, "engine.sun.shadow.radius"),
        ("engine=threejs engine.filter=vsm engine.blur_samples=1", spot, "engine.spot.shadow.radius"),
        ("engine=threejs engine.filter=vsm", point, "engine.point.shadow.normal_bias"),
    ] {
        let mut scene = yard(light);
        scene.cameras[0] =
            Camera { lens: Lens::Orthographic(Orthographic { height: 9.0 }), far: Some(20.0), ..scene.cameras[0] };
        let (mut rig, mut before) = (Rig::new(scene), settings(assignments));
        shrink_maps(&mut before, 512);
        assert!(before.engine.is_idle(path, &rig.view.surface.shot), "{path}");
        let mut after = before.clone();
        set(&mut after, path, if path == "engine.size" { "256" } else { "5" }).unwrap();
        assert!(rig.mask(&before) == rig.mask(&after), "{path}");
    }

    let shot = Shot::new(Camera::default(), hard_lights().into(), SIZE);
    for settings in ["engine=bevy", "engine=threejs", "engine=godot"].map(settings) {
        assert!(entries(&settings).iter().all(|entry| !settings.engine.is_idle(&entry.path, &shot)));
    }
}

#[test]
fn a_lamp_for_which_godots_atlas_has_no_room_has_no_shadow_unless_the_preset_is_of_version_1() {
    let lamp = hard_lights()[2];
    let mut rig = Rig::new(Scene { lights: vec![lamp; 3], ..yard(lamp) });
    let two_omni_lights = "atlas_size: 1024, quadrant_1: Disabled, quadrant_2: Disabled, quadrant_3: Disabled";
    for (version, first_casts, expected) in
        [(2, true, [true, true, false]), (2, false, [false, true, true]), (1, true, [true; 3])]
    {
        let text = format!("(version: {version}, settings: (engine: Godot(lamps: ({two_omni_lights}))))");
        let mut settings = shadowlab_lab::Experiment::from_ron(&text, "".as_ref()).unwrap().settings;
        let shot = rig.view.surface.shot.clone();
        settings.lights.set_casts(shot.lights[0].name, first_casts);
        let mask = rig.bench.draw(&rig.view, &settings).block_on().unwrap().mask;
        // Under the plate, as the lamp sees it.
        let pixel = rig.pixel([2.1, 0.0, 1.1]).unwrap();
        let is_shadowed = [0, 1, 2].map(|light| mask.read_image(&gpu(), light).block_on().unwrap()[pixel][0] < 10);
        assert_eq!(is_shadowed, expected);
        let remark = settings.remark_on_atlas(&shot).map(|remark| remark.text);
        assert_eq!(remark.is_some_and(|text| text.contains("of 3 lamps in view, 1 get")), !expected[2]);
    }
}
