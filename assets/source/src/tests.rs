//! The committed file is what this program makes, and holds what the docs promise.

use std::collections::HashSet;

use glam::{DVec3, Quat};
use gltf::binary::Glb;
use gltf::json::accessor::{FLOAT, UNSIGNED_BYTE};
use serde_json::Value;
use shadowlab_assets::STATION;
use shadowlab_scene::{Bounds, BuiltIn, Emitter, Scene};

use crate::station::hall::{CENTRE, HALF_LENGTH, HALF_WIDTH};

struct File {
    json: Value,
    bin: Vec<u8>,
}

impl File {
    fn parse(bytes: &[u8]) -> Self {
        let glb = Glb::from_slice(bytes).unwrap();
        Self { json: serde_json::from_slice(&glb.json).unwrap(), bin: glb.bin.unwrap().into() }
    }

    fn list(&self, pointer: &str) -> &[Value] {
        self.json.pointer(pointer).unwrap().as_array().unwrap()
    }

    fn names(&self, pointer: &str) -> Vec<&str> {
        self.list(pointer).iter().map(|item| item["name"].as_str().unwrap()).collect()
    }

    /// Of an accessor or an image.
    fn bytes(&self, owner: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index(&owner["bufferView"])];
        &self.bin[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    fn floats(&self, accessor: &Value) -> Vec<f32> {
        self.bytes(accessor).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn station() -> Scene {
    BuiltIn::named("station").unwrap().build()
}

/// Platforms round sines and powers differently.
const ROUNDING: f64 = 1e-3;

fn are_near<T: Copy + Into<f64>>(one: &[T], other: &[T], tolerance: f64) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(&a, &b)| (a.into() - b.into()).abs() <= tolerance)
}

fn are_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= ROUNDING,
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| are_alike(a, &other[key]))
        }
        _ => one == other,
    }
}

#[test]
fn the_station_file_is_what_its_source_makes() {
    const STALE: &str = "run `cargo run --release -p shadowlab-assets-source assets/station.glb`";
    let (kept, made) = (File::parse(STATION.bytes), File::parse(&crate::export::glb(crate::station::model()).unwrap()));
    // An image that differs by a rounding has another length, and moves what comes after it.
    let is_layout = |key: &str| ["buffers", "bufferViews"].contains(&key);
    let keys = [&kept, &made].into_iter().flat_map(|file| file.json.as_object().unwrap().keys());
    for key in keys.filter(|key| !is_layout(key)) {
        assert!(are_alike(&kept.json[key], &made.json[key]), "the {key} differ: {STALE}");
    }
    for accessor in kept.list("/accessors") {
        let is_same = match index(&accessor["componentType"]) as u32 {
            FLOAT => are_near(&kept.floats(accessor), &made.floats(accessor), ROUNDING),
            UNSIGNED_BYTE => are_near(kept.bytes(accessor), made.bytes(accessor), 1.0),
            _ => kept.bytes(accessor) == made.bytes(accessor),
        };
        assert!(is_same, "{accessor} differs: {STALE}");
    }
    for image in kept.list("/images") {
        let [one, other] = [&kept, &made].map(|file| image::load_from_memory(file.bytes(image)).unwrap().into_bytes());
        assert!(are_near(&one, &other, 1.0), "{image} differs: {STALE}");
    }
}

#[test]
fn the_station_is_small_and_everything_in_it_has_a_name_of_its_own() {
    let (file, scene) = (File::parse(STATION.bytes), station());
    assert!(STATION.bytes.len() < 1_000_000 && scene.triangle_count() < 80_000);
    for list in ["/nodes", "/meshes", "/materials", "/cameras", "/animations"] {
        let names = file.names(list);
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len(), "{list}");
    }
    let objects = scene.object_names();
    assert!(["Roof", "Engine", "Bench 1", "Glass skylight"].iter().all(|name| objects.iter().any(|own| own == name)));
}

#[test]
fn the_station_opens_from_memory_with_no_warning() {
    let scene = station();
    assert_eq!(scene.warnings, [""; 0]);
    let walk = scene.camera_names.iter().position(|name| name == "Walk").unwrap();
    assert_eq!([0, walk].map(|camera| scene.camera_duration(camera)), [None, Some(10.0)]);
    assert!(scene.camera_at(walk, 5.0).eye.distance(scene.cameras[walk].eye) > 3.0);
    assert!(scene.files.is_empty() && scene.has_floor() && !scene.seems_z_up);
    assert!(BuiltIn::named("station").unwrap().file().is_some_and(|file| file.bytes == STATION.bytes));
    // A camera orbits its target, which a file does not give.
    assert!(scene.cameras.iter().all(|camera| camera.eye.distance(camera.target) < 30.0));
}

