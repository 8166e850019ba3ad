//! Lines on standard error. `eprintln!` panics once the reader has gone, which would lose the work in hand.

use std::fmt::Display;
use std::io::Write;

pub fn line(text: impl Display) {
    _ = writeln!(std::io::stderr(), "{text}");
}

pub fn warning(text: impl Display) {
    line(format_args!("warning: {text}"));
}
