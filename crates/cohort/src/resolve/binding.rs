//! Ties each of the user's decisions to the answers that it means, or asks which those are.

use std::collections::BTreeSet;

use super::member::Member;
use super::series::Series;
use super::version_1;
use crate::choices::{Choices, Selector};
use crate::plan::Plan;
use crate::question::{Edit, Question};

impl Plan {
    /// Binds each exclusion and inclusion to the answers that it now means, and finds those that
    /// mean none.
    pub(super) fn bind_decisions(&mut self) {
        let mut choices = std::mem::take(&mut self.choices);
        for (place, exclusion) in choices.exclusions.iter_mut().enumerate() {
            match self.bound(&exclusion.who) {
                Some(bound) => exclusion.who = bound,
                None => self.idle.push(place),
            }
        }
        for inclusion in &mut choices.inclusions {
            *inclusion = self.bound(inclusion).unwrap_or_else(|| inclusion.nameless());
        }
        self.choices = choices;
    }

    /// `selector` with all that it means pinned, unless it means nothing here.
    pub(crate) fn bound(&self, selector: &Selector) -> Option<Selector> {
        let (mut bound, mut found) = (selector.clone(), Vec::new());
        for (place, member) in self.members.iter().enumerate() {
            if !selector.may_touch(member) {
                continue;
            }
            let (mut meant_rows, mut all_rows) = (0, 0);
            for series in Series::of_member(&self.series, place) {
                for piece in series.answers.pieces() {
                    let meant = selector.rows_of(member, series, piece);
                    if meant.count() > 0 {
                        bound.pin(&meant);
                    }
                    meant_rows += meant.count();
                    all_rows += piece.count();
                }
            }
            if meant_rows > 0 {
                found.push((member, meant_rows == all_rows));
            }
        }
        if let [(member, is_whole)] = found[..]
            && takes_name(selector, member, is_whole)
        {
            bound.rename(member);
        }
        (!found.is_empty()).then_some(bound)
    }
}

/// Whether a selector that means only this member's answers should go by their name from now on.
fn takes_name(selector: &Selector, member: &Member, is_whole: bool) -> bool {
    if selector.names(member) {
        // An identifier lasts as the user wrote it.
        return selector.person.is_some() || !member.has_lasting_name();
    }
    // A mapping has given a name to somebody who had only a file, and the file may yet grow.
    is_whole && !selector.is_narrow() && member.has_lasting_name()
}

/// Asks whom each decision is about that gives only a number which several datasets have.
pub fn vague_decisions(members: &[Member], choices: &Choices) -> Vec<Question> {
    let mut questions = Vec::new();
    for (place, exclusion) in choices.exclusions.iter().enumerate() {
        if !version_1::is_a_dataset_s_own(exclusion, choices) {
            let who = version_1::without_place_of_dataset(&exclusion.who);
            questions.extend(whose(&who, members, "excludes", |who| Edit::Exclusion(place, who)));
        }
    }
    for (place, erasure) in choices.erased.iter().enumerate() {
        questions.extend(whose(erasure, members, "erases", |who| Edit::Erasure(place, who)));
    }
    questions
}

fn whose(
    selector: &Selector,
    members: &[Member],
    verb: &str,
    edit: impl Fn(Selector) -> Edit,
) -> Option<Question> {
    let numbered = members.iter().filter(|member| member.is_numbered());
    let meant = Vec::from_iter(numbered.filter(|member| selector.names(member)));
    if BTreeSet::from_iter(meant.iter().map(|member| member.home())).len() < 2 {
        return None;
    }
    let text =
        format!("The analysis {verb} {}, but several datasets have that number.", meant[0].id);
    let mut question = Question::new(text, "Leave --analysis out, and name them afresh.");
    for member in meant {
        let mut who = selector.clone();
        who.rename(member);
        question = question.offering(format!("The one in {}", member.home()), edit(who));
    }
    Some(question)
}
