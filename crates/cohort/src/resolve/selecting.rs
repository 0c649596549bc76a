//! Which rows a [`Selector`] means.

use std::collections::BTreeSet;

use import::{Text, cell};

use super::member::{Held, Member};
use super::series::Series;
use crate::answers::Piece;
use crate::choices::Selector;
use crate::person::Person;
use crate::plan::Plan;
use crate::question::{Edit, Question};

impl Selector {
    /// All of one person's answers.
    pub(crate) fn of_member(member: &Member) -> Self {
        let mut selector = Self::default();
        selector.identify(member);
        member.held.iter().for_each(|held| selector.pin(held, &held.piece));
        selector
    }

    /// Whether it gives the member's name, or their mark.
    pub(super) fn names(&self, member: &Member) -> bool {
        let Some(mark) = self.person else {
            let is_called = |name: &Text| *name == member.id || *name == member.name;
            let is_of_study = |study: &Text| study == member.person.study();
            return self.participant.as_ref().is_some_and(is_called)
                && self.study.as_ref().is_none_or(is_of_study);
        };
        // A file's name or a dataset's number stands for somebody only until they have been found.
        let is_lasting = matches!(member.person, Person::Named { .. }) || !self.is_bound();
        mark == member.marks[0] || is_lasting && member.marks.contains(&mark)
    }

    /// Whether it is about this member.
    pub(crate) fn means(&self, member: &Member) -> bool {
        if member.held.iter().any(|held| self.has_origin_of(held)) {
            return true;
        }
        // Another mapping may give the name to somebody else in the same table.
        let mut pinned = member.held.iter().filter_map(|held| self.pinned(held)).peekable();
        self.names(member) && (pinned.peek().is_none() || pinned.any(|rows| rows.contains(&true)))
    }

    /// Whether it knows the answers by their origin where no name could hold: between a dataset and
    /// the files that it came from, or because it has no name.
    pub(super) fn has_origin_of(&self, held: &Held) -> bool {
        let is_nameless = self.person.is_none() && self.participant.is_none();
        (is_nameless || self.of_dataset || held.dataset.is_some()) && self.knows(held)
    }

    /// Whether it has been found to mean this sitting or run before.
    pub(super) fn knows(&self, held: &Held) -> bool {
        self.is_bound() && held.origins().any(|origin| self.origins.contains(&origin))
    }

    /// Which rows of the batch it has pinned, if it has pinned any in that table.
    pub(super) fn pinned(&self, held: &Held) -> Option<Vec<bool>> {
        let stretches = self.rows.get(&held.mappable?)?;
        let is_pinned = |line: u32| {
            let next = stretches.partition_point(|&[_, to]| to < line);
            stretches.get(next).is_some_and(|&[from, _]| from <= line)
        };
        Some(held.piece.batch.lines().map(is_pinned).collect())
    }

    /// The rows of `piece` that it means. `is_meant` says whether it [means](Self::means) the member.
    pub(crate) fn rows_of(
        &self,
        is_meant: bool,
        series: &Series,
        held: &Held,
        piece: &Piece,
    ) -> Piece {
        let allows = |own: &Option<Text>, value: &Text| {
            own.as_ref()
                .is_none_or(|own| own == value || !held.is_ours && cell::same_value(own, value))
        };
        // A dataset has renamed the runs, but its sittings keep their origins.
        let is_of_run = |run: &Text| series.has_run(run) || self.has_origin_of(held);
        let is_described = is_meant
            && allows(&self.condition, &series.condition)
            && allows(&self.part, &series.part)
            && self.run.as_ref().is_none_or(is_of_run);
        let levels = self.levels.iter().map(|(column, level)| (piece.batch.column(column), level));
        let levels = Vec::from_iter(levels);
        let is_at_levels = |row: usize| {
            levels.iter().all(|(values, level)| {
                values
                    .and_then(|values| values.of_row(row))
                    .is_some_and(|v| cell::same_value(v, level))
            })
        };
        let pinned = self.pinned(held).unwrap_or_default();
        piece.keeping(|row| pinned.get(row) == Some(&true) || is_described && is_at_levels(row))
    }

