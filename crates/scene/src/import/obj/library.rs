//! Reads the MTL files that an OBJ file names.

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::{lines, number, numbers, parse, split_word};
use crate::import::Cause;
use crate::import::files::{Files, text};
use crate::import::locate::locate;

#[derive(Default)]
pub struct Library {
    /// Each with the folder that its textures are named from.
    pub materials: HashMap<String, (tobj::Material, PathBuf)>,
    /// Whether a file was left out, which is reason enough for a material to be missing.
    pub incomplete: bool,
}

pub fn read(statements: &IndexSet<String>, files: &Files, warnings: &mut Vec<String>) -> Library {
    let mut library = Library::default();
    for name in statements.iter().flat_map(|names| file_names(names)).collect::<IndexSet<_>>() {
        if let Err(cause) = library.add(name, files) {
            warnings.push(format!("material library {name:?} is left out: {cause}"));
            library.incomplete = true;
        }
    }
    library
}

impl Library {
    fn add(&mut self, name: &str, files: &Files) -> Result<(), Cause> {
        let path = locate(files.folder, name)?;
        let tidied: String = lines(&text(&files.read(&path)?)?).map(|line| tidy(line) + "\n").collect();
        let (materials, _) = parse(&tidied, |unread| tobj::load_mtl_buf(unread))?;
        if materials.is_empty() {
            return Err(Cause::Malformed("it has no materials".into()));
        }
        for material in materials {
            let folder = path.parent().unwrap_or(&path).to_owned();
            self.materials.entry(material.name.clone()).or_insert((material, folder));
        }
        Ok(())
    }
}

/// Spaces part names and also lie within them, so a name ends at its extension.
fn file_names(names: &str) -> Vec<&str> {
    let spaced = names.to_ascii_lowercase().replace(['\t', '"'], " ");
    let ends = spaced.match_indices(".mtl ").map(|(at, _)| at + ".mtl".len()).chain([names.len()]);
    let names = ends.scan(0, |start, end| Some(&names[std::mem::replace(start, end)..end]));
    let names = names.map(|name| name.trim_matches([' ', '\t', '"']));
    names.take_while(|name| !name.starts_with("# ")).filter(|name| !name.is_empty()).collect()
}

/// Keeps only what is read, so that a fault in the rest costs nothing.
fn tidy(line: &str) -> String {
    let (keyword, rest) = split_word(line);
    match keyword.to_ascii_lowercase().as_str() {
        "newmtl" if !rest.is_empty() => format!("newmtl {rest}"),
        "kd" => match numbers(rest).map_while(number).collect::<Vec<_>>()[..] {
            [red, green, blue, ..] => format!("Kd {red} {green} {blue}"),
            [grey, ..] => format!("Kd {grey} {grey} {grey}"),
            // A spectrum, or XYZ.
            [] => String::new(),
        },
        "d" => numbers(rest).filter_map(number).last().map_or_else(String::new, |opacity| format!("d {opacity}")),
        "map_kd" if !rest.is_empty() => format!("map_Kd {rest}"),
        "map_d" if !rest.is_empty() => format!("map_d {rest}"),
        _ => String::new(),
    }
}
