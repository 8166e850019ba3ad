//! Rewrites an OBJ file, line for line, in the one form that tobj reads correctly.
//!
//! tobj takes polylines for faces, loses its place when only some vertices have a colour, normal or UV, and overflows
//! on a negative index that is out of range.

use std::fmt::Write;
use std::num::NonZeroU32;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::{lines, number, numbers, split_word};
use crate::import::Cause;
use crate::import::budget::{Budget, check_room};
use crate::limits;

/// Index 1 stands in for a UV or normal that a corner lacks. Faces before any `usemtl` have material 0.
const PREAMBLE: &str = "vt 0 0\nvn 0 0 0\ng 0\n";

/// About what tobj and the mesh hold between them for each triangle, and for each vertex, UV or normal.
const WORKING_BYTES: u64 = 160;

/// A run of faces with one material and one smoothing group. tobj keeps neither, so they go in its name.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Group {
    pub material: usize,
    pub smoothing: Option<NonZeroU32>,
}

impl Group {
    pub fn named(name: &str) -> Self {
        let (material, smoothing) = split_word(name);
        Self { material: material.parse().unwrap_or_default(), smoothing: smoothing.parse().ok() }
    }
}

/// Refuses a file by a quick count of its triangles, which may be too low but is never too high.
pub fn check_size(bytes: &[u8]) -> Result<(), Cause> {
    // A triangle takes at least two bytes.
    if bytes.len() as u64 / 2 <= limits::TRIANGLES {
        return Ok(());
    }
    let triangles = |corners: &[u8]| {
        let pairs = corners.iter().zip(&corners[1..]).take_while(|(_, next)| **next != b'#');
        pairs.filter(|(byte, next)| **byte <= b' ' && (b'-'..=b'9').contains(next)).count().saturating_sub(2) as u64
    };
    let faces = bytes.par_split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| line.starts_with(b"f "));
    triangle_budget().spend(faces.map(triangles).sum())
}

fn triangle_budget() -> Budget {
    Budget::new("triangles", limits::TRIANGLES)
}

pub struct Statements {
    /// Each group in it is named by its [`Group`].
    pub text: String,
    /// The first is empty, for faces with no material.
    pub materials: IndexSet<String>,
    /// What follows each `mtllib`.
    pub libraries: IndexSet<String>,
    pub points_and_lines: usize,
    group: Group,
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
            group: Group::default(),
            positions: 0,
            uvs: 0,
            normals: 0,
            triangles: triangle_budget(),
        };
        let mut statement = String::new();
        // The empty line ends a last statement that asks to be continued.
        for (at, line) in lines(source).chain([""]).enumerate() {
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
        let attributes = (self.positions + self.uvs + self.normals) as u64;
        check_room(WORKING_BYTES * (self.triangles.spent() + attributes))?;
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
                self.write(keyword, mended(words).take(2));
            }
            "vn" => {
                self.normals += 1;
                // Windows prints NaN as `-1.#IND`, which cuts the line short. Such a normal is no normal.
                let is_whole = numbers(rest).nth(2).is_some();
                self.write(keyword, mended(words.filter(|_| is_whole)).take(3));
            }
            "f" | "fo" => self.face(rest)?,
            "s" => {
                let name = numbers(rest).next().unwrap_or_default();
                let smoothing = if name == "on" { Some(NonZeroU32::MIN) } else { name.parse().ok() };
                self.enter(Group { smoothing, ..self.group });
            }
            "l" | "p" => self.points_and_lines += 1,
            "usemtl" => {
                let (material, _) = self.materials.insert_full(rest.into());
                self.enter(Group { material, ..self.group });
            }
            "mtllib" => _ = self.libraries.insert(rest.into()),
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, group: Group) {
        if std::mem::replace(&mut self.group, group) != group {
            _ = write!(self.text, "g {} {}", group.material, group.smoothing.map_or(0, NonZeroU32::get));
        }
    }

    fn write<'a>(&mut self, keyword: &str, words: impl Iterator<Item = &'a str>) {
        self.text.push_str(keyword);
        for word in words {
            self.text.push(' ');
            self.text.extend(word.chars().map(|letter| if letter == ',' { '.' } else { letter }));
        }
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
            _ = write!(self.text, " {position}/{}/{}", optional("UV", self.uvs)?, optional("normal", self.normals)?);
        }
        Ok(())
    }
}

/// With zeros for what is not a number, and after the end. A bad UV or normal is not worth losing the file for.
fn mended<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    words.map(|word| if number(word).is_some() { word } else { "0" }).chain(std::iter::repeat("0"))
}

/// Counts from 1. A negative index counts back from the last of the `count` so far.
fn absolute(what: &str, word: &str, count: usize) -> Result<usize, Cause> {
    let index: isize = word
        .parse()
        .map_err(|_| Cause::Malformed(format!("{:.20} is not a {what} index", word.escape_debug().to_string())))?;
    let absolute = if index < 0 { (count + 1).saturating_add_signed(index) } else { index.unsigned_abs() };
    if (1..=count).contains(&absolute) {
        Ok(absolute)
    } else {
        Err(Cause::Malformed(format!("{what} index {index} is out of range: there are {count}")))
    }
}
