//! How much the importer takes. Past any of these it refuses the file, and reads the others.

use crate::error::Problem;

const MB: u64 = 1 << 20;

/// The bytes in one file, whether it stands alone or lies in an archive.
pub const MAX_FILE_BYTES: u64 = 256 * MB;
/// The bytes in a JSON file, which takes about ten times its size in memory.
pub const MAX_JSON_BYTES: u64 = 64 * MB;
/// The commas and opening brackets in a JSON file. Each value takes memory, however short it is.
pub const MAX_JSON_MARKS: u64 = 5_000_000;
/// The objects in a JSON file times its different keys.
pub const MAX_JSON_CELLS: u64 = 64_000_000;
/// The bytes that an archive or workbook may unpack to, with everything nested in it.
pub const MAX_UNPACKED_BYTES: u64 = 4096 * MB;
/// How many times larger than itself an archive may unpack. Real tables reach about 40.
pub const MAX_RATIO: u64 = 200;
/// The files in an archive, with everything nested in it.
pub const MAX_ENTRIES: u64 = 100_000;
/// Archives inside one another.
pub const MAX_NESTING: u64 = 3;
/// The columns in a table.
pub const MAX_COLUMNS: u64 = 2_000;
/// The rows, such as titles, in which a header is sought.
pub const HEADER_ROWS: usize = 50;
/// The sessions in one table, over all its participants.
pub const MAX_SESSIONS: u64 = 100_000;
/// The sessions in one table times its further columns, and the cells in a table of people.
pub const MAX_FACTS: u64 = 5_000_000;
/// The values of a column that can be a within-subjects factor.
pub const MAX_LEVELS: usize = 12;
/// The blocks in one part of a session, if `block` is to be a term.
pub const MAX_BLOCKS: usize = 250;
/// The trials that a table of counts may stand for.
pub const MAX_COUNTED_TRIALS: u64 = 50_000_000;

/// Refuses a file by its size, so that it need not be read.
pub fn check_size(bytes: u64) -> Result<(), Problem> {
    check_bytes(bytes, MAX_FILE_BYTES, "in one file")
}

/// The bytes that an archive of `packed` bytes may unpack to.
pub(crate) fn unpacked_allowance(packed: usize) -> u64 {
    (16 * MB + MAX_RATIO * packed as u64).min(MAX_UNPACKED_BYTES)
}

pub(crate) fn check_bytes(bytes: u64, limit: u64, where_: &str) -> Result<(), Problem> {
    if bytes <= limit {
        return Ok(());
    }
    Err(Problem::TooLarge { limit: limit / MB, what: format!("MB {where_}") })
}

/// Refuses a `count` of `what` that is over its `limit`.
pub fn check(count: u64, limit: u64, what: &str) -> Result<(), Problem> {
    if count <= limit { Ok(()) } else { Err(Problem::TooLarge { limit, what: what.into() }) }
}
