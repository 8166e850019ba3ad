//! Planted faults. One setting of a good set-up is broken: the diagnosis must name that fault, and the first advice must
//! take away at least half of the error that it added.

use glam::{DVec3, Vec3};
use pollster::FutureExt;
use shadowlab_lab::study::Study;
use shadowlab_lab::{Cause, Experiment, Progress, Workbench};
use shadowlab_renderer::Shot;
use shadowlab_scene::{Builder, Bulb, Camera, Emitter, Light, Material, Mesh, Scene, Spot};

use crate::support::*;

/// A square with walls, posts and steps, a one-sided awning, and a beam high above.
fn square(light: Light) -> Scene {
    let mut builder = Builder::new("square");
    let two_sided = builder.material(Material { double_sided: true, ..Material::painted(0xcccccc) });
    let posts = (0..3).map(|at| Mesh::block(0.7, 1.2, 0.7).moved([at as f32 * 2.5 - 4.0, 0.0, 2.0]));
    let steps = (0..2).map(|at| Mesh::block(2.4, 0.6, 0.8).moved([at as f32 * 4.5 - 3.0, 0.0, 3.8]));
    let solids = [
        Mesh::plane(24.0, 24.0),
        Mesh::block(2.0, 2.0, 0.3).turned(Vec3::Y, 20.0).moved([-3.0, 0.0, -1.5]),
        Mesh::block(5.0, 2.5, 0.4).turned(Vec3::Y, -10.0).moved([1.0, 0.0, -7.0]),
        Mesh::block(0.6, 0.6, 0.6).moved([0.3, 2.7, -0.2]),
    ];
    builder.add_all(solids.into_iter().chain(posts).chain(steps).map(|mesh| mesh.of(two_sided)));
    if let Emitter::Sun(sun) = light.emitter {
        // It runs up towards the sun, from under the ground to far beyond a near plane that is close.
        let (foot, way) = (Vec3::new(1.0, 0.0, 4.0), sun.to_light().as_vec3() + Vec3::new(0.25, 0.0, -0.3));
        builder.add(Mesh::rod(foot - 50.0 * way, foot + 55.0 * way, 0.7, 4).of(two_sided));
    }
    builder.add(Mesh::plane(3.5, 3.5).turned(Vec3::Y, 30.0).moved([3.0, 1.6, -0.5]));
    builder.camera(Camera { near: Some(0.1), far: Some(40.0), ..camera([0.5, 4.0, 9.0], [0.0, 0.0, 0.0]) });
    builder.light(light);
    builder.finish()
}

fn low_sun() -> Light {
    sun(-140.0, 40.0, 0.1)
}

fn bulb() -> Bulb {
    Bulb { position: DVec3::new(0.0, 4.0, -1.0), radius: 0.005, range: 25.0, ..Bulb::default() }
}

fn point() -> Light {
    Emitter::Point(bulb()).into()
}

fn spot() -> Light {
    Emitter::Spot(Spot { bulb: bulb(), direction: DVec3::new(0.0, -1.0, 0.3), half_angle: 55.0 }).into()
}

fn assignments(text: &str) -> Vec<(&str, &str)> {
    text.split_whitespace().map(|assignment| assignment.split_once('=').unwrap()).collect()
}

