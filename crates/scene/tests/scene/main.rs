//! Tests of import, animation and the built-in scenes, on files that the tests write themselves.

#![cfg(test)]

mod animation;
mod built_in;
mod checks;
mod errors;
mod file;
mod geometry;
mod materials;
mod mutation;
mod obj;
mod staging;
