//! A cohort whose people have numbers in place of a recruiter's identifiers.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;

use super::Cohort;
use super::analysis::Analysis;
use super::exclusion::Exclusion;
use super::observer::ObserverResult;
use super::quality::Flag;
use crate::import::{ANSWERS_DIGEST, Mapping, Problem, TableSummary};

/// How a number that stands for a person starts.
pub const NUMBERED: &str = "anon-";
/// The keys of a study file that lead to its data, its rewards or its recruiter.
const PRIVATE_KEYS: [&str; 6] = [
    "address",
    "decline_url",
    "delivery",
    "completion",
    "participant_parameter",
    "link_parameters",
];
/// The keys of a study file that participants read.
const TEXT_KEYS: [&str; 4] = ["consent", "debrief", "instructions", "text"];
/// What follows a table's name in the label of one of its results.
const RESULT: &str = " result ";
/// An identifier this long is taken for one even inside a word.
const UNMISTAKABLE: usize = 8;
/// A quoted cell that is longer than this is no answer or label, and may be anything.
const LONGEST_QUOTE: usize = 16;

/// The number of each person, run and table. Their order is kept, and so every result is.
#[derive(Default)]
pub struct Numbering<'a> {
    people: HashMap<&'a str, String>,
    runs: HashMap<&'a str, String>,
    tables: HashMap<&'a str, String>,
    /// The lengths of all those names.
    lengths: BTreeSet<usize>,
}

impl Cohort {
    /// The numbers that stand for its people wherever something is made for sharing.
    pub fn numbering(&self) -> Numbering<'_> {
        if self.analysis.keep_identifiers {
            return Numbering::default();
        }
        let people = self.numbered_people();
        let runs = self.observers.iter().flat_map(|observer| &observer.runs).map(String::as_str);
        let runs: BTreeSet<&str> = runs.filter(|run| !run.starts_with(ANSWERS_DIGEST)).collect();
        let runs: HashMap<_, _> = runs.into_iter().zip((1..).map(|n| format!("r{n:05}"))).collect();
        let tables = self.summaries.iter().map(|summary| &*summary.name);
        let mut tables: HashMap<_, _> = tables.zip((1..).map(|n| format!("table {n}"))).collect();
        for label in self.observers.iter().flat_map(|observer| &observer.session_labels) {
            if let Some((file, place)) = label.rsplit_once(RESULT)
                && let Some(table) = tables.get(file)
            {
                tables.insert(label.as_str(), format!("{table}{RESULT}{place}"));
            }
        }
        let lengths = people.keys().chain(runs.keys()).chain(tables.keys()).map(|name| name.len());
        Numbering { lengths: lengths.collect(), people, runs, tables }
    }

    /// An analysis of a dataset excludes and erases by number. So the numbered keep theirs where
    /// the order allows, and that of somebody who was erased goes to nobody else.
    fn numbered_people(&self) -> HashMap<&str, String> {
        let name = |number: u32| format!("{NUMBERED}{number:03}");
        let studies = BTreeSet::from_iter(self.observers.iter().map(|observer| &observer.study));
        let is_erased = |n| studies.iter().any(|study| self.analysis.has_erased(study, &name(n)));
        let (mut people, mut last) = (HashMap::new(), 0);
        for observer in &self.observers {
            people.entry(&*observer.participant).or_insert_with(|| {
                let own = observer.participant.strip_prefix(NUMBERED);
                last = (last + 1).max(own.and_then(|n| n.parse::<u16>().ok()).map_or(0, u32::from));
                while is_erased(last) {
                    last += 1;
                }
                name(last)
            });
        }
        people
    }

    /// Whether a session is called after the table that it lies in, and so perhaps after its person.
    pub(crate) fn names_table(&self, label: &str) -> bool {
        let file = label.rsplit_once(RESULT).map_or(label, |(file, _)| file);
        self.summaries.iter().any(|summary| [label, file].contains(&&*summary.name))
    }

    /// The same results, fit to be shared. Figures, the report and the dataset are made from this.
    pub fn shared(&self) -> Cow<'_, Self> {
        if self.analysis.keep_identifiers {
            return Cow::Borrowed(self);
        }
        let numbers = self.numbering();
        let summaries = self.summaries.iter().filter_map(|summary| numbers.summary(summary));
        Cow::Owned(Self {
            observers: self.observers.iter().map(|observer| numbers.observer(observer)).collect(),
            summaries: summaries.collect(),
            notices: self.notices.iter().map(|notice| numbers.text(notice)).collect(),
            options: self.options,
            analysis: self.shared_analysis(),
        })
    }

    /// What repeats this analysis from its dataset.
    pub fn shared_analysis(&self) -> Analysis {
        let (own, numbers) = (self.recorded_analysis(), self.numbering());
        let in_force =
            self.observers.iter().filter_map(|one| Some(own.exclusions.of(one)?.as_divided(one)));
        let exclusions = in_force.map(|exclusion| Exclusion {
            participant: numbers.person(&exclusion.participant).into(),
            run: exclusion.run.as_deref().map(|run| numbers.run(run).into()),
            reason: numbers.text(&exclusion.reason),
            ..exclusion
        });
        let participants = self.observers.iter().map(|observer| &*observer.participant);
        let is_needed = |column: &str| own.uses(column) || ["part", "condition"].contains(&column);
        let people = own.people.as_ref().map(|people| {
            people.extract(participants, |participant| numbers.person(participant), is_needed)
        });
        let levels = own.levels.iter().filter(|(column, _)| is_needed(column));
        let levels = levels.map(|(column, order)| {
            (column.clone(), order.iter().map(|level| numbers.session(level).into()).collect())
        });
        // Every field is named, so that whoever adds one must say whether it can be shared.
        Analysis {
            format_version: own.format_version,
            software: own.software.clone(),
            settings: own.settings,
            checks: own.checks,
            mappings: own.mappings.iter().map(without_identifiers).collect(),
            exclusions: Vec::from_iter(exclusions).into(),
            adopted: BTreeSet::new(),
            erased: BTreeSet::new(),
            within: own.within.clone(),
            models: own.models.clone(),
            levels: levels.collect(),
            people,
            keep_identifiers: own.keep_identifiers,
            figures: own.figures,
            study: own.study.clone().map(without_secrets),
            inputs: Vec::new(),
        }
    }
}

