//! Which rows a [`Selector`] means.
//!
//! A selector finds its answers in three ways, so that no one change to the files loses them:
//!
//! - by name, which also finds the sessions that come later;
//! - by origin, which holds between a dataset and the files that it came from;
//! - by the rows that it has pinned in another tool's table, which hold under any mapping.

use import::{Text, cell};

use super::member::Member;
use super::series::Series;
use crate::answers::{Answers, Piece, Provenance};
use crate::choices::Selector;

impl Selector {
    /// All of one person's answers.
    pub(crate) fn of_member(member: &Member) -> Self {
        let mut selector = Self::naming(member);
        member.pieces.iter().for_each(|piece| selector.pin(piece));
        selector
    }

    /// One person, by name alone.
    pub(crate) fn naming(member: &Member) -> Self {
        let mut selector = Self::default();
        selector.rename(member);
        selector
    }

    /// Whether it gives the member's name, or their mark.
    pub(super) fn names(&self, member: &Member) -> bool {
        if self.person == Some(member.mark) {
            return true;
        }
        // A file's name or a dataset's number stands for somebody only until they have been found.
        if self.is_bound() && !member.has_lasting_name() {
            return false;
        }
        match (self.person, &self.participant) {
            (Some(mark), _) => mark == member.mark_in_study || mark == member.mark_anywhere,
            (None, Some(name)) => {
                (*name == member.id || *name == member.name)
                    && self.study.as_ref().is_none_or(|study| study == member.person.study())
            }
            (None, None) => false,
        }
    }

    /// Whether it is about this person, and not just some rows that a mapping now gives them.
    pub(crate) fn means(&self, member: &Member) -> bool {
        if member.pieces.iter().any(|piece| self.has_origin_of(piece)) {
            return true;
        }
        // Another mapping may give the name to somebody else in the same table.
        let is_in_pinned_table = member.pieces.iter().any(|piece| self.pins(piece).is_some());
        self.names(member) && (!is_in_pinned_table || self.has_pinned_any(member))
    }

    /// Whether it may mean any of the member's rows, which is quicker to tell than which.
    pub(crate) fn may_touch(&self, member: &Member) -> bool {
        self.means(member) || self.has_pinned_any(member)
    }

    /// Whether it knows the answers by their origin where no name could hold: between a dataset and
    /// the files that it came from, or because it has no name.
    pub(super) fn has_origin_of(&self, piece: &Piece) -> bool {
        let is_nameless = self.person.is_none() && self.participant.is_none();
        (is_nameless || self.of_dataset || piece.dataset().is_some()) && self.knows(piece)
    }

    /// Whether it has been found to mean this sitting or run before.
    pub(super) fn knows(&self, piece: &Piece) -> bool {
        self.is_bound() && piece.origins().any(|origin| self.origins.contains(&origin))
    }

    /// The stretches of lines that it has pinned in the table of `piece`, if any.
    fn pins(&self, piece: &Piece) -> Option<&[[u32; 2]]> {
        let Provenance::Foreign { table } = piece.provenance else { return None };
        self.rows.get(&table).map(Vec::as_slice)
    }

    fn has_pinned_any(&self, member: &Member) -> bool {
        member.pieces.iter().any(|piece| self.has_pinned(piece))
    }

    /// Whether it has pinned any row of the batch that `piece` is some of.
    pub(super) fn has_pinned(&self, piece: &Piece) -> bool {
        let Some(pins) = self.pins(piece) else { return false };
        piece.batch.stretches().any(|stretch| overlaps(pins, stretch))
    }

    /// The rows of `piece` that it has pinned.
    pub(super) fn pinned_rows(&self, piece: &Piece) -> Piece {
        let Some(pins) = self.pins(piece) else { return piece.emptied() };
        let lines = Vec::from_iter(piece.batch.lines());
        piece.keeping(|row| overlaps(pins, [lines[row]; 2]))
    }

    /// The rows that it means of `piece`, which lies in one of the member's series.
    pub(crate) fn rows_of(&self, member: &Member, series: &Series, piece: &Piece) -> Piece {
        // Another mapping may give a condition's or a part's name to other rows.
        let has_only_pins = self.is_narrow() && self.pins(piece).is_some();
        if has_only_pins || !self.means(member) || !self.describes(series, piece) {
            return self.pinned_rows(piece);
        }
        let mut rows = piece.clone();
        for (column, level) in &self.levels {
            let Some(values) = piece.batch.column(column) else { return piece.emptied() };
            rows =
                rows.keeping(|row| values.of_row(row).is_some_and(|v| cell::same_value(v, level)));
        }
        rows
    }

    /// Whether it means any of `answers`, which are some of the member's series.
    pub(crate) fn means_any(&self, member: &Member, series: &Series, answers: &Answers) -> bool {
        answers.pieces().any(|piece| self.rows_of(member, series, piece).count() > 0)
    }

    /// Whether a piece of `series` is in its condition, part and run.
    fn describes(&self, series: &Series, piece: &Piece) -> bool {
        let is_same = |own: &Text, theirs: &Text| {
            own == theirs || piece.is_foreign() && cell::same_value(own, theirs)
        };
        // A dataset has renamed the runs, but its sittings keep their origins.
        self.condition.as_ref().is_none_or(|own| is_same(own, &series.condition))
            && self.part.as_ref().is_none_or(|own| is_same(own, &series.part))
            && self.run.as_ref().is_none_or(|run| series.has_run(run) || self.knows(piece))
    }

    /// Makes it name the member.
    pub(super) fn rename(&mut self, member: &Member) {
        self.participant = Some(member.id.clone());
        if !member.has_lasting_name() {
            self.person = Some(member.mark);
            return;
        }
        let holds_anywhere = self.person == Some(member.mark_anywhere);
        self.study = (!holds_anywhere).then(|| member.person.study().into());
        self.person = None;
    }

    /// Records that it means `piece`.
    pub(crate) fn pin(&mut self, piece: &Piece) {
        self.origins.extend(piece.origins());
        self.of_dataset |= piece.dataset().is_some();
        let Provenance::Foreign { table } = piece.provenance else { return };
        let lines = Vec::from_iter(piece.batch.lines());
        let pins = self.rows.entry(table).or_default();
        pins.extend(piece.rows().map(|row| [lines[row]; 2]));
        *pins = merged(std::mem::take(pins));
    }
}

/// Whether any of `pins`, which are in order, has a line between `first` and `last`.
fn overlaps(pins: &[[u32; 2]], [first, last]: [u32; 2]) -> bool {
    let next = pins.partition_point(|&[_, to]| to < first);
    pins.get(next).is_some_and(|&[from, _]| from <= last)
}

/// The same lines in order, in as few stretches as can be.
fn merged(mut stretches: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    stretches.sort_unstable();
    let mut merged = Vec::<[u32; 2]>::new();
    for [from, to] in stretches {
        match merged.last_mut() {
            Some([_, end]) if from <= end.saturating_add(1) => *end = to.max(*end),
            _ => merged.push([from, to]),
        }
    }
    merged
}
