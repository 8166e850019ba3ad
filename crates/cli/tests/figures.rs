//! The figures that `compare`, `sweep`, `tune`, `advise` and `bench` give are those that were asked for, and mean something.
#![cfg(test)]

mod support;

use serde_json::Value;
use support::{VIEW, json, run};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

const NEAR: &str = "(eye: (-2, 2, 5), target: (-2, 0, 1))";
const FAR: &str = "(eye: (9, 14, 22), target: (0, 0, 0))";
const SKY: &str = "(eye: (0, 9, 0), target: (0, 20, 1))";

fn with_views(first: &str, second: &str) -> String {
    let settings = "(filter: Basic(), projection: OneMap(fit: Corners), map: (resolution: 256))";
    format!(
        r#"(version: 2, scene: BuiltIn("shapes"), frame: (96, 64), settings: {settings}, camera: {first}, views: [{second}])"#
    )
}

#[test]
fn every_figure_is_over_all_views_in_either_order_and_the_limit_holds_for_each() {
    let folder = folder_with(&[("a.ron", &with_views(NEAR, FAR)), ("b.ron", &with_views(FAR, NEAR))]);
    let [a, b] = ["a", "b"].map(|name| json(folder.path(), &format!("compare {name}.ron --frames 1"))[0].take());
    for field in ["error", "flip", "shimmer"] {
        let [near, far] = [0, 1].map(|view| number(&a["views"][view][field]));
        assert!((number(&a[field]) - number(&b[field])).abs() < 1e-9, "{field}");
        assert!(near.min(far) < number(&a[field]) && number(&a[field]) < near.max(far), "{field}");
        assert_eq!(a["views"][0][field], b["views"][1][field]);
    }
    let worst = number(&a["views"][0]["error"]).max(number(&a["views"][1]["error"]));
    let between = (worst + number(&a["error"])) / 2.0;
    let (code, table, errors) = run(folder.path(), &format!("compare a.ron --frames 1 --max-error {between}"));
    assert!(code == 1 && errors.contains("in view") && table.contains("view 2"), "{table}{errors}");
}

#[test]
fn the_sky_has_no_score() {
    let folder = folder_with(&[("sky.ron", &with_views(SKY, "")), ("half.ron", &with_views(NEAR, SKY))]);
    for command in ["compare", "advise", "sweep --over map.resolution=256,512", "tune --out out.ron"] {
        let (code, out, errors) = run(folder.path(), &format!("{command} sky.ron"));
        assert!(code == 1 && out.is_empty() && errors.contains("nothing to score"), "{command}: {out}{errors}");
    }
    assert!(!folder.path().join("out.ron").exists());

    let half = json(folder.path(), "compare half.ron --frames 1")[0].take();
    assert!(half["views"][1]["error"].is_null() && half["views"][0]["error"] == half["error"]);
    assert!(run(folder.path(), "compare half.ron --frames 1 --max-error 99").2.contains("in view 2"));
}

#[test]
fn a_time_is_never_zero_and_has_a_spread_and_passes_add_up() {
    let folder = folder_with(&[]);
    let timing = json(folder.path(), "bench lamps --size 64x48 --frames 1 --set lamps.resolution=256");
    assert!(number(&timing["shadow_ms"]) > 0.0 && number(&timing["shadow_ms_spread"]) > 0.0 && timing["frames"] == 1);
    let passes: f64 = timing["passes"].as_object().unwrap().values().map(number).sum();
    assert!((passes / number(&timing["frame_ms"]) - 1.0).abs() < 1e-6, "{timing}");
}

#[test]
fn memory_counts_the_mask_and_the_depth_that_is_kept() {
    let folder = folder_with(&[]);
    let flags = "--size 64x48 --frames 1 --set projection=one-map --set filter=pcf --set map.resolution=256";
    let (map, mask) = (256 * 256 * 2, 64 * 48 * 4);
    let moving = json(folder.path(), &format!("bench walker {flags}"));
    assert!(moving["memory_bytes"] == map + mask && moving["cached_memory_bytes"] == 2 * map + mask, "{moving}");
    assert_eq!(json(folder.path(), &format!("bench shapes {flags}"))["cached_memory_bytes"], map + mask);
    // An engine has no mask.
    assert_eq!(json(folder.path(), "bench shapes --size 64x48 --frames 1 --preset threejs")["memory_bytes"], 1 << 20);
}

