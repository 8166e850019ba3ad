//! The axes are independent: these tests walk the lists of filters, biases, projections and lights.

use glam::{DVec3, UVec2};
use pollster::FutureExt;
use shadowlab_lab::{Experiment, LESSONS, PRESETS, Progress, Show, Workbench};
use shadowlab_renderer::{Error, Settings};
use shadowlab_scene::{Bulb, Emitter, Mesh, Spot};
use shadowlab_settings::{Choice, entries};

use crate::limits::{Limits, NO_SHADOW};
use crate::support::*;

#[test]
fn every_filter_converges_on_the_reference_under_every_light() {
    for light in hard_lights() {
        let mut rig = Rig::new(yard(light));
        for filter in options("filter") {
            // ESM's leak does not shrink with its texels, but with its exponent.
            let sharp = if filter == "esm" { "filter.exponent=3000" } else { "" };
            let [coarse, fine] = [256, 2048].map(|size| {
                let map =
                    format!("projection=one-map projection.fit=scene map.resolution={size} lamps.resolution={size}");
                rig.score(&settings(&format!("filter={filter} {sharp} {map}"))).error
            });
            assert!(fine < 0.35 && fine < 0.4 * coarse, "{filter} under {light:?}: {coarse} then {fine}");
        }
    }
}

#[test]
fn every_combination_runs_and_is_near_the_reference_or_says_why_not() {
    for (index, light) in hard_lights().into_iter().enumerate() {
        let mut rig = Rig::new(yard(light));
        let unshadowed = rig.score(&settings(NO_SHADOW)).error;
        let usual = Limits { error: [1.2, 2.4, 1.5][index], flipped: [0.85, 2.0, 0.9][index] }.proven_on(&mut rig);
        // A normal offset slides an edge by about the filter's radius, and these texels are coarse.
        let slid = Limits { error: [1.4, 3.3, 1.9][index], flipped: [1.25, 3.0, 1.7][index] }.proven_on(&mut rig);
        // A fixed amount cannot suit every width of filter, and leaves some a faint acne.
        let faint_acne = Limits { error: 5.0, ..usual }.proven_on(&mut rig);
        let projections = options("projection").into_iter().take(if index == 0 { usize::MAX } else { 1 });
        for (projection, filter) in projections
            .flat_map(|projection| options("filter").into_iter().map(move |filter| (projection.clone(), filter)))
        {
            for bias in options("bias") {
                let name = format!(
                    "filter={filter} bias={bias} projection={projection} map.resolution=512 lamps.resolution=256"
                );
                let settings = settings(&name);
                if let Err(conflict) = settings.check() {
                    assert!(
                        matches!(conflict, Error::Conflict(_))
                            && projection == "virtual"
                            && settings.filter.recipe().moments.is_some()
                    );
                    continue;
                }
                if !can_draw(&settings) {
                    continue;
                }
                let score = rig.score(&settings);
                let is_prefiltered = settings.filter.recipe().moments.is_some();
                let is_as_it_should_be = match bias.as_str() {
                    // Acne is what it is for.
                    "none" if !is_prefiltered => score.too_dark > unshadowed && score.too_light < 0.1 * unshadowed,
                    // The ground is just behind the back faces, which is where moments leak.
                    "back-faces" if is_prefiltered => {
                        score.too_light < 0.55 * unshadowed && score.too_dark < 0.12 * unshadowed
                    }
                    "constant" => faint_acne.allow(&score),
                    "normal-offset" => slid.allow(&score),
                    _ => usual.allow(&score),
                };
                assert!(is_as_it_should_be, "{name} under {light:?}: {score:?} of {unshadowed}");
            }
        }
    }
}

