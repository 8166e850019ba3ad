//! A widget for each kind of setting, made from its declaration.

use eframe::egui::{self, Color32, DragValue, Response, Slider, SliderClamping, Ui};
use shadowlab_settings::{Choice, Field, Info, MAX_LIST, Scale, Value};

const LABEL_WIDTH: f32 = 100.0;

pub fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn swatch(ui: &mut Ui, fill: [u8; 3]) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(11.0, 11.0), egui::Sense::hover());
    ui.painter().rect(
        rect,
        2.0,
        colour(fill),
        ui.visuals().widgets.noninteractive.bg_stroke,
        egui::StrokeKind::Outside,
    );
}

/// A dropdown of those options of a choice that are `offered`.
pub fn dropdown(ui: &mut Ui, choice: &mut dyn Choice, width: f32, offered: impl Fn(&Info) -> bool) -> Response {
    let (options, selected) = (choice.options(), choice.selected());
    let combo = egui::ComboBox::from_id_salt(ui.next_auto_id())
        .selected_text(options[selected].label)
        .width(width)
        .height(400.0);
    let shown = combo.show_ui(ui, |ui| {
        for (index, option) in options.iter().enumerate().filter(|(_, option)| offered(option)) {
            if ui.selectable_label(index == selected, option.label).on_hover_text(option.help).clicked() {
                choice.select(index);
            }
        }
    });
    shown.response.on_hover_text(options[selected].help)
}

/// A labelled row.
pub fn row(ui: &mut Ui, label: impl Into<egui::WidgetText>, help: &str, widget: impl FnOnce(&mut Ui) -> Response) {
    ui.horizontal(|ui| {
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let label = ui.allocate_ui_with_layout(egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y), layout, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label).truncate().show_tooltip_when_elided(false)).on_hover_text(help)
        });
        ui.spacing_mut().slider_width = (ui.available_width() - 88.0).max(40.0);
        widget(ui).labelled_by(label.inner.id);
    });
}

/// The rows of those fields that apply: either the everyday ones, or the advanced ones. It returns whether there are
/// any of the other kind.
pub fn fields(ui: &mut Ui, all: Vec<Field>, advanced: bool) -> bool {
    nested_fields(ui, all, advanced, false, 0)
}

fn nested_fields(ui: &mut Ui, all: Vec<Field>, advanced: bool, under_advanced: bool, depth: usize) -> bool {
    let mut has_others = false;
    for Field { info, mut value, .. } in all.into_iter().filter(|field| field.applies) {
        let is_advanced = under_advanced || info.advanced;
        has_others |= is_advanced != advanced;
        if is_advanced == advanced {
            let text = egui::RichText::new(info.label);
            match &value {
                // A group is named only where its rows would be ambiguous without that.
                Value::Group(inner)
                    if depth > 0 && inner.iter().any(|field| ["unit", "limit"].contains(&field.info.name)) =>
                {
                    ui.label(text.weak().italics()).on_hover_text(info.help);
                }
                Value::Group(_) => {}
                _ => {
                    let is_axis = depth == 0 && !advanced && matches!(value, Value::Choice(_));
                    ui.push_id(info.name, |ui| {
                        row(ui, if is_axis { text.strong() } else { text }, info.help, |ui| {
                            widget(ui, info, &mut value)
                        })
                    });
                }
            }
        }
        let inner = value.into_fields();
        if !inner.is_empty() {
            has_others |= match is_advanced && !advanced {
                true => true,
                false => nested_fields(ui, inner, advanced, is_advanced, depth + 1),
            };
        }
    }
    has_others
}

