//! People who have withdrawn. They are dropped before anything else is made of their rows.

use std::collections::BTreeSet;

use fit::numbers::count;

use super::member::Member;
use crate::answers::Piece;
use crate::choices::{Choices, Selector};
use crate::person::mark_of;
use crate::plan::Plan;
use crate::question::{Edit, Question};
use crate::words::first_and_more;

/// Drops the rows that the choices erase, and has each erasure record what it found.
pub fn erase(members: &mut Vec<Member>, plan: &mut Plan) {
    let given = std::mem::take(&mut plan.choices.erased);
    let mut erasures = Erasures { bound: given.iter().map(Selector::nameless).collect(), given };
    members.iter_mut().for_each(|member| erasures.apply(member, plan));
    members.retain(|member| !member.pieces.is_empty());
    erasures.bound.into_iter().for_each(|erasure| plan.choices.add_erasure(erasure));
    forget_the_absent(members, &mut plan.choices);

    if let Some(who) = first_and_more(plan.erased.iter().map(String::as_str)) {
        let people = count(plan.erased.len() as u64, "erased participant");
        plan.notices.push(format!("The rows of {people} were dropped as they were read."));
        plan.asides.push(format!("Erased, and in no result or export: {who}."));
    }
}

struct Erasures {
    /// As the choices have them. Only these decide, so that the order of the members cannot matter.
    given: Vec<Selector>,
    /// The same without names and with all that they have found, and then any that were added.
    bound: Vec<Selector>,
}

impl Erasures {
    fn apply(&mut self, member: &mut Member, plan: &mut Plan) {
        let touching =
            Vec::from_iter((0..self.given.len()).filter(|&at| self.given[at].may_touch(member)));
        if touching.is_empty() {
            return;
        }
        let whole = member.clone();
        for &at in &touching {
            for erased in take_rows(&self.given[at], member) {
                self.bound[at].pin(&erased);
                plan.tables[erased.table].erase(erased.count() as u64);
                plan.erased.insert(member.name.clone());
            }
        }
        if !member.pieces.is_empty() {
            return plan.questions.extend(namesake(&self.given, member));
        }
        plan.choices.forget(&whole);
        if touching.iter().any(|&at| self.bound[at].person.is_some()) {
            self.learn_name(&whole);
        }
    }

    /// Somebody who was erased by name may have another by now, as when a mapping has given them one.
    fn learn_name(&mut self, member: &Member) {
        if !self.bound.iter().any(|erasure| erasure.names(member)) {
            self.bound.push(Selector::of_member(member).nameless());
        }
    }
}

/// Takes from a member the rows that an erasure means.
fn take_rows(erasure: &Selector, member: &mut Member) -> Vec<Piece> {
    let erased = member.pieces.iter().map(|piece| erased_rows(erasure, member, piece));
    let mut erased = Vec::from_iter(erased);
    for (piece, erased) in member.pieces.iter_mut().zip(&erased) {
        *piece = piece.without(erased);
    }
    member.pieces.retain(|piece| piece.count() > 0);
    erased.retain(|piece| piece.count() > 0);
    erased
}

/// Unlike an exclusion, an erasure that has found its answers takes no others by name alone.
fn erased_rows(erasure: &Selector, member: &Member, piece: &Piece) -> Piece {
    let was_there = !erasure.is_bound() || erasure.knows(piece) || erasure.has_pinned(piece);
    // A dataset's number is nobody else's, so all its sittings go together.
    let is_theirs = member.is_numbered() || erasure.names(member) && was_there;
    if erasure.has_origin_of(piece) || erasure.means(member) && is_theirs {
        return piece.clone();
    }
    erasure.pinned_rows(piece)
}

/// Asks about answers that have come under the identifier of somebody who was erased. They may be
/// a later session of theirs, or those of a new participant who was given the same code.
fn namesake(erasures: &[Selector], member: &Member) -> Option<Question> {
    let erasure = erasures.iter().position(|own| own.means(member) && own.names(member))?;
    let name = member.name.clone();
    let text = format!(
        "{name} was erased, and other answers have come under that identifier. Are they the same \
         person's?"
    );
    let flags = format!("Add --erase {name} if they are, or else --new-participant {name}.");
    let question = Question::new(text, flags)
        .offering("Yes, erase these too", Edit::Erase(Selector::of_member(member).nameless()))
        .offering("No, this is a new participant", Edit::Newcomer { erasure, name });
    Some(question)
}

/// Drops what the choices say of the erased whose files are gone too.
fn forget_the_absent(members: &[Member], choices: &mut Choices) {
    let erased = BTreeSet::from_iter(choices.erased.iter().filter_map(|erasure| erasure.person));
    let is_gone = |who: &Selector| {
        let anywhere = who.participant.as_ref().map(|name| mark_of(None, name));
        who.person_mark().into_iter().chain(anywhere).any(|mark| erased.contains(&mark))
            && !members.iter().any(|member| who.names(member))
    };
    choices.exclusions.retain(|exclusion| !is_gone(&exclusion.who));
    choices.inclusions.retain(|inclusion| !is_gone(inclusion));
}

/// Drops those who returned their submission, which is how a participant withdraws on Prolific.
pub fn erase_returned(members: &mut Vec<Member>, plan: &mut Plan) {
    if plan.choices.keep_returned {
        return;
    }
    let mut returned = Vec::new();
    for table in &plan.choices.people {
        let withdrawals = table.withdrawn();
        if !withdrawals.is_empty() {
            returned.extend(members.extract_if(.., |member| table.has_lost(member, &withdrawals)));
        }
    }
    for member in &returned {
        plan.choices.forget(member);
        member.pieces.iter().for_each(|own| plan.tables[own.table].erase(own.count() as u64));
        plan.erased.insert(member.name.clone());
    }
    plan.returned = returned.len();
    if let Some(who) = first_and_more(returned.iter().map(|member| &*member.name)) {
        let people = count(returned.len() as u64, "participant");
        plan.notices.push(format!(
            "{people} returned their submission, and so withdrew. They were treated as erased."
        ));
        plan.asides.push(format!("Returned their submission, and in no result or export: {who}."));
    }
}
