//! The lamps' atlas: it is as right as whole maps are, and costs only what is on the screen.

use glam::{DVec3, UVec2};
use image::GrayImage;
use pollster::FutureExt;
use shadowlab_lab::{Drawn, Experiment};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_renderer::{AtlasSheet, MapWindow, Settings};
use shadowlab_scene::{Builder, Bulb, Emitter, Light, Mesh, Scene, Spot};

use crate::support::*;

const PITCH: f64 = 4.0;

/// A floor with a post and a lamp in each square of a grid, seen from one corner.
fn hall(side: u32, radius: f64) -> Scene {
    let mut builder = Builder::new("hall");
    builder.add(Mesh::plane(200.0, 200.0)).camera(camera([-3.0, 6.0, -3.0], [3.0, 0.0, 3.0]));
    for at in 0..side * side {
        let place = PITCH * DVec3::new(f64::from(at % side), 0.0, f64::from(at / side));
        builder.add(Mesh::cylinder(0.3, 1.4, 12).moved((place + DVec3::new(1.0, 0.0, 0.6)).as_vec3()));
        let bulb = Bulb { position: place + 2.5 * DVec3::Y, radius, range: 5.0, ..Bulb::default() };
        let spot = Spot { bulb, direction: DVec3::new(0.3, -1.0, 0.1), half_angle: 50.0 };
        builder.light(if at % 2 == 0 { Emitter::Point(bulb) } else { Emitter::Spot(spot) });
    }
    builder.finish()
}

fn draw(rig: &mut Rig, settings: &Settings) -> Drawn {
    rig.bench.draw(&rig.view, settings).block_on().unwrap()
}

fn sheet(drawn: &Drawn) -> AtlasSheet {
    drawn.shadows.maps[0].picture(&gpu(), MapWindow::whole(UVec2::splat(64))).block_on().unwrap().atlas.unwrap()
}

fn masks(rig: &mut Rig, settings: &Settings) -> Vec<GrayImage> {
    let drawn = draw(rig, settings);
    (0..drawn.shadows.maps.len())
        .map(|light| drawn.mask.read_image(&rig.bench.gpu, light).block_on().unwrap())
        .collect()
}

#[test]
fn tiles_are_about_as_right_as_whole_maps_in_a_fraction_of_their_memory() {
    for (radius, more) in [
        (0.0, ""),
        (0.08, ""),
        (0.0, "filter=pcf bias=normal-offset"),
        (0.0, "filter=basic lamps.near=0.5 lamps.depth=bits16"),
    ] {
        let mut rig = Rig::new(hall(3, radius));
        let [tiles, whole] =
            ["atlas", "fixed"].map(|sizing| settings(&format!("lamps.sizing={sizing} lamps.resolution=512 {more}")));
        let (score, fixed) = (rig.score(&tiles), rig.score(&whole));
        assert!(score.error < 0.2 * score.true_shadow, "{more}: {score:?}");
        assert!(score.error < 1.6 * fixed.error + 0.05, "{more}: {} % against {} %", score.error, fixed.error);
        let [few, many] = [tiles, whole].map(|settings| draw(&mut rig, &settings).shadows.memory_bytes());
        assert!(2 * few < many, "{more}: {few} bytes against {many}");
    }
}

#[test]
fn an_open_floor_is_lit_wherever_a_lamp_reaches_it() {
    let mut scene = hall(4, 0.05);
    scene.instances.truncate(1);
    let (lights, mut rig) = (scene.lights.clone(), Rig::new(scene));
    let mut lit_points = 0;
    for (light, mask) in lights.iter().zip(masks(&mut rig, &Settings::default())) {
        let bulb = light.emitter.bulb().unwrap();
        for point in (0..1600)
            .map(|at| DVec3::new(f64::from(at % 40), 0.0, f64::from(at / 40)) * 0.3 - DVec3::new(2.0, 0.0, 2.0))
        {
            let offset = point - bulb.position;
            let is_in_cone = match light.emitter {
                Emitter::Spot(spot) => offset.angle_between(spot.axis()).to_degrees() < spot.half_angle - 5.0,
                _ => true,
            };
            if let Some((x, y)) = rig.pixel(point).filter(|_| is_in_cone && offset.length() < 0.9 * bulb.range) {
                assert_eq!(mask.get_pixel(x, y).0, [255], "{point} under {}", bulb.position);
                lit_points += 1;
            }
        }
    }
    assert!(lit_points > 2000, "{lit_points}");
}

#[test]
fn culling_changes_no_shadow() {
    let mut rig = Rig::new(hall(3, 0.08));
    for filter in ["filter=pcss", "filter=disc filter.radius=6"] {
        let [culled, all] = ["", "savings.by_layer=false"]
            .map(|savings| masks(&mut rig, &settings(&format!("{filter} lamps.resolution=256 {savings}"))));
        for (culled, all) in culled.iter().zip(&all) {
            assert!(difference(culled, all) < 0.002, "{filter}: {} %", difference(culled, all));
        }
    }
}

