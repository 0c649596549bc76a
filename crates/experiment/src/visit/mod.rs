//! The rules of one page load: which study a link opens, for whom and in which session, what is
//! sent where, and what the last screen may claim.

mod admission;
mod arrival;
mod code;
mod courier;
mod ending;
mod error;
mod identity;
mod invitation;
mod parameters;
mod summary;

pub use admission::Admission;
pub use courier::{Courier, Reply, Shipment, Status};
pub use ending::{Ending, Outlook};
pub use error::LinkError;
pub use identity::{Assignment, Claim, Identity};
pub use invitation::{Invitation, Page, Request, TRIES, casual_scope};
pub use parameters::{Parameters, names_nobody};
pub use summary::Summary;
