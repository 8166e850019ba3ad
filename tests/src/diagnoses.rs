//! Faults that are easily taken for others.

use glam::Vec3;
use image::{Rgba, RgbaImage};
use pollster::FutureExt;
use shadowlab_lab::study::{Advice, Study};
use shadowlab_lab::{Cause, Progress, Workbench};
use shadowlab_scene::{Builder, Camera, Lens, Mesh, Orthographic, Scene};

use crate::support::*;

fn advice(scene: Scene, assignments: &str) -> Advice {
    let mut bench = Workbench::new(gpu(), scene.into()).block_on().unwrap();
    let mut study = Study::new(&mut bench, &experiment(assignments), SIZE, Progress::IGNORED).block_on().unwrap();
    study.advise(Progress::IGNORED).block_on().unwrap()
}

#[test]
fn a_beam_that_godot_bends_is_cured_by_more_room_before_the_near_plane() {
    let beam = Mesh::cuboid([-20.0, 0.0, -0.5], [620.0, 0.5, 0.5]).turned(Vec3::Z, 30.0).moved([0.0, 11.0, 0.0]);
    let beam = Mesh::joined([beam, Mesh::rod([-200.0, -200.0, 2.0], [300.0, 310.0, 2.0], 0.6, 4)]);
    let scene = scene([Mesh::plane(60.0, 60.0), beam], camera([0.0, 4.0, 7.0], [0.0; 3]), sun(90.0, 60.0, 0.0));
    let Advice { score, cause, suggestions, .. } = advice(scene, "engine=godot engine.sun.size=2048");
    assert_eq!(cause, Some(Cause::Clipped), "{score:?}");
    assert!(
        suggestions[0].why.contains("Raise Pancake Size") && suggestions[0].error < 0.2 * score.error,
        "{suggestions:?}"
    );
}

#[test]
fn under_an_orthographic_camera_godots_texels_are_cured_by_the_far_plane() {
    let mut scene = yard(sun(-140.0, 50.0, 0.0));
    let lens = Lens::Orthographic(Orthographic { height: 7.0 });
    scene.cameras[0] = Camera { lens, near: Some(0.05), far: Some(4000.0), ..scene.cameras[0] };
    let Advice { score, cause, suggestions, .. } = advice(scene, "engine=godot engine.sun.size=2048");
    assert_eq!(cause, Some(Cause::Texels), "{score:?}");
    assert!(suggestions[0].set[0].0 == "camera.far" && suggestions[0].error < 0.1 * score.error, "{suggestions:?}");
    assert!(suggestions.iter().flat_map(|suggestion| &suggestion.set).all(|(path, _)| !path.contains("max_distance")));
}

#[test]
fn leaves_that_mipmaps_thin_to_nothing_are_blamed_on_them() {
    let mut builder = Builder::new("leaves");
    let is_leaf = |x: u32, y: u32| x % 32 < 20 && y % 32 < 18;
    let leaves =
        builder.cut_out(RgbaImage::from_fn(128, 128, |x, y| Rgba([60, 160, 60, 255 * u8::from(is_leaf(x, y))])));
    builder.add(Mesh::plane(12.0, 12.0)).add(Mesh::plane(4.0, 4.0).box_mapped(0.8).moved([0.0, 8.0, 0.0]).of(leaves));
    builder.camera(camera([0.5, 5.0, 5.0], [0.0; 3])).light(sun(0.0, 90.0, 0.0));
    let wide = "engine=threejs engine.sun.left=-60 engine.sun.right=60 engine.sun.top=60 engine.sun.bottom=-60";
    let Advice { score, cause, suggestions, .. } = advice(builder.finish(), wide);
    assert_eq!(cause, Some(Cause::CutOuts), "{score:?}");
    assert!(suggestions[0].error < 0.5 * score.error, "{suggestions:?}");
}

#[test]
fn acne_is_not_cured_by_losing_the_shadows() {
    let mut scene = yard(sun(-140.0, 35.0, 0.0));
    scene.cameras[0] = camera([0.5, 9.0, 13.0], [0.0; 3]);
    let coarse = "engine=bevy engine.size=512 engine.sun.num_cascades=1 engine.sun.shadow_normal_bias=0";
    let Advice { score, cause, suggestions, .. } = advice(scene, coarse);
    assert!(cause == Some(Cause::Acne) && score.error > 3.0 * score.true_shadow, "{score:?}");
    assert!(suggestions[0].error < 0.4 * score.true_shadow, "{score:?} {suggestions:?}");
}

#[test]
fn a_shadow_that_is_right_has_no_cause_and_gets_no_advice() {
    let ground = scene([Mesh::plane(8.0, 8.0)], camera([0.0, 2.2, 3.5], [0.0; 3]), sun(160.0, 30.0, 0.0));
    let Advice { cause, suggestions, .. } = advice(ground, "");
    assert!(cause.is_none() && suggestions.is_empty());
}
