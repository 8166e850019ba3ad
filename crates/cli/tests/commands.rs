//! The binary, run as a script would run it.
#![cfg(test)]

mod support;

use support::{VIEW, json, run};

#[test]
fn a_saved_preset_renders_what_its_flags_did() {
    let folder = tempfile::tempdir().unwrap();
    let flags = format!("{VIEW} --preset vsm --set map.resolution=256");
    for line in [
        format!("render {flags} --show visibility --out a.png"),
        format!("save {flags} --out a.ron"),
        "render a.ron --size 96x64 --show visibility --out b.png".into(),
        format!("render {VIEW} --show reference --out truth.png"),
        format!("render {VIEW} --preset basic --preset pcf --out sheet.png"),
    ] {
        assert_eq!(run(folder.path(), &line).0, 0, "{line}");
    }
    let [a, b, sheet] = ["a.png", "b.png", "sheet.png"].map(|name| image::open(folder.path().join(name)).unwrap());
    assert!(a == b && a.color() == image::ColorType::L8 && a.width() == 96 && sheet.width() > 2 * 96);

    let truth = image::open(folder.path().join("truth.png")).unwrap();
    let flipped = a.as_bytes().iter().zip(truth.as_bytes()).filter(|(a, b)| a.abs_diff(**b) > 127).count();
    // The shadows cover about 300 pixels.
    assert!(flipped < 50, "{flipped}");
}

#[test]
fn json_has_the_documented_fields() {
    let folder = tempfile::tempdir().unwrap();
    let timing = json(folder.path(), &format!("bench {VIEW} --frames 2"));
    assert!(
        ["frame_ms", "shadow_ms", "cpu_ms", "cached_shadow_ms"].iter().all(|field| timing[field].is_f64())
            && timing["adapter"].is_string()
    );
    assert!(timing["shadow_ms_from"] == "frames" || timing["shadow_ms_from"] == "passes");
    assert!(timing["memory_bytes"].as_u64() >= Some((8 << 20) + 96 * 64 * 4) && timing["passes"]["maps"].is_f64());

    let info = json(folder.path(), "info walker");
    assert!(
        info["triangles"].as_u64() > Some(1000)
            && info["bounds"][1][1].as_f64() > Some(1.0)
            && info["warnings"] == serde_json::json!([])
    );

    let trials = json(folder.path(), &format!("compare {VIEW} --preset basic --preset default --frames 1"));
    let part = |name: &str| trials[0][name].as_f64().unwrap();
    assert!(trials[1]["preset"] == "default" && (part("too_dark") + part("too_light") - part("error")).abs() < 1e-9);
    assert_eq!(
        json(folder.path(), &format!("sweep {VIEW} --over map.resolution=256,512 --frames 1"))
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_failure_exits_with_1_and_a_wrong_call_with_2() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bad.ron"), "(settings: (bias: Nome))").unwrap();
    for (line, code, expected) in [
        ("info missing.glb", 1, "missing.glb"),
        ("info gardne", 1, "did you mean `garden`?"),
        ("render shapes --preset bad.ron --out a.png", 1, "bad.ron:1:19"),
        ("render shapes --adapter abacus --out a.png", 1, "no adapter is called `abacus`"),
        ("render shapes --out no/folder/a.png", 1, "its folder does not exist"),
        ("render shapes --set map.depth_range=receivers --out a.png", 1, "flattens casters"),
        ("render shapes --out bad.ron", 2, "should end in .png"),
        ("render shapes --set map.resolution=5 --out a.png", 2, "a power of two"),
        ("render shapes --size 0x5 --out a.png", 2, "WIDTHxHEIGHT"),
        ("render shapes --sun 0,0,0 --out a.png", 2, "cannot be 0,0,0"),
        ("render shapes --fov 500 --out a.png", 2, "from 0.1 to 170"),
    ] {
        let (found, _, errors) = run(folder.path(), line);
        assert!(found == code && errors.contains(expected), "{line}: {found} {errors}");
    }
}

#[test]
fn a_limit_on_the_error_passes_the_defaults_and_fails_each_wrong_shadow() {
    let folder = tempfile::tempdir().unwrap();
    let compare = |flags: &str| run(folder.path(), &format!("compare {VIEW} {flags} --max-error 0.25 --frames 1"));
    assert_eq!(compare("").0, 0);
    for wrong in
        ["--set map.distance=1e-9", "--set bias=none", "--set bias=constant --set bias.unit=metres --set bias.metres=1"]
    {
        let (code, _, errors) = compare(wrong);
        assert!(code == 1 && errors.contains("which is over 0.25 %"), "{wrong}: {code} {errors}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_says_to_use_render() {
    let (code, _, errors) = run(&std::env::temp_dir(), "shapes");
    assert!(code == 1 && errors.contains("shadowlab render"), "{errors}");
}

#[test]
fn export_gives_the_code_for_a_presets_own_lights_and_needs_no_scene() {
    let folder = tempfile::tempdir().unwrap();
    let preset = r#"(settings: (engine: Bevy(size: 512)), scene: File("gone.glb"), lights: [(emitter: Spot())])"#;
    std::fs::write(folder.path().join("mine.ron"), preset).unwrap();
    let (code, out, _) = run(folder.path(), "export mine.ron --set engine.spot.shadow_depth_bias=2");
    assert!(
        code == 0 && out.contains("{ size: 512 }") && out.contains("depth_bias = 2.0;") && !out.contains("PointLight")
    );
    let (code, _, errors) = run(folder.path(), "export pcf");
    assert!(code == 1 && errors.contains("bevy, threejs or godot"), "{errors}");
}

#[test]
fn commands_are_completed_and_misspelt_ones_are_suggested() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run(folder.path(), "completions zsh").1.contains("--budget-ms"));
    for line in ["rendr", "rendr garden --out x.png"] {
        assert!(run(folder.path(), line).2.contains("did you mean `render`?"), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_an_adapter_it_says_what_to_install_in_one_line() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_shadowlab"));
    command.args(["render", "shapes", "--out", "a.png"]).current_dir(&folder).env("WGPU_BACKEND", "metal");
    let errors = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(errors.lines().count() == 1 && errors.contains("mesa-vulkan-drivers"), "{errors}");
}
