//! The Inspector tab: one pixel's numbers, a cross-section of the map under it, and why it is wrong.

use eframe::egui::{self, Color32, Ui};
use egui_plot::{Legend, Line, LineStyle, Plot, Points};
use shadowlab_lab::session::State;
use shadowlab_lab::units::length;
use shadowlab_lab::{Inspection, SectionPoint, Standing};

use super::objects::ObjectList;
use crate::actions::Actions;
use crate::layout;
use crate::pictures::{BLOCKED_TAP, LIT_TAP, effort_name, layer_name};

pub fn show(ui: &mut Ui, objects: &mut ObjectList, state: &State, actions: &mut Actions) {
    let Some((output, pixel)) = state.output().and_then(|output| Some((output, output.pinned.as_ref()?))) else {
        ui.label("Click a pixel of the scene to see how its shadow was worked out.");
        return;
    };
    let [mut left, mut right] = layout::split(ui, 0.52);
    layout::scrolling(&mut left, |ui| {
        let whose = match output.request.shot.lights.len() {
            1 => String::new(),
            _ => format!("{}. ", output.request.light_name()),
        };
        ui.add(egui::Label::new(egui::RichText::new(whose + &pixel.verdict).strong()).selectable(true));
        if !output.also_wrong.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(ui.visuals().warn_fg_color, "Another light is wrong here:");
                for &light in &output.also_wrong {
                    let name = output.request.shot.lights[light].name;
                    if ui.small_button(format!("Inspect {name}")).clicked() {
                        actions.push(state.examining(name));
                    }
                }
            });
        }
        if matches!(pixel.standing, Standing::InMap | Standing::OutsideMap) {
            ui.add_space(2.0);
            numbers(ui, pixel, &layer_name(output, pixel.layer));
        }
        objects.show_picked(ui, state, actions);
    });
    if let Some(middle) = pixel.middle() {
        section(&mut right, pixel, middle);
    }
}

fn numbers(ui: &mut Ui, pixel: &Inspection, layer: &str) {
    let lit = |visibility: f32| format!("{:.0} % lit", 100.0 * visibility);
    let passed = pixel.taps.iter().filter(|tap| tap.lit > 0.5).count();
    let mut cells = vec![
        (if pixel.rays.is_some() { "It is drawn" } else { "The map says" }, lit(pixel.visibility)),
        ("The truth is", pixel.truth.map_or("…".into(), |truth| lit(truth.visibility))),
    ];
    if let Some((effort, gap)) = pixel.rays {
        let caster = if gap > 0.0 { format!("{} away", length(gap.into())) } else { "none found".into() };
        cells.extend([("Rays", effort_name(effort).into()), ("Caster", caster)]);
    }
    let of_map = [
        (layer, format!("texel {:.1}, {:.1}", pixel.texel.x, pixel.texel.y)),
        ("Texel, N·L", format!("{}, {:.2}", length(pixel.texel_size.into()), pixel.cosine)),
        ("Receiver's depth", format!("{:.5}", pixel.receiver_depth)),
        ("Stored depth", format!("{:.5}", pixel.stored_depth)),
        ("Bias", length(pixel.bias.into())),
        ("Texels that pass", format!("{passed} of {}", pixel.taps.len())),
    ];
    cells.extend(of_map.into_iter().filter(|_| pixel.standing == Standing::InMap));
    egui::Grid::new("numbers").spacing([12.0, 1.0]).min_row_height(15.0).show(ui, |ui| {
        for pair in cells.chunks(2) {
            for (name, value) in pair {
                ui.weak(*name);
                ui.label(value);
            }
            ui.end_row();
        }
    });
}

fn section(ui: &mut Ui, pixel: &Inspection, middle: &SectionPoint) {
    let points: Vec<_> = pixel.section.iter().filter(|point| point.offset.abs() <= pixel.reach() + 3.0).collect();
    // A far caster would flatten all else, so heights are held to a band round the receiver.
    let band =
        points.iter().map(|point| point.surface.abs().max(point.limit.abs())).fold(2.0 * pixel.texel_size, f32::max)
            * 1.5;
    let at = |offset: f32, metres: f32| [f64::from(offset), f64::from(metres.clamp(-band, band))];
    let line = |height: fn(&SectionPoint) -> f32| {
        points.iter().map(|point| at(point.offset, height(point))).collect::<Vec<_>>()
    };
    let steps: Vec<_> =
        points.iter().flat_map(|point| [-0.5, 0.5].map(|half| at(point.offset + half, point.stored))).collect();
    let texels = |blocks: bool| -> Vec<_> {
        points
            .iter()
            .filter(|point| (point.stored > point.limit) == blocks)
            .map(|point| at(point.offset, point.stored))
            .collect()
    };
    let corner = if points.first().is_some_and(|first| first.surface < middle.surface) {
        egui_plot::Corner::RightBottom
    } else {
        egui_plot::Corner::LeftBottom
    };
    let plot =
        Plot::new("section").legend(Legend::default().position(corner).text_style(egui::TextStyle::Small)).reset();
    let plot = plot
        .x_axis_label("Texels from the pixel")
        .y_axis_label("Towards the light")
        .y_axis_formatter(|mark, _| length(mark.value));
    let ink = ui.visuals().strong_text_color();
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).show(ui, |plot| {
        plot.line(Line::new("Stored depth", steps).color(Color32::GRAY).width(1.5).allow_band(false));
        plot.line(Line::new("Surface", line(|point| point.surface)).color(ink));
        plot.line(
            Line::new("Receiver + bias", line(|point| point.limit))
                .color(Color32::from_rgb(0, 178, 130))
                .style(LineStyle::dashed_dense())
                .width(2.0),
        );
        plot.points(Points::new("Passes", texels(false)).color(LIT_TAP).radius(3.0));
        plot.points(Points::new("Shadows it", texels(true)).color(BLOCKED_TAP).radius(3.5));
    });
}
