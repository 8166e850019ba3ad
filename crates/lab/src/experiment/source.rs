//! Where a scene comes from.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shadowlab_scene::{BUILT_IN, BuiltIn, Scene, Storage};
use shadowlab_settings::suggestion;

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum SceneSource {
    BuiltIn(String),
    File(PathBuf),
}

impl Default for SceneSource {
    fn default() -> Self {
        Self::BuiltIn(BUILT_IN[0].name.into())
    }
}

/// Its short name.
impl std::fmt::Display for SceneSource {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::BuiltIn(name) => name.fmt(to),
            Self::File(path) => path.file_name().unwrap_or(path.as_os_str()).display().fmt(to),
        }
    }
}

/// Whether the user means a built-in thing: a bare word that is not a file here.
pub(super) fn is_bare_name(typed: &Path) -> bool {
    !typed.is_file() && typed.extension().is_none() && typed.components().count() == 1
}

impl SceneSource {
    /// A path, or the name of a built-in scene.
    pub fn typed(typed: &Path) -> Self {
        if is_bare_name(typed) { Self::BuiltIn(typed.display().to_string()) } else { Self::File(typed.into()) }
    }

    /// Whether both name one scene, however their paths are spelt.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) if a != b => {
                a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
            }
            _ => self == other,
        }
    }

    pub fn check_exists(&self) -> Result<()> {
        match self {
            Self::File(path) => path.metadata().map(drop).map_err(|cause| Error::file(path, cause)),
            Self::BuiltIn(name) => built_in(name).map(drop),
        }
    }

    pub fn load(&self, storage: &dyn Storage, progress: &(dyn Fn(f32) + Sync)) -> Result<Scene> {
        match self {
            Self::File(path) => Ok(shadowlab_scene::open_from(storage, path, progress)?),
            Self::BuiltIn(name) => built_in(name).map(BuiltIn::build),
        }
    }
}

fn built_in(name: &str) -> Result<&'static BuiltIn> {
    BuiltIn::named(name).ok_or_else(|| {
        let names: Vec<_> = BUILT_IN.iter().map(|scene| scene.name).collect();
        Error::Unknown { kind: "scene", name: name.into(), hint: suggestion(name, &names) }
    })
}