    /// Whether it may mean any of the member's rows, which is quicker to tell than which.
    pub(crate) fn may_touch(&self, member: &Member) -> bool {
        let is_pinned =
            |held: &Held| held.mappable.is_some_and(|table| self.rows.contains_key(&table));
        self.names(member) || member.held.iter().any(|h| is_pinned(h) || self.has_origin_of(h))
    }

    /// Makes it name the member in a way that lasts.
    pub(super) fn identify(&mut self, member: &Member) {
        self.participant = Some(member.id.clone());
        if let Person::Named { study, .. } = &member.person {
            // One that holds in any study goes on doing so.
            let is_for_all = self.person == Some(member.marks[2]);
            self.study = Some(study.clone()).filter(|_| !is_for_all);
            self.person = None;
        } else {
            self.person = Some(member.marks[0]);
        }
    }

    /// Records that it means `piece`, which is some of `held`.
    pub(crate) fn pin(&mut self, held: &Held, piece: &Piece) {
        self.origins.extend(held.origins());
        self.of_dataset |= held.dataset.is_some();
        let Some(table) = held.mappable else { return };
        let lines = Vec::from_iter(piece.batch.lines());
        let stretches = self.rows.entry(table).or_default();
        stretches.extend(piece.rows().map(|row| [lines[row]; 2]));
        stretches.sort_unstable();
        stretches.dedup_by(|[from, to], [_, end]| {
            let touches = *from <= *end + 1;
            if touches {
                *end = (*end).max(*to);
            }
            touches
        });
    }
}

impl Plan {
    /// Binds each exclusion and inclusion to the answers that it now means, and finds those that
    /// mean none.
    pub(super) fn settle_decisions(&mut self) {
        let mut choices = std::mem::take(&mut self.choices);
        for (place, exclusion) in choices.exclusions.iter_mut().enumerate() {
            let edit = |who| Edit::Exclusion(place, who);
            self.questions.extend(whose(&exclusion.who, &self.members, "excludes", edit));
            if !self.bind(&mut exclusion.who) {
                self.idle.push(place);
            }
        }
        for inclusion in &mut choices.inclusions {
            if !self.bind(inclusion) {
                *inclusion = inclusion.nameless();
            }
        }
        self.choices = choices;
    }

    /// Pins what `selector` means, and says whether that is anything.
    pub(crate) fn bind(&self, selector: &mut Selector) -> bool {
        let (before, mut is_found) = (selector.clone(), false);
        let members = self.members.iter().enumerate();
        for (place, member) in members.filter(|(_, member)| before.may_touch(member)) {
            let is_meant = before.means(member);
            for series in Series::of_member(&self.series, place) {
                for (held, piece) in series.pieces(member) {
                    let meant = before.rows_of(is_meant, series, held, piece);
                    if meant.count() > 0 {
                        selector.pin(held, &meant);
                        is_found = true;
                    }
                }
            }
            // An identifier lasts as it is.
            let is_lasting =
                matches!(member.person, Person::Named { .. }) && before.person.is_none();
            if is_found && is_meant && before.names(member) && !is_lasting {
                selector.identify(member);
            }
        }
        is_found
    }
}

/// Asks whom a decision is about, if it gives only a number that several datasets have.
pub fn whose(
    selector: &Selector,
    members: &[Member],
    verb: &str,
    edit: impl Fn(Selector) -> Edit,
) -> Option<Question> {
    let is_numbered = |member: &&Member| matches!(member.person, Person::Numbered { .. });
    let unbound = members.iter().filter(|_| !selector.is_bound());
    let meant = Vec::from_iter(unbound.filter(is_numbered).filter(|one| selector.names(one)));
    if BTreeSet::from_iter(meant.iter().map(|member| member.home())).len() < 2 {
        return None;
    }
    let text =
        format!("The analysis {verb} {}, but several datasets have that number.", meant[0].id);
    let mut question = Question::new(text, "Leave --analysis out, and name them afresh.");
    for member in meant {
        let person = Some(member.marks[0]);
        let who = Selector { participant: Some(member.id.clone()), person, ..selector.clone() };
        question = question.offering(format!("The one in {}", member.home()), edit(who));
    }
    Some(question)
}