#[test]
fn tuning_changes_only_the_settings_and_says_when_it_is_over_its_time() {
    let preset = with_views(NEAR, FAR).replace("scene:", r#"about: "Mine.", versus: Reference, scene:"#);
    let folder = folder_with(&[("x.ron", &preset)]);
    let keep = "--keep filter --keep projection --keep map --keep savings --frames 1 --size 60x40";
    let (code, out, errors) =
        run(folder.path(), &format!("tune x.ron --preset pcf --out x.ron --budget-ms 0.0001 {keep}"));
    assert!(code == 1 && errors.contains("over the budget") && out.contains("Nothing that was tried fits"), "{out}");
    let tuned = std::fs::read_to_string(folder.path().join("x.ron")).unwrap();
    assert!(
        ["about: \"Mine.\"", "versus: Reference", "22.0", "(96, 64)"].iter().all(|part| tuned.contains(part)),
        "{tuned}"
    );
}

#[test]
fn advice_is_what_its_flags_then_give() {
    let folder = folder_with(&[]);
    let flags = format!("{VIEW} --preset threejs --set engine.sun.left=-1 --set engine.sun.right=1");
    let advice = json(folder.path(), &format!("advise {flags}"));
    let first = &advice["advice"][0];
    assert!(advice["cause"] == "outside the map" && first["why"].as_str().unwrap().contains("box"), "{advice}");
    assert!(number(&first["shadow_ms"]) > 0.0 && number(&first["error"]) < 0.5 * number(&advice["error"]));

    let sets = first["set"].as_array().unwrap().iter().map(|set| format!(" --set {}", set.as_str().unwrap()));
    let compared = json(folder.path(), &format!("compare {flags}{} --frames 1", sets.collect::<String>()))[0].take();
    assert_eq!(compared["error"], first["error"]);
    for released in ["acne", "detached", "leak", "aliased", "penumbra", "outside"] {
        assert!(compared["causes"][released].is_f64(), "{released}");
    }
}

#[test]
fn a_sweep_names_the_combination_that_has_nothing_to_score() {
    let line = format!("sweep {VIEW} --preset basic --frames 1 --over lights.direction=(1,-1,0) --over camera.far=0.2");
    let (code, out, errors) = run(folder_with(&[]).path(), &line);
    assert!(code == 1 && out.is_empty(), "{out}{errors}");
    assert!(errors.contains("with camera.far=0.2 lights.direction=(1,-1,0), no surface"), "{errors}");
}

#[test]
fn a_plane_of_the_files_camera_gives_way_to_a_flag_that_is_past_it() {
    // One triangle, whose corners are at 1 on each axis.
    let scene = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0}, {"camera": 0}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 2, "zfar": 30}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    let folder = folder_with(&[("a.gltf", scene)]);
    let corners = glam::Mat3::IDENTITY.to_cols_array().map(f32::to_le_bytes);
    std::fs::write(folder.path().join("a.bin"), corners.concat()).unwrap();
    for (flag, near, far) in
        [("--near 5", Some(5.0), Some(30.0)), ("--near 50", Some(50.0), None), ("--far 1", None, Some(1.0))]
    {
        let (code, _, errors) = run(folder.path(), &format!("save a.gltf {flag} --out a.ron"));
        assert_eq!(code, 0, "{errors}");
        let camera = shadowlab_lab::Experiment::load(&folder.path().join("a.ron")).unwrap().camera.unwrap();
        assert_eq!((camera.near, camera.far), (near, far), "{flag}");
    }
    assert_eq!(run(folder.path(), "save a.gltf --near 50 --far 1 --out a.ron").0, 2);
}

#[test]
fn each_light_is_listed_with_its_own_figures_and_an_override_reaches_every_preset() {
    let (folder, view) = (folder_with(&[]), "lamps --size 96x64 --set lamps.sizing=fixed --set lamps.resolution=64");
    let set = "--set lights.urn_spot.resolution=512 --set lights.1.casts=false --set lights.corner_lamp.on=false";
    let rows = json(folder.path(), &format!("lights {view} {set} --preset pcf --sort memory"));
    let names = [0, 1, 2, 3].map(|row| rows[row]["name"].as_str().unwrap());
    assert_eq!(names, ["Urn spot", "Grille spot", "Rotunda lamp", "Corner lamp"]);
    assert!(rows[0]["overrides"]["lamps.resolution"] == 512 && number(&rows[0]["memory_bytes"]) >= 4.0 * 512.0 * 512.0);
    assert!(rows[2]["memory_bytes"] == 0 && number(&rows[2]["error"]) > 10.0 && rows[3]["error"].is_null(), "{rows}");

    let trials = json(folder.path(), &format!("compare {view} {set} --preset pcf --preset basic --frames 1"));
    assert_eq!(trials[0]["memory_bytes"], trials[1]["memory_bytes"]);
    let (code, _, errors) =
        run(folder.path(), &format!("render {view} {set} --show visibility --light corner-lamp --out a.png"));
    assert!(code == 2 && errors.contains("`Corner lamp` is off"), "{errors}");
}
