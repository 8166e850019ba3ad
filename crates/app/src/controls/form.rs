//! Rows of settings, laid out from their declarations: the everyday ones, the advanced ones, or those that are searched for.

use eframe::egui::{self, Color32, Response, RichText, Ui};
use shadowlab_renderer::engines::{Engine, LightKinds, Remark};
use shadowlab_settings::{Choice, Entry, Field, Info, Setting, Value, entries};

use crate::widgets;

const LABEL_WIDTH: f32 = 118.0;
const RESET_WIDTH: f32 = 14.0;

pub struct Form {
    /// The words that are searched for, in lower case.
    words: Vec<String>,
    /// The heading of the last row that a search showed.
    last_trail: Option<String>,
    /// Settings for other kinds of light are left out.
    lights: LightKinds,
    label_width: f32,
    /// Each is shown under the row that it is about.
    pub remarks: Vec<Remark>,
    /// While its rows are those of one light.
    pub overriding: Option<Overriding>,
}

/// Rows that all lights share are left out, and those that the light overrides are marked.
#[derive(Default)]
pub struct Overriding {
    pub paths: Vec<String>,
    /// The one that has been asked to follow its kind again.
    pub reset: Option<String>,
}

/// Which rows one walk over the fields shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rows {
    Everyday,
    Advanced,
    Found,
}

/// The advanced rows that a walk left out.
#[derive(Clone, Copy, Default)]
struct Folded {
    rows: usize,
    /// How many of them do not have their usual value.
    changed: usize,
}

/// What a field lies within.
#[derive(Clone, Default)]
struct Place {
    /// The labels above it.
    trail: Vec<&'static str>,
    /// The names above it, each with a dot after it.
    path: String,
    depth: usize,
    is_advanced: bool,
}

impl Form {
    pub fn new(query: &str, lights: LightKinds) -> Self {
        let words = query.split_whitespace().map(str::to_lowercase).collect();
        Self { words, last_trail: None, lights, label_width: LABEL_WIDTH, remarks: Vec::new(), overriding: None }
    }

    /// Makes room for the names that an engine gives its settings, or takes it back.
    pub fn fit_labels(&mut self, ui: &Ui, engine: Option<&Engine>) {
        let font = egui::TextStyle::Body.resolve(ui.style());
        let width = |entry: Entry| {
            ui.painter().layout_no_wrap(entry.info.label.into(), font.clone(), Color32::WHITE).size().x + 3.0
        };
        self.label_width =
            engine.into_iter().flat_map(entries).map(width).fold(LABEL_WIDTH - RESET_WIDTH, f32::max) + RESET_WIDTH;
    }

    pub fn is_searching(&self) -> bool {
        !self.words.is_empty()
    }

    pub fn has_found_nothing(&self) -> bool {
        self.is_searching() && self.last_trail.is_none()
    }

    /// What goes between the sections, and has no place among the results of a search.
    pub fn aside(&self, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
        if !self.is_searching() {
            contents(ui);
        }
    }

