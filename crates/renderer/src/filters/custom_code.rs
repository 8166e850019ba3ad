//! Reading a filter's WGSL: its `//!` lines, and whether it compiles.

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use shadowlab_settings::{Info, Scale};
use wgpu::naga;

use super::{Moments, Number, Recipe, Storage};
use crate::gpu::Program;

const MOST_SLIDERS: usize = 32;

/// The line of a fault, if it has one, and its cause.
pub type Fault = (Option<usize>, String);

#[derive(Debug, Default, PartialEq)]
pub struct Code {
    text: Arc<str>,
    /// Each with its default.
    pub sliders: Vec<(&'static Info, f64)>,
    radius: Option<f64>,
    reach: Option<f64>,
    moments: Option<Moments>,
}

/// Declarations live as long as the program. Each distinct one is kept once, so reloading a file costs nothing.
fn interned(name: &str, help: &str, min: f64, max: f64) -> &'static Info {
    static ALL: Mutex<Vec<&'static Info>> = Mutex::new(Vec::new());
    let mut all = ALL.lock();
    if let Some(info) = all.iter().find(|info| (info.name, info.help, info.min, info.max) == (name, help, min, max)) {
        return info;
    }
    let scale = if min > 0.0 && max >= 100.0 * min { Scale::Logarithmic } else { Scale::Linear };
    let [name, label, help] = [name.to_owned(), name.replace('_', " "), help.to_owned()].map(|text| &*text.leak());
    let info = Box::leak(Box::new(Info { min, max, scale, ..Info::new(name, label, help) }));
    all.push(info);
    info
}

impl Code {
    pub fn example() -> Arc<Self> {
        static EXAMPLE: LazyLock<Arc<Code>> = LazyLock::new(|| {
            Code::read(shadowlab_shaders::source("techniques/custom.wgsl").unwrap_or_default())
                .unwrap_or_default()
                .into()
        });
        EXAMPLE.clone()
    }

    pub fn compile(text: &str) -> Result<Self, Fault> {
        let code = Self::read(text)?;
        code.check()?;
        Ok(code)
    }

    pub fn recipe(&self) -> Recipe {
        let recipe = Recipe::comparing(Program::from_text(self.text.clone()), self.radius.unwrap_or(2.0));
        Recipe { reach: self.reach.unwrap_or(0.0).max(recipe.radius), moments: self.moments, ..recipe }
    }

    fn read(text: &str) -> Result<Self, Fault> {
        let mut code = Self { text: text.into(), ..Self::default() };
        for (line, directive) in (1..).zip(text.lines()).filter_map(|(at, line)| Some((at, line.strip_prefix("//!")?)))
        {
            code.take(&directive.split_whitespace().collect::<Vec<_>>()).map_err(|cause| (Some(line), cause))?;
        }
        Ok(code)
    }

    fn take(&mut self, words: &[&str]) -> Result<(), String> {
        let number = |word: &str, min: f64, max: f64| {
            let value = word.parse().ok().filter(|value| (min..=max).contains(value));
            value.ok_or_else(|| format!("`{word}` is not a number from {min} to {max}"))
        };
        match *words {
            ["include", file] => {
                _ = shadowlab_shaders::source(file).ok_or(format!("there is no `{file}` to include"))?
            }
            ["radius", texels] => self.radius = Some(number(texels, 0.0, 512.0)?),
            ["reach", texels] => self.reach = Some(number(texels, 0.0, 512.0)?),
            ["moments", channels, ref kinds @ ..]
                if kinds.iter().all(|kind| ["exponential", "nonlinear"].contains(kind)) =>
            {
                let plain = Moments::plain(number(channels, 1.0, 4.0)? as u32, Storage::default());
                let (exponential, linear) = (kinds.contains(&"exponential"), !kinds.contains(&"nonlinear"));
                self.moments = Some(Moments { exponential, linear, ..plain });
            }
            ["slider", name, default, min, max, ref help @ ..] => {
                let is_name = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
                let is_taken = name == "file" || self.sliders.iter().any(|(info, _)| info.name == name);
                if !is_name || is_taken || naga::front::wgsl::parse_str(&format!("const {name} = 0;")).is_err() {
                    return Err(format!("a slider cannot be called `{name}`: it is taken, or is not a WGSL name"));
                }
                if self.sliders.len() == MOST_SLIDERS {
                    return Err(format!("a filter can have at most {MOST_SLIDERS} sliders"));
                }
                let min = number(min, -1e9, 1e9)?;
                let max = number(max, min, 1e9)?;
                self.sliders.push((interned(name, &help.join(" "), min, max), number(default, min, max)?));
            }
            _ => {
                return Err("expected `//!slider NAME DEFAULT MIN MAX HELP`, `//!radius TEXELS`, `//!reach TEXELS`, \
                            `//!moments CHANNELS` or `//!include FILE`"
                    .into());
            }
        }
        Ok(())
    }

    /// Compiles it as the visibility pass will, with no GPU.
    fn check(&self) -> Result<(), Fault> {
        let numbers =
            self.sliders.iter().map(|&(info, value)| Number { name: info.name.into(), value, info }).collect();
        let source = Recipe { numbers, ..self.recipe() }.plain_program().source();
        if self.moments.is_some() != source.contains("var moment_map") {
            return Err((None, "`//!moments` and `//!include lib/moments.wgsl` go together".into()));
        }
        // The user's text comes first, so its lines keep their numbers. The last span in it is the most exact.
        let line = |spans: &mut dyn Iterator<Item = naga::Span>| {
            let own = spans.filter(|span| span.to_range().is_some_and(|range| range.start < self.text.len())).last();
            own.map(|span| span.location(&source).line_number as usize)
        };
        let module = naga::front::wgsl::parse_str(&source)
            .map_err(|error| (line(&mut error.labels().map(|(span, _)| span)), error.message().to_owned()))?;
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all());
        validator.validate(&module).map(drop).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
            (
                line(&mut error.spans().map(|(span, _)| *span)),
                causes.map(ToString::to_string).collect::<Vec<_>>().join(": "),
            )
        })
    }
}