/// A study file without its private keys, and without its codes wherever its texts repeat them.
fn without_secrets(mut study: Value) -> Value {
    fn blank(value: &mut Value, secret: &str) {
        match value {
            Value::String(text) => *text = text.replace(secret, "…"),
            Value::Object(values) => values.values_mut().for_each(|value| blank(value, secret)),
            Value::Array(values) => values.iter_mut().for_each(|value| blank(value, secret)),
            _ => {}
        }
    }
    fn blank_texts(keys: &mut serde_json::Map<String, Value>, secret: &str) {
        for (key, value) in keys {
            if TEXT_KEYS.contains(&key.as_str()) {
                blank(value, secret);
            } else if let Some(list) = value.as_array_mut() {
                let inner = list.iter_mut().filter_map(Value::as_object_mut);
                inner.for_each(|keys| blank_texts(keys, secret));
            }
        }
    }
    let completions = study["completion"].as_array().cloned().unwrap_or_default();
    if let Some(keys) = study.as_object_mut() {
        keys.retain(|key, _| !PRIVATE_KEYS.contains(&&**key));
        let secrets = completions.iter().flat_map(|own| [&own["url"], &own["code"]]);
        let secrets = secrets.filter_map(Value::as_str);
        let in_urls = secrets.clone().filter_map(|url| url.split_once("cc=")?.1.split('&').next());
        for secret in secrets.chain(in_urls).filter(|secret| !secret.is_empty()) {
            blank_texts(keys, secret);
        }
    }
    study
}

fn without_identifiers(mapping: &Mapping) -> Mapping {
    // A file is often named after its participant.
    let mut mapping = Mapping { files: Vec::new(), ..mapping.clone() };
    mapping.filter.retain(|filter| Some(&filter.column) != mapping.participant.as_ref());
    // Any column's values may be identifiers, and the dataset is already converted.
    let hide = |values: &mut Vec<String>, stand_in: &str| {
        values.truncate(1);
        values.fill(stand_in.into());
    };
    for filter in &mut mapping.filter {
        hide(&mut filter.is, "…");
        hide(&mut filter.is_not, "…");
    }
    if let Some(keys) = &mut mapping.counterbalance {
        hide(&mut keys.as_listed, "(some)");
        hide(&mut keys.swapped, "(the others)");
    }
    mapping
}

