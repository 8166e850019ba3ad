//! The rectangle of the picture that a light can reach. It is worked out on the CPU, so memory can be sized by it.

use std::f64::consts::{PI, TAU};

use glam::{DMat4, DVec2, DVec3, DVec4, UVec2};
use shadowlab_scene::{Bounds, Bulb, Emitter, Spot};

use crate::stage::Shot;

/// The pixels along each side of a tile, as in `lib/reach.wgsl`.
pub(crate) const TILE: u32 = 8;

/// In pixels. It is made of whole tiles, but for those that the picture's edge cuts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Region {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Region {
    pub fn whole(size: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size }
    }

    pub fn pixels(&self) -> u64 {
        self.size.as_u64vec2().element_product()
    }

    pub fn is_empty(&self) -> bool {
        self.pixels() == 0
    }

    pub fn contains(&self, pixel: UVec2) -> bool {
        pixel.wrapping_sub(self.corner).cmplt(self.size).all()
    }

    /// One for each light. No pixel outside it gets any of that light.
    pub(crate) fn of_lights(shot: &Shot, scene: &Bounds) -> Vec<Self> {
        let camera = Projector { clip_from_world: shot.clip_from_world(scene), shot, scene };
        let region = |emitter: &Emitter| match emitter {
            Emitter::Sun(_) => Self::whole(shot.size),
            Emitter::Spot(spot) => Self::covering(camera.lit_by_spot(spot), shot.size),
            Emitter::Point(bulb) => Self::covering(camera.lit_by_bulb(bulb), shot.size),
        };
        shot.lights.iter().map(|light| region(&light.emitter)).collect()
    }

    fn covering(Extent { low, high }: Extent, picture: UVec2) -> Self {
        let pixel = |ndc: DVec2| (ndc * DVec2::new(0.5, -0.5) + 0.5) * picture.as_dvec2();
        let (first, last) = (pixel(DVec2::new(low.x, high.y)) - 1.0, pixel(DVec2::new(high.x, low.y)) + 1.0);
        let tile = f64::from(TILE);
        let corner = ((first / tile).floor() * tile).as_uvec2().min(picture);
        let end = ((last / tile).ceil() * tile).as_uvec2().min(picture);
        if end.cmpgt(corner).all() { Self { corner, size: end - corner } } else { Self::default() }
    }
}

/// A rectangle in normalised device coordinates.
#[derive(Clone, Copy)]
struct Extent {
    low: DVec2,
    high: DVec2,
}

impl Extent {
    const EMPTY: Self = Self { low: DVec2::splat(2.0), high: DVec2::splat(-2.0) };

    fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}

const RING: usize = 12;

/// The corners of a polygon round a circle with two given radii.
fn ring(centre: DVec3, a: DVec3, b: DVec3) -> [DVec3; RING] {
    let outwards = 1.0 / (PI / RING as f64).cos();
    std::array::from_fn(|corner| {
        let (sine, cosine) = (TAU * corner as f64 / RING as f64).sin_cos();
        centre + (a * cosine + b * sine) * outwards
    })
}

struct Projector<'a> {
    clip_from_world: DMat4,
    shot: &'a Shot,
    scene: &'a Bounds,
}

