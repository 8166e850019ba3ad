use std::f32::consts::PI;

use glam::{DVec3, Vec3};
use shadowlab_scene::{BUILT_IN, BuiltIn, Instance, Mesh, Scene};

use crate::checks::{assert_deformed_bounds_hold, assert_valid};

fn build(name: &str) -> Scene {
    BuiltIn::named(name).unwrap().build()
}

#[test]
fn every_scene_is_valid_and_has_a_view_and_a_light() {
    for built_in in BUILT_IN {
        let scene = built_in.build();
        assert_valid(&scene);
        assert!(scene.name == built_in.name && !scene.cameras.is_empty() && !scene.lights.is_empty());
    }
}

#[test]
fn the_first_scene_is_light_and_always_the_same() {
    let (one, other) = (BUILT_IN[0].build(), build("garden"));
    assert!((60_000..120_000).contains(&one.triangle_count()), "{}", one.triangle_count());
    assert_eq!(one.instances, other.instances);
    assert!(one.meshes.iter().zip(&other.meshes).all(|(one, other)| one.positions == other.positions));
}

#[test]
fn levels_differ_only_far_from_the_camera() {
    let near = |scene: &Scene| -> Vec<Instance> {
        let (eye, boxes) = (scene.cameras[0].eye, scene.meshes.iter().map(Mesh::bounds).collect::<Vec<_>>());
        let is_near = |instance: &&Instance| {
            let bounds = boxes[instance.mesh].transformed(&instance.world_from_mesh);
            eye.clamp(bounds.min, bounds.max).distance(eye) < 120.0
        };
        scene.instances.iter().filter(is_near).copied().collect()
    };
    let small = build("level");
    assert!((small.bounds().size().x - 260.0).abs() < 1e-3 && near(&small).len() > 500);
    for (name, times) in [("level-10", 10), ("level-100", 100)] {
        let large = build(name);
        assert_eq!(
            (near(&large), &large.cameras, large.meshes.len()),
            (near(&small), &small.cameras, small.meshes.len())
        );
        assert_eq!(large.instances.len() / small.instances.len(), times);
    }
}

#[test]
fn the_walker_keeps_a_foot_planted_and_loops_without_a_jump() {
    let scene = build("walker");
    let points = |seconds| -> Vec<DVec3> {
        let deformation = &scene.animation.pose(seconds).deformed[0];
        let mesh = &scene.meshes[deformation.mesh];
        (0..mesh.positions.len()).map(|vertex| deformation.position(mesh, vertex).into()).collect()
    };
    for seconds in (0..20).map(|step| f64::from(step) * 0.77) {
        assert_deformed_bounds_hold(&scene, seconds);
        let (now, soon) = (points(seconds), points(seconds + 0.01));
        assert!(now.iter().all(|point| point.y > -0.002));
        let planted = now.iter().zip(&soon).filter(|(point, _)| point.y < 0.002);
        let slowest = planted.map(|(now, soon)| now.distance(*soon) / 0.01).fold(f64::INFINITY, f64::min);
        assert!(slowest < 0.1, "the feet slide at {slowest} m/s at {seconds} s");
    }
    assert_eq!(scene.animation.duration(), 16.0);
    assert!(points(-1e-4).iter().zip(points(0.0)).all(|(end, start)| end.distance(start) < 1e-3));
}

#[test]
fn shapes_are_closed_and_face_outwards() {
    for (shape, expected) in [
        (Mesh::cuboid([1.0, 2.0, 3.0], [0.0; 3]), 6.0),
        (Mesh::block(1.0, 2.0, 3.0).scaled([-1.0, 1.0, 1.0]), 6.0),
        (Mesh::rod([1.0; 3], [1.0, 4.0, 5.0], 1.0, 64), 5.0 * PI),
        (Mesh::cone(1.0, 3.0, 64), PI),
        (Mesh::sphere(1.0, 64), 4.0 / 3.0 * PI),
        (Mesh::torus(2.0, 0.5, 128), PI * PI),
    ] {
        let mut volume = 0.0;
        for triangle in shape.indices.as_chunks::<3>().0 {
            let [a, b, c]: [Vec3; 3] = triangle.map(|index| shape.positions[index as usize]);
            assert!((b - a).cross(c - a).normalize().dot(shape.normals[triangle[0] as usize]) > 0.95);
            volume += a.dot(b.cross(c)) / 6.0;
        }
        assert!((volume / expected - 1.0).abs() < 0.01, "{volume} is not {expected}");
    }
}
