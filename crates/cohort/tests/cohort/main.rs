//! From files and choices to who is who, who counts, and what the models find.
#![allow(clippy::unwrap_used)]

mod arrivals;
mod designs;
mod effects;
mod erasure;
mod exclusions;
mod formulas;
mod groups;
mod joining;
mod lasting;
mod parts;
mod people;
mod quality;
mod released;
mod scene;
mod sessions;
#[path = "../support/mod.rs"]
mod support;
mod within;

use support::*;
