//! Presets and `--set` values as people save and type them, and that whatever is saved opens again.

use std::path::Path;

use shadowlab_lab::{Experiment, Result, SceneSource};

use crate::support::*;

const CLEAN: &str = r#"// Mine
(about: "2.0 \"auto\" é", settings: (map: (resolution: 2048)), edits: (ground: true), scene: File("art/new/tree.glb"),
 camera: (eye: (-1, 2, 3), far: None))"#;

/// What the bytes give as a file, with paths from its folder.
fn load(bytes: impl AsRef<[u8]>) -> Result<Experiment> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().canonicalize().unwrap();
    std::fs::write(folder.join("mine.ron"), bytes).unwrap();
    let mut experiment = Experiment::load(&folder.join("mine.ron"))?;
    if let Some(SceneSource::File(path)) = &mut experiment.scene {
        *path = path.strip_prefix(&folder).unwrap().into();
    }
    Ok(experiment)
}

#[test]
fn a_preset_is_the_same_in_any_unicode_and_with_any_line_ending() {
    let clean = load(CLEAN).unwrap();
    assert_eq!(clean.about, "2.0 \"auto\" é");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(order).collect();
        assert_eq!(load(bytes).unwrap(), clean);
    }
    assert_eq!(load(CLEAN.replace('\n', "\r") + "\x1a").unwrap(), clean);
    assert_eq!(load([b"// \xe9t\xe9\n", CLEAN.as_bytes()].concat()).unwrap(), clean);
}

