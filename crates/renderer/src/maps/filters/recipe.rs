//! What the passes need to know of a filter.

use shadowlab_settings::{Field, Info, Setting, Value};

use super::{Kernel, Storage};
use crate::gpu::Program;
use crate::maps::arrangement::Arrangement;
use crate::maps::glass::GlassLayer;

/// Depths for a fade that never begins.
pub(crate) const NO_FADE: [f64; 2] = [1e30, 2e30];

#[derive(Debug, Clone)]
pub struct Recipe {
    /// Its shader and its constants.
    pub program: Program,
    /// The fields of the shader's `settings`.
    pub numbers: Vec<Number>,
    /// How far from a receiver it usually reads, in texels. Slope and normal biases scale with this.
    pub radius: f64,
    /// How far it can ever read. Maps keep this much margin.
    pub reach: f64,
    /// Whether it needs the true distance to each caster.
    pub measures_gaps: bool,
    /// Whether it reads the pyramids of `lib/wide.wgsl`, which reach as far as any penumbra does.
    pub reads_pyramid: bool,
    /// Whether it includes `lib/ray.wgsl`.
    pub casts_rays: bool,
    /// What it stores in place of depth, if it is filtered beforehand.
    pub moments: Option<Moments>,
    /// A setting that was not taken as it stands, and why.
    pub note: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Number {
    pub name: String,
    /// Zero for an automatic one.
    pub value: f64,
    pub info: &'static Info,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moments {
    pub channels: u32,
    pub storage: Storage,
    /// Whether the values are exponentials, which need floats; otherwise they are from 0 to 1.
    pub exponential: bool,
    /// Whether they are averaged linearly, so that a sampler can do it.
    pub linear: bool,
    pub blur: Blur,
}

/// The passes that turn depths into moments: from the map to a scratch layer, and from that to the moments.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blur {
    pub file: &'static str,
    pub entries: [&'static str; 2],
}

impl Moments {
    pub fn plain(channels: u32, storage: Storage) -> Self {
        Self {
            channels,
            storage,
            exponential: false,
            linear: true,
            blur: Blur { file: "passes/prefilter.wgsl", entries: ["blur_across", "blur_down"] },
        }
    }
}

impl Recipe {
    /// A filter that compares depths as it reads them.
    pub fn comparing(program: Program, radius: f64) -> Self {
        Self {
            program,
            numbers: Vec::new(),
            radius,
            reach: radius,
            measures_gaps: false,
            reads_pyramid: false,
            casts_rays: false,
            moments: None,
            note: None,
        }
    }

    /// A filter whose map is blurred beforehand.
    pub fn prefiltered(file: &'static str, kernel: &Kernel, moments: Moments) -> Self {
        let program = Program::new(file).flag("SIXTEEN_BITS", moments.storage.precision == super::Precision::Bits16);
        Self { moments: Some(moments), ..Self::comparing(program, kernel.radius()) }
    }

    /// With more fields of `settings`, which are worked out and not declared.
    pub(crate) fn with_numbers(mut self, numbers: &[(&str, f64)]) -> Self {
        const WORKED_OUT: &Info = &Info::new("", "", "");
        self.numbers.extend(numbers.iter().map(|&(name, value)| Number { name: name.into(), value, info: WORKED_OUT }));
        self
    }

    /// The same with shadows that never fade out, unless they never do.
    pub(crate) fn without_fade(&self) -> Option<Self> {
        let mut unfaded = self.clone();
        for (name, never) in ["fade_start", "fade_end"].into_iter().zip(NO_FADE) {
            unfaded.numbers.iter_mut().find(|number| number.name == name && number.value < never)?.value = never;
        }
        Some(unfaded)
    }

    /// Declares `LARGEST_EXPONENT`, and says so if `asked` is held to it.
    pub fn holding_exponent(self, asked: f64, largest: f64) -> Self {
        Self {
            program: self.program.declare(format_args!("const LARGEST_EXPONENT = {largest:?};")),
            note: (asked > largest)
                .then(|| format!("The exponent is held to {largest}, the most that its format can store.")),
            ..self
        }
    }

    /// Numbers go in a uniform, so that a slider compiles nothing; the rest are constants, so that loops unroll.
    pub(super) fn with_settings_of(mut self, filter: &(impl Setting + Clone)) -> Self {
        for field in filter.clone().value().into_fields() {
            self = self.with_field("", field);
        }
        self
    }

    fn with_field(mut self, prefix: &str, Field { info, value, .. }: Field) -> Self {
        let name = format!("{prefix}{}", info.name);
        let constant = name.to_uppercase();
        match value {
            Value::Toggle(on) => self.program = self.program.flag(&constant, *on),
            Value::Whole(count) => self.program = self.program.constant(&constant, *count),
            Value::Choice(choice) => self.program = self.program.choice(&constant, choice),
            Value::Number(number) => self.numbers.push(Number { name, value: *number, info }),
            Value::Automatic(number) => self.numbers.push(Number { name, value: number.unwrap_or(0.0), info }),
            Value::Group(fields) => {
                return fields.into_iter().fold(self, |recipe, field| recipe.with_field(&format!("{name}_"), field));
            }
            Value::Vector(_) | Value::List(_) | Value::File(_) | Value::Names(_) => {}
        }
        self
    }

    /// Its program, made to work out wide penumbras at the very pixel that it is run for.
    pub(crate) fn exact(&self, program: Program) -> Program {
        if self.reads_pyramid { program.with("lib/wide_exact.wgsl") } else { program }
    }

    /// Its program with `settings` declared.
    pub(crate) fn shader(&self) -> Program {
        let members: String = self.numbers.iter().map(|number| format!("{}: f32, ", number.name)).collect();
        let program = self.program.clone().declare(format_args!("struct Settings {{ {members}end_of_settings: f32 }}"));
        program.declare(format_args!("@group(1) @binding(5) var<uniform> settings: Settings;"))
    }

    /// The same for one plain map. It needs no GPU to make.
    pub(super) fn plain_shader(&self) -> Program {
        declare_sampling(Arrangement::PLAIN.declare(self.exact(self.shader())), false, 1)
    }

    /// The visibility pass with this filter, for one plain map.
    pub fn plain_program(&self) -> Program {
        self.plain_shader().flag("CONTACT", false).with(GlassLayer::ABSENT).with("passes/visibility.wgsl")
    }

    /// The contents of `settings`: a whole number of 16-byte rows, and never empty.
    pub fn uniform(&self) -> Vec<f32> {
        let values = self.numbers.iter().map(|number| number.value as f32).chain(std::iter::repeat(0.0));
        values.take((self.numbers.len() + 1).next_multiple_of(4)).collect()
    }
}

/// The constants of `lib/moments.wgsl`.
pub(crate) fn declare_sampling(program: Program, hardware_filters: bool, mips: u32) -> Program {
    program.flag("HARDWARE_FILTERS", hardware_filters).constant("MIP_COUNT", mips)
}
