//! Whole tasks, as a user goes through them.

use super::*;

#[test]
fn a_lesson_examines_the_side_that_is_clicked_and_leads_to_the_next() {
    let mut window = Window::open(QUICK, 0.5);
    window.click("Lessons");
    window.0.get_by_role_and_label(Role::Button, "Acne").click();
    window.wait_for(App::is_drawn);
    assert!(window.says("Depth map of A") && window.says("A · bias = none"));
    let pane = window.0.get_by_label("The scene").rect();
    window.click_at(pane.lerp_inside([0.3, 0.9]));
    assert!(window.says("Depth map of B") && window.app().output().unwrap().request.settings.bias != Bias::None);
    window.click("Lesson");
    window.click("Next: Peter-panning");
    assert_eq!(window.app().experiment().about, Experiment::named("peter-panning".as_ref()).unwrap().about);
}

#[test]
fn an_engine_shows_its_own_names_for_the_scenes_lights_and_copies_its_code() {
    let mut window = Window::open(QUICK, 0.25);
    assert!(!window.says("Copy code"));
    window.choose("Engine", "three.js");
    assert!(window.says("normalBias") && !window.says("SpotLight") && !window.says("Projection"));
    window.choose("mapSize", "256 texels");
    window.0.get_by_label("Copy code").click();
    window.0.step();
    let copied = format!("{:?}", window.0.output().platform_output.commands);
    assert!(copied.contains("mapSize.set(256, 256)") && !copied.contains("isSpotLight"), "{copied}");
}

#[test]
fn a_filter_is_reported_against_others_on_three_views_and_its_preset_opens_in_another_folder() {
    let [here, there] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let filter = here.path().join("shaders/mine.wgsl");
    std::fs::create_dir(here.path().join("shaders")).unwrap();
    let text = "//!include lib/taps.wgsl\n//!slider one 1 0 2 A.\n//!slider two 1 0 2 B.\n//!slider three 1 0 2 C.
        fn visibility(receiver: Receiver) -> f32 { return settings.three * lit_nearest(receiver, vec2(0.0)); }";
    std::fs::write(&filter, text).unwrap();
    let mut experiment = on_shapes(&format!("{QUICK} filter=custom filter.file={} filter.three=0.5", filter.display()));
    experiment.views = [5.0, -5.0].map(|x| camera([x, 5.0, 5.0], [0.0; 3]).into()).into();
    let mut window = Window::launch(experiment, host(None), 0.25);
    let dimmed = window.picture();
    window.click("Reset three");
    assert!(window.picture() != dimmed && !window.says("Reset one"));

    window.press(Modifiers::COMMAND, Key::R);
    for label in ["Compare with PCF", "Compare with EVSM", "Save"] {
        window.click(label);
    }
    let report = std::fs::read_to_string(here.path().join("shaders/shadows.html")).unwrap();
    assert!(["3 views", "1. My filter", "2. PCF", "3. EVSM"].iter().all(|part| report.contains(part)));
    assert!(report.contains("<h2>View 3") && report.contains("mine.wgsl") && !report.contains("shaders"));

    window.press(Modifiers::COMMAND, Key::S);
    window.answer(&here.path().join("mine.ron"));
    assert!(window.says("send mine.wgsl with it"));
    for file in [filter, here.path().join("mine.ron")] {
        std::fs::rename(&file, there.path().join(file.file_name().unwrap())).unwrap();
    }
    let sent = Window::launch(Experiment::load(&there.path().join("mine.ron")).unwrap(), host(None), 0.25);
    assert!(sent.picture() == window.picture() && sent.app().experiment().views.len() == 2);
}

#[test]
fn a_leak_is_traced_to_its_light_and_its_wall() {
    let leaky = Experiment { versus: None, ..Experiment::named("lamp-near-plane".as_ref()).unwrap() };
    let lights = [vec![sun(20.0, -5.0, 0.0)], built_in("partition").lights].concat();
    let mut window = Window::launch(Experiment { lights, ..leaky }, host(None), 0.5);
    assert_eq!(window.app().output().unwrap().request.light, 0);
    let pane = window.0.get_by_label("The scene").rect();
    window.click_at(pane.lerp_inside([0.62, 0.6]));
    window.wait_for(App::is_settled);
    window.click("Inspect Point 1");
    window.wait_for(App::is_settled);
    assert!(window.says("in front of the map's near plane") && window.says("Shadowed by Object"));
}
