//! The versions of the preset format. A file of an older one is brought up to the present one as it is read, with the
//! settings that draw what it drew then.

use std::path::Path;

use ron::Value;
use serde::{Deserialize, Serialize};
use shadowlab_renderer::engines::Engine;
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::filters::pcss::Penumbras;
use shadowlab_renderer::projection::Sizing;
use shadowlab_renderer::{GlassShadows, Keeping, Settings, Temporal};

use super::{Experiment, SceneSource, Side};

pub const FORMAT_VERSION: u32 = 2;

/// The version of the format. A file that leaves it out is of version 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Version(u32);

impl Version {
    pub(super) const FIRST: Self = Self(1);

    pub(super) fn when_left_out() -> Self {
        Self::FIRST
    }
}

impl Default for Version {
    fn default() -> Self {
        Self(FORMAT_VERSION)
    }
}

impl Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(self.0)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match u32::deserialize(from)? {
            0 => Err(serde::de::Error::custom("format versions start at 1")),
            known @ ..=FORMAT_VERSION => Ok(Self(known)),
            newer => Err(serde::de::Error::custom(format!(
                "this preset is of format version {newer}, and this shadowlab reads up to {FORMAT_VERSION}; update shadowlab"
            ))),
        }
    }
}

impl Experiment {
    /// `written` parses the file again with no types, which tells a setting that it names from one that it leaves out.
    pub(super) fn migrated<E>(mut self, written: impl FnOnce() -> Result<Value, E>) -> Result<Self, E> {
        if self.version == Version::FIRST {
            let written = written()?;
            self.keep_staging_of_file();
            keep_first_picture(&mut self.settings, field(&written, &["settings"]));
            if let Some(Side::Settings(side_b)) = &mut self.versus {
                keep_first_picture(side_b, field(&written, &["versus"]));
            }
        }
        Ok(Self { version: Version::default(), ..self })
    }

    /// In version 1, a glTF camera's planes are not read, its lamps have one range under every engine, and neither
    /// follows its node. Only its first 16 lights shine. No file has glass.
    fn keep_staging_of_file(&mut self) {
        self.edits.no_glass |= matches!(self.scene, Some(SceneSource::File(_)));
        let is_obj = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"));
        if matches!(&self.scene, Some(SceneSource::File(path)) if !is_obj(path)) {
            self.edits.automatic_planes |= self.camera.is_none();
            self.edits.automatic_ranges |= self.lights.is_empty();
            self.edits.first_lights |= self.lights.is_empty();
            self.edits.at_rest = true;
        }
    }
}

/// In version 1, PCSS has no penumbra wider than `widest`, a mesh that deforms has no coarser version, glass is a cut-out, each lamp
/// has a whole map, and no frame takes anything from the one before.
fn keep_first_picture(settings: &mut Settings, written: Option<&Value>) {
    let leaves_out = |path: &[&str]| written.and_then(|settings| field(settings, path)).is_none();
    if let Filter::Pcss(pcss) = &mut settings.filter
        && leaves_out(&["filter", "penumbras"])
    {
        pcss.penumbras = Penumbras::Capped;
    }
    if let Engine::Bevy(bevy) = &mut settings.engine
        && leaves_out(&["engine", "taa"])
    {
        bevy.taa = false;
    }
    if let Engine::Godot(godot) = &mut settings.engine
        && leaves_out(&["engine", "lamps", "shares_atlas"])
    {
        godot.lamps.shares_atlas = false;
    }
    if leaves_out(&["savings", "coarsens_deforming"]) {
        settings.savings.coarsens_deforming = false;
    }
    if leaves_out(&["lamps", "sizing"]) {
        settings.lamps.sizing = Sizing::Fixed;
    }
    if leaves_out(&["glass"]) {
        settings.glass = GlassShadows::CutOut;
    }
    if leaves_out(&["temporal"]) {
        settings.temporal = Temporal::Off;
    }
    if leaves_out(&["keeping"]) {
        settings.keeping = Keeping::Off;
    }
}

/// The value at the end of a path of field names.
pub(super) fn field<'a>(value: &'a Value, path: &[&str]) -> Option<&'a Value> {
    match (value, path) {
        (_, []) => Some(value),
        (Value::Option(Some(inner)), _) => field(inner, path),
        (Value::Map(fields), [name, rest @ ..]) => field(fields.get(&Value::from(*name))?, rest),
        _ => None,
    }
}
