//! Where the window's look departs from egui's.

use eframe::egui::{self, Color32};

pub fn apply(context: &egui::Context) {
    context.all_styles_mut(|style| {
        style.spacing.slider_width = 84.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        // The window is cleared to their colour, which a software adapter does far more quickly than it fills them.
        visuals.panel_fill = Color32::TRANSPARENT;
        visuals.slider_trailing_fill = true;
        // egui's greys, and its pure red on black, are too faint for a window that is mostly small text.
        let (text, warning, error) = match visuals.dark_mode {
            true => (180, Color32::from_rgb(240, 200, 80), Color32::from_rgb(255, 150, 130)),
            false => (50, Color32::from_rgb(140, 85, 0), Color32::from_rgb(180, 30, 20)),
        };
        // A white field would not show on a white panel.
        visuals.text_edit_bg_color = (!visuals.dark_mode).then(|| Color32::from_gray(232));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(text);
        (visuals.weak_text_alpha, visuals.warn_fg_color, visuals.error_fg_color) = (0.75, warning, error);
    });
}

pub fn background(visuals: &egui::Visuals) -> Color32 {
    egui::Theme::from_dark_mode(visuals.dark_mode).default_visuals().panel_fill
}
