//! Where things have moved between two frames, as a few boxes.

use glam::DAffine3;
use shadowlab_scene::Bounds;

use super::Stage;

/// Each pixel tests them all.
pub const MOST_MOVERS: usize = 8;

/// The instances that can move, as they stand at one moment.
#[derive(Default)]
pub(crate) struct Standing {
    time: f64,
    instances: Vec<(DAffine3, Bounds)>,
}

impl Stage {
    pub(crate) fn standing(&self, time: f64) -> Standing {
        let place = |at: usize| (self.instances()[at].world_from_mesh, self.placements.bounds(at));
        Standing { time, instances: self.sectors.members[0].iter().map(|&at| place(at as usize)).collect() }
    }

    /// Boxes round all that has moved between two moments, where it was and where it is.
    pub(crate) fn movers(&self, before: &Standing, now: &Standing) -> Vec<Bounds> {
        let mut boxes = Vec::new();
        let pairs = before.instances.iter().zip(&now.instances).filter(|_| before.time != now.time);
        for (&instance, (before, now)) in self.sectors.members[0].iter().zip(pairs) {
            let deforms = self.scene.meshes[self.instances()[instance as usize].mesh].deforms();
            if (deforms || before.0 != now.0) && !now.1.is_empty() {
                add_box(&mut boxes, before.1.union(now.1));
            }
        }
        boxes
    }
}

/// Joins it to the box that grows least, unless it lies apart from them all and there is room for another.
fn add_box(boxes: &mut Vec<Bounds>, new: Bounds) {
    let girth = |bounds: Bounds| bounds.size().element_sum();
    let growth = |old: &Bounds| girth(old.union(new)) - girth(*old);
    let is_full = boxes.len() == MOST_MOVERS;
    match boxes.iter_mut().min_by(|a, b| growth(a).total_cmp(&growth(b))) {
        Some(nearest) if is_full || growth(nearest) < girth(new) => *nearest = nearest.union(new),
        _ => boxes.push(new),
    }
}
