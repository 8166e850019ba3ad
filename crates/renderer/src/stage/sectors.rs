//! Sectors: squares of the scene that are skipped whole when the fog hides them and they can cast nothing into view.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec3, Vec3Swizzles};
use shadowlab_scene::{Bounds, Emitter, Instance, Scene};

use super::placements::Placements;
use super::shot::Shot;

#[derive(Debug, Clone)]
pub struct Sector {
    pub kind: SectorKind,
    pub bounds: Bounds,
    /// Whether the camera draws it.
    pub seen: bool,
    /// Whether any light's map has it.
    casts: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectorKind {
    /// Whatever moves. It is always the first.
    Moving,
    /// Whatever is too large for a square.
    Large,
    Square([i64; 2]),
}

pub struct Sectors {
    pub all: Vec<Sector>,
    /// The instances of each.
    pub members: Vec<Vec<u32>>,
    bounds: Bounds,
    /// Round all that is still, and the paths of all that moves, so that maps are not fitted afresh at each step.
    usual_bounds: Bounds,
    /// Where the fog culls: the eye, how far it sees, and the lights.
    fog: Option<(DVec3, f64, Vec<Emitter>)>,
}

impl Sector {
    pub fn is_drawn(&self) -> bool {
        self.seen || self.casts
    }

    /// Whether its shadow could fall within `reach` of the eye.
    fn can_cast(&self, emitter: &Emitter, eye: DVec3, reach: f64) -> bool {
        match emitter {
            Emitter::Sun(sun) => {
                let to_eye = eye - self.bounds.centre();
                let along = (-to_eye.dot(sun.to_light())).max(0.0);
                let radius = self.bounds.size().length() / 2.0;
                (to_eye + sun.to_light() * along).length() <= reach + radius + (along + radius) * sun.spread()
            }
            Emitter::Spot(shadowlab_scene::Spot { bulb, .. }) | Emitter::Point(bulb) => {
                bulb.reaches(&self.bounds) && eye.distance(bulb.position) <= bulb.range + reach
            }
        }
    }
}

impl Sectors {
    /// About this many instances to a square, so that a larger level has more squares of the same size.
    const INSTANCES_EACH: f64 = 48.0;

    pub fn new(scene: &Scene, placements: &Placements) -> Self {
        let moving: HashSet<_> = scene.animation.pose(0.0).moved.iter().map(|(instance, _)| *instance).collect();
        let all_bounds: Vec<_> = (0..scene.instances.len()).map(|instance| placements.bounds(instance)).collect();
        let spread =
            Bounds::around(all_bounds.iter().filter(|bounds| !bounds.is_empty()).map(Bounds::centre)).size().xz();
        let squares = (all_bounds.len() as f64 / Self::INSTANCES_EACH).clamp(1.0, 4096.0);
        let side = (spread.element_product() / squares).sqrt().max(spread.max_element() / squares);

        let mut members = BTreeMap::from([(SectorKind::Moving, Vec::new())]);
        for (instance, bounds) in all_bounds.iter().enumerate() {
            let kind = if moving.contains(&instance) || scene.meshes[scene.instances[instance].mesh].deforms() {
                SectorKind::Moving
            } else if bounds.size().xz().max_element() < 2.0 * side {
                SectorKind::Square((bounds.centre().xz() / side).floor().as_i64vec2().to_array())
            } else {
                SectorKind::Large
            };
            members.entry(kind).or_default().push(instance as u32);
        }
        let sector = |(&kind, members): (_, &Vec<u32>)| Sector {
            kind,
            bounds: around(members, placements),
            seen: true,
            casts: true,
        };
        let all: Vec<_> = members.iter().map(sector).collect();
        let usual_bounds = all
            .iter()
            .map(|sector| sector.bounds)
            .fold(swept(scene, placements, &members[&SectorKind::Moving]), Bounds::union);
        let mut sectors =
            Self { all, members: members.into_values().collect(), bounds: Bounds::EMPTY, usual_bounds, fog: None };
        sectors.follow(placements);
        sectors
    }

    /// Never empty, so that there is always something to fit a camera and a map to.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Takes in the new places of whatever moves.
    pub fn follow(&mut self, placements: &Placements) {
        self.all[0].bounds = around(&self.members[0], placements);
        let bounds = self.usual_bounds.union(self.all[0].bounds);
        self.bounds = if bounds.is_empty() { Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE } } else { bounds };
    }

    pub fn choose(&mut self, shot: &Shot) {
        let reach = shot.fog.distance().filter(|fog| fog.culls_sectors).map(|fog| fog.far);
        let eye = shot.camera.eye;
        for sector in &mut self.all {
            sector.seen = reach.is_none_or(|reach| sector.bounds.distance(eye) <= reach);
            sector.casts =
                reach.is_none_or(|reach| shot.lights.iter().any(|light| sector.can_cast(&light.emitter, eye, reach)));
        }
        self.fog = reach.map(|reach| (eye, reach, shot.lights.iter().map(|light| light.emitter).collect()));
    }

    /// Those that are drawn into a light's map.
    pub fn casting_for(&self, light: usize) -> impl Iterator<Item = usize> {
        let fog = self.fog.as_ref().and_then(|(eye, reach, emitters)| Some((*eye, *reach, emitters.get(light)?)));
        let casts = move |sector: &Sector| fog.is_none_or(|(eye, reach, emitter)| sector.can_cast(emitter, eye, reach));
        (0..self.all.len()).filter(move |&sector| casts(&self.all[sector]))
    }

    /// What changes whenever [`Self::casting_for`] does, for any light.
    pub fn casting(&self) -> Vec<Vec<usize>> {
        let lights = self.fog.as_ref().map_or(0, |(.., emitters)| emitters.len());
        (0..lights).map(|light| self.casting_for(light).collect()).collect()
    }
}

/// A box round some moving instances at moments through their loop, with a tenth to spare for those between.
fn swept(scene: &Scene, placements: &Placements, moving: &[u32]) -> Bounds {
    const MOMENTS: u32 = 16;
    let at_moment = |moment: u32| {
        let pose = scene.animation.pose(scene.animation.duration() * f64::from(moment) / f64::from(MOMENTS));
        let moved: HashMap<_, _> = pose.moved.into_iter().collect();
        let deformed: HashMap<_, _> =
            pose.deformed.iter().map(|deformation| (deformation.mesh, deformation.bounds)).collect();
        let posed = |&instance: &u32| {
            let Instance { mesh, world_from_mesh } = &scene.instances[instance as usize];
            let bounds = deformed.get(mesh).copied().unwrap_or(placements.mesh_bounds[*mesh]);
            (!bounds.is_empty()).then(|| bounds.transformed(moved.get(&(instance as usize)).unwrap_or(world_from_mesh)))
        };
        moving.iter().filter_map(posed).fold(Bounds::EMPTY, Bounds::union)
    };
    let bounds = (0..MOMENTS).map(at_moment).fold(Bounds::EMPTY, Bounds::union);
    if bounds.is_empty() {
        bounds
    } else {
        Bounds { min: bounds.min - 0.05 * bounds.size(), max: bounds.max + 0.05 * bounds.size() }
    }
}

fn around(instances: &[u32], placements: &Placements) -> Bounds {
    instances.iter().map(|&instance| placements.bounds(instance as usize)).fold(Bounds::EMPTY, Bounds::union)
}
