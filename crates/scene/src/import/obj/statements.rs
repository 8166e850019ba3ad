//! Reads the statements of an OBJ file.

use std::num::NonZeroU32;

use glam::{DVec2, DVec3, Vec2, Vec3};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::polygon::triangulate;
use super::syntax::{numbers, split_word, statements, words};
use super::vertices::{Corner, Parts};
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::import::text::excerpt;
use crate::limits;

/// About what is held, here and in the mesh, for each triangle, and for each position, UV, normal or name.
const WORKING_BYTES: u64 = 96;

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

/// What the corners of faces refer to.
#[derive(Default)]
pub struct Attributes {
    pub positions: Vec<DVec3>,
    /// As written, and no longer than it takes to reach the last position that has one.
    pub colours: Vec<Option<Vec3>>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
}

pub struct Statements {
    pub attributes: Attributes,
    pub parts: Parts,
    /// The first is empty, for faces with no material.
    pub materials: IndexSet<String>,
    /// What follows each `mtllib`.
    pub libraries: IndexSet<String>,
    pub points_and_lines: usize,
    pub curves: usize,
    material: u32,
    smoothing: Option<NonZeroU32>,
    /// The corners of the face in hand. It is kept to save an allocation for each.
    face: Vec<Corner>,
    triangles: Budget,
    memory: Budget,
}

impl Statements {
    pub fn read(text: &str) -> Result<Self, Cause> {
        let mut read = Self {
            attributes: Attributes::default(),
            parts: Parts::default(),
            materials: IndexSet::from([String::new()]),
            libraries: IndexSet::new(),
            points_and_lines: 0,
            curves: 0,
            material: 0,
            smoothing: None,
            face: Vec::new(),
            triangles: triangle_budget(),
            memory: Budget::new("bytes of geometry", u64::MAX).in_memory(1),
        };
        for (line, statement) in statements(text) {
            read.add(&statement).map_err(|cause| cause.within(format!("line {line}")))?;
        }
        match (read.triangles.spent(), read.curves) {
            (0, 0) => Err(Cause::NoTriangles),
            (0, _) => Err(Cause::Malformed("it has only free-form surfaces or curves; export it as polygons".into())),
            _ => Ok(read),
        }
    }

    fn add(&mut self, statement: &str) -> Result<(), Cause> {
        let (keyword, rest) = split_word(statement);
        match keyword {
            "v" => self.attributes.add_position(rest)?,
            "vt" => self.attributes.uvs.push(DVec2::from(numbers(rest).map(Option::unwrap_or_default)).as_vec2()),
            // Windows prints NaN as `-1.#IND`. Such a normal is no normal, and is not worth losing the file for.
            "vn" => {
                self.attributes.normals.push(vector(numbers(rest)).unwrap_or_default().as_vec3().normalize_or_zero())
            }
            "f" | "fo" => return self.add_face(rest),
            "usemtl" => self.material = self.materials.insert_full(rest.into()).0 as u32,
            "mtllib" => _ = self.libraries.insert(rest.into()),
            _ => {
                self.note(keyword, rest);
                return Ok(());
            }
        }
        self.memory.spend(WORKING_BYTES)
    }

    /// Takes in a statement that needs no memory.
    fn note(&mut self, keyword: &str, rest: &str) {
        match keyword {
            "s" => {
                let group = words(rest).next().unwrap_or_default();
                self.smoothing = if group == "on" { Some(NonZeroU32::MIN) } else { group.parse().ok() };
            }
            "l" | "p" => self.points_and_lines += 1,
            "curv" | "surf" => self.curves += 1,
            _ => {}
        }
    }

    fn add_face(&mut self, corners: &str) -> Result<(), Cause> {
        self.face.clear();
        let mut unread = words(corners);
        let read = unread
            .by_ref()
            .take(limits::FACE_CORNERS as usize)
            .try_for_each(|word| self.attributes.corner(word, self.smoothing).map(|corner| self.face.push(corner)));
        let count = (self.face.len() + usize::from(read.is_err()) + unread.count()) as u64;
        if count < 3 {
            self.points_and_lines += 1;
            return Ok(());
        }
        Budget::new("corners in one face", limits::FACE_CORNERS).spend(count)?;
        self.triangles.spend(count - 2)?;
        self.memory.spend(WORKING_BYTES * (count - 2))?;
        read?;
        let position = |place: usize| self.attributes.positions[self.face[place].position as usize];
        triangulate(self.face.len(), position, |place| self.parts.add(self.material, self.face[place]));
        Ok(())
    }
}

impl Attributes {
    fn add_position(&mut self, text: &str) -> Result<(), Cause> {
        // A lone fourth number is a weight, which matters only to curves.
        let [x, y, z, red, green, blue] = numbers(text);
        let position = vector([x, y, z]).ok_or_else(|| {
            Cause::Malformed(format!("position parse error: a vertex needs three numbers, not `{}`", excerpt(text)))
        })?;
        if let Some(colour) = vector([red, green, blue]) {
            self.colours.resize(self.positions.len(), None);
            self.colours.push(Some(colour.as_vec3()));
        }
        self.positions.push(position);
        Ok(())
    }

    fn corner(&self, word: &str, smoothing: Option<NonZeroU32>) -> Result<Corner, Cause> {
        let mut indices = word.split(['/']);
        let position = absolute("vertex", indices.next().unwrap_or_default(), self.positions.len())? - 1;
        if !self.positions[position as usize].is_finite() {
            return Err(Cause::NotFinite(format!("the position of vertex {}", position + 1)));
        }
        let mut optional = |what, count| match indices.next() {
            None | Some("" | "0") => Ok(None),
            // Some exporters number an attribute that they never write.
            Some(_) if count == 0 => Ok(None),
            Some(index) => absolute(what, index, count).map(NonZeroU32::new),
        };
        let uv = optional("UV", self.uvs.len())?;
        let normal = optional("normal", self.normals.len())?.filter(|&normal| self.normal(Some(normal)) != Vec3::ZERO);
        Ok(Corner { position, uv, normal, smoothing: smoothing.filter(|_| normal.is_none()) })
    }

    pub fn uv(&self, number: Option<NonZeroU32>) -> Vec2 {
        number.map_or(Vec2::ZERO, |number| self.uvs[number.get() as usize - 1])
    }

    pub fn normal(&self, number: Option<NonZeroU32>) -> Vec3 {
        number.map_or(Vec3::ZERO, |number| self.normals[number.get() as usize - 1])
    }
}

fn vector([x, y, z]: [Option<f64>; 3]) -> Option<DVec3> {
    Some(DVec3::new(x?, y?, z?))
}

/// Counts from 1. A negative index counts back from the last of the `count` so far.
fn absolute(what: &str, word: &str, count: usize) -> Result<u32, Cause> {
    let index: isize =
        word.parse().map_err(|_| Cause::Malformed(format!("{} is not a {what} index", excerpt(word))))?;
    let absolute = if index < 0 { (count + 1).saturating_add_signed(index) } else { index.unsigned_abs() };
    if (1..=count).contains(&absolute) {
        Ok(absolute as u32)
    } else {
        Err(Cause::Malformed(format!("{what} index {index} is out of range: there are {count}")))
    }
}
