//! A window that shows the pictures on the device that drew them, as it does on a real GPU and in a browser.

use std::sync::Arc;

use eframe::egui_wgpu::WgpuSetupCreateNew;
use egui_kittest::HarnessBuilder;
use glam::UVec2;
use shadowlab_app::Lasting;
use shadowlab_lab::live::Output;
use shadowlab_renderer::gpu::Gpu;

use super::*;

fn on_a_full_device<State>() -> HarnessBuilder<State> {
    let device_descriptor = Arc::new(Gpu::device_descriptor);
    let setup = WgpuSetupCreateNew { device_descriptor, ..WgpuSetupCreateNew::without_display_handle() };
    Harness::builder().with_size([1000.0, 700.0]).wgpu_setup(setup.into())
}

fn start(creation: &eframe::CreationContext, lasting: &Lasting, experiment: Experiment) -> App {
    let open_gpu = lasting.share(creation.wgpu_render_state.as_ref().unwrap(), || {}).unwrap();
    App::new(creation, Launch { experiment, ..Launch::default() }, Host { open_gpu, ..host(None) })
}

impl Window {
    fn sharing(experiment: Experiment) -> Self {
        let mut window =
            Self(on_a_full_device().build_eframe(|creation| start(creation, &Lasting::default(), experiment)));
        window.wait_for(App::is_drawn);
        window
    }

    /// The middle of a pane, as it is on the screen.
    fn seen(&mut self, pane: &str) -> image::GrayImage {
        let rect = self.0.get_by_label(pane).rect().scale_from_center(0.9);
        let [left, top, width, height] = [rect.min.x, rect.min.y, rect.width(), rect.height()].map(|side| side as u32);
        image::DynamicImage::from(self.0.render().unwrap()).crop_imm(left, top, width, height).into_luma8()
    }
}

#[test]
fn no_picture_is_copied_and_the_screen_is_the_same_as_if_it_were() {
    // The second frame is larger than the pane, and is averaged down.
    for (frame, tolerance) in [(None, 0.0), (Some(UVec2::new(1500, 1200)), 0.3)] {
        let experiment = Experiment { frame, ..on_shapes(QUICK) };
        let mut windows = [Window::sharing(experiment.clone()), Window::launch(experiment, host(None), 1.0)];
        let output = windows[0].app().output().unwrap();
        let pictures =
            [&output.sides[0].0, &output.map.as_ref().unwrap().image, &output.overlay.as_ref().unwrap().image];
        assert!(pictures.iter().all(|picture| matches!(picture, Picture::OnDevice(..))));

        for (pane, is_magnified) in [("The scene", false), ("The depth map", false), ("The scene", true)] {
            let [shared, copied] = windows.each_mut().map(|window| {
                is_magnified.then(|| window.press(Modifiers::NONE, Key::M));
                window.seen(pane)
            });
            assert!(shared.iter().any(|grey| grey.abs_diff(shared[(0, 0)][0]) > 20), "{pane} is blank");
            let off = difference(&shared, &copied);
            assert!(off <= tolerance, "{pane} of {frame:?} is off by {off} %");
        }
    }
}

#[test]
fn a_picture_is_saved_from_the_device_and_the_depth_under_the_pointer_is_read_from_it() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, path) = (Window::sharing(on_shapes(QUICK)), folder.path().join("saved.png"));
    window.press(Modifiers::COMMAND, Key::P);
    window.answer(&path);
    assert!(image::open(path).unwrap().into_rgba8() == window.picture());

    let middle = window.0.get_by_label("The depth map").rect().center();
    window.0.hover_at(middle);
    window.wait_for(|app| app.output().unwrap().map.as_ref().unwrap().reading.is_some());
    let (_, depth) = window.app().output().unwrap().map.as_ref().unwrap().reading.unwrap();
    assert!(depth > 0.0 && depth < 1.0, "the middle of the map is the ground, and not {depth}");
}

#[test]
fn the_work_and_its_undo_go_on_in_another_window_once_the_device_is_lost() {
    let lasting = Lasting::default();
    let open_window = || {
        on_a_full_device().build_eframe(|creation| {
            let open_gpu = lasting.share(creation.wgpu_render_state.as_ref().unwrap(), || {}).unwrap();
            let launch = Launch { experiment: on_shapes(QUICK), ..Launch::default() };
            lasting.enter(creation, || App::new(creation, launch, Host { open_gpu, ..host(None) }));
            lasting.clone()
        })
    };
    let next_picture = |window: &mut Harness<Lasting>| {
        let is_drawn = |app: &mut App| {
            let is_current =
                |output: &Output| matches!(&output.sides[0].0, Picture::OnDevice(gpu, _) if !gpu.is_lost());
            app.is_settled() && app.output().is_some_and(is_current)
        };
        window.run_steps(3);
        let start = Instant::now();
        while lasting.with_app(is_drawn) != Some(true) {
            assert!(start.elapsed() < Duration::from_secs(100));
            std::thread::sleep(Duration::from_millis(20));
            window.step();
        }
        lasting.with_app(|app| first_picture(app)).unwrap()
    };
    let mut window = open_window();
    let before = next_picture(&mut window);
    window.key_press(Key::F);
    let moved = next_picture(&mut window);

    let device = lasting.gpu().unwrap().device;
    device.destroy();
    _ = device.poll(wgpu::PollType::wait_indefinitely());
    drop(window);
    assert!(lasting.forget_lost_device());

    let mut window = open_window();
    assert!(moved != before && next_picture(&mut window) == moved);
    window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    assert!(next_picture(&mut window) == before);
}
