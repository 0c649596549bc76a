//! From series to observers: divided by the columns that the user named, and by who is excluded.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use experiment::trial_file::Scope;
use import::{Mark, Reason, Text, cell};

use super::member::Member;
use super::people::Joined;
use super::series::Series;
use crate::answers::{Answers, BLOCK, Piece, RowKeys, SESSION};
use crate::choices::{Choices, Selector};
use crate::columns::{CONDITION, Column, Columns, PART, STUDY};
use crate::facts::{Fact, Facts};
use crate::observer::{About, Excluded};
use crate::person::{Participant, Person};
use crate::plan::{Plan, Planned};

/// A value of each of some columns.
pub type Levels = Vec<(Text, Text)>;

/// Adds the participants and their observers to `plan`.
pub fn make(members: &[Member], all: &[Series], people: &Joined, plan: &mut Plan) {
    plan.within = dividing_columns(&plan.columns, &plan.choices);
    plan.participants = participants(members, all, plan.choices.has_term(STUDY));
    let has_studies = namesakes_in_other_studies(members);
    for (place, member) in members.iter().enumerate() {
        let own = Series::of_member(all, place);
        let first = all.partition_point(|series| series.member < place);
        let has_conditions = own.iter().any(|series| series.condition != own[0].condition);
        let decisions = Decisions::about(member, &plan.choices);
        for (index, series) in own.iter().enumerate() {
            let shares = divide(&series.answers, &plan.within, &plan.columns);
            count_undivided_rows(series, &shares, plan);
            let personal = personal_facts(member, series, &plan.columns, &plan.within);
            let marks = [
                Some(member.person.study()).filter(|_| has_studies.contains(&*member.name)),
                Some(&*series.condition).filter(|_| has_conditions),
            ];
            for (levels, answers) in shares {
                let fates = decisions.sort(series, &answers);
                let is_split = fates.len() > 1;
                for (exclusion, answers) in fates {
                    let mut about = About {
                        participant: place,
                        condition: series.condition.clone(),
                        part: series.part.clone(),
                        levels: levels.clone(),
                        facts: facts_of(&answers, &plan.columns),
                        sessions: answers.sittings.iter().map(|own| own.name.clone()).collect(),
                        rerun: series.rerun.clone(),
                        has_scene: has_scene(&answers),
                        shift_deg: answers.pieces().find_map(shift_deg),
                        is_excluded_share: is_split && exclusion.is_some(),
                        marks: marks.into_iter().flatten().map(Text::from).collect(),
                        id: String::new(),
                    };
                    about.complete(
                        &member.name,
                        &personal,
                        people.facts.get(&member.person),
                        &plan.columns,
                    );
                    let is_kept = decisions.keeps(series, &answers);
                    let (about, series) = (Arc::new(about), first + index);
                    plan.observers.push(Planned { about, answers, series, exclusion, is_kept });
                }
            }
        }
    }
}

/// The columns whose values each get a prior: those that are ticked, and the user's own that a model
/// names. A model divides by our own columns too, but only for itself.
fn dividing_columns(columns: &Columns, choices: &Choices) -> Vec<Text> {
    let ticked = choices.within.iter().filter_map(|name| columns.get(name));
    let modelled = choices.terms().filter_map(|name| columns.get(name)).filter(|c| !c.is_recorded);
    let named = ticked.chain(modelled).filter(|column| column.can_divide && column.name != BLOCK);
    BTreeSet::from_iter(named.map(|column| column.name.clone())).into_iter().collect()
}

/// The members, each with a number that follows from their answers and from nothing else. A model
/// by `study` takes an identifier for one person in all studies, so it then has one number.
fn participants(members: &[Member], all: &[Series], joins_studies: bool) -> Vec<Participant> {
    let key = |member: &Member| match &member.person {
        Person::Named { id, .. } if joins_studies => {
            Person::Named { study: "".into(), id: id.clone() }
        }
        Person::Numbered { dataset, id, .. } => {
            Person::Numbered { dataset: *dataset, study: "".into(), id: id.clone() }
        }
        person => person.clone(),
    };
    let mut marks = BTreeMap::<Person, Mark>::new();
    for series in all {
        let mark = marks.entry(key(&members[series.member])).or_default();
        *mark = series.answers.pieces().map(Piece::mark).chain([*mark]).sum();
    }
    let mut order = Vec::from_iter(marks);
    order.sort_by_key(|&(_, mark)| mark);
    let numbers: HashMap<Person, u32> = order.into_iter().map(|(key, _)| key).zip(1..).collect();
    let participant = |member: &Member| Participant {
        person: member.person.clone(),
        name: member.name.clone(),
        number: numbers[&key(member)],
    };
    members.iter().map(participant).collect()
}

fn namesakes_in_other_studies(members: &[Member]) -> BTreeSet<&str> {
    let pairs = members.windows(2).filter(|pair| pair[0].name == pair[1].name);
    pairs.map(|pair| &*pair[0].name).collect()
}

