//! Paths in the document, and studies along them.

use std::path::Path;

use glam::{DQuat, DVec3, UVec2, dvec3};
use pollster::FutureExt;
use shadowlab_lab::path::{Key, MotionPath, Recording, Route};
use shadowlab_lab::study::{Axis, Budget, Study};
use shadowlab_lab::{Experiment, Link, Progress, SavedView, Workbench};
use shadowlab_renderer::Shot;
use shadowlab_scene::Scene;

use crate::support::*;

const SMALL: UVec2 = UVec2::new(96, 64);
/// Coarse texels, whose steps crawl along an edge as the sun turns.
const CRAWLING: &str = "filter=basic map.resolution=256 projection=cascades projection.count=1 temporal=off";

fn scene() -> Scene {
    yard(sun(20.0, 50.0, 3.0))
}

fn shot(experiment: &Experiment, time: f64) -> Shot {
    let (mut experiment, scene) = (experiment.clone(), scene());
    experiment.staging.time = time;
    experiment.shot(&scene, &Shot::of(&scene, SMALL), SMALL)
}

fn sun_in(shot: &Shot) -> DVec3 {
    Key::of(0.0, shot).sun.unwrap().normalize()
}

/// With every digit in use, and no three keys in line.
fn spiral(name: &str, count: u32) -> MotionPath {
    let key = |index: u32| {
        let time = f64::from(index) / 60.0;
        let round = dvec3(time.cos(), time / 99.0, time.sin()) / -7.0;
        Key { time, eye: round * 1e3, target: round * 1e-3, sun: Some(round - DVec3::Y) }
    };
    MotionPath::new(name, (0..count).map(key).collect()).unwrap()
}

/// Half a second in which the sun turns by three degrees.
fn turning_sun() -> Experiment {
    let (mut experiment, start) = (experiment(CRAWLING), Key::of(0.0, &Shot::of(&scene(), SMALL)));
    let sun = start.sun.map(|sun| DQuat::from_rotation_y(3f64.to_radians()) * sun);
    experiment.follow_path(MotionPath::new("day", vec![start, Key { time: 0.5, sun, ..start }]).unwrap());
    experiment
}

fn along<T>(experiment: &Experiment, work: impl AsyncFnOnce(&mut Study) -> shadowlab_lab::Result<T>) -> T {
    let mut bench = Workbench::new(gpu(), scene().into()).block_on().unwrap();
    work(&mut Study::along(&mut bench, experiment, SMALL, 60.0).unwrap()).block_on().unwrap()
}

#[test]
fn an_experiment_stands_on_its_path_at_its_time_and_can_leave_it_there() {
    let (mut path, mut experiment) = (spiral("walk", 61), Experiment::default());
    path.animation_from = 7.0;
    experiment.keep_path(path.clone()).unwrap();
    let half_way = shot(&experiment, 0.5);
    assert_eq!((Key::of(0.5, &half_way), half_way.time), (path.at(0.5), 7.5));
    assert_eq!((experiment.route(), experiment.duration(&scene())), (Route::Path("walk".into()), 1.0));
    experiment.leave_route(&half_way, &Shot::of(&scene(), SMALL));
    assert!(experiment.route() == Route::Still && shot(&experiment, experiment.staging.time) == half_way);
}

#[test]
fn the_longest_path_goes_whole_through_a_preset_and_a_link() {
    let (folder, mut experiment) = (tempfile::tempdir().unwrap(), Experiment::default());
    assert_eq!(experiment.keep_path(spiral("a \"walk\"", Experiment::MOST_KEYS as u32)).unwrap(), None);
    let file = folder.path().join("walk.ron");
    experiment.save(&file).unwrap();
    assert!(Experiment::load(&file).unwrap() == experiment);
    assert!(Link::read(&Link::fragment_of(&experiment).unwrap()).unwrap().experiment == experiment);
    assert!(experiment.keep_path(spiral("another", 9)).unwrap_err().to_string().contains("remove a path"));
}

