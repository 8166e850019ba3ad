//! The WGSL files, embedded so that the binary needs no folder beside it.

static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR");

/// The text of a file, by its path in this crate, such as `lib/frame.wgsl`.
pub fn source(path: &str) -> Option<&'static str> {
    FILES.get_file(path)?.contents_utf8()
}
