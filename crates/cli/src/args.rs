//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use shadowlab_app::desktop::Sharing;
use shadowlab_lab::study::Axis;
use shadowlab_lab::{LightColumn, Show};
use shadowlab_settings::{Choice, Setting, nearest};

use crate::gates::Gates;
use crate::route::Pace;
use crate::view::{ViewArgs, positive};

const EXAMPLES: &str = "\
Examples:
  shadowlab                                    the window, on a built-in scene
  shadowlab level.glb --preset pcss            the window, on your own
  shadowlab render garden --show error --out error.png
  shadowlab advise level.glb --preset godot    what is wrong, and what to change
  shadowlab lights level.glb --sort time       which lamp is dear
  shadowlab compare level.glb --preset pcf --preset evsm --report report.html
  shadowlab compare level.glb --preset pcf --preset default --path walk.csv
  shadowlab sweep level.glb --over map.resolution=512..4096 --over filter=pcf,pcss
  shadowlab tune level.glb --preset pcf --budget-ms 1.5 --out tuned.ron
  shadowlab tune level.glb --preset bevy --quickest --out tuned.ron
  shadowlab export tuned.ron                   the code to paste into the engine";

/// A workbench for shadow mapping that scores every setting against ray-traced truth, and times it.
#[derive(Parser)]
#[command(name = "shadowlab", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A scene (.gltf, .glb, .obj), a preset (.ron), a link, or the name of a built-in scene or lesson, to open in the window
    pub file: Option<PathBuf>,
    /// Whether shadows are drawn on the window's device, or on one of their own and copied [default: shared on a real GPU]
    #[arg(long, value_parser = sharings())]
    pub device: Option<Sharing>,
    #[command(flatten)]
    pub view: ViewArgs,
}

#[derive(clap::Args)]
pub struct Subject {
    /// A scene (.gltf, .glb, .obj), a preset (.ron), or the name of a built-in scene or lesson
    pub file: PathBuf,
    #[command(flatten)]
    pub view: ViewArgs,
    #[command(flatten)]
    pace: Pace,
}

impl Subject {
    /// The frames to a second of its path, if it was given one.
    pub fn along(&self) -> Option<f64> {
        self.pace.frames_each_second(&self.view)
    }
}

