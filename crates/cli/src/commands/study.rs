//! `compare`, `sweep` and `tune`.

use std::path::Path;

use shadowlab_lab::study::{Axis, Budget, Study, Trial};
use shadowlab_lab::units::{mebibytes, milliseconds, percent};
use shadowlab_lab::{Experiment, FileKind, Result, Side, save_atomically};

use super::to_json;
use crate::args::{Findings, Subject};
use crate::progress::with_bar;
use crate::{Outcome, say};

fn studying<T>(
    Subject { file, view }: &Subject,
    experiment: &mut Experiment,
    findings: &Findings,
    preset_out: Option<&Path>,
    work: impl FnOnce(&mut Study) -> Result<T>,
) -> Result<T> {
    let mut bench = view.workbench(experiment)?;
    let report = findings.report.as_deref().map(|path| (path, FileKind::Report));
    let outputs: Vec<_> = preset_out.map(|path| (path, FileKind::Preset)).into_iter().chain(report).collect();
    view.check_outputs(Some(file), experiment, bench.stage().scene(), &outputs)?;
    let mut study = with_bar("Tracing", |progress| Study::new(&mut bench, experiment, experiment.size(), progress))?;
    study.frames = findings.frames;
    work(&mut study)
}

fn write_report(study: &mut Study, findings: &Findings, trials: &[Trial], notes: &[String]) -> Result<()> {
    if let Some(path) = &findings.report {
        save_atomically(path, study.report(trials, notes)?.as_bytes())?;
        say::line(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

fn table(trials: &[Trial]) -> String {
    let width = trials.iter().map(|trial| trial.label.chars().count()).max().unwrap_or(0);
    let row = |mark: char, label: &str, cells: [String; 5], cause: &str| {
        format!("{mark} {label:width$}{}  {cause}\n", cells.map(|cell| format!("{cell:>11}")).concat())
    };
    let rows = trials.iter().map(|Trial { label, score, shadow_ms, memory_bytes, pareto, .. }| {
        let [error, dark, light] = [score.error, score.too_dark, score.too_light].map(percent);
        let cells = [error, dark, light, milliseconds(*shadow_ms), mebibytes(*memory_bytes)];
        row(if *pareto { '*' } else { ' ' }, label, cells, score.main_cause().map_or("", |cause| cause.label()))
    });
    let head = row(' ', "", ["error", "too dark", "too light", "time", "memory"].map(String::from), "main cause");
    head + &rows.collect::<String>() + "* no other row is both quicker and less wrong\n"
}

fn listed(trials: &[Trial], findings: &Findings) -> Result<String> {
    if findings.json { to_json(&trials) } else { Ok(table(trials)) }
}

pub fn compare(
    subject @ Subject { file, view }: &Subject,
    findings: &Findings,
    max_error: Option<f64>,
) -> Result<Outcome> {
    let experiments = view.experiments(Some(file))?;
    let mut first = experiments[0].1.clone();
    let mut entrants: Vec<_> =
        experiments.into_iter().map(|(label, experiment)| (label, experiment.settings)).collect();
    if let Some(versus) = first.versus.as_ref().and_then(Side::settings).filter(|_| entrants.len() == 1) {
        entrants = vec![("A".into(), first.settings.clone()), ("B".into(), versus.clone())];
    }
    let trials = studying(subject, &mut first, findings, None, |study| {
        let trials = with_bar("Comparing", |progress| study.compare(&entrants, progress))?;
        write_report(study, findings, &trials, &[]).map(|()| trials)
    })?;
    let failure = max_error.and_then(|limit| {
        // A view with nothing in it to score must not pass for a perfect one.
        let failed = trials.iter().find(|trial| trial.score.error > limit || trial.score.scored_pixels == 0)?;
        Some(match failed.score.scored_pixels {
            0 => "no surface in this view faces the light, so there is nothing to score".into(),
            _ => format!("{} has an error of {:.3} %, which is over {limit} %", failed.label, failed.score.error),
        })
    });
    Ok(Outcome { text: listed(&trials, findings)?, failure })
}

pub fn sweep(subject @ Subject { file, view }: &Subject, axes: &[Axis], findings: &Findings) -> Result<String> {
    let mut experiment = view.experiment(Some(file))?;
    let combinations = Axis::combinations(axes, &experiment.settings)?;
    studying(subject, &mut experiment, findings, None, |study| {
        let trials = with_bar("Sweeping", |progress| study.sweep(&combinations, progress))?;
        write_report(study, findings, &trials, &[])?;
        listed(&trials, findings)
    })
}

pub fn tune(
    subject @ Subject { file, view }: &Subject,
    budget: Budget,
    kept: Vec<String>,
    out: &Path,
    findings: &Findings,
) -> Result<Outcome> {
    let mut experiment = view.experiment(Some(file))?;
    let tuned = studying(subject, &mut experiment, findings, Some(out), |study| {
        study.kept = kept;
        let tuned = with_bar("Tuning", |progress| study.tune(budget, progress))?;
        write_report(study, findings, &tuned.both(), &tuned.summary()).map(|()| tuned)
    })?;
    Experiment { settings: tuned.after.settings.clone(), about: String::new(), versus: None, ..experiment }
        .save(out)?;
    let text = match findings.json {
        true => to_json(&tuned)?,
        false => format!("{}\n{}\nwrote {}\n", table(&tuned.both()), tuned.summary().join("\n"), out.display()),
    };
    Ok(Outcome {
        text,
        failure: (!tuned.within_budget).then(|| "the preset that was written is over the budget".into()),
    })
}