/// No more than the distance from a point to the nearest triangle.
fn clearance(triangles: &[Bounds], point: DVec3) -> f64 {
    triangles.iter().map(|bounds| point.clamp(bounds.min, bounds.max).distance(point)).fold(f64::MAX, f64::min)
}

fn triangle_bounds(scene: &Scene) -> Vec<Bounds> {
    let mut all = Vec::new();
    for instance in &scene.instances {
        let mesh = &scene.meshes[instance.mesh];
        let corner = |at: u32| instance.world_from_mesh.transform_point3(mesh.positions[at as usize].into());
        all.extend(mesh.triangles().iter().map(|corners| Bounds::around(corners.map(corner))));
    }
    all
}

#[test]
fn the_station_has_a_sun_and_named_lamps_whose_bulbs_touch_nothing() {
    let (file, scene) = (File::parse(STATION.bytes), station());
    let names = file.names("/extensions/KHR_lights_punctual/lights");
    assert_eq!((names[0], names.iter().collect::<HashSet<_>>().len()), ("Sun", 6));
    let count = |is_kind: fn(&Emitter) -> bool| scene.lights.iter().filter(|light| is_kind(&light.emitter)).count();
    assert_eq!(count(|emitter| matches!(emitter, Emitter::Sun(_))), 1);
    assert_eq!(count(|emitter| matches!(emitter, Emitter::Point(_))), 1);
    assert_eq!(count(|emitter| matches!(emitter, Emitter::Spot(_))), 4);
    let triangles = triangle_bounds(&scene);
    for (name, light) in names.iter().zip(&scene.lights).skip(1) {
        let bulb = light.emitter.bulb().unwrap();
        assert!(!bulb.unranged && clearance(&triangles, bulb.position) > bulb.radius, "{name}");
    }
}

#[test]
fn the_station_has_clear_and_coloured_glass_that_one_pattern_selects() {
    let scene = station();
    let mut tints = Vec::new();
    for (name, object) in scene.object_names().iter().zip(&scene.objects) {
        for instance in &scene.instances[object.instances.clone()] {
            let material = &scene.materials[scene.meshes[instance.mesh].material];
            assert_eq!(material.glass.is_some(), name.starts_with("Glass"), "{name}");
            tints.extend(material.glass.map(|glass| (material.base_colour, glass.transmission)));
        }
    }
    assert!(tints.iter().any(|(tint, _)| tint.w < 0.5 && tint.truncate().min_element() > 0.6));
    assert!(tints.iter().any(|(tint, transmission)| *transmission > 0.5 && tint.truncate().min_element() < 0.1));
}

#[test]
fn the_walk_goes_smoothly_through_the_station_and_hits_nothing() {
    let file = File::parse(STATION.bytes);
    let walk = file.list("/animations").iter().find(|clip| clip["name"] == "Walk").unwrap();
    assert!(file.json["nodes"][index(&walk["channels"][0]["target"]["node"])]["camera"].is_number());
    let keys = |sampler: usize, part| file.floats(&file.json["accessors"][index(&walk["samplers"][sampler][part])]);
    let times = keys(0, "input");
    let eyes: Vec<_> = keys(0, "output").chunks(3).map(glam::Vec3::from_slice).collect();
    let rotations: Vec<_> = keys(1, "output").chunks(4).map(Quat::from_slice).collect();
    assert_eq!((times[0], times[times.len() - 1]), (0.0, 10.0));
    for at in 1..times.len() {
        let seconds = times[at] - times[at - 1];
        let speed = eyes[at].distance(eyes[at - 1]) / seconds;
        let degrees_a_second = rotations[at].angle_between(rotations[at - 1]).to_degrees() / seconds;
        assert!((1.0..2.5).contains(&speed) && degrees_a_second < 45.0, "at {} s", times[at]);
    }
    let is_inside = |at: usize| (eyes[at] - CENTRE).x.abs() < HALF_WIDTH && (eyes[at] - CENTRE).z.abs() < HALF_LENGTH;
    assert_eq!([0, eyes.len() / 2, eyes.len() - 1].map(is_inside), [false, true, false]);
    let triangles = triangle_bounds(&station());
    for eye in eyes.iter().step_by(3) {
        assert!(clearance(&triangles, eye.as_dvec3()) > 0.3, "at {eye}");
    }
}
