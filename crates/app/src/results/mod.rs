//! What has been found: the line of figures along the bottom, and the tabs above it.

mod advice;
mod errors;
mod inspector;
mod lights;
mod motion;
mod objects;
mod passes;
mod plot;
mod status;
mod strips;
mod study;
mod versus;

use eframe::egui::{self, Ui};
use shadowlab_lab::session::{State, Tab};
pub use status::{show as status, summary};

use self::lights::LightsTab;
use self::objects::ObjectList;
use self::study::StudyTab;
use crate::actions::Actions;
use crate::layout;

/// What the tabs keep from frame to frame.
#[derive(Default)]
pub struct Tabs {
    objects: ObjectList,
    /// What is searched for among the objects.
    object_query: String,
    lights: LightsTab,
    study: StudyTab,
}

impl Tabs {
    /// For when the scene that is drawn has been replaced.
    pub fn forget_objects(&mut self, is_another_scene: bool) {
        self.objects = ObjectList::default();
        if is_another_scene {
            self.object_query.clear();
            self.lights = LightsTab::default();
        }
    }

    /// The tab that is open under the pictures, if there is one.
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let Some(tab) = state.viewing.tab.filter(|_| state.viewing.maximised.is_none()) else { return };
        let height = ui.available_height();
        let panel = egui::Panel::bottom("tab").resizable(true).default_size((0.24 * height).clamp(186.0, 240.0));
        panel.size_range(110.0..=(0.7 * height).max(110.0)).show(ui, |ui| {
            // Every tab has the same height, so that the pictures, and the truth traced for them, outlast a change of tab.
            let ui = &mut layout::confined(ui);
            ui.add_space(4.0);
            let is_all_figures = matches!(tab, Tab::Error | Tab::Inspector | Tab::Passes);
            layout::dim_if(ui, is_all_figures && state.figures_are_stale());
            match tab {
                Tab::Error => errors::show(ui, state, actions),
                Tab::Inspector => inspector::show(ui, &mut self.objects, state, actions),
                Tab::Objects => self.objects.show(ui, &mut self.object_query, state, actions),
                Tab::Lights => self.lights.show(ui, state, actions),
                Tab::Versus => versus::show(ui, state, actions),
                Tab::Motion => motion::show(ui, state, actions),
                Tab::Study => self.study.show(ui, state, actions),
                Tab::Passes => passes::show(ui, state),
            }
        });
    }
}
