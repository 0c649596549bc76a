//! What `fit` says to a person at a terminal.

use analysis::Cohort;
use analysis::export::model_words::{self, PROPOSED, Sheet};
use analysis::export::words;
use analysis::import::{Imported, Problem, TableSummary};
use fit::numbers;

/// Skipped files past this many are only counted.
const LISTED_SKIPS: usize = 10;

/// Says what was not read, and what was joined in a way that the user may not expect.
pub fn warn(imported: &Imported) {
    if imported.observers.is_empty() && !cause(imported).is_empty() {
        return;
    }
    let errors = imported.summaries.iter().filter_map(|a| Some((&a.name, a.error.as_ref()?)));
    let errors = errors.filter(|(_, error)| error.problem != Problem::StudyFile);
    let (skipped, failed): (Vec<_>, Vec<_>) = errors.partition(|(_, e)| e.problem.is_unrelated());
    let skips = skipped.iter().take(LISTED_SKIPS);
    let mut lines: Vec<String> =
        skips.map(|(name, why)| format!("skipped {name}: {why}")).collect();
    if let more @ 1.. = skipped.len().saturating_sub(LISTED_SKIPS) {
        lines.push(format!("skipped {more} more"));
    }
    lines.extend(failed.iter().map(|(name, error)| format!("error: {name}: {error}")));
    lines.extend(
        words::left_out(&imported.summaries)
            .into_iter()
            .map(|(reason, rows)| format!("left out {}: {reason}", numbers::count(rows, "row"))),
    );
    lines.iter().for_each(|line| eprintln!("{}", printable(line)));
    note(&imported.notices);
}

pub fn note(notes: &[String]) {
    notes.iter().for_each(|note| eprintln!("note: {}", printable(note)));
}

/// Why a lone file gave no answers. With more files, [`warn`] has said it for each.
pub fn cause(imported: &Imported) -> String {
    match &imported.summaries[..] {
        [] => ": there are no files".into(),
        [TableSummary { name, error: Some(error), .. }] => {
            printable(&format!(" in {name}: {error}"))
        }
        [TableSummary { name, rows: 0, .. }] => {
            printable(&format!(" in {name}: it has only a header"))
        }
        _ => String::new(),
    }
}

pub fn text(cohort: &Cohort) -> String {
    let (settings, group) = (cohort.options.fit, cohort.group());
    let mut lines = vec![
        words::title(cohort).into(),
        format!(
            "Method {}, σ = {} dB. Positive biases are to the left.",
            settings.method(),
            settings.sigma().0
        ),
        String::new(),
    ];
    lines.extend(table(cohort));
    lines.extend([String::new(), words::headline(cohort, group.as_ref())]);
    lines.extend(group.iter().flat_map(|group| words::group(cohort, group)));
    lines.push(words::checks(cohort));
    if cohort.excluded().next().is_some() {
        lines.push(words::exclusions(cohort));
    }
    lines.extend(models(cohort));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn models(cohort: &Cohort) -> Vec<String> {
    let mut lines = Vec::new();
    let sheet = |Sheet { heads, rows, .. }| {
        let lines = aligned([vec![heads], rows].concat(), |_| true).into_iter();
        [String::new()].into_iter().chain(lines.map(|line| format!("  {line}")))
    };
    for formula in cohort.formulas() {
        lines.extend([String::new(), format!("Model: {formula}")]);
        lines.extend(cohort.analysis.models.is_none().then(|| PROPOSED.into()));
        match cohort.model(&formula) {
            Err(error) => lines.push(format!("This model is not possible: {error}.")),
            Ok(model) => {
                lines.push(model_words::finding(&model));
                lines.extend(model.cautions.iter().cloned().chain(model_words::notes(&model)));
                lines.extend(model_words::sheets(&model).into_iter().flat_map(sheet));
            }
        }
    }
    if let Some(reliability) = model_words::reliability(&cohort.reliability()) {
        lines.extend([String::new(), reliability.title.into()]);
        lines.extend(sheet(reliability));
    }
    lines
}

fn table(cohort: &Cohort) -> Vec<String> {
    let mut rows = vec![words::summary_columns(cohort).map(String::from).to_vec()];
    rows.extend(cohort.observers.iter().map(|observer| words::summary(cohort, observer).to_vec()));
    aligned(rows, |column| matches!(column, 0 | 7))
}

/// Rows in columns, under the first of them. A column with nothing under its head is left out.
fn aligned(rows: Vec<Vec<String>>, is_text: fn(usize) -> bool) -> Vec<String> {
    let width = |(column, head): (usize, &String)| {
        let widest = rows[1..].iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        if widest == 0 { 0 } else { widest.clamp(head.chars().count(), 60) }
    };
    let widths: Vec<usize> = rows[0].iter().enumerate().map(width).collect();
    let line = |row: &Vec<String>| {
        let shown = row.iter().zip(&widths).enumerate().filter(|(_, (_, width))| **width > 0);
        let cells = shown.map(|(column, (cell, &width))| match is_text(column) {
            true => format!("{cell:<width$}"),
            false => format!("{cell:>width$}"),
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// Text from a file must not move the cursor or recolour the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
