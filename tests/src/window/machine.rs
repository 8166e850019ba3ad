//! Screens and GPUs of other kinds, and a GPU that fails.

use std::sync::{Arc, Mutex};

use glam::UVec2;
use pollster::FutureExt;
use shadowlab_renderer::gpu::{Gpu, adapters};

use super::*;

/// A device that has less than the adapter could give.
fn lesser(lessen: fn(&mut wgpu::DeviceDescriptor)) -> Host {
    let open = move || {
        let adapter = adapters().remove(0);
        let mut descriptor = Gpu::device_descriptor(&adapter);
        lessen(&mut descriptor);
        let (device, queue) = adapter.request_device(&descriptor).block_on().unwrap();
        Gpu::on_device(adapter, device, queue)
    };
    Host { open_gpu: own_device(open), ..host(None) }
}

#[test]
fn at_a_fractional_scale_a_click_picks_the_pixel_under_it_and_the_saved_picture_is_the_screens() {
    let folder = tempfile::tempdir().unwrap();
    for scale in [1.25, 1.5] {
        let mut window = Window::open(QUICK, scale);
        let (pane, scale) = (window.0.get_by_label("The scene").rect(), window.0.ctx.pixels_per_point());
        let corner = (pane.min.to_vec2() * scale).round();
        assert!((window.picture().width() as f32 - pane.width() * scale).abs() <= 1.0);

        let screen = window.0.render().unwrap();
        let path = folder.path().join(format!("{scale}.png"));
        window.press(Modifiers::COMMAND, Key::P);
        window.answer(&path);
        let saved = image::open(path).unwrap().into_rgba8();
        let mut below_the_dial = saved.enumerate_pixels().filter(|(_, y, _)| *y > saved.height() / 3);
        assert!(below_the_dial.all(|(x, y, pixel)| screen[(corner.x as u32 + x, corner.y as u32 + y)] == *pixel));

        for pixel in [UVec2::new(101, 203), UVec2::new(302, 254)] {
            window.click_at(
                ((corner + eframe::egui::vec2(pixel.x as f32 + 0.5, pixel.y as f32 + 0.5)) / scale).to_pos2(),
            );
            assert_eq!(window.app().output().unwrap().pinned.as_ref().unwrap().pixel, pixel);
        }
    }
}

#[test]
fn a_map_or_a_picture_over_the_gpus_limit_is_refused_with_the_limit() {
    let host = lesser(|device| device.required_limits.max_texture_dimension_2d = 1024);
    let mut window = Window::launch(on_shapes(QUICK), host, 1.0);
    window.choose("Resolution", "2048 texels");
    assert!(window.says("2048 pixels across, and the limit is 1024"));
    window.click("Undo");
    assert!(!window.says("the limit is"));
    window.0.set_size([2000.0, 700.0].into());
    window.wait_for(App::is_drawn);
    assert!(window.says("the picture is") && window.says("the limit is 1024"));
}

#[test]
fn without_timestamps_the_time_is_said_to_be_the_cpus() {
    let host = lesser(|device| device.required_features.remove(wgpu::Features::TIMESTAMP_QUERY));
    let window = Window::launch(on_shapes(QUICK), host, 0.5);
    assert!(window.says("(CPU clock)") && window.app().output().unwrap().figures.timings.total_ms > 0.0);
}

#[test]
fn a_lost_device_is_replaced_and_the_settings_survive() {
    let opened = Arc::new(Mutex::new(Vec::new()));
    let noted = opened.clone();
    let open_gpu = own_device(move || Gpu::open(None).inspect(|gpu| noted.lock().unwrap().push(gpu.clone())));
    let mut window = Window::launch(on_shapes(QUICK), Host { open_gpu, ..host(None) }, 0.5);
    let lose = || opened.lock().unwrap().last().unwrap().device.destroy();
    let before = window.picture();

    window.wait_for(App::is_settled);
    lose();
    window.choose("Bias", "None");
    window.wait_for(App::is_settled);
    assert!(
        window.says("The GPU was lost") && window.says("Most of the error is from acne") && window.picture() != before
    );
    lose();
    window.click("Undo");
    assert!(window.picture() == before && opened.lock().unwrap().len() == 3);

    window.wait_for(App::is_settled);
    lose();
    window.click("Sweep and tune");
    window.click("Sweep");
    window.wait_for(App::is_settled);
    assert!(window.picture() == before && opened.lock().unwrap().len() == 4);
}

#[test]
fn without_an_adapter_the_window_says_what_to_install() {
    let host = Host { open_gpu: own_device(|| Err(shadowlab_renderer::Error::NoAdapter)), ..host(None) };
    let mut window = Window::starting(on_shapes(QUICK), host, 0.5);
    window.wait_for(App::is_drawn);
    assert!(window.says("mesa-vulkan-drivers"));
}
