//! From all the rows under one identifier to that person's observers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::facts::{self, Facts, OF_SESSION, OF_STIMULUS};
use super::imported::{Imported, ObserverData, SessionData, UsedRows};
use super::progress::Progress;
use super::table::{SessionRows, leave_out};
use super::trial::TrialRow;
use super::within::Undivided;

const REPEATED: &str = "the same trial was already read";
const CONTRADICTED: &str = "another row gives the same trial differently";

/// A session's rows, and the table that they lie in.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub rows: &'a SessionRows,
    pub table: &'a str,
    /// The place of the table's summary.
    pub summary: usize,
}

impl Located<'_> {
    /// The name of the run that the rows belong to: its own, or else its table's.
    fn run(&self) -> String {
        match (&self.rows.key.run, self.rows.result) {
            (run, _) if !run.is_empty() => run.clone(),
            (_, Some(result)) => format!("{} result {result}", self.table),
            (_, None) => self.table.into(),
        }
    }
}

/// One part's share of the sessions that were done together, and so stay together.
#[derive(Default)]
struct Run {
    name: String,
    facts: Facts,
    exclusion: Option<String>,
    undivided: Option<Undivided>,
    sessions: Vec<SessionData>,
    /// Where each of those sessions is in [`Person::progress`].
    sittings: Vec<Sitting>,
}

/// A study, a run and a session.
type Sitting = [String; 3];

pub struct Person<'a> {
    imported: &'a mut Imported,
    participant: &'a str,
    /// How far each session got, over all its parts.
    progress: BTreeMap<Sitting, Progress>,
}

impl<'a> Person<'a> {
    /// Adds the observers that `found` makes: one for each study, condition, part and repeated run.
    pub fn add(imported: &'a mut Imported, participant: &'a str, found: Vec<Located>) {
        let mut person = Self { imported, participant, progress: BTreeMap::new() };
        let mut settings = BTreeMap::<[&str; 3], Vec<Located>>::new();
        let mut sessions_by_study = BTreeMap::<&str, BTreeSet<&str>>::new();
        for &located in &found {
            let key = &located.rows.key;
            settings.entry([&key.study, &key.condition, &key.part]).or_default().push(located);
            sessions_by_study.entry(&key.study).or_default().insert(&key.session);
        }
        let varies =
            |i: usize| settings.keys().zip(settings.keys().skip(1)).any(|(a, b)| a[i] != b[i]);
        let marked = [varies(0), varies(1), true];
        let personal =
            if settings.len() > 1 { person.personal_facts(&found) } else { BTreeMap::new() };
        let settings = settings.into_iter().map(|(key, found)| (key, combine(person.runs(found))));
        let settings = Vec::from_iter(settings);
        let progress = person.progress.iter();
        let finished = progress.filter(|(_, progress)| !progress.is_unfinished());
        let finished =
            BTreeSet::from_iter(finished.map(|([study, _, session], _)| [&**study, session]));

        for (setting @ [study, condition, part], runs) in settings {
            let repeated_session = runs.len() > 1;
            // The person's other sessions did without this part, or stopped before it.
            let own =
                BTreeSet::from_iter(runs.iter().flat_map(|run| &run.sittings).map(|[.., s]| &**s));
            let elsewhere = Vec::from_iter(sessions_by_study[study].difference(&own).copied());
            let stopped_before =
                elsewhere.iter().any(|session| !finished.contains(&[study, session]));
            let elsewhere = elsewhere.len();
            let marks: Vec<&str> = setting
                .into_iter()
                .zip(marked)
                .filter_map(|(mark, on)| on.then_some(mark))
                .collect();
            if repeated_session {
                person.imported.notices.push(format!(
                    "{} has different runs of the same session. They are fitted apart as {} observers and averaged in the group; exclude those that should not count.",
                    id(participant, marks.iter().copied()),
                    runs.len()
                ));
            }
            for Run { name, mut facts, exclusion, undivided, sessions, sittings } in runs {
                let mark = repeated_session.then(|| format!("run {name}"));
                // Runs that repeat a session may be different people's.
                if let Some(more) = personal.get(&(study, repeated_session.then_some(name))) {
                    facts::fill(&mut facts, more);
                }
                for (name, value) in [("condition", condition), ("part", part)] {
                    facts.extend((!value.is_empty()).then(|| (name.into(), value.into())));
                }
                let planned = facts::whole(&facts, "planned_sessions").unwrap_or(0);
                let progress = || sittings.iter().map(|sitting| &person.progress[sitting]);
                person.imported.observers.push(ObserverData {
                    id: id(participant, marks.iter().copied().chain(mark.as_deref())),
                    participant: participant.into(),
                    study: study.into(),
                    part: part.into(),
                    undivided,
                    missing_sessions: planned.saturating_sub((sessions.len() + elsewhere) as u32),
                    unfinished: stopped_before || progress().any(Progress::is_unfinished),
                    catch_trials: progress().map(|progress| progress.catch_trials).sum(),
                    repeated_session,
                    facts,
                    exclusion,
                    sessions,
                });
            }
        }
    }

