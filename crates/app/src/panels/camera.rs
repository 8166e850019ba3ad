//! The camera's settings, the scene's own cameras, and the saved views.

use eframe::egui::{self, Ui};
use shadowlab_scene::Camera;

use crate::app::App;
use crate::form::Form;
use crate::{actions, widgets};

const MOST_OWN_CAMERAS: usize = 24;

pub fn show(app: &mut App, form: &mut Form, ui: &mut Ui, own: Camera) {
    let before = app.document.experiment.camera.unwrap_or(own);
    let mut camera = before;
    form.section(ui, "Camera", &mut camera, &own, &[]);
    if camera != before {
        app.document.experiment.camera = Some(camera);
    }
    form.aside(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            actions::VIEWS.into_iter().for_each(|command| command.button(app, ui));
            let cameras = app.loaded.iter().flat_map(|loaded| &loaded.scene.cameras);
            for (number, own) in (1..).zip(cameras).take(MOST_OWN_CAMERAS).skip(1) {
                if ui.button(format!("Camera {number}")).clicked() {
                    app.document.experiment.camera = Some(*own);
                }
            }
        });
        saved_views(app, ui);
    });
}

pub fn saved_views(app: &mut App, ui: &mut Ui) {
    let (present, experiment) = (app.camera(), &mut app.document.experiment);
    let mut numbers = 1..;
    experiment.views.retain(|view| {
        let name = format!("View {}", numbers.next().unwrap_or_default());
        let row = ui.horizontal(|ui| {
            if ui.add(egui::Button::selectable(Some(*view) == present, &name)).clicked() {
                experiment.camera = Some(*view);
            }
            !widgets::named(ui.small_button("×"), &format!("Remove {name}")).clicked()
        });
        row.inner
    });
}
