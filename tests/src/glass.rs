//! Glass lets through 1 − alpha + alpha × transmission × colour, in the truth and in the maps.

use glam::{DAffine3, DVec3, Vec3, Vec4};
use image::{GrayImage, RgbaImage};
use pollster::FutureExt;
use shadowlab_lab::study::Study;
use shadowlab_lab::{Cause, Progress, Workbench};
use shadowlab_renderer::{Look, Shot};
use shadowlab_scene::{Builder, Bulb, Emitter, Glass, GlassAlpha, Instance, Light, Material, Mesh, Scene, Spot, Wrap};

use crate::support::*;

const RED: Vec3 = Vec3::new(0.9, 0.3, 0.3);
const SMALL_MAPS: &str = "map.resolution=512 lamps.resolution=512";

pub fn blended(alpha: f32) -> Material {
    let (base_colour, glass) = (Vec3::ONE.extend(alpha), Some(Glass::BLENDED));
    Material { base_colour, glass, alpha_cutoff: Some(0.5), is_blended: true, double_sided: true, texture: None }
}

pub fn stained(colour: Vec3) -> Material {
    let glass = Some(Glass::transmitting(1.0));
    Material { base_colour: colour.extend(1.0), glass, double_sided: true, ..Material::default() }
}

/// A level square.
fn pane(builder: &mut Builder, material: Material, middle: [f32; 3], side: f32) {
    let material = builder.material(material);
    builder.add(Mesh::plane(side, side).moved(middle).of(material));
}

fn on_ground(light: Light, fill: impl FnOnce(&mut Builder)) -> Scene {
    let mut builder = Builder::new("test");
    builder.add(Mesh::plane(16.0, 16.0)).camera(camera([0.0, 4.0, 8.5], [0.0, 0.3, 0.0])).light(light);
    fill(&mut builder);
    builder.finish()
}

const MIDDLES: [f32; 4] = [-3.0, -1.0, 1.0, 3.0];
const BULB_HEIGHT: f64 = 12.0;

/// Panes that let through 0.7, 0.3, 1 and a mean of 0.5.
fn four_panes(light: Light) -> Scene {
    on_ground(light, |builder| {
        for (material, x) in [blended(0.3), blended(0.7), stained(Vec3::ONE), stained(RED)].into_iter().zip(MIDDLES) {
            pane(builder, material, [x, 2.0, 0.0], 1.6);
        }
    })
}

fn overhead(size: f64) -> [Light; 3] {
    let bulb = Bulb { position: DVec3::Y * BULB_HEIGHT, radius: 0.1 * size, range: 40.0, ..Bulb::default() };
    let spot = Spot { bulb, direction: DVec3::NEG_Y, half_angle: 35.0 };
    [sun(0.0, 90.0, size), Emitter::Spot(spot).into(), Emitter::Point(bulb).into()]
}

/// The mean visibility round a point.
fn seen(rig: &Rig, mask: &GrayImage, point: [f64; 3]) -> f64 {
    let (x, y) = rig.pixel(point).unwrap();
    (0..21).map(|at| f64::from(mask[(x + at % 7 - 3, y + at / 7 - 1)][0])).sum::<f64>() / 21.0 / 255.0
}

fn under_each(rig: &Rig, mask: &GrayImage) -> [f64; 4] {
    let is_sun = rig.view.surface.shot.lights[0].emitter.bulb().is_none();
    let spread = if is_sun { 1.0 } else { BULB_HEIGHT / (BULB_HEIGHT - 2.0) };
    MIDDLES.map(|x| seen(rig, mask, [f64::from(x) * spread, 0.0, 0.0]))
}

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N], within: f64, what: &str) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within), "{what}: {found:?}, not {expected:?}");
}

const EXPECTED: [f64; 4] = [0.7, 0.3, 1.0, 0.5];

