//! The estimators, against reference fits and simulated observers.

#![allow(clippy::unwrap_used)]

mod adaptive;
mod checks;
mod estimators;
mod groups;
mod headline;
mod models;
mod paper;
mod people;
mod population;
mod robust;
mod scene;
mod studies;
