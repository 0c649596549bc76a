//! From answers to results. The pages, the workers and the command line all call this.
//!
//! ```
//! use lightprior::analysis::{Settings, Verdict, fit};
//! use lightprior::circular::Angle;
//! use lightprior::observer::{Observer, Prior};
//! use rand::SeedableRng;
//!
//! let observer = Observer::new(Prior::von_mises(Angle::from_bias(25.0), 1.0));
//! let tally = observer.tally(36, 1152, &mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
//! let result = fit(&tally, &Settings::default())?;
//! assert_eq!(result.verdict, Verdict::ClearDirection);
//! assert!((result.bias_deg - 25.0).abs() < 6.0);
//! # Ok::<(), lightprior::analysis::FitError>(())
//! ```

mod adaptive;
mod agreement;
mod checks;
pub mod cohort;
mod fit;
mod group;
pub mod job;
mod planning;
mod settings;
mod verdict;

pub use adaptive::suggest;
pub use agreement::{Agreement, agreement};
pub use checks::{Check, Checks, Evidence, check};
pub use fit::{AngleFit, Fit, FitError, fit};
pub use group::{Comparison, Group, PUBLISHED_BIASES_DEG, compare_groups, compare_paired, group};
pub use planning::{Design, Effect, Plan, Power, plan};
pub use settings::{Method, Settings, SettingsError};
pub use verdict::Verdict;

pub use crate::circular::statistics::Test;
pub use crate::inference::paper::Validation;
pub use crate::inference::robust::Family;
