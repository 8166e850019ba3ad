//! The report's plot of error against time, as SVG.

use maud::{Markup, html};

use super::Trial;
use crate::units::percent;

const SIZE: [f64; 2] = [760.0, 400.0];
const MARGIN: f64 = 60.0;

/// Ticks from zero to past a value, a round step apart.
fn ticks(largest: f64) -> Vec<f64> {
    let rough = largest.max(1e-6) / 5.0;
    let decade = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade >= rough).unwrap_or(10.0) * decade;
    (0..=(largest / step) as u32 + 1).map(|at| f64::from(at) * step).collect()
}

/// Each point bears the number of its row in the table.
pub(super) fn plot(trials: &[Trial]) -> Markup {
    let largest = |of: fn(&Trial) -> f64| trials.iter().map(of).fold(0.0, f64::max);
    let (times, errors) = (ticks(largest(|trial| trial.time.ms)), ticks(largest(|trial| trial.score.error)));
    let x = |ms: f64| MARGIN + ms / times[times.len() - 1] * (SIZE[0] - 1.5 * MARGIN);
    let y = |error: f64| SIZE[1] - MARGIN - error / errors[errors.len() - 1] * (SIZE[1] - 1.3 * MARGIN);
    let mut front: Vec<_> = trials.iter().filter(|trial| trial.pareto).collect();
    front.sort_by(|a, b| a.time.ms.total_cmp(&b.time.ms));
    let front: String =
        front.iter().map(|trial| format!("{:.1},{:.1} ", x(trial.time.ms), y(trial.score.error))).collect();
    html! {
        svg viewBox={ "0 0 " (SIZE[0]) " " (SIZE[1]) } role="img" aria-label="Error against time" {
            @for &ms in &times {
                line.grid x1=(x(ms)) x2=(x(ms)) y1=(y(0.0)) y2=(0.3 * MARGIN) {}
                text x=(x(ms)) y=(y(0.0) + 18.0) text-anchor="middle" { (shadowlab_renderer::engines::rounded(ms)) }
            }
            @for &error in &errors {
                line.grid x1=(x(0.0)) x2=(SIZE[0] - 0.5 * MARGIN) y1=(y(error)) y2=(y(error)) {}
                text x=(x(0.0) - 8.0) y=(y(error) + 4.0) text-anchor="end" { (shadowlab_renderer::engines::rounded(error)) }
            }
            text x=(SIZE[0] / 2.0) y=(SIZE[1] - 16.0) text-anchor="middle" { "Time that shadows add to a frame, ms" }
            text transform={ "translate(16 " (SIZE[1] / 2.0) ") rotate(-90)" } text-anchor="middle" { "Error, %" }
            polyline.front points=(front) {}
            @for (row, trial) in (1..).zip(trials) {
                @let (left, right) = (x((trial.time.ms - trial.time.spread).max(0.0)), x(trial.time.ms + trial.time.spread));
                line.spread x1=(left) x2=(right) y1=(y(trial.score.error)) y2=(y(trial.score.error)) {}
                circle.best[trial.pareto] cx=(x(trial.time.ms)) cy=(y(trial.score.error)) r="5" {
                    title { (trial.label) ": " (percent(trial.score.error)) " in " (trial.time) }
                }
                @if trial.pareto || trials.len() <= 20 {
                    text x=(x(trial.time.ms) + 8.0) y=(y(trial.score.error) - 6.0) { (row) }
                }
            }
        }
    }
}
