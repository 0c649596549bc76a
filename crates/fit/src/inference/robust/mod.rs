//! The robust estimator: the paper's observer with lapses, averaged over what is not known.
//!
//! z is a constant plus odd harmonics of θ. The posterior is a mixture of Laplace approximations,
//! one for each lapse rate and each shrinkage of the higher harmonics.

mod answers;
mod belief;
mod laplace;
mod misfit;
mod posterior;
pub mod series;
mod step;
mod weight;

pub use answers::Answers;
pub use belief::{CONSTANT, Family};
pub use misfit::Misfit;
pub use posterior::PriorPosterior;
pub use weight::Weight;
