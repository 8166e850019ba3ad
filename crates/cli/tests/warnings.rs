//! Whatever a command is given takes effect, or a warning says why not.
#![cfg(test)]

use std::process::Command;

const PRESETS: [(&str, &str); 5] = [
    ("mapped.ron", "(settings: (engine: Bevy(), map: (resolution: 1024), bias: None))"),
    ("metres.ron", "(versus: Settings(bias: Constant(metres: 0.5)), staging: (motion: (period: 3)))"),
    ("combined.ron", "(settings: (bias: Combined(constant: (unit: Metres, metres: 0.5))))"),
    ("lit.ron", "(lights: [(emitter: Point())], frame: (32, 32))"),
    ("garden.ron", r#"(scene: BuiltIn("garden"), camera: (far: 50))"#),
];

fn warnings(folder: &tempfile::TempDir, line: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadowlab"));
    let output = command.args(line.split_whitespace()).current_dir(folder).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{line}: {errors}");
    errors
}

fn with_presets() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    PRESETS.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn what_has_no_effect_is_named_with_its_reason() {
    let folder = with_presets();
    for (flags, expected) in [
        ("--set bias=constant --set bias.metres=0.5", "`bias.metres` has no effect while `bias.unit` is texels"),
        ("--set look.tint=0 --set look.tint-colour=0,1,0", "has no effect while `look.tint` is 0"),
        ("--set filter.taps=1 --set filter=disc", "`filter.taps=1` is undone by a later flag"),
        ("--set map.resolution=512 --set engine=bevy", "`map.resolution` has no effect while `engine` is bevy"),
        ("--set lamps.resolution=256", "there is no light of that kind"),
        ("--preset bevy --set engine.spot.shadow_depth_bias=1", "there is no light of that kind"),
        ("--preset mapped.ron", "mapped.ron: `bias`, `map` have no effect while `engine` is bevy"),
        ("--preset metres.ron", "in side B, `bias.metres` has no effect while `bias.unit` is texels"),
        ("--preset metres.ron", "`motion.period` has no effect while `motion.sun` is still"),
        ("--preset garden.ron", "garden.ron was saved for garden, so this of it is not used: camera"),
        ("--preset lit.ron --sun-size 2", "--sun-size has no effect"),
        ("--time 3", "--time has no effect"),
        ("--set time=3", "nothing in the scene moves"),
        ("--preset lit.ron --set motion.sun=sunset", "there is no light of that kind"),
    ] {
        let said = warnings(&folder, &format!("save shapes {flags} --out a.ron"));
        assert!(said.contains(expected), "{flags}: {said}");
    }
    for (line, expected) in [
        ("compare shapes --preset basic --preset lit.ron --size 32x32 --frames 1", "of lit.ron is not used: lights"),
        ("render lamps --size 32x32 --light 2 --out a.png", "--light has no effect"),
        ("export mapped.ron --set engine.sun.num_cascades=1 --set engine.sun.overlap_proportion=0.1", "is 1"),
    ] {
        let said = warnings(&folder, line);
        assert!(said.contains(expected), "{line}: {said}");
    }
}

#[test]
fn what_takes_effect_is_not_warned_of_and_nor_is_what_a_save_wrote_by_itself() {
    let folder = with_presets();
    for line in [
        "save shapes --set bias=constant --set bias.metres=0.5 --set bias.unit=metres --out a.ron",
        "save a.ron --set map.resolution=256 --set map.resolution=512 --set camera.far=50 --out b.ron",
        "save shapes --preset combined.ron --out a.ron",
        "save walker --preset godot --time 1 --out a.ron",
        "save a.ron --out b.ron",
    ] {
        let said = warnings(&folder, line);
        assert!(said.is_empty(), "{line}: {said}");
    }
    let saved = std::fs::read_to_string(folder.path().join("a.ron")).unwrap();
    std::fs::write(folder.path().join("a.ron"), saved.replace("by_layer: true", "by_layer: false")).unwrap();
    assert!(warnings(&folder, "save a.ron --out b.ron").contains("`savings` has no effect while `engine` is godot"));
}
