//! A filter's WGSL, and what its `//!` lines declare.

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use shadowlab_settings::{Info, Scale, same_name};

use super::custom_check::check;
use super::custom_source::{Source, directive};
use super::{Moments, Number, Recipe, Storage};
use crate::Result;
use crate::gpu::Program;

const MOST_SLIDERS: usize = 32;

#[derive(Debug, Default, PartialEq)]
pub struct Code {
    pub text: Arc<str>,
    /// Each with its default.
    pub sliders: Vec<(&'static Info, f64)>,
    radius: Option<f64>,
    reach: Option<f64>,
    moments: Option<Moments>,
    reads_pyramid: bool,
    casts_rays: bool,
    /// What is wrong with it, but does not keep it from drawing.
    pub note: Option<String>,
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
            Code::read(&Source::built_in(shadowlab_shaders::source("techniques/custom.wgsl").unwrap_or_default()))
                .unwrap_or_default()
                .into()
        });
        EXAMPLE.clone()
    }

    pub fn compile(source: &Source) -> Result<Self> {
        let code = Self::read(source)?;
        let numbers =
            code.sliders.iter().map(|&(info, value)| Number { name: info.name.into(), value, info }).collect();
        Ok(Self { note: check(source, &Recipe { numbers, ..code.recipe() })?, ..code })
    }

    pub fn slider(&self, name: &str) -> Option<(&'static Info, f64)> {
        self.sliders.iter().copied().find(|(info, _)| info.name == name)
    }

    pub fn recipe(&self) -> Recipe {
        let recipe = Recipe::comparing(Program::from_text(self.text.clone()), self.radius.unwrap_or(2.0));
        Recipe {
            reach: self.reach.unwrap_or(0.0).max(recipe.radius),
            moments: self.moments,
            reads_pyramid: self.reads_pyramid,
            casts_rays: self.casts_rays,
            ..recipe
        }
    }

    fn read(source: &Source) -> Result<Self> {
        let mut code = Self { text: source.text.as_str().into(), ..Self::default() };
        for (number, line) in (1..).zip(source.text.lines()) {
            if let Some(words) = directive(line) {
                code.take(&words.split_whitespace().collect::<Vec<_>>())
                    .map_err(|cause| source.fault(Some(number), cause))?;
            }
        }
        Ok(code)
    }

    fn take(&mut self, words: &[&str]) -> Result<(), String> {
        let number = |word: &str, min: f64, max: f64| {
            let value = word.parse().ok().filter(|value| (min..=max).contains(value));
            value.ok_or_else(|| format!("`{word}` is not a number from {min} to {max}"))
        };
        match *words {
            // The source has found its file.
            ["include", file] => {
                self.reads_pyramid |= file == "lib/wide.wgsl";
                self.casts_rays |= file == "lib/ray.wgsl";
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
                let is_taken = same_name(name, "file") || self.sliders.iter().any(|(info, _)| info.name == name);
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
}
