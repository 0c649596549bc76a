//! What `fit` says on standard error of how the files were read.

use cohort::{Found, Plan, TableSummary};
use fit::numbers;
use import::{LeftOut, Problem};

use super::args::Args;
use super::following::Origin;
use crate::streams::printable;

/// Skipped files past this many are only counted.
const LISTED_SKIPS: usize = 10;

pub fn say(notes: impl IntoIterator<Item = impl AsRef<str>>) {
    notes.into_iter().for_each(|note| eprintln!("note: {}", printable(note.as_ref())));
}

/// Says which analysis is followed, and which of those `found` among the files are not.
pub fn of_settings(found: &Found, origin: &Origin, args: &Args) {
    match origin {
        Origin::Flags => {}
        Origin::Brought(name) => say([format!("Following {name}.")]),
        Origin::LeftOver(path) => {
            say([format!("Keeping the choices in {}; --start-again drops them.", path.display())])
        }
    }
    say(&found.faults);
    if args.analysis.is_none() {
        let names = found.analyses.iter().map(|one| &one.name);
        let idle = names.filter(|&name| *origin != Origin::Brought(name.clone()));
        say(idle.map(|name| format!("{name} is followed only with --analysis.")));
    }
}

/// Says what was not read, and what was joined in a way that the user may not expect.
pub fn of_plan(plan: &Plan) {
    if plan.observers.is_empty() && !cause(plan).is_empty() {
        return;
    }
    let errors = plan.shown_tables().filter_map(|table| Some((&table.name, table.error.as_ref()?)));
    let (skipped, failed): (Vec<_>, Vec<_>) =
        errors.partition(|(_, why)| why.problem.is_unrelated());
    let (people, skipped): (Vec<_>, Vec<_>) =
        skipped.into_iter().partition(|(_, why)| why.problem == Problem::People);

    let skips = skipped.iter().take(LISTED_SKIPS);
    let mut lines = Vec::from_iter(skips.map(|(name, why)| format!("skipped {name}: {why}")));
    if let more @ 1.. = skipped.len().saturating_sub(LISTED_SKIPS) {
        lines.push(format!("skipped {more} more"));
    }
    lines.extend(failed.iter().map(|(name, error)| format!("error: {name}: {error}")));
    let left_out: LeftOut = plan.shown_tables().map(|table| &table.left_out).sum();
    for (reason, rows) in left_out.iter() {
        lines.push(format!("left out {}: {reason}", numbers::count(rows, "row")));
    }
    lines.iter().for_each(|line| eprintln!("{}", printable(line)));

    let is_joined = |name: &str| plan.choices().people.iter().any(|own| name.ends_with(&own.name));
    let unjoined = people.iter().filter(|(name, _)| !is_joined(name));
    say(unjoined.map(|(name, _)| format!("{name} has a row for each person; --people joins it.")));
    say(plan.notices.iter().chain(&plan.asides));
}

/// Why a lone file gave no answers. With more files, [`of_plan`] says it for each.
pub fn cause(plan: &Plan) -> String {
    match &plan.tables[..] {
        [] => ": there are no files of results".into(),
        [TableSummary { name, error: Some(error), .. }] => {
            printable(&format!(" in {name}: {error}"))
        }
        [table] if table.rows() == 0 && !table.is_hidden => {
            printable(&format!(" in {}: it has only a header", table.name))
        }
        _ => String::new(),
    }
}
