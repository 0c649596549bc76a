//! A class's results: the code that carries one, and the pool of them all.
//!
//! Results travel as [`ResultCode`]s whether a phone sends them or a student reads them out, so a
//! live class and a list of codes give the same picture.

mod code;
pub mod live;
mod pool;
mod reading;

pub use code::{CodeError, ResultCode};
pub use pool::{MAX_STUDENTS, Pool, Standing};
pub use reading::{Reading, Unread};