#[derive(clap::Args)]
pub struct Findings {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a self-contained HTML page with pictures, table and plot
    #[arg(long, value_name = "X.html")]
    pub report: Option<PathBuf>,
    /// Also write the table, as CSV or Markdown
    #[arg(long, value_name = "X.csv|X.md")]
    pub table: Option<PathBuf>,
    /// How many frames each time is the median of [default: 5]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub frames: Option<u32>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a picture; with several presets, one sheet of them side by side
    Render {
        #[command(flatten)]
        subject: Subject,
        /// Along a path: frames/%04d.png for each frame, or X.gif or X.apng for one animated picture
        #[arg(long, value_name = "X.png")]
        out: PathBuf,
        /// What to draw
        #[arg(long, default_value = "lit", value_parser = options_of(Show::Lit))]
        show: Show,
        /// Which light, for what shows only one [default: the first that is on]
        #[arg(long, value_name = "NAME|NUMBER")]
        light: Option<String>,
    },
    /// Time whole frames, and what shadows add to them
    Bench {
        #[command(flatten)]
        subject: Subject,
        /// How many frames the times are the median of [default: 30]
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..=100_000))]
        frames: Option<u32>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Say what is in a scene
    Info {
        /// A scene (.gltf, .glb, .obj), a preset (.ron), or the name of a built-in scene or lesson
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Score and time each preset against ray-traced truth; with none, both sides of the file
    Compare {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        findings: Findings,
        #[command(flatten)]
        gates: Gates,
    },
    /// Score the visibility that another renderer drew
    Score {
        #[command(flatten)]
        subject: Subject,
        /// One light's visibility in linear grey, with white for lit
        #[arg(long, value_name = "X.png")]
        image: PathBuf,
        /// Which light it is of [default: the first that is on]
        #[arg(long, value_name = "NAME|NUMBER")]
        light: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the lights, with the error, time and memory of each
    Lights {
        #[command(flatten)]
        subject: Subject,
        /// The order of the rows: names go up, and numbers down [default: the file's]
        #[arg(long, value_name = "COLUMN", value_parser = options_of(LightColumn::Name))]
        sort: Option<LightColumn>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Say what is wrong with a shadow, and measure the changes that help most
    Advise {
        #[command(flatten)]
        subject: Subject,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Score and time every combination of some values
    Sweep {
        #[command(flatten)]
        subject: Subject,
        /// A setting and its values: A,B,C or FROM..TO or FROM..TO:COUNT or all; repeats
        #[arg(long, value_name = "PATH=VALUES", required = true)]
        over: Vec<Axis>,
        #[command(flatten)]
        findings: Findings,
    },
    /// Find the least error within a budget, which by default is the starting preset's own time
    Tune {
        #[command(flatten)]
        subject: Subject,
        /// The most time that shadows may take
        #[arg(long, value_name = "MS", value_parser = positive)]
        budget_ms: Option<f64>,
        /// The most memory that they may take
        #[arg(long, value_name = "MIB", value_parser = positive)]
        budget_mib: Option<f64>,
        /// Find the least time at no more error than the starting preset's
        #[arg(long)]
        quickest: bool,
        /// Let the filter change too, and leave an engine's profile
        #[arg(long)]
        any: bool,
        /// A setting, or a group of them, to leave as it is, or `lights` for the overrides of single lights; repeats
        #[arg(long, value_name = "PATH")]
        keep: Vec<String>,
        #[arg(long, value_name = "X.ron")]
        out: PathBuf,
        #[command(flatten)]
        findings: Findings,
    },
    /// Write a preset, with the scene, camera and lights if a file is named
    Save {
        /// A scene (.gltf, .glb, .obj), a preset (.ron), or the name of a built-in scene or lesson
        file: Option<PathBuf>,
        #[command(flatten)]
        view: ViewArgs,
        #[arg(long, value_name = "X.ron")]
        out: PathBuf,
    },
    /// Print the code that gives an engine the settings of a preset that uses its profile
    Export {
        /// A preset (.ron), or `bevy`, `threejs` or `godot`
        file: PathBuf,
        /// Override one setting (see `shadowlab settings`); repeats
        #[arg(long, value_name = "PATH=VALUE", value_parser = crate::view::assignment)]
        set: Vec<(String, String)>,
    },
    /// List the built-in presets and lessons
    Presets,
    /// List the built-in scenes
    Scenes,
    /// List the GPUs, the default first
    Adapters,
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// List every setting that --set takes, as Markdown
    Settings,
}

impl Args {
    /// clap takes a misspelt command for FILE, and would blame the word after it.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let (mut command, first) = (Self::command(), std::env::args_os().nth(1).unwrap_or_default());
            let names: Vec<_> = command.get_subcommands().map(clap::Command::get_name).collect();
            let first = first.to_string_lossy();
            match nearest(&first, &names).filter(|name| *name != first && error.use_stderr()) {
                Some(name) => {
                    let message = format!("there is no command `{first}`; did you mean `{name}`?");
                    command.error(ErrorKind::InvalidSubcommand, message).exit()
                }
                None => error.exit(),
            }
        })
    }
}

fn sharings() -> impl TypedValueParser<Value = Sharing> {
    PossibleValuesParser::new(["shared", "own"]).map(|name| if name == "own" { Sharing::Own } else { Sharing::Shared })
}

/// The options of a choice, from any one of them.
fn options_of<T: Choice + Setting + Copy + Send + Sync + 'static>(mut any: T) -> impl TypedValueParser<Value = T> {
    let options = any.options();
    let names = any.value().alternatives(&options[0]);
    let values: Vec<_> =
        names.iter().zip(options).map(|(name, option)| PossibleValue::new(name).help(option.help)).collect();
    PossibleValuesParser::new(values).map(move |chosen| {
        let mut option = any;
        option.select(names.iter().position(|name| *name == chosen).unwrap_or(0));
        option
    })
}
