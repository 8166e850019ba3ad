//! A scene that lies on its side.

use shadowlab_scene::Up;

use super::*;

#[test]
fn one_click_stands_a_z_up_file_upright() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.obj");
    let ground_and_sail = "v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\nv 0 0 0\nv 3 0 0\nv 0 0 5\nf 5 6 7";
    std::fs::write(&path, ground_and_sail).unwrap();
    let opened = Experiment { scene: Some(SceneSource::File(path)), ..experiment(QUICK) };
    let mut window = Window::launch(opened, host(None), 0.5);
    assert!(window.says("lie on its side") && window.app().experiment().edits.up == Up::Y);
    window.click("Stand it upright");
    assert!(!window.says("lie on its side") && !window.says("has no floor"));
    assert_eq!(window.app().experiment().load_scene().unwrap().bounds().max.y, 5.0);
}
