//! From answers to a prior for light direction, for one observer or a group.
//!
//! A shaded disc is a bump lit from one side or a dent lit from the other, so the shape that a
//! person reports shows which light they think likelier. Stone, Kerrigan and Porrill (2009), "Where
//! is the light? Bayesian perceptual priors for lighting direction", turn 1152 such reports into a
//! probability for each direction. Equation numbers are theirs.
//!
//! Simulate someone who expects light from 25° left of straight above, and recover that:
//!
//! ```
//! use experiment::Angle;
//! use fit::{FitSettings, ObserverModel, Prior, Verdict, fit};
//! use rand::SeedableRng;
//!
//! let model = ObserverModel::new(Prior::von_mises(Angle::from_bias(25.0), 1.0));
//! let tally = model.tally(36, 1152, &mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
//! let result = fit(&tally, &FitSettings::default())?;
//! assert_eq!(result.verdict, Verdict::ClearDirection);
//! assert!((result.headline().bias_deg - 25.0).abs() < 6.0);
//! # Ok::<(), fit::FitError>(())
//! ```

mod adaptive;
mod agreement;
mod baseline;
mod catch_trials;
mod checks;
mod circular;
mod distribution;
mod drift;
mod estimate;
mod fit;
mod group;
mod headline;
mod inference;
pub mod model;
pub mod numbers;
mod observer;
mod population;
mod reading;
mod reliability;
mod scene;
mod settings;
pub mod simulation;
mod summary;
mod tally;
mod verdict;

pub use adaptive::{Suggestion, suggest};
pub use agreement::{Agreement, Change, agreement};
pub use baseline::baseline_bias_deg;
pub use catch_trials::CatchTrials;
pub use checks::{CHECK_SEED, Check, Checks, FamilyEvidence, check};
pub use circular::{CircularSummary, Test, arc_contains, arc_width_deg, summarize, wrap_deg};
pub use drift::drift;
pub use estimate::Estimate;
pub use fit::{AngleFit, Fit, FitError, fit};
pub use group::{Group, PUBLISHED_BIASES_DEG, group};
pub use headline::{Headline, Measurement};
pub use inference::paper::Validation;
pub use inference::robust::Family;
pub use observer::{
    DIRECTIONS, Decibels, HUMAN_SIGMA, Habit, ObserverModel, Prior, SimulatedCohort,
    SimulatedPerson, SimulatedPopulation,
};
pub use population::{Cluster, DirectionEvidence, Kind, Membership, Population};
pub use reading::Reading;
pub use reliability::{Retest, retest};
pub use scene::{AssumedLight, SceneFit};
pub use settings::{FitSettings, Method, SettingsError};
pub use simulation::{simulate_parts, simulate_run};
pub use summary::{Baseline, Summary};
pub use tally::{AngleTally, Count, SceneTally, Tally};
pub use verdict::Verdict;

/// The version of the files in which fits are saved: the fit JSON, and the tables of an export.
pub const FORMAT_VERSION: u32 = 1;
