//! What can go wrong in an experiment, and how a long one reports and is stopped.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{}:{line}:{column}: {cause}", path.display())]
    Preset { path: PathBuf, line: usize, column: usize, cause: String },
    #[error("there is no file or built-in {kind} called `{name}`; {hint}")]
    Unknown { kind: &'static str, name: String, hint: String },
    #[error(transparent)]
    Scene(#[from] shadowlab_scene::Error),
    #[error(transparent)]
    Render(#[from] shadowlab_renderer::Error),
    #[error(transparent)]
    Setting(#[from] shadowlab_settings::Error),
    /// A request that cannot be carried out as it stands.
    #[error("{0}")]
    Request(String),
    #[error("no surface in view faces a light, so there is nothing to score")]
    NothingToScore,
    /// With the label of one combination of a sweep.
    #[error("with {0}, {cause}", cause = Self::NothingToScore)]
    NothingToScoreWith(String),
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }

    /// `None` if an outcome only says that this adapter cannot draw some settings, so that a search can go on to others.
    pub(crate) fn unless_refused<T>(outcome: Result<T>) -> Result<Option<T>> {
        use shadowlab_renderer::Error::{Conflict, OutOfMemory, Override, TooLarge};
        match outcome {
            Err(Self::Render(TooLarge { .. } | Conflict(_) | Override { .. } | OutOfMemory)) => Ok(None),
            other => other.map(Some),
        }
    }
}

/// Told what share of a job is done. It breaks to cancel the job.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    listener: &'a dyn Fn(f32) -> ControlFlow<()>,
    start: f32,
    span: f32,
}

impl<'a> Progress<'a> {
    pub const IGNORED: Self = Self::new(&|_| ControlFlow::Continue(()));

    pub const fn new(listener: &'a dyn Fn(f32) -> ControlFlow<()>) -> Self {
        Self { listener, start: 0.0, span: 1.0 }
    }

    pub fn report(&self, share: f32) -> Result<()> {
        (self.listener)(self.start + self.span * share).continue_value().ok_or(Error::Cancelled)
    }

    /// For a part of the job that runs between two shares of it.
    pub fn part(&self, from: f32, to: f32) -> Self {
        Self { start: self.start + self.span * from, span: self.span * (to - from), ..*self }
    }

    /// For one of several equal parts.
    pub fn step(&self, index: usize, count: usize) -> Self {
        self.part(index as f32 / count as f32, (index + 1) as f32 / count as f32)
    }
}
