//! The lessons that show a fault beside its cure.

use glam::UVec2;
use shadowlab_lab::Experiment;

use crate::support::*;

#[test]
fn each_cure_removes_most_of_its_faults_error() {
    let names = "acne cascades thin-wall lamp-near-plane closed-room caster-behind one-sided vast-ground";
    for name in names.split(' ') {
        let lesson = Experiment::named(name.as_ref()).unwrap();
        let scene = lesson.scene.as_ref().unwrap().load(&|_| {}).unwrap();
        let mut rig = Rig::of(scene, &lesson, UVec2::new(160, 90));
        let cure = lesson.versus.as_ref().and_then(|side| side.settings()).unwrap();
        let [fault, cured] = [&lesson.settings, cure].map(|settings| rig.score(settings).error);
        assert!(fault > 0.4 && cured < fault / 4.0, "{name}: {fault} then {cured}");
    }
}
