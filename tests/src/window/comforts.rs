//! Search, reset, saved views, and what is remembered.

use std::collections::HashMap;

use egui_kittest::kittest::NodeT;

use super::*;

#[test]
fn a_search_finds_advanced_settings_and_those_of_other_options() {
    let mut window = Window::open(QUICK, 0.5);
    assert!(!window.says("Cull by layer"));
    window.type_into("Search the settings", "cull");
    assert!(window.says("Cull by layer") && !window.says("Resolution"));
    window.click("Clear the search");
    window.type_into("Search the settings", "Bleed reduction");
    window.click("Switch to VSM");
    assert!(window.says("Bleed reduction") && matches!(window.app().experiment().settings.filter, Filter::Vsm(_)));
    window.type_into("Search the settings", " zzz");
    assert!(window.says("No setting has those words"));
}

#[test]
fn one_setting_is_reset_to_the_default_of_its_place() {
    let mut window = Window::open(&format!("{QUICK} bias=combined bias.slope.factor=3 bias.constant.texels=7"), 0.5);
    assert!(!window.says("Reset Offset"));
    window.click("Reset Factor");
    assert_eq!(window.app().experiment().settings, settings(&format!("{QUICK} bias=combined bias.constant.texels=7")));
    window.click("Reset Bias");
    assert_eq!(window.app().experiment().settings, settings(QUICK));
}

#[test]
fn keys_save_views_and_go_back_to_them() {
    let mut window = Window::open(QUICK, 0.5);
    let first = window.picture();
    window.press(Modifiers::NONE, Key::F);
    let framed = window.picture();
    window.press(Modifiers::NONE, Key::B);
    window.press(Modifiers::NONE, Key::Home);
    assert!(framed != first && window.picture() == first);
    window.press(Modifiers::NONE, Key::Num1);
    assert!(window.picture() == framed);
    window.press(Modifiers::NONE, Key::F1);
    assert!(window.says("Frame everything") && window.says("Go to a saved view"));
    window.press(Modifiers::NONE, Key::Escape);
    window.click("File");
    assert!(!window.says("Go to a saved view") && window.says("Open recent"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.says("Open recent"));
}

#[derive(Default)]
struct Memory(HashMap<String, String>);

impl eframe::Storage for Memory {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

#[test]
fn recent_files_and_the_tab_are_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&format!("{QUICK} bias=none"), 0.5);
    window.press(Modifiers::COMMAND, Key::S);
    window.answer(&folder.path().join("mine.ron"));
    window.click("Objects");
    let memory = Box::leak(Box::<Memory>::default());
    eframe::App::save(window.0.state_mut(), memory);

    let mut window = Window(Harness::builder().with_size([1000.0, 700.0]).build_eframe(|context| {
        context.storage = Some(memory);
        App::new(context, Launch { experiment: on_shapes(QUICK), ..Launch::default() }, host(None))
    }));
    window.wait_for(App::is_drawn);
    assert!(window.says("Search the objects"));
    window.pick(&["File", "Open recent", "mine.ron"]);
    assert_eq!(window.app().experiment().settings.bias, Bias::None);
}

#[test]
fn every_control_has_a_name_for_screen_readers() {
    let mut window = Window::open(&format!("{QUICK} bias=combined fog=distance motion.period=9"), 0.5);
    window.0.set_size([1000.0, 2400.0].into());
    for label in
        ["Camera", "Scene and picture", "Temporal filtering", "More: Projection", "More: Light", "More: Camera"]
    {
        window.click(label);
    }
    for tab in ["Objects", "A / B", "Motion", "Sweep and tune", "Error"] {
        window.click(tab);
        for role in [Role::Button, Role::CheckBox, Role::ComboBox, Role::Slider, Role::SpinButton, Role::TextInput] {
            for control in window.0.query_all_by_role(role) {
                assert!(control.accesskit_node().label().is_some_and(|label| label.len() >= 2), "{control:?}");
            }
        }
    }
}
