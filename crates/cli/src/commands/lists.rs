//! The commands that only describe things.

use std::path::Path;

use shadowlab_lab::{BuiltInPreset, Experiment, LESSONS, PRESETS, Result};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::{BUILT_IN, FileCounts};

use super::to_json;
use crate::view::load_scene;

pub fn info(file: &Path, json: bool) -> Result<String> {
    let scene = load_scene(&Experiment::opening(file)?)?;
    let (bounds, FileCounts { lights, cameras, animations }) = (scene.bounds(), scene.counts);
    let facts = serde_json::json!({
        "triangles": scene.triangle_count(),
        "instances": scene.instances.len(),
        "bounds": [bounds.min, bounds.max],
        "lights": lights,
        "cameras": cameras,
        "animations": animations,
        "warnings": scene.warnings,
    });
    if json {
        return to_json(&facts);
    }
    let line = |(name, value): (&String, &serde_json::Value)| match name.as_str() {
        "bounds" => format!("{name:12}{:.3} to {:.3}\n", bounds.min, bounds.max),
        "warnings" => format!("{name:12}{}\n", scene.warnings.len()),
        _ => format!("{name:12}{value}\n"),
    };
    Ok(facts.as_object().into_iter().flatten().map(line).collect())
}

pub fn presets() -> Result<String> {
    let line = |preset: &BuiltInPreset| Ok(format!("{:16}{}\n", preset.name, Experiment::built_in(preset)?.about));
    let lessons: String = LESSONS.iter().map(|lesson| format!("{:24}{}\n", lesson.name, lesson.title)).collect();
    Ok(PRESETS.iter().map(line).collect::<Result<String>>()?
        + "\nLessons, which have a scene and two sides:\n"
        + &lessons)
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut <crate::args::Args as clap::CommandFactory>::command(),
        "shadowlab",
        &mut script,
    );
    String::from_utf8_lossy(&script).into()
}

pub fn scenes() -> String {
    BUILT_IN.iter().map(|scene| format!("{:12}{}\n", scene.name, scene.about)).collect()
}

pub fn adapters() -> Result<String> {
    let all = shadowlab_renderer::gpu::adapters();
    if all.is_empty() {
        return Err(shadowlab_renderer::Error::NoAdapter.into());
    }
    Ok(all
        .iter()
        .map(|adapter| format!("{}, {:?}\n", Gpu::describe(adapter), adapter.get_info().device_type))
        .collect())
}
