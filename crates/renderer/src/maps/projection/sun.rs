//! The plan for a sun.

use glam::{DVec2, DVec3};
use shadowlab_scene::{Bounds, Sun};

use super::fit::{Fitter, light_axes};
use super::frustum::Slice;
use super::samples::Fitting;
use super::splits::split;
use super::{
    CascadeFit, Cascades, Layout, MAX_LAYERS, MapFit, MapView, OneMap, Plan, PlanContext, Projection, Selection,
    SunMap, Views, Virtual,
};
use crate::stage::cells::VIRTUAL_SIZE;

pub fn plan_sun(sun: &Sun, projection: &Projection, map: &SunMap, context: PlanContext) -> Plan {
    let (near, far) = context.shot.shadow_range(&context.scene);
    let whole =
        Slice { shot: context.shot, near, far: map.distance.map_or(far, |limit| limit.clamp(near * 1.01, far)) };
    let fitter = Fitter {
        world_from_light: light_axes(sun.to_light(), DVec3::Y),
        depth_range: map.depth_range,
        size: map.resolution,
        context,
    };
    let one = |view: MapView| Plan::of(vec![view.serving(0.0, whole.far, 0.0)], Layout::ByDepth, map.depth);
    match projection {
        Projection::OneMap(settings) => one(one_map(settings, whole, &fitter)),
        Projection::Lispsm(settings) => {
            let world_from_light = light_axes(sun.to_light(), context.shot.camera.forward());
            let slice = occupied(whole, &context.scene);
            let receivers = slice.corners_within(&context.scene);
            one(Fitter { world_from_light, ..fitter }.warped(&receivers, (slice.near, slice.far), settings.warp))
        }
        Projection::Cascades(settings) => {
            let layout = if settings.selection == Selection::ByMap { Layout::ByMap } else { Layout::ByDepth };
            Plan { border: settings.border, ..Plan::of(cascades(settings, whole, &fitter), layout, map.depth) }
        }
        Projection::Virtual(settings) => {
            let views =
                levels(settings, steadily_occupied(whole, &context.scene), &Fitter { size: VIRTUAL_SIZE, ..fitter });
            Plan { paged: true, size: map.resolution, ..Plan::of(views, Layout::ByDepth, map.depth) }
        }
        Projection::Sdsm(settings) => Plan {
            views: Views::FromSamples(Fitting::new(settings, whole, &fitter)),
            border: settings.border,
            size: map.resolution,
            ..Plan::of(Vec::new(), Layout::ByDepth, map.depth)
        },
    }
}

/// The part of a slice that has any of the scene in it.
fn occupied<'a>(slice: Slice<'a>, scene: &Bounds) -> Slice<'a> {
    let camera = &slice.shot.camera;
    let depths = slice.corners_within(scene).into_iter().map(|point| (point - camera.eye).dot(camera.forward()));
    let (near, far) = depths.fold((slice.far, slice.near), |(near, far), depth| (near.min(depth), far.max(depth)));
    narrowed(slice, near, far * 1.001)
}

/// The part of a slice that could have any of the scene in it, whichever way the camera turned. Its ends move in steps,
/// so that a stable fit keeps its size while the camera moves.
fn steadily_occupied<'a>(slice: Slice<'a>, scene: &Bounds) -> Slice<'a> {
    let camera = &slice.shot.camera;
    let half_diagonal = |depth| camera.half_height_at(depth) * DVec2::new(slice.shot.aspect(), 1.0).length();
    let nearest = scene.distance(camera.eye) - half_diagonal(0.0);
    let least_depth = nearest / (half_diagonal(1.0) - half_diagonal(0.0)).hypot(1.0);
    let farthest = scene.corners().iter().map(|corner| corner.distance(camera.eye)).fold(0.0, f64::max);
    let steps = |depth: f64| (depth / slice.near).max(1.0).log2() * 2.0;
    let stepped = |steps: f64| slice.near * (steps / 2.0).exp2();
    // An automatic far plane follows the scene's farthest corner smoothly, and must not undo the steps.
    let follows_scene = camera.far.is_none() && slice.far == camera.clip_range(scene).1;
    let limit = if follows_scene { f64::MAX } else { slice.far };
    narrowed(Slice { far: limit, ..slice }, stepped(steps(least_depth).floor()), stepped(steps(farthest).ceil()))
}

fn narrowed(slice: Slice, near: f64, far: f64) -> Slice {
    let near = near.min(slice.far / 1.01).max(slice.near);
    Slice { near, far: far.max(near * 1.01).min(slice.far), ..slice }
}

fn fitted(fit: CascadeFit, slice: Slice, fitter: &Fitter) -> MapView {
    match fit {
        CascadeFit::Tight => fitter.tight(&slice.corners_within(&fitter.context.scene)),
        CascadeFit::Stable => {
            let (centre, radius) = slice.sphere();
            fitter.sphere(centre, radius, true)
        }
    }
}

fn one_map(settings: &OneMap, whole: Slice, fitter: &Fitter) -> MapView {
    let (scene, camera) = (&fitter.context.scene, &whole.shot.camera);
    match settings.fit {
        MapFit::Scene => fitter.tight(&scene.corners()),
        MapFit::Corners => fitted(CascadeFit::Tight, whole, fitter),
        MapFit::Sphere => fitted(CascadeFit::Stable, steadily_occupied(whole, scene), fitter),
        MapFit::Box => {
            let middle = (whole.near + whole.far.min(whole.near + settings.box_size)) / 2.0;
            fitter.sphere(camera.eye + camera.forward() * middle, settings.box_size / 2.0, false)
        }
    }
}

