//! Whatever is picked from the menus is drawn, in all three panes.

use glam::UVec2;
use image::{DynamicImage, RgbaImage};
use pollster::FutureExt;
use shadowlab_lab::live::{Delivery, Live, Orbit, Overlay, Request};
use shadowlab_lab::{LESSONS, PRESETS};
use shadowlab_renderer::engines::Engine;
use shadowlab_scene::{Light, Mesh, Scene};

use super::*;
use crate::limits::NO_SHADOW;

fn colours(image: &RgbaImage) -> usize {
    image.pixels().collect::<std::collections::HashSet<_>>().len()
}

impl Window {
    /// Small, and not measured, since only its pictures matter.
    fn unmeasured(lights: Vec<Light>) -> Self {
        let mut window = Self::launch(Experiment { lights, ..on_shapes(QUICK) }, host(None), 0.25);
        window.0.set_size([1000.0, 900.0].into());
        window.wait_for(App::is_drawn);
        window.click("Measure");
        window
    }

    fn pick_exactly(&mut self, menu: &str, line: &str) {
        self.0.get_by_role_and_label(Role::Button, menu).click();
        self.0.run_steps(2);
        self.0.get_all_by_role_and_label(Role::Button, line).last().unwrap().click();
        // A lesson that plays is never done drawing.
        self.wait_until(|window| window.app().is_drawn() || window.0.query_by_label("Pause").is_some());
        if self.0.query_by_label("Pause").is_some() {
            self.click("Pause");
        }
        self.wait_for(App::is_drawn);
    }

    /// Its picture must be much nearer to the ray-traced one than a picture with no shadows is.
    #[track_caller]
    fn assert_near_the_truth(&self, bench: &mut Workbench, what: &str) {
        let (present, size) = (self.app().experiment(), self.app().output().unwrap().request.shot.size);
        let mut render = |experiment: &Experiment, show| {
            bench.render(experiment, size, show, 0, Progress::IGNORED).block_on().unwrap().to_luma8()
        };
        if can_draw(&present.settings) {
            let truth = render(present, Show::Truth);
            let unshadowed = render(&present.with_settings(&settings(NO_SHADOW)), Show::Lit);
            let picture = DynamicImage::from(self.picture()).to_luma8();
            let share = difference(&picture, &truth) / difference(&unshadowed, &truth);
            assert!(share < 0.35, "{what}: {share}");
        }
    }

    #[track_caller]
    fn draws_anew(&mut self, what: &str, pick: impl FnOnce(&mut Self)) {
        let before = self.app().output().unwrap().sides[0].0.clone();
        pick(self);
        let (output, settings) = (self.app().output().unwrap(), &self.app().experiment().settings);
        if !can_draw(settings) {
            return assert!(self.says("cannot be drawn"), "{what}");
        }
        assert!(!self.says("cannot be drawn") && !self.app().figures_are_stale(), "{what}");
        assert!(output.request.settings == *settings && before != output.sides[0].0, "{what}");
        let (map, overlay) = (output.map.as_ref().unwrap(), output.overlay.as_ref().unwrap());
        let counts = [&output.sides[0].0, &map.image, &overlay.image].map(|picture| colours(&pixels(picture)));
        assert!(counts[0] > 10 && counts[1] > 2 && counts[2] > 10, "{what}: {counts:?}");
    }
}

#[test]
fn every_preset_and_engine_is_drawn_under_every_kind_of_light() {
    let mut bench = Workbench::new(gpu(), built_in("shapes").into()).block_on().unwrap();
    for light in hard_lights() {
        let (mut window, kind) = (Window::unmeasured(vec![light]), light.emitter.option().label);
        for engine in &Engine::None.options()[1..] {
            let what = format!("{}, {kind}", engine.label);
            window.draws_anew(&what, |window| window.choose("Engine", engine.label));
            window.assert_near_the_truth(&mut bench, &what);
        }
        for preset in PRESETS {
            let what = format!("{}, {kind}", preset.name);
            window.draws_anew(&what, |window| window.pick_exactly("Preset", preset.title));
            window.assert_near_the_truth(&mut bench, &what);
        }
    }
}

#[test]
fn every_lesson_is_drawn_under_every_kind_of_light_whatever_was_zoomed_in_on_before() {
    let mut window = Window::unmeasured(vec![hard_lights()[0]]);
    window.click_at(window.0.get_by_label("The scene").rect().lerp_inside([0.5, 0.8]));
    window.click("Zoom to taps");
    window.choose("Show", "Cascades");
    assert!(window.app().output().unwrap().request.map.unwrap().zoom > 2.0);
    for lesson in LESSONS {
        window.draws_anew(lesson.name, |window| window.pick_exactly("Lessons", lesson.title));
        let request = &window.app().output().unwrap().request;
        assert!(request.map.unwrap().zoom == 1.0 && request.show == Show::Lit && request.pinned.is_none());
        // A lamp in the middle of a lesson's scene may light next to nothing, so only the drawing is looked for.
        for _ in 0..2 {
            let before = window.app().output().unwrap().request.shot.lights[0].emitter;
            let kind = &before.options()[(before.selected() + 1) % 3];
            window.choose("Kind", kind.label);
            let drawn = window.app().output().unwrap().request.shot.lights[0].emitter.option();
            assert!(drawn == kind && !window.says("cannot be drawn"), "{}, {}", lesson.name, kind.label);
        }
    }
}

/// The share of the outside view that is tinted, which is what the maps cover.
fn covered_share(scene: Scene, assignments: &str) -> f64 {
    let window = Window::open(QUICK, 0.25);
    let mut live = Live::new(Workbench::new(gpu(), scene.into()).block_on().unwrap(), Delivery::OnDevice);
    let request = Request {
        shot: live.bench.shot(&Experiment::default(), SIZE),
        settings: settings(assignments),
        overlay: Some(Overlay { size: UVec2::splat(64), outside: Some(Orbit::default()) }),
        ..window.app().output().unwrap().request.clone()
    };
    let image = pixels(&live.update(&request).block_on().unwrap().overlay.unwrap().image);
    image.pixels().filter(|pixel| pixel[0] > pixel[2].saturating_add(20)).count() as f64 / (64.0 * 64.0)
}

#[test]
fn the_outside_view_of_a_lamp_looks_through_the_roof() {
    let roofed = [Mesh::plane(30.0, 30.0), Mesh::block(30.0, 0.2, 30.0).moved([0.0, 6.0, 0.0])];
    let indoors = scene(roofed, camera([0.5, 3.0, 6.0], [0.0; 3]), hard_lights()[1]);
    // The roof is above the cone, so none of it is tinted.
    let share = covered_share(indoors, QUICK);
    assert!(share > 0.02, "{share}");
}
