//! What a user changes in a scene without changing its file.

use glam::{DAffine3, DMat3, DVec3};
use shadowlab_settings::settings;

use crate::light::scale_to_brightest;
use crate::{Bounds, Camera, Emitter, Instance, Material, Mesh, Scene, matching};

/// The ground is this many times as wide as what stands on it.
const GROUND_WIDTH: f64 = 8.0;

#[settings]
pub struct Edits {
    /// Which of the file's axes points up. Its cameras and lights turn with it.
    #[setting(default = Up::Y, label = "Up axis")]
    pub up: Up,
    /// Adds a level ground under the scene, for shadows to fall on.
    pub ground: bool,
    /// Objects that are left out. In a name, `*` stands for any letters and `?` for one.
    pub hidden: Vec<String>,
    /// Objects that are seen but cast no shadow, in the maps or in the ray tracer.
    #[setting(label = "Not casting")]
    pub non_casting: Vec<String>,
    /// Objects that cast shadows and that the camera does not see, such as the player's own body.
    pub shadows_only: Vec<String>,
    /// Objects on which no shadow falls, in the maps or in the ray tracer. They are not scored.
    #[setting(label = "Not receiving")]
    pub non_receiving: Vec<String>,
    /// Blended materials are cut-outs and transmissive ones are solid, to the camera and the ray tracer too.
    #[setting(advanced)]
    pub no_glass: bool,
    /// The file's cameras get automatic near and far planes, in place of their own.
    #[setting(advanced)]
    pub automatic_planes: bool,
    /// The file's lamps that have no range take in the scene under an engine too, in place of the engine's own range.
    #[setting(advanced)]
    pub automatic_ranges: bool,
    /// The file's lights and cameras stay at rest, and do not follow their animated nodes.
    #[setting(advanced, label = "Lights and cameras at rest")]
    pub at_rest: bool,
    /// Only the file's first 16 lights are used, as in a preset of version 1.
    #[setting(advanced, label = "First 16 lights")]
    pub first_lights: bool,
}

#[settings]
pub enum Up {
    /// As glTF defines.
    Y,
    /// As in CAD, surveys, and some exports from Blender and 3ds Max.
    Z,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("that would hide every object in the scene")]
pub struct AllHidden;

impl Edits {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Makes them to a scene as it was read. A name that matches no object is a warning, since files change.
    pub fn apply(&self, mut scene: Scene) -> Result<Scene, AllHidden> {
        if self.is_empty() {
            return Ok(scene);
        }
        let turn = match self.up {
            Up::Y => DAffine3::IDENTITY,
            Up::Z => DAffine3::from_mat3(DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y)),
        };
        transform(&mut scene, &turn);
        scene.seems_z_up &= self.up == Up::Y;
        for camera in scene.cameras.iter_mut().filter(|_| self.automatic_planes) {
            (camera.near, camera.far) = (None, None);
        }
        for bulb in scene.lights.iter_mut().filter_map(|light| light.emitter.bulb_mut()) {
            bulb.unranged &= !self.automatic_ranges;
        }
        if self.at_rest {
            scene.stop_carrying();
        }
        if self.first_lights {
            keep_first_lights(&mut scene);
        }
        if self.no_glass {
            scene.materials.iter_mut().for_each(|material| material.glass = None);
            scene.solid_without_glass.iter().for_each(|&material| scene.materials[material].alpha_cutoff = None);
        }
        // It is chosen now, so that hiding something does not move the view.
        if scene.cameras.is_empty() {
            let subject = scene.subject();
            let room_for_shadow = if self.ground { 0.15 * subject.size() } else { DVec3::ZERO };
            scene.cameras.push(Camera::framing(&Bounds {
                min: subject.min - room_for_shadow,
                max: subject.max + room_for_shadow,
            }));
        }
        let removed = self.sort_objects(&mut scene);
        if scene.instances.is_empty() {
            return Err(AllHidden);
        }
        scene.animation = scene.animation.edited(turn, removed);
        if self.ground {
            add_ground(&mut scene);
        }
        Ok(scene)
    }

    /// The patterns for what is hidden, does not cast, is not seen, and does not receive.
    pub fn patterns(&self) -> [&[String]; 4] {
        [&self.hidden, &self.non_casting, &self.shadows_only, &self.non_receiving]
    }

    /// Takes out what is hidden, and marks what the other patterns match. It returns the old indices of the instances taken out.
    fn sort_objects(&self, scene: &mut Scene) -> Vec<usize> {
        let names = scene.object_names();
        let known: std::collections::HashSet<_> = names.iter().map(|name| name.to_lowercase()).collect();
        for pattern in self.patterns().into_iter().flatten() {
            if !known.contains(&pattern.to_lowercase())
                && !matching(std::slice::from_ref(pattern), &names).contains(&true)
            {
                scene.warnings.push(format!("no object is called `{pattern}`"));
            }
        }
        let [hidden, non_casting, shadows_only, non_receiving] =
            self.patterns().map(|patterns| matching(patterns, &names));
        let mut removed = Vec::new();
        for (index, object) in scene.objects.iter_mut().enumerate() {
            let old = object.instances.clone();
            let start = old.start - removed.len();
            removed.extend(old.clone().filter(|_| hidden[index]));
            object.instances = start..old.end - removed.len();
            scene.non_casting.extend(object.instances.clone().filter(|_| non_casting[index]));
            scene.shadows_only.extend(object.instances.clone().filter(|_| shadows_only[index]));
            scene.non_receiving.extend(object.instances.clone().filter(|_| non_receiving[index]));
        }
        let mut indices = 0..;
        scene.instances.retain(|_| indices.next().is_some_and(|index| removed.binary_search(&index).is_err()));
        removed
    }
}

fn keep_first_lights(scene: &mut Scene) {
    const KEPT: usize = 16;
    let count = scene.lights.len();
    if count > KEPT {
        scene.lights.truncate(KEPT);
        scale_to_brightest(&mut scene.lights, KEPT);
        scene.warnings.push(format!(
            "only the first {KEPT} of {count} lights are used, as in a preset of version 1; `first_lights=false` gives all"
        ));
    }
}

fn transform(scene: &mut Scene, by: &DAffine3) {
    for instance in &mut scene.instances {
        instance.world_from_mesh = *by * instance.world_from_mesh;
    }
    for camera in &mut scene.cameras {
        (camera.eye, camera.target) = (by.transform_point3(camera.eye), by.transform_point3(camera.target));
    }
    for light in &mut scene.lights {
        light.emitter.bulb_mut().into_iter().for_each(|bulb| bulb.position = by.transform_point3(bulb.position));
        match &mut light.emitter {
            Emitter::Sun(sun) => sun.direction = by.transform_vector3(sun.direction),
            Emitter::Spot(spot) => spot.direction = by.transform_vector3(spot.direction),
            Emitter::Point(_) => {}
        }
    }
}

fn add_ground(scene: &mut Scene) {
    let bounds = scene.bounds();
    let size = bounds.size().length().max(1e-9);
    // A hair lower than the scene, so that a level face at its foot does not flicker.
    let middle = bounds.centre().with_y(bounds.min.y - 1e-4 * size);
    let world_from_mesh = DAffine3::from_translation(middle) * DAffine3::from_scale(DVec3::splat(GROUND_WIDTH * size));
    scene.instances.push(Instance { mesh: scene.meshes.len(), world_from_mesh });
    scene.meshes.push(Mesh::plane(1.0, 1.0).of(scene.materials.len()));
    scene.materials.push(Material::painted(0xacaaa4));
}
