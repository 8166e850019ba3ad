//! The rows of the Lights tab. Only those in sight are laid out.

use eframe::egui::{self, Align, Layout, Rect, RichText, Ui};
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::{LightColumn as Column, LightRow as Row};
use shadowlab_scene::Light;
use shadowlab_settings::{Choice, Info, entries};

use crate::actions::Actions;
use crate::{layout, widgets};

/// With the width of each. The name has what is left, and the one with no column is Solo.
const COLUMNS: [(Option<Column>, f32); 9] = [
    (Some(Column::On), 34.0),
    (Some(Column::Casts), 50.0),
    (None, 36.0),
    (Some(Column::Name), 0.0),
    (Some(Column::Size), 72.0),
    (Some(Column::Share), 62.0),
    (Some(Column::Error), 66.0),
    (Some(Column::Time), 74.0),
    (Some(Column::Memory), 78.0),
];
const NARROWEST_NAME: f32 = 70.0;
const SCROLL_BAR: f32 = 12.0;

#[derive(Default)]
pub struct Table {
    /// The column, and whether it is the other way round. With none, the order is the file's.
    sorting: Option<(Column, bool)>,
    /// For each light, its place in the order.
    ranks: Vec<usize>,
    /// The light that was chosen in the last frame.
    chosen: Option<usize>,
}

impl Table {
    pub fn show(&mut self, ui: &mut Ui, all: &[Row], found: &[&Row], state: &State, actions: &mut Actions) {
        let (height, sorting) = (ui.spacing().interact_size.y, self.sorting);
        ui.spacing_mut().item_spacing.y = 1.0;
        cells(ui, height, false, |ui, column| self.heading(ui, column));
        // Rows stay where they are while figures come and go, and under a pointer that is about to click one.
        let is_calm = state.is_settled() && !ui.rect_contains_pointer(ui.available_rect_before_wrap());
        if is_calm || self.sorting != sorting || self.ranks.len() != all.len() {
            self.rank(all);
        }
        let mut rows = found.to_vec();
        rows.sort_by_key(|row| self.ranks[row.place]);

        let (chosen, mut area) = (state.viewing.light, egui::ScrollArea::vertical().auto_shrink(false));
        let was_chosen_elsewhere = self.chosen.replace(chosen) != Some(chosen) && !ui.ui_contains_pointer();
        if self.sorting != sorting {
            area = area.vertical_scroll_offset(0.0);
        } else if let Some(line) = rows.iter().position(|row| row.place == chosen).filter(|_| was_chosen_elsewhere) {
            area = area.vertical_scroll_offset(line.saturating_sub(2) as f32 * (height + 1.0));
        }
        area.show_rows(ui, height, rows.len(), |ui, lines| {
            for row in &rows[lines] {
                ui.push_id(row.place, |ui| {
                    cells(ui, height, row.place == chosen, |ui, column| match column {
                        Some(column) => cell(ui, row, column, state, actions),
                        None => solo(ui, row, state, actions),
                    });
                });
            }
        });
    }

    fn rank(&mut self, all: &[Row]) {
        let mut sorted: Vec<_> = all.iter().collect();
        if let Some((column, is_reversed)) = self.sorting {
            sorted.sort_by(|a, b| a.order(b, column, is_reversed));
        }
        self.ranks.resize(all.len(), 0);
        sorted.iter().enumerate().for_each(|(rank, row)| self.ranks[row.place] = rank);
    }

    fn heading(&mut self, ui: &mut Ui, column: Option<Column>) {
        let Some(column) = column else {
            ui.strong("Solo").on_hover_text("Lights the picture by the chosen light alone. The list stays as it is.");
            return;
        };
        let &Info { label: title, help, .. } = column.option();
        let (arrow, next) = match self.sorting.filter(|(sorted, _)| *sorted == column) {
            None => ("", Some((column, false))),
            Some((_, false)) => ("▼", Some((column, true))),
            Some((_, true)) => ("▲", None),
        };
        // Only the monospace font has arrows.
        let text = (RichText::new(title).strong(), RichText::new(arrow).monospace());
        let button = ui.add(egui::Button::new(text).gap(1.0).frame(false));
        if widgets::for_readers(button, format!("Sort by {title}")).on_hover_text(help).clicked() {
            self.sorting = next;
        }
    }
}

