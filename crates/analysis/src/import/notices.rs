//! What the user should know about how tables were read and joined.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::cell;
use super::facts::{VARIES, is_of_session};
use super::imported::{Imported, ObserverData};
use super::table::{LeftOut, Table, TableKind};
use super::within::WithinFactor;

/// How the angles of a minimal table are understood. Nothing in such a table confirms it.
pub const ASSUMED_CONVENTION: &str = "angle_deg was assumed to be the direction of the marked disc's bright side, anticlockwise from the right, so that 90 is up. Angles measured any other way need a mapping.";

/// How many rows or fits were left out for each reason, on one line.
pub fn reasons(left_out: &LeftOut) -> String {
    Vec::from_iter(left_out.iter().map(|(reason, count)| format!("{reason}: {count}"))).join("; ")
}

/// Each of the tables' notes once, with the tables that it concerns.
pub(super) fn of_tables(tables: &[&Table]) -> Vec<String> {
    let mut concerned = BTreeMap::<&str, Vec<&str>>::new();
    for Table { summary, notes, .. } in tables {
        let assumed = (summary.kind == Some(TableKind::Minimal)).then_some(ASSUMED_CONVENTION);
        for note in notes.iter().map(String::as_str).chain(assumed) {
            concerned.entry(note).or_default().push(&summary.name);
        }
    }
    concerned.iter().map(|(note, tables)| format!("In {}, {note}", some(tables))).collect()
}

/// `details` are the columns that describe trials, and `named` those that the analysis names.
pub(super) fn of_observers(
    imported: &Imported,
    details: &BTreeSet<&str>,
    named: &[String],
) -> Vec<String> {
    let Imported { observers, within, .. } = imported;
    let is_factor = |column: &str| within.iter().any(|factor| factor.column == column);
    let is_named = |column: &str| named.iter().any(|name| cell::same_name(name, column));
    let refused = details.iter().filter(|column| is_named(column) && !is_factor(column));
    let refused = refused.map(|column| format!(
        "{column} cannot be a factor: it changes from trial to trial, and does not divide a person's answers into a few sets that each go round the circle."
    ));
    let varying = varying_facts(observers).into_iter().filter(|(name, _)| !is_factor(name));
    let varying = varying.map(|(name, ids)| format!(
        "{name} varies within the rows of {}, so a comparison by it leaves them out. If it was meant to vary, make that column the condition.",
        some(&ids)
    ));
    let notices = divided_people(observers).into_iter().chain(near_misses(observers));
    notices.chain(pooled(within)).chain(refused).chain(varying).collect()
}

fn divided_people(observers: &[ObserverData]) -> Option<String> {
    let is_divided = |own: &&[ObserverData]| {
        let differ = |a: &ObserverData, b: &ObserverData| {
            a.study != b.study || a.facts.get("condition") != b.facts.get("condition")
        };
        own.iter().any(|observer| differ(observer, &own[0]))
    };
    let people = observers.chunk_by(|a, b| a.participant == b.participant).filter(is_divided);
    let people: Vec<&str> = people.map(|own| own[0].participant.as_str()).collect();
    let verb = if people.len() > 1 { "are" } else { "is" };
    (!people.is_empty()).then(|| format!(
        "{} {verb} in several studies or conditions, each fitted separately. The group averages a person's conditions. An identifier in two studies counts as two people, except that a comparison by study pairs them.",
        some(&people)
    ))
}

/// Points out identifiers that someone may have typed in two ways.
fn near_misses(observers: &[ObserverData]) -> impl Iterator<Item = String> {
    let mut spellings = HashMap::new();
    observers.iter().filter_map(move |ObserverData { participant, .. }| {
        let earlier = spellings.insert(participant.to_lowercase(), participant);
        earlier.filter(|&other| other != participant).map(|other| {
            format!("{other} and {participant} differ only in letter case, and are taken for two people.")
        })
    })
}

fn pooled(factors: &[WithinFactor]) -> Option<String> {
    let pooled = factors.iter().filter(|factor| !factor.divides);
    let columns: Vec<&str> = pooled.map(|factor| factor.column.as_str()).collect();
    (!columns.is_empty()).then(|| format!(
        "Within participants, the trials differ in {}. They are fitted together, unless you name such a column as a within-subjects factor.",
        columns.join(", ")
    ))
}

/// The observers within whom each fact varies.
fn varying_facts(observers: &[ObserverData]) -> BTreeMap<&str, Vec<&str>> {
    let mut varying = BTreeMap::<&str, Vec<&str>>::new();
    for ObserverData { id, facts, .. } in observers {
        for (name, value) in facts {
            if value == VARIES && !is_of_session(facts, name) {
                varying.entry(name).or_default().push(id);
            }
        }
    }
    varying
}

/// The first of `names`, and how many more there are.
fn some(names: &[&str]) -> String {
    match names {
        [first, more @ ..] if !more.is_empty() => format!("{first} and {} more", more.len()),
        _ => names.concat(),
    }
}
