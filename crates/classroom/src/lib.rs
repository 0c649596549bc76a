//! Teaching: the code that carries a student's result, the pool of a class's codes, and the
//! simulated observer of the explainer.
//!
//! Results travel as [`ResultCode`]s whether a phone sends them or a student reads them out, so a
//! live class and a list of codes give the same picture.
//!
//! ```
//! let pasted = classroom::PastedCodes::of("Student 1: 4CES-XZ9X, Student 2: 6Q14-4FJD");
//! assert_eq!(classroom::Pool(pasted.codes).to_csv().lines().count(), 3);
//! ```

mod code;
mod demonstration;
mod live;
mod pool;
mod reading;
mod spotting;
mod standing;
mod summary;

pub use code::{CodeError, ResultCode};
pub use demonstration::{Demonstration, Smoothing};
pub use live::{Class, GATHER_MS, Known, NEWS_WAIT_SECONDS, News, Reach};
pub use pool::{Added, MAX_STUDENTS, Pool, PoolFull};
pub use reading::PastedCodes;
pub use standing::Standing;
pub use summary::{ClassMean, Summary};
