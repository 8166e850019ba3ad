//! `render` and `bench`.

use std::path::Path;

use shadowlab_lab::units::{mebibytes, milliseconds};
use shadowlab_lab::{Experiment, FileKind, Result, Show, png_bytes, save_atomically};
use shadowlab_renderer::gpu::Clock;

use super::to_json;
use crate::args::Subject;
use crate::progress::with_bar;
use crate::say;

pub fn render(Subject { file, view }: &Subject, out: &Path, show: Show, light: usize) -> Result<String> {
    if light > 0 && matches!(show, Show::Lit | Show::Truth) {
        say::warning("--light has no effect on a picture that is lit by every light; choose another --show");
    }
    let entrants = view.experiments(Some(file))?;
    let mut first = entrants[0].1.clone();
    let mut bench = view.workbench(&mut first)?;
    view.check_outputs(Some(file), &first, bench.stage().scene(), &[(out, FileKind::Picture)])?;
    let mut seen = bench.look(&bench.shot(&first, first.size()))?;
    let mut pictures = Vec::new();
    for (label, Experiment { settings, .. }) in entrants {
        let experiment = Experiment { settings, ..first.clone() };
        let picture = with_bar("Tracing", |progress| bench.render_view(&mut seen, &experiment, show, light, progress))?;
        pictures.push((label, picture));
    }
    let picture =
        if pictures.len() == 1 { pictures.remove(0).1 } else { shadowlab_app::contact_sheet(&pictures).into() };
    save_atomically(out, &png_bytes(&picture)?)?;
    Ok(format!("wrote {}\n", out.display()))
}

pub fn bench(Subject { file, view }: &Subject, frames: u32, json: bool) -> Result<String> {
    let mut experiment = view.experiment(Some(file))?;
    let mut bench = view.workbench(&mut experiment)?;
    let shot = bench.shot(&experiment, experiment.size());
    let mut timing = with_bar("Timing", |progress| {
        bench.time(&shot, &experiment.settings, &experiment.staging.look, frames, progress)
    })?;
    timing.cached_shadow_ms = Some(bench.time_cached(&shot, &experiment.settings, frames.min(9))?);
    if timing.clock == Clock::Cpu {
        say::warning("this adapter gives no timestamps, so times are taken on the CPU");
    }
    if json {
        return to_json(&timing);
    }
    let totals = [
        ("frame", timing.frame_ms),
        ("shadows", timing.shadow_ms),
        ("shadows, cached", timing.cached_shadow_ms.unwrap_or_default()),
        ("CPU", timing.cpu_ms),
    ];
    let totals: String = totals.map(|(name, ms)| format!("{name:22}{:>10}\n", milliseconds(ms))).concat();
    let passes: String =
        timing.passes.iter().map(|(name, ms)| format!("  {name:20}{:>10}\n", milliseconds(*ms))).collect();
    let memory = mebibytes(timing.memory_bytes);
    Ok(format!(
        "{}, median of {} frames\n{totals}{:22}{memory:>10}\npasses\n{passes}",
        timing.adapter, timing.frames, "memory"
    ))
}