#[test]
fn the_truth_and_the_default_follow_the_formula_under_every_light() {
    for light in overhead(0.0).into_iter().chain(overhead(2.0)) {
        let mut rig = Rig::new(four_panes(light));
        let [truth, mask] = [rig.truth(), rig.mask(&settings(""))];
        assert_near(under_each(&rig, &truth), EXPECTED, 0.004, &format!("the truth of {light:?}"));
        assert_near(under_each(&rig, &mask), EXPECTED, 0.006, &format!("{light:?}"));
        let [coloured, cut_out] = ["", "glass=cut-out"].map(|glass| rig.score(&settings(glass)).error);
        assert!(coloured < 0.08 * cut_out, "{light:?}: {coloured} against {cut_out}");
    }
}

#[test]
fn every_projection_and_filter_reads_the_glass() {
    let [sun, _, point] = overhead(1.0);
    let mut rig = Rig::new(four_panes(sun));
    let projections = options("projection").into_iter().map(|name| format!("filter=pcf projection={name}"));
    let filters = options("filter").into_iter().map(|name| format!("filter={name}"));
    let others = ["filter=vsm filter.storage.msaa=true", "filter=pcf map.depth_range=receivers", "bias=back-faces"];
    for assignments in projections.chain(filters).chain(others.map(String::from)) {
        let settings = settings(&format!("{assignments} {SMALL_MAPS}"));
        if can_draw(&settings) {
            let mask = rig.mask(&settings);
            assert_near(under_each(&rig, &mask), EXPECTED, 0.02, &assignments);
        }
    }
    let mut rig = Rig::new(four_panes(point));
    for assignments in ["lamps.sizing=fixed", "filter=pcf", "filter=evsm"] {
        let mask = rig.mask(&settings(&format!("{assignments} {SMALL_MAPS}")));
        assert_near(under_each(&rig, &mask), EXPECTED, 0.02, assignments);
    }
}

#[test]
fn the_other_choices_and_the_engines_do_what_they_say() {
    let [sun, _, point] = overhead(0.0);
    for light in [sun, point] {
        let mut rig = Rig::new(four_panes(light));
        for (assignments, expected, within) in [
            ("glass=cut-out", [1.0, 0.0, 0.0, 0.0], 0.0),
            ("glass=dithered filter=pcf", EXPECTED, 0.06),
            ("engine=bevy", [0.0; 4], 0.0),
            ("engine=godot", [0.0; 4], 0.0),
        ] {
            let mut settings = settings(assignments);
            shrink_maps(&mut settings, 1024);
            let mask = rig.mask(&settings);
            assert_near(under_each(&rig, &mask), expected, within, assignments);
        }
    }
}

#[test]
fn a_receiver_takes_the_colour_of_only_the_panes_before_it() {
    let scene = on_ground(overhead(1.0)[0], |builder| {
        pane(builder, blended(0.4), [-1.5, 3.0, 0.0], 4.0);
        pane(builder, blended(0.5), [0.0, 0.5, 0.0], 8.0);
        builder.add_all([-2.2, 2.2].map(|x| Mesh::block(1.6, 0.1, 1.6).moved([x, 1.4, 0.0])));
    });
    let mut rig = Rig::new(scene);
    let places = [[-2.2, 1.5, 0.0], [2.2, 1.5, 0.0], [-0.4, 0.0, 1.3], [2.2, 0.0, 2.0]];
    for (what, mask, within) in [
        ("truth", rig.truth(), 0.004),
        ("coloured", rig.mask(&settings(SMALL_MAPS)), 0.006),
        ("dithered", rig.mask(&settings("glass=dithered filter=pcf filter.kernel.width=7 map.resolution=512")), 0.06),
    ] {
        assert_near(places.map(|place| seen(&rig, &mask, place)), [0.6, 1.0, 0.3, 0.5], within, what);
    }
}

