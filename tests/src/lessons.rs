//! The lessons that show a fault beside its cure.

use glam::UVec2;
use shadowlab_lab::{Cause, Experiment};

use crate::support::*;

fn opened(name: &str) -> (Experiment, Rig) {
    let lesson = Experiment::named(name.as_ref()).unwrap();
    let scene = lesson.scene.as_ref().unwrap().load(&shadowlab_scene::Disk, &|_| {}).unwrap();
    let rig = Rig::of(scene, &lesson, UVec2::new(160, 90));
    (lesson, rig)
}

#[test]
fn each_cure_removes_most_of_its_faults_error() {
    let names = "acne cascades thin-wall lamp-near-plane closed-room caster-behind one-sided glass vast-ground";
    for name in names.split(' ') {
        let (lesson, mut rig) = opened(name);
        let cure = lesson.versus.as_ref().and_then(|side| side.settings()).unwrap();
        let [fault, cured] = [&lesson.settings, cure].map(|settings| rig.score(settings).error);
        assert!(fault > 0.4 && cured < fault / 4.0, "{name}: {fault} then {cured}");
    }
}

#[test]
fn each_lessons_fault_is_the_cause_that_is_named() {
    for (names, cause) in [
        ("acne depth-precision", Cause::Acne),
        ("peter-panning thin-wall fixed-normal-offset", Cause::Detached),
        ("cascades perspective-aliasing closed-room vast-ground resolution light-box", Cause::Texels),
        ("light-bleeding esm-or-vsm over-darkening", Cause::Leak),
        ("soft-shadows", Cause::Penumbra),
        ("lamp-near-plane caster-behind", Cause::Clipped),
        ("one-sided", Cause::Culled),
        ("glass", Cause::Glass),
    ] {
        for name in names.split(' ') {
            let (lesson, mut rig) = opened(name);
            let causes = rig.causes(&lesson.settings);
            assert_eq!(causes.main(), Some(cause), "{name}: {causes:?}");
        }
    }
    assert!(Cause::Texels.cure(&opened("cascades").0.settings, true).contains("add cascades"));
}
