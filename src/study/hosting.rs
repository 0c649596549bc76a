//! From the study builder's form to what an experimenter uploads or links to.
//!
//! [`form`] lists the fields, a [`Draft`] holds what was typed into them and checks it, a
//! [`Package`] is the study as an archive, and a [`Platform`] makes the links for recruiting.

mod draft;
pub mod form;
mod package;
mod recruitment;

pub use draft::{Draft, Problem};
pub use package::{Package, PackageError, Site};
pub use recruitment::{Platform, design_link};
