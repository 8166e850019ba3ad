//! Rewrites an OBJ file, line for line, in the one form that tobj reads correctly.
//!
//! tobj takes polylines for faces, loses its place when only some vertices have a colour, normal or UV, and overflows
//! on a negative index that is out of range.

use indexmap::IndexSet;

use super::{numbers, split_word};
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::limits;

/// Index 1 stands in for a UV or normal that a corner lacks. Faces before any `usemtl` have material 0.
const PREAMBLE: &str = "vt 0 0\nvn 0 0 0\ng 0\n";

pub struct Statements {
    /// Each group in it is named by the index of its material.
    pub text: String,
    /// The first is empty, for faces with no material.
    pub materials: IndexSet<String>,
    /// What follows each `mtllib`.
    pub libraries: IndexSet<String>,
    pub points_and_lines: usize,
    positions: usize,
    uvs: usize,
    normals: usize,
    triangles: Budget,
}

impl Statements {
    pub fn tidy(source: &str) -> Result<Self, Cause> {
        let mut tidied = Self {
            text: String::with_capacity(source.len()),
            materials: IndexSet::from([String::new()]),
            libraries: IndexSet::new(),
            points_and_lines: 0,
            positions: 0,
            uvs: 0,
            normals: 0,
            triangles: Budget::new("triangles", limits::TRIANGLES),
        };
        let mut statement = String::new();
        // The empty line ends a last statement that asks to be continued.
        for (at, line) in source.lines().chain([""]).enumerate() {
            if let Some(start) = line.trim_end().strip_suffix('\\').filter(|_| !line.starts_with('#')) {
                statement.extend([start, " "]);
            } else {
                statement.push_str(line);
                tidied.add(&statement).map_err(|cause| cause.within(format!("line {}", at + 1)))?;
                statement.clear();
            }
            tidied.text.push('\n');
        }
        if tidied.triangles.spent() == 0 { Err(Cause::NoTriangles) } else { Ok(tidied) }
    }

    pub fn models(&self) -> Result<Vec<tobj::Model>, Cause> {
        let options = tobj::LoadOptions { single_index: true, ..Default::default() };
        let (models, _) = super::parse(&self.text, |unread| {
            let mut whole = std::io::Read::chain(PREAMBLE.as_bytes(), unread);
            tobj::load_obj_buf(&mut whole, &options, |_| Ok(Default::default()))
        })?;
        Ok(models)
    }

    fn add(&mut self, statement: &str) -> Result<(), Cause> {
        let (keyword, rest) = split_word(statement);
        let words = numbers(rest);
        match keyword {
            "v" => {
                self.positions += 1;
                let mut words: Vec<_> = words.take(6).collect();
                // A lone fourth number is a weight, which matters only to curves.
                if matches!(words.len(), 3..6) {
                    words.splice(3.., ["1"; 3]);
                }
                self.write(keyword, words.into_iter());
            }
            "vt" => {
                self.uvs += 1;
                self.write(keyword, words.chain(["0"]).take(2));
            }
            "vn" => {
                self.normals += 1;
                self.write(keyword, words);
            }
            "f" => self.face(rest)?,
            "l" | "p" => self.points_and_lines += 1,
            "usemtl" => self.text += &format!("g {}", self.materials.insert_full(rest.into()).0),
            "mtllib" => _ = self.libraries.insert(rest.into()),
            _ => {}
        }
        Ok(())
    }

    fn write<'a>(&mut self, keyword: &str, words: impl Iterator<Item = &'a str>) {
        self.text.push_str(keyword);
        self.text.extend(words.flat_map(|word| [" ", word]));
    }

    fn face(&mut self, corners: &str) -> Result<(), Cause> {
        let count = numbers(corners).count() as u64;
        if count < 3 {
            self.points_and_lines += 1;
            return Ok(());
        }
        Budget::new("corners in one face", limits::FACE_CORNERS).spend(count)?;
        self.triangles.spend(count - 2)?;
        self.text.push('f');
        for corner in numbers(corners) {
            let mut parts = corner.split('/');
            let position = absolute("vertex", parts.next().unwrap_or_default(), self.positions)?;
            let mut optional = |what, count| match parts.next() {
                None | Some("" | "0") => Ok(1),
                // Some exporters number an attribute that they never write.
                Some(_) if count == 0 => Ok(1),
                Some(index) => absolute(what, index, count).map(|index| index + 1),
            };
            self.text += &format!(" {position}/{}/{}", optional("UV", self.uvs)?, optional("normal", self.normals)?);
        }
        Ok(())
    }
}

/// Counts from 1. A negative index counts back from the last of the `count` so far.
fn absolute(what: &str, word: &str, count: usize) -> Result<usize, Cause> {
    let index: isize = word.parse().map_err(|_| Cause::Malformed(format!("{word:.20} is not a {what} index")))?;
    let absolute = if index < 0 { (count + 1).saturating_add_signed(index) } else { index.unsigned_abs() };
    if (1..=count).contains(&absolute) {
        Ok(absolute)
    } else {
        Err(Cause::Malformed(format!("{what} index {index} is out of range: there are {count}")))
    }
}
