//! The list of lights, and the overrides of one.

use shadowlab_renderer::Settings;
use shadowlab_scene::{Bulb, Emitter, Light, LightName};
use shadowlab_settings::{Entry, entries};

use super::*;

/// A sun, and a row of lamps of which all but the first two are out of sight.
fn with_lamps(count: usize) -> Window {
    let lamp = |number: usize| {
        let place = if number <= 2 { [2.0 * number as f64 - 3.0, 3.0, 1.0] } else { [number as f64, 3.0, 900.0] };
        let bulb = Bulb { position: place.into(), radius: 0.0, range: 8.0, unranged: false };
        Light { name: LightName::new(&format!("Lamp {number}")), ..Emitter::Point(bulb).into() }
    };
    let mut experiment = on_shapes(&format!("{QUICK} lamps.sizing=fixed lamps.resolution=64"));
    experiment.lights.extend((1..=count).map(lamp));
    experiment.frame = Some([96, 64].into());
    let mut window = Window::launch(experiment, host(None), 1.0);
    window.click("List the lights");
    window
}

impl Window {
    fn bytes_of_light(&self, light: usize) -> u64 {
        self.app().output().unwrap().figures.lights[light].memory_bytes.unwrap()
    }

    fn listed(&self) -> Vec<String> {
        let rows = self.0.query_all_by_label_contains("Choose ");
        rows.map(|row| egui_kittest::kittest::NodeT::accesskit_node(&row).label().unwrap().replace("Choose ", ""))
            .collect()
    }
}

#[test]
fn one_sun_has_no_list() {
    let window = Window::open(QUICK, 1.0);
    assert!(!window.says("List the lights") && !window.says("Chosen light"));
    assert_eq!(window.0.query_all_by_label("Lights").count(), 1, "the section of the panel, and no tab");
}

#[test]
fn a_light_is_overridden_in_the_list_and_reset() {
    let mut window = with_lamps(2);
    let (start, bytes) = (window.app().experiment().clone(), window.bytes_of_light(2));
    window.click("Choose Lamp 2");
    window.0.get_all_by_role_and_label(Role::ComboBox, "Resolution").last().unwrap().click();
    window.0.run_steps(3);
    window.click("128 texels");
    let own = window.app().experiment().settings.lights.of(LightName::new("Lamp 2")).cloned().unwrap();
    assert_eq!(own.iter().collect::<Vec<_>>(), [("lamps.resolution", "128")]);
    assert_eq!(window.bytes_of_light(2) - bytes, 6 * 4 * (128 * 128 - 64 * 64));

    window.click("Reset Resolution");
    assert_eq!(*window.app().experiment(), start);
}

#[test]
fn solo_changes_the_picture_and_not_the_experiment_and_a_light_can_be_off_or_cast_nothing() {
    let mut window = with_lamps(2);
    let (start, all) = (window.app().experiment().clone(), window.picture());
    window.click("Solo: Lamp 1");
    let solo = window.picture();
    assert!(solo != all && *window.app().experiment() == start);
    window.click("End solo");
    assert!(window.picture() == all);

    window.click("On: Sun");
    window.click("On: Lamp 2");
    assert!(window.picture() == solo);
    window.click("Casts: Lamp 1");
    assert!(window.picture() != solo && window.bytes_of_light(0) == 0);
    window.click("On: Lamp 1");
    assert!(window.says("at least one light must be on"));
}

#[test]
fn a_long_list_is_sorted_and_searched_and_only_its_rows_in_sight_are_laid_out() {
    let mut window = with_lamps(40);
    assert!(window.listed().len() < 15 && window.listed()[..2] == ["Sun", "Lamp 1"]);
    window.click("Sort by Name");
    window.click("Sort by Name");
    assert_eq!(window.listed()[..3], ["Sun", "Lamp 40", "Lamp 39"]);
    window.type_into("Search the lights", "p 2?");
    assert_eq!(window.listed()[..2], ["Lamp 29", "Lamp 28"]);
    window.pick(&["10 of 41 lights…", "Stop these casting"]);
    assert_eq!(window.app().experiment().settings.lights.iter().count(), 10);
}

#[test]
fn every_choice_among_the_settings_has_a_control() {
    let is_choice = |entry: &Entry| !entry.path.contains('.');
    for entry in entries(&Settings::default()).into_iter().filter(is_choice).filter(|entry| entry.path != "engine") {
        let mut window = Window::open(QUICK, 0.25);
        window.type_into("Search the settings", entry.info.label);
        assert!(window.0.query_all_by_role_and_label(Role::ComboBox, entry.info.label).count() > 0, "{}", entry.path);
    }
}
