//! The value of `--smallest`.

use std::str::FromStr;

use cohort::{Choices, outcome_named};
use fit::model::Outcome;

/// The smallest effect of interest in one outcome.
#[derive(Clone, Copy)]
pub struct Smallest {
    pub outcome: Outcome,
    pub size: f64,
}

impl FromStr for Smallest {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        const FORM: &str = "write it as bias=5";
        let (name, size) = typed.split_once('=').ok_or(FORM)?;
        let outcome = outcome_named(name.trim()).map_err(|error| error.to_string())?;
        let size = import::cell::number(size.trim().trim_end_matches('°')).ok_or(FORM)?;
        Choices::default().set_smallest(outcome, size)?;
        Ok(Self { outcome, size })
    }
}
