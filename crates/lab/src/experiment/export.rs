//! What an experiment's picture depends on besides an engine's settings, for the code that is exported.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::DVec3;
use shadowlab_renderer::engines::{LightInFile, LightKinds, Subject, quoted, rounded, rounded_beside};
use shadowlab_renderer::{Fog, Shot};
use shadowlab_scene::{Emitter, Lens, Light, Scene, Up, matching};

use super::{Experiment, place_of_light};

/// A comment is for reading, and the preset has the rest.
const MOST_NAMES_IN_A_NOTE: usize = 12;

fn names(names: &[String]) -> String {
    let listed: Vec<_> = names.iter().take(MOST_NAMES_IN_A_NOTE).map(|name| quoted(name)).collect();
    match names.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

/// To the figures that matter beside a length.
fn vector(vector: DVec3, length: f64) -> String {
    let [x, y, z] = vector.to_array().map(|part| rounded_beside(part, length));
    format!("({x}, {y}, {z})")
}

fn described(emitter: &Emitter) -> String {
    let place = emitter.bulb().map_or(String::new(), |bulb| {
        let range = if bulb.unranged { "no range".into() } else { format!("a range of {} m", rounded(bulb.range)) };
        format!("at {} with {range}", vector(bulb.position, bulb.range / 10.0))
    });
    match emitter {
        Emitter::Sun(sun) => format!("a sun that shines along {}", vector(-sun.to_light(), 1.0)),
        Emitter::Point(_) => format!("a point light {place}"),
        Emitter::Spot(spot) => {
            let (axis, angle) = (vector(spot.axis(), 1.0), rounded(spot.half_angle));
            format!("a spot light {place}, along {axis}, {angle}° from axis to edge")
        }
    }
}

/// How the lights differ from those that an engine would find in the scene's file.
fn changed_lights(lights: &[Light], in_file: &[Light]) -> Vec<String> {
    let in_file: HashMap<_, _> = in_file.iter().map(|light| (light.name, described(&light.emitter))).collect();
    let on: HashMap<_, _> = lights.iter().filter(|light| light.on).map(|light| (light.name, light)).collect();
    let changed = |light: &Light| {
        let here = Some(described(&light.emitter)).filter(|here| light.on && in_file.get(&light.name) != Some(here))?;
        Some(format!("The light {} is {here}.", quoted(light.name.as_str())))
    };
    let mut gone: Vec<_> = in_file.keys().filter(|name| !on.contains_key(name)).map(ToString::to_string).collect();
    gone.sort();
    let gone = (!gone.is_empty()).then(|| format!("These lights of the file are off or removed: {}.", names(&gone)));
    lights.iter().filter_map(changed).chain(gone).collect()
}

/// A light that the file has and does not name cannot be found in an engine. One of the preset's own goes by its name.
fn in_file(light: &Light, scene: Option<&Scene>) -> LightInFile {
    let is_in_a_file = |scene: &&Scene| !scene.files.is_empty() && place_of_light(&scene.lights, light.name).is_some();
    let node = match scene.filter(is_in_a_file) {
        Some(scene) => scene.light_nodes.get(&light.name).cloned(),
        None => Some(light.name.to_string()),
    };
    LightInFile { light: *light, node }
}

fn camera(shot: &Shot) -> String {
    let lens = match shot.camera.lens {
        Lens::Perspective(lens) => format!("has a vertical field of view of {}°", rounded(lens.fov)),
        Lens::Orthographic(lens) => format!("is orthographic, {} m high", rounded(lens.height)),
    };
    format!("The camera {lens}, and its frame is {} × {}.", shot.size.x, shot.size.y)
}

impl Experiment {
    /// `shot` is its own. Without the edited scene, only what the experiment itself holds is known.
    pub fn export_subject(&self, scene: Option<&Scene>, shot: Shot) -> Subject {
        let own = scene.map_or_else(|| shot.clone(), |scene| Shot::with_every_light(scene, shot.size));
        let lights = self.lights_given(&own);
        let kinds = LightKinds::of(&lights);
        let [non_casting, shadows_only, non_receiving] =
            [&self.edits.non_casting, &self.edits.shadows_only, &self.edits.non_receiving]
                .map(|patterns| Nodes::matching(patterns, scene));
        let subject = Subject {
            shot,
            kinds,
            lights: lights.iter().map(|light| in_file(light, scene)).collect(),
            shares_names: non_casting.are_shared || shadows_only.are_shared || non_receiving.are_shared,
            non_casting: non_casting.names,
            shadows_only: shadows_only.names,
            non_receiving: non_receiving.names,
            left_out: Vec::new(),
        };
        let unfound = |what: &str, objects: &[String]| {
            let note =
                format!("These {what}, but no glTF node's name was found that picks them out: {}.", names(objects));
            (!objects.is_empty(), note)
        };

        let (edits, staging, shot) = (&self.edits, &self.staging, &subject.shot);
        let notes = [
            unfound("cast no shadow", &non_casting.unfound),
            unfound("cast shadows unseen", &shadows_only.unfound),
            unfound("receive no shadow", &non_receiving.unfound),
            (!edits.hidden.is_empty(), format!("These are hidden, and so cast no shadow: {}.", names(&edits.hidden))),
            (edits.ground, "A level ground is added under the scene.".into()),
            (edits.up == Up::Z, "The scene is turned, so that its Z points up along Y.".into()),
            (staging.fog != Fog::Off, "Fog hides what is far away.".into()),
            (staging.motion.moves() || self.follows.is_some(), "The sun or the camera follows a path.".into()),
            (staging.time != 0.0, format!("The moment of the animation is {} s.", rounded_beside(staging.time, 1.0))),
            (scene.is_some() || self.camera.is_some(), camera(shot)),
        ];
        let mut left_out: Vec<_> = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        if scene.is_some() || !self.lights.is_empty() {
            left_out.extend(changed_lights(&lights, scene.map_or(&[], |scene| &scene.lights)));
        }
        Subject { left_out, ..subject }
    }
}

/// Some objects, as an engine can find them.
#[derive(Default)]
struct Nodes {
    names: Vec<String>,
    /// Whether several nodes have one of those names.
    are_shared: bool,
    /// The objects that no node's name picks out.
    unfound: Vec<String>,
}

impl Nodes {
    fn matching(patterns: &[String], scene: Option<&Scene>) -> Self {
        let Some(scene) = scene.filter(|_| !patterns.is_empty()) else {
            return Self { unfound: patterns.to_vec(), ..Self::default() };
        };
        let all = scene.object_names();
        let is_matched = matching(patterns, &all);
        let mut by_node = BTreeMap::<_, Vec<usize>>::new();
        for (index, object) in scene.objects.iter().enumerate() {
            by_node.entry(object.node_name.as_deref()).or_default().push(index);
        }
        let (mut nodes, mut unfound) = (Self::default(), BTreeSet::new());
        for (node, objects) in by_node {
            match node.filter(|_| objects.iter().all(|&object| is_matched[object])) {
                Some(node) => {
                    nodes.names.push(node.into());
                    nodes.are_shared |= objects.len() > 1;
                }
                None => unfound.extend(objects.into_iter().filter(|&object| is_matched[object])),
            }
        }
        Self { unfound: unfound.into_iter().map(|object| all[object].clone()).collect(), ..nodes }
    }
}
