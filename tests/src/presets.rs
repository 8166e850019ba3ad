//! Presets as files.

use std::path::Path;

use proptest::prelude::*;
use shadowlab_lab::{Error, Experiment, PRESETS, SceneSource, Side, save_atomically, settings_reference};
use shadowlab_renderer::Settings;
use shadowlab_settings::entries;

use crate::support::*;

fn read(text: &str) -> shadowlab_lab::Result<Experiment> {
    Experiment::from_ron(text, Path::new("mine.ron"))
}

/// Each edit picks a setting that applies, and a value for it.
fn edited(edits: &[(prop::sample::Index, f64)]) -> Experiment {
    let mut experiment = Experiment::default();
    for (which, share) in edits {
        let all = entries(&experiment);
        let entry = which.get(&all);
        let number = entry.info.min + (entry.info.max - entry.info.min) * share;
        let value = entry.alternatives.get((share * entry.alternatives.len() as f64) as usize).cloned();
        // Vectors, lists and files take no single number, and stay as they are.
        _ = shadowlab_settings::set(&mut experiment, &entry.path, &value.unwrap_or(number.to_string()));
    }
    experiment
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), cases: 200, ..Default::default() })]

    #[test]
    fn a_round_trip_is_exact(edits in prop::collection::vec((any::<prop::sample::Index>(), 0.0..1.0), 0..40), about: String, eye: (i32, f32)) {
        let mut experiment = edited(&edits);
        experiment.versus = Some(Side::from(edited(&edits[edits.len() / 2..]).settings));
        experiment.camera = Some(camera([f64::from(eye.0) / 7.0, f64::from(eye.1).atan(), 0.1], [0.0; 3]));
        (experiment.about, experiment.lights) = (about, vec![sun(f64::from(eye.0), 33.3, 0.1)]);
        prop_assert_eq!(read(&experiment.to_ron().unwrap()).unwrap(), experiment);
    }

    #[test]
    fn a_damaged_preset_is_read_or_refused_with_its_place(cuts in prop::collection::vec((any::<prop::sample::Index>(), "[ -~]{0,3}"), 1..4)) {
        let mut text = include_str!("../fixtures/version-1.ron").to_owned();
        for (at, put) in cuts {
            let at = at.index(text.len() - 2);
            text.replace_range(at..at + 2, &put);
        }
        let outcome = read(&text);
        prop_assert!(matches!(outcome, Ok(_) | Err(Error::Preset { line: 1.., column: 1.., .. })), "{outcome:?}");
    }
}

#[test]
fn a_preset_of_format_version_1_opens_whole() {
    let text = include_str!("../fixtures/version-1.ron");
    let written = read(text).unwrap().to_ron().unwrap();
    let mut lines = written.lines();
    assert!(text.replace("version: 1,", "version: 2,").lines().all(|line| lines.any(|kept| kept == line)), "{written}");
}

#[test]
fn the_default_preset_is_what_no_preset_gives() {
    assert_eq!(Experiment::built_in(&PRESETS[0]).unwrap().settings, Settings::default());
}

#[test]
fn a_preset_as_people_type_it_is_the_same_as_a_clean_one() {
    let clean = Experiment {
        settings: settings(&format!("filter=vsm filter.bleed_reduction=0 map.resolution=512 {OF_VERSION_1}")),
        ..Experiment::default()
    };
    let typed = "\u{feff}// Mine\r\n(\r\n\tsettings: ( /* small */ map: (resolution: 512,),\r\n filter: Vsm(bleed_reduction: 0)),\r\n)\r\n\r\n";
    assert_eq!(read(typed).unwrap(), clean);
}

#[test]
fn a_bad_preset_says_where_and_what_to_do() {
    for (text, expected) in [
        (
            "(\n settings: (\n  map: (resolutoin: 512)))",
            "mine.ron:3:9: `resolutoin` is not known here; did you mean `resolution`?",
        ),
        ("(settings: (filter: PCF()))", "mine.ron:1:21: `PCF` is not known here; did you mean `Pcf`?"),
        ("(settings: (filter: Pcf))", "written like `Pcf()`"),
        ("(settings: (map: (\nresolution: 500)))", "mine.ron:2:"),
        ("(settings: (map: (resolution: 500)))", "`resolution` must be a power of two from 256 to 8192, not 500"),
        ("(lights: [(emitter: Sun(size: NaN))])", "`size` must be a number from 0 to 20, not NaN"),
        (
            "(settings: (holograms: true), version: 3)",
            "format version 3, and this shadowlab reads up to 2; update shadowlab",
        ),
        ("(\n\n  version: 3)", "mine.ron:3:"),
        (&"(about: [".repeat(10_000), "mine.ron:1:"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_preset_moves_with_its_scene() {
    let root = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new place"].map(|name| root.path().canonicalize().unwrap().join(name));
    ["presets", "art"].iter().for_each(|folder| std::fs::create_dir_all(old.join(folder)).unwrap());
    let experiment = Experiment { scene: Some(SceneSource::File(old.join("art/town.glb"))), ..Experiment::default() };
    experiment.save(&old.join("presets/a.ron")).unwrap();
    assert!(std::fs::read_to_string(old.join("presets/a.ron")).unwrap().contains(r#"File("../art/town.glb")"#));
    assert_eq!(Experiment::load(&old.join("presets/a.ron")).unwrap(), experiment);
    std::fs::rename(&old, &new).unwrap();
    assert_eq!(
        Experiment::load(&new.join("presets/a.ron")).unwrap().scene,
        Some(SceneSource::File(new.join("art/town.glb")))
    );
    std::fs::write(new.join("presets/b.ron"), r#"(version: 2, scene: File("..\\art\\town.glb"))"#).unwrap();
    let [forward, backward] = ["a", "b"].map(|name| Experiment::load(&new.join(format!("presets/{name}.ron"))));
    assert_eq!(forward.unwrap(), backward.unwrap());
}

#[test]
fn a_save_replaces_the_file_in_one_step_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["a.ron", "b.ron"].map(|name| folder.path().join(name));
    save_atomically(&path, b"old").unwrap();
    std::fs::hard_link(&path, &link).unwrap();
    let mut unreadable = Experiment::default();
    unreadable.settings.map.resolution = 3;
    assert!(unreadable.save(&path).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    // The old file is never written into: another name for it still has its contents.
    save_atomically(&path, b"new").unwrap();
    assert_eq!([path, link].map(|path| std::fs::read(path).unwrap()), [b"new", b"old"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn the_page_of_settings_is_that_of_their_declarations() {
    let page = include_str!("../../docs/settings.md").replace("\r\n", "\n");
    assert!(page == settings_reference(), "run: shadowlab settings > docs/settings.md");
}
