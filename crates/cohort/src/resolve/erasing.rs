//! People who have withdrawn. They are dropped before anything else is made of their rows.

use std::collections::BTreeSet;

use fit::numbers::count;

use super::member::{Held, Member};
use super::people::Joined;
use super::selecting::whose;
use crate::choices::Selector;
use crate::plan::Plan;
use crate::question::{Edit, Question};
use crate::words::first_and_more;

/// Drops the rows that the choices erase, and has each erasure record what it found.
pub fn erase(members: &mut Vec<Member>, plan: &mut Plan) {
    let erasures = std::mem::take(&mut plan.choices.erased);
    for (place, erasure) in erasures.iter().enumerate() {
        plan.questions.extend(whose(erasure, members, "erases", |who| Edit::Erasure(place, who)));
    }
    let (mut settled, mut names) = (erasures.clone(), BTreeSet::new());
    for member in members.iter_mut() {
        for (erasure, settled) in erasures.iter().zip(&mut settled) {
            if erasure.may_touch(member) && drop_rows(erasure, settled, member, plan) {
                names.insert(member.name.clone());
            }
        }
        plan.questions.extend(namesake(&erasures, member));
        if member.held.is_empty() {
            forget(member, plan);
        }
    }
    members.retain(|member| !member.held.is_empty());
    plan.choices.erased = settled.iter().map(Selector::nameless).collect();
    forget_the_absent(members, plan);

    if let Some(who) = first_and_more(names.iter().map(String::as_str)) {
        let people = count(names.len() as u64, "erased participant");
        plan.notices.push(format!("The rows of {people} were dropped as they were read."));
        plan.asides.push(format!("Erased, and in no result or export: {who}."));
    }
    plan.erased = names;
}

/// Drops what one erasure means of a member, and says whether that was anything.
fn drop_rows(
    erasure: &Selector,
    settled: &mut Selector,
    member: &mut Member,
    plan: &mut Plan,
) -> bool {
    let is_meant = erasure.means(member);
    let is_named = is_meant && erasure.names(member);
    if is_named && !erasure.is_bound() {
        settled.identify(member);
    }
    let dropped = member.retain(|held| {
        let pinned = erasure.pinned(held).unwrap_or_default();
        let was_there = !erasure.is_bound() || erasure.knows(held) || pinned.contains(&true);
        // A dataset's number is nobody else's, so all its sittings go together.
        let is_whole = is_named && was_there
            || erasure.has_origin_of(held)
            || is_meant && held.dataset.is_some();
        let is_erased = |row: usize| is_whole || pinned.get(row) == Some(&true);
        let erased = held.piece.keeping(is_erased);
        if erased.count() > 0 {
            settled.pin(held, &erased);
        }
        held.piece.keeping(|row| !is_erased(row))
    });
    dropped.iter().for_each(|&(table, rows)| plan.tables[table].erase(rows));
    dropped.iter().any(|&(_, rows)| rows > 0)
}

/// Asks about answers that have come under the identifier of somebody who was erased. They may be
/// a later session of theirs, or those of a new participant who was given the same code.
fn namesake(erasures: &[Selector], member: &Member) -> Option<Question> {
    let is_theirs = |erasure: &Selector| erasure.means(member) && erasure.names(member);
    let erasure = erasures.iter().position(is_theirs).filter(|_| !member.held.is_empty())?;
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

/// Drops what the choices say of somebody who is gone.
fn forget(member: &Member, plan: &mut Plan) {
    plan.choices.exclusions.retain(|exclusion| !exclusion.who.names(member));
    plan.choices.inclusions.retain(|inclusion| !inclusion.names(member));
}

/// The same for those whose files are gone too.
fn forget_the_absent(members: &[Member], plan: &mut Plan) {
    let choices = &mut plan.choices;
    let erased = BTreeSet::from_iter(choices.erased.iter().filter_map(|erasure| erasure.person));
    let is_gone = |who: &Selector| {
        let any_study = who.participant.as_ref().map(|name| crate::person::mark_of(None, name));
        who.person_mark().into_iter().chain(any_study).any(|mark| erased.contains(&mark))
            && !members.iter().any(|member| who.names(member))
    };
    choices.exclusions.retain(|exclusion| !is_gone(&exclusion.who));
    choices.inclusions.retain(|inclusion| !is_gone(inclusion));
}

/// Drops those who returned their submission, which is how a participant withdraws on Prolific.
pub fn erase_returned(members: &mut Vec<Member>, joined: &Joined, plan: &mut Plan) {
    if plan.choices.keep_returned {
        return;
    }
    let has_returned = |member: &mut Member| joined.returned.contains(&member.person);
    let mut names = Vec::new();
    for mut member in members.extract_if(.., has_returned) {
        forget(&member, plan);
        for (table, rows) in member.retain(|held: &Held| held.piece.keeping(|_| false)) {
            plan.tables[table].erase(rows);
        }
        names.push(member.name);
    }
    plan.returned = names.len();
    plan.erased.extend(names.iter().cloned());
    if let Some(who) = first_and_more(names.iter().map(String::as_str)) {
        let people = count(names.len() as u64, "participant");
        plan.notices.push(format!(
            "{people} returned their submission, and so withdrew. They were treated as erased."
        ));
        plan.asides.push(format!("Returned their submission, and in no result or export: {who}."));
    }
}
