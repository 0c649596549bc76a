//! From the rows of a table to its sessions.

use std::collections::{BTreeMap, BTreeSet};

use super::error::Problem;
use super::facts::{self, Facts};
use super::growing::GrowingSession;
use super::limits::{self, MAX_COUNTED_TRIALS, MAX_FACTS, MAX_SESSIONS};
use super::mapping::Mapping;
use super::row::{Content, Row};
use super::rows::RowReader;
use super::scan::scan;
use super::table::{SessionKey, SessionRows, Table, TableSummary, leave_out};

const UNNAMED: &str = "some results name no participant. Each is taken as a person of its own, and named after the file.";

/// Reads a whole table.
pub(super) fn gather(name: &str, rows: &mut dyn RowReader, mappings: &[&Mapping]) -> Table {
    let mut gatherer = Gatherer::default();
    let mappings = mappings.iter().copied().filter(|mapping| mapping.applies_to(name));
    match scan(rows, mappings, &mut |row, content| gatherer.add(row, content)) {
        Ok(()) => gatherer.finish(name, rows.note()),
        Err(error) => Table::failed(name, error),
    }
}

/// The participant of a table that names none: its path, without the extension. The folders stay,
/// since people's files are often all called `data.txt`.
pub(super) fn participant_of(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => name,
    }
}

#[derive(Default)]
struct Gatherer {
    summary: TableSummary,
    /// The mapping that the first trial was read through.
    mapping: Option<Mapping>,
    drafts: Vec<GrowingSession>,
    /// The result that is being read, and the places of its drafts.
    result: u32,
    places: BTreeMap<SessionKey, usize>,
    /// The draft of the row before, which is nearly always that of the next.
    latest: Option<usize>,
    /// Who claimed this result's trials, if it named nobody until after them.
    claimant: Option<String>,
    /// What the rows that are not trials say, by participant and result.
    apart: BTreeMap<(String, u32), Facts>,
    counted_trials: u64,
    facts: u64,
}

impl Gatherer {
    fn add(&mut self, row: Row, content: Content) -> Result<(), Problem> {
        self.summary.rows += 1;
        if row.result() != self.result {
            (self.result, self.latest, self.claimant) = (row.result(), None, None);
            self.places.clear();
        }
        let key = row.key();
        // A footer, such as "END OF FILE", names nobody.
        if row.cells.len() > 1 {
            self.claim(row, key.participant)?;
        }
        let draft = match content {
            Content::LeftOut(reason) => {
                leave_out(&mut self.summary.left_out, &reason, 1);
                return self.learn_apart(row, key.participant);
            }
            Content::Trial(mut trial) => {
                let draft = self.draft(row, key)?;
                if draft.key.run.is_empty() {
                    trial.number = draft.trials.len() as u32 + 1;
                }
                draft.trials.push(trial);
                draft
            }
            Content::Count(angle, count) => {
                self.counted_trials += u64::from(count.trials);
                limits::check(self.counted_trials, MAX_COUNTED_TRIALS, "trials in one table")?;
                let draft = self.draft(row, key)?;
                draft.counts.push((angle, count));
                draft
            }
        };
        if !draft.trials.is_empty() && !draft.counts.is_empty() {
            return Err(Problem::MixedRows);
        }
        let new_facts = draft.record(row);
        self.count_facts(new_facts)
    }

    /// Gives a result's unnamed trials to the first participant that it names, as a form at the end
    /// does. If it names a second, there is no telling whose they were.
    fn claim(&mut self, row: Row, participant: &str) -> Result<(), Problem> {
        if participant.is_empty() {
            return Ok(());
        }
        if self.claimant.as_ref().is_some_and(|claimant| claimant != participant) {
            return Err(row.unnamed());
        }
        if self.places.first_key_value().is_some_and(|(key, _)| key.participant.is_empty()) {
            for (mut key, at) in std::mem::take(&mut self.places) {
                if !key.participant.is_empty() {
                    return Err(row.unnamed());
                }
                key.participant = participant.into();
                self.drafts[at].key = key.clone();
                self.places.insert(key, at);
            }
            self.claimant = Some(participant.into());
        }
        Ok(())
    }

