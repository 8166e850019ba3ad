//! What the renderer may take for granted.

use glam::{DVec3, Vec4};
use shadowlab_scene::{Bounds, Mesh, Scene, limits};
use shadowlab_settings::validate;

#[track_caller]
pub fn assert_near(found: impl Into<DVec3>, expected: [f64; 3]) {
    let found = found.into();
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
}

pub fn assert_valid(scene: &Scene) {
    for mesh in &scene.meshes {
        assert_valid_mesh(mesh);
        assert!(scene.materials[mesh.material].texture.is_none_or(|texture| texture < scene.textures.len()));
    }
    assert!(scene.instances.iter().all(|instance| instance.world_from_mesh.is_finite()));
    assert!(scene.triangle_count() > 0 && scene.lights.len() <= limits::LIGHTS);
    scene.cameras.iter().for_each(|camera| validate(camera).unwrap());
    scene.lights.iter().for_each(|light| validate(light).unwrap());

    let deforming: Vec<_> = (0..scene.meshes.len()).filter(|&mesh| scene.meshes[mesh].deforms()).collect();
    let mut deformed: Vec<_> = scene.animation.pose(0.3).deformed.iter().map(|deformation| deformation.mesh).collect();
    deformed.sort_unstable();
    assert_eq!(deformed, deforming);
    for mesh in deforming {
        assert_eq!(scene.instances.iter().filter(|instance| instance.mesh == mesh).count(), 1);
    }
}

fn assert_valid_mesh(mesh: &Mesh) {
    let count = mesh.positions.len();
    let lengths = [mesh.normals.len(), mesh.uvs.len(), mesh.colours.len(), mesh.skin.len()];
    assert!(lengths.iter().all(|length| [0, count].contains(length)));
    assert!(
        mesh.morphs.iter().all(|morph| morph.positions.len() == count && [0, count].contains(&morph.normals.len()))
    );
    assert!(!mesh.indices.is_empty() && mesh.indices.len().is_multiple_of(3));
    assert!(mesh.corners().chain(mesh.normals.iter().copied()).all(|vector| vector.is_finite()));
    assert!(mesh.uvs.iter().all(|uv| uv.is_finite()));
    assert!(mesh.skin.iter().all(|influence| (Vec4::from(influence.weights).element_sum() - 1.0).abs() < 1e-5));
}

pub fn assert_deformed_bounds_hold(scene: &Scene, seconds: f64) {
    for deformation in scene.animation.pose(seconds).deformed {
        let mesh = &scene.meshes[deformation.mesh];
        let exact = Bounds::around((0..mesh.positions.len()).map(|vertex| deformation.position(mesh, vertex).into()));
        assert_eq!(deformation.bounds.union(exact), deformation.bounds, "at {seconds} s");
        assert!(deformation.bounds.size().length() < 3.0 * exact.size().length(), "too loose at {seconds} s");
    }
}
