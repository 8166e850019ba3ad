//! `render`, `bench` and `compare` along a path.

use std::path::{Path, PathBuf};

use serde::Serialize;
use shadowlab_lab::path::{MotionPath, Run};
use shadowlab_lab::units::{mebibytes, milliseconds, percent};
use shadowlab_lab::{Error, Experiment, FileKind, Result, RunScore, Show, Workbench, png_bytes, save_atomically};
use shadowlab_scene::Disk;

use super::draw::warn_of_clock;
use super::to_json;
use crate::args::{Findings, PathArgs, Subject};
use crate::progress::with_bar;
use crate::{Outcome, say};

/// What `--path` names.
pub struct Chosen {
    way: Way,
    frames_each_second: f64,
}

enum Way {
    File(MotionPath),
    Named(String),
}

impl PathArgs {
    pub fn chosen(&self) -> Result<Option<Chosen>> {
        let Some(typed) = &self.path else { return Ok(None) };
        let way = if typed.is_file() || typed.extension().is_some() {
            let (path, warnings) = MotionPath::read_csv(&Disk, typed)?;
            warnings.iter().for_each(say::warning);
            Way::File(path)
        } else {
            Way::Named(typed.display().to_string())
        };
        Ok(Some(Chosen { way, frames_each_second: self.fps.unwrap_or(Run::USUAL_FRAMES_EACH_SECOND) }))
    }
}

impl Chosen {
    /// A built-in path is a setting, which others such as `motion.period` then go with.
    fn experiments(&self, Subject { file, view }: &Subject) -> Result<Vec<(String, Experiment)>> {
        match &self.way {
            Way::Named(_) => view.with_first_setting("motion.sun", "circle").experiments(Some(file)),
            Way::File(_) => view.experiments(Some(file)),
        }
    }

    fn only_experiment(&self, subject: &Subject) -> Result<Experiment> {
        let [(_, only)] = <[_; 1]>::try_from(self.experiments(subject)?)
            .map_err(|_| Error::Request("along a path, only `compare` takes more than one --preset".into()))?;
        Ok(only)
    }

    fn run(&self, bench: &Workbench, experiment: &Experiment) -> Result<Run> {
        let mut experiment = experiment.clone();
        match &self.way {
            Way::File(path) => {
                let mut path = path.clone();
                path.animation_from = experiment.staging.time;
                experiment.follow_path(path);
            }
            Way::Named(name) => experiment.choose(&experiment.route_named(name, bench.stage().scene())?),
        }
        Run::new(bench, &experiment, self.frames_each_second)
    }
}

/// The name of a frame's file, from a pattern with `%d` or `%04d` in it.
fn numbered(pattern: &Path, index: u32) -> Result<PathBuf> {
    let filled = || {
        let (before, rest) = pattern.file_name()?.to_str()?.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: u8 = if width.is_empty() { 0 } else { width.strip_prefix('0')?.parse().ok()? };
        Some(pattern.with_file_name(format!("{before}{index:0width$}{after}", width = usize::from(width))))
    };
    filled().ok_or_else(|| {
        Error::Request("along a path, --out needs a place for the frame's number, as in frames/%04d.png".into())
    })
}

pub async fn render(subject: &Subject, chosen: &Chosen, out: &Path, show: Show, light: usize) -> Result<String> {
    let mut experiment = chosen.only_experiment(subject)?;
    numbered(out, 0)?;
    let mut bench = subject.view.workbench(&mut experiment).await?;
    let mut run = chosen.run(&bench, &experiment)?;
    for index in 0..run.frame_count() {
        let file = numbered(out, index)?;
        if index == 0 || file.exists() {
            subject.view.check_outputs(
                Some(&subject.file),
                &experiment,
                bench.stage().scene(),
                &[(&file, FileKind::Picture)],
            )?;
        }
    }
    with_bar("Drawing", async |progress| -> Result<()> {
        while let Some(mut frame) = run.draw_next(&mut bench).await? {
            let progress = progress.step(frame.index as usize, run.frame_count() as usize);
            let look = &experiment.staging.look;
            let picture =
                bench.finished_picture(&mut frame.view, &mut frame.drawn, show, look, light, progress).await?;
            save_atomically(&numbered(out, frame.index)?, &png_bytes(&picture)?)?;
            progress.report(1.0)?;
        }
        Ok(())
    })
    .await?;
    Ok(format!("wrote {} frames to {}\n", run.frame_count(), out.display()))
}