    pub fn folded(&mut self, ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Self, &mut Ui)) {
        if self.is_searching() {
            return contents(self, ui);
        }
        ui.separator();
        let header = egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open);
        header.show_unindented(ui, |ui| contents(self, ui));
    }

    /// The fields called `names`, or all of them, with the advanced ones folded away. A row is reset to its value in `usual`.
    pub fn section<T: Setting + Clone>(
        &mut self,
        ui: &mut Ui,
        title: &'static str,
        settings: &mut T,
        usual: &T,
        names: &[&str],
    ) {
        let rows = if self.is_searching() { Rows::Found } else { Rows::Everyday };
        let mut show = |ui: &mut Ui, rows| {
            let mut usual = usual.clone();
            let mut fields = pairs(settings.value(), usual.value());
            fields.retain(|(field, _)| names.is_empty() || names.contains(&field.info.name));
            self.fields(ui, fields, rows, &Place { trail: vec![title], ..Place::default() })
        };
        let folded = show(ui, rows);
        if folded.rows > 0 {
            let text = if folded.changed > 0 { format!("More ({} changed)", folded.changed) } else { "More".into() };
            let more = egui::CollapsingHeader::new(RichText::new(text).weak()).id_salt((title, names));
            let header = more.show_unindented(ui, |ui| show(ui, Rows::Advanced)).header_response;
            widgets::for_readers(header, format!("More: {title}"));
        }
    }

    /// A row for a number that is worked out from settings, and is not one itself.
    pub fn number(&mut self, ui: &mut Ui, title: &'static str, info: &'static Info, value: &mut f64) {
        let rows = if self.is_searching() { Rows::Found } else { Rows::Everyday };
        let mut usual = *value;
        let fields = vec![(Field { info, applies: true, value: Value::Number(value) }, Value::Number(&mut usual))];
        self.fields(ui, fields, rows, &Place { trail: vec![title], ..Place::default() });
    }

    fn fields(&mut self, ui: &mut Ui, all: Vec<(Field, Value)>, rows: Rows, place: &Place) -> Folded {
        let mut folded = Folded::default();
        let (lights, is_one_light) = (self.lights, self.overriding.is_some());
        let is_of_use = |(Field { info, applies, .. }, _): &(Field, Value)| {
            *applies && lights.include(info.lights) && !(is_one_light && info.shared)
        };
        for (Field { info, mut value, .. }, mut usual) in all.into_iter().filter(is_of_use) {
            let is_advanced = place.is_advanced || info.advanced;
            let (path, top) = (format!("{}{}", place.path, info.name), ui.cursor().top());
            match (rows, &value) {
                (Rows::Found, Value::Group(_)) => {}
                (Rows::Found, _) => self.found(ui, info, &mut value, &mut usual, place),
                _ if is_one_light && path == "engine" => {}
                (Rows::Everyday, _) if is_advanced => {
                    folded.rows += 1;
                    // Places and directions are moved by dragging all the time, and are no surprise.
                    let is_changed = !matches!(value, Value::Vector(_)) && way_back(&value, &usual).is_some();
                    folded.changed += usize::from(self.is_overridden(&path).unwrap_or(is_changed));
                }
                (Rows::Advanced, Value::Group(inner))
                    if info.heading && inner.iter().any(|field| field.info.advanced) =>
                {
                    heading(ui, info)
                }
                (Rows::Advanced, _) if !is_advanced => {}
                (_, Value::Group(_)) if info.heading => heading(ui, info),
                (_, Value::Group(_)) => {}
                _ if is_one_light => self.override_of(ui, info, &mut value, &path),
                _ => self.setting(ui, info, &mut value, &usual, place.depth == 0 && !is_advanced),
            }
            if ui.cursor().top() > top {
                self.remarks_on(ui, &path);
            }
            let mut inner = Place { trail: place.trail.clone(), path: path + ".", depth: place.depth + 1, is_advanced };
            match (&value, &mut usual) {
                (Value::Choice(chosen), Value::Choice(usual)) => {
                    usual.select(chosen.selected());
                    inner.trail.push(chosen.option().label);
                }
                _ => inner.trail.push(info.label),
            }
            let within = self.fields(ui, pairs(value, usual), rows, &inner);
            folded = Folded { rows: folded.rows + within.rows, changed: folded.changed + within.changed };
        }
        folded
    }

    fn remarks_on(&self, ui: &mut Ui, path: &str) {
        for remark in self.remarks.iter().filter(|remark| remark.path == path) {
            ui.colored_label(ui.visuals().warn_fg_color, &remark.text);
        }
    }

    fn setting(&self, ui: &mut Ui, info: &Info, value: &mut Value, usual: &Value, is_outermost: bool) {
        let label = RichText::new(info.label);
        let label = if is_outermost && matches!(value, Value::Choice(_)) { label.strong() } else { label };
        let usual_text = way_back(value, usual);
        let row = ui.push_id(info.name, |ui| {
            labelled(ui, label, self.label_width, info, usual_text.is_some(), |ui| widgets::widget(ui, info, value))
        });
        if row.inner {
            value.parse(info, &usual_text.unwrap_or_default());
        }
    }

    /// `None` unless the rows are those of one light.
    fn is_overridden(&self, path: &str) -> Option<bool> {
        Some(self.overriding.as_ref()?.paths.iter().any(|own| own == path))
    }

    fn override_of(&mut self, ui: &mut Ui, info: &Info, value: &mut Value, path: &str) {
        let (label, is_own) = (RichText::new(info.label), self.is_overridden(path) == Some(true));
        let label = if is_own { label.color(ui.visuals().hyperlink_color) } else { label.weak() };
        let row = ui.push_id(path, |ui| {
            labelled(ui, label, self.label_width, info, is_own, |ui| widgets::widget(ui, info, value))
        });
        if let Some(overriding) = self.overriding.as_mut().filter(|_| row.inner) {
            overriding.reset = Some(path.into());
        }
    }

    fn matches(&self, info: &Info, trail: &[&str]) -> bool {
        let text = [&trail.join(" "), info.label, info.name, info.help].join(" ").to_lowercase();
        self.words.iter().all(|word| text.contains(word))
    }

    /// Whether the search finds anything within a value, under any of its options.
    fn reaches_into(&self, value: Value, trail: &[&str]) -> bool {
        match value {
            Value::Choice(choice) => !self.options_found(choice, trail).is_empty(),
            _ => self.finds_among(value.into_fields(), trail),
        }
    }

    fn finds_among(&self, fields: Vec<Field>, trail: &[&str]) -> bool {
        fields.into_iter().any(|field| self.matches(field.info, trail) || self.reaches_into(field.value, trail))
    }

    /// It tries each option, and so is given a copy of the choice.
    fn options_found(&self, choice: &mut dyn Choice, trail: &[&str]) -> Vec<usize> {
        let options = choice.options();
        let is_found = |&index: &usize| {
            choice.select(index);
            self.matches(&options[index], trail)
                || self.finds_among(choice.fields(), &[trail, &[options[index].label]].concat())
        };
        (0..options.len()).filter(is_found).collect()
    }

    /// A row, if the search finds it, and for a choice the other options under which it finds something.
    fn found(&mut self, ui: &mut Ui, info: &Info, value: &mut Value, usual: &mut Value, place: &Place) {
        let is_match = self.matches(info, &place.trail);
        let mut others = Vec::new();
        if let (Value::Choice(chosen), Value::Choice(usual), false) = (&*value, &mut *usual, is_match) {
            let default = usual.selected();
            others = self.options_found(*usual, &place.trail);
            usual.select(default);
            others.retain(|option| *option != chosen.selected());
        }
        if !is_match && others.is_empty() {
            return;
        }
        let mut trail = place.trail.clone();
        trail.dedup();
        let trail = trail.join(" › ");
        if self.last_trail.replace(trail.clone()).as_ref() != Some(&trail) {
            ui.separator();
            ui.strong(trail);
        }
        self.setting(ui, info, value, usual, false);
        if let (Value::Choice(choice), false) = (value, others.is_empty()) {
            ui.horizontal_wrapped(|ui| {
                ui.weak("Found under");
                for index in others {
                    let label = choice.options()[index].label;
                    if widgets::named(ui.small_button(label), &format!("Switch to {label}")).clicked() {
                        choice.select(index);
                    }
                }
            });
        }
    }
}

