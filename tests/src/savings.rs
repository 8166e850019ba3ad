//! Work that is saved must not show.

use glam::UVec2;
use pollster::FutureExt;
use shadowlab_lab::Cause;
use shadowlab_lab::{Experiment, Progress, Show, Workbench};
use shadowlab_renderer::History;

use crate::support::*;

#[test]
fn culling_never_changes_the_picture() {
    let mut garden = Rig::new(built_in("garden"));
    let mut lamps = Rig::new(built_in("lamps"));
    for (is_sun, assignments) in [
        (true, ""),
        (true, "projection=virtual"),
        (true, "projection=lispsm filter=pcf"),
        (true, "filter=evsm filter.kernel.width=9 projection=cascades projection.selection=by-map"),
        (true, "filter=disc bias=normal-offset bias.factor=4 projection=cascades map.depth_range=receivers"),
        (false, "lamps.resolution=256"),
    ] {
        if !can_draw(&settings(assignments)) {
            continue;
        }
        let rig = if is_sun { &mut garden } else { &mut lamps };
        let [culled, whole] = [true, false].map(|on| {
            rig.mask(&settings(&format!(
                "{assignments} map.resolution=512 savings.by_layer={on} savings.by_receivers={on}"
            )))
        });
        assert!(culled == whole, "{assignments}: {} %", difference(&culled, &whole));
    }
}

#[test]
fn a_compact_view_leaves_cascades_out_and_loses_little() {
    let mut rig = Rig::new(yard(sun(-140.0, 50.0, 0.0)));
    let [(all, best), (fewer, error)] = [0.0, 1.0].map(|thrift| {
        let settings = settings(&format!("projection.count=8 projection.thrift={thrift}"));
        let views = rig.bench.draw(&rig.view, &settings).block_on().unwrap().shadows.maps[0]
            .read_views(&gpu())
            .block_on()
            .unwrap();
        (views.iter().filter(|view| view.size > 0.0).count(), rig.score(&settings).error)
    });
    assert!(fewer < all && error < 2.0 * best + 0.02, "{all} cascades: {best}; {fewer}: {error}");
}

#[test]
fn coarser_meshes_are_really_drawn_and_cost_little_error() {
    let ball = shadowlab_scene::Mesh::sphere(1.0, 200).moved([0.0, 1.2, 0.0]);
    let mut rig = Rig::new(scene(
        [shadowlab_scene::Mesh::plane(12.0, 12.0), ball],
        camera([0.0, 4.0, 5.0], [0.0; 3]),
        sun(-140.0, 40.0, 0.0),
    ));
    let [exact, coarse] = [0.0, 0.4].map(|texels| settings(&format!("map.resolution=256 savings.coarseness={texels}")));
    assert!(rig.mask(&exact) != rig.mask(&coarse));
    assert!(rig.score(&coarse).error < rig.score(&exact).error + 0.05);
}

#[test]
fn fog_makes_the_size_of_a_level_all_but_free_and_changes_no_pixel() {
    let mut drawn_sectors = Vec::new();
    for level in ["level-10", "level-100"] {
        let mut bench = Workbench::new(gpu(), built_in(level).into()).block_on().unwrap();
        let mut picture = |culls: bool| {
            let mut experiment = experiment(&format!(
                "fog=distance fog.far=80 fog.culls_sectors={culls} projection=cascades map.resolution=512"
            ));
            experiment.lights = vec![sun(200.0, 8.0, 0.5)];
            bench.render(&experiment, SIZE, Show::Lit, 0, Progress::IGNORED).block_on().unwrap()
        };
        let whole = (level == "level-10").then(|| picture(false));
        let culled = picture(true);
        assert!(whole.is_none_or(|whole| whole == culled));
        let sectors = bench.stage().sectors();
        assert!(sectors.iter().any(|sector| !sector.seen && sector.is_drawn()), "casters outside the view are kept");
        drawn_sectors.push(sectors.iter().filter(|sector| sector.is_drawn()).count());
    }
    assert!(drawn_sectors[1] < 2 * drawn_sectors[0], "{drawn_sectors:?}");
}

#[test]
fn cached_casters_give_the_same_picture_while_things_move() {
    let mut bench = Workbench::new(gpu(), built_in("walker").into()).block_on().unwrap();
    for assignments in ["projection=cascades", "projection=cascades filter=vsm"] {
        let (settings, mut history) =
            (settings(&format!("{assignments} map.resolution=512")), History::caching_casters());
        for time in [0.0, 1.3, 5.0] {
            let view = bench.look(&bench.shot(&experiment(&format!("time={time}")), SIZE)).block_on().unwrap();
            let [cached, fresh] = [&mut history, &mut History::default()]
                .map(|history| bench.draw_after(&view, &settings, history).block_on().unwrap().mask);
            let [cached, fresh] = [cached, fresh].map(|mask| mask.read_image(&gpu(), 0).block_on().unwrap());
            assert!(cached == fresh, "{assignments} at {time}: {} %", difference(&cached, &fresh));
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "Direct3D 12 has no clip distances")]
fn a_virtual_map_has_its_density_and_coarsens_to_fit_its_pool() {
    let mut rig = Rig::of(yard(sun(-140.0, 50.0, 0.0)), &Experiment::default(), UVec2::new(640, 480));
    let mut texels_each_pixel = |pool: u32| {
        let settings = settings(&format!("projection=virtual projection.density=2 map.resolution={pool}"));
        let causes = rig.causes(&settings);
        assert!([Cause::Outside, Cause::Range].map(|cause| causes.of(cause)) == [0.0; 2], "a pool of {pool}");
        let drawn = rig.bench.draw(&rig.view, &settings).block_on().unwrap();
        let pixel = rig.bench.inspect(&rig.view, &drawn, 0, UVec2::new(320, 330)).block_on().unwrap();
        let camera = rig.view.surface.shot.camera;
        2.0 * camera.half_height_at((pixel.position - camera.eye).dot(camera.forward()))
            / 480.0
            / f64::from(pixel.texel_size)
    };
    let (roomy, cramped) = (texels_each_pixel(4096), texels_each_pixel(1024));
    assert!((1.41..2.83).contains(&roomy) && cramped < 0.6 * roomy, "{roomy} {cramped}");
}