/// The answers at each combination of the levels of `by`. Answers that lack a column altogether stay
/// whole, but a row that has no value among rows that do is in no share.
pub fn divide(answers: &Answers, by: &[Text], columns: &Columns) -> Vec<(Levels, Answers)> {
    let mut shares = vec![(Levels::new(), answers.clone())];
    for column in by.iter().filter_map(|name| columns.get(name)) {
        let blocks = if column.name == BLOCK { blocks_so_far(answers) } else { HashMap::new() };
        let mut finer = Vec::new();
        for (levels, share) in shares {
            for (level, share) in divide_by(&share, column, &blocks) {
                let level = level.map(|level| (column.name.clone(), level));
                finer.push((levels.iter().cloned().chain(level).collect(), share));
            }
        }
        shares = finer;
    }
    shares
}

/// A session's label and one of its blocks.
type Block = [Text; 2];

fn divide_by(
    answers: &Answers,
    column: &Column,
    blocks: &HashMap<Block, usize>,
) -> Vec<(Option<Text>, Answers)> {
    if column.name == SESSION {
        let each = answers.sittings.iter();
        return each
            .map(|one| (one.name.level.clone(), Answers { sittings: vec![one.clone()] }))
            .collect();
    }
    answers.sorted(|sitting, piece| {
        let Some(values) = piece.batch.column(&column.name) else {
            return RowKeys::All(Some(None));
        };
        RowKeys::by_level(values, piece.batch.rows(), |level| {
            if column.name == BLOCK {
                return Some(
                    blocks[&[sitting.name.label.clone(), level.clone()]].to_string().into(),
                );
            }
            let spelling = column.levels.iter().find(|known| cell::same_value(known, level));
            Some(spelling.unwrap_or(level).clone())
        })
    })
}

/// The place of each block among all those of a part, from 1.
fn blocks_so_far(answers: &Answers) -> HashMap<Block, usize> {
    let mut places = HashMap::new();
    for sitting in &answers.sittings {
        let values = sitting.pieces.iter().filter_map(|piece| piece.batch.column(BLOCK)?.levels());
        let mut blocks = Vec::from_iter(values.flatten());
        // Blocks that have names, not numbers, stay in the order of the rows.
        let size = |block: &Text| cell::number(block).unwrap_or(f64::INFINITY);
        blocks.sort_by(|a, b| size(a).total_cmp(&size(b)));
        for block in blocks {
            let next = places.len() + 1;
            places.entry([sitting.name.label.clone(), block.clone()]).or_insert(next);
        }
    }
    places
}

/// Counts the rows of a series that are in none of its shares.
fn count_undivided_rows(series: &Series, shares: &[(Levels, Answers)], plan: &mut Plan) {
    if plan.within.is_empty() {
        return;
    }
    for piece in series.answers.pieces() {
        let pieces = shares.iter().flat_map(|(_, share)| share.pieces());
        let own = pieces.filter(|share| Arc::ptr_eq(&share.batch, &piece.batch));
        let lost = piece.count() - own.map(Piece::count).sum::<usize>();
        let reason = Reason::NoValueOf(plan.within.join(" or ").into());
        plan.tables[piece.table].leave_out(reason, lost as u64);
    }
}

fn has_scene(answers: &Answers) -> bool {
    answers.pieces().any(|piece| {
        let first = piece.trials().find(|trial| !trial.is_catch());
        first.and_then(|trial| trial.scene()).or_else(|| piece.counts().next()?.scene).is_some()
    })
}

/// How far a piece's feedback was from its baseline. One without a clear direction counted as 0°.
fn shift_deg(piece: &Piece) -> Option<f64> {
    let value = |column| piece.batch.column(column)?.of_row(piece.rows().next()?);
    let baseline_deg = match cell::is_true(value("baseline_clear")?) {
        true => cell::number(value("baseline_bias_deg")?)?,
        false => 0.0,
    };
    let shift_deg = fit::wrap_deg(cell::number(value("feedback_bias_deg")?)? - baseline_deg);
    Some((shift_deg * 100.0).round() / 100.0 + 0.0)
}

/// What the rows of `answers` say.
fn facts_of(answers: &Answers, columns: &Columns) -> Facts {
    let mut facts = Facts::default();
    answers.pieces().for_each(|piece| learn(&mut facts, piece, columns, |_| true));
    facts
}

fn learn(facts: &mut Facts, piece: &Piece, columns: &Columns, is_wanted: impl Fn(&Column) -> bool) {
    for (name, values) in piece.batch.columns() {
        let Some(column) = columns.get(name).filter(|c| !c.is_replaced && is_wanted(c)) else {
            continue;
        };
        match piece.levels(values) {
            None => facts.learn(&column.name, &Fact::Varies),
            Some(levels) => {
                levels
                    .into_iter()
                    .for_each(|level| facts.learn(&column.name, &Fact::Is(level.clone())));
            }
        }
    }
}

/// What holds in all of a person's parts though it was written in one, such as a reply to a
/// question. Runs that repeat a session may be different people's, so each has only its own.
fn personal_facts(member: &Member, series: &Series, columns: &Columns, within: &[Text]) -> Facts {
    let is_personal = |column: &Column| {
        !within.contains(&column.name) && column.scope().is_none_or(|scope| scope == Scope::Person)
    };
    let mut facts = Facts::default();
    for held in &member.held {
        if series.rerun.is_none() || series.runs.contains(&held.run()) {
            learn(&mut facts, &held.piece, columns, is_personal);
        }
    }
    facts
}

