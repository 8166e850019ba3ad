//! The WGSL files, embedded so that the binary needs no folder beside it.

/// Each file's path in this crate, and its text.
pub static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The text of a file, by its path in this crate, such as `lib/frame.wgsl`.
pub fn source(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}
