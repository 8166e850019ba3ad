//! Masks and truths of many lamps, and how their errors are weighed.

use glam::{DVec3, UVec2};
use pollster::FutureExt;
use shadowlab_lab::study::{Budget, Study};
use shadowlab_lab::{Experiment, Progress, Score, Workbench};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_renderer::{Error, Look, Mask, MaskDepth, Shot};
use shadowlab_scene::{Bulb, Emitter, Light, LightName, Mesh, Scene};
use shadowlab_settings::{Entry, entries};

use crate::support::*;

/// A square of lamps over a floor, each beside a block, with a range that takes in little more than that.
pub fn lamp_field(side: u8) -> Scene {
    let centre = |at: u8| 12.0 * (f32::from(at) + 0.5) / f32::from(side) - 6.0;
    let places: Vec<_> = (0..side).flat_map(|x| (0..side).map(move |z| (centre(x), centre(z)))).collect();
    let gap = 12.0 / f32::from(side);
    let blocks = places.iter().map(|&(x, z)| Mesh::block(0.2 * gap, 0.25 * gap, 0.2 * gap).moved([x, 0.0, z]));
    let lamp = |&(x, z): &(f32, f32)| {
        let position = glam::vec3(x - 0.25 * gap, 0.5 * gap, z - 0.15 * gap).as_dvec3();
        Light::from(Emitter::Point(Bulb {
            position,
            radius: 0.02 * f64::from(gap),
            range: gap.into(),
            ..Bulb::default()
        }))
    };
    let lights: Vec<_> = places.iter().map(lamp).collect();
    let field = scene(blocks.chain([Mesh::plane(14.0, 14.0)]), camera([0.0, 9.0, 9.0], [0.0; 3]), lights[0]);
    Scene { lights, ..field }
}

#[test]
fn a_mask_in_bytes_shows_what_one_in_floats_does_in_a_quarter_of_the_memory() {
    let mut gpus = vec![gpu()];
    gpus.extend(cfg!(target_os = "linux").then(|| Gpu::open(Some("on Gl")).unwrap()));
    for gpu in gpus {
        let mut scene = lamp_field(6);
        scene.lights[7] = sun(30.0, 40.0, 0.5);
        // Neither side is a whole number of tiles.
        let Rig { mut bench, view } = Rig::on(gpu.clone(), scene, &Experiment::default(), UVec2::new(203, 117));
        let drawn =
            bench.draw(&view, &settings("filter=pcf map.resolution=256 lamps.resolution=256")).block_on().unwrap();
        let [floats, bytes] = [MaskDepth::Exact, MaskDepth::Byte].map(|depth| {
            let slots = (0..36).map(|light| (light, if light == 7 { MaskDepth::Exact } else { depth }));
            let look_up = gpu.submit(|commands| {
                let mask = Mask::of(&gpu, &view.surface, slots);
                drawn.shadows.look_up_into(commands, &view.surface, &mask, 0);
                Ok::<_, Error>(mask)
            });
            look_up.block_on().unwrap()
        });
        let mut partly_lit = 0;
        for light in 0..36 {
            let [exact, rounded] = [&floats, &bytes].map(|mask| mask.read_values(&gpu, light).block_on().unwrap());
            assert!(exact.iter().zip(rounded).all(|(a, b)| (a - b).abs() <= 0.501 / 255.0), "light {light}");
            partly_lit += exact.iter().filter(|lit| (0.1..0.9).contains(*lit)).count();
        }
        assert!(partly_lit > 30, "{partly_lit}");
        let [a, b] = [&floats, &bytes].map(|mask| bench.lit(&view, mask, &Look::default()).block_on().unwrap());
        assert!(a.iter().zip(b.iter()).all(|(a, b)| a.abs_diff(*b) <= 3));
        let picture = 4 * 208 * 120;
        let [floats, bytes] = [floats, bytes].map(|mask| mask.spec().bytes() - picture);
        assert!(floats < 6 * picture && 3 * bytes < floats, "{floats} and {bytes}");
    }
}

#[test]
fn a_light_among_many_has_the_truth_that_it_has_alone_and_only_the_worst_are_diagnosed() {
    let (scene, settings) = (lamp_field(4), settings("lamps.resolution=256"));
    let mut rig = Rig::new(scene.clone());
    rig.truth();
    for light in [0, 6, 15] {
        let alone = Rig::new(Scene { lights: vec![scene.lights[light]], ..scene.clone() }).truth();
        assert!(rig.view.truth().unwrap().read_image(&gpu(), light).block_on().unwrap() == alone, "light {light}");
    }
    let mut drawn = rig.bench.draw(&rig.view, &settings).block_on().unwrap();
    let scores = rig.bench.diagnose_worst_lights(&rig.view, &mut drawn).block_on().unwrap();
    assert!(scores.iter().all(|own| own.error < 0.25 * own.true_shadow || own.is_empty()), "{scores:?}");
    let whole = Score::of_lights(&scores);
    assert!((1..=8).contains(&scores.iter().filter(|score| score.causes.is_some()).count()));
    assert!((whole.causes.unwrap().0.iter().sum::<f64>() + whole.undiagnosed - whole.error).abs() < 1e-9);
    assert!(whole.undiagnosed > 0.0 && whole.undiagnosed < 0.5 * whole.error, "{whole:?}");
}

