//! glTF 2.0 and GLB.

mod accessor;
mod census;
mod clips;
mod document;
mod draco;
mod extensions;
mod frosting;
mod geometry;
mod hierarchy;
mod json;
mod materials;
mod meshopt;
mod primitive;
mod rigging;
mod schema;
mod staging;
mod targets;

use clips::Motions;
use document::Document;
use hierarchy::Hierarchy;
use rigging::Rigging;

use super::files::Files;
use super::{Cause, Progress};
use crate::{FileCounts, Scene};

pub fn read(bytes: &[u8], files: &Files, progress: Progress) -> Result<Scene, Cause> {
    let mut document = Document::parse(bytes, files)?;
    let hierarchy = Hierarchy::of(&document.root)?;
    census::check(&document.root, &hierarchy)?;
    if draco::unpack_all(&mut document)? {
        // A Draco stream has counts of its own.
        census::check(&document.root, &hierarchy)?;
    }
    let root = &document.root;
    let mut warnings = document.warnings.clone();
    let mut rigging = Rigging::new(&document, &hierarchy, Motions::read(&document, &mut warnings));
    let (mut scene, materials) =
        geometry::read(&document, &hierarchy, &mut rigging, &|done| progress(0.1 + 0.4 * done))?;
    scene.warnings.splice(..0, warnings);
    staging::read(root, &hierarchy, &mut rigging, &mut scene)?;
    scene.animation = rigging.rig.into();
    materials.load(&document, files, &mut scene, &|done| progress(0.5 + 0.5 * done));
    scene.counts = FileCounts {
        lights: root.extensions.punctual.lights.len(),
        cameras: root.cameras.len(),
        animations: root.animations.len(),
    };
    Ok(scene)
}
