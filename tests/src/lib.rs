//! End-to-end tests. They draw on this machine's real adapter, and fail if it has none.
#![cfg(test)]

mod causes;
mod combinations;
mod custom_filter;
mod faults;
mod maths;
mod motion;
mod presets;
mod savings;
mod studies;
mod support;
mod window;