#[test]
fn every_option_of_every_setting_draws_a_shadow_near_the_reference() {
    let mut rig = Rig::new(yard(sun(-140.0, 50.0, 0.5)));
    let starts = [
        "filter=pcf projection=cascades",
        "filter=evsm filter.storage.mipmaps=true projection=one-map",
        "filter=esm filter.exponent=500",
        "filter=disc",
    ];
    for (index, start) in starts.into_iter().enumerate() {
        let start = format!("{start} map.resolution=512");
        // ESM's blur moves an edge, where the others only soften it.
        let flipped = if start.starts_with("filter=esm") { 1.5 } else { 0.4 };
        let limits = Limits { error: 1.6, flipped }.proven_on(&mut rig);
        let is_new = |path: &str| {
            path.contains('.')
                && (index == 0 || path.starts_with("filter") || (index == 1 && path.starts_with("projection")))
        };
        for entry in entries(&settings(&start))
            .into_iter()
            .filter(|entry| (is_new(&entry.path) || entry.path == "contact") && !entry.path.contains("resolution"))
        {
            for value in entry.alternatives.iter().take(8).step_by(if entry.alternatives.len() > 4 { 7 } else { 1 }) {
                let name = format!("{start} {}={value}", entry.path);
                let score = rig.score(&settings(&name));
                assert!(limits.allow(&score), "{name}: {score:?}");
            }
        }
    }
    let mixed = "filter=vsm projection=cascades projection.resolutions=1024,256 projection.splits=manual projection.splits.ends=7,9";
    assert!(Limits { error: 0.7, flipped: 0.4 }.proven_on(&mut rig).allow(&rig.score(&settings(mixed))));
}

#[test]
fn every_preset_lesson_and_view_draws() {
    for preset in PRESETS.iter().chain(LESSONS) {
        let experiment = Experiment::built_in(preset).unwrap();
        assert!(!experiment.about.is_empty(), "{}", preset.name);
        assert!(experiment.scene.iter().all(|scene| scene.check_exists().is_ok()));
        let sides = [Some(&experiment.settings), experiment.versus.as_ref().and_then(|side| side.settings())];
        let mut rig = Rig::new(yard(sun(-140.0, 50.0, 0.5)));
        for settings in sides.into_iter().flatten().filter(|settings| can_draw(settings)) {
            let mask = rig.mask(settings);
            assert!(mask.iter().min() < Some(&250) && mask.iter().max() == Some(&255), "{}", preset.name);
        }
    }
    let mut bench = Workbench::new(gpu(), yard(sun(-140.0, 50.0, 0.5)).into()).block_on().unwrap();
    let mut pictures = Vec::new();
    for index in 0..Show::Lit.options().len() {
        let mut show = Show::Lit;
        show.select(index);
        let picture = bench.render(&Experiment::default(), SIZE, show, 0, Progress::IGNORED).block_on().unwrap();
        assert!(!pictures.contains(&picture), "{show:?}");
        pictures.push(picture);
    }
}

#[test]
fn sixteen_lights_of_mixed_kinds_each_have_a_true_map_of_their_own() {
    let mut scene = yard(sun(0.0, 50.0, 0.0));
    let light = |at: usize| {
        let turn = at as f64;
        let bulb = Bulb {
            position: DVec3::new(3.0 * turn.cos(), 4.0, 3.0 * turn.sin()),
            radius: 0.0,
            range: 20.0,
            ..Bulb::default()
        };
        [
            sun(turn * 50.0, 50.0, 0.0),
            Emitter::Point(bulb).into(),
            Emitter::Spot(Spot { bulb, half_angle: 90.0, ..Spot::default() }).into(),
        ][at % 3]
    };
    scene.lights = (0..16).map(light).collect();
    let mut rig = Rig::new(scene);
    rig.truth();
    let drawn = rig
        .bench
        .draw(&rig.view, &settings("map.resolution=512 lamps.sizing=fixed lamps.resolution=512"))
        .block_on()
        .unwrap();
    for light in 0..16 {
        assert!(rig.bench.score(&rig.view, &drawn, light).block_on().unwrap().error < 0.6, "light {light}");
        let map_bytes = 512 * 512 * if light % 3 == 0 { 4 * 2 } else { 6 * 4 };
        assert_eq!(drawn.shadows.maps[light].memory_bytes, map_bytes);
    }
}

