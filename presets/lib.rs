//! The built-in presets and lessons, as RON text.

#[derive(Debug, Clone, Copy)]
pub struct Preset {
    pub name: &'static str,
    /// What a menu calls it.
    pub title: &'static str,
    pub ron: &'static str,
}

macro_rules! embedded {
    ($folder:literal: $($name:literal $title:literal),* $(,)?) => {
        &[$(Preset { name: $name, title: $title, ron: include_str!(concat!($folder, "/", $name, ".ron")) }),*]
    };
}

pub const PRESETS: &[Preset] = embedded!("settings":
    "default" "Default",
    "fast" "Fast",
    "accurate" "Accurate",
    "basic" "Basic",
    "pcf" "PCF",
    "vsm" "VSM",
    "esm" "ESM",
    "normal-offset" "Normal offset",
    "pcss" "PCSS",
    "evsm" "EVSM",
    "msm" "MSM",
    "lispsm" "LiSPSM",
    "sdsm" "SDSM",
    "epssm" "EPSSM",
    "virtual" "Virtual",
);

pub const LESSONS: &[Preset] = &[];