/// Each fault is made by its assignments. Every one is tried before any fails, so that the tally is whole.
fn assert_found_and_cured(scene: Scene, good: &str, faults: &[(&str, Cause)]) {
    let own = Shot::of(&scene, SIZE);
    let mut bench = Workbench::new(gpu(), scene.into()).block_on().unwrap();
    let changed = |start: &Experiment, text: &str| {
        let mut experiment = start.clone();
        experiment.apply(&assignments(text), &own).unwrap();
        experiment
    };
    let error = |bench: &mut Workbench, experiment: &Experiment| {
        let mut view = bench.look(&bench.shot(experiment, SIZE)).block_on().unwrap();
        bench.converge(&mut view, Progress::IGNORED).block_on().unwrap();
        let drawn = bench.draw(&view, &experiment.settings).block_on().unwrap();
        bench.score_all_lights(&view, &drawn).block_on().unwrap().error
    };
    let good = changed(&Experiment::default(), good);
    let least = error(&mut bench, &good);

    let mut misses = Vec::new();
    for &(fault, planted) in faults {
        let broken = changed(&good, fault);
        let mut study = Study::new(&mut bench, &broken, SIZE, Progress::IGNORED).block_on().unwrap();
        let advice = study.advise(Progress::IGNORED).block_on().unwrap();
        drop(study);
        let added = advice.score.error - least;
        let Some(first) = advice.suggestions.first() else {
            misses.push(format!("{fault}: no advice for {:.2} %", advice.score.error));
            continue;
        };
        let mut cured = broken.clone();
        cured.apply(&first.set, &own).unwrap();
        let left = error(&mut bench, &cured);
        let line =
            format!("{fault}: {least:.2} → {:.2} → {left:.2} %, {:?}. {}", advice.score.error, advice.cause, first.why);
        println!("{line}");

        let is_a_fault = added > 0.5 * least;
        let was_measured = (left - first.error).abs() < 0.01 + 0.01 * left;
        let is_in_order = advice.suggestions.is_sorted_by(|a, b| a.error <= b.error) && advice.suggestions.len() <= 3;
        if !(is_a_fault && was_measured && is_in_order && advice.cause == Some(planted) && left <= least + added / 2.0)
        {
            misses.push(format!("{line} It promised {:.2} %. {:?}", first.error, advice.score.causes));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn in_our_own_settings_under_a_sun() {
    let good = "filter=pcf filter.kernel.width=3 projection=cascades projection.count=2 projection.fit=tight";
    let faults = [
        ("bias=none", Cause::Acne),
        ("bias=constant bias.texels=60", Cause::Detached),
        ("bias=back-faces", Cause::Culled),
        ("map.resolution=256", Cause::Texels),
        ("map.distance=8", Cause::Range),
        ("map.depth_range=manual map.depth_range.near=1", Cause::Clipped),
        ("filter.kernel.width=25", Cause::Penumbra),
        ("filter=esm filter.exponent=10", Cause::Leak),
        ("projection=one-map projection.fit=box projection.box_size=6", Cause::Outside),
    ];
    assert_found_and_cured(square(low_sun()), good, &faults);
}

#[test]
fn in_our_own_settings_under_a_lamp() {
    let faults = [("bias=none", Cause::Acne), ("lamps.near=2", Cause::Clipped), ("lamps.far=3.5", Cause::Range)];
    assert_found_and_cured(square(point()), "filter=pcf filter.kernel.width=3 lamps.resolution=512", &faults);
}

#[test]
fn in_bevy() {
    let good = "engine=bevy engine.size=1024 engine.sun.num_cascades=2 engine.sun.maximum_distance=24";
    let faults = [
        ("engine.sun.shadow_normal_bias=0", Cause::Acne),
        ("engine.sun.shadow_depth_bias=1.5", Cause::Detached),
        ("engine.sun.shadow_normal_bias=10", Cause::Detached),
        ("engine.size=256", Cause::Texels),
        ("engine.sun.num_cascades=1 engine.sun.maximum_distance=150", Cause::Texels),
        ("engine.sun.num_cascades=1 engine.sun.maximum_distance=7", Cause::Range),
    ];
    assert_found_and_cured(square(low_sun()), good, &faults);
    let faults =
        [("engine.point.shadow_map_near_z=2", Cause::Clipped), ("engine.point.shadow_depth_bias=1.5", Cause::Detached)];
    assert_found_and_cured(square(point()), "engine=bevy engine.point.size=512", &faults);
}

#[test]
fn in_threejs() {
    let good = "engine=threejs engine.shadow_side=double-side engine.sun.map_size=1024 engine.sun.left=-12 \
        engine.sun.right=12 engine.sun.top=10 engine.sun.bottom=-10 engine.sun.distance=80 engine.sun.far=100 \
        engine.sun.shadow.normal_bias=0.035";
    let faults = [
        ("engine.sun.shadow.normal_bias=0", Cause::Acne),
        ("engine.sun.shadow.bias=-0.015", Cause::Detached),
        ("engine.sun.map_size=256", Cause::Texels),
        ("engine.sun.left=-70 engine.sun.right=70 engine.sun.top=70 engine.sun.bottom=-70", Cause::Texels),
        ("engine.sun.left=-2 engine.sun.right=2 engine.sun.top=2 engine.sun.bottom=-2", Cause::Outside),
        ("engine.sun.far=78", Cause::Range),
        ("engine.sun.distance=1", Cause::Clipped),
        ("engine.sun.shadow.radius=14", Cause::Penumbra),
        ("engine.sun.shadow.intensity=0.5", Cause::Leak),
        ("engine.shadow_side=null", Cause::Culled),
    ];
    assert_found_and_cured(square(low_sun()), good, &faults);
    let good =
        "engine=threejs engine.shadow_side=double-side engine.spot.map_size=1024 engine.spot.shadow.normal_bias=0.03";
    let faults = [("engine.spot.focus=0.4", Cause::Outside), ("engine.spot.shadow.normal_bias=0", Cause::Acne)];
    assert_found_and_cured(square(spot()), good, &faults);
}

#[test]
fn in_godot() {
    let good = "engine=godot engine.sun.size=2048 engine.sun.mode=orthogonal engine.sun.max_distance=22 \
        engine.sun.fade_start=0.95 engine.sun.pancake_size=70 engine.sun.shadow_bias=0.02 engine.sun.shadow_blur=0.5";
    let faults = [
        ("engine.sun.shadow_normal_bias=0", Cause::Acne),
        ("engine.sun.shadow_bias=1.5", Cause::Detached),
        ("engine.sun.size=256", Cause::Texels),
        ("engine.sun.max_distance=7", Cause::Range),
        ("engine.sun.fade_start=0", Cause::Range),
        ("engine.sun.pancake_size=1", Cause::Clipped),
        ("engine.sun.shadow_blur=6", Cause::Penumbra),
        ("engine.sun.shadow_reverse_cull_face=true", Cause::Culled),
        ("camera.lens=orthographic camera.height=9 camera.far=400", Cause::Texels),
    ];
    assert_found_and_cured(square(low_sun()), good, &faults);
    assert_found_and_cured(square(point()), "engine=godot", &[("engine.point.shadow_bias=1.5", Cause::Detached)]);
}
