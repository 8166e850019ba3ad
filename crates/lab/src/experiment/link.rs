//! An experiment as the part of an address that follows `#`, which a browser sends to no server.
//!
//! A link comes from a stranger. It has a preset's limits, and reading one opens no file and runs nothing: its scene
//! is a bare name, and its filters come as text, for the user to see before they are drawn with.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use shadowlab_scene::InMemory;

use super::file::{LARGEST_FILE, TOO_LARGE, options};
use super::{Experiment, SceneSource};
use crate::{Error, Result};

/// Chromium opens no longer address.
const LONGEST: usize = 2 << 20;
/// A preset and two filters, at their limits.
const MOST_UNPACKED_BYTES: usize = 3 * LARGEST_FILE as usize + 2;
/// It parts the preset from the text of each filter, and can be in neither.
const SEPARATOR: &str = "\0";
const DAMAGED: &str = "it is cut short or damaged; copy all of it again";

#[derive(Clone)]
pub struct Link {
    /// If its scene is a file, that is only a name, and says nothing of where the file is.
    pub experiment: Experiment,
}

fn refused(cause: impl std::fmt::Display) -> Error {
    Error::Request(format!("this link cannot be opened: {cause}"))
}

impl Link {
    /// What a link calls each of its filters.
    pub const FILTER_NAME: &str = "from_link.wgsl";

    /// Whether what the user has typed is meant as one, and not as a path.
    pub fn is_meant_by(typed: &Path) -> bool {
        let starts = |text: &str| ["#", "http://", "https://"].iter().any(|start| text.starts_with(start));
        typed.to_str().is_some_and(starts) && !typed.is_file()
    }

    /// It begins with `#`.
    pub fn fragment_of(experiment: &Experiment) -> Result<String> {
        let mut sent = experiment.clone();
        let filters: Vec<_> = sent.filters_in_files().map(|custom| custom.text().to_owned()).collect();
        sent.forget_folders();
        let preset = options().to_string(&sent).map_err(|cause| Error::Request(cause.to_string()))?;
        let packed = compress_to_vec_zlib([vec![preset], filters].concat().join(SEPARATOR).as_bytes(), 9);
        let fragment = format!("#experiment={}", URL_SAFE_NO_PAD.encode(packed));
        // A link that would not open must not be handed out.
        Self::read(&fragment).map(|_| fragment)
    }

    /// From a whole address, or its fragment alone.
    pub fn read(address: &str) -> Result<Self> {
        if address.len() > LONGEST {
            return Err(refused(format!("a link can be at most {} MiB", LONGEST >> 20)));
        }
        let (_, fragment) = address.split_once('#').ok_or_else(|| refused("it has no `#`, and nothing is fetched"))?;
        // A sentence round a link often leaves its punctuation on it.
        let fragment = fragment.trim().trim_end_matches(['.', ',', ';', ')', '>', '"', '\'']);
        let (mut experiment, mut scene) = (None, None);
        for part in fragment.split('&') {
            match part.split_once('=') {
                Some(("lesson" | "preset", name)) if experiment.is_none() => {
                    experiment = Some(Experiment::built_in_named(name).map_err(refused)?);
                }
                Some(("experiment", packed)) if experiment.is_none() => experiment = Some(unpacked(packed)?),
                Some(("scene", name)) if scene.is_none() => scene = Some(SceneSource::BuiltIn(name.into())),
                _ => {
                    return Err(refused(
                        "after `#` comes one of `lesson=`, `preset=` or `experiment=`, and `scene=` if wanted",
                    ));
                }
            }
        }
        let mut experiment = experiment.unwrap_or_default();
        if scene.is_some() && experiment.scene.is_some() {
            return Err(refused("it has a scene of its own, and so takes no `scene=`"));
        }
        experiment.scene = experiment.scene.or(scene);
        if let Some(built_in @ SceneSource::BuiltIn(_)) = &experiment.scene {
            built_in.check_exists().map_err(refused)?;
        }
        Ok(Self { experiment })
    }

    /// The code of the sender's own filters, each once.
    pub fn filters(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.experiment.clone().filters_in_files().map(|custom| custom.text().into()).collect();
        texts.dedup();
        texts
    }

    /// The name of the file that it is for, which it does not carry.
    pub fn scene_file(&self) -> Option<&Path> {
        match &self.experiment.scene {
            Some(SceneSource::File(name)) => Some(name),
            _ => None,
        }
    }
}

fn unpacked(packed: &str) -> Result<Experiment> {
    let packed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| refused(DAMAGED))?;
    let bytes = decompress_to_vec_zlib_with_limit(&packed, MOST_UNPACKED_BYTES)
        .map_err(|fault| refused(if fault.status == TINFLStatus::HasMoreOutput { TOO_LARGE } else { DAMAGED }))?;
    let text = String::from_utf8(bytes).map_err(|_| refused(DAMAGED))?;
    let mut parts = text.split(SEPARATOR);
    let preset = parts.next().filter(|preset| preset.len() as u64 <= LARGEST_FILE).ok_or_else(|| refused(TOO_LARGE))?;
    let mut experiment = Experiment::from_ron(preset, Path::new("its preset")).map_err(refused)?;
    experiment.forget_folders();
    for custom in experiment.filters_in_files() {
        // With only itself to be read, it can include none of the user's files.
        let code = parts.next().ok_or_else(|| refused(DAMAGED))?;
        custom.reload(&InMemory::from_iter([(Link::FILTER_NAME, code.into())])).map_err(refused)?;
    }
    parts.next().map_or(Ok(experiment), |_| Err(refused(DAMAGED)))
}

impl Experiment {
    /// Leaves nothing that tells of the sender's folders, or that leads into the reader's.
    fn forget_folders(&mut self) {
        if let Some(SceneSource::File(path)) = &mut self.scene {
            *path = path.to_string_lossy().rsplit(['/', '\\']).next().unwrap_or_default().into();
        }
        self.filters_in_files().for_each(|custom| custom.file = Link::FILTER_NAME.into());
    }
}
