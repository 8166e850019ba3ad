//! The Objects tab, and the objects at the inspected pixel: which are shown, and which cast and receive.

use eframe::egui::{self, Ui};
use glam::DVec3;
use shadowlab_lab::Standing;
use shadowlab_lab::session::{Action, Loaded, State};
use shadowlab_scene::{Camera, Edits, Emitter, Lens, matching};

use crate::actions::Actions;
use crate::{layout, widgets};

/// A value, with what it was worked out from.
type Cached<K, V> = Option<(K, V)>;
type Patterns = fn(&mut Edits) -> &mut Vec<String>;

/// What is worked out over every object, so that a frame need not do it again.
#[derive(Default)]
pub struct ObjectList {
    found: Cached<String, Vec<usize>>,
    /// For each of `SWITCHES`, the objects for which it is off.
    off: Cached<Edits, [Vec<bool>; 4]>,
    /// For a point and the distance to its caster.
    picked: Cached<(DVec3, f32), [Option<usize>; 2]>,
}

/// The label of each, and the patterns that turn it off, in the order of [`Edits::patterns`].
const SWITCHES: [(&str, Patterns); 4] = [
    ("Shown", |edits| &mut edits.hidden),
    ("Casts", |edits| &mut edits.non_casting),
    ("Camera sees it", |edits| &mut edits.shadows_only),
    ("Receives", |edits| &mut edits.non_receiving),
];

fn cached<K: PartialEq, V>(slot: &mut Cached<K, V>, key: K, make: impl FnOnce(&K) -> V) -> &V {
    slot.take_if(|(old, _)| *old != key);
    &slot
        .get_or_insert_with(|| {
            let value = make(&key);
            (key, value)
        })
        .1
}

fn switched_off<'a>(
    slot: &'a mut Cached<Edits, [Vec<bool>; 4]>,
    names: &[String],
    edits: &Edits,
) -> &'a [Vec<bool>; 4] {
    cached(slot, edits.clone(), |edits| edits.patterns().map(|patterns| matching(patterns, names)))
}

fn switches(ui: &mut Ui, edits: &mut Edits, name: &String, is_off: [bool; 4]) {
    for ((label, patterns), is_off) in SWITCHES.into_iter().zip(is_off) {
        let patterns = patterns(edits);
        let own = patterns.iter().position(|pattern| pattern.to_lowercase() == name.to_lowercase());
        let checkbox = ui.add_enabled(!is_off || own.is_some(), egui::Checkbox::new(&mut !is_off, label));
        let checkbox = widgets::for_readers(checkbox, format!("{label}: {name}"));
        if checkbox.on_disabled_hover_text("A pattern decides this. Remove it under Scene and picture.").clicked() {
            match own {
                Some(place) => _ = patterns.remove(place),
                None => patterns.push(name.clone()),
            }
        }
    }
}

impl ObjectList {
    pub fn show(&mut self, ui: &mut Ui, query: &mut String, state: &State, actions: &mut Actions) {
        let Some(Loaded { original, scene, .. }) = &state.loaded else { return };
        let (names, mut edits) = (&original.names, state.experiment().edits.clone());
        let [mut left, mut right] = layout::split(ui, 0.34);
        widgets::search(&mut left, egui::Id::unique("object query"), query, "Search the objects");
        // A comma would split the pattern on the command line, and no name holds one.
        let pattern = format!("*{}*", query.trim().replace(',', "_"));
        let found = cached(&mut self.found, pattern.clone(), |pattern| {
            let is_found = matching(std::slice::from_ref(pattern), names);
            (0..names.len()).filter(|&object| is_found[object]).collect()
        });
        left.label(format!("{} of {} objects", found.len(), names.len()));
        if query.trim().is_empty() {
            left.weak("Or click one in the scene, and switch it in the Inspector.");
        }
        left.horizontal_wrapped(|ui| {
            for ((_, patterns), label) in SWITCHES.into_iter().zip([
                "Hide these",
                "Stop these casting",
                "Keep only their shadows",
                "Stop these receiving",
            ]) {
                let patterns = patterns(&mut edits);
                let is_useful = !query.trim().is_empty() && !found.is_empty() && !patterns.contains(&pattern);
                if ui.add_enabled(is_useful, egui::Button::new(label)).clicked() {
                    patterns.push(pattern.clone());
                }
            }
            let has_any = SWITCHES.iter().any(|(_, patterns)| !patterns(&mut edits).is_empty());
            if ui.add_enabled(has_any, egui::Button::new("Restore all")).clicked() {
                SWITCHES.iter().for_each(|(_, patterns)| patterns(&mut edits).clear());
            }
        });

        let off = switched_off(&mut self.off, names, &edits);
        let height = right.spacing().interact_size.y;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(&mut right, height, found.len(), |ui, rows| {
            for &object in &found[rows] {
                ui.horizontal(|ui| {
                    let name = &names[object];
                    switches(ui, &mut edits, name, off.each_ref().map(|off| off[object]));
                    let go =
                        ui.add_enabled(!scene.objects[object].instances.is_empty(), egui::Button::new("Go to").small());
                    if widgets::named(go, &format!("Go to {name}")).clicked() {
                        actions.push(Action::SetCamera(Camera::framing(&scene.object_bounds(object))));
                    }
                    ui.add(egui::Label::new(name).truncate());
                });
            }
        });
        actions.if_changed(&state.experiment().edits, edits, Action::SetEdits);
    }

    /// The object under the inspected pixel, and the one that shadows it in truth.
    pub fn show_picked(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let (Some(Loaded { original, scene, .. }), Some(output)) = (&state.loaded, state.output()) else { return };
        let Some(pixel) = output.pinned.as_ref().filter(|pixel| pixel.standing != Standing::Sky) else { return };
        let (shot, gap) = (
            &output.request.shot,
            pixel.truth.filter(|truth| truth.visibility < 0.5).map_or(0.0, |truth| truth.gap.abs()),
        );
        // Finding them visits every instance, which is too slow for each frame of a motion.
        if output.request.is_moving {
            return;
        }
        let picked = cached(&mut self.picked, (pixel.position, gap), |&(point, gap)| {
            let sight = match shot.camera.lens {
                Lens::Perspective(_) => point - shot.camera.eye,
                Lens::Orthographic(_) => shot.camera.forward(),
            };
            let to_light = match &shot.lights[output.request.light].emitter {
                Emitter::Sun(sun) => sun.to_light(),
                lamp => lamp.bulb().map_or(DVec3::Y, |bulb| (bulb.position - point).normalize_or(DVec3::Y)),
            };
            let caster = || scene.object_near(point + to_light * f64::from(gap), to_light, shot.time);
            [scene.object_near(point, sight, shot.time), (gap > 0.0).then(caster).flatten()]
        });
        let (names, mut edits) = (&original.names, state.experiment().edits.clone());
        let off = switched_off(&mut self.off, names, &edits);
        ui.horizontal_wrapped(|ui| {
            for (role, object) in ["On", "Shadowed by"].into_iter().zip(*picked) {
                let Some(object) = object else { continue };
                ui.weak(role);
                let name = &names[object];
                let menu =
                    ui.menu_button(name, |ui| switches(ui, &mut edits, name, off.each_ref().map(|off| off[object])));
                widgets::for_readers(menu.response, format!("{role} {name}"))
                    .on_hover_text("Hide it, stop it casting or receiving, or keep only its shadow");
            }
        });
        actions.if_changed(&state.experiment().edits, edits, Action::SetEdits);
    }
}
