//! Studies, runs and their files.

#![allow(clippy::unwrap_used)]

mod display;
mod in_person;
mod links;
mod parts;
mod people;
mod read_back;
mod released;
mod run;
mod scene;
mod scenery;
mod sessions;
mod stimulus;
mod study;
#[path = "../../../../tests/support/mod.rs"]
mod support;
mod understanding;
mod world;