    fn draft(&mut self, row: Row, key: SessionKey<&str>) -> Result<&mut GrowingSession, Problem> {
        let same = |&at: &usize| self.drafts[at].key.map(String::as_str) == key;
        if let Some(at) = self.latest.filter(same) {
            return Ok(&mut self.drafts[at]);
        }
        if self.drafts.is_empty() {
            (self.summary.kind, self.mapping) =
                (Some(row.layout.kind), row.layout.mapping.cloned());
        }
        let at = *self.places.entry(key.map(|text| text.to_string())).or_insert_with_key(|key| {
            // Most tables hold one person after another, so the draft before is complete.
            self.drafts.last_mut().into_iter().for_each(|draft| draft.trials.shrink_to_fit());
            let (key, result, exclusion) = (key.clone(), self.result, row.exclusion());
            self.drafts.push(GrowingSession::new(key, result, exclusion));
            self.drafts.len() - 1
        });
        limits::check(self.drafts.len() as u64, MAX_SESSIONS, "sessions in one table")?;
        self.latest = Some(at);
        Ok(&mut self.drafts[at])
    }

    fn learn_apart(&mut self, row: Row, participant: &str) -> Result<(), Problem> {
        let mut given = row.facts().filter(|(_, value)| !value.is_empty()).peekable();
        if given.peek().is_none() || row.layout.trial_file.is_some() {
            return Ok(());
        }
        let known = self.apart.entry((participant.into(), self.result)).or_default();
        let before = known.len();
        given.for_each(|(name, value)| facts::learn(known, name, value));
        let new_facts = known.len() - before;
        self.count_facts(new_facts)
    }

    fn count_facts(&mut self, new_facts: usize) -> Result<(), Problem> {
        self.facts += new_facts as u64;
        limits::check(self.facts, MAX_FACTS, "sessions times further columns in one table")
    }

    fn finish(self, name: &str, note: Option<&str>) -> Table {
        let Self { summary, mapping, drafts, apart, .. } = self;
        let mut sessions: Vec<SessionRows> =
            drafts.into_iter().map(GrowingSession::finish).collect();
        let mut notes = Vec::from_iter(note.map(String::from));
        let column = mapping.as_ref().and_then(|mapping| mapping.participant.as_deref());
        let nobody = placeholders(&sessions, column);
        add_facts_apart(&mut sessions, &apart, &nobody);

        let several = sessions.iter().any(|rows| rows.result != sessions[0].result);
        for rows in &mut sessions {
            rows.result = rows.result.filter(|_| several);
            if nobody.contains(&rows.key.participant) {
                let result = rows.result.map(|result| format!(" result {result}"));
                rows.key.participant =
                    participant_of(name).to_owned() + &result.unwrap_or_default();
                notes.extend((several || column.is_some()).then(|| UNNAMED.into()));
            }
        }
        notes.dedup();
        let wanted = mapping.iter().flat_map(|mapping| &mapping.facts);
        let absent =
            wanted.filter(|&fact| !sessions.iter().any(|rows| rows.facts.contains_key(fact)));
        notes.extend(absent.map(|fact| format!("no row gives {fact:?}, which the mapping lists.")));
        Table { summary: TableSummary { name: name.into(), ..summary }, sessions, notes }
    }
}

/// The identifiers that name nobody: the empty one, and the 0 or 1 that OSWeb gives every result
/// unless it is told otherwise.
fn placeholders(sessions: &[SessionRows], column: Option<&str>) -> BTreeSet<String> {
    let is_shared = |id: &&str| {
        let own = sessions.iter().filter(|rows| rows.key.participant == *id);
        BTreeSet::from_iter(own.map(|rows| rows.result)).len() > 1
    };
    let defaults = ["0", "1"].into_iter().filter(|_| column == Some("subject_nr"));
    defaults.filter(is_shared).chain([""]).map(String::from).collect()
}

/// Gives each session what its participant's other rows say, and what unnamed rows say in a result
/// that holds nobody else.
fn add_facts_apart(
    sessions: &mut [SessionRows],
    apart: &BTreeMap<(String, u32), Facts>,
    nobody: &BTreeSet<String>,
) {
    let mut by_person = BTreeMap::<&String, Facts>::new();
    for ((participant, _), facts) in apart.iter().filter(|((id, _), _)| !nobody.contains(id)) {
        facts::merge(by_person.entry(participant).or_default(), facts);
    }
    for result in sessions.chunk_by_mut(|a, b| a.result == b.result) {
        let alone = result.iter().all(|rows| rows.key.participant == result[0].key.participant);
        for rows in result {
            let (participant, result) = (&rows.key.participant, rows.result.unwrap_or(0));
            let own = apart.get(&(participant.clone(), result));
            let unnamed = apart.get(&(String::new(), result)).filter(|_| alone);
            for more in [own, unnamed, by_person.get(participant)].into_iter().flatten() {
                facts::fill(&mut rows.facts, more);
            }
        }
    }
}
