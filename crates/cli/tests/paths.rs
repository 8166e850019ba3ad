//! Drawing, timing and scoring along a path.
#![cfg(test)]

#[expect(dead_code, reason = "it has no use for the usual view")]
mod support;

use support::*;

const QUICK: &str = "shapes --size 128x96 --sun -0.5,-0.7,0.3 --sun-size 0 --set filter=basic --set map.resolution=256";
const HEADER: &str = "time,eye_x,eye_y,eye_z,target_x,target_y,target_z,sun_x,sun_y,sun_z";

fn with_path(rows: [&str; 2]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("walk.csv"), [HEADER, rows[0], rows[1]].join("\n")).unwrap();
    folder
}

#[test]
fn each_frame_is_the_still_picture_of_its_moment() {
    let folder = with_path(["10,-3,5,8,0,0,0,-0.5,-0.7,0.3", "10.4,-1,5,8,0,0,0,-0.1,-0.7,0.3"]);
    let view = "shapes --size 96x64 --preset pcf --set map.resolution=256 --show visibility";
    let (code, out, _) = run(folder.path(), &format!("render {view} --path walk.csv --fps 10 --out f%02d.png"));
    assert!(code == 0 && out.contains("5 frames") && !folder.path().join("f05.png").exists());
    run(folder.path(), &format!("render {view} --eye -2,5,8 --target 0,0,0 --sun -0.3,-0.7,0.3 --out still.png"));
    let [still, middle, last] =
        ["still.png", "f02.png", "f04.png"].map(|name| image::open(folder.path().join(name)).unwrap().into_luma8());
    let changed =
        |other: &image::GrayImage| still.iter().zip(other.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
    assert!(changed(&middle) < 5 && changed(&last) > 300, "{} and {}", changed(&middle), changed(&last));
}

#[test]
fn where_nothing_moves_there_is_no_flicker_and_the_error_is_the_still_one() {
    let folder = with_path(["0,-3,5,8,0,0,0,-0.5,-0.7,0.3", "0.1,-3,5,8,0,0,0,-0.5,-0.7,0.3"]);
    let soft = QUICK.replace("--sun-size 0", "--sun-size 4");
    let along = &json(folder.path(), &format!("compare {soft} --path walk.csv"))[0];
    let still = &json(folder.path(), &format!("compare {soft} --eye -3,5,8 --target 0,0,0 --frames 1"))[0];
    for figure in ["error", "too_dark", "too_light"] {
        let ratio = along[figure].as_f64().unwrap() / still[figure].as_f64().unwrap();
        assert!((0.9..1.1).contains(&ratio), "{figure} is {ratio} times the still one");
    }
    assert!(along["flicker"] == 0.0 && along["pop"] == 0.0 && along["frames"].as_array().unwrap().len() == 7);
    assert!(along["frames"][0]["flicker"].is_null() && along["frames"][6]["time"] == 0.1);
}

#[test]
fn cascades_that_slide_flicker_and_those_that_move_by_whole_texels_hardly_do() {
    let folder = with_path(["0,-3,5,8,0,0,0,-0.5,-0.7,0.3", "0.2,-2.98,5,8,0.02,0,0,-0.5,-0.7,0.3"]);
    let line = format!(
        "compare {QUICK} --path walk.csv --set projection=cascades --set projection.count=1 --set projection.fit="
    );
    let [tight, stable] = ["tight", "stable"].map(|fit| json(folder.path(), &format!("{line}{fit}"))[0].clone());
    let [slid, held] = [&tight, &stable].map(|figures| figures["flicker"].as_f64().unwrap());
    assert!(slid > 0.02 && slid > 2.0 * held && tight["pop"].as_f64().unwrap() > slid, "{slid} against {held}");
    assert_eq!(run(folder.path(), &format!("{line}tight --max-error 0.01")).0, 1);
}

#[test]
fn a_built_in_path_is_timed_through_one_loop() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("bench {QUICK} --path sunset --set motion.period=2 --fps 3");
    let timing = json(folder.path(), &line);
    assert!(timing["frames"] == 7 && timing["worst_shadow_ms"].as_f64() >= timing["shadow_ms"].as_f64());
    assert!(timing["shadow_ms"].as_f64() > Some(0.0) && !run(folder.path(), &line).2.contains("no effect"));
}

#[test]
fn what_cannot_be_done_along_a_path_is_refused_with_the_reason() {
    let folder = with_path(["0,-3,5,8,0,0,0,0,-1,0", "1,-3,5,8,0,0,0,0,-1,0"]);
    for (line, expected) in [
        ("render shapes --path walk.csv --out one.png", "%04d"),
        ("render shapes --path walk.csv --out nowhere/%d.png", "folder does not exist"),
        ("bench shapes --path sunsett", "did you mean `sunset`"),
        ("bench shapes --path tour", "saved views"),
        ("bench shapes --path walk.csv --fps 1e9", "1000000 frames"),
        ("bench lamps --path walk.csv", "there is none"),
        ("bench shapes --fps 30", "--path"),
        ("compare shapes --path walk.csv --report r.html", "still views"),
    ] {
        let (code, _, errors) = run(folder.path(), line);
        assert!(code != 0 && errors.contains(expected), "{line}: {errors}");
    }
}
