//! `score`, and the gates and tables of `compare`.
#![cfg(test)]

mod support;

use image::DynamicImage;
use support::*;

#[test]
fn a_picture_scores_as_its_preset_does_and_a_slip_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let draw = |flags: &str| {
        assert_eq!(run(folder, &format!("render {flags} --show visibility --out a.png")).0, 0);
        image::open(folder.join("a.png")).unwrap()
    };
    let score = |picture: &DynamicImage| {
        picture.save(folder.join("b.png")).unwrap();
        run(folder, &format!("score {VIEW} --image b.png"))
    };
    let drawn = draw(&format!("{VIEW} --preset basic"));
    let own = json(folder, &format!("sweep {VIEW} --preset basic --over filter=basic --frames 1"));
    let scored = json(folder, &format!("score {} --image a.png", VIEW.replace("--size 96x64", "")));
    for figure in ["error", "too_dark", "too_light", "flipped"] {
        assert!((own[0][figure].as_f64().unwrap() - scored[figure].as_f64().unwrap()).abs() < 0.01, "{own} {scored}");
    }
    assert_eq!(score(&drawn.to_rgba16().into()).1, score(&drawn).1);

    let mut inverted = drawn.clone();
    inverted.invert();
    for (picture, said) in [
        (drawn.flipv(), "flipped upside down"),
        (drawn.fliph(), "from left to right"),
        (inverted, "white for shadow"),
        (drawn.crop_imm(0, 0, 90, 64), "its size is 90x64"),
    ] {
        let (code, out, errors) = score(&picture);
        assert!(code == 1 && out.is_empty() && errors.contains(said), "{said}: {errors}");
    }
    assert!(score(&draw(&format!("{} --preset basic", VIEW.replace("-3,5,8", "8,3,-2")))).2.contains("another view"));
    // A bad shadow of the right view is only a bad shadow.
    let (code, _, errors) = score(&draw(&format!("{VIEW} --preset basic --set bias=none")));
    assert!(code == 0 && !errors.contains("another view"), "{errors}");
}

#[test]
fn compare_fails_on_each_limit_and_on_getting_worse_and_writes_its_table() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let save = |side: u32| run(folder, &format!("save --preset basic --set map.resolution={side} --out mine.ron")).0;
    let compare = format!("compare {VIEW} --preset mine.ron --frames 1");
    assert_eq!(save(512), 0);
    let stored = json(folder, &format!("{compare} --table t.csv"));
    let table = std::fs::read_to_string(folder.join("t.csv")).unwrap();
    assert!(table.contains(&format!("\nmine.ron,{:.3},", stored[0]["error"].as_f64().unwrap())), "{table}");
    std::fs::write(folder.join("stored.json"), format!("\u{feff}{stored}")).unwrap();

    let (code, _, errors) =
        run(folder, &format!("{compare} --baseline stored.json --max-flicker 50 --max-mib 10 --max-ms 1e6"));
    assert_eq!(code, 0, "{errors}");
    assert_eq!(save(256), 0);
    let (code, out, errors) =
        run(folder, &format!("{compare} --baseline stored.json --max-flicker 0 --max-mib 0.1 --max-ms 0"));
    let reasons = ["the error of mine.ron has risen", "has a flicker of", "over 0.1 MiB", "over 0 ms"];
    assert!(code == 1 && out.contains("mine.ron") && reasons.iter().all(|reason| errors.contains(reason)), "{errors}");
    assert!(!errors.contains("the memory of"));
    assert!(
        run(folder, &format!("compare {VIEW} --preset pcf --baseline stored.json")).2.contains("no result for `pcf`")
    );
}
