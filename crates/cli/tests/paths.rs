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
    let soft = QUICK.replace("--sun-size 0", "--sun-size 4 --set temporal=off --set keeping=off");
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
    let line = format!("bench {QUICK} --path Sunset --set motion.period=2 --fps 3");
    let timing = json(folder.path(), &line);
    assert!(timing["frames"] == 7 && timing["worst_shadow_ms"].as_f64() >= timing["shadow_ms"].as_f64());
    assert!(timing["kept_share"] == 0.0 && timing["worst_shadow_ms"].as_f64() >= timing["mean_shadow_ms"].as_f64());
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
        ("sweep shapes --path walk.csv --over time=0,1", "every `time`"),
        ("sweep shapes --over temporal=all", "only in motion"),
        ("bench shapes --path still", "nothing moves"),
    ] {
        let (code, _, errors) = run(folder.path(), line);
        assert!(code != 0 && errors.contains(expected), "{line}: {errors}");
    }
}

#[test]
fn a_saved_path_is_run_by_its_name_and_is_otherwise_one_frame() {
    let folder = with_path(["0,-3,5,8,0,0,0,-0.5,-0.7,0.3", "0.2,-1,5,8,0,0,0,-0.1,-0.7,0.3"]);
    let picture = |line: &str| {
        let (code, _, errors) = run(folder.path(), &format!("render {line} --out a.png"));
        assert_eq!(code, 0, "{errors}");
        (std::fs::read(folder.path().join("a.png")).unwrap(), errors)
    };
    assert_eq!(run(folder.path(), &format!("save {QUICK} --path walk.csv --out walk.ron")).0, 0);
    let flicker = |line: &str| json(folder.path(), &format!("compare {line} --fps 20"))[0]["flicker"].as_f64().unwrap();
    assert_eq!(flicker("walk.ron --path walk"), flicker(&format!("{QUICK} --path walk.csv")));

    let placed = |flags: &str| picture(&QUICK.replace("--sun -0.5,-0.7,0.3", &format!("--target 0,0,0 {flags}"))).0;
    let (first, warning) = picture("walk.ron");
    assert!(first == placed("--eye -3,5,8 --sun -0.5,-0.7,0.3") && warning.contains("one frame of the path `walk`"));
    let (moved, warning) = picture("walk.ron --time 1 --eye 4,5,8");
    assert!(moved == placed("--eye 4,5,8 --sun -0.1,-0.7,0.3") && warning.is_empty(), "{warning}");
    for (flag, overruled) in
        [("--eye 4,5,8", "camera"), ("--set motion.camera=orbit", "camera"), ("--sun 1,-1,0", "sun")]
    {
        let (_, _, warning) = run(folder.path(), &format!("bench walk.ron --path walk --fps 5 {flag}"));
        assert!(warning.lines().count() == 1 && warning.contains(&format!("places the {overruled}")), "{warning}");
    }
}

#[test]
fn a_scenes_animated_camera_is_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let level = "--size 32x24 --set filter=basic --set map.resolution=256";
    let (_, _, errors) = run(folder.path(), &format!("bench station {level} --path Wakl"));
    assert!(errors.contains("did you mean `Walk`"), "{errors}");
    let frames = json(folder.path(), &format!("compare station {level} --path Walk --fps 0.1"))[0]["frames"].clone();
    assert!(
        frames[0]["error"].is_number() && frames[1]["error"].is_number() && frames[0]["error"] != frames[1]["error"]
    );
}

#[test]
fn an_animated_picture_has_the_frames_that_are_written_one_by_one() {
    use image::AnimationDecoder;
    let folder = with_path(["0,-3,5,8,0,0,0,-0.5,-0.7,0.3", "0.2,-1,5,8,0,0,0,-0.1,-0.7,0.3"]);
    for out in ["%d.png", "walk.apng", "walk.gif"] {
        let (code, out, errors) = run(folder.path(), &format!("render {QUICK} --path walk.csv --fps 10 --out {out}"));
        assert!(code == 0 && out.contains("3 frames") && errors.is_empty(), "{errors}");
    }
    let [film, gif] = ["walk.apng", "walk.gif"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    let decoder = image::codecs::png::PngDecoder::new(std::io::Cursor::new(film)).unwrap();
    let frames = decoder.apng().unwrap().into_frames().collect_frames().unwrap();
    assert!(frames.len() == 3 && *frames[2].buffer() == image::open(folder.path().join("2.png")).unwrap().into_rgba8());
    assert!(gif.starts_with(b"GIF89a") && gif.ends_with(b";"));
}
