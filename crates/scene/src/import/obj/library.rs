//! Reads the MTL files that an OBJ file names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::DVec3;
use indexmap::IndexSet;

use super::syntax::{before_comment, number, numbers, split_word, statements, words};
use super::texture_map::TextureMap;
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::import::files::Files;
use crate::import::text::{decode, legible};

/// What is read of a material.
#[derive(Default)]
pub struct Definition {
    pub colour: Option<DVec3>,
    pub opacity: Option<f64>,
    /// One minus the opacity, as some exporters write it.
    pub transparency: Option<f64>,
    pub colour_map: Option<TextureMap>,
    pub opacity_map: Option<TextureMap>,
    /// The folder that its textures are named from.
    pub folder: PathBuf,
}

#[derive(Default)]
pub struct Library {
    definitions: Vec<Definition>,
    by_name: HashMap<String, usize>,
    /// For when one file has a comment after the name, and the other has not.
    by_bare_name: HashMap<String, usize>,
    /// Whether a file was left out, which is reason enough for a material to be missing.
    pub incomplete: bool,
}

pub fn read(statements: &IndexSet<String>, files: &Files, warnings: &mut Vec<String>) -> Library {
    let mut library = Library::default();
    for name in statements.iter().flat_map(|names| file_names(names)).collect::<IndexSet<_>>() {
        if let Err(cause) = library.add(name, files) {
            warnings.push(format!("material library {:?} is left out: {cause}", legible(name)));
            library.incomplete = true;
        }
    }
    library
}

impl Library {
    pub fn find(&self, name: &str) -> Option<&Definition> {
        let place = self.by_name.get(name).or_else(|| self.by_bare_name.get(before_comment(name)))?;
        Some(&self.definitions[*place])
    }

    fn add(&mut self, name: &str, files: &Files) -> Result<(), Cause> {
        let path = files.find(files.folder, name)?;
        let (bytes, folder, first) = (files.read(&path)?, path.parent().unwrap_or(&path), self.definitions.len());
        let memory = Budget::new("bytes of materials", u64::MAX).in_memory(2);
        for (_, statement) in statements(&decode(&bytes)?) {
            let (keyword, rest) = split_word(&statement);
            if rest.is_empty() {
                continue;
            }
            if keyword.eq_ignore_ascii_case("newmtl") {
                memory.spend_on::<Definition>(1)?;
                self.define(rest, folder);
            } else if let Some(definition) = self.definitions[first..].last_mut() {
                definition.add(&keyword.to_ascii_lowercase(), rest, files);
            }
        }
        if self.definitions.len() == first { Err(Cause::Malformed("it has no materials".into())) } else { Ok(()) }
    }

    /// The first of a name is the one that counts.
    fn define(&mut self, name: &str, folder: &Path) {
        self.by_name.entry(name.into()).or_insert(self.definitions.len());
        self.by_bare_name.entry(before_comment(name).into()).or_insert(self.definitions.len());
        self.definitions.push(Definition { folder: folder.into(), ..Definition::default() });
    }
}

impl Definition {
    fn add(&mut self, keyword: &str, rest: &str, files: &Files) {
        match keyword {
            "kd" => match numbers(rest) {
                [Some(red), Some(green), Some(blue)] => self.colour = Some(DVec3::new(red, green, blue)),
                [Some(grey), ..] => self.colour = Some(DVec3::splat(grey)),
                // A spectrum, or XYZ.
                [None, ..] => {}
            },
            "d" => self.opacity = words(rest).filter_map(number).last().or(self.opacity),
            "tr" => self.transparency = words(rest).find_map(number).or(self.transparency),
            "map_kd" => self.colour_map = Some(TextureMap::parse(rest)),
            "map_d" => self.opacity_map = Some(TextureMap::parse(rest)),
            _ => {}
        }
        if keyword.starts_with("map_") || matches!(keyword, "bump" | "disp" | "decal" | "norm" | "refl") {
            files.list(files.find(&self.folder, &TextureMap::parse(rest).name));
        }
    }
}

/// Spaces part names and also lie within them, so a name ends at its extension.
fn file_names(names: &str) -> Vec<&str> {
    let spaced = names.to_ascii_lowercase().replace(['\t', '"'], " ");
    let ends = spaced.match_indices(".mtl ").map(|(at, _)| at + ".mtl".len()).chain([names.len()]);
    let names = ends.scan(0, |start, end| Some(&names[std::mem::replace(start, end)..end]));
    let names = names.map(|name| name.trim_matches([' ', '\t', '"']));
    let is_comment = |&(at, name): &(usize, &str)| at > 0 && name.starts_with('#');
    names
        .enumerate()
        .take_while(|name| !is_comment(name))
        .map(|(_, name)| name)
        .filter(|name| !name.is_empty())
        .collect()
}
