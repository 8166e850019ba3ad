//! Writing files so that a crash or a full disk leaves the old one whole.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use image::DynamicImage;
use tempfile::NamedTempFile;

use crate::{Error, Result};

/// It takes the place of the old file in one step when it is finished, and leaves no trace if it is dropped before.
pub struct NewFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Beside {
        file: NamedTempFile,
        target: PathBuf,
    },
    /// A device or a pipe must not be renamed over.
    Itself(File),
}

impl NewFile {
    pub fn create(path: &Path) -> Result<Self> {
        let sink = || -> io::Result<Sink> {
            // A link is written through, not replaced.
            let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let old = target.metadata().ok();
            if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
                // A folder or a locked file gives its own error.
                return File::create(&target).map(Sink::Itself);
            }
            let folder = target.parent().unwrap_or(&target);
            folder.metadata()?;
            let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            if let Some(old) = old {
                file.as_file().set_permissions(old.permissions())?;
            }
            Ok(Sink::Beside { file, target })
        };
        Ok(Self { path: path.into(), sink: sink().map_err(|cause| Error::file(path, cause))? })
    }

    pub fn writer(&self) -> &File {
        match &self.sink {
            Sink::Beside { file, .. } => file.as_file(),
            Sink::Itself(file) => file,
        }
    }

    pub fn finish(self) -> Result<()> {
        let Sink::Beside { file, target } = self.sink else { return Ok(()) };
        let kept = file.as_file().sync_all().and_then(|()| Ok(file.persist(target)?));
        kept.map(drop).map_err(|cause| Error::file(&self.path, cause))
    }
}

pub fn save_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = NewFile::create(path)?;
    file.writer().write_all(bytes).map_err(|cause| Error::file(path, cause))?;
    file.finish()
}

pub fn png_bytes(image: &DynamicImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(|cause| Error::Request(cause.to_string()))?;
    Ok(bytes.into_inner())
}
