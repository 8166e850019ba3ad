//! Tests of import, animation and the built-in scenes, on files that the tests write themselves.

#![cfg(test)]

mod animation;
mod basis;
mod built_in;
mod carried;
mod checks;
mod draco;
mod errors;
mod extensions;
mod file;
mod geometry;
mod glass;
mod in_memory;
mod limits;
mod materials;
mod meshopt_views;
mod mutation;
mod obj;
mod obj_exporters;
mod paths;
mod staging;
mod up_axis;
