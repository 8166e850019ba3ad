//! The user's own files, and unsaved work.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui;

use super::*;
use crate::edits::flags;

fn row_of_flags(folder: &Path, count: u32) -> PathBuf {
    let flag = |at: u32| (format!("Flag {at}"), [f64::from(at % 400) * 1.5, 0.0, f64::from(at / 400) * -1.5]);
    flags(folder, &(0..count).map(flag).collect::<Vec<_>>())
}

fn showing(scene: &Path) -> Window {
    Window::launch(Experiment { scene: Some(SceneSource::File(scene.into())), ..experiment(QUICK) }, host(None), 0.5)
}

#[test]
fn a_scene_follows_its_file_and_outlasts_a_broken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = row_of_flags(folder.path(), 2);
    let mut window = showing(&path);
    window.click("Add point");
    let (before, shot) = (window.picture(), window.app().output().unwrap().request.shot.clone());

    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    window.wait_until(|window| window.says("The scene stays as it was"));
    assert!(window.says("flags.gltf: ") && window.picture() == before);

    flags(folder.path(), &[("Near".into(), [0.5, 0.0, 0.0]), ("Far".into(), [90.0, 0.0, 0.0])]);
    window.wait_until(|window| window.says("Reloaded flags.gltf") && window.app().is_drawn());
    assert!(window.picture() != before && window.app().output().unwrap().request.shot == shot);
    assert_eq!(window.app().experiment().settings, settings(QUICK));
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

impl Window {
    fn drop_files(&mut self, paths: &[&Path]) {
        for path in paths {
            self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        }
        self.wait_for(App::is_drawn);
    }

    fn quit(mut self) {
        eframe::App::on_exit(self.0.state_mut());
    }
}

#[test]
fn a_dropped_scene_opens_and_a_bad_one_leaves_it_open() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut window) = (row_of_flags(folder.path(), 2), Window::open(QUICK, 0.5));
    window.drop_files(&[&path.with_extension("bin"), &path]);
    let (opened, picture) = (window.app().experiment().clone(), window.picture());
    assert!(opened.scene == Some(SceneSource::File(path.clone())) && opened.settings == settings(QUICK));

    let good = std::fs::read_to_string(&path).unwrap();
    for (name, text) in [
        ("short.gltf", &good[..60]),
        ("index.gltf", &good.replace(r#""mesh":0"#, r#""mesh":7"#)),
        ("cycle.gltf", &good.replace(r#""mesh":0"#, r#""children":[0,1]"#)),
        ("billions.gltf", &good.replace(r#""count":3"#, r#""count":3000000000"#)),
        ("nan.obj", "v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("pointer.glb", "version https://git-lfs.github.com/spec/v1\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
        window.drop_files(&[&folder.path().join(name)]);
        assert!(
            window.says(&format!("{name}: ")) && *window.app().experiment() == opened && window.picture() == picture,
            "{name}"
        );
    }
    window.choose("Filter", "PCF");
    assert_eq!(window.app().output().unwrap().request.settings.filter.option().label, "PCF");
}

#[test]
fn a_ground_is_offered_and_objects_are_switched_from_a_pixel_and_all_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = showing(&row_of_flags(folder.path(), 3));
    let mut pictures = vec![window.picture()];
    window.click("Add a ground");
    assert!(!window.says("has no floor"));
    pictures.push(window.picture());

    let (pane, shot) = (window.0.get_by_label("The scene").rect(), window.app().output().unwrap().request.shot.clone());
    let bounds = window.app().experiment().load_scene().unwrap().loose_bounds();
    let flag = shot.clip_from_world(&bounds).project_point3([1.8, 0.3, 0.0].into()).as_vec3();
    window.click_at(pane.lerp_inside([0.5 + flag.x / 2.0, 0.5 - flag.y / 2.0]));
    window.pick(&["On Flag 1", "Casts: Flag 1"]);
    pictures.push(window.picture());
    window.pick(&["On Flag 1", "Shown: Flag 1"]);
    assert_eq!(window.app().experiment().edits.hidden, ["Flag 1"]);
    for earlier in pictures.iter().rev() {
        assert!(window.picture() != *earlier);
        window.click("Undo");
        assert!(window.picture() == *earlier);
    }

    window.click("Objects");
    window.type_into("Search the objects", "flag");
    window.click("Hide these");
    assert!(window.says("would hide every object") && window.app().experiment().edits.is_empty());
    window.click("Redo");
    assert!(window.app().experiment().edits.ground);
}

#[test]
fn a_list_of_100_000_objects_lays_out_only_those_in_sight() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = showing(&row_of_flags(folder.path(), 100_000));
    window.click("Objects");
    assert!(window.says("100000 of 100000") && window.0.query_all_by_label_contains("Shown: ").count() < 20);
    window.type_into("Search the objects", "g 9999");
    assert!(window.says("11 of 100000"));
    window.click("Shown: Flag 99990");
    window.click("Stop these casting");
    let scene = window.app().experiment().load_scene().unwrap();
    assert_eq!((scene.instances.len(), scene.non_casting.len()), (99_999, 10));
}

const OFFER: &str = "unsaved work from last time";

#[test]
fn unsaved_work_outlives_its_window_and_no_other_window_takes_it_before() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Window::launch(on_shapes(QUICK), host(Some(folder.path())), 0.5);
    let mut first = start();
    assert!(!first.says("* Unsaved"));
    first.choose("Bias", "None");
    let mut second = start();
    assert!(first.says("* Unsaved") && !second.says(OFFER));
    second.choose("Bias", "Constant");
    let works = [&first, &second].map(|window| window.app().experiment().clone());

    // Dropping a window without quitting it is a crash.
    drop(first);
    let (mut third, fourth) = (start(), start());
    assert!(third.says(OFFER) && !fourth.says(OFFER));
    third.click("Restore");
    assert!(*third.app().experiment() == works[0] && third.says("* Unsaved"));
    fourth.quit();

    drop(second);
    let mut fifth = start();
    fifth.click("Keep for later");
    fifth.quit();
    let mut sixth = start();
    assert!(!sixth.says(OFFER));
    sixth.pick(&["File", "Unsaved work", "shapes, "]);
    assert_eq!(*sixth.app().experiment(), works[1]);
    sixth.quit();

    drop(third);
    start().click("Discard");
    assert!(!start().says(OFFER));
}

#[test]
fn changes_to_a_preset_outlast_quitting_and_are_saved_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (preset, data) = (folder.path().join("mine.ron"), folder.path().join("data"));
    let start = || Window::launch(on_shapes(QUICK), host(Some(&data)), 0.5);
    let mut window = start();
    window.press(Modifiers::COMMAND, Key::S);
    window.answer(&preset);
    window.choose("Bias", "None");
    window.quit();
    assert_ne!(Experiment::load(&preset).unwrap().settings.bias, Bias::None);

    let mut window = start();
    window.click("Restore");
    window.press(Modifiers::COMMAND, Key::S);
    assert!(Experiment::load(&preset).unwrap().settings.bias == Bias::None && !window.says("* Unsaved"));
    assert_eq!(std::fs::read_dir(data.join("unsaved")).unwrap().count(), 0);
}

#[test]
fn a_data_folder_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut window = Window::launch(on_shapes(QUICK), host(Some(file.path())), 0.5);
    window.choose("Bias", "None");
    assert!(window.says("cannot be kept safe") && window.app().experiment().settings.bias == Bias::None);
}
