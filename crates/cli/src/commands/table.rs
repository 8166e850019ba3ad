//! Trials as a table of text.

use shadowlab_lab::study::Trial;
use shadowlab_lab::units::{fine_percent_if, mebibytes, milliseconds, percent};
use shadowlab_lab::{Cause, Score, Time};

const FRONT: &str = "* every row that is less wrong is also slower, by more than noise";
const WEIGHTS: &str = "each light counts by what it adds to the picture; in the plain error, all count alike\n";

pub fn table(trials: &[Trial]) -> String {
    let is_along = trials.iter().any(|trial| trial.motion.is_some());
    let mut text = if is_along { along_a_path(trials) } else { in_views(trials) };
    if has_several_lights(trials) {
        text += WEIGHTS;
    }
    if trials.iter().any(|trial| trial.score.remark_on_causes().is_some()) {
        text += "causes are looked for only in the lights that hold most error\n";
    }
    text
}

fn has_several_lights(trials: &[Trial]) -> bool {
    trials.iter().any(|trial| trial.score.plain.is_some())
}

/// The column of the plain error, which one light has no need of.
fn plain_cell(trials: &[Trial], text: &str) -> String {
    if has_several_lights(trials) { format!("{text:>11}") } else { String::new() }
}

fn mark(trial: &Trial) -> char {
    if trial.pareto { '*' } else { ' ' }
}

fn in_views(trials: &[Trial]) -> String {
    let width = trials.iter().map(|trial| trial.label.chars().count()).fold("  view 32".len(), usize::max);
    let row = |mark: char, label: &str, [error, plain, dark, light, time, memory]: [String; 6], cause: &str| {
        let plain = plain_cell(trials, &plain);
        format!("{mark} {label:width$}{error:>11}{plain}{dark:>11}{light:>11}{time:>20}{memory:>11}  {cause}\n")
    };
    let figures = |mark: char, label: &str, score: &Score, time: &Time, memory_bytes: u64| {
        let known = |value: f64| if score.is_empty() { "–".into() } else { percent(value) };
        let [error, plain, dark, light] =
            [score.error, score.unweighted().error, score.too_dark, score.too_light].map(known);
        let cause = if score.is_empty() { "nothing to score" } else { score.main_cause().map_or("", Cause::label) };
        row(mark, label, [error, plain, dark, light, time.to_string(), mebibytes(memory_bytes)], cause)
    };
    let mut text =
        row(' ', "", ["error", "plain", "too dark", "too light", "time", "memory"].map(String::from), "main cause");
    for trial @ Trial { label, score, time, memory_bytes, views, .. } in trials {
        text += &figures(mark(trial), label, score, time, *memory_bytes);
        for (number, view) in (1..).zip(views).filter(|_| views.len() > 1) {
            text += &figures(' ', &format!("  view {number}"), &view.score, &view.time, view.memory_bytes);
        }
    }
    format!("{text}{FRONT}\n")
}

fn along_a_path(trials: &[Trial]) -> String {
    let width = trials.iter().map(|trial| trial.label.chars().count()).max().unwrap_or(0);
    let row = |mark: char, label: &str, [error, plain, flicker, pop, frame, time, worst, kept, memory]: [String; 9]| {
        let plain = plain_cell(trials, &plain);
        format!(
            "{mark} {label:width$}{error:>11}{plain}{flicker:>11}{pop:>11}{frame:>10}{time:>20}{worst:>12}{kept:>11}{memory:>11}\n"
        )
    };
    let mut text = row(
        ' ',
        "",
        ["error", "plain", "flicker", "pop", "in frame", "time", "worst time", "maps kept", "memory"].map(String::from),
    );
    for (trial, motion) in trials.iter().filter_map(|trial| Some((trial, trial.motion.as_ref()?))) {
        let figures = [
            percent(trial.score.error),
            percent(trial.score.unweighted().error),
            fine_percent_if(motion.flicker),
            fine_percent_if(motion.pop),
            motion.worst_frame.map_or("–".into(), |frame| frame.to_string()),
            trial.time.to_string(),
            milliseconds(motion.worst_shadow_ms),
            format!("{:.0} %", 100.0 * motion.kept_share),
            mebibytes(trial.memory_bytes),
        ];
        text += &row(mark(trial), &trial.label, figures);
    }
    format!("{text}{FRONT}; flicker counts {} times as much as error\n", Trial::WEIGHT_OF_FLICKER)
}