#[test]
fn a_longer_path_is_thinned_to_fit_and_strays_no_more_than_is_said() {
    let (long, mut experiment) = (spiral("long", 9000), Experiment::default());
    let note = experiment.keep_path(long.clone()).unwrap().unwrap();
    let said: f64 = note.rsplit(' ').next().unwrap().trim_end_matches('°').parse().unwrap();
    let strays = |index| {
        let [whole, kept] = [&long, &experiment.paths[0]].map(|path| path.at(f64::from(index) / 60.0));
        (whole.eye.distance(kept.eye) / whole.eye.distance(whole.target)).to_degrees()
    };
    let worst = (0..9000).map(strays).fold(0.0, f64::max);
    assert!(worst > 0.0 && worst < said + 0.001 && said < 0.1, "{worst}: {note}");
    assert_eq!(experiment.paths[0].key_count(), Experiment::MOST_KEYS);
    assert!(
        Experiment::default()
            .keep_path(spiral("hour", 216_000))
            .unwrap_err()
            .to_string()
            .contains("too long for a preset")
    );
}

#[test]
fn a_path_that_is_set_aside_is_the_same_path() {
    let (held, aside) = (spiral("long", 9000), spiral("long", 9000).set_aside());
    assert!(held == aside && [-1.0, 0.0, 77.777, 1e3].iter().all(|&time| held.at(time) == aside.at(time)));
}

#[test]
fn a_recording_keeps_its_turns_and_leaves_out_a_sun_that_stood() {
    let mut recording = Recording::new("flight", 0.0);
    for index in 0..=400 {
        let time = f64::from(index) / 200.0;
        recording.add(Key { time, eye: dvec3(time.min(1.0), 2.0, 5.0), target: DVec3::ZERO, sun: Some(DVec3::NEG_Y) });
    }
    let path = recording.finish().unwrap();
    assert_eq!((path.key_count(), path.moves_sun(), path.duration(), path.at(1.5).eye.x), (3, false, 2.0, 1.0));
    assert!(Recording::new("nothing", 0.0).finish().is_err());
}

#[test]
fn a_broken_path_in_a_preset_is_refused_with_its_fault() {
    let key = |time: u32| format!("(time: {time}, eye: (0, 1, 5), target: (0, 0, 0))");
    let path = |keys: &[String]| format!("(name: \"walk\", keys: [{}])", keys.join(","));
    let good = path(&[key(0), key(1)]);
    let read = |fields: &str| Experiment::from_ron(&format!("(version: 2, {fields})"), Path::new("p.ron"));
    assert_eq!(read(&format!("follows: Path(\"walk\"), paths: [{good}]")).unwrap().duration(&scene()), 1.0);
    for (fields, expected) in [
        (format!("paths: [{}]", path(&[key(0)])), "at least two keys"),
        (format!("paths: [{}]", path(&[key(1), key(1)])), "at key 2, the time 1 does not come after 1"),
        (format!("paths: [{}]", good.replacen("0))", "0), sun: (0, -1, 0))", 1)), "in every key or in none"),
        (format!("paths: [{}]", good.replace("(0, 1, 5)", "(0, NaN, 5)")), "every number"),
        (format!("paths: [{good}, {good}]"), "two of its paths"),
        (format!("paths: [{}]", path(&(0..3601).map(key).collect::<Vec<_>>())), "the limit is 3600"),
        ("follows: Path(\"run\")".into(), "`run`, which is not among"),
        ("views: [(sun: (0, 0, 0))]".into(), "not 0,0,0"),
        ("views: [(near: -1)]".into(), "`near` must be"),
    ] {
        let fault = read(&fields).unwrap_err().to_string();
        assert!(fault.contains(expected), "{fault}");
    }
}

#[test]
fn a_view_is_toured_and_judged_under_its_own_sun() {
    let mut experiment = experiment("filter=basic map.resolution=256 motion.camera=tour motion.period=4");
    let (first, low) = (sun_in(&shot(&experiment, 0.0)), dvec3(1.0, -0.4, 0.0));
    experiment.views = vec![SavedView { camera: scene().cameras[0], sun: Some(low) }];
    assert!(Experiment::from_ron(&experiment.to_ron().unwrap(), Path::new("")).unwrap() == experiment);
    for (time, expected) in [(0.0, first), (1.0, first + low.normalize()), (2.0, low)] {
        assert!(sun_in(&shot(&experiment, time)).distance(expected.normalize()) < 1e-6, "at {time} s");
    }

    let mut bench = Workbench::new(gpu(), scene().into()).block_on().unwrap();
    let mut errors = |experiment: &Experiment| -> Vec<f64> {
        let mut study = Study::new(&mut bench, experiment, SMALL, Progress::IGNORED).block_on().unwrap();
        study.frames = 1;
        let trials = study.sweep(&[(String::new(), experiment.clone())], Progress::IGNORED).block_on().unwrap();
        trials[0].views.iter().map(|view| view.score.error).collect()
    };
    let lights = vec![shadowlab_scene::Sun { direction: low, size: 3.0 }.into()];
    let (both, alone) = (errors(&experiment), errors(&Experiment { lights, views: Vec::new(), ..experiment.clone() }));
    assert!(both.len() == 2 && both[1] == alone[0] && both[0] != both[1], "{both:?} and {alone:?}");
}

