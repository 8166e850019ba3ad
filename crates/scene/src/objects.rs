//! The things in a scene that a user can name, or point at.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use wildmatch::WildMatch;

use crate::{Bounds, Instance, Scene};

const WILDCARDS: [char; 2] = ['*', '?'];
const LONGEST_NAME: usize = 120;

/// A glTF node with all its copies, the faces of one OBJ material, or one placing of a model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Object {
    /// It may be empty, or another's too. [`Scene::object_names`] are neither.
    name: String,
    /// The name of its glTF node as it is written, by which an engine would find it.
    pub node_name: Option<String>,
    /// Empty once it is hidden.
    pub instances: Range<usize>,
}

impl Object {
    /// `None` if it has no instances. The name loses whatever would mean something else in a list of patterns.
    pub fn new(name: &str, instances: Range<usize>) -> Option<Self> {
        let plain = |letter: char| {
            if WILDCARDS.contains(&letter) || letter == ',' || letter.is_control() { '_' } else { letter }
        };
        let name: String = name.chars().take(LONGEST_NAME).map(plain).collect();
        (!instances.is_empty()).then(|| Self { name: name.trim().into(), node_name: None, instances })
    }
}

/// For each name, whether any pattern matches it. Case is ignored, `*` is any run of letters, and `?` is any one.
pub fn matching(patterns: &[String], names: &[String]) -> Vec<bool> {
    let (wild, plain): (HashSet<_>, HashSet<_>) =
        patterns.iter().map(|pattern| pattern.to_lowercase()).partition(|pattern| pattern.contains(WILDCARDS));
    let wild: Vec<_> = wild.iter().map(|pattern| WildMatch::new(pattern)).collect();
    let is_matched = |name: String| plain.contains(&name) || wild.iter().any(|pattern| pattern.matches(&name));
    names.par_iter().map(|name| is_matched(name.to_lowercase())).collect()
}

impl Scene {
    /// A name for each object that no other has: the second `Tree` is `Tree #2`.
    pub fn object_names(&self) -> Vec<String> {
        let (mut taken, mut counts) = (HashSet::new(), HashMap::<_, usize>::new());
        let unique = |(number, object): (usize, &Object)| {
            let given = if object.name.is_empty() { format!("Object {number}") } else { object.name.clone() };
            let mut name = given.clone();
            while !taken.insert(name.to_lowercase()) {
                let count = counts.entry(given.to_lowercase()).or_insert(1);
                *count += 1;
                name = format!("{given} #{count}");
            }
            name
        };
        (1..).zip(&self.objects).map(unique).collect()
    }

    /// Empty if it is hidden.
    pub fn object_bounds(&self, object: usize) -> Bounds {
        let instances = &self.objects[object].instances;
        self.instance_bounds().skip(instances.start).take(instances.len()).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The object whose surface, at some moment, crosses a line nearest to a point of that line.
    pub fn object_near(&self, point: DVec3, direction: DVec3, time: f64) -> Option<usize> {
        let (pose, boxes) = (self.animation.pose(time), self.mesh_bounds());
        let moved: HashMap<_, _> = pose.moved.into_iter().collect();
        let deformed: HashMap<_, _> = pose.deformed.iter().map(|deformation| (deformation.mesh, deformation)).collect();
        let distance_to = |(index, instance): (usize, &Instance)| {
            let line = Line { point, direction }
                .transformed(&moved.get(&index).unwrap_or(&instance.world_from_mesh).inverse());
            let (mesh, deformation) = (&self.meshes[instance.mesh], deformed.get(&instance.mesh));
            let bounds = deformation.map_or(boxes[instance.mesh], |deformation| deformation.bounds);
            let corner = |at: u32| deformation.map_or(mesh.positions[at as usize], |by| by.position(mesh, at as usize));
            let triangles = if line.meets(&bounds) { mesh.triangles() } else { &[] };
            let distances =
                triangles.par_iter().filter_map(|corners| line.distance(corners.map(|at| corner(at).into())));
            Some((distances.min_by(f64::total_cmp)?, index))
        };
        let (_, nearest) =
            self.instances.par_iter().enumerate().filter_map(distance_to).min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.objects.iter().position(|object| object.instances.contains(&nearest))
    }
}

/// It runs both ways from its point. Distances are in lengths of `direction`, so a transform keeps them.
struct Line {
    point: DVec3,
    direction: DVec3,
}

impl Line {
    fn transformed(&self, by: &DAffine3) -> Self {
        Self { point: by.transform_point3(self.point), direction: by.transform_vector3(self.direction) }
    }

    /// Whether it meets the ball round a box.
    fn meets(&self, bounds: &Bounds) -> bool {
        (bounds.centre() - self.point).reject_from(self.direction).length() <= bounds.size().length() / 2.0
    }

    /// Möller and Trumbore's test.
    fn distance(&self, [a, b, c]: [DVec3; 3]) -> Option<f64> {
        let (p, q) = (self.direction.cross(c - a), (self.point - a).cross(b - a));
        let hit = DVec3::new((self.point - a).dot(p), self.direction.dot(q), (c - a).dot(q)) / (b - a).dot(p);
        (hit.x >= 0.0 && hit.y >= 0.0 && hit.x + hit.y <= 1.0).then_some(hit.z.abs())
    }
}