impl Projector<'_> {
    /// Of the part of the convex hull of some points that is beyond the near plane.
    fn extent(&self, points: impl IntoIterator<Item = DVec3>) -> Extent {
        let past_near_plane = |clip: &DVec4| clip.w - clip.z;
        let (ahead, behind): (Vec<_>, Vec<_>) = points
            .into_iter()
            .map(|point| self.clip_from_world * point.extend(1.0))
            .partition(|clip| past_near_plane(clip) > 0.0);
        let crossing =
            |a: &DVec4, b: &DVec4| a.lerp(*b, past_near_plane(a) / (past_near_plane(a) - past_near_plane(b)));
        let crossings = ahead.iter().flat_map(|a| behind.iter().map(move |b| crossing(a, b)));
        ahead.iter().copied().chain(crossings).fold(Extent::EMPTY, |extent, clip| {
            let ndc = DVec2::new(clip.x, clip.y) / clip.w;
            Extent { low: extent.low.min(ndc), high: extent.high.max(ndc) }
        })
    }

    /// What is lit is in the ball of its range, and in the scene's box. Levels are flat, so it is also in a squat cylinder.
    fn lit_by_bulb(&self, &Bulb { position, range, .. }: &Bulb) -> Extent {
        let min = (position - range).max(self.scene.min - self.slack());
        let max = (position + range).min(self.scene.max + self.slack());
        if min.cmpgt(max).any() {
            return Extent::EMPTY;
        }
        let in_box = self.extent(Bounds { min, max }.corners());
        // Far larger than the scene, a ball would add nothing but rounding.
        if range > 4.0 * (self.scene.distance(position) + self.scene.size().length()) {
            return in_box;
        }
        let axes = self.shot.camera.world_from_view() * range;
        let across = self.extent(ring(position, axes.x_axis, axes.z_axis));
        let up = self.extent(ring(position, axes.y_axis, axes.z_axis));
        let in_ball = Extent { low: across.low.with_y(up.low.y), high: across.high.with_y(up.high.y) };
        let at_height = |height| ring(position.with_y(height), DVec3::X * range, DVec3::Z * range);
        in_box.within(in_ball).within(self.extent([min.y, max.y].into_iter().flat_map(at_height)))
    }

    fn lit_by_spot(&self, spot: &Spot) -> Extent {
        let Bulb { position, range, .. } = spot.bulb;
        let range = range.min(self.scene.distance(position) + self.scene.size().length());
        let (axis, half_angle) = (spot.axis(), spot.half_angle.to_radians());
        let (a, b) = axis.any_orthonormal_pair();
        let ring_at =
            |along: f64, radius: f64| ring(position + axis * along * range, a * radius * range, b * radius * range);
        // The rim, and where the tangents of the rim and of the tip meet.
        let (rim, front) = (ring_at(half_angle.cos(), half_angle.sin()), ring_at(1.0, (half_angle / 2.0).tan()));
        let edges_at = |at: usize| {
            let next = (at + 1) % RING;
            [[position, rim[at]], [rim[at], front[at]], [rim[at], rim[next]], [front[at], front[next]]]
        };
        // Most spots point down, and half of such a cone is under the floor.
        let mut corners: Vec<_> =
            (0..RING).flat_map(edges_at).filter_map(|edge| self.within_heights(edge)).flatten().collect();
        // Edges share their ends, and `extent` may look at every pair.
        corners.sort_unstable_by_key(|corner| corner.to_array().map(f64::to_bits));
        corners.dedup();
        self.lit_by_bulb(&spot.bulb).within(self.extent(corners))
    }

    /// The part of a line that is neither under the scene nor over it.
    fn within_heights(&self, [from, to]: [DVec3; 2]) -> Option<[DVec3; 2]> {
        let (lowest, highest) = (self.scene.min.y - self.slack(), self.scene.max.y + self.slack());
        let held = |end: DVec3, other: DVec3| match end.y.max(lowest).min(highest) - end.y {
            0.0 => end,
            rise => end.lerp(other, rise / (other.y - end.y)),
        };
        (from.y.max(to.y) >= lowest && from.y.min(to.y) <= highest).then(|| [held(from, to), held(to, from)])
    }

    /// How far rounding may put a surface outside the scene's box.
    fn slack(&self) -> f64 {
        1e-4 * self.scene.size().max_element()
    }
}

#[cfg(test)]
mod tests {
    use shadowlab_scene::{Camera, Light};

    use super::*;

    #[test]
    fn a_region_holds_every_lit_point_that_is_in_view_and_little_else() {
        let scene = Bounds { min: DVec3::new(-30.0, 0.0, -30.0), max: DVec3::new(30.0, 5.0, 30.0) };
        let camera = Camera { eye: DVec3::new(3.0, 2.0, 9.0), target: DVec3::ZERO, ..Camera::default() };
        let (size, mut spread) = (UVec2::new(640, 360), DVec3::ZERO);
        let mut in_cube = || {
            spread = (spread + DVec3::new(2.0_f64.sqrt(), 3.0_f64.sqrt(), 5.0_f64.sqrt())).fract();
            spread * 2.0 - 1.0
        };
        let (mut kept, mut needed) = (0.0, 0.0);
        for lamp in 0..60 {
            let bulb = Bulb { position: in_cube() * DVec3::new(20.0, 5.0, 20.0), range: 7.0, ..Bulb::default() };
            let spot = Spot { bulb, direction: in_cube(), half_angle: 20.0 + f64::from(lamp) };
            let emitter = if lamp % 2 == 0 { Emitter::Point(bulb) } else { Emitter::Spot(spot) };
            let shot = Shot::new(camera, vec![Light::from(emitter)], size);
            let (region, clip_from_world) = (Region::of_lights(&shot, &scene)[0], shot.clip_from_world(&scene));
            let (mut first, mut last) = (size, UVec2::ZERO);
            for offset in (0..4000).map(|_| in_cube() * bulb.range).filter(|offset| offset.length() < bulb.range) {
                let clip = clip_from_world * (bulb.position + offset).extend(1.0);
                let is_in_cone = lamp % 2 == 0 || offset.angle_between(spot.axis()).to_degrees() < spot.half_angle;
                if is_in_cone && scene.distance(bulb.position + offset) == 0.0 && clip.abs().max_element() <= clip.w {
                    let pixel = ((DVec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size.as_dvec2()).as_uvec2();
                    assert!(pixel.cmpge(region.corner).all() && pixel.cmplt(region.corner + region.size).all());
                    (first, last) = (first.min(pixel), last.max(pixel));
                }
            }
            kept += region.pixels() as f64;
            needed += f64::from(last.saturating_sub(first).element_product());
        }
        assert!(needed > 0.0 && kept < 2.0 * needed, "{kept} pixels for {needed}");
    }
}
