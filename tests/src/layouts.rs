//! Each Rust struct that the GPU reads or writes is laid out as naga lays out its twin in WGSL.
//!
//! The structs are private, so they are read from the source. A `Pod` has no hidden padding: each field starts where
//! the one before it ends. Its comment names its twin, as in "`Frame` in `lib/frame.wgsl`".

use std::collections::HashMap;
use std::path::Path;

use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};

use crate::translation::DIRECT3D_SHADERS;

/// The name of the innermost field, and the kind of number, at each offset in bytes.
type Layout = HashMap<u32, (String, ScalarKind)>;

struct RustStruct {
    comment: String,
    /// Each one's name and type.
    fields: Vec<(String, String)>,
}

#[derive(Default)]
struct Source {
    structs: HashMap<String, RustStruct>,
    constants: HashMap<String, u32>,
}

impl Source {
    fn read(&mut self, path: &Path) {
        if path.is_dir() {
            return path.read_dir().unwrap().for_each(|entry| self.read(&entry.unwrap().path()));
        }
        let text = std::fs::read_to_string(path).unwrap();
        let lines: Vec<_> = text.lines().collect();
        let last_word = |text: &str| text.rsplit(' ').next().unwrap().to_owned();
        for (at, line) in lines.iter().enumerate() {
            if let Some((name, value)) = line.split_once(": usize = ")
                && let Ok(value) = value.trim_end_matches(';').parse()
            {
                self.constants.insert(last_word(name), value);
            }
            if line.starts_with("#[derive(") && line.contains("Pod") {
                let comment = lines[..at].iter().rev().take_while(|line| line.starts_with(['#', '/'])).copied();
                let body = lines[at + 2..].iter().take_while(|line| **line != "}");
                let fields = body.filter(|line| !line.contains("//")).filter_map(|line| line.split_once(": "));
                let found = RustStruct {
                    comment: comment.collect(),
                    fields: fields.map(|(name, kind)| (last_word(name), kind.trim_end_matches(',').into())).collect(),
                };
                let name = last_word(lines[at + 1].trim_end_matches(" {"));
                assert!(self.structs.insert(name, found).is_none(), "{} is the second of its name", lines[at + 1]);
            }
        }
    }

    /// Adds a field to the end of a layout.
    fn lay_out(&self, field: &str, kind: &str, layout: &mut Layout) {
        if let Some((element, count)) = kind.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.split_once("; "))
        {
            let count = count.parse().unwrap_or_else(|_| self.constants[count.rsplit("::").next().unwrap()]);
            return (0..count).for_each(|_| self.lay_out(field, element, layout));
        }
        let (scalar, count) = match kind {
            "f32" => (ScalarKind::Float, 1),
            "Vec2" => (ScalarKind::Float, 2),
            "Vec3" => (ScalarKind::Float, 3),
            "Vec4" => (ScalarKind::Float, 4),
            "Mat4" => (ScalarKind::Float, 16),
            "u32" => (ScalarKind::Uint, 1),
            "UVec2" => (ScalarKind::Uint, 2),
            "UVec3" => (ScalarKind::Uint, 3),
            "UVec4" => (ScalarKind::Uint, 4),
            inner => {
                let inner =
                    self.structs.get(inner).unwrap_or_else(|| panic!("{field}: the size of {inner} is not known"));
                return inner.fields.iter().for_each(|(name, kind)| self.lay_out(name, kind, layout));
            }
        };
        for _ in 0..count {
            layout.insert(4 * layout.len() as u32, (field.into(), scalar));
        }
    }
}

fn lay_out_wgsl(module: &Module, field: &str, kind: Handle<Type>, start: u32, layout: &mut Layout) {
    let mut add = |offset, count, scalar: naga::Scalar| {
        layout.extend((0..count).map(|at| (start + offset + 4 * at, (field.into(), scalar.kind))));
    };
    match module.types[kind].inner {
        _ if field == "padding" => {}
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => add(0, 1, scalar),
        TypeInner::Vector { size, scalar } => add(0, size as u32, scalar),
        TypeInner::Matrix { columns, rows, scalar } => {
            let stride = 4 * (rows as u32).next_power_of_two();
            (0..columns as u32).for_each(|column| add(column * stride, rows as u32, scalar));
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
            (0..count.get()).for_each(|at| lay_out_wgsl(module, field, base, start + at * stride, layout));
        }
        TypeInner::Struct { ref members, .. } => {
            for member in members {
                lay_out_wgsl(module, member.name.as_ref().unwrap(), member.ty, start + member.offset, layout);
            }
        }
        ref other => panic!("{field} is {other:?}"),
    }
}

/// The layout and the size of the struct that a comment names.
fn twin(comment: &str) -> Option<(Layout, u32)> {
    let (before, after) = comment.split_once("` in `")?;
    let (name, text) = (before.rsplit('`').next()?, shadowlab_shaders::source(after.split('`').next()?)?);
    text.find(&format!("struct {name} {{"))?;
    let source = DIRECT3D_SHADERS.iter().map(|(program, _)| program.source()).find(|source| source.contains(text))?;
    let module = naga::front::wgsl::parse_str(&source).unwrap();
    let (handle, kind) = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name))?;
    let mut layout = Layout::new();
    lay_out_wgsl(&module, name, handle, 0, &mut layout);
    Some((layout, kind.inner.size(module.to_ctx())))
}

#[test]
fn every_shared_struct_has_the_layout_of_its_twin_in_wgsl() {
    let mut source = Source::default();
    for name in ["scene", "renderer", "lab"] {
        source.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../crates/{name}/src")));
    }
    // A vertex's attributes are laid out by the pipeline, and have no twin.
    source.structs.remove("Paint").unwrap();
    assert!(source.structs.len() >= 28);
    for (name, RustStruct { comment, .. }) in &source.structs {
        let mut rust = Layout::new();
        source.lay_out(name, name, &mut rust);
        let (wgsl, wgsl_size) = twin(comment).unwrap_or_else(|| panic!("the comment on {name} names no twin"));
        let (size, is_only_the_start) = (4 * rust.len() as u32, comment.contains("The start of"));
        // A uniform may be padded to a whole number of `vec4`s.
        assert!(is_only_the_start || [wgsl_size, wgsl_size.next_multiple_of(16)].contains(&size), "{name}: {size}");
        for (offset, (field, kind)) in wgsl.iter().filter(|(offset, _)| **offset < size) {
            let (rust_field, rust_kind) = &rust[offset];
            // Rust may flatten `contact.steps` to `contact_steps`, and WGSL may spell a vector out to pack it.
            let is_same = rust_field.ends_with(field) || ["x", "y", "z"].contains(&field.as_str());
            assert!(is_same && rust_kind == kind, "{name} at {offset}: {rust_field} {rust_kind:?}, {field} {kind:?}");
        }
    }
}