#[test]
fn each_light_counts_by_what_it_adds_to_the_picture() {
    // On a floor, a sun gives its brightness times the sine of its elevation.
    let white = |brightness, sun| Light { brightness, colour: DVec3::ONE, ..sun };
    let lights = vec![white(3.0, sun(0.0, 90.0, 0.0)), white(2.0, sun(0.0, 30.0, 0.0))];
    let roof = Mesh::block(2.0, 0.1, 2.0).moved([0.0, 4.0, 0.0]);
    let floor = scene([Mesh::plane(40.0, 40.0), roof], camera([0.0, 3.0, 1.0], [0.0; 3]), lights[0]);
    let mut rig = Rig::new(Scene { lights, ..floor });
    rig.truth();
    let settings = settings("map.resolution=256");
    let figures = rig.bench.measure_lights(&rig.view, &settings, Progress::IGNORED).block_on().unwrap();
    let [shares, errors] = [[0, 1].map(|at| figures[at].share.unwrap()), [0, 1].map(|at| figures[at].error.unwrap())];
    assert!((shares[0] - 0.75).abs() < 0.005 && (shares[1] - 0.25).abs() < 0.005, "{shares:?}");
    assert!(errors[0] > 2.0 * errors[1] && figures.iter().all(|light| light.time.unwrap().ms > 0.0), "{figures:?}");
    let score = rig.score(&settings);
    assert!((score.error - (shares[0] * errors[0] + shares[1] * errors[1])).abs() < 1e-9);
    assert!((score.plain.unwrap().error - (errors[0] + errors[1]) / 2.0).abs() < 1e-9);
}

/// Nine lamps, of which one, "Key", gives most of the light. They have no size, and their maps are coarse.
fn keyed_field() -> (Workbench, Experiment) {
    let mut scene = lamp_field(3);
    scene.lights.iter_mut().filter_map(|light| light.emitter.bulb_mut()).for_each(|bulb| bulb.radius = 0.0);
    scene.lights[4] = Light { name: LightName::new("Key"), brightness: 40.0, ..scene.lights[4] };
    let coarse = experiment("filter=pcf lamps.sizing=fixed lamps.resolution=128");
    (Workbench::new(gpu(), scene.into()).block_on().unwrap(), coarse)
}

#[test]
fn the_tuner_moves_memory_from_dim_lamps_to_the_bright_one() {
    let (mut bench, coarse) = keyed_field();
    let own = Shot::with_every_light(bench.stage().scene(), SIZE);
    let mut study = Study::new(&mut bench, &coarse, SIZE, Progress::IGNORED).block_on().unwrap();
    let is_kept = |entry: &Entry| entry.path != "lamps.resolution" && entry.path != "lamps";
    study.kept = entries(&coarse.settings).into_iter().filter(is_kept).map(|entry| entry.path).collect();
    let budget = Budget { bytes: Some(4 << 20), ..Budget::default() };
    let tuned = study.tune(budget, Progress::IGNORED).block_on().unwrap();
    assert!(tuned.within_budget && tuned.after.score.error < 0.8 * tuned.before.score.error, "{:?}", tuned.summary());
    assert!(own.lights.iter().all(|light| tuned.after.settings.lights.casts(light.name)));
    let resolution = |light: usize| tuned.after.settings.of_light(own.lights[light].name).lamps.resolution;
    assert!(resolution(4) > resolution(0), "{:?}", tuned.changes);
    let mut replayed = coarse.clone();
    let changes: Vec<_> = tuned.changes.iter().map(|change| change.split_once('=').unwrap()).collect();
    replayed.apply(&changes, &own).unwrap();
    assert!(replayed.settings.differences(&tuned.after.settings).is_empty());
}

#[test]
fn advice_names_the_light_whose_override_does_harm() {
    let (mut bench, mut harmed) = keyed_field();
    let own = Shot::with_every_light(bench.stage().scene(), SIZE);
    harmed.apply(&[("lights.Key.casts", "false")], &own).unwrap();
    let mut study = Study::new(&mut bench, &harmed, SIZE, Progress::IGNORED).block_on().unwrap();
    let advice = study.advise(Progress::IGNORED).block_on().unwrap();
    let best = &advice.suggestions[0];
    assert!(best.why.contains("“Key”") && best.error < 0.5 * advice.score.error, "{advice:?}");
    harmed.apply(&best.set, &own).unwrap();
    assert!(harmed.settings.lights.is_empty());
}
