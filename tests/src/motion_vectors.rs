//! How far each pixel's point has moved, against the animation worked out on the CPU.

use glam::{DVec3, UVec2};
use pollster::FutureExt;
use shadowlab_renderer::Shot;
use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::{Camera, Pose, Scene};

use crate::support::*;

const THEN: f64 = 3.2;
const NOW: f64 = 3.3;

fn from_half(bits: u16) -> f64 {
    let magnitude = f64::from(f32::from_bits(u32::from(bits & 0x7fff) << 13)) * 2f64.powi(112);
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

fn triangles(scene: &Scene, pose: &Pose, instance: usize) -> Vec<[DVec3; 3]> {
    let (index, at_rest) = (scene.instances[instance].mesh, scene.instances[instance].world_from_mesh);
    let place = pose.moved.iter().find(|(moved, _)| *moved == instance).map_or(at_rest, |(_, place)| *place);
    let (mesh, deformation) = (&scene.meshes[index], pose.deformed.iter().find(|deformed| deformed.mesh == index));
    let position = |vertex: usize| deformation.map_or(mesh.positions[vertex], |by| by.position(mesh, vertex));
    let corner = |vertex: u32| place.transform_point3(position(vertex as usize).as_dvec3());
    mesh.triangles().iter().map(|corners| corners.map(corner)).collect()
}

/// What is stored for the middle of a triangle, seen from so near that nothing hides it.
fn stored_displacement(rig: &mut Rig, [a, b, c]: [DVec3; 3]) -> DVec3 {
    let middle = (a + b + c) / 3.0;
    let camera =
        Camera { near: Some(5e-4), ..Camera::looking(middle + (b - a).cross(c - a).normalize() * 1e-3, middle) };
    let shot = Shot { camera, time: NOW, size: UVec2::splat(5), ..rig.view.surface.shot.clone() };
    let view = rig.bench.look_after(&shot, THEN).block_on().unwrap();
    let motion = view.surface.motion().unwrap();
    assert_eq!(motion.since, THEN);
    let stored = rig.bench.gpu.read_texel::<[u16; 4]>(&motion.displacement, UVec2::splat(2)).block_on().unwrap();
    DVec3::from_slice(&stored.map(from_half))
}

fn assert_follows_the_animation(gpu: Gpu) {
    let scene = built_in("walker");
    let [then, now] = [THEN, NOW].map(|time| scene.animation.pose(time));
    let mut rig = Rig::on(gpu, scene.clone(), &experiment(""), UVec2::splat(5));
    // Skinned, morphed and rigid.
    let mut fastest = [0.0f64; 3];
    for instance in 0..scene.instances.len() {
        let [before, after] = [&then, &now].map(|pose| triangles(&scene, pose, instance));
        let moves = before
            .iter()
            .zip(&after)
            .map(|(before, after)| (*after, (after.iter().sum::<DVec3>() - before.iter().sum::<DVec3>()) / 3.0));
        let has_area = |([a, b, c], _): &([DVec3; 3], DVec3)| (b - a).cross(c - a).length() > 1e-5;
        let (triangle, expected) = moves.filter(has_area).max_by(|a, b| a.1.length().total_cmp(&b.1.length())).unwrap();
        // Whatever the stage was last posed for, and whatever motion it last measured.
        for (time, since) in [(THEN, 0.0), (NOW, 1.0), (7.0, 7.0)] {
            rig.bench.look_after(&Shot { time, ..rig.view.surface.shot.clone() }, since).block_on().unwrap();
            let found = stored_displacement(&mut rig, triangle);
            assert!(found.distance(expected) <= 0.01 * expected.length(), "{instance}: {found}, not {expected}");
        }
        let mesh = &scene.meshes[scene.instances[instance].mesh];
        let kind = [!mesh.skin.is_empty(), mesh.deforms(), true].iter().position(|is| *is).unwrap();
        fastest[kind] = fastest[kind].max(expected.length());
    }
    assert!(fastest.iter().all(|metres| *metres > 0.002), "{fastest:?}");
}

#[test]
fn displacements_follow_nodes_skins_and_morphs() {
    assert_follows_the_animation(gpu());
}

#[test]
#[cfg(target_os = "linux")]
fn displacements_are_the_same_on_gl() {
    assert_follows_the_animation(Gpu::open(Some("on Gl")).unwrap());
}

#[test]
fn there_is_no_motion_in_a_still_scene_or_without_an_earlier_time() {
    for (scene, since, has_motion) in
        [(yard(sun(0.0, 50.0, 0.0)), 1.0, false), (built_in("walker"), 0.0, false), (built_in("walker"), 1.0, true)]
    {
        let mut rig = Rig::of(scene, &experiment(""), UVec2::splat(5));
        let shot = rig.view.surface.shot.clone();
        assert_eq!(rig.bench.look_after(&shot, since).block_on().unwrap().surface.motion().is_some(), has_motion);
        assert!(rig.bench.look(&shot).block_on().unwrap().surface.motion().is_none());
    }
}