fn cascades(settings: &Cascades, whole: Slice, fitter: &Fitter) -> Vec<MapView> {
    let whole = match settings.fit {
        CascadeFit::Stable => steadily_occupied(whole, &fitter.context.scene),
        CascadeFit::Tight => occupied(whole, &fitter.context.scene),
    };
    let edges = split(&settings.splits, settings.count, whole.near, whole.far);
    let cascade = |(index, edges): (usize, &[f64])| {
        let size = settings.resolutions.get(index).map_or(fitter.size, |&size| size as u32);
        // It also serves the band in which the cascade before it fades out.
        let near = (edges[0] * (1.0 - settings.border.width())).max(whole.near);
        let slice = Slice { near, far: edges[1].max(near * 1.001), ..whole };
        fitted(settings.fit, slice, &Fitter { size, ..*fitter }).serving(edges[0], edges[1], settings.border.width())
    };
    edges.windows(2).enumerate().map(cascade).collect()
}

/// The levels of a virtual map are centred on the camera, and each serves depths twice as great as the one before, with
/// texels twice as large.
fn levels(settings: &Virtual, whole: Slice, fitter: &Fitter) -> Vec<MapView> {
    let (camera, near) = (&whole.shot.camera, whole.shot.camera.clip_range(&fitter.context.scene).0);
    let octave = |depth: f64| (depth / near).log2().ceil() as i32;
    let (first, last) = (octave(whole.near * 1.001).max(octave(whole.far) + 1 - MAX_LAYERS as i32), octave(whole.far));
    let level = |octave: i32| {
        let end = near * f64::from(octave).exp2();
        let pixel = 2.0 * camera.half_height_at(end * std::f64::consts::FRAC_1_SQRT_2) / f64::from(whole.shot.size.y);
        let reach = Slice { far: end, ..whole }.corners()[7].distance(camera.eye);
        let view = fitter.level(camera.eye, reach, pixel / settings.density);
        view.serving(if octave == first { 0.0 } else { end / 2.0 }, end.min(whole.far), 0.0)
    };
    (first.min(last)..=last).map(level).collect()
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec3};
    use proptest::prelude::*;
    use shadowlab_scene::Camera;

    use super::*;
    use crate::maps::projection::Lispsm;
    use crate::stage::Shot;

    const SCENE: Bounds = Bounds { min: DVec3::new(-60.0, 0.0, -40.0), max: DVec3::new(60.0, 12.0, 40.0) };

    fn within(bounds: Bounds) -> impl Strategy<Value = DVec3> {
        prop::array::uniform3(0.0..1.0).prop_map(move |shares| bounds.min + bounds.size() * DVec3::from(shares))
    }

    fn views(projection: &Projection, camera: Camera, sun: Sun) -> Vec<MapView> {
        let shot = Shot::new(camera, vec![sun.into()], UVec2::new(1600, 900));
        let context =
            PlanContext { shot: &shot, scene: SCENE, origin: DVec3::ZERO, reach: 3.0, glass: &[], slot: None };
        match plan_sun(&sun, projection, &SunMap::default(), context).views {
            Views::Planned(views) => views,
            Views::FromSamples(_) => Vec::new(),
        }
    }

    fn projections() -> impl Strategy<Value = Projection> {
        let one = |fit| Projection::OneMap(OneMap { fit, ..OneMap::default() });
        let many = |count, fit| Projection::Cascades(Cascades { count, fit, ..Cascades::default() });
        let warped = Projection::Lispsm(Lispsm::default());
        let (stable, tight) = (many(8, CascadeFit::Stable), many(3, CascadeFit::Tight));
        prop::sample::select(vec![one(MapFit::Scene), one(MapFit::Corners), one(MapFit::Sphere), stable, tight, warped])
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 600, ..Default::default() })]

        #[test]
        fn a_visible_point_and_all_that_can_shadow_it_are_in_its_map(
            projection in projections(),
            eye in within(Bounds { min: SCENE.min * 2.0, max: SCENE.max * 2.0 }),
            point in within(SCENE),
            aside in within(Bounds { min: DVec3::splat(-0.2), max: DVec3::splat(0.2) }),
            azimuth in 0.0..360.0,
            elevation in prop_oneof![2.0..90.0, Just(90.0)],
        ) {
            let camera = Camera::looking(eye, point + aside * eye.distance(point));
            let sun = Sun::default().placed_at(azimuth, elevation);
            let depth = (point - eye).dot(camera.forward()) as f32;
            let view = views(&projection, camera, sun).into_iter().find(|view| depth < view.end).unwrap();
            let casters = (0..200).map(|step| point + sun.to_light() * f64::from(step)).take_while(|at| at.clamp(SCENE.min, SCENE.max) == *at);
            for caster in casters {
                let clip = view.clip_from_world.project_point3(caster.as_vec3());
                prop_assert!(clip.cmpge(Vec3::new(-1.0, -1.0, 0.0)).all() && clip.cmple(Vec3::ONE).all(), "{clip}");
            }
        }

        #[test]
        fn a_stable_fit_moves_in_whole_texels(eyes in [within(SCENE), within(SCENE)], target in within(SCENE)) {
            let [a, b] = eyes.map(|eye| {
                let camera = Camera { near: Some(0.1), far: Some(60.0), ..Camera::looking(eye, target) };
                views(&Projection::Cascades(Cascades::default()), camera, Sun::default())
            });
            for (a, b) in a.iter().zip(&b) {
                let shift = (a.clip_from_world.w_axis - b.clip_from_world.w_axis).truncate().truncate() * a.size / 2.0;
                prop_assert!((shift - shift.round()).abs().max_element() < 0.01, "{shift}");
                prop_assert!((a.texel_world_size().unwrap() / b.texel_world_size().unwrap() - 1.0).abs() < 1e-6);
            }
        }
    }
}
