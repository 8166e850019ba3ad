//! The real window, clicked through by its labels.

mod advice;
mod comforts;
mod engines;
mod every_choice;
mod files;
mod frames;
mod lights;
mod links;
mod machine;
mod motion;
mod one_device;
mod preset_files;
mod rays;
mod tasks;
mod z_up;

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::accesskit::Role;
use eframe::egui::{Key, Modifiers, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use pollster::FutureExt;
use shadowlab_app::desktop::own_device;
use shadowlab_app::{App, Host, Launch};
use shadowlab_lab::live::Picture;
use shadowlab_lab::{Cause, Experiment, Progress, SceneSource, Show, Workbench};
use shadowlab_renderer::bias::Bias;
use shadowlab_renderer::filters::Filter;
use shadowlab_settings::Choice;

use crate::support::*;

const QUICK: &str = "filter=basic projection=one-map map.resolution=256";

struct Window(Harness<'static, App>);

fn on_shapes(assignments: &str) -> Experiment {
    let scene = Some(SceneSource::BuiltIn("shapes".into()));
    Experiment { scene, lights: vec![sun(-70.0, 35.0, 0.0)], ..experiment(assignments) }
}

fn host(data_folder: Option<&Path>) -> Host {
    Host {
        open_gpu: own_device(|| Ok(gpu())),
        store: std::sync::Arc::new(shadowlab_scene::Disk),
        data_folder: data_folder.map(Into::into),
        site: None,
    }
}

fn pixels(picture: &Picture) -> image::RgbaImage {
    picture.pixels().block_on().unwrap()
}

fn first_picture(app: &App) -> image::RgbaImage {
    pixels(&app.output().unwrap().sides[0].0)
}

impl Window {
    fn open(assignments: &str, scale: f32) -> Self {
        Self::launch(on_shapes(assignments), host(None), scale)
    }

    fn launch(experiment: Experiment, host: Host, scale: f32) -> Self {
        let mut window = Self::starting(experiment, host, scale);
        window.wait_for(|app| app.output().is_some_and(|output| output.request.is_moving || app.is_drawn()));
        window
    }

    fn starting(experiment: Experiment, host: Host, scale: f32) -> Self {
        let builder = Harness::builder().with_size([1000.0, 700.0]).with_pixels_per_point(scale).wgpu();
        Self(builder.build_eframe(|context| App::new(context, Launch { experiment, ..Launch::default() }, host)))
    }

    fn app(&self) -> &App {
        self.0.state()
    }

    /// The deadline is only there to end a test that has hung.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.0.run_steps(3);
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(100));
            std::thread::sleep(Duration::from_millis(20));
            self.0.step();
        }
        self.0.run_steps(2);
    }

    #[track_caller]
    fn wait_for(&mut self, is_done: impl Fn(&App) -> bool) {
        self.wait_until(|window| is_done(window.app()));
    }

    fn click_at(&mut self, place: Pos2) {
        self.0.hover_at(place);
        self.0.drag_at(place);
        self.0.drop_at(place);
        self.0.run_steps(6);
        self.wait_for(App::is_drawn);
    }

    fn type_into(&mut self, field: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, field).focus();
        self.0.step();
        self.0.get_by_role_and_label(Role::TextInput, field).type_text(text);
        self.wait_for(App::is_drawn);
    }

    /// Picks a line of a menu, whose label may end in its shortcut.
    #[track_caller]
    fn pick(&mut self, way: &[&str]) {
        self.click(way[0]);
        for line in &way[1..] {
            self.0.get_all_by_label_contains(line).last().unwrap().click();
            self.wait_for(App::is_drawn);
        }
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.wait_for(App::is_drawn);
    }

    #[track_caller]
    fn choose(&mut self, dropdown: &str, option: &str) {
        self.0.get_by_role_and_label(Role::ComboBox, dropdown).click();
        self.0.run_steps(3);
        self.0.get_all_by_role_and_label(Role::Button, option).last().unwrap().click();
        self.wait_for(App::is_drawn);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.wait_for(App::is_drawn);
    }

    fn answer(&mut self, path: &Path) {
        self.0.get_by_role_and_label(Role::TextInput, "Path").type_text(path.to_str().unwrap());
        self.0.step();
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn says(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn picture(&self) -> image::RgbaImage {
        first_picture(self.app())
    }
}

#[test]
fn the_three_pictures_are_there_from_the_start_and_are_what_a_script_draws() {
    let mut window = Window::open("", 1.5);
    let output = window.app().output().unwrap().clone();
    assert!(output.map.is_some() && output.overlay.is_some());
    let mut bench = Workbench::new(gpu(), built_in("shapes").into()).block_on().unwrap();
    let scripted = bench
        .render(window.app().experiment(), output.request.shot.size, Show::Lit, 0, Progress::IGNORED)
        .block_on()
        .unwrap();
    assert!(window.picture() == scripted.to_rgba8());

    // Each pixel of the picture is one of the screen's, with the same value.
    let corner = window.0.get_by_label("The scene").rect().min;
    let (screen, picture) = (window.0.render().unwrap(), window.picture());
    let scale = screen.width() as f32 / window.0.ctx.content_rect().width();
    let (left, top) = ((corner.x * scale).round() as u32, (corner.y * scale).round() as u32);
    let middle = picture.enumerate_pixels().filter(|(_, y, _)| *y > picture.height() / 3);
    assert!(middle.into_iter().all(|(x, y, pixel)| screen[(left + x, top + y)] == *pixel));
}

#[test]
fn every_filter_takes_effect_at_once_and_can_be_undone() {
    let mut window = Window::open("filter=custom map.resolution=256", 1.0);
    let mut pictures = vec![window.picture()];
    let options = window.app().experiment().settings.filter.options();
    for option in &options[..options.len() - 1] {
        window.choose("Filter", option.label);
        assert_eq!(window.app().experiment().settings.filter.option(), option);
        assert!(!pictures.contains(&window.picture()), "{}", option.label);
        pictures.push(window.picture());
    }
    assert!(window.says("Bleed reduction") && !window.says("Search taps"));
    assert_eq!(window.app().output().unwrap().map.as_ref().unwrap().tiles.len(), 4 * 5);
    window.click("Undo");
    assert!(window.picture() == pictures[pictures.len() - 2]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert!(window.picture() == pictures[pictures.len() - 1]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert!(window.picture() == pictures[pictures.len() - 1]);
}

#[test]
fn a_preset_is_saved_and_opened_and_a_bad_file_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [preset, bad, scene] = ["mine.ron", "bad.ron", "bad.glb"].map(|name| folder.path().join(name));
    let mut window = Window::open("filter=vsm bias=normal-offset map.resolution=256", 1.0);
    window.press(Modifiers::COMMAND, Key::S);
    window.answer(&folder.path().join("mine"));
    let saved = window.app().experiment().clone();

    let mut window = Window::open("", 1.0);
    window.press(Modifiers::COMMAND, Key::O);
    window.answer(&preset);
    assert_eq!(*window.app().experiment(), saved);
    for (path, expected) in [(bad, "bad.ron:1:"), (scene, "bad.glb")] {
        std::fs::write(&path, "(settings: 5)").unwrap();
        window.press(Modifiers::COMMAND, Key::O);
        window.answer(&path);
        assert!(window.says(expected) && *window.app().experiment() == saved);
    }
}

#[test]
fn acne_is_named_explained_tuned_away_and_reported() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open("filter=basic projection=one-map map.resolution=256", 0.5);
    window.choose("Bias", "None");
    window.wait_for(App::is_settled);
    assert!(window.says("Most of the error is from acne"));

    let scene = window.0.get_by_label("The scene").rect();
    for step in 0.. {
        window.click_at(scene.lerp_inside([0.3 + 0.013 * step as f32, 0.85]));
        if window.app().output().unwrap().pinned.as_ref().unwrap().truth.unwrap().cause == Some(Cause::Acne) {
            break;
        }
    }
    assert!(window.says("Acne: the surface rises"));

    window.click("Sweep and tune");
    window.click("Memory limit");
    window.0.get_by_label("Tune").click();
    window.wait_until(|window| !window.says("What is tried appears here"));
    assert!(!window.app().is_drawn(), "trials are plotted while the tuner still runs");
    window.wait_for(App::is_drawn);
    assert!(window.says("of error"));
    assert_ne!(window.app().experiment().settings.bias, Bias::None);
    window.click("Save report…");
    window.answer(&folder.path().join("report.html"));
    assert!(std::fs::read_to_string(folder.path().join("report.html")).unwrap().contains("Changed: bias="));
    window.click("Compare before and after");
    window.wait_for(App::is_settled);
    let errors: Vec<_> = window
        .app()
        .output()
        .unwrap()
        .sides
        .iter()
        .map(|(_, figures)| figures.as_ref().unwrap().score.unwrap().error)
        .collect();
    // With no shadow at all, the error is nearly 5 %.
    assert!(errors[0] < 1.5 && errors[1] > 20.0, "{errors:?}");
}

#[test]
fn a_copied_filter_is_reloaded_when_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.wgsl");
    let mut window = Window::open("filter=basic map.resolution=256", 0.5);
    let before = window.picture();
    window.pick(&["File", "Copy as my filter…"]);
    window.answer(&path);
    assert!(matches!(window.app().experiment().settings.filter, Filter::Custom(_)) && window.picture() == before);

    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace("return ", "return 0.5 * ")).unwrap();
    window.wait_for(|app| first_picture(app) != before);
    let good = window.picture();
    std::fs::write(&path, text.replace("return ", "return nonsense * ")).unwrap();
    window.wait_for(|app| app.filter_fault().is_some());
    assert!(window.says("mine.wgsl:7:") && window.picture() == good);
}

#[test]
fn the_timeline_plays_until_it_is_paused() {
    let mut window = Window::open("motion.sun=circle motion.period=7.777 time=0.123456 map.resolution=256", 0.5);
    window.0.run_steps(3);
    let before = window.picture();
    window.0.get_by_label("Pause");
    window.wait_for(|app| first_picture(app) != before);
    window.click("Pause");
    let time = window.app().experiment().staging.time;
    window.wait_for(App::is_drawn);
    assert!(window.says("Play") && window.app().experiment().staging.time == time);
}

#[test]
fn a_window_with_no_room_for_pictures_survives() {
    let mut window = Window::open("map.resolution=256", 1.0);
    let before = window.picture();
    for size in [[40.0, 30.0], [310.0, 240.0], [1000.0, 700.0]] {
        window.0.set_size(size.into());
        window.wait_for(App::is_drawn);
    }
    assert!(window.picture().width() >= before.width() / 2);
}
