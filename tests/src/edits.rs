//! A user's changes to a scene: its up axis, a ground, and objects that are hidden or cast nothing.

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use pollster::FutureExt;
use shadowlab_lab::{Experiment, SceneSource};
use shadowlab_scene::{Builder, Mesh, Scene, matching};

use crate::support::*;

/// A glTF file of upright triangles, each a metre wide and high, with a name and a place.
pub fn flags(folder: &Path, nodes: &[(String, [f64; 3])]) -> PathBuf {
    let corners = [[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    std::fs::write(
        folder.join("flags.bin"),
        corners.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>(),
    )
    .unwrap();
    let nodes: Vec<_> =
        nodes.iter().map(|(name, at)| format!(r#"{{"name":"{name}","mesh":0,"translation":{at:?}}}"#)).collect();
    let text = format!(
        r#"{{"asset":{{"version":"2.0"}},"nodes":[{}],"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}}],
        "bufferViews":[{{"buffer":0,"byteLength":36}}],"buffers":[{{"uri":"flags.bin","byteLength":36}}]}}"#,
        nodes.join(",")
    );
    std::fs::write(folder.join("flags.gltf"), text).unwrap();
    folder.join("flags.gltf")
}

fn apart(shapes: impl IntoIterator<Item = Mesh>) -> Scene {
    let mut builder = Builder::new("test");
    shapes.into_iter().for_each(|shape| _ = builder.add(shape));
    builder.finish()
}

/// Objects 1 to 3 are the ground, a block and a floating plate.
fn yard_of(count: usize) -> Scene {
    let shapes = [
        Mesh::plane(12.0, 12.0),
        Mesh::block(1.0, 1.5, 1.0).moved([-1.5, 0.0, 0.0]),
        Mesh::block(1.5, 0.1, 1.5).moved([1.2, 1.5, 0.0]),
    ];
    let (cameras, lights) = (vec![camera([0.5, 6.0, 6.0], [0.0; 3])], vec![sun(-140.0, 50.0, 0.0)]);
    Scene { cameras, lights, ..apart(shapes.into_iter().take(count)) }
}

fn edited(scene: Scene, assignments: &str) -> Scene {
    experiment(assignments).edited(scene).unwrap()
}

#[test]
fn a_hidden_object_is_as_if_it_had_never_been() {
    let [mut hidden, mut absent] = [edited(yard_of(3), "hidden=object?3"), yard_of(2)].map(Rig::new);
    assert!(hidden.truth() == absent.truth() && hidden.mask(&settings("")) == absent.mask(&settings("")));
    assert!(experiment("hidden=*").edited(yard_of(3)).is_err());
    assert_eq!(edited(yard_of(3), "hidden=tree,object?2").warnings, ["no object is called `tree`"]);
}

#[test]
fn an_object_that_does_not_cast_is_left_out_of_every_map_and_of_the_truth() {
    let shaded = |rig: &mut Rig| rig.truth().iter().filter(|lit| **lit < 128).count();
    let [mut all, mut some, mut none] =
        ["", "non_casting=*3", "non_casting=*"].map(|edit| Rig::new(edited(yard_of(3), edit)));
    assert!(shaded(&mut all) > shaded(&mut some) + 100 && shaded(&mut some) > shaded(&mut none) + 100);
    for rig in [&mut some, &mut none] {
        for technique in ["", "filter=pcf projection=cascades", "filter=pcf projection=virtual"] {
            let error = rig.score(&settings(technique)).error;
            assert!(error < 0.3, "{technique}: {error}");
        }
    }
}

#[test]
fn an_object_with_only_its_shadow_hides_nothing_and_still_casts() {
    // A plate hangs between the camera and the lit ground at the origin, and its shadow falls to one side.
    let plate = |edit: &str| {
        let shapes = [Mesh::plane(12.0, 12.0), Mesh::block(1.0, 0.05, 1.0).moved([0.0, 2.0, 2.0])];
        let (cameras, lights) = (vec![camera([0.0, 6.0, 6.0], [0.0; 3])], vec![sun(-90.0, 45.0, 0.5)]);
        Rig::new(edited(Scene { cameras, lights, ..apart(shapes) }, &format!("{edit}=object?2")))
    };
    for (edit, under_it) in [("shadows_only", 0), ("hidden", 255)] {
        let mut rig = plate(edit);
        let [behind, shaded] = [[0.0; 3], [2.0, 0.0, 2.0]].map(|point| rig.pixel(point).unwrap());
        for mask in [rig.truth(), rig.mask(&settings(""))] {
            assert_eq!([mask[behind].0, mask[shaded].0], [[255], [under_it]], "{edit}");
        }
        let drawn = rig.bench.draw(&rig.view, &settings("")).block_on().unwrap();
        let seen = rig.bench.inspect(&rig.view, &drawn, 0, behind.into()).block_on().unwrap();
        assert!(seen.position.y.abs() < 0.01, "{edit}: {}", seen.position);
    }
}

#[test]
fn what_moves_still_does_so_in_its_place_after_edits() {
    let whole = built_in("walker");
    let turned = edited(whole.clone(), "up=z hidden=object?1");
    let removed = whole.objects[0].instances.len();
    let [before, after] = [&whole, &turned].map(|scene| scene.animation.pose(1.3));
    assert!(!before.moved.is_empty() && before.moved.len() == after.moved.len() && before.deformed == after.deformed);
    for ((old, old_place), (new, new_place)) in before.moved.into_iter().zip(after.moved) {
        let DVec3 { x, y, z } = old_place.translation;
        assert!(new == old - removed && new_place.translation == DVec3::new(x, z, -y));
    }
    let eye = whole.cameras[0].eye;
    assert_eq!(turned.cameras[0].eye, DVec3::new(eye.x, eye.z, -eye.y));
}

#[test]
fn a_ground_takes_the_shadow_of_a_lone_model_of_any_size() {
    let masks = [1e-3, 1.0, 1e4].map(|scale| {
        let model = apart([Mesh::cone(0.5, 2.0, 24).moved([3.0, -7.0, 1.0]).scaled(Vec3::splat(scale))]);
        assert!(!model.has_floor());
        let grounded = edited(model, "ground=true");
        assert!(grounded.has_floor());
        let mut rig = Rig::new(grounded);
        assert!(rig.score(&settings("")).error < 0.5);
        rig.truth()
    });
    assert!(masks[1].iter().filter(|lit| **lit < 128).count() > 300);
    assert!(difference(&masks[0], &masks[1]) < 0.5 && difference(&masks[2], &masks[1]) < 0.5);
}

#[test]
fn the_first_view_is_of_what_stands_on_the_floor() {
    let lone = apart([Mesh::plane(1e5, 1e5), Mesh::block(1.0, 1.0, 1.0).moved([40.0, 0.0, 0.0])]);
    assert!(lone.has_floor() && lone.first_camera().eye.distance(DVec3::X * 40.0) < 5.0);
    let crowd =
        apart((0..400).map(|at| Mesh::block(1.0, 2.0, 1.0).moved([(at % 20 * 9) as f32, 0.0, (at / 20 * 9) as f32])));
    assert!(crowd.subject().size().max_element() <= 12.0);
    assert!(["garden", "lamps", "level"].iter().all(|name| built_in(name).has_floor()));
}

#[test]
fn objects_have_names_of_their_own_that_a_preset_keeps() {
    let folder = tempfile::tempdir().unwrap();
    let nodes: Vec<_> = (0..)
        .zip(["Tree", "tree", "Tree #2", "", "a,b*"])
        .map(|(at, name)| (name.into(), [f64::from(2 * at), 0.0, 0.0]))
        .collect();
    let source = SceneSource::File(flags(&folder.path().canonicalize().unwrap(), &nodes));
    let scene = source.load(&shadowlab_scene::Disk, &|_| {}).unwrap();
    let names = scene.object_names();
    assert_eq!(names, ["Tree", "tree #2", "Tree #2 #2", "Object 4", "a_b_"]);
    assert_eq!(matching(&["TREE".into(), "a*".into()], &names), [true, false, false, false, true]);
    assert_eq!(scene.object_near(DVec3::new(4.2, 0.2, 0.01), DVec3::Z, 0.0), Some(2));

    let saved = Experiment { scene: Some(source), ..experiment("up=z ground=true hidden=tree* non_casting=a_b_") };
    saved.save(&folder.path().join("a.ron")).unwrap();
    let opened = Experiment::load(&folder.path().join("a.ron")).unwrap();
    assert_eq!(opened, saved);
    let scene = opened.load_scene().unwrap();
    assert!(scene.instances.len() == 3 && scene.non_casting == [1].into());
    assert_eq!(opened.with_preset(experiment("filter=pcf")).edits, saved.edits);
}
