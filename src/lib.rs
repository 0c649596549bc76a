//! Measures where a person's visual system assumes that light comes from.
//!
//! A shaded disc is a bump lit from one side or a dent lit from the other, so the shape that a
//! person reports shows which light they think likelier. Stone, Kerrigan and Porrill (2009), "Where
//! is the light? Bayesian perceptual priors for lighting direction", turn 1152 such reports into a
//! probability for each direction. This crate runs that experiment and fits that prior.
//!
//! Angles are in degrees, anticlockwise from the observer's right, so 90° is up. Apart from `web`,
//! nothing here touches a page, a file, a clock or entropy: time and seeds are arguments.
//!
//! # Example
//!
//! Simulate someone who expects light from 25° left of straight above, and recover that.
//!
//! ```
//! use lightprior::analysis::{Settings, fit};
//! use lightprior::circular::Angle;
//! use lightprior::observer::{Observer, Prior};
//! use rand::SeedableRng;
//!
//! let observer = Observer::new(Prior::von_mises(Angle::from_bias(25.0), 0.8));
//! let answers = observer.tally(36, 1152, &mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
//! let result = fit(&answers, &Settings::default())?;
//! assert!((result.bias_deg - 25.0).abs() < 5.0);
//! # Ok::<(), lightprior::analysis::FitError>(())
//! ```

pub mod circular;
pub mod experiment;
pub mod json;
pub mod records;
pub mod study;

#[cfg(feature = "analysis")]
pub mod analysis;
#[cfg(feature = "analysis")]
pub mod classroom;
#[cfg(feature = "analysis")]
pub mod export;
#[cfg(feature = "analysis")]
pub mod import;
#[cfg(feature = "analysis")]
pub mod inference;
#[cfg(feature = "analysis")]
pub mod minimal_model;
#[cfg(feature = "analysis")]
pub mod observer;
#[cfg(feature = "analysis")]
pub mod plot;

#[cfg(feature = "web")]
pub mod web;
