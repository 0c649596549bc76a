//! Keeps the manual's reference tables the same as the code. With `UPDATE_DOCS=1` these tests
//! rewrite the pages, and without it they fail on one that is stale.

#![allow(clippy::unwrap_used)]

use std::path::Path;
use std::{env, fs};

use clap::{Arg, CommandFactory};
use experiment::{StudyFile, trial_file};
use serde_json::{Value, json};

/// A generated table lies between `<!-- generated: NAME -->` and this.
const END: &str = "<!-- end -->";

#[test]
fn the_columns_are_current() {
    let rows = trial_file::COLUMNS.iter().map(|own| [code(own.name), own.description.into()]);
    keep_current("data.md", |page| with_table(page, "columns", ["Column", "Meaning"], rows));
}

#[test]
fn the_flags_are_current() {
    keep_current("command-line.md", |page| {
        crate::Command::command().get_subcommands().fold(page.into(), |page, command| {
            let flags = command.get_arguments().filter(|flag| !flag.is_hide_set());
            let name = format!("flags of {}", command.get_name());
            with_table(&page, &name, ["Flag", "Meaning", "Default"], flags.filter_map(flag_row))
        })
    });
}

#[test]
fn the_defaults_of_a_study_are_current() {
    let defaults = json!(StudyFile::default());
    keep_current("study-file.md", |page| {
        page.lines()
            .map(|line| with_default(line, &defaults).unwrap_or(line.into()) + "\n")
            .collect()
    });
}

fn keep_current(name: &str, update: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    let page = fs::read_to_string(&path).unwrap();
    let current = update(&page);
    if env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, current).unwrap();
    }
    let difference = page.lines().zip(current.lines()).find(|(old, new)| old != new);
    assert!(page == current, "docs/{name} is stale; run this with UPDATE_DOCS=1: {difference:#?}");
}

/// `page`, with these rows in its table called `name`, if it has one.
fn with_table<const N: usize>(
    page: &str,
    name: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let start = format!("<!-- generated: {name} -->\n");
    let Some((before, rest)) = page.split_once(&start) else { return page.into() };
    let (_, after) = rest.split_once(END).expect("a generated table has an end");
    let line = |cells: [String; N]| {
        cells.map(|cell| format!("| {} ", cell.replace('|', "\\|"))).concat().replace("|  ", "| ")
            + "|\n"
    };
    let top = [header, ["---"; N]].map(|cells| cells.map(String::from));
    let table = String::from_iter(top.into_iter().chain(rows).map(line));
    format!("{before}{start}\n{table}\n{END}{after}")
}

fn flag_row(flag: &Arg) -> Option<[String; 3]> {
    let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
    // A default that is not one value is told at the end of the help.
    let (meaning, told) = help.split_once(" [default: ").unwrap_or((&help, ""));
    let values = flag.get_default_values().iter().map(|value| code(&value.to_string_lossy()));
    let default = Vec::from_iter(values).join(", ") + told.trim_end_matches(']');
    Some([code(&usage(flag)?), meaning.into(), default])
}

/// Such as `--json`, `--out DIR` or `--method robust|paper`.
fn usage(flag: &Arg) -> Option<String> {
    let long = flag.get_long()?;
    if !flag.get_action().takes_values() {
        return Some(format!("--{long}"));
    }
    let choices = flag.get_possible_values();
    let value = match choices.len() {
        1..=3 => Vec::from_iter(choices.iter().map(|choice| choice.get_name())).join("|"),
        _ => flag.get_value_names()?.first()?.to_string(),
    };
    Some(format!("--{long} {value}"))
}

/// A row such as ``| `stimulus.contrast` | 1 | … |``, with the default that the code has.
fn with_default(row: &str, defaults: &Value) -> Option<String> {
    let [key, _, meaning] = row.strip_prefix("| ")?.splitn(3, '|').collect::<Vec<_>>()[..] else {
        return None;
    };
    let path = key.trim().strip_prefix('`')?.strip_suffix('`')?;
    let default = match path.split('.').try_fold(defaults, |value, key| value.get(key))? {
        // The page says in words what happens without such a key.
        Value::Null => return None,
        Value::Number(number) => number.as_f64()?.to_string(),
        other => code(&other.to_string().replace(',', ", ")),
    };
    Some(format!("| {key}| {default} |{meaning}"))
}

fn code(text: &str) -> String {
    format!("`{text}`")
}
