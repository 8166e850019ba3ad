//! Sending work to the GPU, and learning what became of it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use web_time::Instant;
use wgpu::{Features, SubmissionIndex};

use super::timing::Stopwatch;
use super::{Commands, Gpu, Timings};
use crate::{Error, Result};

impl Gpu {
    /// Records passes and submits them. It is over once they have run.
    pub async fn submit<T, E: From<Error>>(&self, record: impl FnOnce(&mut Commands) -> Result<T, E>) -> Result<T, E> {
        Ok(self.execute(None, record).await?.0)
    }

    /// The same, with their times.
    pub async fn time<T, E: From<Error>>(
        &self,
        record: impl FnOnce(&mut Commands) -> Result<T, E>,
    ) -> Result<(T, Timings), E> {
        self.execute(self.has(Features::TIMESTAMP_QUERY).then(Stopwatch::default), record).await
    }

    async fn execute<T, E: From<Error>>(
        &self,
        stopwatch: Option<Stopwatch>,
        record: impl FnOnce(&mut Commands) -> Result<T, E>,
    ) -> Result<(T, Timings), E> {
        let started_at = Instant::now();
        let accepted = self.guard(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut commands = Commands::new(self, &mut encoder);
            commands.stopwatch = stopwatch;
            let outcome = record(&mut commands);
            let (stopwatch, passes) = (commands.stopwatch, encoder.finish());
            let recorded_at = Instant::now();
            let submission = self.send([passes]);
            outcome.map(|outcome| (outcome, stopwatch, recorded_at, submission))
        });
        let (outcome, stopwatch, recorded_at, submission) = accepted.await?;
        self.completion_of(submission).await?;
        let [cpu_ms, waited_ms] =
            [recorded_at - started_at, recorded_at.elapsed()].map(|span| span.as_secs_f64() * 1e3);
        Ok((outcome, Timings::new(stopwatch.unwrap_or_default().read(self).await?, cpu_ms, waited_ms)))
    }

    /// Runs work that calls wgpu, and returns what wgpu would otherwise panic on.
    pub async fn guard<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        // wgpu panics on meeting a browser's internal error, which is better left to the console.
        let filters: &[_] = if cfg!(target_family = "wasm") {
            &[Validation, OutOfMemory]
        } else {
            &[Validation, Internal, OutOfMemory]
        };
        let scopes: Vec<_> = filters.iter().map(|&filter| self.device.push_error_scope(filter)).collect();
        let outcome = {
            let _turn = self.shared.recording.lock();
            work()
        };
        // All are closed before any is awaited, so that none takes in the errors of others who use the device.
        let verdicts: Vec<_> = scopes.into_iter().rev().map(wgpu::ErrorScopeGuard::pop).collect();
        let mut errors = Vec::new();
        for verdict in verdicts {
            errors.extend(verdict.await);
        }
        let error = match (self.shared.lost.get(), errors.first()) {
            (Some(message), _) => Error::Lost(message.clone()),
            (_, Some(wgpu::Error::OutOfMemory { .. })) => Error::OutOfMemory,
            (_, Some(error)) => Error::Refused(error.to_string()),
            (None, None) => return outcome,
        };
        // Whatever was made in the failed work may be invalid, and must not be handed out again.
        self.shared.pipelines.clear();
        self.shared.pools.clear();
        Err(error.into())
    }

    /// No other thread submits until what this returns is dropped. wgpu cannot resize a window's surface otherwise.
    pub fn hold_submissions(&self) -> impl Drop + '_ {
        self.shared.submitting.lock()
    }

    /// Submits commands that the caller has recorded, and checks nothing.
    pub fn send(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> SubmissionIndex {
        let _turn = self.hold_submissions();
        let submission = self.queue.submit(commands);
        self.shared.pools.free_retired();
        submission
    }

    /// Carries out the writes so far, which frees their staging memory. A lost device is reported by the guard.
    pub(crate) fn flush(&self) {
        if self.drive(self.send([])).is_err() {
            self.proves_lost();
        }
    }

    async fn completion_of(&self, submission: SubmissionIndex) -> Result<()> {
        self.drive(submission)?;
        if cfg!(target_family = "wasm") {
            let (sender, done) = async_channel::bounded(1);
            self.queue.on_submitted_work_done(move || _ = sender.try_send(()));
            _ = done.recv().await;
        }
        self.check_not_lost()
    }

    /// A desktop's device calls back only while a thread sleeps in it, as this one does until a submission has run. A
    /// browser's calls back by itself, and there this returns at once.
    pub(super) fn drive(&self, submission: SubmissionIndex) -> Result<()> {
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu panics if it is here that the driver reports the loss of the device.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(until)));
        let polled = polled.map_err(|_| Error::Lost("its driver has reset it".into()))?;
        polled.map(drop).map_err(|cause| Error::Lost(cause.to_string()))
    }

    pub(super) fn check_not_lost(&self) -> Result<()> {
        self.shared.lost.get().map_or(Ok(()), |message| Err(Error::Lost(message.clone())))
    }
}
