//! What each command does.

mod advise;
mod draw;
mod export;
mod lights;
mod lists;
mod path;
mod score;
mod study;
mod table;

use std::path::Path;

use shadowlab_app::Launch;
use shadowlab_app::desktop::{self, Drawing, Sharing};
use shadowlab_lab::session::Aim;
use shadowlab_lab::study::{Budget, Goal};
use shadowlab_lab::units::BYTES_IN_MIB;
use shadowlab_lab::{Error, Experiment, FileKind, LESSONS, Link, Result};
use shadowlab_scene::BUILT_IN;
use shadowlab_settings::suggestion;

use crate::Outcome;
use crate::args::{Args, Command};
use crate::view::{ViewArgs, load_scene};

pub async fn run(args: Args) -> Result<Outcome> {
    let Some(command) = args.command else { return window(args.file.as_deref(), args.view, args.device) };
    Ok(match command {
        Command::Render { subject, out, show, light } => {
            let light = light.as_deref();
            draw::warn_of_light(show, light);
            match subject.along() {
                Some(rate) => path::render(&subject, rate, &out, show, light).await?.into(),
                None => draw::render(&subject, &out, show, light).await?.into(),
            }
        }
        Command::Bench { subject, frames, json } => match subject.along() {
            Some(rate) => path::bench(&subject, rate, frames, json).await?.into(),
            None => draw::bench(&subject, frames.unwrap_or(30), json).await?.into(),
        },
        Command::Compare { subject, findings, gates } => study::compare(&subject, &findings, &gates).await?,
        Command::Score { subject, image, light, json } => {
            score::score(&subject, &image, light.as_deref(), json).await?.into()
        }
        Command::Lights { subject, sort, json } => lights::lights(&subject, sort, json).await?.into(),
        Command::Advise { subject, json } => advise::advise(&subject, json).await?.into(),
        Command::Sweep { subject, over, findings } => study::sweep(&subject, &over, &findings).await?.into(),
        Command::Tune { subject, budget_ms, budget_mib, quickest, any, keep, out, findings } => {
            let bytes = budget_mib.map(|mib| (mib * BYTES_IN_MIB) as u64);
            let goal = if quickest { Goal::LeastTime } else { Goal::LeastError };
            study::tune(&subject, Budget { goal, ms: budget_ms, bytes, any_filter: any }, keep, &out, &findings).await?
        }
        Command::Save { file, view, out } => save(file.as_deref(), &view, &out)?.into(),
        Command::Info { file, json } => lists::info(&file, json)?.into(),
        Command::Export { file, set } => export::export(&file, &set)?.into(),
        Command::Presets => lists::presets()?.into(),
        Command::Scenes => lists::scenes().into(),
        Command::Adapters => lists::adapters()?.into(),
        Command::Completions { shell } => lists::completions(shell).into(),
        Command::Settings => shadowlab_lab::settings_reference().into(),
    })
}

fn window(file: Option<&Path>, view: ViewArgs, sharing: Option<Sharing>) -> Result<Outcome> {
    let drawing = Drawing { adapter: view.adapter.clone(), sharing };
    let launch = match file.filter(|file| Link::is_meant_by(file)) {
        Some(link) => linked(&link.to_string_lossy(), &view)?,
        None => launch(file, view)?,
    };
    Ok(Outcome { text: String::new(), failure: desktop::run(launch, &drawing).err() })
}

fn linked(address: &str, view: &ViewArgs) -> Result<Launch> {
    if view.has_flags() {
        return Err(Error::Request("a link has its own settings and view, and takes no flags for them".into()));
    }
    Link::read(address)?;
    Ok(Launch { link: Some(address.into()), ..Launch::default() })
}

fn launch(file: Option<&Path>, view: ViewArgs) -> Result<Launch> {
    let mut experiment = view.experiment(file)?;
    view.keep_path(&mut experiment)?;
    // A wrong name, such as a misspelt command, is better said here than in a window.
    if let Some(source) = &experiment.scene {
        source.check_exists().map_err(with_every_name)?;
    }
    let inputs = view.inputs(file, &experiment);
    let file = file.filter(|file| Experiment::load(file).is_ok_and(|saved| saved == experiment)).map(Into::into);
    let aim: Aim = Box::new(move |experiment, scene| view.aim(experiment, scene));
    Ok(Launch { experiment, file, inputs, aim: Some(aim), ..Launch::default() })
}

/// A first word may have been meant as a command or a lesson, as well as a scene.
fn with_every_name(error: Error) -> Error {
    let Error::Unknown { name, .. } = error else { return error };
    let command = <Args as clap::CommandFactory>::command();
    let commands = command.get_subcommands().map(clap::Command::get_name);
    let known: Vec<_> = commands
        .chain(BUILT_IN.iter().map(|scene| scene.name))
        .chain(LESSONS.iter().map(|lesson| lesson.name))
        .collect();
    Error::Unknown { kind: "command, scene or lesson", hint: suggestion(&name, &known), name }
}

fn save(file: Option<&Path>, view: &ViewArgs, out: &Path) -> Result<String> {
    let mut experiment = view.experiment(file)?;
    let scene = load_scene(&experiment)?;
    view.aim(&mut experiment, &scene)?;
    view.keep_path(&mut experiment)?;
    view.check_outputs(file, &experiment, &scene, &[(out, FileKind::Preset)])?;
    view.with_own_notes(file, experiment)?.save(out)?;
    Ok(format!("wrote {}\n", out.display()))
}

fn to_json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string_pretty(value).map(|text| text + "\n").map_err(|cause| Error::Request(cause.to_string()))
}
