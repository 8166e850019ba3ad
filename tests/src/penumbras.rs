//! Wide penumbras, against the closed form and the ray tracer.

use std::f64::consts::PI;

use glam::{DVec3, UVec2};
use image::GrayImage;
use shadowlab_lab::Experiment;
use shadowlab_scene::{Bulb, Camera, Emitter, Lens, Light, Mesh, Orthographic, Scene, Spot, Sun};

use crate::support::*;

/// Not a multiple of a workgroup or of the lattice.
const STRIP: UVec2 = UVec2::new(203, 30);

/// The share of a disc of unit radius that is on the near side of a line at `x` from its centre.
pub fn disc_before(x: f64) -> f64 {
    let x = x.clamp(-1.0, 1.0);
    0.5 + (x * (1.0 - x * x).sqrt() + x.asin()) / PI
}

fn row(picture: &GrayImage, y: u32) -> Vec<f64> {
    (0..picture.width()).map(|x| f64::from(picture[(x, y)][0]) / 255.0).collect()
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).fold(0.0, f64::max)
}

fn largest_step(values: &[f64]) -> f64 {
    largest(values.windows(2).map(|pair| pair[1] - pair[0]))
}

/// A level plank along z, and a view from straight above of some ground under it.
#[derive(Debug, Clone, Copy)]
struct Plank {
    height: f64,
    /// In radii of its penumbra: its width, and the ground that is in view, from its middle.
    width: f64,
    seen: [f64; 2],
}

impl Plank {
    /// `radius` is the penumbra's, and the plank's shadow is `scale` times as wide as it is.
    fn assert_closed_form(self, light: Light, radius: f64, scale: f64, assignments: &str, limit: f64) {
        let [left, right] = self.seen.map(|radii| radii * radius);
        let target = DVec3::X * (left + right) / 2.0;
        let lens =
            Lens::Orthographic(Orthographic { height: (right - left) * f64::from(STRIP.y) / f64::from(STRIP.x) });
        let camera = Camera { lens, ..Camera::looking(target + DVec3::Y * self.height / 100.0, target) };
        let length = (40.0 * radius) as f32;
        let plank = Mesh::plane((self.width * radius / scale) as f32, length).moved([0.0, self.height as f32, 0.0]);
        let mut rig =
            Rig::of(scene([Mesh::plane(length, length), plank], camera, light), &Experiment::default(), STRIP);
        let picture = rig.mask(&settings(assignments));

        let place = |x: u32| self.seen[0] + (self.seen[1] - self.seen[0]) * (f64::from(x) + 0.5) / f64::from(STRIP.x);
        let lit = |x| 1.0 - disc_before(place(x) + self.width / 2.0) + disc_before(place(x) - self.width / 2.0);
        let expected: Vec<_> = (0..STRIP.x).map(lit).collect();
        for y in 0..STRIP.y {
            let drawn = row(&picture, y);
            let error = largest(drawn.iter().zip(&expected).map(|(drawn, expected)| drawn - expected));
            assert!(error < limit, "{self:?} {assignments}: row {y} is off by {error}");
            // In the atlas it is drawn by taps, which have a little noise.
            let step = largest_step(&drawn) - if assignments.contains("atlas") { 0.07 } else { 0.0 };
            assert!(
                step < 1.2 * largest_step(&expected) + 0.015,
                "{self:?} {assignments}: row {y} has a step of {step}"
            );
        }
    }

    fn assert_under_sun(self, size: f64, assignments: &str, limit: f64) {
        let sun = Sun { direction: DVec3::NEG_Y, size };
        self.assert_closed_form(sun.into(), self.height * sun.spread(), 1.0, assignments, limit);
    }
}

#[test]
fn a_suns_penumbra_of_any_width_is_the_ramp_of_a_disc() {
    // From a radius of 30 texels to one of 4,000, where the caster is far outside the map.
    for (height, size, seen) in
        [(5.0, 0.53, [-14.0, 18.0]), (100.0, 0.53, [0.0, 4.0]), (3000.0, 0.53, [2.3, 2.55]), (10.0, 20.0, [0.5, 3.5])]
    {
        Plank { height, width: 4.0, seen }.assert_under_sun(size, "", 0.06);
    }
}

#[test]
fn a_thin_caster_far_away_casts_a_faint_wide_shadow() {
    // The shadow is 0.13 deep.
    Plank { height: 100.0, width: 0.2, seen: [-2.0, 2.0] }.assert_under_sun(0.53, "", 0.04);
}

#[test]
fn more_taps_come_closer_to_the_closed_form() {
    Plank { height: 100.0, width: 4.0, seen: [0.0, 4.0] }.assert_under_sun(0.53, "filter.taps=64", 0.02);
}

#[test]
fn every_projection_with_whole_layers_has_wide_penumbras() {
    for projection in ["one-map projection.fit=corners", "cascades projection.fit=tight", "lispsm"] {
        let plank = Plank { height: 100.0, width: 4.0, seen: [2.2, 3.2] };
        plank.assert_under_sun(0.53, &format!("projection={projection} map.resolution=512"), 0.06);
    }
}

#[test]
fn a_big_bulbs_penumbra_is_the_ramp_of_a_disc() {
    let bulb = Bulb { position: DVec3::Y * 10.0, radius: 0.4, range: 50.0, ..Bulb::default() };
    let spot = Spot { bulb, direction: DVec3::NEG_Y, half_angle: 14.0 };
    let plank = Plank { height: 7.5, width: 2.0, seen: [-0.5, 2.0] };
    for emitter in [Emitter::Point(bulb), Emitter::Spot(spot)] {
        plank.assert_closed_form(emitter.into(), 0.4 * 7.5 / 2.5, 4.0, "lamps.sizing=fixed lamps.resolution=512", 0.06);
        plank.assert_closed_form(emitter.into(), 0.4 * 7.5 / 2.5, 4.0, "lamps.sizing=atlas", 0.08);
    }
}