/// One line, with a cell for each column.
fn cells(ui: &mut Ui, height: f32, is_chosen: bool, mut fill: impl FnMut(&mut Ui, Option<Column>)) {
    let width = ui.max_rect().width() - SCROLL_BAR;
    let (line, _) = ui.allocate_exact_size(egui::vec2(width, height), egui::Sense::hover());
    if is_chosen {
        ui.painter().rect_filled(line, 2.0, ui.visuals().selection.bg_fill.gamma_multiply(0.35));
    }
    // In a narrow window, the figures are worth more than the size.
    let is_wide = width >= COLUMNS.iter().map(|(_, width)| width).sum::<f32>() + NARROWEST_NAME;
    let shown =
        || COLUMNS.into_iter().filter(|(column, _)| is_wide || !matches!(column, Some(Column::Size | Column::Share)));
    let for_name = (width - shown().map(|(_, width)| width).sum::<f32>()).max(NARROWEST_NAME);
    let mut left = line.left();
    for (column, width) in shown() {
        let width = if column == Some(Column::Name) { for_name } else { width };
        let layout = match column {
            None | Some(Column::On | Column::Casts | Column::Name) => Layout::left_to_right(Align::Center),
            _ => Layout::right_to_left(Align::Center),
        };
        let room = Rect::from_x_y_ranges(left..=left + width, line.y_range());
        fill(&mut ui.new_child(egui::UiBuilder::new().id_salt(column).max_rect(room).layout(layout)), column);
        left += width;
    }
}

fn cell(ui: &mut Ui, row: &Row, column: Column, state: &State, actions: &mut Actions) {
    let name = row.light.name;
    let is_clicked = |ui: &mut Ui, mut is_on: bool, title: &str| {
        widgets::for_readers(ui.add(egui::Checkbox::without_text(&mut is_on)), format!("{title}: {name}")).clicked()
    };
    let mut light = row.light;
    match column {
        Column::On => light.on ^= is_clicked(ui, light.on, "On"),
        Column::Casts if is_clicked(ui, row.casts(), "Casts") => {
            let mut settings = state.settings().clone();
            settings.lights.set_casts(name, !row.casts());
            actions.push(Action::SetSettings(settings.into()));
        }
        Column::Casts => {}
        Column::Name => {
            if named(ui, row).clicked() {
                actions.push(Action::ExamineLight(row.place));
            }
        }
        Column::Size => size(ui, &mut light, row.given_size),
        Column::Share | Column::Error | Column::Time | Column::Memory => figure(ui, row, column, state),
    }
    if light != row.light {
        let mut lights = state.lights().into_owned();
        lights[row.place] = light;
        actions.push(Action::SetLights(lights));
    }
}

fn solo(ui: &mut Ui, row: &Row, state: &State, actions: &mut Actions) {
    let is_solo = row.place == state.viewing.light && state.viewing.solo;
    let button = ui.add_enabled(row.figures.is_some(), egui::RadioButton::new(is_solo, ""));
    if widgets::for_readers(button, format!("Solo: {}", row.light.name)).clicked() {
        actions.push(Action::ExamineLight(row.place));
        actions.push(Action::Solo(!is_solo));
    }
}

/// Its name and its kind, and then its overrides. All of the cell can be clicked.
fn named(ui: &mut Ui, row: &Row) -> egui::Response {
    let response = ui.interact(ui.max_rect(), ui.scope_id().with("choose"), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Choose {}", row.light.name)));
    let left_out = if row.light.on && row.figures.is_none() { ", not drawn" } else { "" };
    let visuals = ui.visuals();
    let parts = [
        (
            row.light.name.to_string(),
            if row.light.on { visuals.strong_text_color() } else { visuals.weak_text_color() },
        ),
        (format!("  {}{left_out}  ", row.kind()), visuals.weak_text_color()),
        (row.own_settings(), visuals.hyperlink_color),
    ];
    let mut text = egui::text::LayoutJob::default();
    for (part, ink) in parts {
        text.append(&part, 0.0, egui::TextFormat::simple(egui::TextStyle::Body.resolve(ui.style()), ink));
    }
    ui.add(egui::Label::new(text).truncate());
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

fn size(ui: &mut Ui, light: &mut Light, given: Option<f64>) {
    let declared = entries(&light.emitter).into_iter().find(|entry| matches!(entry.info.name, "size" | "radius"));
    let Some(info) = declared.map(|entry| entry.info) else { return };
    let mut size = given.unwrap_or(light.emitter.size());
    let field = ui.add_enabled_ui(given.is_none(), |ui| widgets::dragged(ui, info, &mut size, true)).inner;
    widgets::for_readers(field, format!("Size: {}", light.name))
        .on_disabled_hover_text("A setting of the engine gives it this size.");
    if given.is_none() {
        *light.emitter.size_mut() = size;
    }
}

fn figure(ui: &mut Ui, row: &Row, column: Column, state: &State) {
    layout::dim_if(ui, state.figures_are_stale());
    match row.figure(column) {
        Some(figure) => ui.label(figure),
        None if row.figures.is_some() && !state.is_settled() => ui.weak("…"),
        None => ui.weak("–"),
    };
}