    /// What holds in all the person's parts though it was written in one, such as a reply to a
    /// question: by study, and by study and run.
    fn personal_facts<'r>(
        &self,
        found: &[Located<'r>],
    ) -> BTreeMap<(&'r str, Option<String>), Facts> {
        let factors = found.iter().filter_map(|located| located.rows.facts.get("factors"));
        let dividing = self.imported.within.iter().filter(|factor| factor.divides);
        let of_parts: BTreeSet<&str> = (factors.flat_map(|names| names.split_whitespace()))
            .chain(dividing.map(|factor| factor.column.as_str()))
            .chain(OF_SESSION.iter().chain(OF_STIMULUS).copied())
            .collect();
        let mut personal = BTreeMap::<_, Facts>::new();
        for located @ Located { rows, .. } in found {
            for run in [None, Some(located.run())] {
                let facts = personal.entry((rows.key.study.as_str(), run)).or_default();
                let own = rows.facts.iter().filter(|(name, _)| !of_parts.contains(name.as_str()));
                own.for_each(|(name, value)| facts::learn(facts, name, value));
            }
        }
        personal
    }

    /// The runs that the rows of one study, condition and part make, the longest first.
    fn runs(&mut self, mut found: Vec<Located>) -> Vec<Run> {
        found.sort_by_key(|located| (Reverse(located.rows.count()), located.summary));
        self.drop_copies(&mut found);
        let is_sessionless =
            |rows: &SessionRows| rows.key.run.is_empty() && rows.key.session.is_empty();
        let sessionless = found.iter().filter(|located| is_sessionless(located.rows)).count();
        if sessionless > 1 {
            self.imported.notices.push(format!(
                "{} is in {sessionless} tables or results that name no session. Each is taken as a session of one person.",
                self.participant
            ));
        }
        let mut sessions = BTreeMap::<_, Vec<Located>>::new();
        for located @ Located { rows, summary, .. } in found {
            // Only a run's own name holds across tables.
            let table = rows.key.run.is_empty().then_some(summary);
            sessions.entry((located.run(), table, &rows.key.session)).or_default().push(located);
        }
        let mut runs = BTreeMap::<_, Run>::new();
        for ((name, table, label), found) in sessions {
            let (first, mut facts) = (found[0].rows, Facts::new());
            found.iter().for_each(|located| facts::merge(&mut facts, &located.rows.facts));
            let session = SessionData {
                label: if label.is_empty() && sessionless > 1 { &name } else { label }.clone(),
                run: first.key.run.clone(),
                tables: self.used_rows(&found),
            };
            let sitting = [&first.key.study, &name, label].map(String::clone);
            self.progress.entry(sitting.clone()).or_default().add(&session, &facts);
            let run = runs.entry((name.clone(), table)).or_default();
            let (sessions, sittings) = (vec![session], vec![sitting]);
            let (exclusion, undivided) = (first.exclusion.clone(), first.undivided.clone());
            run.absorb(Run { name, facts, exclusion, undivided, sessions, sittings });
        }
        let mut runs: Vec<Run> = runs.into_values().collect();
        runs.sort_by_cached_key(|run| {
            let tables = run.sessions.iter().flat_map(|session| &session.tables);
            Reverse(tables.map(|rows| rows.trials.len() + rows.counts.len()).sum::<usize>())
        });
        runs
    }