/// A pole 60 m towards a sun that is 30° up, whose shadow runs through every cascade.
fn far_pole(sun_size: f64, others: impl IntoIterator<Item = Mesh>, camera: Camera) -> Scene {
    let pole = Mesh::block(1.5, 80.0, 1.5).moved([0.0, 0.0, 60.0]);
    let sun = Sun { direction: DVec3::new(0.0, -0.5, -(0.75f64.sqrt())), size: sun_size };
    scene([Mesh::plane(400.0, 400.0), pole].into_iter().chain(others), camera, sun.into())
}

fn along_the_shadow() -> Camera {
    camera([1.0, 3.0, 6.0], [0.0, 0.0, -1.0])
}

#[test]
fn a_far_poles_shadow_is_as_the_ray_tracer_has_it() {
    for sun_size in [0.53, 5.0] {
        let mut rig = Rig::new(far_pole(sun_size, [], along_the_shadow()));
        let (truth, capped) = (rig.truth(), rig.mask(&settings("filter.penumbras=capped")));
        for preset in ["default", "accurate"] {
            let drawn = rig.mask(&Experiment::named(preset.as_ref()).unwrap().settings);
            let error = difference(&drawn, &truth);
            assert!(error < difference(&capped, &truth) / 3.0, "{preset} under {sun_size}°: {error}");
            for y in SIZE.y / 2..SIZE.y {
                let (drawn, truth) = (row(&drawn, y), row(&truth, y));
                let error = largest(drawn.iter().zip(&truth).map(|(drawn, truth)| drawn - truth));
                assert!(error < 0.08, "{preset} under {sun_size}°: row {y} is off by {error}");
                assert!(largest_step(&drawn) < largest_step(&truth) + 0.02, "{preset} under {sun_size}°: row {y}");
            }
        }
    }
}

#[test]
fn a_near_shadow_stays_sharp_and_dark_inside_a_far_one() {
    // Under a sun of 5°, the pole dims the ground by a fifth for metres round.
    let block = Mesh::block(1.0, 0.4, 0.2).moved([2.0, 0.0, 0.0]);
    let mut rig = Rig::new(far_pole(5.0, [block], camera([2.0, 2.5, -1.5], [2.0, 0.0, -0.4])));
    let (truth, drawn) = (rig.truth(), rig.mask(&settings("")));
    for x in [1.35, 1.6, 2.0, 2.4, 2.65] {
        let pixel = rig.pixel([x, 0.0, -0.4]).unwrap();
        let is_behind_block = (1.5..2.5).contains(&x);
        assert_eq!(truth[pixel][0] == 0, is_behind_block);
        assert!(truth[pixel][0] < 230 && drawn[pixel][0].abs_diff(truth[pixel][0]) < 10, "{x}: {:?}", drawn[pixel]);
    }
}

#[test]
fn a_far_penumbra_does_not_leak_through_a_roof() {
    let roof = Mesh::block(8.0, 0.02, 12.0).moved([0.0, 2.0, 3.0]);
    let mut rig = Rig::new(far_pole(0.53, [roof], camera([0.0, 1.8, 0.5], [0.0, 0.0, 0.0])));
    assert_eq!(rig.truth().iter().max(), Some(&0));
    assert_eq!(rig.mask(&settings("")).iter().max(), Some(&0));
}

#[test]
fn a_big_sun_puts_no_acne_on_open_ground() {
    for elevation in [15.0, 60.0] {
        // A post far to the side makes the maps deep.
        let shapes = [Mesh::plane(400.0, 400.0), Mesh::block(0.1, 30.0, 0.1).moved([0.0, 0.0, 190.0])];
        let mut rig = Rig::new(scene(shapes, along_the_shadow(), sun(90.0, elevation, 20.0)));
        assert_eq!(rig.mask(&settings("")).iter().min(), Some(&255), "{elevation}°");
    }
}

#[test]
fn a_penumbra_crosses_the_faces_of_a_cube() {
    let bulb = Bulb { position: DVec3::Y * 3.0, radius: 0.25, range: 30.0, ..Bulb::default() };
    // Its shadow falls where three faces meet.
    let plate = Mesh::plane(0.6, 0.6).moved([0.8, 2.2, 0.8]);
    let view = camera([3.0, 6.0, 3.5], [3.0, 0.0, 3.0]);
    let mut rig = Rig::new(scene([Mesh::plane(40.0, 40.0), plate], view, Emitter::Point(bulb).into()));
    let truth = rig.truth();
    let capped = rig.mask(&settings("lamps.sizing=fixed lamps.resolution=512 filter.penumbras=capped"));
    for sizing in ["lamps.sizing=fixed lamps.resolution=512", "lamps.sizing=atlas"] {
        let drawn = rig.mask(&settings(sizing));
        assert!(
            difference(&drawn, &truth) < difference(&capped, &truth) / 3.0,
            "{sizing}: {}",
            difference(&drawn, &truth)
        );
        for y in 0..SIZE.y {
            assert!(largest_step(&row(&drawn, y)) < 0.12, "{sizing}, row {y}: {}", largest_step(&row(&drawn, y)));
        }
    }
}
