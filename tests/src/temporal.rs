//! History steadies shadows, and neither lags nor leaves ghosts.

use glam::DVec3;
use image::GrayImage;
use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::{Emitter, Mesh, Scene};

use crate::support::*;

/// Pickets about as wide as a texel of a small map.
fn fence() -> Scene {
    let pickets = (0..40u8).map(|place| Mesh::block(0.05, 1.5, 0.02).moved([0.15 * f32::from(place) - 3.0, 0.0, -1.0]));
    scene(pickets.chain([Mesh::plane(12.0, 12.0)]), camera([0.5, 2.5, 3.5], [0.0; 3]), sun(-150.0, 35.0, 0.53))
}

/// The last two frames' masks, and the last one's error.
fn run(frames: &mut Frames, settings: &Settings, count: u32, moved: impl Fn(&mut Shot, f64)) -> ([GrayImage; 2], f64) {
    let mut draw = |index: u32| {
        let mut shot = frames.first.clone();
        moved(&mut shot, index.into());
        frames.next(&shot, settings)
    };
    let before = (0..count - 1).map(&mut draw).last().unwrap().1;
    let (mut view, last) = draw(count - 1);
    ([grey(&before), grey(&last)], frames.error(&mut view, &last))
}

/// The root of the mean square, which tells a few large jumps from many small steps.
fn jumps(before: &GrayImage, after: &GrayImage) -> f64 {
    let squares = before.iter().zip(after.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
    (squares.sum::<f64>() / before.len() as f64).sqrt() / 2.55
}

fn sinking(degrees_each_frame: f64) -> impl Fn(&mut Shot, f64) {
    move |shot, frame| {
        let Emitter::Sun(sun) = &mut shot.lights[0].emitter else { panic!("there is no sun") };
        let (azimuth, elevation) = sun.azimuth_and_elevation();
        *sun = sun.placed_at(azimuth + degrees_each_frame * frame, elevation - degrees_each_frame * frame);
    }
}

#[test]
fn a_first_frame_is_the_still_picture() {
    let mut frames = Frames::of(fence());
    let (view, drawn) = frames.next(&frames.first.clone(), &settings("map.resolution=256"));
    assert!(grey(&drawn) == grey(&frames.still(&view, &settings("map.resolution=256 temporal=off keeping=off"))));
}

#[test]
fn under_a_slow_sun_every_filter_crawls_less_and_is_no_more_wrong() {
    let mut frames = Frames::of(fence());
    for filter in options("filter") {
        let [(alone, alone_error), (averaged, error)] = ["off", "history"].map(|temporal| {
            let cascades = "projection=cascades projection.count=2 map.resolution=256";
            run(&mut frames, &settings(&format!("filter={filter} temporal={temporal} {cascades}")), 12, sinking(0.01))
        });
        let [crawl, steadied] = [alone, averaged].map(|[before, last]| jumps(&before, &last));
        // The disc's noise is new in each frame, and some of that is left.
        let share = if filter == "disc" { 0.9 } else { 0.6 };
        assert!(steadied < share * crawl, "{filter}: {steadied} % against {crawl} %");
        assert!(error < 1.1 * alone_error, "{filter}: {error} % against {alone_error} %");
    }
}

#[test]
fn no_pixel_of_a_fences_shadow_jumps_as_the_sun_creeps() {
    let ([before, last], _) = run(&mut Frames::of(fence()), &Settings::default(), 14, sinking(0.007));
    let jump = before.iter().zip(last.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(f64::from(jump) < 0.1 * 255.0, "{jump}");
}

#[test]
fn the_shadows_of_a_moving_sun_do_not_lag() {
    let mut frames = Frames::of(yard(sun(-140.0, 50.0, 4.0)));
    for degrees_each_frame in [0.05, 0.5] {
        let [alone, led, lagging] = ["temporal=off", "", "temporal.rejection=depth"].map(|temporal| {
            run(&mut frames, &settings(&format!("map.resolution=512 {temporal}")), 16, sinking(degrees_each_frame)).1
        });
        assert!(led < 1.25 * alone && lagging > 1.5 * led, "{degrees_each_frame}°: {alone} {led} {lagging}");
    }
}

#[test]
fn a_moving_camera_averages_noise_away_and_leaves_thin_shadows_sharp() {
    let aside = |shot: &mut Shot, frame: f64| shot.camera.eye.x += 0.03 * frame;
    let errors = |scene, more: &str| {
        let mut frames = Frames::of(scene);
        ["temporal=off", "", "temporal.rejection=depth"]
            .map(|temporal| run(&mut frames, &settings(&format!("keeping=off {more} {temporal}")), 12, aside).1)
    };
    let [alone, averaged, smeared] = errors(fence(), "");
    assert!(averaged < 1.1 * alone && smeared > 1.5 * alone, "{alone} {averaged} {smeared}");
    let [noisy, averaged, _] =
        errors(yard(sun(-140.0, 50.0, 15.0)), "map.resolution=256 filter.penumbras=capped filter.taps=8");
    assert!(averaged < 0.95 * noisy, "{noisy} {averaged}");
}

#[test]
fn what_moves_leaves_no_ghost() {
    let mut frames = Frames::of(built_in("walker"));
    let [alone, rejected, clamped, ghostly] =
        ["=off", "=history", ".rejection=clamp", ".rejection=depth"].map(|temporal| {
            let settings = settings(&format!("map.resolution=512 temporal{temporal}"));
            run(&mut frames, &settings, 10, |shot, frame| shot.time = frame / 30.0).1
        });
    assert!(
        rejected <= 1.001 * alone && clamped < ghostly && ghostly > 3.0 * alone,
        "{alone} {rejected} {clamped} {ghostly}"
    );
}

#[test]
fn a_spot_that_swings_lights_new_ground_at_once() {
    let swing = |shot: &mut Shot, frame: f64| {
        let Emitter::Spot(spot) = &mut shot.lights[0].emitter else { panic!("there is no spot") };
        (spot.half_angle, spot.direction) = (25.0, spot.direction + DVec3::X * 0.4 * (frame - 7.0));
    };
    let mut frames = Frames::of(yard(hard_lights()[1]));
    let [alone, averaged] =
        ["off", "history"].map(|temporal| run(&mut frames, &settings(&format!("temporal={temporal}")), 8, swing).1);
    assert!(averaged < alone + 0.2, "{averaged} % against {alone} %");
}

#[test]
fn bevys_taa_smooths_its_noise() {
    let mut frames = Frames::of(yard(sun(-140.0, 50.0, 0.5)));
    let [noisy, smooth] = ["false", "true"].map(|taa| {
        let settings =
            settings(&format!("engine=bevy engine.filter=temporal engine.sun.soft_shadow_size=20 engine.taa={taa}"));
        let ([before, last], _) = run(&mut frames, &settings, 12, |shot, frame| shot.camera.eye.x += 0.002 * frame);
        assert!(before != last);
        let row_bends = |three: &[u8]| (f64::from(three[0]) - 2.0 * f64::from(three[1]) + f64::from(three[2])).abs();
        last.windows(3).map(row_bends).sum::<f64>()
    });
    assert!(smooth < 0.9 * noisy, "{smooth} against {noisy}");
}

#[test]
fn an_own_filter_is_told_the_frame() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("counter.wgsl");
    std::fs::write(&file, "fn visibility(receiver: Receiver) -> f32 { return f32(receiver.frame_index) / 5.0; }")
        .unwrap();
    let mut experiment = experiment("filter=custom temporal=off map.resolution=256");
    experiment.set("filter.file", file.to_str().unwrap()).unwrap();
    let mut frames = Frames::of(yard(sun(-140.0, 50.0, 0.5)));
    for expected in [0, 51, 102] {
        let (_, drawn) = frames.next(&frames.first.clone(), &experiment.settings);
        assert_eq!(grey(&drawn).get_pixel(SIZE.x / 2, SIZE.y - 20).0, [expected]);
    }
}
