//! The user's own filter.

use std::path::Path;

use pollster::FutureExt;
use shadowlab_lab::Experiment;
use shadowlab_renderer::Settings;
use shadowlab_renderer::filters::Filter;
use shadowlab_scene::Scene;
use shadowlab_settings::Choice;

use crate::support::*;

fn with_file(path: &Path, text: &str) -> shadowlab_lab::Result<Experiment> {
    std::fs::write(path, text).unwrap();
    let mut experiment = experiment("filter=custom map.resolution=256");
    experiment.set("filter.file", path.to_str().unwrap()).map(|()| experiment)
}

#[test]
fn a_copy_of_any_filter_draws_what_the_filter_does() {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), Rig::new(yard(sun(-140.0, 50.0, 2.0))));
    for index in 0..Settings::default().filter.options().len() {
        let mut original = settings("map.resolution=256");
        original.filter.select(index);
        let copy = with_file(&folder.path().join("copy.wgsl"), &original.filter.as_wgsl()).unwrap();
        assert!(difference(&rig.mask(&copy.settings), &rig.mask(&original)) < 1e-3, "{:?}", original.filter);
    }
}

#[test]
fn sliders_reach_the_shader_and_a_fault_keeps_the_last_good_filter() {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), Rig::new(yard(sun(-140.0, 50.0, 2.0))));
    let path = folder.path().join("grey.wgsl");
    let good = "//!slider grey 0.2 0 1 How light.\r\nfn visibility(receiver: Receiver) -> f32 {\r\n    return settings.grey;\r\n}\r\n";
    let mut experiment = with_file(&path, &format!("\u{feff}{good}")).unwrap();
    experiment.set("filter.grey", "0.6").unwrap();
    assert!(experiment.set("filter.grey", "2").is_err());

    for (from, to, line) in [
        ("settings.grey", "settings.gray", 3),
        ("settings.grey", "vec2(1.0)", 3),
        ("0.2 0 1", "7 0 1", 1),
        ("grey 0.2", "a:f32} 0.2", 1),
    ] {
        std::fs::write(&path, good.replace(from, to)).unwrap();
        let fault = experiment.reload_filters(&shadowlab_scene::Disk).unwrap_err().to_string();
        assert!(fault.contains(&format!("grey.wgsl:{line}: ")), "{fault}");
    }
    assert_eq!(rig.mask(&experiment.settings)[(SIZE.x / 2, SIZE.y - 9)][0], 153);

    std::fs::write(&path, good).unwrap();
    experiment.save(&folder.path().join("mine.ron")).unwrap();
    let loaded = Experiment::load(&folder.path().join("mine.ron")).unwrap();
    assert!(matches!(&loaded.settings.filter, Filter::Custom(custom) if custom.sliders["grey"] == 0.6));
    assert_eq!(rig.mask(&loaded.settings)[(SIZE.x / 2, SIZE.y - 9)][0], 153);
}

#[test]
fn a_filter_can_cast_a_ray_under_any_light_and_be_inspected_and_diagnosed() {
    let folder = tempfile::tempdir().unwrap();
    let text = "//!include lib/ray.wgsl\nfn visibility(receiver: Receiver) -> f32 {\n    return lit_by_ray(receiver, vec2(0.0));\n}\n";
    let traced = with_file(&folder.path().join("ray.wgsl"), text).unwrap().settings;
    assert_eq!(traced.note(), None);
    let mut rig = Rig::new(Scene { lights: hard_lights().into(), ..yard(hard_lights()[0]) });
    let (by_ray, by_map) = (rig.score(&traced).error, rig.score(&settings("filter=basic map.resolution=256")).error);
    assert!(by_ray < 0.005 && by_map > 0.1, "{by_ray} {by_map}");
    let mut drawn = rig.bench.draw(&rig.view, &traced).block_on().unwrap();
    rig.bench.diagnose_further(&rig.view, &mut drawn, 0).block_on().unwrap();
    assert_eq!(
        rig.bench.inspect(&rig.view, &drawn, 0, [SIZE.x / 2, SIZE.y - 9].into()).block_on().unwrap().visibility,
        1.0
    );
    let bare = with_file(&folder.path().join("bare.wgsl"), &text.replace("lib/ray.wgsl", "rays/traverse.wgsl"));
    assert!(bare.unwrap_err().to_string().contains("must include `lib/ray.wgsl`"));
}