impl Numbering<'_> {
    /// What stands for `participant`.
    pub fn person<'p>(&'p self, participant: &'p str) -> &'p str {
        self.people.get(participant).map_or(participant, String::as_str)
    }

    /// What stands for `run`, which the server's receipts and the original files' names give away.
    pub fn run<'r>(&'r self, run: &'r str) -> &'r str {
        self.runs.get(run).map_or(run, String::as_str)
    }

    /// What stands for an observer's label.
    pub fn label(&self, observer: &ObserverResult) -> String {
        let person = self.person(&observer.participant);
        let marks = observer.id.strip_prefix(&observer.participant).unwrap_or_default();
        let repeated = observer.quality.flags.contains(&Flag::RepeatedSession);
        let run = ["(run ", ", run "].into_iter().find_map(|mark| Some((marks.find(mark)?, mark)));
        match (run.filter(|_| repeated && !self.people.is_empty()), observer.runs.first()) {
            (Some((at, mark)), Some(run)) => {
                format!("{person}{}{mark}{})", &marks[..at], self.run(run))
            }
            _ => format!("{person}{marks}"),
        }
    }

    /// `text`, with numbers in place of the people, runs and tables that it names.
    pub fn text(&self, text: &str) -> String {
        let (mut numbered, mut rest) = (String::new(), text);
        while let Some(next) = rest.chars().next() {
            let starts_word = !text[..text.len() - rest.len()].ends_with(char::is_alphanumeric);
            let found = self.lengths.iter().rev().find_map(|&length| {
                let (name, after) = rest.split_at_checked(length)?;
                let number = [&self.tables, &self.people, &self.runs]
                    .iter()
                    .find_map(|all| all.get(name))?;
                let is_word = starts_word && !after.starts_with(char::is_alphanumeric);
                // "Session 2" is not about participant 2, nor "a cold" about participant a.
                let is_plain = length < 2 || length < 4 && name.parse::<u32>().is_ok();
                (length >= UNMISTAKABLE || is_word && !is_plain).then_some((&**number, after))
            });
            let (written, after) = found.unwrap_or(rest.split_at(next.len_utf8()));
            numbered += written;
            rest = after;
        }
        numbered
    }

    fn observer(&self, observer: &ObserverResult) -> ObserverResult {
        let mut numbered = ObserverResult {
            id: self.label(observer),
            participant: self.person(&observer.participant).into(),
            runs: observer.runs.iter().map(|run| self.run(run).into()).collect(),
            ..observer.clone()
        };
        let labels = numbered.sessions.iter_mut().map(|session| &mut session.label);
        for label in labels.chain(&mut numbered.session_labels) {
            *label = self.session(label).into();
        }
        numbered
    }

    /// What stands for a session's label, which may be its table's name.
    pub fn session<'s>(&'s self, label: &'s str) -> &'s str {
        self.tables.get(label).map_or(label, String::as_str)
    }

    fn summary(&self, summary: &TableSummary) -> Option<TableSummary> {
        let error = match &summary.error {
            Some(error) if error.problem.is_unrelated() => return None,
            error => error.as_ref().map(|_| Problem::unreadable("rows.csv gives the cause").into()),
        };
        let mut left_out = BTreeMap::new();
        for (reason, rows) in &summary.left_out {
            let pieces = reason.split('"').enumerate();
            let brief =
                pieces.map(
                    |(i, piece)| {
                        if i % 2 == 1 && piece.len() > LONGEST_QUOTE { "…" } else { piece }
                    },
                );
            *left_out.entry(self.text(&Vec::from_iter(brief).join("\""))).or_default() += rows;
        }
        Some(TableSummary {
            name: self.tables[&*summary.name].clone(),
            error,
            left_out,
            ..*summary
        })
    }
}
