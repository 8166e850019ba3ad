//! `render` and `bench` along a path.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use shadowlab_lab::path::Run;
use shadowlab_lab::units::{mebibytes, milliseconds};
use shadowlab_lab::{Error, FileKind, FilmFormat, NewFile, Result, Show, Workbench, png_bytes, save_atomically};

use super::draw::warn_of_clock;
use super::to_json;
use crate::args::Subject;
use crate::progress::with_bar;
use crate::say;

async fn prepared(Subject { file, view, .. }: &Subject, frames_each_second: f64) -> Result<(Workbench, Run)> {
    let [(_, mut experiment)] = <[_; 1]>::try_from(view.experiments(Some(file))?)
        .map_err(|_| Error::Request("along a path, only `compare` takes more than one --preset".into()))?;
    let bench = view.workbench(&mut experiment).await?;
    let run = Run::new(&bench, &experiment, frames_each_second)?;
    Ok((bench, run))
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
        Error::Request(
            "along a path, --out is X.gif, X.apng, or has a place for the frame's number, as in frames/%04d.png".into(),
        )
    })
}

pub async fn render(
    subject: &Subject,
    frames_each_second: f64,
    out: &Path,
    show: Show,
    light: Option<&str>,
) -> Result<String> {
    let format = FilmFormat::of(out).filter(|_| numbered(out, 0).is_err());
    if format.is_none() {
        numbered(out, 0)?;
    }
    let (mut bench, run) = prepared(subject, frames_each_second).await?;
    let light = light.map_or(Ok(0), |light| bench.light_called(run.experiment(), light))?;
    let check = |file: &Path, kind| {
        subject.view.check_outputs(Some(&subject.file), run.experiment(), bench.stage().scene(), &[(file, kind)])
    };
    let wrote = format!("wrote {} frames to {}\n", run.frame_count(), out.display());
    let Some(format) = format else {
        for index in 0..run.frame_count() {
            let file = numbered(out, index)?;
            if index == 0 || file.exists() {
                check(&file, FileKind::Picture)?;
            }
        }
        let save = |index, picture| save_atomically(&numbered(out, index)?, &png_bytes(&picture)?);
        with_bar("Drawing", async |progress| bench.render_run(run, show, light, progress, save).await).await?;
        return Ok(wrote);
    };
    check(out, FileKind::Film(format))?;
    let played = format.frames_each_second(frames_each_second);
    if played < frames_each_second {
        say::warning(format!(
            "a GIF plays {played} frames a second at most, so it is slowed; --fps {played} keeps time"
        ));
    }
    let file = NewFile::create(out)?;
    let mut writer = BufWriter::new(file.writer());
    with_bar("Drawing", async |progress| bench.film(run, show, light, format, &mut writer, progress).await).await?;
    writer.flush().map_err(|cause| Error::file(out, cause))?;
    drop(writer);
    file.finish().map(|()| wrote)
}

pub fn warn_of_frames(frames: Option<u32>) {
    if frames.is_some() {
        say::warning("--frames has no effect along a path, where each frame is drawn once");
    }
}

pub async fn bench(subject: &Subject, frames_each_second: f64, frames: Option<u32>, json: bool) -> Result<String> {
    #[derive(Serialize)]
    struct Timed<T> {
        frames: u32,
        #[serde(flatten)]
        timing: T,
    }
    warn_of_frames(frames);
    let (mut bench, run) = prepared(subject, frames_each_second).await?;
    let frames = run.frame_count();
    let timing = with_bar("Timing", async |progress| bench.time_run(run, progress).await).await?;
    warn_of_clock(timing.clock);
    if json {
        return to_json(&Timed { frames, timing });
    }
    let [mean, worst] = [timing.mean_shadow_ms, timing.worst_shadow_ms].map(milliseconds);
    Ok(format!(
        "{}, median of {frames} frames\nshadows {}, {mean} on average and {worst} at worst, in {}\n{:.0} % of the maps were kept from the frame before\n",
        timing.adapter,
        timing.shadows,
        mebibytes(timing.memory_bytes),
        100.0 * timing.kept_share
    ))
}
