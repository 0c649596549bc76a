//! The files that an analysis ends in.
