//! The page that lists every setting, made from their declarations.

use std::fmt::Write;

use shadowlab_settings::{Field, Setting, Value};

use super::Experiment;

const PREFACE: &str = "# Settings

`shadowlab settings` prints this page. A path is what `--set` and `--over` take. In a preset the same names nest, and an
option is written like `NormalOffset`, with its own settings in brackets. Set a choice before the settings inside it.
";
const HEAD: &str = "\n| path | default | values | meaning |\n| --- | --- | --- | --- |\n";

pub fn settings_reference() -> String {
    let mut page = String::from(PREFACE);
    for field in Experiment::default().value().into_fields() {
        _ = write!(page, "\n## {}\n{HEAD}", field.info.label);
        let mut options = String::new();
        describe(field, "", &mut page, &mut options);
        page += &options;
    }
    page
}

/// Adds a field's rows to one table, and a table for each of its options after it.
fn describe(Field { info, mut value, .. }: Field, parent: &str, table: &mut String, after: &mut String) {
    let path = format!("{parent}{}", info.name);
    let alternatives = value.alternatives(info);
    if let Some(default) = value.text() {
        let (expected, unit) = (value.expected(info), info.unit.suffix());
        let default = if default.is_empty() { "none".into() } else { format!("`{default}`") };
        _ = writeln!(table, "| `{path}` | {default} | {expected}{unit} | {} |", info.help);
    }
    let inner = format!("{path}.");
    match &mut value {
        Value::Choice(choice) => {
            for (index, (option, name)) in choice.options().iter().zip(alternatives).enumerate() {
                choice.select(index);
                let (mut rows, mut nested) = (String::new(), String::new());
                choice.fields().into_iter().for_each(|field| describe(field, &inner, &mut rows, &mut nested));
                let head = if rows.is_empty() { "" } else { HEAD };
                // A choice that several options share is explained once.
                let section = format!("\n**`{path}={name}`**: {}\n{head}{rows}", option.help);
                for part in [section].into_iter().chain(nested.split("\n**").skip(1).map(|part| format!("\n**{part}")))
                {
                    if !after.contains(&part) {
                        after.push_str(&part);
                    }
                }
            }
        }
        _ => value.into_fields().into_iter().for_each(|field| describe(field, &inner, table, after)),
    }
}
