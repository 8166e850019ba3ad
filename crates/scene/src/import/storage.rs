//! Where the user's files are: on a disk, or in memory, as a browser is given them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

/// All that reading scenes, presets and filters asks of a file system.
pub trait Storage {
    /// A file's size in bytes. A folder, a pipe or a device has none.
    fn size(&self, path: &Path) -> io::Result<Option<u64>>;

    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The first bytes of a file that may be far larger, or have no end.
    fn read_start(&self, path: &Path, most_bytes: u64) -> io::Result<Vec<u8>>;

    /// The names of the files and folders in a folder.
    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    /// The same path for every way to a file, with no link or `..` in it.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.size(path), Ok(Some(_)))
    }
}

/// The machine's own files.
pub struct Disk;

impl Storage for Disk {
    fn size(&self, path: &Path) -> io::Result<Option<u64>> {
        path.metadata().map(|metadata| metadata.is_file().then_some(metadata.len()))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }

    fn read_start(&self, path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(most_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Ok(folder.read_dir()?.flatten().map(|entry| entry.file_name()).collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}

/// Files collected from pairs of a path and its bytes. A scene among them can reach no others.
#[derive(Default)]
pub struct InMemory(BTreeMap<PathBuf, Vec<u8>>);

impl<P: AsRef<Path>> FromIterator<(P, Vec<u8>)> for InMemory {
    fn from_iter<I: IntoIterator<Item = (P, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (without_dots(path.as_ref()), bytes)).collect())
    }
}

impl InMemory {
    pub fn insert(&mut self, path: &Path, bytes: Vec<u8>) {
        self.0.insert(without_dots(path), bytes);
    }

    /// A file, or a folder with all that is in it.
    pub fn remove(&mut self, path: &Path) {
        let gone = without_dots(path);
        self.0.retain(|path, _| !path.starts_with(&gone));
    }

    fn file(&self, path: &Path) -> io::Result<&[u8]> {
        Ok(self.0.get(&without_dots(path)).ok_or_else(|| io::Error::new(ErrorKind::NotFound, "file not found"))?)
    }

    /// The paths of all files under a folder, from that folder.
    fn under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = without_dots(folder);
        self.0.range(folder.clone()..).map_while(move |(path, _)| path.strip_prefix(&folder).ok())
    }
}

impl Storage for InMemory {
    fn size(&self, path: &Path) -> io::Result<Option<u64>> {
        match self.file(path) {
            Err(_) if self.under(path).next().is_some() => Ok(None),
            file => Ok(Some(file?.len() as u64)),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.file(path).map(<[u8]>::to_vec)
    }

    fn read_start(&self, path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
        Ok(self.file(path)?.iter().take(most_bytes as usize).copied().collect())
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let mut names: Vec<_> = self.under(folder).filter_map(|path| path.iter().next()).map(OsString::from).collect();
        names.dedup();
        Ok(names)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(without_dots(path))
    }
}

/// Follows `.` and `..`, and takes every path from one root, which `..` does not leave.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => _ = plain.pop(),
            Component::CurDir | Component::RootDir | Component::Prefix(_) => {}
        }
    }
    plain
}
