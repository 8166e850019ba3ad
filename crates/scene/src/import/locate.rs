//! Finds a file by a name that was written on its author's machine.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::text::{file_name, keeping_bytes};
use super::{Cause, Storage};

/// How many parts from the end of a path are tried under the folder.
const LONGEST_TAIL: usize = 4;

/// If it is not at its path, the end of that path may lead to it from `folder`, and its letters may differ in case.
/// A URL or a network path is only ever looked for in that way.
pub fn locate(storage: &dyn Storage, folder: &Path, name: &str) -> Result<PathBuf, Cause> {
    let name = name.replace('\\', "/");
    let by_tail = |name: &str| by_tail(storage, folder, name);
    if is_url(&name) {
        let path = name.split(['?', '#']).next().unwrap_or_default();
        return by_tail(&percent_decoded(path)).or_else(|| by_tail(&name)).ok_or(Cause::Url);
    }
    // Merely asking whether one exists makes Windows log in to its host. Blender starts a relative path so, too.
    if name.starts_with("//") || name.starts_with("/??/") {
        return by_tail(&name).ok_or(Cause::NetworkPath);
    }
    let named = folder.join(file_name(&name));
    Ok(if storage.is_file(&named) { named } else { by_tail(&name).unwrap_or(named) })
}

pub fn percent_decoded(uri: &str) -> String {
    keeping_bytes(&percent_decode_str(uri).collect::<Vec<_>>()).into_owned()
}

/// A scheme of one letter is a Windows drive.
fn is_url(name: &str) -> bool {
    name.split_once(":/").is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'))
}

fn by_tail(storage: &dyn Storage, folder: &Path, name: &str) -> Option<PathBuf> {
    // Joining a drive to the folder would replace the folder.
    let after_drive = name.rsplit(':').next().unwrap_or_default();
    let parts: Vec<_> = after_drive.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let follow =
        |start| parts[start..].iter().try_fold(folder.to_owned(), |folder, part| child(storage, &folder, part));
    (parts.len().saturating_sub(LONGEST_TAIL)..parts.len()).filter_map(follow).find(|path| storage.is_file(path))
}

fn child(storage: &dyn Storage, folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(file_name(name));
    if storage.size(&exact).is_ok() {
        return Some(exact);
    }
    // The folder of a bare file name is the empty path, which cannot be listed.
    let names = storage.names_in(&folder.join(".")).ok()?.into_iter();
    let wanted = name.to_lowercase();
    let alike = names.filter(|found| keeping_bytes(found.as_encoded_bytes()).to_lowercase() == wanted);
    alike.min().map(|found| folder.join(found))
}
