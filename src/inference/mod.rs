//! Estimating a prior from answers.
