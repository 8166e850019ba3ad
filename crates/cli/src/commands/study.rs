//! `compare`, `sweep` and `tune`.

use std::path::Path;

use shadowlab_lab::study::{Axis, Budget, Study, Trial};
use shadowlab_lab::units::{mebibytes, percent};
use shadowlab_lab::{Cause, Experiment, FileKind, Result, Score, Side, Time, Workbench, save_atomically};
use shadowlab_renderer::{Settings, Shot};

use super::to_json;
use crate::args::{Findings, Subject};
use crate::progress::with_bar;
use crate::{Outcome, say};

/// All that can refuse a call before the slow work.
async fn workbench(
    Subject { file, view }: &Subject,
    experiment: &mut Experiment,
    findings: &Findings,
    preset_out: Option<&Path>,
) -> Result<Workbench> {
    let bench = view.workbench(experiment).await?;
    let report = findings.report.as_deref().map(|path| (path, FileKind::Report));
    let outputs: Vec<_> = preset_out.map(|path| (path, FileKind::Preset)).into_iter().chain(report).collect();
    view.check_outputs(Some(file), experiment, bench.stage().scene(), &outputs)?;
    Ok(bench)
}

async fn traced<'a>(bench: &'a mut Workbench, experiment: &Experiment, findings: &Findings) -> Result<Study<'a>> {
    let mut study =
        with_bar("Tracing", async |progress| Study::new(bench, experiment, experiment.size(), progress).await).await?;
    study.frames = findings.frames.unwrap_or(study.frames);
    Ok(study)
}

async fn write_report(study: &mut Study<'_>, findings: &Findings, trials: &[Trial], notes: &[String]) -> Result<()> {
    if let Some(path) = &findings.report {
        save_atomically(path, study.report(trials, notes).await?.as_bytes())?;
        say::line(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

fn table(trials: &[Trial]) -> String {
    let width = trials.iter().map(|trial| trial.label.chars().count()).fold("  view 32".len(), usize::max);
    let row = |mark: char, label: &str, [error, dark, light, time, memory]: [String; 5], cause: &str| {
        format!("{mark} {label:width$}{error:>11}{dark:>11}{light:>11}{time:>20}{memory:>11}  {cause}\n")
    };
    let figures = |mark: char, label: &str, score: &Score, time: &Time, memory_bytes: u64| {
        let known = |value: f64| if score.is_empty() { "–".into() } else { percent(value) };
        let [error, dark, light] = [score.error, score.too_dark, score.too_light].map(known);
        let cause = if score.is_empty() { "nothing to score" } else { score.main_cause().map_or("", Cause::label) };
        row(mark, label, [error, dark, light, time.to_string(), mebibytes(memory_bytes)], cause)
    };
    let mut text = row(' ', "", ["error", "too dark", "too light", "time", "memory"].map(String::from), "main cause");
    for Trial { label, score, time, memory_bytes, pareto, views, .. } in trials {
        text += &figures(if *pareto { '*' } else { ' ' }, label, score, time, *memory_bytes);
        for (number, view) in (1..).zip(views).filter(|_| views.len() > 1) {
            text += &figures(' ', &format!("  view {number}"), &view.score, &view.time, view.memory_bytes);
        }
    }
    text + "* every row that is less wrong is also slower, by more than noise\n"
}

/// Why a trial fails a limit of error in one of its views.
fn over_limit(trial: &Trial, limit: f64) -> Option<String> {
    // A view with nothing in it to score must not pass for a perfect one.
    let (number, view) = (1..).zip(&trial.views).find(|(_, view)| view.score.error > limit || view.score.is_empty())?;
    let place = if trial.views.len() > 1 { format!(" in view {number}") } else { String::new() };
    Some(match view.score.is_empty() {
        true => format!("no surface{place} faces a light, so there is nothing to score"),
        false => format!("{} has an error of {:.3} %{place}, which is over {limit} %", trial.label, view.score.error),
    })
}

fn listed(trials: &[Trial], findings: &Findings) -> Result<String> {
    if findings.json { to_json(&trials) } else { Ok(table(trials)) }
}

/// The experiment that a comparison is of, and its named settings: each preset or, with only one, both of its sides.
pub fn rivals(experiments: Vec<(String, Experiment)>) -> (Experiment, Vec<(String, Settings)>) {
    let first = experiments[0].1.clone();
    let mut entrants: Vec<_> =
        experiments.into_iter().map(|(label, experiment)| (label, experiment.settings)).collect();
    if let Some(versus) = first.versus.as_ref().and_then(Side::settings).filter(|_| entrants.len() == 1) {
        entrants = vec![("A".into(), first.settings.clone()), ("B".into(), versus.clone())];
    }
    (first, entrants)
}

pub async fn compare(
    subject @ Subject { file, view }: &Subject,
    findings: &Findings,
    max_error: Option<f64>,
) -> Result<Outcome> {
    let (mut first, entrants) = rivals(view.experiments(Some(file))?);
    let mut bench = workbench(subject, &mut first, findings, None).await?;
    let mut study = traced(&mut bench, &first, findings).await?;
    let trials = with_bar("Comparing", async |progress| study.compare(&entrants, progress).await).await?;
    write_report(&mut study, findings, &trials, &[]).await?;
    let failure = max_error.and_then(|limit| trials.iter().find_map(|trial| over_limit(trial, limit)));
    Ok(Outcome { text: listed(&trials, findings)?, failure })
}

pub async fn sweep(subject @ Subject { file, view }: &Subject, axes: &[Axis], findings: &Findings) -> Result<String> {
    let mut experiment = view.experiment(Some(file))?;
    let mut bench = workbench(subject, &mut experiment, findings, None).await?;
    let combinations = Axis::combinations(axes, &experiment, &Shot::of(bench.stage().scene(), experiment.size()))?;
    let mut study = traced(&mut bench, &experiment, findings).await?;
    let trials = with_bar("Sweeping", async |progress| study.sweep(&combinations, progress).await).await?;
    write_report(&mut study, findings, &trials, &[]).await?;
    listed(&trials, findings)
}

pub async fn tune(
    subject @ Subject { file, view }: &Subject,
    budget: Budget,
    kept: Vec<String>,
    out: &Path,
    findings: &Findings,
) -> Result<Outcome> {
    let mut experiment = view.experiment(Some(file))?;
    let mut bench = workbench(subject, &mut experiment, findings, Some(out)).await?;
    let mut study = traced(&mut bench, &experiment, findings).await?;
    study.kept = kept;
    let tuned = with_bar("Tuning", async |progress| study.tune(budget, progress).await).await?;
    write_report(&mut study, findings, &tuned.both(), &tuned.summary()).await?;
    // A built-in preset's note is of settings that tuning has changed.
    let unnoted = Experiment { about: String::new(), ..experiment.with_settings(&tuned.after.settings) };
    let mut result = view.with_own_notes(Some(file), unnoted)?;
    tuned.keep_lights(&mut result);
    // A `--size` is often given only to save time.
    result.frame = view.replaced_preset(file, out)?.map_or(result.frame, |replaced| replaced.frame);
    result.save(out)?;
    let text = match findings.json {
        true => to_json(&tuned)?,
        false => format!("{}\n{}\nwrote {}\n", table(&tuned.both()), tuned.summary().join("\n"), out.display()),
    };
    Ok(Outcome {
        text,
        failure: (!tuned.within_budget).then(|| "the preset that was written is over the budget".into()),
    })
}
