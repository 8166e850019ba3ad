//! Why a file did not open.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it is not a file")]
    NotAFile,
    #[error("it is empty")]
    Empty,
    #[error("it is a Git LFS pointer, not the data; run `git lfs pull`")]
    LfsPointer,
    #[error("it is a URL, which is never fetched, and no file of that name is beside the scene")]
    Url,
    #[error("it is a network path, which is never fetched, and no file of that name is beside the scene")]
    NetworkPath,
    #[error("it is not a glTF, GLB or OBJ file")]
    UnknownFormat,
    #[error("{format} files are not read; {advice}")]
    ForeignFormat { format: &'static str, advice: &'static str },
    #[error("{0} is not supported yet; export the scene as plain glTF or GLB")]
    Unsupported(String),
    #[error("its JSON is not valid glTF: {0}")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Image(#[from] image::ImageError),
    #[error("{what} is cut short: it needs {needs} bytes and has {has}")]
    CutShort { what: String, needs: u64, has: u64 },
    #[error("{what} index {index} is out of range: there are {count}")]
    OutOfRange { what: &'static str, index: usize, count: usize },
    #[error("node {0} is in a cycle of nodes, or has two parents")]
    Cycle(usize),
    #[error("{0} is NaN or infinite")]
    NotFinite(String),
    #[error("it needs {found} {what}, and the limit is {limit}")]
    TooLarge { what: &'static str, found: u64, limit: u64 },
    #[error("it needs about {mebibytes} MiB of memory, which the system will not give")]
    NoRoom { mebibytes: u64 },
    #[error("it is not a PNG, JPEG, WebP, KTX2, TGA or BMP image")]
    UnknownImage,
    #[error("it has no triangles")]
    NoTriangles,
    #[error("all of its meshes are hidden by `KHR_node_visibility`")]
    AllInvisible,
    #[error("{0}")]
    Malformed(String),
    /// The cause lies in a buffer or image that the file refers to.
    #[error("{name}: {cause}")]
    Within { name: String, cause: Box<Cause> },
}

impl Cause {
    pub(super) fn within(self, name: String) -> Self {
        Self::Within { name, cause: Box::new(self) }
    }
}

/// The item that an index in the file refers to.
pub(super) fn item<'a, T>(what: &'static str, items: &'a [T], index: usize) -> Result<&'a T, Cause> {
    items.get(index).ok_or(Cause::OutOfRange { what, index, count: items.len() })
}

/// Names for a message: the first few, and how many others there are.
pub(super) fn abridged(mut names: Vec<String>) -> String {
    const MOST: usize = 8;
    let others = names.len().saturating_sub(MOST);
    names.truncate(MOST);
    names.extend((others > 0).then(|| format!("and {others} more")));
    names.join(", ")
}
