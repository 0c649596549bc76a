//! Phrases that the pages, the report, the dataset and the command line share.

use cohort::Cohort;

pub use crate::account::{LEVEL, checks, exclusions, weight};
pub use crate::amounts::{Digits, effect_size, noun, stated};
pub use crate::naming::Names;

/// To be said wherever a prior's shape is shown.
pub const UNKNOWABLE: &str = "Strength is relative to the assumed σ. The answers cannot show any part of a prior that repeats every 180°.";
/// To be said beside a model that the user did not choose.
pub const PROPOSED: &str = "This model follows from the study’s design.";
/// To be said beside methods that were written without the study file.
pub const WITHOUT_STUDY: &str = "To add the instructions, the inter-trial interval, the practice and the checks to these methods, analyse the study file that was run together with the trial files.";

/// What an export is called.
pub fn title(cohort: &Cohort) -> &'static str {
    match cohort.observers.iter().filter(|observer| observer.is_simulated()).count() {
        0 => "Priors for light direction",
        all if all == cohort.observers.len() => "Priors for light direction: simulated data",
        _ => "Priors for light direction: partly simulated data",
    }
}

/// Whether the study file would add to the methods.
pub fn lacks_study_file(cohort: &Cohort) -> bool {
    cohort.included().any(|one| one.facts.get("disc_deg").is_some()) && cohort.study().is_none()
}
