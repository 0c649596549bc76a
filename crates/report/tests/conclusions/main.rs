//! The field's studies, each with a planted truth, from trial files to the report's sentences.
//! `--nocapture` shows each report's results.

#![allow(clippy::unwrap_used)]

mod between;
mod planted;
mod scene;
mod within;
