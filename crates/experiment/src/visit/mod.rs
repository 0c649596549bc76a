//! The rules of one page load: which study a link opens, for whom and in which session, what is
//! sent where, and what the last screen may claim.

mod arrival;
mod courier;
mod ending;
mod error;
mod identity;
mod invitation;
mod parameters;

pub use courier::{Courier, Reply, Shipment, Status};
pub use ending::{Ending, Outlook};
pub use error::LinkError;
pub use identity::{Admission, Assignment, Identity, latest_answer};
pub use invitation::{Invitation, Page, Request, TRIES, casual_scope};
pub use parameters::{Parameters, names_nobody};
