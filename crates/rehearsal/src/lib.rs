//! A study and its analysis, tried on simulated people before anybody is paid.
//!
//! A [`Simulation`] draws the people. A [`Rehearsal`] adds the analysis, and cuts the work into
//! [`Batch`]es that any thread or worker can run. Each batch fits a pool of people from their trial
//! files, deals many studies from that pool, and gives each to the real models. An [`Outlook`] adds
//! up whichever batches have been run.
//!
//! ```
//! use experiment::Study;
//! use rehearsal::{Guess, Rehearsal, Simulation};
//!
//! let study = Study::from_json(r#"{"sessions": 1, "blocks": 4, "parts": [{"name": "a"}, {"name": "b"}]}"#)?;
//! let simulation = Simulation::new(&study, Guess::for_study(&study).expectation(), 1)?;
//! let rehearsal = Rehearsal::new(simulation, Default::default(), &[8, 40], 100)?;
//! let outlook = rehearsal.run()?;
//! assert_eq!(outlook.curves[0].term.formula.to_string(), "bias ~ part");
//! assert!(outlook.curves[0].needed(rehearsal::Aim::Effect, 0.8).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod deck;
mod error;
mod figure;
mod form;
mod goal;
mod guess;
mod length;
mod outlook;
mod pool;
mod preregistration;
mod proposal;
mod rehearsal;
mod rival;
mod simulation;
mod traits;
mod truth;
pub mod words;

pub use batch::{Batch, Scores};
pub use error::Error;
pub use form::{CellFields, Field, Fields, Form, Request};
pub use goal::{Aim, Goal, USUAL_POWER};
pub use guess::{Cell, Covariate, Guess};
pub use length::Length;
pub use outlook::{Curve, Outlook, Point};
pub use preregistration::Preregistration;
pub use rehearsal::{MOST_PEOPLE, MOST_STUDIES, Rehearsal, Term, sizes_up_to};
pub use rival::Rival;
pub use simulation::Simulation;
pub use traits::Trait;
