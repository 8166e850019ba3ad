//! Presets of an older format version mean what they meant.

use std::path::Path;

use shadowlab_lab::{Experiment, LESSONS, PRESETS, Side};
use shadowlab_renderer::Settings;

use crate::support::*;

fn read(text: &str) -> Experiment {
    Experiment::from_ron(text, Path::new("mine.ron")).unwrap()
}

fn sides(text: &str) -> [Settings; 2] {
    let experiment = read(text);
    [experiment.settings, experiment.versus.as_ref().and_then(Side::settings).unwrap().clone()]
}

#[test]
fn version_1_caps_penumbras_and_has_no_history_on_both_sides_however_little_it_says() {
    let capped = settings(&format!("filter.penumbras=capped {OF_VERSION_1}"));
    for version in ["version: 1,", ""] {
        for side in ["", "filter: Pcss()", "filter: Pcss(taps: 16), map: ()"] {
            let text = format!("(settings: ({side}), versus: Settings({side}), {version})");
            assert_eq!(sides(&text), [capped.clone(), capped.clone()], "{text}");
        }
        assert_eq!(read(&format!("({version})")).settings, capped);
    }
}

#[test]
fn version_2_has_the_present_defaults() {
    assert_eq!(sides("(version: 2, versus: Settings())"), [Settings::default(), Settings::default()]);
    assert_eq!(Settings::default(), settings("filter.penumbras=any-width"));
}

#[test]
fn a_new_setting_that_is_typed_into_an_old_file_is_kept() {
    let (any, capped) = (settings(OF_VERSION_1), settings(&format!("filter.penumbras=capped {OF_VERSION_1}")));
    let named = "(filter: Pcss(penumbras: AnyWidth))";
    assert_eq!(sides(&format!("(version: 1, settings: {named}, versus: Settings())")), [any.clone(), capped.clone()]);
    for side_b in [format!("Settings{named}"), format!("Some(Settings{named})")] {
        assert_eq!(sides(&format!("Experiment(versus: {side_b})")), [capped.clone(), any.clone()], "{side_b}");
    }
}

#[test]
fn version_1_has_bevys_noise_stand_still_unless_it_asks_for_history() {
    let has_history = |text: &str| read(text).settings.has_history();
    assert!(!has_history("(version: 1, settings: (engine: Bevy(filter: Temporal)))"));
    assert!(has_history("(version: 2, settings: (engine: Bevy(filter: Temporal)))"));
    assert!(has_history("(version: 1, settings: (engine: Bevy(filter: Temporal, taa: true)))"));
    assert!(has_history("(version: 1, settings: (temporal: History()))"));
}

#[test]
fn an_old_file_is_saved_in_the_present_version_with_its_meaning() {
    let old = read("(version: 1, versus: Settings(filter: Pcss(widest: 8)))");
    let saved = old.to_ron().unwrap();
    assert!(saved.contains("version: 2,") && saved.matches("penumbras: Capped").count() == 2, "{saved}");
    assert_eq!(read(&saved), old);
}

#[test]
fn what_is_built_in_is_of_the_present_version() {
    for preset in PRESETS.iter().chain(LESSONS) {
        assert!(preset.ron.contains("version: 2,"), "{}", preset.name);
    }
}

#[test]
fn version_1_leaves_the_lights_and_cameras_of_a_file_at_rest() {
    let at_rest = |version| read(&format!("(version: {version}, scene: File(\"level.glb\"))")).edits.at_rest;
    assert_eq!([1, 2].map(at_rest), [true, false]);
}
