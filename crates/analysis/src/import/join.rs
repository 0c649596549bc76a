//! From the sessions of many tables to observers. Nothing here depends on the order of the tables.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::imported::{Imported, ObserverData};
use super::person::{Located, Person, natural};
use super::table::{SessionRows, Table, leave_out};
use super::trial::TrialRow;
use super::{notices, within};

/// Gathers answers by study, participant, condition and part, and counts each trial once.
///
/// Two runs of one session are never merged: each becomes an observer, and both are marked.
///
/// Each value of those `columns` that vary within people becomes a part. Other names change
/// nothing, so the columns of a model may be given as they are.
pub fn join(tables: &[Table], columns: &[String]) -> Imported {
    let mut tables: Vec<&Table> = tables.iter().collect();
    tables.sort_by(|a, b| {
        a.summary.name.cmp(&b.summary.name).then_with(|| outcomes(a).cmp(outcomes(b)))
    });
    let sessions: Vec<&SessionRows> = tables.iter().flat_map(|table| &table.sessions).collect();
    let mut imported = Imported {
        summaries: tables.iter().map(|table| table.summary.clone()).collect(),
        notices: notices::of_tables(&tables),
        within: within::factors(&sessions, columns),
        observers: Vec::new(),
    };
    let divided: Vec<_> =
        (0..).zip(&tables).map(|(at, table)| imported.divide(at, table)).collect();
    let mut people = BTreeMap::<_, Vec<Located>>::new();
    for (summary, (table, sessions)) in tables.iter().zip(&divided).enumerate() {
        for rows in sessions {
            let located = Located { rows, table: &table.summary.name, summary };
            people.entry(natural(&rows.key.participant)).or_default().push(located);
        }
    }
    for ((.., participant), found) in people {
        Person::add(&mut imported, participant, found);
    }

    let mut details = within::trial_details(&sessions);
    details.retain(|&name| !imported.within.iter().any(|f| f.divides && f.column == name));
    for observer in &mut imported.observers {
        observer.facts.retain(|name, _| !details.contains(name.as_str()));
    }
    settle_ids(&mut imported.observers);
    imported.notices.extend(notices::of_observers(&imported, &details, columns));
    imported
}

/// Something to order tables by when their names are the same.
fn outcomes(table: &Table) -> impl Iterator<Item = (u32, bool)> {
    table.sessions.iter().flat_map(|rows| rows.trials.iter().map(TrialRow::outcome))
}

impl Imported {
    /// The sessions of the table whose summary is at `summary`, divided by the chosen factors.
    fn divide<'a>(&mut self, summary: usize, table: &'a Table) -> Vec<Cow<'a, SessionRows>> {
        let count =
            |sessions: &[Cow<SessionRows>]| sessions.iter().map(|s| s.count()).sum::<usize>();
        let mut sessions: Vec<_> = table.sessions.iter().map(Cow::Borrowed).collect();
        for factor in self.within.iter().filter(|factor| factor.divides) {
            let before = count(&sessions);
            sessions = sessions.into_iter().flat_map(|rows| factor.divide(rows)).collect();
            let reason = format!("no value of {}", factor.column);
            leave_out(&mut self.summaries[summary].left_out, &reason, before - count(&sessions));
        }
        sessions
    }
}

/// Numbers the ids that are still alike, as when two tables have one name.
fn settle_ids(observers: &mut [ObserverData]) {
    let mut uses = HashMap::<String, u32>::new();
    for observer in observers {
        while let Some(count) = uses.get_mut(&observer.id) {
            *count += 1;
            observer.id = format!("{} #{count}", observer.id);
        }
        uses.insert(observer.id.clone(), 1);
    }
}
