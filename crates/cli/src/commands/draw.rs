//! `render` and `bench`.

use std::path::Path;

use shadowlab_lab::units::{mebibytes, milliseconds};
use shadowlab_lab::{Experiment, FileKind, Result, Show, png_bytes, save_atomically};
use shadowlab_renderer::gpu::Clock;

use super::to_json;
use crate::args::Subject;
use crate::progress::with_bar;
use crate::say;

pub fn warn_of_light(show: Show, light: Option<&str>) {
    if light.is_some_and(|light| light != "1") && matches!(show, Show::Lit | Show::Truth) {
        say::warning("--light has no effect on a picture that is lit by every light; choose another --show");
    }
}

pub fn warn_of_clock(clock: Clock) {
    if clock == Clock::Cpu {
        say::warning("this adapter gives no timestamps, so times are taken on the CPU");
    }
}

pub async fn render(
    Subject { file, view, .. }: &Subject,
    out: &Path,
    show: Show,
    light: Option<&str>,
) -> Result<String> {
    let mut entrants = view.experiments(Some(file))?;
    let mut bench = view.workbench_for_all(&mut entrants).await?;
    let first = entrants[0].1.clone();
    let light = light.map_or(Ok(0), |light| bench.light_called(&first, light))?;
    view.check_outputs(Some(file), &first, bench.stage().scene(), &[(out, FileKind::Picture)])?;
    let mut seen = bench.look(&bench.shot(&first, first.size())).await?;
    let mut pictures = Vec::new();
    for (label, Experiment { settings, .. }) in entrants {
        let experiment = Experiment { settings, ..first.clone() };
        let picture = with_bar("Tracing", async |progress| {
            bench.render_view(&mut seen, &experiment, show, light, progress).await
        })
        .await?;
        pictures.push((label, picture));
    }
    let picture =
        if pictures.len() == 1 { pictures.remove(0).1 } else { shadowlab_app::contact_sheet(&pictures).into() };
    save_atomically(out, &png_bytes(&picture)?)?;
    Ok(format!("wrote {}\n", out.display()))
}

pub async fn bench(Subject { file, view, .. }: &Subject, frames: u32, json: bool) -> Result<String> {
    let mut experiment = view.experiment(Some(file))?;
    let mut bench = view.workbench(&mut experiment).await?;
    let shot = bench.shot(&experiment, experiment.size());
    let mut timing = with_bar("Timing", async |progress| {
        bench.time(&shot, &experiment.settings, &experiment.staging.look, frames, progress).await
    })
    .await?;
    let (cached_ms, cached_bytes) = bench.time_cached(&shot, &experiment.settings, frames.min(9)).await?;
    (timing.cached_shadow_ms, timing.cached_memory_bytes) = (Some(cached_ms), Some(cached_bytes));
    warn_of_clock(timing.clock);
    if json {
        return to_json(&timing);
    }
    let totals = [
        ("frame", milliseconds(timing.frame_ms)),
        ("shadows", timing.shadows.to_string()),
        ("shadows, cached", milliseconds(cached_ms)),
        ("CPU", milliseconds(timing.cpu_ms)),
        ("memory", mebibytes(timing.memory_bytes)),
        ("memory, cached", mebibytes(cached_bytes)),
    ];
    let totals: String = totals.map(|(name, figure)| format!("{name:22}{figure:>18}\n")).concat();
    let passes: String =
        timing.passes.iter().map(|(name, ms)| format!("  {name:20}{:>18}\n", milliseconds(*ms))).collect();
    Ok(format!("{}, median of {} frames\n{totals}passes of the frame\n{passes}", timing.adapter, timing.frames))
}
