//! The panel of settings.

use eframe::egui::{self, Ui};
use shadowlab_lab::{Side, Staging};
use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_renderer::filters::Filter;
use shadowlab_scene::Edits;

use super::{camera, engine, lights};
use crate::app::App;
use crate::form::Form;
use crate::viewing::Tab;
use crate::{actions, widgets};

pub fn search_id() -> egui::Id {
    egui::Id::unique("setting query")
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let ui = &mut super::confined(ui);
    let Some(own) = app.loaded.as_ref().map(|loaded| loaded.own.clone()) else { return };
    ui.add_space(4.0);
    widgets::search(ui, search_id(), &mut app.viewing.setting_query, "Search the settings");
    ui.add_space(2.0);
    if app.viewing.comparison.has_b() {
        sides(app, ui);
    }
    let kinds = LightKinds::of(&app.document.experiment.shot(&own, own.size).lights);
    let form = &mut Form::new(&app.viewing.setting_query, kinds);
    super::scrolling(ui, |ui| {
        ui.set_max_width(ui.available_width() - 6.0);
        if !(app.viewing.on_b && app.document.experiment.versus == Some(Side::Reference)) {
            engine::show(app, form, ui);
            if app.viewing.edited(&mut app.document.experiment).is_general() {
                technique(app, form, ui, kinds);
            }
        }
        form.folded(ui, "Lights", true, |form, ui| lights::show(app, form, ui, &own));
        form.folded(ui, "Camera", false, |form, ui| camera::show(app, form, ui, own.camera));
        form.folded(ui, "Ground and objects", false, |form, ui| edits(app, form, ui));
        let (staging, usual) = (&mut app.document.experiment.staging, &Staging::default());
        for (title, names) in [("Fog and motion", &["fog", "motion"][..]), ("Picture", &["look"])] {
            form.folded(ui, title, false, |form, ui| form.section(ui, title, staging, usual, names));
        }
        if form.has_found_nothing() {
            ui.label("No setting has those words in its name or its help.");
        }
    });
}

fn edits(app: &mut App, form: &mut Form, ui: &mut Ui) {
    let experiment = &mut app.document.experiment;
    let up = experiment.edits.up;
    form.section(ui, "Scene", &mut experiment.edits, &Edits::default(), &[]);
    // The old view would most likely miss the scene once that has turned.
    experiment.camera = experiment.camera.filter(|_| experiment.edits.up == up);
    form.aside(ui, |ui| {
        if ui.button("List the objects").clicked() {
            app.viewing.tab = Some(Tab::Objects);
        }
    });
}

fn sides(app: &mut App, ui: &mut Ui) {
    let (viewing, experiment) = (&mut app.viewing, &mut app.document.experiment);
    ui.horizontal(|ui| {
        ui.selectable_value(&mut viewing.on_b, false, "Edit A");
        ui.selectable_value(&mut viewing.on_b, true, "Edit B");
        let mut is_traced = experiment.versus.as_ref().and_then(Side::settings).is_none();
        if ui.checkbox(&mut is_traced, "B is ray-traced").changed() {
            experiment.versus = Some(if is_traced { Side::Reference } else { experiment.settings.clone().into() });
            viewing.on_b = !is_traced;
        }
        if widgets::named(ui.button("Swap"), "Swap A and B").clicked() {
            match &mut experiment.versus {
                Some(Side::Settings(b)) => std::mem::swap(&mut **b, &mut experiment.settings),
                _ => viewing.b_first ^= true,
            }
        }
    });
    ui.separator();
}

fn technique(app: &mut App, form: &mut Form, ui: &mut Ui, kinds: LightKinds) {
    let usual = &mut Settings::default();
    let settings = app.viewing.edited(&mut app.document.experiment);
    if let Filter::Custom(custom) = &settings.filter {
        // Its sliders go back to the values in its file.
        let mut as_written = custom.clone();
        as_written.sliders.clear();
        usual.filter = Filter::Custom(as_written);
    }
    form.section(ui, "Filter", settings, usual, &["filter"]);
    let (is_custom, note) = (matches!(settings.filter, Filter::Custom(_)), settings.note());
    form.aside(ui, |ui| {
        if is_custom {
            ui.horizontal(|ui| actions::FILTERS.into_iter().for_each(|command| command.button(app, ui)));
        }
        if let Some(note) = note {
            ui.colored_label(ui.visuals().warn_fg_color, note);
        }
        ui.separator();
    });
    let settings = app.viewing.edited(&mut app.document.experiment);
    form.section(ui, "Bias", settings, usual, &["bias", "contact"]);
    if kinds.sun {
        form.aside(ui, |ui| _ = ui.separator());
        form.section(ui, "Projection", settings, usual, &["projection", "map", "savings"]);
    }
    if kinds.spot || kinds.point {
        const TITLE: &str = "Maps of spot and point lights";
        form.aside(ui, |ui| _ = (ui.separator(), ui.strong(TITLE)));
        form.section(ui, TITLE, settings, usual, &["lamps"]);
    }
}
