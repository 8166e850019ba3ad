//! Whether a user's filter will run. It is found out with no GPU, so that a fault has its file and line.

use naga::back::pipeline_constants::process_overrides;
use naga::front::wgsl::{Frontend, Options};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, Span};

use super::Recipe;
use super::custom_source::Source;
use crate::gpu::Program;
use crate::{Error, Result};

const FRAGMENT_ONLY: [&str; 7] =
    ["dpdx", "dpdy", "fwidth", "textureSample", "textureSampleBias", "textureSampleCompare", "discard"];
/// What stands before the name in a declaration.
const DECLARING: [&str; 8] = ["fn", "const", "override", "alias", "struct", "var", "private", "workgroup"];

/// Every thread has its own copy, so a driver can take all the machine's memory to compile a larger one.
const MOST_VARIABLE_BYTES: u32 = 1 << 20;

/// No more than the device is opened with, whatever its adapter could do.
fn capabilities() -> Capabilities {
    Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32
}

/// Compiles it into each pass that will run it. A fault that only the inspector will meet is returned as a note.
pub fn check(source: &Source, recipe: &Recipe) -> Result<Option<String>> {
    let visibility = Pass::new(source, &recipe.plain_program());
    if recipe.moments.is_some() != visibility.text.contains("var moment_map") {
        return Err(source.fault(None, "`//!moments` and `//!include lib/moments.wgsl` go together"));
    }
    if recipe.moments.is_some() && recipe.reads_pyramid {
        return Err(
            source.fault(None, "a filter with `//!moments` cannot include `lib/wide.wgsl`, which compares depths")
        );
    }
    if recipe.casts_rays != visibility.text.contains("var<private> walk_stack") {
        return Err(source.fault(None, "a filter that casts rays must include `lib/ray.wgsl`"));
    }
    if recipe.casts_rays && recipe.moments.is_some() {
        return Err(source.fault(None, "a filter with `//!moments` cannot include `lib/ray.wgsl`"));
    }
    visibility.check()?;
    if let Some(moments) = recipe.moments {
        let image = format_args!("alias MomentImage = texture_storage_2d_array<rgba32float, write>;");
        Pass::new(source, &recipe.plain_shader().with(moments.blur.file).declare(image)).check_blur()?;
    }
    let inspector = Pass::new(source, &recipe.plain_shader().with("measure/inspect.wgsl"));
    let clash = inspector.parse().err().filter(|fault| matches!(fault, Error::Filter { line: Some(_), .. }));
    Ok(clash.map(|fault| format!("{fault}. The inspector has that name too, and cannot run until it is changed.")))
}

/// The whole text of one pass, in which the user's comes first.
struct Pass<'a> {
    source: &'a Source,
    text: String,
}

impl<'a> Pass<'a> {
    fn new(source: &'a Source, program: &Program) -> Self {
        Self { source, text: program.source() }
    }

    fn is_users(&self, span: Span) -> bool {
        span.to_range().is_some_and(|range| range.start < self.source.text.len())
    }

    /// Of the places that are the user's, the last is the most exact.
    fn fault(&self, spans: impl IntoIterator<Item = Span>, cause: impl Into<String>) -> Error {
        let span = spans.into_iter().filter(|span| self.is_users(*span)).last();
        self.source.fault(span.map(|span| span.location(&self.text).line_number as usize), cause)
    }

    /// Where the user's code first has a word, or a number with that ending. naga keeps no place for some things.
    fn line_with(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        self.source.text.lines().position(|line| words(line).any(&is_wanted)).map(|at| at + 1)
    }

    fn explained(&self, spans: Vec<Span>, cause: &str) -> Error {
        if spans.iter().any(|span| self.is_users(*span)) { self.fault(spans, cause) } else { self.misuse(spans, cause) }
    }

    fn parse(&self) -> Result<Module> {
        let options = Options { capabilities: capabilities(), ..Options::new() };
        Frontend::new_with_options(options).parse(&self.text).map_err(|error| {
            // naga tells of numbers of other widths in its own terms.
            let is_of_width = ["64", "f16"].iter().any(|width| error.message().contains(width));
            let of_width = self.missing_feature().filter(|_| is_of_width);
            of_width.unwrap_or_else(|| self.explained(error.labels().map(|(span, _)| span).collect(), error.message()))
        })
    }

