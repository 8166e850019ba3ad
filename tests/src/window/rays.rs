//! Rays in the window.

use shadowlab_renderer::Effort;

use super::*;

#[test]
fn the_panes_and_the_inspector_follow_the_method() {
    let mut window = Window::open(QUICK, 0.5);
    window.choose("Method", "Rays");
    assert!(window.says("Distance to the caster") && window.says("Traced pixels") && !window.says("Projection"));
    window.click_at(window.0.get_by_label("The scene").rect().lerp_inside([0.3, 0.85]));
    assert!(window.says("One ray") && window.says("Caster"));
    let efforts = |window: &Window| window.app().output().unwrap().overlay.as_ref().unwrap().efforts;
    assert_eq!(efforts(&window).unwrap()[Effort::OneRay as usize], 1.0);

    window.choose("Method", "Hybrid");
    assert!(window.says("Depth map") && window.says("Traced pixels") && window.says("Projection"));
    assert!((0.5..0.97).contains(&efforts(&window).unwrap()[Effort::SettledByMap as usize]));
    window.choose("Method", "Maps");
    assert!(window.says("The cascade overlay") && efforts(&window).is_none());
}
