//! Which of a person's rows the user or a dataset leaves out of the group.

use super::member::Member;
use super::series::Series;
use crate::answers::{Answers, Piece};
use crate::choices::{Choices, Exclusion, Selector};
use crate::observer::Excluded;

/// The exclusions and inclusions that may touch one member.
pub struct Decisions<'a> {
    member: &'a Member,
    /// The widest come first, so that they give the reason.
    exclusions: Vec<&'a Exclusion>,
    inclusions: Vec<&'a Selector>,
}

impl<'a> Decisions<'a> {
    pub fn about(member: &'a Member, choices: &'a Choices) -> Self {
        let exclusions = choices.exclusions.iter().filter(|one| one.who.may_touch(member));
        let mut exclusions = Vec::from_iter(exclusions);
        exclusions.sort_by_key(|exclusion| exclusion.who.is_narrow());
        let inclusions = choices.inclusions.iter().filter(|who| who.may_touch(member)).collect();
        Self { member, exclusions, inclusions }
    }

    /// The included answers and then the excluded ones, as far as there are any.
    pub fn sort(&self, series: &Series, answers: &Answers) -> Vec<(Option<Excluded>, Answers)> {
        let mut reason = None;
        let sorted = answers.grouped(|_, piece| {
            let (included, why) = self.included_rows(series, piece);
            reason = reason.take().or(why);
            vec![(true, piece.without(&included)), (false, included)]
        });
        let fate = |(is_excluded, rows): (bool, _)| (reason.clone().filter(|_| is_excluded), rows);
        sorted.into_iter().map(fate).collect()
    }

    /// The rows of a piece that count, and the first reason why others do not. The user's exclusion
    /// comes first, then their inclusion, and then what a dataset's own rows say.
    fn included_rows(&self, series: &Series, piece: &Piece) -> (Piece, Option<Excluded>) {
        let (mut included, mut reason) = (piece.clone(), None);
        for exclusion in &self.exclusions {
            let rows = exclusion.who.rows_of(self.member, series, piece);
            if rows.count() > 0 {
                included = included.without(&rows);
                reason.get_or_insert_with(|| Excluded::by(exclusion));
            }
        }
        let mut marked = included.marked_rows();
        for inclusion in &self.inclusions {
            marked = marked.without(&inclusion.rows_of(self.member, series, piece));
        }
        let as_marked = marked.rows().find_map(|row| piece.batch.exclusion(row));
        (included.without(&marked), reason.or(as_marked.map(Excluded::as_marked)))
    }

    /// Whether the user has said that these answers count, whatever their flags.
    pub fn keeps(&self, series: &Series, answers: &Answers) -> bool {
        self.inclusions.iter().any(|who| who.means_any(self.member, series, answers))
    }
}
