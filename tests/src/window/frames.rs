//! The game's frame: no layout changes a figure, and the picture can be magnified.

use eframe::egui::{Rect, vec2};
use glam::UVec2;
use pollster::FutureExt;
use shadowlab_lab::study::Study;
use shadowlab_lab::units::percent;

use super::*;

const FRAME: UVec2 = UVec2::new(320, 180);
const BEVY: &str = "engine=bevy engine.size=256";

fn framed(assignments: &str, frame: UVec2, scale: f32) -> Window {
    Window::launch(Experiment { frame: Some(frame), ..on_shapes(assignments) }, host(None), scale)
}

fn compared_error(experiment: &Experiment) -> f64 {
    let mut bench = Workbench::new(gpu(), built_in("shapes").into()).block_on().unwrap();
    let mut study = Study::new(&mut bench, experiment, experiment.size(), Progress::IGNORED).block_on().unwrap();
    study.frames = 1;
    study.compare(&[(String::new(), experiment.settings.clone())], Progress::IGNORED).block_on().unwrap()[0].score.error
}

impl Window {
    fn size(&self) -> UVec2 {
        self.app().output().unwrap().request.shot.size
    }

    pub(super) fn error(&mut self) -> f64 {
        self.wait_for(|app| app.is_drawn() && app.output().unwrap().truth_progress == 1.0);
        self.app().output().unwrap().figures.score.unwrap().error
    }

    fn pane(&self) -> Rect {
        self.0.get_by_label("The scene").rect()
    }

    fn resize(&mut self, size: [f32; 2]) {
        self.0.set_size(size.into());
        self.wait_for(App::is_drawn);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.run_steps(2);
        self.0.hover_at(to);
        self.0.run_steps(2);
    }

    fn inspected(&self) -> UVec2 {
        self.app().output().unwrap().pinned.as_ref().unwrap().pixel
    }
}

#[test]
fn with_a_frame_no_layout_changes_the_figure_which_is_that_of_a_comparison() {
    let mut window = framed(BEVY, FRAME, 0.5);
    let (error, picture, experiment) = (window.error(), window.picture(), window.app().experiment().clone());
    assert!(error > 0.1 && (compared_error(&experiment) - error).abs() < 1e-9, "{error}");

    let changes: [&dyn Fn(&mut Window); 6] = [
        &|window| window.choose("Compare", "Side by side"),
        &|window| window.resize([1400.0, 600.0]),
        &|window| window.choose("Compare", "Wipe"),
        &|window| window.0.ctx.set_zoom_factor(1.25),
        &|window| window.choose("Magnify", "800 %"),
        &|window| window.click("Expand depth map"),
    ];
    for change in changes {
        change(&mut window);
        assert!(window.error() == error && window.picture() == picture);
    }
}

#[test]
fn without_a_frame_a_comparison_changes_no_figure_and_an_engine_is_widescreen() {
    for assignments in [QUICK, BEVY] {
        let mut window = Window::open(assignments, 0.5);
        let (error, size) = (window.error(), window.size());
        for comparison in ["Side by side", "Difference", "Off"] {
            window.choose("Compare", comparison);
            assert!(window.error() == error && window.size() == size, "{assignments}: {comparison}");
        }
        window.resize([900.0, 1100.0]);
        assert!(window.size() != size);
        assert_eq!(window.size().x * 9 == window.size().y * 16, assignments == BEVY);
    }
}

#[test]
fn a_frame_is_chosen_from_the_dropdown_and_can_be_undone() {
    let mut window = Window::open(QUICK, 0.5);
    let followed = window.size();
    window.choose("Frame", "640 × 360");
    assert!(window.size() == UVec2::new(640, 360) && window.says("* Unsaved"));

    window.0.get_by_role_and_label(Role::ComboBox, "Frame").click();
    window.0.run_steps(3);
    window.0.get_by_label("Frame's width").focus();
    window.0.run_steps(2);
    window.0.get_by_label("Frame's width").type_text("100");
    window.0.run_steps(2);
    window.click("Set");
    assert_eq!(window.app().experiment().frame, Some(UVec2::new(100, 360)));
    window.choose("Frame", "Follow the pane");
    assert_eq!((window.size(), window.app().experiment().frame), (followed, None));
    window.click("Undo");
    assert_eq!(window.size(), UVec2::new(100, 360));
}

