//! Progress on standard error, drawn only on a terminal.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressStyle};
use shadowlab_lab::Progress;

pub async fn with_bar<T>(doing: &'static str, work: impl AsyncFnOnce(Progress) -> T) -> T {
    const STEPS: f32 = 1000.0;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3} %")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS as u64).with_style(style).with_message(doing);
    let outcome = work(Progress::new(&|share| {
        bar.set_position((share * STEPS) as u64);
        ControlFlow::Continue(())
    }))
    .await;
    bar.finish_and_clear();
    outcome
}
