//! What [`resolve`](crate::resolve) makes of some files and choices, before anything is fitted.

use std::collections::BTreeSet;
use std::sync::Arc;

use import::{ImportError, LeftOut, Mark, Reason, Table, TableKind, Text};

use crate::answers::{Answers, BLOCK};
use crate::choices::{Choices, Exclusion, PeopleTable, Selector};
use crate::columns::{Column, Columns};
use crate::observer::{About, Excluded};
use crate::person::Participant;
use crate::question::Question;
use crate::resolve::{Member, Series};

/// What to fit, who counts, and what to ask the user.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What must be answered before there can be results.
    pub questions: Vec<Question>,
    /// Everybody, in order of name.
    pub participants: Vec<Participant>,
    /// The answers that each get a prior, in order of participant.
    pub observers: Vec<Unfitted>,
    /// The columns.
    pub columns: Columns,
    /// Those of them that divide the answers.
    pub within: Vec<Text>,
    /// What became of each table, in order of name.
    pub tables: Vec<TableSummary>,
    /// How each of the user's tables of people was joined.
    pub joined: Vec<JoinedTable>,
    /// The datasets that are read.
    pub datasets: Vec<Mark>,
    /// The names of those who are in the files, but were erased or returned their submission.
    pub erased: BTreeSet<String>,
    /// How many people were left out for having returned their submission.
    pub returned: usize,
    /// Somebody's sessions, if nothing says in which order they came.
    pub unordered_sessions: Option<Vec<String>>,
    /// What the user should know about how the answers were joined.
    pub notices: Vec<String>,
    /// More of that, which names people who are in no result, and so goes into no file.
    pub asides: Vec<String>,
    pub(crate) choices: Choices,
    /// The places of the exclusions that mean no answers here.
    pub(crate) idle: Vec<usize>,
    /// The names that the study gave its sessions, in order.
    pub(crate) session_levels: Vec<Text>,
    pub(crate) members: Vec<Member>,
    pub(crate) series: Vec<Series>,
}

/// An observer who is still to be fitted.
#[derive(Clone, Debug)]
pub struct Unfitted {
    /// Whose answers these are.
    pub about: Arc<About>,
    /// The answers.
    pub answers: Answers,
    /// Why they are excluded, if the user or a dataset says so.
    pub exclusion: Option<Excluded>,
    /// Whether the user says that they count, whatever their flags.
    pub(crate) is_kept: bool,
    /// The place of the series that they are a share of.
    pub(crate) series: usize,
}

/// How a table of people was joined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JoinedTable {
    /// The column that names people, unless none matches anybody.
    pub column: Option<Text>,
    /// How many participants it has a row for.
    pub people: usize,
}

/// What became of one table. Its rows are those used plus those left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableSummary {
    /// The file's name, followed by the path or sheet inside it.
    pub name: String,
    /// The place of its file among the sources.
    pub source: usize,
    /// How its answers were read, if it has any.
    pub kind: Option<TableKind>,
    /// The rows that went to an observer.
    pub used: u64,
    /// The others, but for those of anybody who is erased.
    pub left_out: LeftOut,
    /// Why it could not be read.
    pub error: Option<ImportError>,
    /// Whether no result mentions it: it was an erased person's, or is part of an earlier export.
    pub is_hidden: bool,
}

impl TableSummary {
    pub(crate) fn of(table: &Table, source: usize) -> Self {
        Self {
            name: table.name.clone(),
            source,
            kind: table.kind,
            used: table.batches.iter().map(|batch| batch.rows() as u64).sum(),
            left_out: table.left_out.clone(),
            error: table.error.clone(),
            is_hidden: false,
        }
    }

    /// Its rows, not counting titles, headers and empty rows.
    pub fn rows(&self) -> u64 {
        self.used + self.left_out.total()
    }

    pub(crate) fn leave_out(&mut self, reason: Reason, rows: u64) {
        self.used -= rows;
        self.is_hidden |= reason == Reason::Exported && rows > 0 && self.used == 0;
        self.left_out.add(reason, rows);
    }

    /// A file's name may be its participant's, so a table that was theirs alone goes with them.
    pub(crate) fn erase(&mut self, rows: u64) {
        self.used -= rows;
        self.is_hidden |= rows > 0 && self.used == 0;
    }
}

impl Plan {
    /// The choices, with each decision bound to the answers that it means, and without what they
    /// said of the erased. While there are questions, they are just as they were given.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// The choices of an analysis that stays open, which was `asked` for. Its tables of people keep
    /// the rows of those whose files are not here, since the files may yet come.
    pub fn open_choices(&self, asked: Choices) -> Choices {
        let Choices { mut people, study, .. } = asked;
        for table in people.iter_mut().filter(|table| table.first_study.is_none()) {
            let is_same =
                |own: &&PeopleTable| own.name == table.name && own.withdrawn() == table.withdrawn();
            table.first_study =
                self.choices.people.iter().find(is_same).and_then(|own| own.first_study.clone());
        }
        Choices { people, study, ..self.choices.clone() }
    }

    /// The choices as `analysis.json` keeps them. Somebody whose files are gone may have withdrawn,
    /// so their exclusion stays, in case the files come back, but loses its name and its note.
    pub fn recorded_choices(&self) -> Choices {
        let mut choices = Choices { dataset_id: None, ..self.choices.clone() };
        for &place in &self.idle {
            let exclusion = &mut choices.exclusions[place];
            *exclusion = Exclusion::new(exclusion.who.nameless(), &exclusion.grounds.to_string());
        }
        choices
    }

    /// Notes which files the analysis is made from.
    pub fn record_inputs(&mut self, inputs: Vec<crate::InputDigest>) {
        self.choices.inputs = inputs;
    }

    /// The tables that a result may mention.
    pub fn shown_tables(&self) -> impl Iterator<Item = &TableSummary> {
        self.tables.iter().filter(|table| !table.is_hidden)
    }

    /// The user's own columns that could each give people several priors.
    pub fn dividers(&self) -> impl Iterator<Item = &Column> {
        let is_offered =
            |column: &&Column| !column.is_recorded || self.within.contains(&column.name);
        self.columns.iter().filter(|c| c.can_divide && c.name != BLOCK).filter(is_offered)
    }

    /// Whether it holds every session that its studies planned, each to its end.
    pub fn is_whole(&self) -> bool {
        self.series.iter().all(|own| own.progress.missing_sessions == 0 && !own.progress.unfinished)
    }

    /// All the answers of the participant at this place.
    pub fn participant(&self, place: usize) -> Selector {
        Selector::of_member(&self.members[place])
    }
}
