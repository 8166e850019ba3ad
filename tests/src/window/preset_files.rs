//! Saving loses nothing: not what the window holds, not a change on disk, and no input.

use std::path::PathBuf;

use shadowlab_lab::{Comparison, Side};

use super::*;

const CONFLICT: &str = "has changed on disk";

impl Window {
    fn open_file(&mut self, path: &Path) {
        self.press(Modifiers::COMMAND, Key::O);
        self.answer(path);
    }

    fn save(&mut self) {
        self.press(Modifiers::COMMAND, Key::S);
    }
}

fn with_preset(data_folder: Option<&Path>, folder: &Path) -> (Window, PathBuf) {
    let path = folder.join("mine.ron");
    on_shapes(QUICK).save(&path).unwrap();
    let mut window = Window::launch(on_shapes(QUICK), host(data_folder), 0.25);
    window.open_file(&path);
    (window, path)
}

fn change_on_disk(path: &Path, assignments: &str) -> Experiment {
    on_shapes(&format!("{QUICK} {assignments}")).save(path).unwrap();
    Experiment::load(path).unwrap()
}

#[test]
fn a_preset_with_no_scene_is_saved_with_all_that_it_and_the_window_hold() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    let aimed = Experiment {
        about: "A note.".into(),
        camera: Some(camera([3.0, 4.0, 5.0], [0.0; 3])),
        versus: Some(Side::from(settings("filter=pcf map.resolution=256"))),
        scene: None,
        ..on_shapes(QUICK)
    };
    aimed.save(&path).unwrap();
    let mut window = Window::open(QUICK, 0.25);
    window.open_file(&path);
    window.press(Modifiers::NONE, Key::B);
    window.choose("Compare", "Off");
    window.save();
    let saved = Experiment { presentation: None, ..Experiment::load(&path).unwrap() };
    assert_eq!(saved, Experiment { views: vec![aimed.camera.unwrap().into()], scene: on_shapes("").scene, ..aimed });
    assert!(window.says("names its scene too") && !window.says("* Unsaved"));

    // A copy of the settings alone does not hold the new view, so that is still to be saved.
    window.press(Modifiers::NONE, Key::F);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.0.get_by_role_and_label(Role::TextInput, "Path").type_text(folder.path().join("copy").to_str().unwrap());
    window.click("Include the scene, camera and lights");
    window.click("Save");
    assert!(Experiment::load(&folder.path().join("copy.ron")).unwrap().camera.is_none() && window.says("* Unsaved"));
}

#[test]
fn a_change_on_disk_is_loaded_if_the_window_has_none_and_otherwise_the_user_chooses() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, path) = with_preset(None, folder.path());
    let theirs = change_on_disk(&path, "bias=none");
    window.wait_for(|app| *app.experiment() == theirs);
    // Saving at once, before the change has been noticed, is no different.
    let theirs = change_on_disk(&path, "bias=constant");
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.wait_for(|app| *app.experiment() == theirs);
    assert_eq!(Experiment::load(&path).unwrap().settings, theirs.settings);

    window.choose("Filter", "PCF");
    let (ours, theirs) = (window.app().experiment().clone(), change_on_disk(&path, "bias=combined"));
    window.save();
    assert!(window.says(CONFLICT) && Experiment::load(&path).unwrap() == theirs && *window.app().experiment() == ours);
    window.click("Load the file");
    assert!(*window.app().experiment() == theirs && !window.says(CONFLICT));
    window.click("Undo");
    assert_eq!(*window.app().experiment(), ours);

    change_on_disk(&path, "bias=none");
    window.wait_until(|window| window.says(CONFLICT));
    window.click("Save over it");
    assert!(Experiment::load(&path).unwrap().settings == ours.settings && !window.says(CONFLICT));
}

#[test]
fn a_half_edited_preset_is_not_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, path) = with_preset(None, folder.path());
    std::fs::write(&path, "(settings: (").unwrap();
    window.wait_until(|window| window.says("mine.ron:1:"));
    window.save();
    assert!(window.says(CONFLICT) && std::fs::read_to_string(&path).unwrap() == "(settings: (");
}

#[test]
fn restored_work_is_not_saved_over_a_change_that_was_made_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("data");
    let (mut window, path) = with_preset(Some(&data), folder.path());
    window.choose("Filter", "PCF");
    drop(window);
    let theirs = change_on_disk(&path, "bias=none");
    let mut window = Window::launch(on_shapes(QUICK), host(Some(&data)), 0.25);
    window.click("Restore");
    window.save();
    assert!(window.says(CONFLICT) && Experiment::load(&path).unwrap() == theirs);
}

#[test]
fn a_colleague_sees_the_same_picture_comparison_and_pixel() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    let mut ours = Window::open("filter=basic projection=cascades map.resolution=256", 0.5);
    ours.choose("Compare", "Wipe");
    ours.choose("Show", "Cascades");
    ours.click_at(ours.0.get_by_label("The scene").rect().lerp_inside([0.3, 0.7]));
    ours.choose("Magnify", "400 %");
    ours.save();
    ours.answer(&path);

    let mut theirs = Window::open(QUICK, 0.25);
    theirs.0.set_size([1500.0, 600.0].into());
    theirs.open_file(&path);
    let [a, b] = [&ours, &theirs].map(|window| window.app().output().unwrap());
    assert!(a.request.shot == b.request.shot && a.request.show == Show::Cascades && b.request.show == Show::Cascades);
    assert!(a.request.pinned.is_some() && a.request.pinned == b.request.pinned && ours.picture() == theirs.picture());
    assert!(theirs.0.query_by_role_and_label(Role::Splitter, "Wipe").is_some() && !theirs.says("* Unsaved"));

    let text = std::fs::read_to_string(&path).unwrap();
    theirs.save();
    let saved = Experiment::load(&path).unwrap();
    assert!(theirs.says("Saved ") && std::fs::read_to_string(&path).unwrap() == text);
    assert!(saved.frame.is_none() && saved.presentation.unwrap().comparison == Some(Comparison::Wipe));
}

#[test]
fn the_window_writes_over_nothing_that_it_has_read() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let obj = "mtllib tree.mtl\nusemtl leaf\nv 0 0 0\nv 0 0 1\nv 1 0 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    std::fs::write(at("tree.obj"), obj).unwrap();
    std::fs::write(at("tree.mtl"), "newmtl leaf\nmap_Kd tree.png\n").unwrap();
    image::RgbaImage::from_pixel(2, 2, [9, 200, 9, 255].into()).save(at("tree.png")).unwrap();
    for link in ["link.ron", "link.html"] {
        std::fs::hard_link(at("tree.obj"), at(link)).unwrap();
    }
    let mut window = Window::open(QUICK, 0.25);
    window.open_file(&at("tree.obj"));
    window.pick(&["File", "Copy as my filter…"]);
    window.answer(&at("mine.wgsl"));
    window.choose("Filter", "PCF");

    for (command, name) in [
        ("Save picture…", "tree.png"),
        ("Save preset as…", "link.ron"),
        ("Save report…", "link.html"),
        ("Copy as my filter…", "mine.wgsl"),
    ] {
        let before = std::fs::read(at(name)).unwrap();
        window.pick(&["File", command]);
        window.answer(&at(name));
        window.click("Replace");
        assert!(window.says("was read as an input") && std::fs::read(at(name)).unwrap() == before, "{name}");
        window.click("Cancel");
    }
}
