//! A link gives back the whole experiment, and a stranger's can do no more than a preset.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use shadowlab_lab::{Experiment, LESSONS, Link, PRESETS, SceneSource};

use crate::support::*;

const HALF_LIT: &str = "fn visibility(receiver: Receiver) -> f32 { return 0.5; }\n";
const WITH_A_FILTER: &str = r#"(version: 2, settings: (filter: Custom(file: "a.wgsl")))"#;

/// As someone might make one by hand.
fn packed(parts: &[&str]) -> String {
    let bytes = miniz_oxide::deflate::compress_to_vec_zlib(parts.join("\0").as_bytes(), 1);
    format!("#experiment={}", URL_SAFE_NO_PAD.encode(bytes))
}

#[track_caller]
fn refusal(address: &str) -> String {
    Link::read(address).err().expect("it is refused").to_string()
}

#[test]
fn every_preset_and_lesson_comes_back_whole_from_a_short_link() {
    let version_1 = Experiment::from_ron(include_str!("../fixtures/version-1.ron"), Path::new("")).unwrap();
    let built_in = PRESETS.iter().chain(LESSONS).map(|preset| Experiment::built_in(preset).unwrap());
    for experiment in built_in.chain([Experiment { scene: None, ..version_1 }]) {
        let fragment = Link::fragment_of(&experiment).unwrap();
        // That is as long as a chat's message can be.
        assert!(fragment.len() < 2000, "{} letters for {}", fragment.len(), experiment.about);
        for address in [fragment.clone(), format!("https://example.org/lab/index.html{fragment}).\n")] {
            assert_eq!(Link::read(&address).unwrap().experiment, experiment);
        }
    }
}

#[test]
fn lessons_presets_and_scenes_are_linked_to_by_name() {
    assert_eq!(Link::read("#lesson=acne").unwrap().experiment, Experiment::named("acne".as_ref()).unwrap());
    let linked = Link::read("#scene=lamps&preset=godot").unwrap().experiment;
    assert_eq!(linked.scene, Some(SceneSource::BuiltIn("lamps".into())));
    assert_eq!(linked.settings, Experiment::named("godot".as_ref()).unwrap().settings);
    for (address, expected) in [
        ("#lesson=akne", "did you mean `acne`"),
        ("#scene=Cargo.toml", "no file or built-in scene"),
        ("#preset=fixtures/version-1.ron", "no file or built-in preset"),
        ("#lesson=acne&lesson=shimmer", "one of"),
        ("#lesson=acne&scene=lamps", "has a scene of its own"),
        ("#acne", "one of"),
        ("https://example.org/level.glb", "nothing is fetched"),
    ] {
        assert!(refusal(address).contains(expected), "{}", refusal(address));
    }
}

#[test]
fn a_filter_travels_with_its_includes_and_sliders_and_no_folder_is_told() {
    let folder = tempfile::Builder::new().prefix("private").tempdir().unwrap();
    let [main, part] = ["main.wgsl", "part.wgsl"].map(|name| folder.path().join(name));
    std::fs::write(&main, "//!include part.wgsl\n//!slider shade 0.5 0 1 How light it is.\n").unwrap();
    std::fs::write(part, HALF_LIT.replace("0.5", "settings.shade")).unwrap();
    let mut sent = experiment(&format!("filter=custom filter.file={} filter.shade=0.25", main.display()));
    sent.scene = Some(SceneSource::File(folder.path().join("level.glb")));
    let fragment = Link::fragment_of(&sent).unwrap();
    drop(folder);

    let packed = URL_SAFE_NO_PAD.decode(fragment.split_once('=').unwrap().1).unwrap();
    let text = String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap()).unwrap();
    assert!(text.contains("level.glb") && !text.contains("private"));
    let link = Link::read(&fragment).unwrap();
    assert!(link.scene_file() == Some("level.glb".as_ref()) && link.filters()[0].contains("return settings.shade"));
    let mut rig = Rig::new(yard(sun(0.0, 80.0, 0.0)));
    assert_eq!(rig.mask(&link.experiment.settings)[(SIZE.x / 2, SIZE.y / 2)][0], 64);
}

#[test]
fn a_link_reaches_no_file() {
    let secret = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&secret, HALF_LIT).unwrap();
    let path = secret.path().to_str().unwrap();
    for written in [path, "../../level.glb", r"C:\levels\level.glb", r"\\server\share\level.glb"] {
        let link = Link::read(&packed(&[&format!("(scene: File({written:?}))")])).unwrap();
        assert!(!link.scene_file().unwrap().to_str().unwrap().contains(['/', '\\']));
    }
    assert!(refusal(&packed(&[WITH_A_FILTER, &format!("//!include {path}")])).contains("to include"));
    assert!(refusal(&packed(&[&WITH_A_FILTER.replace("\"a.wgsl\"", &format!("{path:?}"))])).contains("damaged"));
}

#[test]
fn a_link_has_the_limits_of_a_preset_and_a_filter() {
    let spaces = |count: usize| " ".repeat(count);
    for (address, expected) in [
        (packed(&[&format!("({})", spaces(1 << 20))]), "at most 1 MiB"),
        (packed(&[&spaces(40 << 20)]), "at most 1 MiB"),
        (packed(&[WITH_A_FILTER, &(spaces(1 << 20) + HALF_LIT)]), "at most 1 MiB"),
        (format!("#experiment={}", "A".repeat(3 << 20)), "at most 2 MiB"),
        (packed(&[&format!("(lights: [{}])", "(),".repeat(5000))]), "limit"),
        (packed(&["(frame: (100000, 100000))"]), "limit"),
        (packed(&["(version: 99)"]), "update shadowlab"),
    ] {
        assert!(refusal(&address).contains(expected), "{}", refusal(&address));
    }
}

#[test]
fn a_link_that_is_cut_short_or_mistyped_is_refused_and_never_misread() {
    let sent = Experiment::named("acne".as_ref()).unwrap();
    let (fragment, start) = (Link::fragment_of(&sent).unwrap(), "#experiment=".len());
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..300 {
        let at = random.usize(start..fragment.len());
        assert!(refusal(&fragment[..at]).contains("cut short"));
        let mut mistyped = fragment.clone();
        mistyped.replace_range(at..=at, &random.alphanumeric().to_string());
        assert!(Link::read(&mistyped).map_or(true, |link| link.experiment == sent));
    }
}
