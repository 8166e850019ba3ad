//! The Lights tab: every light with what it costs, and the overrides of the chosen one.

mod table;

use eframe::egui::{self, Ui};
use shadowlab_lab::LightRow;
use shadowlab_lab::session::{Action, State};
use shadowlab_settings::Choice;

use self::table::Table;
use crate::actions::Actions;
use crate::controls::overrides;
use crate::{layout, widgets};

const OVERRIDES_WIDTH: f32 = 350.0;

#[derive(Default)]
pub struct LightsTab {
    query: String,
    table: Table,
}

impl LightsTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let measured = state.output().map(|output| (&output.request.shot, &output.figures.lights[..]));
        let all = LightRow::all(&state.lights(), state.settings(), &state.experiment().settings, measured);
        let [mut left, mut right] = layout::split(ui, (1.0 - OVERRIDES_WIDTH / ui.available_width()).max(0.55));
        let query = self.query.trim().to_owned();
        let found: Vec<_> = all.iter().filter(|row| row.is_found_by(&query)).collect();
        left.horizontal(|ui| {
            ui.allocate_ui(egui::vec2(190.0, ui.spacing().interact_size.y), |ui| {
                widgets::search(ui, egui::Id::unique("light query"), &mut self.query, "Search the lights");
            });
            ui.menu_button(format!("{} of {} lights…", found.len(), all.len()), |ui| {
                together(ui, &found, state, actions)
            });
            warnings(ui, state);
        });
        self.table.show(&mut left, &all, &found, state, actions);

        let Some(LightRow { light, .. }) = all.get(state.viewing.light) else { return };
        let others = found.iter().map(|row| &row.light).filter(|other| other.name != light.name);
        let alike: Vec<_> = others.filter(|other| other.emitter.selected() == light.emitter.selected()).collect();
        layout::scrolling(&mut right, |ui| {
            ui.set_max_width(ui.available_width() - 6.0);
            overrides::show(ui, light, &alike, state, actions);
        });
    }
}

/// What can be done to all the lights that are listed.
fn together(ui: &mut Ui, found: &[&LightRow], state: &State, actions: &mut Actions) {
    for (label, on) in [("Switch these on", true), ("Switch these off", false)] {
        if ui.button(label).clicked() {
            let mut lights = state.lights().into_owned();
            found.iter().for_each(|row| lights[row.place].on = on);
            actions.push(Action::SetLights(lights));
        }
    }
    let mut settings = state.settings().clone();
    for (label, casts) in [("Let these cast", true), ("Stop these casting", false)] {
        if ui.button(label).clicked() {
            found.iter().for_each(|row| settings.lights.set_casts(row.light.name, casts));
        }
    }
    if ui.button("Reset their overrides").clicked() {
        found.iter().for_each(|row| _ = settings.lights.take(row.light.name));
    }
    let lights = state.lights();
    let names = state.settings().lights.iter().map(|(name, _)| name);
    let unknown: Vec<_> = names.filter(|name| !lights.iter().any(|light| light.name.is(name.as_str()))).collect();
    if !unknown.is_empty() && ui.button("Forget the overrides of lights that are not here").clicked() {
        unknown.into_iter().for_each(|name| _ = settings.lights.take(name));
    }
    actions.if_changed(state.settings(), settings, |settings| Action::SetSettings(settings.into()));
}

fn warnings(ui: &mut Ui, state: &State) {
    let Some((loaded, output)) = state.loaded.as_ref().zip(state.output()) else { return };
    let of_atlas = output.request.settings.remark_on_atlas(&output.request.shot).map(|remark| remark.text);
    let lines: Vec<_> = of_atlas.into_iter().chain(state.experiment().warnings_of_lights(&loaded.own)).collect();
    if !lines.is_empty() {
        ui.add(egui::Label::new(egui::RichText::new(lines.join("; ")).color(ui.visuals().warn_fg_color)).truncate());
    }
}
