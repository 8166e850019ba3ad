//! A widget for each kind of setting, made from its declaration.

use eframe::egui::{self, Color32, DragValue, Response, Slider, SliderClamping, Ui};
use shadowlab_settings::{Choice, Info, MAX_LIST, Scale, Unit, Value};

/// With less room than this, a number is dragged in its box.
const NARROWEST_SLIDER: f32 = 36.0;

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

pub fn widget(ui: &mut Ui, info: &Info, value: &mut Value) -> Response {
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
            **value = (!is_automatic).then(|| value.unwrap_or(info.start.clamp(info.min, info.max)));
            let response = for_readers(response, format!("{}: automatic", info.label));
            value.as_mut().map_or(response, |value| dragged(ui, info, value, true))
        }
        Value::Vector(vector) => {
            ui.spacing_mut().item_spacing.x = 3.0;
            let parts = [("X", &mut vector.x), ("Y", &mut vector.y), ("Z", &mut vector.z)];
            let [x, y, z] =
                parts.map(|(axis, part)| for_readers(dragged(ui, info, part, false), format!("{} {axis}", info.label)));
            x | y | z
        }
        Value::List(list) => ui.vertical(|ui| numbers(ui, info, list)).response,
        Value::File(path) => ui.add(
            egui::Label::new(path.file_name().map_or("(the example)".into(), |name| name.to_string_lossy())).truncate(),
        ),
        Value::Names(list) => ui.vertical(|ui| names(ui, list)).response,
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

pub fn dragged(ui: &mut Ui, info: &Info, value: &mut f64, with_unit: bool) -> Response {
    let speed = match info.scale {
        Scale::Logarithmic => value.abs().max(if info.max > 1e5 { 1e-4 } else { info.max * 1e-3 }) * 0.01,
        _ => (info.max - info.min).min(4.0) * 0.005,
    };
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
    if info.max > 1e5 || ui.spacing().slider_width < NARROWEST_SLIDER {
        return dragged(ui, info, value, true);
    }
    editing(value, info, |value| {
        let slider = Slider::new(value, info.min..=info.max)
            .logarithmic(info.scale == Scale::Logarithmic)
            .smallest_positive(if info.unit == Unit::Metres { 1e-3 } else { info.max * 1e-3 });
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
    if info.scale == Scale::PowerOfTwo || ui.spacing().slider_width < NARROWEST_SLIDER {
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
    for (place, value) in (1..).zip(list.iter_mut()) {
        let number = if info.scale == Scale::PowerOfTwo {
            whole(ui, info, value, 110.0)
        } else {
            dragged(ui, info, value, true)
        };
        for_readers(number, format!("{} {place}", info.label)).on_hover_text(info.help);
    }
    ui.horizontal(|ui| {
        if ui.add_enabled(list.len() < MAX_LIST, egui::Button::new("Add")).clicked() {
            let next =
                list.last().map_or(info.start, |last| if info.scale == Scale::PowerOfTwo { *last } else { 2.0 * last });
            list.push(next.clamp(info.min, info.max));
        }
        if ui.add_enabled(!list.is_empty(), egui::Button::new("Remove")).clicked() {
            list.pop();
        }
    });
}

/// They are added elsewhere, from a list of what there is to name.
fn names(ui: &mut Ui, list: &mut Vec<String>) {
    const MOST_SHOWN: usize = 8;
    if list.is_empty() {
        ui.weak("None");
    }
    let mut shown = 0..MOST_SHOWN;
    list.retain(|name| {
        let button = || egui::Button::new(format!("× {name}")).small().truncate();
        shown.next().is_none() || !named(ui.add(button()), &format!("Remove {name}")).clicked()
    });
    if list.len() > MOST_SHOWN {
        ui.weak(format!("and {} more", list.len() - MOST_SHOWN));
    }
}

/// Gives a widget the name that a screen reader says.
pub fn for_readers(widget: Response, name: impl Into<Box<str>>) -> Response {
    widget.ctx.accesskit_node_builder(widget.id, |node| node.set_label(name.into()));
    widget
}

/// Gives a button whose own text is terse a full name, for its tooltip and for screen readers.
pub fn named(button: Response, name: &str) -> Response {
    for_readers(button, name).on_hover_text(name)
}

/// A field to type a search into, with a button that empties it.
pub fn search(ui: &mut Ui, id: egui::Id, query: &mut String, name: &str) {
    ui.horizontal(|ui| {
        let width = ui.available_width() - if query.is_empty() { 0.0 } else { 30.0 };
        let field = ui.add(egui::TextEdit::singleline(query).id(id).hint_text(name).desired_width(width));
        let field = for_readers(field, name);
        let is_escaped = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape));
        if !query.is_empty() && (named(ui.button("×"), "Clear the search").clicked() || is_escaped) {
            query.clear();
        }
    });
}
