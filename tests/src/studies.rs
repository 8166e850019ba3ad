//! Sweeps, the tuner and the report.

use std::ops::ControlFlow;

use glam::{DAffine3, DVec3, UVec2};
use pollster::FutureExt;
use shadowlab_lab::study::{Axis, Budget, Study, Worth};
use shadowlab_lab::{Error, Progress, Workbench};
use shadowlab_renderer::engines::Seen;
use shadowlab_scene::Scene;

use crate::support::*;

fn mask_bytes(size: UVec2) -> u64 {
    4 * u64::from(size.element_product())
}

fn bench(sun_size: f64) -> Workbench {
    Workbench::new(
        gpu(),
        Scene { name: "<script>alert(1)</script>".into(), ..yard(sun(-140.0, 40.0, sun_size)) }.into(),
    )
    .block_on()
    .unwrap()
}

#[test]
fn a_sweep_of_resolution_lowers_the_error_and_its_report_keeps_names_as_text() {
    let (mut bench, experiment) = (bench(0.0), experiment("filter=basic projection=one-map"));
    let own = bench.shot(&experiment, SIZE);
    let mut study = Study::new(&mut bench, &experiment, SIZE, Progress::IGNORED).block_on().unwrap();
    let all = Axis::combinations(&["map.resolution=256..1024".parse().unwrap()], &experiment, &own).unwrap();
    let mut trials = study.sweep(&all, Progress::IGNORED).block_on().unwrap();
    let maps: Vec<_> = trials.iter().map(|trial| trial.memory_bytes - mask_bytes(SIZE)).collect();
    assert_eq!(maps, [1 << 17, 1 << 19, 1 << 21]);
    assert!(trials.windows(2).all(|pair| pair[1].score.error < 0.7 * pair[0].score.error) && trials[2].pareto);

    trials[0].label = "\"><img src=x>".into();
    let page = study.report(&trials, &["</p><b>".into()]).block_on().unwrap();
    assert!(
        !page.contains("<script")
            && !page.contains("<img src=x")
            && !page.contains("<b>")
            && page.contains("&lt;script&gt;")
    );
    assert!(
        page.matches("src=\"").count() >= 12 && page.matches("src=\"").count() == page.matches("src=\"data:").count()
    );
}

#[test]
fn the_tuner_cures_acne_over_several_views_and_says_what_it_cannot_cure() {
    let mut experiment = experiment("filter=basic bias=none projection=one-map map.resolution=512");
    experiment.views = vec![camera([-5.0, 3.0, 1.0], [0.0; 3]).into()];
    let mut bench = bench(8.0);
    let mut study = Study::new(&mut bench, &experiment, SIZE / 2, Progress::IGNORED).block_on().unwrap();
    let memory = (1 << 19) + mask_bytes(SIZE / 2);
    let tuned = study.tune(Budget { bytes: Some(memory), ..Budget::default() }, Progress::IGNORED).block_on().unwrap();
    assert!(tuned.before.score.scored_pixels > u64::from((SIZE / 2).element_product()), "both views count");
    assert!(
        tuned.after.score.error < 0.1 * tuned.before.score.error
            && tuned.within_budget
            && tuned.after.memory_bytes <= memory
    );
    assert_eq!(tuned.after.settings.filter, experiment.settings.filter);
    assert!(
        tuned.notes.iter().any(|note| note.contains("from the wrong penumbra width") && note.contains("PCSS")),
        "{:?}",
        tuned.notes
    );

    let is_worth_something =
        |worth: &Worth| worth.saves.is_none_or(|saves| saves.error > 0.0 || saves.ms > Some(0.0) || saves.bytes > 0);
    assert!(
        tuned.worth.len() == tuned.changes.len() && tuned.worth.iter().all(is_worth_something),
        "{:?}",
        tuned.worth
    );
    let of_the_bias = tuned.worth.iter().find(|worth| worth.set.starts_with("bias=")).unwrap();
    assert!(of_the_bias.saves.unwrap().error > 0.5 * tuned.before.score.error, "{of_the_bias}");

    for change in &tuned.changes {
        let (path, value) = change.split_once('=').unwrap();
        experiment.set(path, value).unwrap();
    }
    assert_eq!(experiment.settings, tuned.after.settings);
    let cancelled = study.tune(Budget::default(), Progress::new(&|_| ControlFlow::Break(()))).block_on();
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    let stop = |share: f32| if share < 0.1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let stopped =
        study.tune(Budget { bytes: Some(memory), ..Budget::default() }, Progress::new(&stop)).block_on().unwrap();
    assert!(stopped.trials.len() < 20 && stopped.after.score.error < 0.5 * stopped.before.score.error);
}

#[test]
fn flip_is_near_zero_for_a_good_shadow_and_grows_with_what_the_eye_would_see() {
    let mut bench = bench(0.0);
    let mut study = Study::new(&mut bench, &experiment(""), SIZE, Progress::IGNORED).block_on().unwrap();
    let entrants = ["map.resolution=2048", "filter=basic projection=one-map map.resolution=256", "bias=none"]
        .map(|name| (name.to_owned(), settings(name)));
    let flips: Vec<_> = study
        .compare(&entrants, Progress::IGNORED)
        .block_on()
        .unwrap()
        .iter()
        .map(|trial| trial.flip.unwrap())
        .collect();
    assert!(flips[0] < 0.003 && flips[1] > 2.0 * flips[0] && flips[2] > 0.1, "{flips:?}");
}

#[test]
fn far_from_the_origin_threejs_is_tuned_at_least_as_well_as_by_a_plain_box() {
    let mut scene = yard(sun(-140.0, 40.0, 0.0));
    let far_away = DAffine3::from_translation(DVec3::new(12_345.0, 0.0, 6_543.0));
    scene.materials.iter_mut().for_each(|material| material.double_sided = true);
    let mut rig = Rig::of(moved(scene, far_away), &experiment(""), SIZE / 2);
    let mut seen = Seen::new(rig.bench.stage().bounds());
    seen.add(&gpu(), &rig.view.surface).block_on().unwrap();
    let mut plain = settings("engine=threejs engine.sun.map_size=1024");
    plain.engine = plain.engine.suited_to(&rig.view.surface.shot.lights, &seen);
    let plain_error = rig.score(&plain).error;

    let mut study =
        Study::new(&mut rig.bench, &experiment("engine=threejs"), SIZE / 2, Progress::IGNORED).block_on().unwrap();
    let tuned = study.tune(Budget { bytes: Some(4 << 20), ..Budget::default() }, Progress::IGNORED).block_on().unwrap();
    assert!(tuned.within_budget && tuned.after.score.error <= plain_error.min(0.3), "{plain_error} {:?}", tuned.after);
    assert!(tuned.changes.iter().all(|change| !change.contains("spot") && !change.contains("point")));
}

#[test]
fn shimmer_is_not_diluted_by_the_sky() {
    let crawling = settings("filter=basic projection=lispsm map.resolution=256");
    // A wider frame adds only sky beside the yard.
    let [some_sky, more_sky] = [400, 1200].map(|width| {
        let mut rig = Rig::of(yard(sun(-140.0, 40.0, 0.0)), &experiment(""), UVec2::new(width, 100));
        rig.bench.shimmer(&rig.view, &crawling).block_on().unwrap()[0]
    });
    assert!(some_sky > 0.01 && more_sky > 0.6 * some_sky, "{some_sky} {more_sky}");
}
