use crate::cells::Cells;
use crate::error::{ImportError, Problem};

/// A table in some format.
pub trait RowReader {
    /// Shows `visit` each row in turn, and stops at the first error.
    fn each_row(&mut self, visit: &mut Visit) -> Result<(), ImportError>;

    /// Whether the format itself says where one result ends and the next begins, as lists of JSON
    /// do. In text, a header that comes again may start another person or only another block.
    fn marks_results(&self) -> bool {
        false
    }

    /// What the user should know about the table, to follow "In FILE,".
    fn note(&self) -> Option<&'static str> {
        None
    }
}

pub type Visit<'a> = dyn FnMut(&Cells) -> Result<(), Problem> + 'a;
