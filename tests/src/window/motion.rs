//! The Motion tab.

use image::AnimationDecoder;
use image::codecs::png::PngDecoder;
use shadowlab_lab::Presentation;
use shadowlab_lab::live::Past;
use shadowlab_lab::path::Route;

use super::*;

const HEADER: &str = "time,eye_x,eye_y,eye_z,target_x,target_y,target_z";

impl Window {
    /// Small, with the tab open, and with nothing traced unless it is asked for.
    fn on_motion() -> Self {
        let mut window = Self::open(QUICK, 0.25);
        window.click("Measure");
        window.click("Motion");
        window
    }

    /// A path plays at once, and so is never done drawing.
    fn open_path(&mut self, file: &Path) {
        self.click("Open a CSV…");
        self.0.get_by_role_and_label(Role::TextInput, "Path").type_text(file.to_str().unwrap());
        self.0.step();
        self.0.key_press(Key::Enter);
        self.0.run_steps(3);
    }

    fn shown_frame(&self) -> Option<u32> {
        Some(self.app().output()?.request.lead_in.as_ref()?.frame)
    }
}

#[test]
fn a_csv_is_opened_measured_gone_through_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, file) = (Window::on_motion(), folder.path().join("walk.csv"));
    std::fs::write(&file, format!("{HEADER}\n0,5,4,6,0,0,0\n0.3,5,four,6,0,0,0\n")).unwrap();
    window.open_path(&file);
    assert!(window.says("walk.csv:3:") && window.app().experiment().paths.is_empty());

    std::fs::write(&file, format!("{HEADER}\n0,5,4,6,0,0,0\n0.3,6,4,5,0,0,0\n")).unwrap();
    window.open_path(&file);
    assert!(window.says("Pause") && window.app().experiment().route() == Route::Path("walk".into()));
    window.click("Measure the path");
    assert!(window.says("Over all 19 frames"));
    window.click("Worst frame of A");
    assert!(window.shown_frame().unwrap() >= 9 && window.says("in motion"));

    window.click_at(window.0.get_by_label("The timeline").rect().lerp_inside([1.0 / 3.0, 0.5]));
    assert_eq!(window.shown_frame(), Some(6));
    window.press(Modifiers::NONE, Key::Period);
    assert_eq!((window.shown_frame(), window.app().output().unwrap().figures.past), (Some(7), Past::ReplayedFrom(0)));
    window.choose("Bias", "None");
    assert!(window.says("Out of date"));

    window.click("Delete this path");
    assert!(window.app().experiment().paths.is_empty() && window.shown_frame().is_none());
    window.click("Undo");
    assert_eq!(window.app().experiment().route(), Route::Path("walk".into()));
}

#[test]
fn a_path_is_saved_as_the_frames_that_are_shown_unless_it_is_too_long() {
    let folder = tempfile::tempdir().unwrap();
    let open = |period: f64| {
        let mut experiment = on_shapes(&format!("{QUICK} motion.camera=orbit motion.period={period}"));
        experiment.frame = Some([96, 54].into());
        experiment.presentation = Some(Presentation { playing: Some(false), ..Presentation::default() });
        let mut window = Window::launch(experiment, host(None), 0.25);
        window.click("Motion");
        window.click("Save animation…");
        window
    };
    let (mut window, file) = (open(0.1), folder.path().join("orbit.apng"));
    window.answer(&file);
    let decoder = PngDecoder::new(std::io::Cursor::new(std::fs::read(file).unwrap())).unwrap();
    let frames = decoder.apng().unwrap().into_frames().collect_frames().unwrap();
    window.press(Modifiers::NONE, Key::Period);
    assert!(frames.len() == 7 && *frames[1].buffer() == window.picture() && *frames[0].buffer() != window.picture());

    assert!(open(3600.0).says("the path has 216001"));
}

#[test]
fn whoever_switches_temporal_filtering_at_rest_is_told_how_to_see_it() {
    let mut window = Window::open(&format!("{QUICK} temporal=off"), 0.25);
    let still = window.picture();
    window.click("Temporal filtering");
    window.choose("Temporal filter", "History");
    assert!(window.says("this still is unchanged") && window.picture() == still);
    window.0.get_by_label("See it in motion").click();
    window.wait_for(|app| app.output().unwrap().figures.past == Past::Shown);
    assert!(window.says("Measure the path") && window.says("in motion, "));
}

#[test]
fn keys_show_flicker_and_record_a_path() {
    let mut window = Window::on_motion();
    let lit = window.picture();
    window.press(Modifiers::NONE, Key::K);
    assert!(window.app().output().unwrap().request.show == Show::Flicker && window.picture() != lit);
    window.press(Modifiers::NONE, Key::K);
    assert!(window.picture() == lit);

    window.press(Modifiers::NONE, Key::R);
    assert!(window.says("Waiting for a move"));
    window.press(Modifiers::NONE, Key::F);
    window.0.get_by_label("Finish recording").click();
    window.0.run_steps(3);
    assert!(window.says("Pause") && window.app().experiment().route() == Route::Path("Recording".into()));
}
