//! Faults that belong to a technique, and are drawn as its theory says.

use super::*;

#[test]
fn vsm_bleeds_where_two_casters_overlap_and_evsm_and_msm_do_not() {
    // The edge of the high plate's shadow runs along z, through the middle of the low one's.
    let low = Mesh::plane(4.0, 4.0).moved([0.0, 2.0, 0.0]);
    let shapes = [Mesh::plane(20.0, 20.0), low, Mesh::plane(6.0, 6.0).moved([3.0, 10.0, 0.0])];
    let mut rig = Rig::new(scene(shapes, camera([0.0, 1.8, 2.5], [0.0; 3]), sun(0.0, 90.0, 0.0)));
    let [vsm, evsm, msm] = ["vsm", "evsm", "msm"].map(|filter| {
        let map = "projection=one-map projection.fit=scene map.resolution=512";
        let settings = settings(&format!("filter={filter} filter.bleed_reduction=0 filter.kernel.width=9 {map}"));
        let mask = rig.mask(&settings);
        let across = (-10..=10).map(|step| mask[rig.pixel([f64::from(step) / 50.0, 0.0, 0.0]).unwrap()][0]);
        (across.max().unwrap(), rig.causes(&settings).of(Cause::Leak))
    });
    assert!(vsm.0 > 80 && vsm.1 > 0.5, "{vsm:?}");
    assert!([evsm, msm].iter().all(|cured| cured.0 < 10 && cured.1 < vsm.1 / 10.0), "{vsm:?} {evsm:?} {msm:?}");
}

#[test]
fn esm_over_a_hundred_metres_leaks_through_plates_as_theory_says() {
    let plates = [(-3.0, 0.1), (0.0, 1.0), (3.0, 3.75)];
    let shapes = plates.map(|(x, height)| Mesh::plane(2.0, 2.0).moved([x as f32, height as f32, 0.0]));
    let shapes = shapes.into_iter().chain([Mesh::plane(20.0, 20.0)]);
    let map = "map.depth_range=manual map.depth_range.near=50 map.depth_range.far=50 map.depth=bits32";
    let settings = settings(&format!("filter=esm filter.exponent=80 bias=none projection=one-map {map}"));
    for ((x, _), percent) in plates.into_iter().zip([92.0, 45.0, 5.0]) {
        // The camera is low enough to see under the lowest plate.
        let mut rig = Rig::new(scene(shapes.clone(), camera([x, 0.08, 0.3], [x, 0.0, 0.0]), sun(0.0, 90.0, 0.0)));
        let lit = f64::from(rig.mask(&settings)[(SIZE.x / 2, SIZE.y / 2)][0]) / 2.55;
        assert!((lit - percent).abs() < 1.0, "{lit} %, not {percent}");
    }
}
