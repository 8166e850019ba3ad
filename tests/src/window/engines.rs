//! What the panels say of an engine, and the files of a user's filter.

use shadowlab_scene::{Camera, Lens, Orthographic};

use super::*;

#[test]
fn a_lights_size_is_one_setting_in_two_panels() {
    let lamp = hard_lights()[2];
    let soft = on_shapes("engine=godot engine.lamps.atlas_size=256 engine.point.light_size=0.5");
    let mut window = Window::launch(Experiment { lights: vec![lamp], ..soft }, host(None), 0.25);
    assert!(window.says("Its size is also a setting of Godot"));

    window.0.get_by_role_and_label(Role::SpinButton, "Radius").focus();
    window.0.run_steps(2);
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.0.get_by_role_and_label(Role::SpinButton, "Radius").type_text("0.2");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.app().experiment().settings.engine.light_size(&lamp.emitter), Some(0.2));
    assert_eq!(window.app().output().unwrap().request.shot.lights[0].emitter.size(), 0.2);
}

#[test]
fn a_setting_that_does_nothing_says_so() {
    let camera = Camera { lens: Lens::Orthographic(Orthographic::default()), far: Some(80.0), ..Camera::default() };
    let experiment = Experiment { camera: Some(camera), ..on_shapes("engine=godot engine.sun.size=256") };
    let window = Window::launch(experiment, host(None), 0.25);
    assert!(window.says("Max Distance does nothing") && window.says("far plane, at 80 m"));
}

#[test]
fn a_filter_is_reloaded_when_a_file_that_it_includes_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let [mine, part] = ["mine.wgsl", "part.wgsl"].map(|name| folder.path().join(name));
    let mut window = Window::open(QUICK, 0.25);
    window.pick(&["File", "Copy as my filter…"]);
    window.answer(&mine);
    std::fs::write(&mine, "//!include part.wgsl\nfn visibility(receiver: Receiver) -> f32 { return GREY; }").unwrap();
    window.wait_for(|app| app.filter_fault().is_some_and(|fault| fault.contains("mine.wgsl:1: ")));

    for text in ["const GREY = 0.2;", "const GREY = 0.75;"] {
        let before = window.picture();
        std::fs::write(&part, text).unwrap();
        window.wait_for(|app| app.filter_fault().is_none() && app.is_drawn() && first_picture(app) != before);
    }
}