fn widget(ui: &mut Ui, info: &Info, value: &mut Value) -> Response {
    let response = match value {
        Value::Choice(choice) => return dropdown(ui, *choice, ui.available_width(), |_| true),
        Value::Toggle(on) => ui.add(egui::Checkbox::without_text(on)),
        Value::Whole(count) => {
            let mut value = f64::from(**count);
            let response = whole(ui, info, &mut value, ui.available_width());
            **count = value as u32;
            response
        }
        Value::Number(value) => number(ui, info, value),
        Value::Automatic(value) => {
            let mut is_automatic = value.is_none();
            let response = ui.checkbox(&mut is_automatic, "Auto");
            let start = if info.allows(50.0) && info.name != "near" { 50.0 } else { 0.1f64.clamp(info.min, info.max) };
            **value = (!is_automatic).then(|| value.unwrap_or(start));
            value.as_mut().map_or(response, |value| dragged(ui, info, value, true))
        }
        Value::Vector(vector) => {
            ui.spacing_mut().item_spacing.x = 3.0;
            let [x, y, z] = [&mut vector.x, &mut vector.y, &mut vector.z];
            dragged(ui, info, x, false) | dragged(ui, info, y, false) | dragged(ui, info, z, false)
        }
        Value::List(list) => ui.vertical(|ui| numbers(ui, info, list)).response,
        Value::File(path) => ui.add(
            egui::Label::new(path.file_name().map_or("(the example)".into(), |name| name.to_string_lossy())).truncate(),
        ),
        Value::Group(_) => ui.response(),
    };
    response.on_hover_text(info.help)
}

/// To three figures. Tiny values are written with an exponent.
fn written(value: f64, _: std::ops::RangeInclusive<usize>) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..1e-3 => format!("{value:.1e}"),
        size => {
            let factor = 10f64.powi((2 - size.log10().floor() as i32).max(0));
            ((value * factor).round() / factor).to_string()
        }
    }
}

/// A copy is edited, so that merely showing a value never rounds it.
fn editing(value: &mut f64, info: &Info, widget: impl FnOnce(&mut f64) -> Response) -> Response {
    let mut edited = *value;
    let response = widget(&mut edited);
    if response.changed() && info.allows(edited) {
        *value = edited;
    }
    response
}

fn dragged(ui: &mut Ui, info: &Info, value: &mut f64, with_unit: bool) -> Response {
    let speed =
        if info.scale == Scale::Logarithmic { value.max(1e-4) * 0.01 } else { (info.max - info.min).min(4.0) * 0.005 };
    editing(value, info, |value| {
        let drag = DragValue::new(value)
            .range(info.min..=info.max)
            .speed(speed)
            .custom_formatter(written)
            .update_while_editing(false);
        ui.add(drag.suffix(if with_unit { info.unit.suffix() } else { "" }))
    })
}

pub fn number(ui: &mut Ui, info: &Info, value: &mut f64) -> Response {
    // A length can be of any scale, and a slider over all of them would be useless.
    if info.max > 1e5 {
        return dragged(ui, info, value, true);
    }
    editing(value, info, |value| {
        let slider = Slider::new(value, info.min..=info.max)
            .logarithmic(info.scale == Scale::Logarithmic)
            .smallest_positive(info.max * 1e-3);
        ui.add(
            slider
                .clamping(SliderClamping::Edits)
                .update_while_editing(false)
                .custom_formatter(written)
                .suffix(info.unit.suffix()),
        )
    })
}

fn whole(ui: &mut Ui, info: &Info, value: &mut f64, width: f32) -> Response {
    let suffix = info.unit.suffix();
    if info.scale == Scale::PowerOfTwo {
        let combo =
            egui::ComboBox::from_id_salt(ui.next_auto_id()).selected_text(format!("{value}{suffix}")).width(width);
        let offer = |ui: &mut Ui| {
            info.whole_values()
                .for_each(|option| _ = ui.selectable_value(value, option.into(), format!("{option}{suffix}")))
        };
        return combo.show_ui(ui, offer).response;
    }
    editing(value, info, |value| {
        let slider =
            Slider::new(value, info.min..=info.max).integer().step_by(if info.scale == Scale::Odd { 2.0 } else { 1.0 });
        ui.add(slider.logarithmic(info.max > 32.0).update_while_editing(false).suffix(suffix))
    })
}

fn numbers(ui: &mut Ui, info: &Info, list: &mut Vec<f64>) {
    for value in list.iter_mut() {
        if info.scale == Scale::PowerOfTwo { whole(ui, info, value, 110.0) } else { dragged(ui, info, value, true) }
            .on_hover_text(info.help);
    }
    ui.horizontal(|ui| {
        if ui.add_enabled(list.len() < MAX_LIST, egui::Button::new("Add")).clicked() {
            let next =
                list.last().map_or(2048.0, |last| if info.scale == Scale::PowerOfTwo { *last } else { 2.0 * last });
            list.push(next.clamp(info.min, info.max));
        }
        if ui.add_enabled(!list.is_empty(), egui::Button::new("Remove")).clicked() {
            list.pop();
        }
    });
}
