//! A path's timeline: strips of error, flicker and time, with a line for each side.

use eframe::egui::{self, Align2, Color32, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use shadowlab_lab::FrameFigures;
use shadowlab_lab::live::FRAMES_EACH_SECOND;
use shadowlab_lab::path::Run;
use shadowlab_lab::session::{Action, ShownTrack, State};
use shadowlab_lab::units::{fine_percent, milliseconds, percent};

use crate::actions::Actions;

/// Of A and of B.
pub const SIDE_COLOURS: [[u8; 3]; 2] = [[230, 159, 0], [56, 150, 220]];
const LABEL_WIDTH: f32 = 66.0;
const AXIS_HEIGHT: f32 = 15.0;
/// The present frame is named between them.
const LEAST_WIDTH_FOR_ENDS: f32 = 220.0;

struct Measure {
    name: &'static str,
    of: fn(&FrameFigures) -> Option<f64>,
    written: fn(f64) -> String,
    /// A value over this many times the median is cut off, since one stall of the driver would flatten the rest.
    most_medians: Option<f64>,
}

const MEASURES: [Measure; 3] = [
    Measure { name: "Error", of: |frame| frame.steadiness.error, written: percent, most_medians: None },
    Measure { name: "Flicker", of: |frame| frame.steadiness.flicker, written: fine_percent, most_medians: None },
    Measure { name: "Time", of: |frame| Some(frame.shadow_ms), written: milliseconds, most_medians: Some(8.0) },
];

/// Where the frames lie across the strips.
#[derive(Clone, Copy)]
struct Axis {
    across: egui::Rangef,
    last_frame: u32,
}

impl Axis {
    fn place_of(self, frame: u32) -> f32 {
        egui::lerp(self.across, frame as f32 / self.last_frame as f32)
    }

    fn frame_at(self, place: f32) -> u32 {
        egui::remap_clamp(place, self.across, 0.0..=self.last_frame as f32).round() as u32
    }
}

pub fn show(ui: &mut Ui, tracks: &[ShownTrack], state: &State, actions: &mut Actions) {
    let whole = ui.available_rect_before_wrap().shrink2(vec2(4.0, 0.0));
    let (room, under) =
        whole.with_min_x(whole.left() + LABEL_WIDTH).split_top_bottom_at_y(whole.bottom() - AXIS_HEIGHT);
    let axis = Axis { across: room.x_range().shrink(2.0), last_frame: state.frame_count().max(2) - 1 };
    let (painter, visuals, font) = (ui.painter(), ui.visuals(), egui::FontId::proportional(11.0));

    for (row, measure) in MEASURES.iter().enumerate() {
        let height = room.height() / MEASURES.len() as f32;
        let strip = Rect::from_min_size(room.min + vec2(0.0, row as f32 * height), vec2(room.width(), height - 3.0));
        painter.rect_filled(strip, 2.0, visuals.text_edit_bg_color());
        let warm_up = strip.with_max_x(axis.place_of(Run::warm_up_of(state.frame_count())));
        painter.rect_filled(warm_up, 2.0, visuals.weak_text_color().gamma_multiply(0.2));
        let corner = pos2(whole.left(), strip.top());
        let name = painter.text(corner, Align2::LEFT_TOP, measure.name, font.clone(), visuals.strong_text_color());
        let Some(most) = tracks.iter().filter_map(|shown| top(&shown.track.frames, measure)).reduce(f64::max) else {
            continue;
        };
        if strip.height() > 2.0 * name.height() {
            let text = format!("to {}", (measure.written)(most));
            painter.text(name.left_bottom(), Align2::LEFT_TOP, text, font.clone(), visuals.weak_text_color());
        }
        for (shown, colour) in tracks.iter().zip(SIDE_COLOURS) {
            let ink = crate::widgets::colour(colour).gamma_multiply(if shown.is_stale { 0.35 } else { 1.0 });
            let points = line(&shown.track.frames, measure, axis, strip.shrink(2.0), most);
            ui.painter_at(strip).line(points, Stroke::new(1.3, ink));
        }
    }
    if under.width() > LEAST_WIDTH_FOR_ENDS {
        let end = format!("{:.1} s", f64::from(axis.last_frame) / FRAMES_EACH_SECOND);
        painter.text(under.left_center(), Align2::LEFT_CENTER, "0 s", font.clone(), visuals.weak_text_color());
        painter.text(under.right_center(), Align2::RIGHT_CENTER, end, font.clone(), visuals.weak_text_color());
    }
    let mark = |frame, colour: Color32| painter.vline(axis.place_of(frame), room.y_range(), Stroke::new(1.0, colour));
    if let Some(frame) = state.frame() {
        mark(frame, visuals.strong_text_color());
        painter.text(under.center(), Align2::CENTER_CENTER, frame_name(frame), font, visuals.text_color());
    }

    let response = ui.interact(room, egui::Id::unique("timeline"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The timeline"));
    let frame_under = |pointer: Pos2| axis.frame_at(pointer.x);
    if let Some(frame) = response.interact_pointer_pos().map(frame_under) {
        if response.clicked() || state.frame() != Some(frame) {
            actions.push(Action::GoToFrame(frame));
        }
    } else if let Some(frame) = response.hover_pos().map(frame_under) {
        mark(frame, visuals.weak_text_color());
        egui::Tooltip::for_widget(&response)
            .at_pointer()
            .show(|ui| ui.add(egui::Label::new(reading(tracks, frame, state.frame_count())).extend()));
    }
}

fn frame_name(frame: u32) -> String {
    format!("Frame {frame}, at {:.2} s", f64::from(frame) / FRAMES_EACH_SECOND)
}

/// The value at the top of a strip.
fn top(frames: &[FrameFigures], measure: &Measure) -> Option<f64> {
    let mut values: Vec<_> = frames.iter().filter_map(measure.of).collect();
    let (most, middle) = (values.iter().copied().reduce(f64::max)?, values.len() / 2);
    let median = *values.select_nth_unstable_by(middle, f64::total_cmp).1;
    Some(measure.most_medians.map_or(most, |medians| most.min(medians * median)))
}

/// Where several frames share a point of the screen, the worst stands for them, so that no pop is lost.
fn line(frames: &[FrameFigures], measure: &Measure, axis: Axis, strip: Rect, most: f64) -> Vec<Pos2> {
    let frames_each_point = (axis.last_frame as f32 / strip.width().max(1.0)).ceil().max(1.0) as usize;
    let point = |(first, frames): (usize, &[FrameFigures])| {
        let values = (first..).zip(frames).filter_map(|(index, frame)| Some((index, (measure.of)(frame)?)));
        let (index, worst) = values.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let share = (worst / most.max(f64::MIN_POSITIVE)).min(1.0) as f32;
        Some(pos2(axis.place_of(index as u32), strip.bottom() - share * strip.height()))
    };
    (0..).step_by(frames_each_point).zip(frames.chunks(frames_each_point)).filter_map(point).collect()
}

fn reading(tracks: &[ShownTrack], frame: u32, frame_count: u32) -> String {
    let of_side = |shown: &ShownTrack| {
        let figures = shown.track.frames.get(frame as usize).filter(|_| !shown.is_stale)?;
        let written = |measure: &Measure| {
            Some(format!("{} {}", measure.name.to_lowercase(), (measure.written)((measure.of)(figures)?)))
        };
        Some(format!("\n{}: {}", shown.caption, MEASURES.iter().filter_map(written).collect::<Vec<_>>().join(", ")))
    };
    let part = if frame < Run::warm_up_of(frame_count) { ": a warm-up, which is not in the totals" } else { "" };
    frame_name(frame) + part + &tracks.iter().filter_map(of_side).collect::<String>()
}