fn warn_of_frames(frames: Option<u32>) {
    if frames.is_some() {
        say::warning("--frames has no effect along a path, where each frame is drawn once");
    }
}

pub async fn bench(subject: &Subject, chosen: &Chosen, frames: Option<u32>, json: bool) -> Result<String> {
    #[derive(Serialize)]
    struct Timed<T> {
        frames: u32,
        #[serde(flatten)]
        timing: T,
    }
    warn_of_frames(frames);
    let mut experiment = chosen.only_experiment(subject)?;
    let mut bench = subject.view.workbench(&mut experiment).await?;
    let run = chosen.run(&bench, &experiment)?;
    let frames = run.frame_count();
    let timing = with_bar("Timing", async |progress| bench.time_run(run, progress).await).await?;
    warn_of_clock(timing.clock);
    if json {
        return to_json(&Timed { frames, timing });
    }
    let (worst, memory) = (milliseconds(timing.worst_shadow_ms), mebibytes(timing.memory_bytes));
    Ok(format!(
        "{}, median of {frames} frames\nshadows {}, and {worst} at worst, in {memory}\n",
        timing.adapter, timing.shadows
    ))
}

#[derive(Serialize)]
struct Entrant {
    preset: String,
    #[serde(flatten)]
    score: RunScore,
}

pub async fn compare(
    subject: &Subject,
    chosen: &Chosen,
    findings: &Findings,
    max_error: Option<f64>,
) -> Result<Outcome> {
    if findings.report.is_some() {
        return Err(Error::Request("a report is of still views, and cannot be written along a path".into()));
    }
    warn_of_frames(findings.frames);
    let (mut first, rivals) = super::study::rivals(chosen.experiments(subject)?);
    let mut bench = subject.view.workbench(&mut first).await?;
    let mut entrants = Vec::new();
    for (preset, settings) in rivals {
        let run = chosen.run(&bench, &first.with_settings(&settings))?;
        let score = with_bar("Comparing", async |progress| bench.score_run(run, progress).await).await?;
        entrants.push(Entrant { preset, score });
    }
    warn_of_clock(entrants[0].score.timing.clock);
    let failure = entrants.iter().find_map(|Entrant { preset, score }| {
        let (error, limit) = score.steadiness.error.zip(max_error).filter(|(error, limit)| error > limit)?;
        Some(format!("{preset} has an error of {error:.3} % along the path, which is over {limit} %"))
    });
    Ok(Outcome { text: if findings.json { to_json(&entrants)? } else { table(&entrants) }, failure })
}

fn table(entrants: &[Entrant]) -> String {
    let width = entrants.iter().map(|entrant| entrant.preset.chars().count()).max().unwrap_or(0);
    let row = |label: &str, [error, flicker, pop, frame, time, worst, memory]: [String; 7]| {
        format!("{label:width$}{error:>11}{flicker:>11}{pop:>11}{frame:>10}{time:>20}{worst:>12}{memory:>11}\n")
    };
    let mut text = row("", ["error", "flicker", "pop", "in frame", "time", "worst time", "memory"].map(String::from));
    for Entrant { preset, score: RunScore { steadiness, pop, worst_frame, timing, .. } } in entrants {
        let error = steadiness.error.map_or("–".into(), percent);
        let [flicker, pop] =
            [steadiness.flicker, *pop].map(|share| share.map_or("–".into(), |share| format!("{share:.3} %")));
        let (frame, worst) =
            (worst_frame.map_or("–".into(), |frame| frame.to_string()), milliseconds(timing.worst_shadow_ms));
        text += &row(
            preset,
            [error, flicker, pop, frame, timing.shadows.to_string(), worst, mebibytes(timing.memory_bytes)],
        );
    }
    text
}
