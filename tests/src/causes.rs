//! Each cause of error, on a set-up that has that fault alone.

use glam::UVec2;
use pollster::FutureExt;
use shadowlab_lab::{Cause, Standing};
use shadowlab_scene::{Mesh, Scene};

use crate::support::*;

const FINE: &str = "projection=one-map projection.fit=corners map.resolution=2048";

fn plate(height: f32, elevation: f64, size: f64) -> Scene {
    let shapes =
        [Mesh::plane(8.0, 8.0), Mesh::plane(2.0, 2.0).turned(glam::Vec3::Y, 20.0).moved([0.0, height, -0.8 * height])];
    scene(shapes, camera([0.0, 2.2, 3.5], [0.0, 0.0, 0.0]), sun(180.0, elevation, size))
}

/// The totals blame the cause, and so does the inspector at wrong pixels, in a sentence that names a setting.
fn assert_cause(cause: Cause, scene: Scene, assignments: &str, advice: &str) {
    let (mut rig, settings) = (Rig::new(scene), settings(assignments));
    let causes = rig.causes(&settings);
    let error = causes.0.iter().sum::<f64>();
    assert!(error > 0.1 && causes.of(cause) > 0.85 * error, "{cause:?}: {causes:?}");

    let (mask, truth) = (rig.mask(&settings), rig.truth());
    let wrong: Vec<_> =
        mask.enumerate_pixels().filter(|(x, y, lit)| lit[0].abs_diff(truth[(*x, *y)][0]) > 40).collect();
    let mut drawn = rig.bench.draw(&rig.view, &settings).block_on().unwrap();
    rig.bench.diagnose(&rig.view, &mut drawn, 0).block_on().unwrap();
    let verdict = |&(x, y, lit): &(u32, u32, &image::Luma<u8>)| {
        let pixel = rig.bench.inspect(&rig.view, &drawn, 0, UVec2::new(x, y)).block_on().unwrap();
        assert_eq!((pixel.visibility * 255.0).round() as u8, lit[0]);
        pixel.verdict
    };
    // On the very edge of a shadow, the texels are at fault as well.
    let verdicts: Vec<_> = wrong.iter().step_by(wrong.len().div_ceil(10)).map(verdict).collect();
    let right = verdicts.iter().filter(|verdict| verdict.starts_with(cause.label()) && verdict.contains(advice));
    assert!(right.count() as f64 >= 0.7 * verdicts.len() as f64, "{verdicts:#?}");
}

#[test]
fn acne() {
    let ground = scene([Mesh::plane(8.0, 8.0)], camera([0.0, 2.2, 3.5], [0.0, 0.0, 0.0]), sun(160.0, 30.0, 0.0));
    assert_cause(Cause::Acne, ground, "filter=pcf bias=none map.resolution=256", "Receiver plane");
}

#[test]
fn detached_contact() {
    let card = [Mesh::plane(8.0, 8.0), Mesh::block(3.0, 1.0, 0.001)];
    let scene = scene(card, camera([0.0, 2.2, 3.5], [0.0, 0.0, 0.0]), sun(180.0, 35.0, 0.0));
    assert_cause(
        Cause::Detached,
        scene,
        &format!("filter=basic bias=constant bias.unit=metres bias.metres=0.4 {FINE}"),
        "lower the bias",
    );
}

#[test]
fn leak() {
    assert_cause(Cause::Leak, plate(1.0, 50.0, 0.0), &format!("filter=esm filter.exponent=5 {FINE}"), "exponent");
}

#[test]
fn coarse_texels() {
    let coarse = "filter=pcf filter.kernel.width=3 projection=one-map projection.fit=box map.resolution=256";
    assert_cause(Cause::Texels, plate(1.0, 50.0, 0.0), coarse, "cascades");
}

#[test]
fn aliased_edge() {
    assert_cause(
        Cause::Aliased,
        plate(2.0, 50.0, 6.0),
        &format!("filter.taps=2 filter.penumbras=capped filter.widest=128 {FINE}"),
        "taps",
    );
}

#[test]
fn culled_faces() {
    assert_cause(Cause::Culled, plate(1.0, 50.0, 0.0), &format!("filter=pcf bias=back-faces {FINE}"), "Receiver plane");
}

#[test]
fn wrong_penumbra() {
    assert_cause(Cause::Penumbra, plate(2.0, 50.0, 6.0), &format!("filter=basic {FINE}"), "PCSS");
    assert_cause(
        Cause::Penumbra,
        plate(1.0, 50.0, 0.0),
        &format!("filter=pcf filter.kernel.shape=box filter.kernel.width=41 {FINE}"),
        "width",
    );
}

#[test]
fn outside_the_map() {
    let small = "projection=one-map projection.fit=box projection.box_size=1";
    assert_cause(Cause::Outside, plate(1.0, 50.0, 0.0), small, "fit the map");
}

#[test]
fn too_short_a_range() {
    assert_cause(Cause::Range, plate(1.0, 50.0, 0.0), "map.distance=3.8", "distance");
    let fading = "engine=godot engine.sun.size=2048 engine.sun.max_distance=6 engine.sun.fade_start=0";
    assert_cause(Cause::Range, plate(1.0, 50.0, 0.0), fading, "Fade Start");
}

#[test]
fn clipped_casters() {
    let clipped = format!("filter=basic map.depth_range=manual map.depth_range.near=5 {FINE}");
    assert_cause(Cause::Clipped, plate(12.0, 51.3, 0.0), &clipped, "depth range");
}

#[test]
fn the_inspectors_taps_add_up_to_the_pixel() {
    let mut rig = Rig::new(plate(1.0, 50.0, 0.0));
    let settings =
        settings("filter=pcf filter.kernel.width=7 projection=cascades projection.border=hard map.resolution=256");
    let (mask, drawn) = (rig.mask(&settings), rig.bench.draw(&rig.view, &settings).block_on().unwrap());
    let (x, y, _) = mask.enumerate_pixels().find(|(.., lit)| (80..170).contains(&lit[0])).unwrap();
    let pixel = rig.bench.inspect(&rig.view, &drawn, 0, UVec2::new(x, y)).block_on().unwrap();
    assert_eq!((pixel.standing, pixel.taps.len(), pixel.truth), (Standing::InMap, 64, None));
    let sum = |of: fn(&shadowlab_lab::Tap) -> f32| pixel.taps.iter().map(of).sum::<f32>();
    assert!((sum(|tap| tap.weight * tap.lit) / sum(|tap| tap.weight) - pixel.visibility).abs() < 1e-4);
    assert!(pixel.position.y.abs() < 1e-3 && (pixel.cosine - 50f32.to_radians().sin()).abs() < 1e-3);
}

#[test]
fn a_tight_fit_crawls_and_a_stable_one_does_not() {
    let mut rig = Rig::new(plate(1.0, 50.0, 0.0));
    let [tight, stable, fitted] =
        ["projection=cascades projection.fit=tight", "projection=cascades projection.border=hard", "projection=sdsm"]
            .map(|projection| {
                rig.crawl(&settings(&format!("filter=basic keeping=off {projection} map.resolution=256")))
            });
    assert!(tight > 0.05 && stable.max(fitted) < tight / 20.0, "{tight} {stable} {fitted}");
}