    fn check(&self) -> Result<(Module, ModuleInfo)> {
        let module = self.parse()?;
        self.check_declarations(&module)?;
        let info = Validator::new(ValidationFlags::all(), capabilities()).validate(&module).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
            let cause = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            self.missing_feature()
                .unwrap_or_else(|| self.explained(error.spans().map(|(span, _)| *span).collect(), &cause))
        })?;
        self.check_sizes(&module)?;
        if let Err(error) = process_overrides(&module, &info, None, &Default::default()) {
            let line = self.line_with(|word| word == "override");
            return Err(self.source.fault(line, format!("an `override` cannot be worked out: {error}")));
        }
        Ok((module, info))
    }

    fn check_sizes(&self, module: &Module) -> Result<()> {
        let globals = &module.global_variables;
        let unbound = globals.iter().filter(|(_, variable)| variable.binding.is_none());
        let locals = module.functions.iter().flat_map(|(_, function)| {
            function.local_variables.iter().map(|(at, variable)| (variable.ty, function.local_variables.get_span(at)))
        });
        let mut variables = unbound.map(|(at, variable)| (variable.ty, globals.get_span(at))).chain(locals);
        match variables.find(|(ty, _)| module.types[*ty].inner.size(module.to_ctx()) > MOST_VARIABLE_BYTES) {
            Some((_, span)) => {
                Err(self.fault([span], format!("a variable can be at most {} MiB", MOST_VARIABLE_BYTES >> 20)))
            }
            None => Ok(()),
        }
    }

    /// The map is blurred with no camera, and before there are any moments.
    fn check_blur(&self) -> Result<()> {
        let (module, info) = self.check()?;
        for (at, variable) in module.global_variables.iter() {
            let name = variable.name.as_deref().unwrap_or_default();
            let is_missing = variable.binding.is_some_and(|binding| binding.group == 0) || name.starts_with("moment_");
            if is_missing && (0..module.entry_points.len()).any(|entry| !info.get_entry_point(entry)[at].is_empty()) {
                let cause = format!("`encode` and `blend` run as the map is blurred, where there is no `{name}`");
                return Err(self.source.fault(self.line_with(|word| word == name), cause));
            }
        }
        Ok(())
    }

    /// A fault that shows in shadowlab's own code, which calls the user's: a function is missing, or is of another shape.
    fn misuse(&self, spans: Vec<Span>, cause: &str) -> Error {
        const CALLED: [(&str, &str); 4] = [
            ("visibility", "fn visibility(receiver: Receiver) -> f32"),
            ("encode", "fn encode(distance: f32, range: f32) -> vec4f"),
            ("blend", "fn blend(a: vec4f, b: vec4f, share: f32, range: f32) -> vec4f"),
            ("resolve", "fn resolve(moments: vec4f, distance: f32, range: f32) -> f32"),
        ];
        if let Some(fault) = spans.iter().find_map(|span| self.hidden_built_in(*span)) {
            return fault;
        }
        let line_of = |span: Span| self.text.lines().nth(span.location(&self.text).line_number as usize - 1);
        let lines: Vec<_> = spans.into_iter().filter(Span::is_defined).filter_map(line_of).collect();
        match CALLED.into_iter().find(|(name, _)| lines.iter().any(|line| line.contains(&format!("{name}(")))) {
            Some((name, shape)) => {
                self.source.fault(self.line_with(|word| word == name), format!("{cause}; a filter defines `{shape}`"))
            }
            None => self.source.fault(None, cause),
        }
    }

    /// WGSL lets a name such as `step` be declared anew, and shadowlab's own code then calls that in place of WGSL's.
    fn hidden_built_in(&self, span: Span) -> Option<Error> {
        let name = words(self.text.get(span.to_range()?)?).next()?;
        let declares_it = |line: &str| {
            let mut words = words(line).skip_while(|word| DECLARING.contains(word));
            DECLARING.iter().any(|word| line.starts_with(word)) && words.next() == Some(name)
        };
        let line = 1 + self.source.text.lines().position(declares_it)?;
        let is_built_in = naga::keywords::wgsl::BUILTIN_IDENTIFIERS.contains(&name);
        let cause = format!("this hides WGSL's own `{name}`, which shadowlab's code needs; give it another name");
        is_built_in.then(|| self.source.fault(Some(line), cause))
    }

    /// What is good WGSL, but needs something of the program that runs it.
    fn check_declarations(&self, module: &Module) -> Result<()> {
        let overrides = module.overrides.iter().filter(|(_, constant)| constant.init.is_none());
        if let Some(span) = overrides.map(|(at, _)| module.overrides.get_span(at)).next() {
            return Err(self.fault([span], "nothing gives this `override` a value; use a `const` or a `//!slider`"));
        }
        for (at, variable) in module.global_variables.iter() {
            let span = module.global_variables.get_span(at);
            let is_bound = variable.binding.is_some() || variable.space == AddressSpace::Immediate;
            // One that is never read does no harm.
            if is_bound && self.is_users(span) && is_used(module, at) {
                return Err(
                    self.fault([span], "a filter cannot have bindings of its own; use a `const` or a `//!slider`")
                );
            }
        }
        let own_entry = module.entry_points.iter().find_map(|entry| {
            let mut spans = entry.function.body.span_iter().map(|(_, span)| *span);
            let is_users = spans.all(|span| !span.is_defined() || self.is_users(span));
            self.line_with(|word| is_users && word == entry.name)
        });
        own_entry.map_or(Ok(()), |line| {
            Err(self.source.fault(Some(line), "a filter has no entry points; it is called through `visibility`"))
        })
    }

    /// The likely cause of a fault, if the code asks for something that no filter can have.
    fn missing_feature(&self) -> Option<Error> {
        let is_of_other_width = |word: &str| {
            let is_number = word.starts_with(|letter: char| letter.is_ascii_digit());
            let has_suffix = ["lf", "li", "lu", "h"].iter().any(|suffix| word.ends_with(suffix));
            ["f64", "i64", "u64", "f16"].contains(&word) || (is_number && has_suffix)
        };
        let needs_fragments =
            |word: &str| FRAGMENT_ONLY.contains(&word.trim_end_matches("Fine").trim_end_matches("Coarse"));
        let found = |line: Option<usize>, cause| line.map(|line| self.source.fault(Some(line), cause));
        found(self.line_with(is_of_other_width), "a filter's numbers have 32 bits: use `f32`, `i32` or `u32`").or(
            found(
                self.line_with(needs_fragments),
                "a filter runs in a compute shader, which has no derivatives, automatic mipmaps or `discard`",
            ),
        )
    }
}

/// The names and numbers of a line of code.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split("//").next().unwrap_or_default();
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

fn is_used(module: &Module, variable: naga::Handle<naga::GlobalVariable>) -> bool {
    let mut expressions = module.functions.iter().flat_map(|(_, function)| function.expressions.iter());
    expressions.any(|(_, expression)| *expression == naga::Expression::GlobalVariable(variable))
}
