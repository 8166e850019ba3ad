//! Wavefront OBJ, with its MTL files.

mod geometry;
mod library;
mod materials;
mod polygon;
mod smoothing;
mod statements;
mod syntax;
mod texture_map;
mod vertices;

use statements::Statements;

use super::files::Files;
use super::{Cause, Progress, text};
use crate::Scene;

pub fn read(bytes: Vec<u8>, files: &Files, progress: Progress) -> Result<Scene, Cause> {
    statements::check_size(&bytes)?;
    let Statements { attributes, parts, materials, libraries, points_and_lines, curves, .. } =
        Statements::read(&text::decode(&bytes)?)?;
    drop(bytes);
    progress(0.5);
    let mut scene = geometry::build(&attributes, parts.finish(), &materials)?;
    for (what, count) in [("points and lines", points_and_lines), ("free-form curves and surfaces", curves)] {
        if count > 0 {
            scene.warnings.push(format!("{what} are left out (statements: {count})"));
        }
    }
    let library = library::read(&libraries, files, &mut scene.warnings);
    materials::load(&materials, &library, files, &mut scene, &|done| progress(0.6 + 0.4 * done));
    Ok(scene)
}