#[test]
fn a_click_picks_the_pixel_that_is_shown_under_it_whether_letterboxed_magnified_or_panned() {
    let mut window = framed(&format!("{QUICK} bias=none"), FRAME, 1.25);
    let (pane, picture) = (window.pane(), window.picture());
    let check = |window: &mut Window, place: Pos2| {
        let on_screen = (place.to_vec2() * window.0.ctx.pixels_per_point()).floor();
        window.press(Modifiers::NONE, Key::Escape);
        let shown = window.0.render().unwrap()[(on_screen.x as u32, on_screen.y as u32)];
        window.click_at(((on_screen + vec2(0.5, 0.5)) / window.0.ctx.pixels_per_point()).to_pos2());
        let pixel = window.inspected();
        assert_eq!(shown, picture[(pixel.x, pixel.y)], "{pixel}");
        pixel
    };
    let middle = check(&mut window, pane.center());
    assert!((middle.as_ivec2() - FRAME.as_ivec2() / 2).abs().max_element() <= 1, "{middle}");
    let aside = check(&mut window, pane.center() + vec2(-80.0, 40.0));
    assert_eq!(aside, UVec2::new(middle.x - 100, middle.y + 50));
    window.click_at(pane.center_bottom() - vec2(0.0, 5.0));
    assert!(window.app().output().unwrap().pinned.is_none(), "the bars are no part of the picture");

    check(&mut window, pane.center() + vec2(-80.0, 40.0));
    window.choose("Magnify", "1600 %");
    assert_eq!(check(&mut window, pane.center()), aside);
    assert_eq!(check(&mut window, pane.center() + vec2(64.0, 0.0)), aside + UVec2::new(5, 0));
    window.drag(pane.center(), pane.center() + vec2(-128.0, 64.0));
    window.0.drop_at(pane.center() + vec2(-128.0, 64.0));
    assert_eq!(check(&mut window, pane.center()), UVec2::new(aside.x + 10, aside.y - 5));
    assert!(window.picture() == picture && window.app().experiment().camera.is_none());
}

#[test]
fn figures_look_stale_until_they_are_those_of_the_settings() {
    let mut window = framed(QUICK, FRAME, 1.0);
    window.wait_for(App::is_settled);
    let contrast = |window: &mut Window| {
        let (figure, screen) = (window.0.get_by_label_contains("Error ").rect(), window.0.render().unwrap());
        let row = (figure.left() as u32..figure.right() as u32).map(|x| screen[(x, figure.center().y as u32)][0]);
        row.clone().max().unwrap() - row.min().unwrap()
    };
    let fresh = contrast(&mut window);
    assert!(!window.app().figures_are_stale());
    // Settings that cannot be drawn leave the last figures there for as long as the test needs.
    window.choose("Filter", "VSM");
    window.choose("Projection", "Virtual");
    assert!(window.says("cannot be drawn") && window.app().figures_are_stale());
    assert!(contrast(&mut window) < fresh / 2);
    window.click("Undo");
    assert!(!window.app().figures_are_stale());
}

#[test]
fn with_several_lights_the_window_has_the_figure_of_a_comparison_too() {
    let experiment = Experiment { frame: Some(FRAME / 2), lights: hard_lights().into(), ..on_shapes(QUICK) };
    let mut window = Window::launch(experiment.clone(), host(None), 0.25);
    let (of_first, compared) = (window.error(), compared_error(&experiment));
    assert!((window.app().output().unwrap().figures.overall.unwrap().error - compared).abs() < 1e-9);
    assert!((of_first - compared).abs() > 0.01 && window.says(&format!("Error {}", percent(compared))));
}

#[test]
fn a_large_frame_on_a_slow_adapter_is_drawn_small_only_while_the_view_moves() {
    let frame = UVec2::new(1280, 720);
    let mut window = framed("map.resolution=256", frame, 0.25);
    window.click("Measure");
    window.wait_for(App::is_settled);
    let is_slow = window.app().output().unwrap().figures.timings.total_ms > 25.0;
    let middle = window.pane().center();
    window.drag(middle, middle + vec2(30.0, 0.0));
    window.wait_for(App::is_drawn);
    assert_eq!(window.size().x < 200, is_slow);
    assert_eq!(window.app().figures_are_stale(), is_slow);
    window.0.drop_at(middle + vec2(30.0, 0.0));
    window.wait_for(|app| app.is_drawn() && !app.output().unwrap().request.is_moving);
    assert!(window.size() == frame && !window.app().figures_are_stale());
}

#[test]
fn a_sweep_is_out_of_date_once_the_view_has_changed() {
    const STALE: &str = "judged before the view";
    let mut window = framed(QUICK, FRAME / 4, 0.25);
    for label in ["Sweep and tune", "Sweep"] {
        window.click(label);
    }
    window.choose("Bias", "None");
    assert!(!window.says(STALE));
    window.press(Modifiers::NONE, Key::F);
    assert!(window.says(STALE));
    window.press(Modifiers::COMMAND, Key::R);
    assert!(window.says("Save the report") && !window.says("Of the last sweep"));
}
