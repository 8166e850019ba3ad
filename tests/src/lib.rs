//! End-to-end tests. They draw on this machine's real adapter, and fail if it has none.
#![cfg(test)]

mod assignments;
mod atlas;
mod causes;
mod combinations;
mod comments;
mod custom_faults;
mod custom_filter;
mod diagnoses;
mod edits;
mod engine_exports;
mod engine_lights;
mod engine_starts;
mod engines;
mod faults;
mod figures;
mod flicker;
#[cfg(target_os = "linux")]
mod gl;
mod glass;
mod kept_maps;
mod layouts;
mod lessons;
mod limits;
mod links;
mod masks;
mod maths;
mod motion;
mod motion_vectors;
mod overrides;
mod paths;
mod penumbras;
mod planted;
mod presets;
mod rays;
mod savings;
mod session;
mod soak;
mod strict_compilers;
mod studies;
mod support;
mod temporal;
mod translation;
mod typed_presets;
mod versions;
mod window;
