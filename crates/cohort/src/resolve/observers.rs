//! From series to observers: divided by the columns that the user named, and by who is excluded.

use std::collections::BTreeSet;
use std::sync::Arc;

use experiment::trial_file::Scope;
use import::{Reason, Text, cell};

use super::dividing::{Levels, divide};
use super::excluding::Decisions;
use super::member::Member;
use super::people::Listed;
use super::series::Series;
use crate::answers::{Answers, BLOCK, Piece};
use crate::choices::Choices;
use crate::columns::{CONDITION, Column, Columns, PART};
use crate::facts::{Fact, Facts};
use crate::observer::About;
use crate::plan::{Plan, Unfitted};

/// Adds everybody's observers to `plan`.
pub fn make(members: &[Member], all: &[Series], listed: &Listed, plan: &mut Plan) {
    plan.within = dividing_columns(&plan.columns, &plan.choices);
    for (place, series) in all.iter().enumerate() {
        let member = &members[series.member];
        let shares = divide(&series.answers, &plan.within, &plan.columns);
        count_undivided_rows(series, &shares, plan);
        let describer = Describer {
            member,
            series,
            columns: &plan.columns,
            personal: personal_facts(member, series, &plan.columns, &plan.within),
            listed: listed.facts.get(&member.person),
            marks: marks(members, all, series),
        };
        let decisions = Decisions::about(member, &plan.choices);
        for (levels, share) in shares {
            let fates = decisions.sort(series, &share);
            let is_split = fates.len() > 1;
            for (exclusion, answers) in fates {
                let about = describer.about(&answers, &levels, is_split && exclusion.is_some());
                let (about, is_kept) = (Arc::new(about), decisions.keeps(series, &answers));
                plan.observers.push(Unfitted { about, answers, series: place, exclusion, is_kept });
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

/// The study and the condition of a series, as far as they set it apart from others of that name.
fn marks(members: &[Member], all: &[Series], series: &Series) -> Vec<Text> {
    let (place, member) = (series.member, &members[series.member]);
    let neighbours = [place.checked_sub(1), Some(place + 1)].into_iter().flatten();
    let has_namesake = neighbours.filter_map(|at| members.get(at)).any(|o| o.name == member.name);
    let has_conditions =
        Series::of_member(all, place).iter().any(|o| o.condition != series.condition);
    let study = has_namesake.then(|| member.person.study().into());
    study.into_iter().chain(has_conditions.then(|| series.condition.clone())).collect()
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

/// What the observers of one series have in common.
struct Describer<'a> {
    member: &'a Member,
    series: &'a Series,
    columns: &'a Columns,
    /// What any of the person's rows say of them.
    personal: Facts,
    /// What the tables of people do.
    listed: Option<&'a Facts>,
    marks: Vec<Text>,
}

impl Describer<'_> {
    fn about(&self, answers: &Answers, levels: &Levels, is_excluded_share: bool) -> About {
        let mut about = About {
            id: String::new(),
            participant: self.series.member,
            condition: self.series.condition.clone(),
            part: self.series.part.clone(),
            levels: levels.clone(),
            facts: self.facts_of(answers),
            sessions: answers.sittings.iter().map(|own| own.name.clone()).collect(),
            rerun: self.series.rerun.clone(),
            has_scene: answers.pieces().any(has_scene),
            shift_deg: answers.pieces().find_map(shift_deg),
            passed_key_check: answers.pieces().all(|piece| has_passed(piece, "key_check")),
            passed_screen_check: answers.pieces().all(|piece| has_passed(piece, "screen_check")),
            is_excluded_share,
            marks: self.marks.clone(),
        };
        let assigned = [(CONDITION, about.condition.to_string()), (PART, about.part_label())];
        for (column, value) in assigned.into_iter().filter(|(_, value)| !value.is_empty()) {
            about.facts.set(column, Fact::Is(value.into()));
        }
        self.add_listed_facts(&mut about);
        about.id = about.label(&self.member.name, about.rerun.as_deref());
        about
    }

    /// What the rows of `answers` say, and the person's other rows where these are silent.
    fn facts_of(&self, answers: &Answers) -> Facts {
        let mut facts = Facts::default();
        answers.pieces().for_each(|piece| learn(&mut facts, piece, self.columns, |_| true));
        facts.fill(&self.personal);
        let is_detail = |name: &str| self.columns.get(name).is_some_and(|own| own.is_of_trials);
        facts.retain(|name, fact| *fact != Fact::Varies || !is_detail(name));
        facts
    }

    /// A table of people corrects the trial files, except in what the study itself set.
    fn add_listed_facts(&self, about: &mut About) {
        for (name, fact) in self.listed.into_iter().flat_map(Facts::iter) {
            let Some(column) = self.columns.get(name).filter(|own| own.may_be_listed()) else {
                continue;
            };
            let divides = about.levels.iter().any(|(divided, _)| *divided == column.name);
            let is_set =
                (column.is_of_design || divides) && about.facts.get(&column.name).is_some();
            if !is_set {
                about.facts.set(&column.name, fact.clone());
            }
        }
    }
}

/// Whether a check was made and came out well. `fixed` is a screen that was put right.
fn has_passed(piece: &Piece, check: &str) -> bool {
    let outcomes = piece.batch.column(check).and_then(|values| piece.levels(values));
    outcomes
        .is_some_and(|all| all.iter().all(|outcome| matches!(outcome.as_str(), "passed" | "fixed")))
}

fn has_scene(piece: &Piece) -> bool {
    piece.trials().any(|trial| trial.scene().is_some())
        || piece.counts().any(|row| row.scene.is_some())
}

/// How far a piece's feedback was from its baseline. One without a clear direction counted as 0°.
fn shift_deg(piece: &Piece) -> Option<f64> {
    let number = |column| cell::number(piece.first_value(column)?);
    let is_clear = cell::is_true(piece.first_value("baseline_clear")?);
    let baseline_deg = if is_clear { number("baseline_bias_deg")? } else { 0.0 };
    let shift_deg = fit::wrap_deg(number("feedback_bias_deg")? - baseline_deg);
    // Adding zero turns −0 into 0.
    Some((shift_deg * 100.0).round() / 100.0 + 0.0)
}

fn learn(facts: &mut Facts, piece: &Piece, columns: &Columns, is_wanted: impl Fn(&Column) -> bool) {
    for (name, values) in piece.batch.columns() {
        let Some(column) = columns.get(name).filter(|c| !c.is_replaced && is_wanted(c)) else {
            continue;
        };
        let Some(levels) = piece.levels(values) else {
            facts.learn(&column.name, &Fact::Varies);
            continue;
        };
        for level in levels {
            facts.learn(&column.name, &Fact::Is(level.clone()));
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
    for piece in &member.pieces {
        if series.rerun.is_none() || series.runs.contains(&piece.run()) {
            learn(&mut facts, piece, columns, is_personal);
        }
    }
    facts
}
