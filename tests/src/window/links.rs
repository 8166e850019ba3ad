//! Sending the window's work as a link, and editing a filter in it.

use shadowlab_lab::Link;

use super::*;

const HALF_LIT: &str = "fn visibility(receiver: Receiver) -> f32 { return 0.5; }";

impl Window {
    fn copied_link(&mut self) -> String {
        self.0.get_by_role_and_label(Role::Button, "File").click();
        self.0.run_steps(3);
        self.0.get_by_label_contains("Copy link").click();
        self.wait_for(App::is_drawn);
        self.app().fragment().unwrap().into()
    }

    fn follow(&mut self, link: &str) {
        self.press(Modifiers::COMMAND, Key::O);
        self.answer(format!("https://example.org/{link}").as_ref());
    }

    fn retype_filter(&mut self, code: &str) {
        self.0.get_by_label("The filter's code").focus();
        self.press(Modifiers::NONE, Key::End);
        self.press(Modifiers::COMMAND, Key::A);
        self.0.get_by_label("The filter's code").type_text(code);
        self.wait_for(App::is_drawn);
    }
}

#[test]
fn a_link_shows_what_its_sender_saw_and_stops_standing_for_the_window_once_that_changes() {
    let mut sender = Window::launch(Experiment { frame: Some(SIZE), ..on_shapes(QUICK) }, host(None), 0.25);
    sender.choose("Show", "Cascades");
    let link = sender.copied_link();
    let mut reader = Window::open("map.resolution=256", 0.25);
    reader.follow(&link);
    assert!(reader.picture() == sender.picture() && reader.app().fragment() == Some(&link));
    reader.choose("Bias", "None");
    assert_eq!(reader.app().fragment(), Some(""));
    reader.follow(&link[..link.len() / 2]);
    assert!(reader.says("cut short") && reader.app().experiment().settings.bias == Bias::None);
}

#[test]
fn a_link_to_a_scene_file_waits_until_the_user_opens_that_file() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("floor.obj");
    std::fs::write(&scene, "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n").unwrap();
    let sent =
        Experiment { scene: Some(SceneSource::File(scene.clone())), ..experiment("filter=esm map.resolution=256") };
    let link = Link::fragment_of(&sent).unwrap();

    let mut reader = Window::open(QUICK, 0.25);
    reader.follow(&link);
    assert!(reader.says("This link is for floor.obj") && *reader.app().experiment() == on_shapes(QUICK));
    reader.click("Use its settings on this scene");
    assert_eq!(*reader.app().experiment(), on_shapes(QUICK).with_settings(&sent.settings));
    reader.follow(&link);
    let whole = std::fs::read(&scene).unwrap();
    for content in [Vec::new(), whole] {
        std::fs::write(&scene, content).unwrap();
        reader.click("Open the file…");
        reader.answer(&scene);
    }
    assert!(*reader.app().experiment() == sent && !reader.says("This link is for"));
}

#[test]
fn a_filter_is_edited_in_the_window_and_runs_from_a_link_only_by_consent() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.wgsl");
    let mut sender = Window::launch(Experiment { frame: Some(SIZE), ..on_shapes(QUICK) }, host(None), 0.25);
    let before = sender.picture();
    sender.pick(&["File", "Edit my filter"]);
    sender.answer(&path);
    sender.retype_filter(&HALF_LIT.replace("0.5", "nonsense"));
    assert!(sender.app().filter_fault().is_none(), "nothing runs before it is saved");
    sender.press(Modifiers::COMMAND, Key::Enter);
    assert!(sender.says("mine.wgsl:1:") && sender.picture() == before);
    sender.retype_filter(HALF_LIT);
    sender.press(Modifiers::COMMAND, Key::S);
    assert!(
        sender.picture() != before
            && std::fs::read_to_string(&path).unwrap() == HALF_LIT
            && !sender.says("Save the preset")
    );

    // What another editor saves is never lost unawares, and nor is what was typed.
    sender.retype_filter("// To do");
    std::fs::write(&path, format!("{HALF_LIT} // Half")).unwrap();
    sender.wait_until(|window| window.says("has changed since you began"));
    assert_eq!(sender.0.get_by_label("The filter's code").value().unwrap(), "// To do");

    let link = sender.copied_link();
    let mut reader = Window::launch(on_shapes(QUICK), host(Some(&folder.path().join("data"))), 0.25);
    for (answer, runs) in [("Cancel", false), ("Open without it", false), ("Run this code", true)] {
        reader.follow(&link);
        assert!(reader.says("return 0.5;") && !matches!(reader.app().experiment().settings.filter, Filter::Custom(_)));
        reader.click(answer);
        assert_eq!(reader.picture() == sender.picture(), runs, "{answer}");
    }
}
