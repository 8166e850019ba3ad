//! Which files are taken to lie on their side.

use std::fmt::Write;

use glam::Vec3;
use shadowlab_scene::{BUILT_IN, Edits, Mesh, Scene, Up};

use crate::file::{File, open_among};

fn corners(shapes: &[Mesh]) -> Vec<Vec3> {
    shapes.iter().flat_map(Mesh::corners).collect()
}

fn with_z_up(corners: &[Vec3]) -> Vec<Vec3> {
    corners.iter().map(|at| Vec3::new(at.x, -at.z, at.y)).collect()
}

fn as_obj(corners: &[Vec3]) -> Scene {
    let mut text = String::new();
    for [a, b, c] in corners.as_chunks().0 {
        [a, b, c].iter().for_each(|at| writeln!(text, "v {} {} {}", at.x, at.y, at.z).unwrap());
        text += "f -3 -2 -1\n";
    }
    open_among(&[("a.obj", text.as_bytes())]).unwrap()
}

fn as_gltf(corners: &[Vec3]) -> Scene {
    File::of(&corners.iter().map(Vec3::to_array).collect::<Vec<_>>()).open()
}

fn site() -> Vec<Vec3> {
    let tower = |x: f32, z: f32| Mesh::cuboid([x, 0.0, z], [x + 10.0, 30.0, z + 10.0]);
    corners(&[Mesh::plane(100.0, 100.0), tower(-25.0, 0.0), tower(20.0, -25.0)])
}

fn moved(corners: &[Vec3], by: [f32; 3]) -> Vec<Vec3> {
    corners.iter().map(|at| at + Vec3::from(by)).collect()
}

#[test]
fn a_model_is_noticed_on_its_side_and_only_then() {
    let table = corners(&[Mesh::block(0.1, 0.7, 0.1), Mesh::cuboid([-0.5, 0.7, -0.4], [0.5, 0.75, 0.4])]);
    let height = |x: f32, z: f32| Vec3::new(50.0 * x, 400.0 + 20.0 * x.sin() * z.cos(), 50.0 * z);
    let square = |at: u8| {
        [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(x, z)| height((at % 8 + x).into(), (at / 8 + z).into()))
    };
    let terrain = (0..64).flat_map(square).collect();
    let house = corners(&[Mesh::block(8.0, 3.0, 6.0)]);
    let field = corners(&[Mesh::plane(500.0, 500.0), Mesh::block(2.0, 2.0, 2.0)]);
    let models =
        [site(), moved(&site(), [50.0, 0.0, -50.0]), moved(&site(), [5e3, 120.0, 7e3]), table, terrain, house, field];
    for (number, upright) in models.iter().enumerate() {
        assert!(!as_obj(upright).seems_z_up && as_obj(&with_z_up(upright)).seems_z_up, "model {number}");
    }
    assert!(!as_gltf(&site()).seems_z_up && as_gltf(&with_z_up(&site())).seems_z_up);
}

#[test]
fn walls_boxes_and_the_built_in_scenes_raise_no_alarm() {
    let wall = || Mesh::cuboid([-5.0, 0.0, -0.2], [5.0, 6.0, 0.0]);
    let balcony = || Mesh::cuboid([-1.0, 3.0, 0.0], [1.0, 3.2, 1.5]);
    let mut models = vec![
        corners(&[wall(), balcony()]),
        corners(&[wall(), balcony(), Mesh::cuboid([-5.0, 0.0, 0.0], [5.0, 0.1, 4.0])]),
        corners(&[Mesh::cuboid([-1.0; 3], [1.0; 3])]),
        corners(&[Mesh::cuboid([0.0; 3], [1.0; 3])]),
        vec![Vec3::ZERO, Vec3::X, Vec3::Y],
    ];
    for built_in in
        BUILT_IN.iter().filter(|scene| ["shapes", "layers", "lamps", "room", "partition"].contains(&scene.name))
    {
        let scene = built_in.build();
        let placed = scene.instances.iter().flat_map(|instance| {
            scene.meshes[instance.mesh]
                .corners()
                .map(|at| instance.world_from_mesh.transform_point3(at.into()).as_vec3())
        });
        models.push(placed.collect());
    }
    for (number, model) in models.iter().enumerate() {
        assert!(!as_obj(model).seems_z_up && !as_gltf(model).seems_z_up, "model {number}");
    }
}

#[test]
fn it_is_turned_only_when_asked_and_then_no_more_is_said() {
    let lying = as_obj(&with_z_up(&site()));
    assert_eq!(lying.bounds().max.z, 30.0);
    let turned = Edits { up: Up::Z, ..Edits::default() }.apply(lying).unwrap();
    assert_eq!((turned.bounds().max.y, turned.seems_z_up), (30.0, false));
}
