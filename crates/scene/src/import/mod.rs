//! Opens scene files.

mod blending;
mod budget;
mod error;
mod files;
mod foreign;
mod gltf;
mod images;
mod ktx2;
mod locate;
mod obj;
mod storage;
mod text;
mod up_axis;

use std::path::Path;

pub use error::{Cause, Error};
use files::Files;
pub use storage::{Disk, InMemory, Storage};
use up_axis::{UpAxis, seems_z_up};

use crate::Scene;

/// Told how much of the work is done, from 0 to 1.
type Progress<'a> = &'a (dyn Fn(f32) + Sync);

/// Reads a glTF, GLB or OBJ file. `progress` is told how much is done, from 0 to 1.
pub fn open(path: &Path, progress: &(dyn Fn(f32) + Sync)) -> Result<Scene, Error> {
    open_from(&Disk, path, progress)
}

/// The same, where the file and those that it names are in `storage`.
pub fn open_from(storage: &dyn Storage, path: &Path, progress: &(dyn Fn(f32) + Sync)) -> Result<Scene, Error> {
    progress(0.0);
    let scene = read(storage, path, progress).map_err(|cause| Error { path: path.to_owned(), cause })?;
    progress(1.0);
    Ok(Scene { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), ..scene })
}

fn read(storage: &dyn Storage, path: &Path, progress: Progress) -> Result<Scene, Cause> {
    let files = Files::beside(path, storage);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    foreign::check(&extension)?;
    let bytes = files.read(path)?;
    if bytes.is_empty() {
        return Err(Cause::Empty);
    }
    let (mut scene, up) = match extension.as_str() {
        "obj" => (obj::read(bytes, &files, progress)?, UpAxis::Unstated),
        _ => (gltf::read(&bytes, &files, progress)?, UpAxis::Defined),
    };
    blending::keep_where_needed(&mut scene);
    scene.seems_z_up = seems_z_up(&scene, up);
    scene.warnings.extend(files.warnings());
    Ok(Scene { files: files.into_paths(), ..scene })
}
