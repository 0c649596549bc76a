//! Browser plumbing that the pages share.

pub mod dom;
pub mod primed;

#[cfg(feature = "pages")]
pub mod class_api;
#[cfg(feature = "pages")]
pub mod figure;
#[cfg(feature = "pages")]
pub mod server;
#[cfg(feature = "pages")]
pub mod worker;
