//! What the binary may write over, and where its messages go.
#![cfg(test)]

use std::path::Path;
use std::process::{Command, Output, Stdio};

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadowlab"));
    command.args(line.split_whitespace()).current_dir(folder);
    command
}

fn run(folder: &Path, line: &str) -> (Option<i32>, String) {
    let Output { status, stderr, .. } = command(folder, line).output().unwrap();
    (status.code(), String::from_utf8(stderr).unwrap())
}

/// `tree.obj` with its materials and texture, and `mine.ron` with its filter.
fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("tree.obj", "mtllib tree.mtl\nusemtl leaf\nv 0 0 0\nv 0 0 1\nv 1 0 0\nvt 0 0\nf 1/1 2/1 3/1\n"),
        ("tree.mtl", "newmtl leaf\nmap_Kd tree.png\n"),
        ("filter", "//!include lib/taps.wgsl\nfn visibility(receiver: Receiver) -> f32 { return 1.0; }"),
        ("mine.ron", r#"(scene: File("tree.obj"), settings: (filter: Custom(file: "filter")))"#),
        ("plain", "(about: \"A preset whose name has no ending.\")"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    image::RgbaImage::from_pixel(2, 2, [9, 200, 9, 255].into()).save(folder.path().join("tree.png")).unwrap();
    folder
}

fn contents(folder: &Path) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn no_output_replaces_an_input() {
    let folder = project();
    let at = |name: &str| folder.path().join(name);
    std::fs::hard_link(at("tree.mtl"), at("hard.html")).unwrap();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut lines = vec![
        "render tree.obj --out tree.png",
        "render mine.ron --out ./tree.png",
        "render mine.ron --set filter=pcf --out filter",
        "render shapes --preset pcf --preset plain --out plain",
        "compare tree.obj --report hard.html",
        "sweep mine.ron --over map.resolution=256 --report filter",
        "tune mine.ron --out filter",
        "save shapes --set filter=custom --set filter.file=filter --out filter",
    ];
    #[cfg(unix)]
    for (target, link, line) in [
        ("tree.obj", "soft.ron", "save tree.obj --out soft.ron"),
        ("mine.ron", "soft.png", "render mine.ron --out soft.png"),
    ] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
        lines.push(line);
    }
    let before = contents(folder.path());
    for line in lines {
        let (code, errors) = run(folder.path(), &format!("{line} --size 32x32"));
        assert!(code == Some(2) && errors.contains("was read as an input"), "{line}: {errors}");
    }
    let (code, errors) = run(folder.path(), "tune tree.obj --size 32x32 --out both --report ./both");
    assert!(code == Some(2) && errors.contains("two outputs"), "{errors}");
    assert!(contents(folder.path()) == before);
}

#[test]
fn a_preset_is_saved_over_itself_and_its_frame_is_what_is_drawn() {
    let folder = project();
    for line in ["save mine.ron --size 48x20 --set camera.far=77 --out mine.ron", "render mine.ron --out a.png"] {
        assert_eq!(run(folder.path(), line), (Some(0), String::new()), "{line}");
    }
    assert_eq!(image::image_dimensions(folder.path().join("a.png")).unwrap(), (48, 20));
    assert!(std::fs::read_to_string(folder.path().join("mine.ron")).unwrap().contains("far: 77"));
}

#[test]
fn a_closed_pipe_stops_nothing() {
    let folder = project();
    // The missing texture is a warning.
    std::fs::remove_file(folder.path().join("tree.png")).unwrap();
    for (line, code) in [
        ("save tree.obj --out a.ron", 0),
        ("compare tree.obj --size 32x32 --frames 1 --report a.html", 0),
        ("info tree.obj", 0),
        ("settings", 0),
        ("--help", 0),
        ("info missing.obj", 1),
        ("render --nonsense", 2),
    ] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let status = command(folder.path(), line).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(code), "{line}");
    }
    assert!(["a.ron", "a.html"].iter().all(|name| folder.path().join(name).is_file()));
}

#[test]
fn new_settings_saved_over_a_preset_leave_the_rest_of_it() {
    let folder = project();
    let typed =
        "// Why.\n(about: \"Mine.\", scene: BuiltIn(\"shapes\"), versus: Reference, presentation: (show: Error))";
    std::fs::write(folder.path().join("mine.ron"), typed).unwrap();
    assert_eq!(run(folder.path(), "save mine.ron --preset vsm --out mine.ron").0, Some(0));
    let saved = std::fs::read_to_string(folder.path().join("mine.ron")).unwrap();
    for part in ["// Why.", "about: \"Mine.\"", "versus: Reference", "show: Error", "filter: Vsm("] {
        assert!(saved.contains(part), "{part}");
    }
}
