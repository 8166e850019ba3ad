//! `compare`, `sweep` and `tune`.

use std::path::Path;

use shadowlab_lab::study::{Axis, Budget, Study, TableFormat, Trial};
use shadowlab_lab::{Error, Experiment, FileKind, Result, Side, Workbench, save_atomically};
use shadowlab_renderer::{Settings, Shot};

use super::draw::warn_of_clock;
use super::path::warn_of_frames;
use super::table::table;
use super::to_json;
use crate::args::{Findings, Subject};
use crate::gates::Gates;
use crate::progress::with_bar;
use crate::{Outcome, say};

/// It comes before the slow work.
fn check_outputs(
    Subject { file, view, .. }: &Subject,
    bench: &Workbench,
    experiment: &Experiment,
    findings: &Findings,
    preset_out: Option<&Path>,
) -> Result<()> {
    let report = findings.report.as_deref().map(|path| (path, FileKind::Report));
    let table = findings.table.as_deref().map(|path| Ok::<_, Error>((path, FileKind::Table(TableFormat::of(path)?))));
    let outputs: Vec<_> =
        [preset_out.map(|path| (path, FileKind::Preset)), report, table.transpose()?].into_iter().flatten().collect();
    view.check_outputs(Some(file), experiment, bench.stage().scene(), &outputs)
}

/// Of the subject's path if it has one, and otherwise of its views. `frames` is how many each time is the median of.
pub async fn study_of<'a>(
    bench: &'a mut Workbench,
    subject: &Subject,
    experiment: &Experiment,
    frames: Option<u32>,
) -> Result<Study<'a>> {
    if let Some(frames_each_second) = subject.along() {
        warn_of_frames(frames);
        return Study::along(bench, experiment, experiment.size(), frames_each_second);
    }
    let mut study =
        with_bar("Tracing", async |progress| Study::new(bench, experiment, experiment.size(), progress).await).await?;
    study.frames = frames.unwrap_or(study.frames);
    Ok(study)
}

async fn write_files(study: &mut Study<'_>, findings: &Findings, trials: &[Trial], notes: &[String]) -> Result<()> {
    if let Some(path) = &findings.table {
        save_atomically(path, TableFormat::of(path)?.written(trials).as_bytes())?;
        say::line(format_args!("wrote {}", path.display()));
    }
    if let Some(path) = &findings.report {
        save_atomically(path, study.report(trials, notes).await?.as_bytes())?;
        say::line(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

fn listed(trials: &[Trial], findings: &Findings) -> Result<String> {
    trials.iter().take(1).flat_map(|first| &first.motion).for_each(|motion| warn_of_clock(motion.clock));
    if findings.json { to_json(&trials) } else { Ok(table(trials)) }
}

/// The experiment that a comparison is of, and its named settings: each preset or, with only one, both of its sides.
fn rivals(experiments: Vec<(String, Experiment)>) -> (Experiment, Vec<(String, Settings)>) {
    let first = experiments[0].1.clone();
    let mut entrants: Vec<_> =
        experiments.into_iter().map(|(label, experiment)| (label, experiment.settings)).collect();
    if let Some(versus) = first.versus.as_ref().and_then(Side::settings).filter(|_| entrants.len() == 1) {
        entrants = vec![("A".into(), first.settings.clone()), ("B".into(), versus.clone())];
    }
    (first, entrants)
}

pub async fn compare(
    subject @ Subject { file, view, .. }: &Subject,
    findings: &Findings,
    gates: &Gates,
) -> Result<Outcome> {
    let mut experiments = view.experiments(Some(file))?;
    let mut bench = view.workbench_for_all(&mut experiments).await?;
    let (first, entrants) = rivals(experiments);
    let baseline = gates.read_baseline(entrants.iter().map(|(label, _)| label))?;
    check_outputs(subject, &bench, &first, findings, None)?;
    let mut study = study_of(&mut bench, subject, &first, findings.frames).await?;
    let trials = with_bar("Comparing", async |progress| study.compare(&entrants, progress).await).await?;
    write_files(&mut study, findings, &trials, &[]).await?;
    let failure = gates.failure(&trials, &baseline);
    Ok(Outcome { text: listed(&trials, findings)?, failure })
}

pub async fn sweep(
    subject @ Subject { file, view, .. }: &Subject,
    axes: &[Axis],
    findings: &Findings,
) -> Result<String> {
    let mut experiment = view.experiment(Some(file))?;
    if let Some(idle) = axes.iter().find(|axis| view.path.is_none() && experiment.acts_only_in_motion(&axis.path)) {
        return Err(Error::Request(format!("`{}` acts only in motion; sweep it along a --path", idle.path)));
    }
    let mut bench = view.workbench(&mut experiment).await?;
    check_outputs(subject, &bench, &experiment, findings, None)?;
    let combinations =
        Axis::combinations(axes, &experiment, &Shot::with_every_light(bench.stage().scene(), experiment.size()))?;
    let mut study = study_of(&mut bench, subject, &experiment, findings.frames).await?;
    let trials = with_bar("Sweeping", async |progress| study.sweep(&combinations, progress).await).await?;
    write_files(&mut study, findings, &trials, &[]).await?;
    listed(&trials, findings)
}

pub async fn tune(
    subject @ Subject { file, view, .. }: &Subject,
    budget: Budget,
    kept: Vec<String>,
    out: &Path,
    findings: &Findings,
) -> Result<Outcome> {
    let mut experiment = view.experiment(Some(file))?;
    let mut bench = view.workbench(&mut experiment).await?;
    check_outputs(subject, &bench, &experiment, findings, Some(out))?;
    let mut saved = experiment.clone();
    if let Err(cause) = view.keep_path(&mut saved) {
        say::warning(format!("it is tuned on the whole path, and saved without it: {cause}"));
        saved.remove_path(&experiment.route().to_string());
    }
    let mut study = study_of(&mut bench, subject, &experiment, findings.frames).await?;
    study.kept = kept;
    let tuned = with_bar("Tuning", async |progress| study.tune(budget, progress).await).await?;
    write_files(&mut study, findings, &tuned.both(), &tuned.summary()).await?;
    // A built-in preset's note is of settings that tuning has changed.
    let unnoted = Experiment { about: String::new(), ..saved.with_settings(&tuned.after.settings) };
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
