//! What a user's own filter may include, and how its faults are told.

use std::path::Path;

use shadowlab_lab::{Experiment, FileKind, Inputs};
use shadowlab_settings::entries;

use crate::support::*;

fn returning(value: &str) -> String {
    format!("fn visibility(receiver: Receiver) -> f32 {{\n    return {value};\n}}\n")
}

/// The first file is the filter.
fn opened(folder: &Path, files: &[(&str, &str)]) -> (Experiment, Option<String>) {
    for (name, text) in files {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), text).unwrap();
    }
    let mut experiment = experiment("filter=custom map.resolution=256");
    let fault = experiment.set("filter.file", folder.join(files[0].0).to_str().unwrap()).err();
    (experiment, fault.map(|fault| fault.to_string()))
}

fn grey(experiment: &Experiment) -> u8 {
    Rig::new(yard(sun(-140.0, 50.0, 2.0))).mask(&experiment.settings)[(SIZE.x / 2, SIZE.y - 9)][0]
}

#[test]
fn what_a_filter_cannot_have_is_told_with_its_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    for (first, value, line, words) in [
        ("override grey: f32;", "grey", 2, "`override`"),
        ("const grey: f64 = 0.5;", "f32(grey)", 2, "32 bits"),
        ("", "f32(f64(receiver.noise) * 2.0lf)", 4, "32 bits"),
        ("enable f16;", "f32(f16(receiver.noise))", 2, "32 bits"),
        ("enable f16;", "1.0", 2, "32 bits"),
        ("enable dual_source_blending;", "1.0", 2, "dual_source_blending"),
        ("override none = 0; override grey = 1 / none;", "f32(grey)", 2, "cannot be worked out"),
        ("var<private> row: array<f32, 300000>;", "row[receiver.layer]", 2, "at most 1 MiB"),
        ("fn at(i: u32) -> f32 { var row: array<vec4f, 70000>; return row[i].x; }", "at(1u)", 2, "at most 1 MiB"),
        ("@group(3) @binding(0) var<uniform> grey: f32;", "grey", 2, "bindings of its own"),
        (
            "@group(1) @binding(2) var mine: texture_2d<f32>;",
            "textureLoad(mine, vec2(0), 0).x",
            2,
            "bindings of its own",
        ),
        ("var<immediate> grey: f32;", "grey", 2, "bindings of its own"),
        ("@fragment fn main() -> @location(0) vec4f { return vec4(1.0); }", "1.0", 2, "no entry points"),
        ("@compute @workgroup_size(1) fn main() {}", "1.0", 2, "no entry points"),
        ("", "fwidthFine(receiver.depth)", 4, "compute shader"),
        ("", "subgroupAdd(receiver.depth)", 4, ""),
        ("const length = 0.5;", "length", 2, "hides WGSL's own `length`"),
        ("var<private> all: f32;", "all", 2, "hides WGSL's own `all`"),
        ("fn dot(a: f32) -> f32 { return a; }", "dot(1.0)", 2, "hides WGSL's own `dot`"),
        ("fn receive() {}", "1.0", 2, "redefinition"),
        ("//!include nowhere.wgsl", "1.0", 2, "no `nowhere.wgsl` to include"),
        ("  //!include lib/tap.wgsl", "1.0", 2, "did you mean `lib/taps.wgsl`?"),
        ("//!include", "1.0", 2, "`//!include FILE`"),
        ("//!include .", "1.0", 2, "not a plain file"),
    ] {
        let text = format!("// Mine\n{first}\n{}", returning(value));
        let fault = opened(folder.path(), &[("mine.wgsl", &text)]).1.unwrap_or_default();
        assert!(fault.contains(&format!("mine.wgsl:{line}: ")) && fault.contains(words), "{text}{fault}");
    }
    for text in
        ["", "\nfn visibility(receiver: Receiver) -> bool { return true; }", "fn visibility() -> f32 { return 1.0; }"]
    {
        let fault = opened(folder.path(), &[("mine.wgsl", text)]).1.unwrap_or_default();
        assert!(fault.contains("mine.wgsl:") && fault.contains("fn visibility(receiver: Receiver) -> f32"), "{fault}");
    }
}

#[test]
fn a_prefiltered_filter_is_checked_in_its_blur_too() {
    let (folder, vsm) = (tempfile::tempdir().unwrap(), settings("filter=vsm").filter.as_wgsl());
    let head = "fn encode(distance: f32, range: f32) -> vec4f {";
    let line = 1 + vsm.lines().position(|line| line == head).unwrap();
    for (to, words) in [
        (format!("{head} if frame.near > range {{ return vec4(0.0); }}"), "there is no `frame`"),
        (head.replace("range: f32", "range: u32"), head.trim_end_matches(" {")),
    ] {
        let fault = opened(folder.path(), &[("mine.wgsl", &vsm.replace(head, &to))]).1.unwrap_or_default();
        assert!(fault.contains(&format!("mine.wgsl:{line}: ")) && fault.contains(words), "{fault}");
    }
}

