//! The report's plots, as SVG.

use maud::{Markup, html};
use shadowlab_renderer::engines::rounded;

use super::Trial;
use crate::FrameFigures;
use crate::units::percent;

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 60.0;
/// A line has no more points than its plot has pixels.
const MOST_POINTS: usize = 670;
/// They stay apart for the colour-blind (Okabe and Ito, "Color Universal Design", 2008). The last takes the text's.
const COLOURS: [&str; 8] =
    ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2", "#f0e442", "currentColor"];

/// Ticks from zero to past a value, a round step apart.
fn ticks(largest: f64) -> Vec<f64> {
    let rough = largest.max(1e-6) / 5.0;
    let decade = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade >= rough).unwrap_or(10.0) * decade;
    (0..=(largest / step) as u32 + 1).map(|at| f64::from(at) * step).collect()
}

/// Two axes from zero.
struct Axes {
    across: Vec<f64>,
    up: Vec<f64>,
    height: f64,
}

impl Axes {
    fn holding(points: impl Iterator<Item = [f64; 2]>, height: f64) -> Self {
        let [across, up] = points.fold([0.0_f64; 2], |[x, y], point| [x.max(point[0]), y.max(point[1])]).map(ticks);
        Self { across, up, height }
    }

    fn x(&self, value: f64) -> f64 {
        MARGIN + value / self.across[self.across.len() - 1] * (WIDTH - 1.5 * MARGIN)
    }

    fn y(&self, value: f64) -> f64 {
        self.height - MARGIN - value / self.up[self.up.len() - 1] * (self.height - 1.3 * MARGIN)
    }

    fn line(&self, points: impl Iterator<Item = [f64; 2]>) -> String {
        points.map(|[x, y]| format!("{:.1},{:.1} ", self.x(x), self.y(y))).collect()
    }

    fn around(&self, [across, up]: [&str; 2], marks: Markup) -> Markup {
        let (left, bottom) = (self.x(0.0), self.y(0.0));
        html! {
            svg viewBox={ "0 0 " (WIDTH) " " (self.height) } role="img" aria-label={ (up) ", against: " (across) } {
                @for &x in &self.across {
                    line.grid x1=(self.x(x)) x2=(self.x(x)) y1=(bottom) y2=(0.3 * MARGIN) {}
                    text x=(self.x(x)) y=(bottom + 18.0) text-anchor="middle" { (rounded(x)) }
                }
                @for &y in &self.up {
                    line.grid x1=(left) x2=(WIDTH - 0.5 * MARGIN) y1=(self.y(y)) y2=(self.y(y)) {}
                    text x=(left - 8.0) y=(self.y(y) + 4.0) text-anchor="end" { (rounded(y)) }
                }
                text x=(WIDTH / 2.0) y=(self.height - 16.0) text-anchor="middle" { (across) }
                text transform={ "translate(16 " (bottom / 2.0 + 10.0) ") rotate(-90)" } text-anchor="middle" { (up) }
                (marks)
            }
        }
    }
}

/// Each point bears the number of its row in the table.
pub(super) fn against_time(trials: &[Trial]) -> Markup {
    let point = |trial: &Trial| [trial.time.ms, trial.demerit()];
    let axes = Axes::holding(trials.iter().map(point), 400.0);
    let mut front: Vec<_> = trials.iter().filter(|trial| trial.pareto).map(point).collect();
    front.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let marks = html! {
        polyline.front points=(axes.line(front.into_iter())) {}
        @for (row, trial @ Trial { time, .. }) in (1..).zip(trials) {
            @let (x, y) = (axes.x(time.ms), axes.y(trial.demerit()));
            line.spread x1=(axes.x((time.ms - time.spread).max(0.0))) x2=(axes.x(time.ms + time.spread)) y1=(y) y2=(y) {}
            circle.best[trial.pareto] cx=(x) cy=(y) r="5" {
                title { (trial.label) ": " (percent(trial.demerit())) " in " (time) }
            }
            @if trial.pareto || trials.len() <= 20 { text x=(x + 8.0) y=(y - 6.0) { (row) } }
        }
    };
    if trials.iter().any(|trial| trial.motion.is_some()) {
        let up = format!("Error + {} × flicker, %", Trial::WEIGHT_OF_FLICKER);
        return axes.around(["Time of the shadows' passes, ms", &up], marks);
    }
    axes.around(["Time that shadows add to a frame, ms", "Error, %"], marks)
}

/// Where several frames fall on one pixel it has the worst of them, so that no pop is lost.
fn worst_points(frames: &[FrameFigures], figure: fn(&FrameFigures) -> Option<f64>) -> Vec<[f64; 2]> {
    let worst = |frames: &[FrameFigures]| {
        frames.iter().filter_map(|frame| Some([frame.time, figure(frame)?])).max_by(|a, b| a[1].total_cmp(&b[1]))
    };
    frames.chunks(frames.len().div_ceil(MOST_POINTS).max(1)).filter_map(worst).collect()
}

/// Flicker, error and time in each frame, with a line for each of some rows of the table.
pub(super) fn over_time(trials: &[(usize, &Trial)]) -> Markup {
    let plot = |up: &str, figure: fn(&FrameFigures) -> Option<f64>| {
        let motions = trials.iter().filter_map(|(_, trial)| trial.motion.as_ref());
        let lines: Vec<_> = motions.map(|motion| worst_points(&motion.frames, figure)).collect();
        let axes = Axes::holding(lines.iter().flatten().copied(), 240.0);
        let marks = html! {
            @for (line, colour) in lines.into_iter().zip(COLOURS) {
                polyline.figure stroke=(colour) points=(axes.line(line.into_iter())) {}
            }
        };
        axes.around(["Along the path, s", up], marks)
    };
    html! {
        p.legend {
            @for ((row, trial), colour) in trials.iter().zip(COLOURS) {
                span { span.swatch style={ "background:" (colour) } {} (row) ". " (trial.label) } " "
            }
        }
        (plot("Flicker, %", |frame| frame.steadiness.flicker))
        (plot("Error, %", |frame| frame.steadiness.error))
        (plot("Shadows, ms", |frame| Some(frame.shadow_ms)))
    }
}
