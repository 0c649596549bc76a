//! The results as text for a terminal.

use cohort::Cohort;
use report::{Account, Section, Sheet, words};

use crate::streams::printable;

/// A longer cell sticks out of its column.
const WIDEST_COLUMN: usize = 60;

/// Everybody's fits come first, so that the main result is what stays on the screen.
pub fn text(cohort: &Cohort) -> String {
    let (settings, account) = (cohort.choices.settings, Account::of(cohort));
    let (method, sigma_db) = (settings.method(), settings.sigma().0);
    let mut lines = vec![
        words::title(cohort).into(),
        format!("Method {method}, σ = {sigma_db} dB. Positive biases are to the left."),
    ];
    lines.extend(Sheet::of_fits(cohort).iter().flat_map(table));
    lines.extend([String::new(), words::checks(cohort)]);
    if cohort.excluded().next().is_some() {
        lines.push(words::exclusions(cohort));
    }
    lines.extend(account.plan.iter().cloned());
    for section in account.sections.iter().chain(&account.reliability) {
        lines.extend(section_lines(cohort, section));
    }
    lines.extend([String::new(), format!("In short: {}", account.headline())]);
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn section_lines(cohort: &Cohort, section: &Section) -> Vec<String> {
    let mut lines = vec![String::new()];
    lines.push(match section.model {
        Some(place) => format!("{} (model: {})", section.title, cohort.models()[place].formula),
        None => section.title.clone(),
    });
    if section.model.is_some() && cohort.choices.models.is_none() {
        lines.push(words::PROPOSED.into());
    }
    lines.extend(section.sentences.is_empty().then(|| section.headline.clone()));
    lines.extend(section.sentences.iter().chain(&section.cautions).cloned());
    lines.extend(section.sheets.iter().flat_map(table));
    lines
}

/// An empty line, and then the sheet in columns. Numbers are set to the right.
fn table(sheet: &Sheet) -> Vec<String> {
    let rows = || [&sheet.heads].into_iter().chain(&sheet.rows);
    let columns = 0..sheet.heads.len();
    let width = |column: usize| rows().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter(columns.clone().map(|column| width(column).min(WIDEST_COLUMN)));
    let is_words = |column: usize| {
        column == 0 || sheet.rows.iter().any(|row| row[column].starts_with(char::is_alphabetic))
    };
    let to_left = Vec::from_iter(columns.map(is_words));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(&to_left).map(|((cell, &width), &to_left)| {
            if to_left { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") }
        });
        cells.collect::<String>().trim_end().to_owned()
    };
    [String::new()].into_iter().chain(rows().map(line)).collect()
}