#[test]
fn what_can_mean_only_one_thing_opens() {
    for (clean, typed) in [
        ("2048", "2048.0"),
        ("2048", "2.048e3"),
        ("None", "auto"),
        ("true", "True"),
        ("-1", "−1"),
        ("map: ", "map:\u{a0}"),
        ("art/new/tree", r"art\new\tree"),
        ("art/new/tree", r"art\\new\\tree"),
        ("\"art/new/tree.glb\"", r#"/* a "quote /* */ */ r"art\new\tree.glb""#),
    ] {
        assert_eq!(load(CLEAN.replace(clean, typed)).unwrap(), load(CLEAN).unwrap(), "{typed}");
    }
}

#[test]
fn a_mistake_is_told_what_to_type() {
    for (text, fix) in [
        ("(settings: (filter: Basic))", "like `Basic()`"),
        ("(staging: (fog: Off()))", "`Off` has no settings"),
        ("(settings: (filter: \"Pcf\"))", "remove the quotes"),
        ("(settings: (filter: normal-offset))", "like `NormalOffset`"),
        ("(settings: (map = ()))", "`:` after a name, not `=`"),
        ("(settings: (map: 512))", "`map: (name: value)`"),
        ("(settings: (map: (resolution: \"512\")))", "remove the quotes"),
        ("(settings: (map: (resolution: 512.5)))", "`resolution` must be a whole number"),
        ("(settings: (map: (resolution: -512)))", "`resolution` must be a whole number"),
        ("(settings: (map: (resolution: auto)))", "`resolution` must be a whole number"),
        ("(map.resolution: 512)", "`settings: (map: (resolution: 512))`"),
        ("(staging: (time: 0,5))", "decimal point"),
        ("(staging: (time: 0.5 s))", "no unit"),
        ("(staging: (time: 1\n fog: Off))", "2:2: write `,` before `fog`"),
        ("(staging: (time: 1.0;))", "not `;`"),
        ("(staging: (time: 1,,))", "`,` too many"),
        ("(camera: (eye: [1, 2, 3]))", "round brackets, like `(0, 1.5, 10)`"),
        ("(camera: (far: Automatic))", "write `auto`"),
        ("(camera: (eye: (1 2 3)))", "`,` between values"),
        ("(camera: (eye: (0,5, 2, 3)))", "written `0.5`"),
        ("(scene: \"a.glb\")", "`scene: File("),
        ("(scene: garden)", "`scene: BuiltIn("),
        ("(scene: File(a.glb))", "in double quotes"),
        ("(about: “a”)", "straight double quotes"),
        ("(about: \"C:\\art\")", r"as `\\`"),
        ("(about: \"a)", "no closing"),
        ("(about: \"a\", about: \"b\")", "given twice"),
        ("(edits: (hidden: \"a\"))", "`hidden: [...]`"),
        ("(edits: (ground: yes))", "`ground: true`"),
        ("(versus: (filter: Pcf()))", "`versus: Settings("),
        ("{\"settings\": {}}", "not JSON"),
        ("# Mine\n()", "starts with `//`"),
        ("(\n# Mine\n)", "starts with `//`"),
        ("\n", "it is empty"),
        ("settings: (map: ())", "a preset is in round brackets"),
        ("(settings: (map: ())", "ends before its last `)`"),
        ("(settings: (map: ())))", "`)` too many"),
        ("(\0)\0", "save it as UTF-8"),
    ] {
        let message = load(text).unwrap_err().to_string();
        assert!(message.contains(fix), "{text}: {message}");
    }
    assert!(load(b"(about: \"\xe9t\xe9\")").unwrap_err().to_string().contains("save it as UTF-8"));
}

#[test]
fn set_takes_a_value_as_a_preset_or_the_window_shows_it() {
    for (path, clean, typed) in [
        ("map.resolution", "512", &["512.0", "5.12e2", "\"512\"", "512 texels"][..]),
        ("filter", "pcf", &["Pcf()", "'PCF'"]),
        ("ground", "true", &["True", "on", "YES", "1"]),
        ("time", "-1.5", &["−1.5", "-1.5s", "-1,5"]),
        ("lamps.far", "auto", &["None", "Automatic"]),
        ("look.tint_colour", "1,0.5,0", &["(1, 0.5, 0)", "[1,0.5,0]", "1 0.5 0"]),
        ("hidden", "a b,c", &["[\"a b\", \"c\"]"]),
    ] {
        let with = |text| {
            let mut experiment = experiment("lamps.far=3");
            experiment.set(path, text).map(|()| experiment).unwrap()
        };
        typed.iter().for_each(|typed| assert_eq!(with(typed), with(clean), "{typed}"));
    }
    for (path, typed) in [("time", "1,500"), ("time", "5 ms"), ("map.resolution", "512.5"), ("filter", "Pcf(width: 3)")]
    {
        assert!(Experiment::default().set(path, typed).is_err(), "{typed}");
    }
}

fn showing(scene: &Path) -> Experiment {
    Experiment { scene: Some(SceneSource::File(scene.into())), ..Experiment::default() }
}

#[cfg(unix)]
#[test]
fn a_scene_of_any_name_is_found_again_from_a_preset_of_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().canonicalize().unwrap();
    for name in [r"a\b.glb", r"a\new.glb", "it's \"b\".glb", " e\u{301} .glb", "C:b.glb"] {
        std::fs::write(folder.join(name), "").unwrap();
        for preset in ["mine.ron", "mine"].map(|preset| folder.join(preset)) {
            showing(&folder.join(name)).save(&preset).unwrap();
            assert_eq!(Experiment::opening(&preset).unwrap(), showing(&folder.join(name)));
        }
    }
}

#[test]
fn what_would_not_open_again_is_not_saved_and_the_old_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let (path, view) = (folder.path().join("mine.ron"), camera([1.0; 3], [0.0; 3]));
    std::fs::write(&path, "()").unwrap();
    let mut unsavable = vec![
        (Experiment { about: "a".repeat(1 << 20), ..Experiment::default() }, "shorten its note"),
        (Experiment { views: vec![view.into(); 9000], ..Experiment::default() }, "at most 1 MiB"),
        (Experiment { camera: Some(camera([f64::NAN; 3], [0.0; 3])), ..Experiment::default() }, "`eye` must be"),
        (Experiment { lights: vec![sun(0.0, 45.0, 0.5); 4097], ..Experiment::default() }, "its lists of lights"),
        (showing(&folder.path().join("a\tb.glb")), "rename"),
    ];
    #[cfg(unix)]
    unsavable
        .push((showing(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\xe4.glb").as_ref()), "rename"));
    for (experiment, cause) in unsavable.drain(..) {
        let message = experiment.save(&path).unwrap_err().to_string();
        assert!(message.contains("not saved") && message.contains(cause), "{message}");
        assert_eq!(std::fs::read(&path).unwrap(), b"()");
    }
}
