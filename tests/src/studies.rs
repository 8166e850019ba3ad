//! Sweeps, the tuner and the report.

use std::ops::ControlFlow;

use shadowlab_lab::study::{Budget, Study};
use shadowlab_lab::{Error, Progress, Workbench};
use shadowlab_scene::Scene;

use crate::support::*;

fn mask_bytes(size: glam::UVec2) -> u64 {
    4 * u64::from(size.element_product())
}

fn bench(sun_size: f64) -> Workbench {
    Workbench::new(
        gpu(),
        Scene { name: "<script>alert(1)</script>".into(), ..yard(sun(-140.0, 40.0, sun_size)) }.into(),
    )
    .unwrap()
}

#[test]
fn a_sweep_of_resolution_lowers_the_error_and_its_report_keeps_names_as_text() {
    let (mut bench, experiment) = (bench(0.0), experiment("filter=basic projection=one-map"));
    let mut study = Study::new(&mut bench, &experiment, SIZE, Progress::IGNORED).unwrap();
    let all = study.combinations(&["map.resolution=256..1024".parse().unwrap()]).unwrap();
    let mut trials = study.sweep(&all, Progress::IGNORED).unwrap();
    let maps: Vec<_> = trials.iter().map(|trial| trial.memory_bytes - mask_bytes(SIZE)).collect();
    assert_eq!(maps, [1 << 17, 1 << 19, 1 << 21]);
    assert!(trials.windows(2).all(|pair| pair[1].score.error < 0.7 * pair[0].score.error) && trials[2].pareto);

    trials[0].label = "\"><img src=x>".into();
    let page = study.report(&trials, &["</p><b>".into()]).unwrap();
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
    experiment.views = vec![camera([-5.0, 3.0, 1.0], [0.0; 3])];
    let mut bench = bench(8.0);
    let mut study = Study::new(&mut bench, &experiment, SIZE / 2, Progress::IGNORED).unwrap();
    let memory = (1 << 19) + mask_bytes(SIZE / 2);
    let tuned = study.tune(Budget { bytes: Some(memory), ..Budget::default() }, Progress::IGNORED).unwrap();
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

    for change in &tuned.changes {
        let (path, value) = change.split_once('=').unwrap();
        experiment.set(path, value).unwrap();
    }
    assert_eq!(experiment.settings, tuned.after.settings);
    let cancelled = study.tune(Budget::default(), Progress::new(&|_| ControlFlow::Break(())));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    let stop = |share: f32| if share < 0.1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let stopped = study.tune(Budget { bytes: Some(memory), ..Budget::default() }, Progress::new(&stop)).unwrap();
    assert!(stopped.trials.len() < 20 && stopped.after.score.error < 0.5 * stopped.before.score.error);
}

#[test]
fn flip_is_near_zero_for_a_good_shadow_and_grows_with_what_the_eye_would_see() {
    let mut bench = bench(0.0);
    let mut study = Study::new(&mut bench, &experiment(""), SIZE, Progress::IGNORED).unwrap();
    let entrants = ["map.resolution=2048", "filter=basic projection=one-map map.resolution=256", "bias=none"]
        .map(|name| (name.to_owned(), settings(name)));
    let flips: Vec<_> =
        study.compare(&entrants, Progress::IGNORED).unwrap().iter().map(|trial| trial.flip.unwrap()).collect();
    assert!(flips[0] < 0.003 && flips[1] > 2.0 * flips[0] && flips[2] > 0.1, "{flips:?}");
}