    /// Leaves out each session without a run that another table already gives, or the start of it.
    fn drop_copies(&mut self, longest_first: &mut Vec<Located>) {
        let mut kept = BTreeMap::<&str, BTreeMap<usize, Vec<&SessionRows>>>::new();
        longest_first.retain(|&Located { rows, summary, .. }| {
            if !rows.key.run.is_empty() {
                return true;
            }
            let by_table = kept.entry(&rows.key.session).or_default();
            let mut others = by_table.iter().filter(|(at, _)| **at != summary).flat_map(|(_, r)| r);
            let is_copy = others.any(|longer| begins_with(longer, rows));
            if is_copy {
                leave_out(&mut self.imported.summaries[summary].left_out, REPEATED, rows.count());
            } else {
                by_table.entry(summary).or_default().push(rows);
            }
            !is_copy
        });
    }

    /// What each table of one run of a session adds to those before it.
    fn used_rows(&mut self, found: &[Located]) -> Vec<UsedRows> {
        let mut seen = HashMap::new();
        let mut used = Vec::new();
        for &Located { rows, table, summary } in found {
            let (mut trials, mut contradicted) = (rows.trials.clone(), 0);
            if found.len() > 1 || !trials.is_sorted_by(|a, b| a.number < b.number) {
                let is_new = |trial: &TrialRow| match seen.get(&trial.number) {
                    None => seen.insert(trial.number, trial.outcome()).is_none(),
                    Some(&outcome) => {
                        contradicted += usize::from(outcome != trial.outcome());
                        false
                    }
                };
                let new: Vec<TrialRow> = trials.iter().copied().filter(is_new).collect();
                if new.len() < trials.len() {
                    trials = new.into_iter().collect();
                }
            }
            let summary = &mut self.imported.summaries[summary];
            let repeated = rows.trials.len() - trials.len() - contradicted;
            leave_out(&mut summary.left_out, REPEATED, repeated);
            leave_out(&mut summary.left_out, CONTRADICTED, contradicted);
            summary.used += (trials.len() + rows.counts.len()) as u64;
            if contradicted > 0 {
                self.imported.notices.push(format!(
                    "{table} contradicts other rows on {contradicted} of {}'s trials. Has a file been edited?",
                    self.participant
                ));
            }
            if trials.len() + rows.counts.len() > 0 {
                used.push(UsedRows { table: table.into(), trials, counts: rows.counts.clone() });
            }
        }
        used
    }
}

impl Run {
    fn absorb(&mut self, other: Self) {
        if self.sessions.is_empty() {
            *self = other;
            return;
        }
        facts::merge(&mut self.facts, &other.facts);
        self.exclusion = self.exclusion.take().or(other.exclusion);
        if let Some((own, other)) = self.undivided.as_mut().zip(other.undivided) {
            own.runs.extend(other.runs);
        }
        self.sessions.extend(other.sessions);
        self.sittings.extend(other.sittings);
    }
}

/// Joins each run to the first before it with which it shares no session.
fn combine(runs: Vec<Run>) -> Vec<Run> {
    let mut combined: Vec<(Run, BTreeSet<String>)> = Vec::new();
    for run in runs {
        let labels: BTreeSet<String> = run.sessions.iter().map(|s| s.label.clone()).collect();
        match combined.iter_mut().find(|(_, taken)| taken.is_disjoint(&labels)) {
            Some((host, taken)) => {
                taken.extend(labels);
                host.absorb(run);
            }
            None => combined.push((run, labels)),
        }
    }
    let in_order = |(mut run, _): (Run, _)| {
        run.sessions.sort_by(|a, b| natural(&a.label).cmp(&natural(&b.label)));
        run
    };
    combined.into_iter().map(in_order).collect()
}

/// Whether `shorter` is a copy of `longer`, or of the start of it.
fn begins_with(longer: &SessionRows, shorter: &SessionRows) -> bool {
    let mut pairs = longer.trials.iter().zip(shorter.trials.iter());
    longer.counts == shorter.counts && pairs.all(|(a, b)| a.outcome() == b.outcome())
}

fn id<'a>(participant: &str, marks: impl Iterator<Item = &'a str>) -> String {
    let marks: Vec<&str> = marks.filter(|mark| !mark.is_empty()).collect();
    if marks.is_empty() {
        participant.into()
    } else {
        format!("{participant} ({})", marks.join(", "))
    }
}

/// A key by which p2 comes before p10.
pub fn natural(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), name)
}
