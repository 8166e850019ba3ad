//! The comments in a preset that is saved over.

use shadowlab_lab::Experiment;

#[test]
fn comments_stay_beside_their_fields_through_any_number_of_saves() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    let typed = r#"// For level 3.
(
    about: "See http://example.org /* no comment */",
    settings: (
        // Phones cannot afford more.
        map: (resolution: 512),
        filter: Vsm(
            bleed_reduction: 0.3, // Any less, and the porch glows: (see, "this")
        ),
    ),
    lights: [(), (/* The torch. */
        brightness: 2)],
)
// The end."#;
    std::fs::write(&path, typed.replace('\n', "\r\n")).unwrap();
    let mut experiment = Experiment::load(&path).unwrap();
    let mut saved = |filter: &str| {
        experiment.set("filter", filter).unwrap();
        experiment.save(&path).unwrap();
        assert_eq!(Experiment::load(&path).unwrap(), experiment);
        std::fs::read_to_string(&path).unwrap()
    };
    let first = saved("vsm");
    assert!(first.starts_with("// For level 3.\n// The end.\n(\n") && first.matches("no comment").count() == 1);
    assert!(first.contains("\n        // Phones cannot afford more.\n        map: (\n"), "{first}");
    assert!(first.contains("(see, \"this\")\n            bleed_reduction: 0.3,") && first.contains("The torch"));
    assert_eq!(saved("vsm"), first);
    assert!(saved("pcf").contains("(see, \"this\")\n        filter: Pcf("));
}