impl About {
    /// Adds what is known of the person from elsewhere, and makes the label.
    fn complete(
        &mut self,
        name: &str,
        personal: &Facts,
        listed: Option<&Facts>,
        columns: &Columns,
    ) {
        self.facts.fill(personal);
        let is_detail = |name: &str| columns.get(name).is_some_and(|column| column.is_of_trials);
        self.facts.retain(|name, fact| *fact != Fact::Varies || !is_detail(name));
        let assigned = [(CONDITION, self.condition.to_string()), (PART, self.part_label())];
        for (column, value) in assigned.into_iter().filter(|(_, value)| !value.is_empty()) {
            self.facts.set(column, Fact::Is(value.into()));
        }
        // A table of people corrects the trial files, except in what the study itself set.
        for (name, fact) in listed.into_iter().flat_map(Facts::iter) {
            let Some(column) = columns.get(name) else { continue };
            let is_set = column.is_of_design
                || column.is_recorded && column.scope() != Some(Scope::Person)
                || self.levels.iter().any(|(divided, _)| *divided == column.name);
            if !is_set || self.facts.get(&column.name).is_none() {
                self.facts.set(&column.name, fact.clone());
            }
        }
        self.id = self.label(name, self.rerun.as_deref());
    }
}

/// The exclusions and inclusions that may touch one member, each with whether it means them.
struct Decisions<'a> {
    member: &'a Member,
    exclusions: Vec<(Selector, bool, Excluded)>,
    inclusions: Vec<(Selector, bool)>,
}

impl<'a> Decisions<'a> {
    fn about(member: &'a Member, choices: &Choices) -> Self {
        let exclusions = choices.exclusions.iter().filter(|one| one.who.may_touch(member));
        let mut exclusions = Vec::from_iter(exclusions);
        // The widest gives the reason.
        exclusions.sort_by_key(|exclusion| exclusion.who.is_narrow());
        let inclusions = choices.inclusions.iter().filter(|who| who.may_touch(member));
        Self {
            member,
            exclusions: (exclusions.into_iter())
                .map(|one| (one.who.clone(), one.who.means(member), Excluded::by(one)))
                .collect(),
            inclusions: inclusions.map(|who| (who.clone(), who.means(member))).collect(),
        }
    }

    /// The included answers and the excluded ones, as far as there are any.
    fn sort(&self, series: &Series, answers: &Answers) -> Vec<(Option<Excluded>, Answers)> {
        let is_marked = answers.pieces().any(|piece| piece.batch.has_exclusions());
        if self.exclusions.is_empty() && !is_marked {
            return vec![(None, answers.clone())];
        }
        let mut reason = None;
        let sorted = answers.sorted(|_, piece| {
            let (is_excluded, why) = self.excluded_rows(series, piece);
            reason = reason.take().or(why);
            RowKeys::Each(
                vec![false, true],
                is_excluded.into_iter().map(|is| Some(is.into())).collect(),
            )
        });
        let fate =
            |(is_excluded, answers): (bool, _)| (reason.clone().filter(|_| is_excluded), answers);
        sorted.into_iter().map(fate).collect()
    }

    /// Which rows of a piece's batch are excluded, and the first reason. The user's exclusion comes
    /// first, then their inclusion, and then what a dataset's own rows say.
    fn excluded_rows(&self, series: &Series, piece: &Piece) -> (Vec<bool>, Option<Excluded>) {
        let (mut is_excluded, mut reason) = (vec![false; piece.batch.rows()], None);
        for row in piece.rows() {
            is_excluded[row] = piece.batch.exclusion(row).is_some();
        }
        for (who, is_meant) in &self.inclusions {
            self.rows(who, *is_meant, series, piece)
                .into_iter()
                .for_each(|row| is_excluded[row] = false);
        }
        let marked =
            piece.rows().find(|&row| is_excluded[row]).and_then(|row| piece.batch.exclusion(row));
        for (who, is_meant, why) in &self.exclusions {
            for row in self.rows(who, *is_meant, series, piece) {
                is_excluded[row] = true;
                reason.get_or_insert_with(|| why.clone());
            }
        }
        (is_excluded, reason.or(marked.map(Excluded::as_marked)))
    }

    /// Whether the user has said that these answers count, whatever their flags.
    fn keeps(&self, series: &Series, answers: &Answers) -> bool {
        self.inclusions.iter().any(|(who, is_meant)| {
            answers.pieces().any(|piece| !self.rows(who, *is_meant, series, piece).is_empty())
        })
    }

    fn rows(&self, who: &Selector, is_meant: bool, series: &Series, piece: &Piece) -> Vec<usize> {
        let held = self.member.holder_of(piece);
        held.map(|held| who.rows_of(is_meant, series, held, piece).rows().collect())
            .unwrap_or_default()
    }
}