#[test]
fn lamps_that_are_out_of_view_cost_nothing() {
    let (few, mut many) = (hall(2, 0.05), hall(2, 0.05));
    let behind =
        |at: u32| Bulb { position: DVec3::new(-12.0 - 0.3 * f64::from(at), 2.0, -14.0), range: 5.0, ..Bulb::default() };
    many.lights.extend((0..252).map(|at| Light::from(Emitter::Point(behind(at)))));
    let [few, many] = [few, many].map(|scene| draw(&mut Rig::new(scene), &Settings::default()));
    assert_eq!((many.shadows.maps.len(), many.shadows.memory_bytes()), (256, few.shadows.memory_bytes()));
    assert_eq!(sheet(&many), sheet(&few));
}

#[test]
fn a_small_atlas_holds_every_tile_of_256_lamps_with_none_over_another() {
    let mut rig = Rig::new(hall(16, 0.0));
    let small = settings("lamps.sizing.side=512");
    let AtlasSheet { side, place, tiles, shrinking } = sheet(&draw(&mut rig, &small));
    assert!(side == 512 && tiles.len() > 100 && shrinking < 0.5, "{} tiles, shrunk to {shrinking}", tiles.len());
    let mut owners = vec![0; 512 * 512];
    for tile in &tiles {
        let corner = ((tile.place.corner - place.corner) / place.side * 512.0).round().as_uvec2();
        assert!((corner + tile.texels).max_element() <= 512, "{tile:?}");
        for at in 0..tile.texels.element_product() {
            owners[((corner.y + at / tile.texels.x) * 512 + corner.x + at % tile.texels.x) as usize] += 1;
        }
    }
    assert_eq!(owners.iter().max(), Some(&1));
    assert!(owners.iter().sum::<i32>() > 512 * 512 / 2, "most of it is used");
}

#[test]
fn a_lamps_own_resolution_changes_its_tiles_alone() {
    let mut rig = Rig::new(hall(2, 0.0));
    let usual = settings("lamps.resolution=256");
    let mut finer = usual.clone();
    finer.set_for(&rig.view.surface.shot.lights[0], "lamps.resolution", "512").unwrap();
    let [usual, finer] =
        [usual, finer].map(|settings| draw(&mut rig, &settings).shadows.read_map_bytes(&gpu()).block_on().unwrap());
    assert!((3 * usual[0]..5 * usual[0]).contains(&finer[0]), "{usual:?} {finer:?}");
    assert_eq!(usual[1..], finer[1..]);
}

#[test]
fn texels_stay_where_they_are_while_the_camera_creeps_and_the_atlas_is_kept_while_it_rests() {
    let mut frames = Frames::of(hall(2, 0.0));
    let settings = settings("temporal=off lamps.resolution=256");
    let (mut sizes, mut shares) = (Vec::new(), Vec::new());
    for metres in [0.0, 0.02, 0.04, 0.04, 4.0] {
        let mut shot = frames.first.clone();
        shot.camera.eye.y += metres;
        let (_, drawn) = frames.next(&shot, &settings);
        // The face that looks down.
        sizes.push(drawn.shadows.maps[0].read_views(&gpu()).block_on().unwrap()[3].face_size);
        shares.push(drawn.shadows.read_kept_share(&gpu()).block_on().unwrap());
    }
    assert!(sizes[0] > 64.0 && sizes[..4] == [sizes[0]; 4], "{sizes:?}");
    assert_eq!(shares, [0.0, 0.0, 0.0, 1.0, 0.0]);
    let crawl = Rig::new(hall(2, 0.0)).crawl(&settings);
    assert!(crawl < 0.002, "{crawl} %");
}

#[test]
fn an_adapter_with_no_clip_distances_draws_the_same() {
    let instance = wgpu::Instance::new(Gpu::instance_descriptor(wgpu::Backends::PRIMARY));
    let adapter = instance.request_adapter(&Default::default()).block_on().unwrap();
    let mut descriptor = Gpu::device_descriptor(&adapter);
    descriptor.required_features.remove(wgpu::Features::CLIP_DISTANCES);
    let (device, queue) = adapter.request_device(&descriptor).block_on().unwrap();
    let [clipped, trimmed] = [gpu(), Gpu::on_device(adapter, device, queue).unwrap()].map(|gpu| {
        masks(&mut Rig::on(gpu, hall(2, 0.0), &Experiment::default(), SIZE), &settings("lamps.resolution=256"))
    });
    for (clipped, trimmed) in clipped.iter().zip(&trimmed) {
        assert!(difference(clipped, trimmed) < 0.01, "{} %", difference(clipped, trimmed));
    }
}
