//! Writing files so that a crash or a full disk leaves the old one whole.

use std::io::{Cursor, Write};
use std::path::Path;

use image::DynamicImage;

use crate::{Error, Result};

pub fn save_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let save = || -> std::io::Result<()> {
        // A link is written through, not replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            // A device or a pipe must not be renamed over, and a folder or a locked file gives its own error.
            return std::fs::write(&target, bytes);
        }
        let folder = target.parent().unwrap_or(&target);
        folder.metadata()?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    save().map_err(|cause| Error::file(path, cause))
}

pub fn png_bytes(image: &DynamicImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(|cause| Error::Request(cause.to_string()))?;
    Ok(bytes.into_inner())
}
