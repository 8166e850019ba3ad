//! How Godot shares its positional atlas among the lamps in view (`LightStorage::shadow_atlas_update_light`).
//!
//! It is the atlas of a first frame: no lamp holds a slot from before.

use shadowlab_scene::{Emitter, Light};
use shadowlab_settings::Choice;

use super::maths::{CAMERA_RANGE, range};
use super::{Positional, Subdivision};
use crate::engines::profile::Slot;
use crate::stage::Shot;

#[derive(Clone)]
struct Quadrant {
    /// Of each slot, in texels.
    side: u32,
    free: u32,
}

impl Subdivision {
    /// The slots along a side of the quadrant.
    fn across(self) -> Option<u32> {
        Some(1 << self.selected().checked_sub(1)?)
    }
}

impl Positional {
    pub(super) fn subdivisions(&self) -> [Subdivision; 4] {
        [self.quadrant_0, self.quadrant_1, self.quadrant_2, self.quadrant_3]
    }

    /// Those in use, with the largest slots first.
    fn empty_quadrants(&self) -> Vec<Quadrant> {
        let quadrant = |across: u32| Quadrant { side: self.atlas_size / 2 / across, free: across * across };
        let mut quadrants: Vec<_> =
            self.subdivisions().into_iter().filter_map(Subdivision::across).map(quadrant).collect();
        quadrants.sort_by_key(|quadrant| std::cmp::Reverse(quadrant.side));
        quadrants
    }

    /// For each of a shot's lights. They are served in their order, and not by their size, so a late one gets what is left.
    pub(super) fn slots(&self, shot: &Shot, casts: &dyn Fn(&Light) -> bool) -> Vec<Slot> {
        let empty = self.empty_quadrants();
        let mut quadrants = empty.clone();
        let slot = |light: &Light| {
            let Some(Demand { coverage, count, is_in_view }) = Demand::of(&light.emitter, shot) else {
                return Slot::Unneeded;
            };
            if !self.shares_atlas {
                quadrants.clone_from(&empty);
            }
            if !casts(light) || (self.shares_atlas && !is_in_view) {
                return Slot::Unneeded;
            }
            let asked = ((f64::from(self.atlas_size / 2) * coverage.min(1.0)) as u32).next_power_of_two();
            // The smallest slots that are large enough, or else the largest. It never takes a larger one than those.
            let sides = || empty.iter().map(|quadrant| quadrant.side);
            let wanted = sides().filter(|side| *side >= asked).min().or(sides().max()).unwrap_or(0);
            match quadrants.iter_mut().find(|quadrant| quadrant.side <= wanted && quadrant.free >= count) {
                Some(quadrant) => {
                    quadrant.free -= count;
                    Slot::Given { side: quadrant.side, wanted }
                }
                None => Slot::NoRoom,
            }
        };
        shot.lights.iter().map(slot).collect()
    }
}

/// What a lamp asks of the atlas.
struct Demand {
    /// How large it looks: its diameter, over the mean of the picture's width and height.
    coverage: f64,
    /// An omni light is stored as two paraboloids, each in a slot.
    count: u32,
    is_in_view: bool,
}

impl Demand {
    fn of(emitter: &Emitter, shot: &Shot) -> Option<Self> {
        let bulb = emitter.bulb()?;
        let (length, camera) = (range(bulb), &shot.camera);
        // A spot is measured by the disc at the end of its cone.
        let (centre, radius, count, is_in_view) = match emitter {
            Emitter::Spot(spot) => {
                let (sine, cosine) = spot.half_angle.to_radians().sin_cos();
                let along = |share: f64| bulb.position + spot.axis() * length * share;
                (along(cosine), length * sine, 1, shot.sees_ball(along(0.5), length * sine.hypot(0.5)))
            }
            _ => (bulb.position, length, 2, shot.sees_ball(bulb.position, length)),
        };
        let depth = (centre - camera.eye).dot(camera.forward()).max(CAMERA_RANGE[0]);
        let coverage = 2.0 * radius / (camera.half_height_at(depth) * (1.0 + shot.aspect()));
        Some(Self { coverage, count, is_in_view })
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, UVec2};
    use shadowlab_scene::{Bulb, Camera, Spot};

    use super::*;

    fn bulb(depth: f64) -> Bulb {
        Bulb { position: DVec3::NEG_Z * depth, range: 5.0, ..Bulb::default() }
    }

    fn omni(depth: f64) -> Light {
        Emitter::Point(bulb(depth)).into()
    }

    /// 0 for a lamp that gets none.
    fn sides(atlas: Positional, lights: Vec<Light>) -> Vec<u32> {
        let shot = Shot::new(Camera::looking(DVec3::ZERO, DVec3::NEG_Z), lights, UVec2::splat(100));
        atlas.slots(&shot, &|_| true).into_iter().map(|slot| slot.side().unwrap_or(0)).collect()
    }

    #[test]
    fn the_default_atlas_holds_44_omni_lights_or_88_spots_in_ever_smaller_slots() {
        let spot = Emitter::Spot(Spot { bulb: bulb(1.0), direction: DVec3::NEG_Z, half_angle: 45.0 }).into();
        for (light, each) in [(omni(3.0), 2), (spot, 1)] {
            let expected = [vec![1024; 8 / each], vec![512; 16 / each], vec![256; 64 / each], vec![0; 3]].concat();
            assert_eq!(sides(Positional::default(), vec![light; expected.len()]), expected);
        }
        assert_eq!(sides(Positional { shares_atlas: false, ..Positional::default() }, vec![omni(3.0); 50]), [1024; 50]);
    }

    #[test]
    fn a_far_lamp_never_takes_a_large_slot_and_one_out_of_view_takes_none() {
        let lights = [vec![omni(-9.0)], vec![omni(200.0); 33], vec![omni(60.0), omni(3.0)]].concat();
        assert_eq!(sides(Positional::default(), lights), [vec![0], vec![256; 32], vec![0, 512, 1024]].concat());
    }

    #[test]
    fn an_omni_light_does_not_fit_a_quadrant_of_one_slot() {
        let atlas =
            Positional { quadrant_0: Subdivision::One, quadrant_1: Subdivision::Disabled, ..Positional::default() };
        assert_eq!(sides(atlas, vec![omni(3.0)]), [512]);
    }
}