#[test]
fn a_wide_filter_shows_no_seam_between_a_cubes_faces() {
    // The plate's shadow, and bare floor, both lie across the edges of the face that looks down.
    let light =
        Emitter::Point(Bulb { position: DVec3::new(0.0, 2.0, 0.0), radius: 0.0, range: 30.0, ..Bulb::default() })
            .into();
    let shapes = [Mesh::plane(30.0, 30.0), Mesh::plane(6.0, 3.0).moved([0.0, 1.0, -1.5])];
    let mut rig = Rig::new(scene(shapes, camera([0.0, 0.9, 0.01], [2.0, 0.0, 0.0]), light));
    let truth = rig.truth();
    for filter in
        ["", "filter=pcf filter.kernel.width=15", "filter=evsm filter.kernel.width=15", "filter=disc filter.radius=8"]
    {
        let mask = rig.mask(&settings(&format!("{filter} lamps.resolution=256")));
        let away_from_the_edge = |&(x, y, _): &(u32, u32, _)| x.abs_diff(SIZE.x / 2) > 30 && y > 55;
        let worst = mask
            .enumerate_pixels()
            .filter(away_from_the_edge)
            .map(|(x, y, lit)| lit[0].abs_diff(truth[(x, y)][0]))
            .max();
        assert!(worst < Some(8), "{filter}: {worst:?}");
    }
}

#[test]
fn mipmaps_and_msaa_work_under_lamps_and_on_edge_on_surfaces() {
    let mut rig = Rig::new(built_in("lamps"));
    let limits = Limits { error: 3.7, flipped: 1.0 }.proven_on(&mut rig);
    for storage in ["mipmaps", "msaa"] {
        let score = rig.score(&settings(&format!("filter=evsm filter.storage.{storage}=true lamps.resolution=256")));
        assert!(limits.allow(&score), "{storage}: {score:?}");
    }
}

#[test]
fn what_is_too_large_is_refused_by_name() {
    let mut rig = Rig::new(yard(sun(0.0, 50.0, 0.0)));
    let huge = settings("filter=evsm projection.count=8 map.resolution=8192");
    assert!(rig.bench.draw(&rig.view, &huge).block_on().err().unwrap().to_string().contains("the limit is 6144 MiB"));
    for size in [UVec2::new(1 << 20, 8), UVec2::splat(9000), UVec2::ZERO] {
        assert!(
            rig.bench
                .look(&rig.bench.shot(&Experiment::default(), size))
                .block_on()
                .err()
                .unwrap()
                .to_string()
                .contains("the picture")
        );
    }
    assert!(rig.score(&Settings::default()).error < 0.2);
}

#[test]
fn a_scene_sent_to_a_lost_device_is_an_error() {
    let gpu = shadowlab_renderer::gpu::Gpu::open(None).unwrap();
    gpu.device.destroy();
    let outcome = Workbench::new(gpu, yard(sun(0.0, 50.0, 0.0)).into());
    assert!(matches!(outcome.block_on().err(), Some(shadowlab_lab::Error::Render(Error::Lost(_)))));
}

/// Otherwise one could be given a pooled texture that a pass of the other is still to write.
#[test]
fn threads_that_share_a_device_take_turns_to_record() {
    let (began, beginning) = std::sync::mpsc::channel();
    let second = || gpu().run(|_| Ok::<_, Error>(began.send(()))).is_ok();
    std::thread::scope(|threads| {
        let first = gpu().run(|_| {
            threads.spawn(second);
            Ok::<_, Error>(beginning.recv_timeout(std::time::Duration::from_millis(300)))
        });
        assert!(first.unwrap().0.is_err(), "the second began while the first was recording");
    });
    assert!(beginning.try_recv().is_ok(), "the second never had its turn");
}