/// The fields of a value, each with its counterpart in another. One that has none, as a slider of the user's own filter
/// may, gets an empty group, which is nothing to be reset to.
fn pairs<'a, 'b>(value: Value<'a>, usual: Value<'b>) -> Vec<(Field<'a>, Value<'b>)> {
    let mut usual = usual.into_fields();
    let paired = |field: Field<'a>| {
        let counterpart = usual.iter().position(|other| other.info == field.info).map(|at| usual.swap_remove(at).value);
        (field, counterpart.unwrap_or(Value::Group(Vec::new())))
    };
    value.into_fields().into_iter().map(paired).collect()
}

/// The text that resets a value, if it is not the usual one.
fn way_back(value: &Value, usual: &Value) -> Option<String> {
    usual.text().filter(|text| Some(text) != value.text().as_ref() && !matches!(value, Value::File(_)))
}

fn heading(ui: &mut Ui, info: &Info) {
    ui.label(RichText::new(info.label).italics()).on_hover_text(info.help);
}

/// It returns whether the row is to be reset.
fn labelled(
    ui: &mut Ui,
    label: RichText,
    width: f32,
    info: &Info,
    can_reset: bool,
    widget: impl FnOnce(&mut Ui) -> Response,
) -> bool {
    let row = ui.horizontal_top(|ui| {
        let (room, _) = ui.allocate_exact_size(egui::vec2(width, ui.spacing().interact_size.y), egui::Sense::hover());
        let (left, right) = room.split_left_right_at_x(room.right() - RESET_WIDTH);
        let mut cell = |rect| {
            ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(egui::Align::Center)))
        };
        let label =
            cell(left).add(egui::Label::new(label).truncate().show_tooltip_when_elided(false)).on_hover_text(info.help);
        // The cell is made either way, so that the widget keeps its id, and a drag, when the button appears.
        let reset = &mut cell(right);
        let is_reset = can_reset
            && widgets::named(
                reset.add(egui::Button::new(RichText::new("↺").monospace().size(15.0)).frame(false)),
                &format!("Reset {}", info.label),
            )
            .clicked();
        ui.spacing_mut().slider_width = ui.available_width() - 88.0;
        widget(ui).labelled_by(label.id);
        is_reset
    });
    row.inner
}
