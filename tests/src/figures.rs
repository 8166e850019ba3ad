//! Meshes that deform are culled and coarsened as still ones are, and copies of them keep poses of their own.

use glam::{Quat, Vec3};
use serde_json::json;
use shadowlab_scene::{Mesh, Scene};

use crate::support::*;

/// Three copies of a straight tube with an elbow at its middle, over a ground. Each has a skeleton of its own, and after
/// a second its elbow is at one of these angles.
const ELBOW_DEGREES: [f32; 3] = [0.0, 50.0, -100.0];

fn arms() -> Scene {
    let rings = (0..=80).map(|ring| [0.15, ring as f32 / 20.0 - 2.0]);
    let tube = Mesh::lathe(&rings.collect::<Vec<_>>(), 24).turned(Vec3::Z, -90.0);
    let pulls = tube.positions.iter().map(|at| (at.x + 0.5).clamp(0.0, 1.0)).map(|far| [1.0 - far, far, 0.0, 0.0]);
    let (ground, count) = (Mesh::plane(14.0, 14.0), tube.positions.len());
    let mut file = Buffers::default();
    let skinned = json!({"indices": file.add("SCALAR", 5125, &tube.indices), "attributes": {
        "POSITION": file.add("VEC3", 5126, &tube.positions),
        "JOINTS_0": file.add("VEC4", 5121, &vec![[0u8, 1, 0, 0]; count]),
        "WEIGHTS_0": file.add("VEC4", 5126, &pulls.collect::<Vec<_>>()),
    }});
    let still = json!({
        "indices": file.add("SCALAR", 5125, &ground.indices),
        "attributes": {"POSITION": file.add("VEC3", 5126, &ground.positions)},
    });
    let (mut nodes, mut skins, mut channels, mut samplers) = (vec![json!({"mesh": 0})], vec![], vec![], vec![]);
    for (copy, degrees) in ELBOW_DEGREES.into_iter().enumerate() {
        let (shoulder, place) = (nodes.len(), [0.0, 1.5, 2.0 * copy as f32 - 3.0]);
        nodes.extend([
            json!({"translation": place, "children": [shoulder + 1]}),
            json!({}),
            json!({"mesh": 1, "skin": copy}),
        ]);
        skins.push(json!({"joints": [shoulder, shoulder + 1]}));
        let turns = [0.0, degrees, 0.0].map(|degrees| Quat::from_rotation_y(degrees.to_radians()).to_array());
        samplers.push(
            json!({"input": file.add("SCALAR", 5126, &[0f32, 1.0, 2.0]), "output": file.add("VEC4", 5126, &turns)}),
        );
        channels.push(json!({"sampler": copy, "target": {"node": shoulder + 1, "path": "rotation"}}));
    }
    let scene = file.open(json!({
        "nodes": nodes, "skins": skins, "animations": [{"channels": channels, "samplers": samplers}],
        "meshes": [{"primitives": [still]}, {"primitives": [skinned]}],
    }));
    Scene { cameras: vec![camera([0.0, 8.0, 5.0], [0.0; 3])], lights: vec![sun(0.0, 90.0, 0.0)], ..scene }
}

fn bent_arms(assignments: &str) -> Rig {
    Rig::of(arms(), &experiment(&format!("time=1 {assignments}")), SIZE)
}

#[test]
fn each_copy_of_a_skinned_mesh_casts_its_own_pose() {
    let mut rig = bent_arms("");
    for mask in [rig.mask(&settings("map.resolution=512")), rig.truth()] {
        for (copy, degrees) in ELBOW_DEGREES.into_iter().enumerate() {
            let under_hand = |degrees: f32| {
                let point =
                    Quat::from_rotation_y(degrees.to_radians()) * Vec3::X * 1.8 + Vec3::Z * (2.0 * copy as f32 - 3.0);
                mask[rig.pixel(point).unwrap()][0]
            };
            assert_eq!([under_hand(degrees), under_hand(degrees + 20.0)], [0, 255], "copy {copy}");
        }
    }
}

#[test]
fn a_coarser_version_of_a_straight_limb_still_bends() {
    let mut rig = bent_arms("");
    let [exact, coarse] = [0.0, 1.6].map(|texels| settings(&format!("map.resolution=256 savings.coarseness={texels}")));
    assert!(rig.mask(&exact) != rig.mask(&coarse));
    assert!(rig.mask(&exact) == rig.mask(&settings("map.resolution=256 savings.coarsens_deforming=false")));
    let [exact, coarse] = [exact, coarse].map(|settings| rig.score(&settings).error);
    assert!(coarse < 1.15 * exact, "{coarse} against {exact}");
}

#[test]
fn the_chunks_of_a_bent_mesh_are_culled_where_they_are() {
    // The view holds only the shadow of the hand that has swung farthest, and none of where that was at rest.
    let mut scene = arms();
    scene.cameras[0] = camera([-0.3, 1.0, 2.8], [-0.3, 0.0, 2.7]);
    let mut rig = Rig::of(scene, &experiment("time=1"), SIZE);
    let [culled, whole] = [true, false]
        .map(|on| rig.mask(&settings(&format!("map.resolution=256 savings.by_layer={on} savings.by_receivers={on}"))));
    assert!(culled == whole && culled.iter().filter(|lit| **lit == 0).count() > 1000);
}
