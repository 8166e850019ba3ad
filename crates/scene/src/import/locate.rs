//! Finds a file by a name that was written on its author's machine.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::Cause;

/// How many parts from the end of a path are tried under the folder.
const LONGEST_TAIL: usize = 4;

/// If it is not at its path, the end of that path may lead to it from `folder`, and its letters may differ in case.
pub fn locate(folder: &Path, name: &str) -> Result<PathBuf, Cause> {
    let name = name.replace('\\', "/");
    // Windows would take two slashes as a network share.
    if name.contains("://") || name.starts_with("//") {
        return Err(Cause::Url);
    }
    let named = folder.join(&name);
    if named.exists() {
        return Ok(named);
    }
    let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let follow = |start| parts[start..].iter().try_fold(folder.to_owned(), |folder, part| child(&folder, part));
    let mut found = (parts.len().saturating_sub(LONGEST_TAIL)..parts.len()).filter_map(follow);
    Ok(found.find(|path| path.is_file()).unwrap_or(named))
}

fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    // The folder of a bare file name is the empty path, which cannot be listed.
    let names = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|found| found.eq_ignore_ascii_case(OsStr::new(name))).min().map(|found| folder.join(found))
}
