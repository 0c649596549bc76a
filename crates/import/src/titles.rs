//! The titles of columns that mean something to us, and how a dataset keeps a user's apart.

use std::collections::HashMap;
use std::sync::LazyLock;

use experiment::trial_file::{COLUMNS, Column, Scope, Sharing};

use crate::{Text, cell};

pub const EXCLUDED: &str = "excluded";
pub const EXCLUSION_REASON: &str = "exclusion_reason";
/// What those two are called while they are read, since the user may have had such columns too.
pub const IS_EXCLUDED: &str = "excluded\nby the dataset";
pub const WHY_EXCLUDED: &str = "reason\nof the dataset";
/// The columns that end each row of a dataset.
pub const DATASET_COLUMNS: [&str; 5] =
    ["id", EXCLUDED, EXCLUSION_REASON, "dataset_id", "origin_id"];

/// The columns of a minimal table that say whose a row is, or what was shown and answered.
pub const MINIMAL: [&str; 12] = [
    "participant",
    "study",
    "session",
    "condition",
    "part",
    "angle_deg",
    "scene_light_deg",
    "response",
    "convex",
    "trials",
    "rt_ms",
    "trial_kind",
];
/// More of that kind, in a table that this program wrote.
const BOOKKEEPING: [&str; 3] = ["format_version", "trial", "trial_type"];
/// Ends the title of a user's column in a dataset, where its name would mean something else.
const RENAMED: &str = "_original";

/// Our own columns, by [key](cell::key).
static DECLARED: LazyLock<HashMap<String, &Column>> =
    LazyLock::new(|| COLUMNS.iter().map(|column| (cell::key(column.name), column)).collect());

pub fn is_among(names: &[&str], title: &str) -> bool {
    names.iter().any(|name| cell::same_name(name, title))
}

/// Whether a column of a table that this program wrote is no matter for an analysis.
pub fn is_passed_over(title: &str) -> bool {
    let is_private = |ours: &&Column| matches!(ours.sharing, Sharing::Identifier | Sharing::Never);
    is_among(&BOOKKEEPING, title) || DECLARED.get(&cell::key(title)).is_some_and(is_private)
}

/// Whether a dataset would take a user's column of this name for one of its own.
fn is_taken(name: &str) -> bool {
    let is_of_trial = DECLARED.get(&cell::key(name)).is_some_and(|c| c.scope == Scope::Trial);
    is_of_trial
        || is_passed_over(name)
        || is_among(&MINIMAL, name)
        || is_among(&DATASET_COLUMNS, name)
}

/// The title under which a dataset holds a user's column, so that it is read again as that column.
pub fn title_in_dataset(name: &str) -> String {
    let suffix = if is_taken(name.trim_end_matches(RENAMED)) { RENAMED } else { "" };
    [name, suffix].concat()
}

/// The reverse of [`title_in_dataset`].
pub fn original_name(title: &str) -> &str {
    let base = title.trim_end_matches(RENAMED);
    let is_renamed = is_taken(base) || DECLARED.contains_key(&cell::key(base));
    title.strip_suffix(RENAMED).filter(|_| is_renamed).unwrap_or(title)
}

/// Our own spelling of a column's name, if it is one of ours.
pub fn spelled(name: &str) -> Text {
    DECLARED.get(&cell::key(name)).map_or(name, |ours| ours.name).into()
}