#[test]
fn a_sweep_over_the_time_of_a_sunset_has_an_error_for_each_moment() {
    let experiment = experiment("filter=basic map.resolution=256 motion.sun=sunset");
    let axes: [Axis; 1] = ["time=0..15:4".parse().unwrap()];
    let combinations = Axis::combinations(&axes, &experiment, &Shot::of(&scene(), SMALL)).unwrap();
    let mut bench = Workbench::new(gpu(), scene().into()).block_on().unwrap();
    let mut study = Study::new(&mut bench, &experiment, SMALL, Progress::IGNORED).block_on().unwrap();
    study.frames = 1;
    let trials = study.sweep(&combinations, Progress::IGNORED).block_on().unwrap();
    let errors: Vec<_> = trials.iter().map(|trial| trial.score.error).collect();
    assert!(errors.len() == 4 && errors.windows(2).all(|pair| pair[0] != pair[1]), "{errors:?}");
}

#[test]
fn trials_that_share_the_truth_of_a_path_score_as_they_do_alone_and_are_reported() {
    let rows = |axes: [&str; 2]| {
        let axes = axes.map(|axis| axis.parse().unwrap());
        Axis::combinations(&axes, &turning_sun(), &Shot::of(&scene(), SMALL)).unwrap()
    };
    let all = rows(["lights.size=0,3", "temporal=off,history"]);
    let (trials, page) = along(&turning_sun(), async |study| {
        // The third row can use the truth of the second, which cannot use that of the first.
        let trials = study.sweep(&[0, 1, 3].map(|row| all[row].clone()), Progress::IGNORED).await?;
        Ok((trials.clone(), study.report(&trials, &[]).await?))
    });
    let alone = along(&turning_sun(), async |study| study.sweep(&all[3..], Progress::IGNORED).await);
    let [_, plain, steadied, alone] =
        [&trials[0], &trials[1], &trials[2], &alone[0]].map(|it| (it.score, it.motion.as_ref().unwrap().flicker));
    assert!(steadied == alone && plain.1 > steadied.1, "{plain:?}, {steadied:?} and {alone:?}");
    assert!(page.contains(&format!("{:.3} %", plain.1.unwrap())) && page.matches("class=\"figure\"").count() == 9);
}

#[test]
fn advice_along_a_path_names_flicker_and_cures_it() {
    let advice = along(&turning_sun(), async |study| study.advise(Progress::IGNORED).await);
    let (before, best) = (advice.motion.unwrap().flicker.unwrap(), &advice.suggestions[0]);
    assert!(best.motion.unwrap().flicker.unwrap() < 0.6 * before && best.why.contains("of the flicker"), "{advice:?}");
    assert_eq!(advice.main_fault(), "flicker");
}

#[test]
fn the_tuner_takes_up_history_along_a_path_and_not_in_a_still() {
    let tune = async |study: &mut Study<'_>| {
        let entries = shadowlab_settings::entries(&settings(CRAWLING)).into_iter().map(|entry| entry.path);
        study.kept = entries.filter(|path| path != "temporal").collect();
        study.tune(Budget { ms: Some(1e6), ..Budget::default() }, Progress::IGNORED).await
    };
    let tuned = along(&turning_sun(), tune);
    let [before, after] = tuned.both().map(|trial| trial.motion.unwrap());
    assert!(tuned.after.settings.has_history() && after.frames.len() == 31, "{:?}", tuned.summary());
    assert!(after.flicker.unwrap() < 0.7 * before.flicker.unwrap(), "{:?} against {:?}", after.flicker, before.flicker);

    let mut bench = Workbench::new(gpu(), scene().into()).block_on().unwrap();
    let mut still = Study::new(&mut bench, &turning_sun(), SMALL, Progress::IGNORED).block_on().unwrap();
    assert!(tune(&mut still).block_on().unwrap().trials.iter().all(|trial| !trial.settings.has_history()));
}