#[test]
fn a_texture_gives_colours_and_its_opaque_part_is_solid() {
    let scene = on_ground(overhead(0.0)[0], |builder| {
        let halves = |left: [u8; 4], right| RgbaImage::from_fn(16, 1, |x, _| if x < 8 { left } else { right }.into());
        let frame = builder.texture(halves([255; 4], [255, 255, 255, 102]), Wrap::Clamp);
        // 188 is a linear half.
        let picture = builder.texture(halves([188, 188, 188, 0], [255, 0, 0, 255]), Wrap::Clamp);
        for (material, texture, x) in [(blended(1.0), frame, -2.0), (stained(Vec3::ONE), picture, 2.0)] {
            let material = builder.material(Material { texture: Some(texture), ..material });
            let mut mesh = Mesh::plane(4.0, 2.0);
            mesh.uvs = mesh.positions.iter().map(|at| [0.5 + at.x / 4.0, 0.5].into()).collect();
            builder.add(mesh.moved([x, 2.0, 0.0]).of(material));
        }
    });
    let mut rig = Rig::new(scene);
    for (what, mask) in [("truth", rig.truth()), ("coloured", rig.mask(&settings(SMALL_MAPS)))] {
        assert_near(under_each(&rig, &mask), [0.0, 0.6, 0.5, 1.0 / 3.0], 0.01, what);
        // The camera sees the top of the solid part, which is lit.
        assert_near([seen(&rig, &mask, [-3.0, 2.0, 0.0])], [1.0], 0.0, what);
    }
}

#[test]
fn frosting_takes_transmission_away_until_the_glass_is_solid() {
    let scene = on_ground(overhead(0.0)[0], |builder| {
        for (alpha, x) in [0.0, 0.4, 0.8, 1.0].into_iter().zip(MIDDLES) {
            let glass = Some(Glass { alpha: GlassAlpha::Frosting, transmission: 1.0 });
            pane(builder, Material { glass, base_colour: RED.extend(alpha), ..stained(RED) }, [x, 2.0, 0.0], 1.6);
        }
    });
    let mut rig = Rig::new(scene);
    for (what, mask) in [("truth", rig.truth()), ("coloured", rig.mask(&settings(SMALL_MAPS)))] {
        assert_near(under_each(&rig, &mask), [0.5, 0.3, 0.1, 0.0], 0.006, what);
    }
}

#[test]
fn shadows_and_panes_are_drawn_in_colour() {
    for light in overhead(1.0) {
        let mut rig = Rig::new(four_panes(light));
        rig.truth();
        let drawn = rig.bench.draw(&rig.view, &settings(SMALL_MAPS)).block_on().unwrap();
        let look = Look { ambient: 0.0, exposure: -3.0, colours: false, ..Look::default() };
        for mask in [&drawn.mask, rig.view.truth().unwrap()] {
            let picture = rig.bench.lit(&rig.view, mask, &look).block_on().unwrap();
            let linear = |point| Vec4::from(picture[rig.pixel(point).unwrap()].0.map(f32::from)).truncate().powf(2.2);
            let open = linear([3.3, 0.0, 1.5]);
            let [shadow, pane] = [[3.3, 0.0, 0.0], [3.0, 2.0, 0.0]].map(|point| linear(point) / open);
            assert!(shadow.abs_diff_eq(RED, 0.08), "{light:?}: {shadow}");
            assert!(pane.x > 1.3 * pane.y, "{light:?}: {pane}");
        }
    }
}

#[test]
fn the_penumbra_of_glass_is_as_wide_as_the_truths() {
    let mut rig = Rig::new(on_ground(overhead(10.0)[0], |builder| pane(builder, blended(0.8), [0.0, 3.0, 0.0], 3.0)));
    let [soft, hard] =
        ["filter=pcss", "filter=basic"].map(|it| rig.score(&settings(&format!("{it} {SMALL_MAPS}"))).error);
    assert!(soft < 0.35 * hard, "{soft} against {hard}");
}

