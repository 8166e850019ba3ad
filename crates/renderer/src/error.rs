//! What can go wrong in drawing.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "no graphics adapter was found; install your GPU's Vulkan driver or, to draw without a GPU, \
         Mesa's (Debian: mesa-vulkan-drivers)"
    )]
    NoAdapter,
    #[error("no adapter is called `{name}`; the adapters are: {known}")]
    UnknownAdapter { name: String, known: String },
    #[error("{adapter} cannot run shadowlab: {cause}")]
    Unsuitable { adapter: String, cause: String },
    #[error("{what} is {size}, and the limit is {limit}")]
    TooLarge { what: String, size: String, limit: String },
    #[error(transparent)]
    Setting(#[from] shadowlab_settings::Error),
    #[error("{0}")]
    Conflict(&'static str),
    #[error("for the light `{name}`, {cause}")]
    Override { name: String, cause: String },
    /// A fault in the user's own filter.
    #[error("{}{}: {cause}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Filter { file: std::path::PathBuf, line: Option<usize>, cause: String },
    #[error("the GPU is out of memory; lower the resolution or the number of cascades")]
    OutOfMemory,
    #[error("the GPU was lost: {0}")]
    Lost(String),
    #[error("the GPU refused the frame: {0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn of_light(name: shadowlab_scene::LightName, cause: impl ToString) -> Self {
        Self::Override { name: name.to_string(), cause: cause.to_string() }
    }

    /// Refuses a number of bytes that is past its limit.
    pub fn check_bytes(what: &str, bytes: u64, limit: u64) -> Result<()> {
        let mib = |bytes: u64| format!("{} MiB", bytes.div_ceil(1 << 20));
        if bytes > limit {
            Err(Self::TooLarge { what: what.into(), size: mib(bytes), limit: mib(limit) })
        } else {
            Ok(())
        }
    }
}
