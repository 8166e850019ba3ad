//! The panel of settings.

use eframe::egui::{self, Ui};
use shadowlab_lab::Side;
use shadowlab_renderer::filters::Filter;
use shadowlab_scene::Emitter;
use shadowlab_settings::Setting;

use super::lights;
use crate::app::App;
use crate::dialog::{Dialog, Purpose};
use crate::widgets;

/// The everyday rows of some settings, with the advanced ones folded away under them. `names` picks which fields.
pub fn section(ui: &mut Ui, settings: &mut dyn Setting, names: &[&str], more: impl FnOnce(&mut Ui)) {
    let mut rows = |ui: &mut Ui, advanced| {
        let mut fields = settings.value().into_fields();
        fields.retain(|field| names.is_empty() || names.contains(&field.info.name));
        widgets::fields(ui, fields, advanced)
    };
    if rows(ui, false) || names == ["filter"] {
        egui::CollapsingHeader::new(egui::RichText::new("More").weak()).id_salt(names).show_unindented(ui, |ui| {
            rows(ui, true);
            more(ui);
        });
    }
}

fn folded(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(egui::RichText::new(title).strong())
        .default_open(is_open)
        .show_unindented(ui, contents);
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let ui = &mut super::confined(ui);
    let Some(own) = app.loaded.as_ref().map(|loaded| loaded.own.clone()) else { return };
    super::scrolling(ui, |ui| {
        ui.set_max_width(ui.available_width() - 6.0);
        ui.add_space(4.0);
        if app.viewing.comparison.has_b() {
            sides(app, ui);
        }
        if !(app.viewing.on_b && app.document.experiment.versus == Some(Side::Reference)) {
            let lights = app.document.experiment.shot(&own, own.size).lights;
            let suns = lights.iter().filter(|light| matches!(light.emitter, Emitter::Sun(_))).count();
            technique(app, ui, suns > 0, suns < lights.len());
        }
        folded(ui, "Lights", true, |ui| lights::show(app, ui, &own));
        folded(ui, "Camera", false, |ui| camera(app, ui, &own));
        let staging = &mut app.document.experiment.staging;
        folded(ui, "Fog and motion", false, |ui| section(ui, staging, &["fog", "motion"], |_| {}));
        folded(ui, "Picture", false, |ui| section(ui, staging, &["look"], |_| {}));
    });
}

fn sides(app: &mut App, ui: &mut Ui) {
    let (viewing, experiment) = (&mut app.viewing, &mut app.document.experiment);
    ui.horizontal(|ui| {
        ui.selectable_value(&mut viewing.on_b, false, "Edit A");
        ui.selectable_value(&mut viewing.on_b, true, "Edit B");
        ui.separator();
        let mut is_traced = experiment.versus.as_ref().and_then(Side::settings).is_none();
        if ui.checkbox(&mut is_traced, "B is ray-traced").changed() {
            experiment.versus = Some(if is_traced { Side::Reference } else { experiment.settings.clone().into() });
            viewing.on_b = !is_traced;
        }
    });
    if ui.button("Swap A and B").on_hover_text("With a ray-traced B, this swaps where they are shown.").clicked() {
        match &mut experiment.versus {
            Some(Side::Settings(b)) => std::mem::swap(&mut **b, &mut experiment.settings),
            _ => viewing.b_first ^= true,
        }
    }
    ui.separator();
}

fn technique(app: &mut App, ui: &mut Ui, has_sun: bool, has_lamp: bool) {
    let settings = app.viewing.edited(&mut app.document.experiment);
    let mut purpose = None;
    let is_custom = matches!(settings.filter, Filter::Custom(_));
    let mut offer = |ui: &mut Ui, label, help, wanted| {
        purpose = purpose.or(ui.button(label).on_hover_text(help).clicked().then_some(wanted));
    };
    section(ui, settings, &["filter"], |ui| {
        offer(
            ui,
            "Copy as my filter…",
            "Writes this filter to a WGSL file that you can edit, and switches to it.",
            Purpose::CopyFilter,
        );
    });
    if is_custom {
        offer(ui, "Open a filter…", "Runs a WGSL file, and reloads it whenever it is saved.", Purpose::PickFilter);
    }
    if let Some(note) = settings.filter.recipe().note {
        ui.colored_label(ui.visuals().warn_fg_color, note);
    }
    ui.separator();
    section(ui, settings, &["bias", "contact"], |_| {});
    if has_sun {
        ui.separator();
        section(ui, settings, &["projection", "map", "savings"], |_| {});
    }
    if has_lamp {
        ui.separator();
        ui.strong("Maps of spot and point lights");
        section(ui, settings, &["lamps"], |_| {});
    }
    if let Some(purpose) = purpose {
        Dialog::ask(app, purpose);
    }
}

fn camera(app: &mut App, ui: &mut Ui, own: &shadowlab_renderer::Shot) {
    let experiment = &mut app.document.experiment;
    let before = experiment.camera.unwrap_or(own.camera);
    let mut camera = before;
    section(ui, &mut camera, &[], |_| {});
    let cameras = app.loaded.iter().flat_map(|loaded| &loaded.scene.cameras);
    ui.horizontal_wrapped(|ui| {
        for (number, own) in (1..).zip(cameras.skip(1).take(24)) {
            if ui.button(format!("Camera {}", number + 1)).clicked() {
                camera = *own;
            }
        }
        if ui.button("Reset").on_hover_text("Goes back to the scene's first view.").clicked() {
            camera = own.camera;
        }
        let help = "Sweeps and the tuner judge every saved view, so that they do not fit a single frame.";
        if ui
            .add_enabled(!experiment.views.contains(&camera), egui::Button::new("Save this view"))
            .on_hover_text(help)
            .clicked()
        {
            experiment.views.push(camera);
        }
    });
    let mut number = 0;
    experiment.views.retain(|view| {
        number += 1;
        let row = ui.horizontal(|ui| {
            if ui.selectable_label(*view == camera, format!("View {number}")).clicked() {
                camera = *view;
            }
            !ui.small_button("Remove").clicked()
        });
        row.inner
    });
    if camera != before {
        experiment.camera = Some(camera);
    }
}
