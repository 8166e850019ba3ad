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
    "rays" "Rays",
    "hybrid" "Hybrid",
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
    "bevy" "Bevy",
    "threejs" "three.js",
    "godot" "Godot",
);

pub const LESSONS: &[Preset] = embedded!("lessons":
    "two-passes" "How the two passes work",
    "acne" "Acne",
    "peter-panning" "Peter-panning",
    "cascades" "What cascades are for",
    "perspective-aliasing" "Perspective aliasing",
    "shimmer" "Shimmer",
    "crawling-sun" "A crawling sun",
    "popping-cascades" "Popping cascades",
    "ghosting" "Ghosting",
    "light-bleeding" "Light bleeding",
    "soft-shadows" "Soft shadows",
    "maps-or-rays" "Maps or rays?",
    "thin-wall" "A point light leaks through a wall",
    "lamp-near-plane" "A lamp shines through a wall beside it",
    "closed-room" "Sunlight in a room's corners",
    "caster-behind" "A caster behind the camera",
    "one-sided" "A sheet that casts nothing",
    "glass" "Glass that casts all or nothing",
    "vast-ground" "A small thing on a vast ground",
    "esm-or-vsm" "Is ESM better than VSM in every way?",
    "over-darkening" "Does ESM want an over-darkening of 0.05?",
    "box-or-gaussian" "Does a 7×7 box beat a 7×7 Gaussian?",
    "cascade-seams" "Do cascades have seams that PSSM avoids?",
    "resolution" "Are four splits of 2048² near perfect?",
    "fixed-normal-offset" "Does a normal offset of 0.4 cure acne?",
    "depth-precision" "Does more precision cure acne?",
    "back-faces" "Does drawing back faces cure acne?",
    "light-box" "Is a box round the view good enough?",
    "fog-and-sectors" "Does fog make the size of a level free?",
);