#[test]
fn kept_maps_and_history_keep_the_glass() {
    let mut scene = built_in("walker");
    scene
        .instances
        .push(Instance { mesh: scene.meshes.len(), world_from_mesh: DAffine3::from_translation(DVec3::Y * 8.0) });
    scene.meshes.push(Mesh::plane(200.0, 200.0).of(scene.materials.len()));
    scene.materials.push(stained(RED));
    let mut frames = Frames::of(scene);
    for (more, seconds) in [("temporal=off", 0.4), ("temporal=off", 0.0), ("", 0.02)] {
        let settings = settings(&format!("map.resolution=256 {more}"));
        for index in 0..4 {
            let mut shot = Shot { time: seconds * f64::from(index), ..frames.first.clone() };
            shot.camera.near = Some(0.1);
            shot.camera.eye.x += if seconds == 0.0 { 0.01 * f64::from(index * index * index) } else { 0.0 };
            let (view, drawn) = frames.next(&shot, &settings);
            let [kept, fresh] = [grey(&drawn), grey(&frames.still(&view, &settings))];
            let halves = kept.iter().filter(|grey| grey.abs_diff(128) < 2).count();
            assert!(halves > kept.len() / 4 && difference(&kept, &fresh) < 0.5, "{more} {seconds} in frame {index}");
        }
    }
}

#[test]
fn glass_is_named_as_the_cause_and_the_advice_is_to_colour_it() {
    let light = sun(20.0, 70.0, 0.5);
    assert_eq!(Rig::new(four_panes(light)).causes(&settings("engine=bevy engine.size=512")).main(), Some(Cause::Glass));
    let mut bench = Workbench::new(gpu(), four_panes(light).into()).block_on().unwrap();
    let experiment = experiment("glass=cut-out filter=pcf map.resolution=256");
    let mut study = Study::new(&mut bench, &experiment, SIZE, Progress::IGNORED).block_on().unwrap();
    let advice = study.advise(Progress::IGNORED).block_on().unwrap();
    assert_eq!(advice.cause, Some(Cause::Glass));
    assert_eq!(advice.suggestions[0].set[0], ("glass".into(), "coloured".into()), "{:?}", advice.suggestions);
}

#[test]
fn a_scene_with_no_glass_pays_nothing() {
    let mut rig = Rig::new(Scene { lights: hard_lights().into(), ..yard(hard_lights()[0]) });
    let [coloured, cut_out] = ["glass=coloured", "glass=cut-out"].map(|glass| {
        let drawn = rig.bench.draw(&rig.view, &settings(&format!("{glass} {SMALL_MAPS}"))).block_on().unwrap();
        let shaders: Vec<_> = drawn.shadows.maps.iter().map(|map| map.with_filter("").0).collect();
        (drawn.shadows.memory_bytes(), shaders)
    });
    assert!(coloured == cut_out);
}

#[test]
fn an_object_that_does_not_receive_is_lit_and_is_not_scored() {
    for light in hard_lights() {
        let mut builder = Builder::new("yard");
        builder.add(Mesh::plane(12.0, 12.0)).add(Mesh::block(1.5, 0.1, 1.5).moved([0.0, 1.5, 0.0]));
        builder.camera(camera([0.5, 6.0, 6.0], [0.0; 3])).light(light);
        let scene = builder.finish();
        let mut plain = Rig::new(scene.clone());
        let mut unshadowed = Rig::new(experiment("non_receiving=Object?1").edits.apply(scene).unwrap());
        let (settings, ground) = (settings(SMALL_MAPS), |mask: &GrayImage| mask.iter().filter(|it| **it < 128).count());
        let shadowed = ground(&plain.truth());
        for mask in [unshadowed.truth(), unshadowed.mask(&settings)] {
            // What is left is the sides of the plate that face away.
            assert!(ground(&mask) < shadowed / 2 && mask[(SIZE.x / 2, SIZE.y - 1)][0] == 255, "{light:?}");
        }
        let drawn = unshadowed.bench.draw(&unshadowed.view, &settings).block_on().unwrap();
        let scored = unshadowed.bench.score(&unshadowed.view, &drawn, 0).block_on().unwrap().scored_pixels;
        assert!(scored > 0 && scored < plain.score(&settings).scored_pixels / 4, "{light:?}: {scored}");
    }
}
