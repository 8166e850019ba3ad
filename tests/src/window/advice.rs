//! Advice in the Error tab.

use shadowlab_lab::live::Advising;

use super::*;

impl Window {
    /// The error that the first advice promises.
    fn wait_for_advice(&mut self) -> f64 {
        self.wait_for(|app| app.is_settled() && matches!(app.output().unwrap().advice, Advising::Done(_)));
        let Advising::Done(advice) = &self.app().output().unwrap().advice else { unreachable!() };
        advice.suggestions[0].error
    }
}

#[test]
fn advice_comes_by_itself_and_its_button_gives_what_it_promised_and_can_be_undone() {
    let bad = "engine=godot engine.sun.size=1024 engine.sun.max_distance=7";
    let mut window = Window::launch(Experiment { frame: Some(SIZE), ..on_shapes(bad) }, host(None), 0.5);
    let (promised, before) = (window.wait_for_advice(), window.error());
    assert!(window.says("from a short range") && window.says("Raise Max Distance from 7 m"));

    window.click("Apply advice 1");
    window.wait_for(App::is_settled);
    assert!(
        promised < 0.5 * before && (window.error() - promised).abs() < 1e-6,
        "{before} {promised} {}",
        window.error()
    );
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.app().experiment().settings, settings(bad));
}

#[test]
fn a_view_of_the_sky_shows_no_error() {
    let sky =
        Experiment { frame: Some(SIZE), camera: Some(camera([0.0, 9.0, 0.0], [0.0, 20.0, 1.0])), ..on_shapes(QUICK) };
    let mut window = Window::launch(sky, host(None), 0.5);
    window.wait_for(App::is_settled);
    assert!(window.says("Nothing in view faces this light") && !window.says("0.00 %"));
}