#[test]
fn what_does_no_harm_still_draws() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "override grey = 0.2;\n@group(3) @binding(0) var<uniform> unread: f32;\nconst MOST_TAPS = 4;\n  //! Dim.\n";
    let (experiment, fault) = opened(folder.path(), &[("mine.wgsl", &(text.to_owned() + &returning("grey")))]);
    assert_eq!((fault, grey(&experiment)), (None, 51));
    let note = experiment.settings.note().unwrap();
    assert!(note.contains("mine.wgsl:3: ") && note.contains("inspector"), "{note}");
}

#[test]
fn files_beside_a_filter_are_included_once_and_count_as_read() {
    let folder = tempfile::tempdir().unwrap();
    let mine = format!("//!include \"my parts\\a.wgsl\"\r\n//!include b.wgsl\n{}", returning("twice(settings.grey)"));
    let a = "\u{feff}//!include ../b.wgsl\n//!include ../mine.wgsl\n//!include lib/taps.wgsl\nfn twice(x: f32) -> f32 { return TWO * x; }";
    let b = "//!slider grey 0.2 0 1 How light.\nconst TWO = 2.0;";
    let (mut experiment, fault) = opened(folder.path(), &[("mine.wgsl", &mine), ("my parts/a.wgsl", a), ("b.wgsl", b)]);
    assert_eq!((fault, grey(&experiment)), (None, 102));

    let mut inputs = Inputs::default();
    inputs.note_experiment(&experiment);
    assert!(inputs.check(&folder.path().join("b.wgsl"), FileKind::Filter).is_err());

    std::fs::write(folder.path().join("b.wgsl"), b.replace("2.0", "2.0 +")).unwrap();
    assert!(experiment.reload_filters(&shadowlab_scene::Disk).unwrap_err().to_string().contains("b.wgsl:2: "));

    // One that is missing is watched too, so that to write it mends the filter.
    let (mut experiment, _) = opened(folder.path(), &[("mine.wgsl", "//!include later.wgsl")]);
    assert!(experiment.custom_filters().next().unwrap().files().contains(&folder.path().join("later.wgsl")));
}

#[test]
fn includes_have_limits() {
    let folder = tempfile::tempdir().unwrap();
    let half = format!("//!include b.wgsl\n//{}", "x".repeat(600_000));
    let fault = opened(folder.path(), &[("a.wgsl", &half), ("b.wgsl", &half)]).1.unwrap();
    assert!(fault.contains("a.wgsl:1: ") && fault.contains("at most 1 MiB"), "{fault}");

    let chain: Vec<_> = (0..70).map(|at| (format!("{at}.wgsl"), format!("//!include {}.wgsl", at + 1))).collect();
    let chain: Vec<_> = chain.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(opened(folder.path(), &chain).1.unwrap().contains("at most 64 files"));
}

#[test]
fn a_slider_that_is_not_taken_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("//!slider spread 0.2 0 2 How light.\n{}", returning("settings.spread"));
    let spread = |experiment: &Experiment| {
        entries(&experiment.settings).into_iter().find(|entry| entry.path == "filter.spread").unwrap().text
    };
    // The example has a slider of that name, with another default.
    let (experiment, _) = opened(folder.path(), &[("mine.wgsl", &text)]);
    assert_eq!((spread(&experiment), experiment.settings.note()), ("0.2".into(), None));

    for (sliders, value, words) in [
        (r#""spread": 1.5"#, "1.5", None),
        (r#""spred": 1"#, "0.2", Some("The filter has no slider `spred`; did you mean `spread`?")),
        (r#""spread": 7"#, "0.2", Some("The slider `spread` must be a number from 0 to 2, not 7, so it is 0.2.")),
    ] {
        let preset = folder.path().join("mine.ron");
        std::fs::write(&preset, format!(r#"(settings: (filter: Custom(file: "mine.wgsl", sliders: {{{sliders}}})))"#))
            .unwrap();
        let mut experiment = Experiment::load(&preset).unwrap();
        // The window reads the file once more as it begins to watch it.
        experiment.reload_filters(&shadowlab_scene::Disk).unwrap();
        assert_eq!((spread(&experiment).as_str(), experiment.settings.note().as_deref()), (value, words));
    }
}
