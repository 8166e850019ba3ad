//! The `shadowlab` binary: it opens the window, or runs a command.

// They panic on a closed pipe; `say` does not.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod args;
mod commands;
mod gates;
mod outputs;
mod progress;
mod route;
mod say;
mod unheeded;
mod view;

use std::io::Write;
use std::process::ExitCode;

use shadowlab_lab::Error;
use shadowlab_renderer::Error::Override;

/// What a command has to say on standard output, and whether it counts as a failure all the same.
struct Outcome {
    text: String,
    failure: Option<String>,
}

impl From<String> for Outcome {
    fn from(text: String) -> Self {
        Self { text, failure: None }
    }
}

fn main() -> ExitCode {
    const WRONG_CALL: u8 = 2;
    let (failure, code) = match pollster::block_on(commands::run(args::Args::read())) {
        Ok(Outcome { text, failure }) => {
            // A reader that has seen enough, such as `head`, is no fault.
            let written = std::io::stdout().write_all(text.as_bytes());
            let unwritten = written.err().filter(|error| error.kind() != std::io::ErrorKind::BrokenPipe);
            (failure.or(unwritten.map(|error| error.to_string())), 1)
        }
        Err(error @ (Error::Setting(_) | Error::Request(_) | Error::Render(Override { .. }))) => {
            (Some(error.to_string()), WRONG_CALL)
        }
        Err(error) => (Some(error.to_string()), 1),
    };
    failure.map_or(ExitCode::SUCCESS, |message| {
        say::line(format_args!("error: {message}"));
        code.into()
    })
}
