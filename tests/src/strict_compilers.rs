//! What naga lets pass, and the shader compiler of a browser or of Direct3D does not.

use std::collections::HashSet;

use naga::{AddressSpace, Expression, Function, Handle, Module, Statement, TypeInner};

use crate::translation::DIRECT3D_SHADERS;

/// The pairs of operators that WGSL's grammar wants brackets between. It counts on a space at each side of them.
fn unbracketed(wgsl: &str) -> Vec<String> {
    const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];
    const COMPARING: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
    let mut found = Vec::new();
    // The last operator at each depth of brackets, and the last `&&` or `||`.
    let mut open = vec![("", "")];
    let code = wgsl.lines().map(|line| line.split("//").next().unwrap());
    for word in code.flat_map(str::split_whitespace) {
        let (last, last_logical) = open.last_mut().unwrap();
        let is_bitwise = |operator| ["&", "|", "^"].contains(&operator);
        let is_shift = |operator| ["<<", ">>"].contains(&operator);
        let is_tight = |operator| is_shift(operator) || ARITHMETIC.contains(&operator);
        let is_logical = ["&&", "||"].contains(&word);
        if is_bitwise(word) || is_tight(word) || is_logical || COMPARING.contains(&word) {
            let mixes_bits = (is_bitwise(word) || is_bitwise(last)) && !["", word].contains(last);
            let mixes_shift = (is_shift(word) || is_shift(last)) && is_tight(word) && is_tight(last);
            if mixes_bits || mixes_shift {
                found.push(format!("{last} {word}"));
            }
            if is_logical && !["", word].contains(&std::mem::replace(last_logical, word)) {
                found.push("&& ||".into());
            }
            *last = word;
        }
        for letter in word.chars() {
            match letter {
                '(' | '[' => open.push(("", "")),
                ')' | ']' => _ = open.pop(),
                ',' | ';' | '{' => *open.last_mut().unwrap() = ("", ""),
                _ => {}
            }
        }
    }
    found
}

#[test]
fn no_shader_mixes_operators_without_brackets() {
    assert_eq!(unbracketed("a = b >> (c * 8u) & d; e = f + g << h; i = j && k < l || m;"), [">> &", "+ <<", "&& ||"]);
    for (name, text) in shadowlab_shaders::FILES {
        assert_eq!(unbracketed(text), [""; 0], "{name}");
    }
}

fn stored_to(block: &[Statement]) -> Vec<Handle<Expression>> {
    let within = |statement: &Statement| match statement {
        Statement::Store { pointer, .. } => vec![*pointer],
        Statement::Block(body) => stored_to(body),
        Statement::If { accept: first, reject: second, .. }
        | Statement::Loop { body: first, continuing: second, .. } => [stored_to(first), stored_to(second)].concat(),
        Statement::Switch { cases, .. } => cases.iter().flat_map(|case| stored_to(&case.body)).collect(),
        _ => Vec::new(),
    };
    block.iter().flat_map(within).collect()
}

/// FXC can write at a computed index only in a buffer, or in an array that is not in a struct.
fn suits_fxc(module: &Module, function: &Function) -> bool {
    let mut types = naga::front::Typifier::new();
    let context = naga::proc::ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    stored_to(&function.body).into_iter().all(|mut pointer| {
        types.grow(pointer, &function.expressions, &context).unwrap();
        if let Some(AddressSpace::Storage { .. }) = types.get(pointer, &module.types).pointer_space() {
            return true;
        }
        let mut is_computed = false;
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = function.expressions[pointer]
        {
            is_computed |= matches!(function.expressions[pointer], Expression::Access { .. });
            let indexed = types.get(base, &module.types).pointer_base_type().unwrap();
            if is_computed && !matches!(indexed.inner_with(&module.types), TypeInner::Array { .. }) {
                return false;
            }
            pointer = base;
        }
        true
    })
}

fn unsuited_to_fxc(wgsl: &str) -> Vec<String> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, function)| function).chain(entries);
    functions.filter(|function| !suits_fxc(&module, function)).filter_map(|function| function.name.clone()).collect()
}

#[test]
fn no_shader_writes_part_of_a_vector_at_a_computed_index() {
    let planted =
        "fn vector(at: u32) { var v: vec4f; v[at] = 1.0; } fn list(at: u32) { var v: array<vec4f, 2>; v[at].x = 1.0; }";
    assert_eq!(unsuited_to_fxc(planted), ["vector"]);
    let programs: HashSet<_> = DIRECT3D_SHADERS.iter().map(|(program, _)| program).collect();
    let found: HashSet<_> = programs.iter().flat_map(|program| unsuited_to_fxc(&program.source())).collect();
    assert_eq!(found, HashSet::new());
}
