//! An engine's settings under its own names, and the code that takes them back to it.

use eframe::egui::{self, Ui};
use shadowlab_renderer::{Settings, Shot};

use crate::app::{App, Notice};
use crate::form::Form;
use crate::viewing::Tab;

pub fn show(app: &mut App, form: &mut Form, ui: &mut Ui) {
    let Some(shot) = shot(app) else { return };
    let settings = app.viewing.edited(&mut app.document.experiment);
    form.remarks = settings.engine.remarks(&shot);
    // Only side B can differ from the lights, which have the sizes that side A gives them.
    let differs = settings.engine.overrules(&shot.lights).is_some();
    form.fit_labels(ui, Some(&settings.engine));
    form.section(ui, "Engine", settings, &Settings::default(), &["engine"]);
    form.fit_labels(ui, None);
    let is_general = settings.is_general();
    form.aside(ui, |ui| {
        if is_general {
            ui.separator();
            return;
        }
        if differs {
            ui.colored_label(ui.visuals().warn_fg_color, "The truth has side A's light, which is of another size.");
        }
        ui.horizontal(|ui| {
            copy_button(app, ui);
            app.viewing.shows_code ^= ui.selectable_label(app.viewing.shows_code, "Show code").clicked();
            if ui.button("Tune…").on_hover_text("Finds better values, within what the engine can do.").clicked() {
                app.viewing.tab = Some(Tab::Study);
            }
        });
    });
}

/// The name of the edited settings' engine, if there is code to give it.
fn engine_name(app: &mut App) -> Option<&'static str> {
    let settings = app.viewing.edited(&mut app.document.experiment);
    (app.loaded.is_some() && !settings.is_general() && settings.check().is_ok()).then(|| settings.title())
}

fn shot(app: &App) -> Option<Shot> {
    let experiment = &app.document.experiment;
    let size = experiment.frame.or(app.viewing.framing.size).unwrap_or(experiment.size());
    Some(experiment.shot(&app.loaded.as_ref()?.own, size))
}

/// For the edited settings and the present lights.
fn code(app: &mut App) -> Option<String> {
    let subject = app.document.experiment.export_subject(Some(&app.loaded.as_ref()?.scene), shot(app)?);
    app.viewing.edited(&mut app.document.experiment).engine.export(&subject)
}

/// It is there only while there is code to copy.
pub fn copy_button(app: &mut App, ui: &mut Ui) {
    let Some(engine) = engine_name(app) else { return };
    let button = ui.button(egui::RichText::new("Copy code").strong());
    if button.on_hover_text(format!("Copies code that gives {engine} these settings.")).clicked()
        && let Some(code) = code(app)
    {
        ui.ctx().copy_text(code);
        app.notice = Some(Notice::Done(format!("Copied the code for {engine}. Its first line says how to use it.")));
    }
}

pub fn code_window(app: &mut App, context: &egui::Context) {
    let mut is_open = app.viewing.shows_code;
    let Some((engine, code)) = is_open.then(|| engine_name(app).zip(code(app))).flatten() else { return };
    let window = egui::Window::new(format!("Code for {engine}")).id(egui::Id::unique("code")).collapsible(false);
    window.open(&mut is_open).default_pos([340.0, 60.0]).default_size([900.0, 540.0]).show(context, |ui| {
        copy_button(app, ui);
        egui::ScrollArea::both().show(ui, |ui| {
            ui.add(egui::Label::new(egui::RichText::new(code).monospace()).extend().selectable(true));
        });
    });
    app.viewing.shows_code = is_open;
}
