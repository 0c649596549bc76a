//! The experiment: its schedule, the stimulus's pixels, and a run as a state machine.

mod log;
mod outbox;
mod replay;
mod run;
pub mod schedule;
pub mod stimulus;
mod trial;

pub use log::{Answer, Cause, Entry, Event, Header, Input, KeyCheck, LOG_VERSION, Screen, letters};
pub use outbox::{Outbox, Parcel};
pub use replay::ReplayError;
pub use run::{Answered, OutOfTurn, Run, Step};
pub use trial::{Position, Shape, Trial};
