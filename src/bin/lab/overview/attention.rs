//! What the user must know before trusting the result.

use cohort::{Choices, Cohort, Observer};
use fit::numbers::count;
use leptos::prelude::*;
use web::dom;
use web::lab::Analysis;
use web::widgets::button;

use super::links::{View, observer_link};
use super::{people, questions};
use crate::mapping;
use crate::state::Lab;

/// More than this many of one kind are only counted.
const LISTED: usize = 3;

pub fn view(lab: Lab, shown: RwSignal<View>) -> AnyView {
    view! {
        {questions::view(lab)}
        {move || unreadable(lab, shown)}
        {mapping::notices::view(lab)}
        {move || repeated_runs(lab)}
        {move || asides(lab)}
        {people::summary(lab, shown)}
    }
    .into_any()
}

fn unreadable(lab: Lab, shown: RwSignal<View>) -> Option<AnyView> {
    let plan = &lab.shown().plan;
    let errors = plan.shown_tables().filter_map(|own| Some((&own.name, own.error.as_ref()?)));
    let failures = Vec::from_iter(errors.filter(|(_, error)| !error.problem.is_unrelated()));
    let total = count(failures.len() as u64, "file");
    let listed = failures.iter().take(LISTED);
    let listed = listed.map(|(name, error)| view! { <li>{format!("{name}: {error}")}</li> });
    (!failures.is_empty()).then(|| {
        view! {
            <div class="notice" role="alert" data-notice="unreadable">
                <p>{format!("The results leave out {total} that could not be read.")}</p>
                <ul>{listed.collect_view()}</ul>
                {button("show-files", "See every file", move || shown.set(View::Files))}
            </div>
        }
        .into_any()
    })
}

/// Who is in no result, and the way to bring back the erased.
fn asides(lab: Lab) -> Option<AnyView> {
    // While a question is open, the plan has not settled who is who.
    let plan = Some(lab.shown().plan.clone()).filter(|plan| plan.questions.is_empty())?;
    let undo = move || {
        if dom::confirm("Include everybody who was erased, even those who withdrew?") {
            lab.choose(|choices| choices.erased.clear());
        }
    };
    let has_erased = plan.erased.len() > plan.returned;
    let undo = has_erased.then(|| button("unerase", "Undo the erasures", undo));
    let lines = plan.asides.iter().map(|text| view! { <p>{text.clone()}</p> }).collect_view();
    (!lines.is_empty())
        .then(|| view! { <div class="aside" data-notice="asides">{lines}{undo}</div> }.into_any())
}

/// People with two runs of one session, until at most one run of each is included.
fn repeated_runs(lab: Lab) -> Option<AnyView> {
    let shown = lab.shown();
    let mut sessions = shown.cohort.repeated_runs();
    // Keeping a run settles all its parts.
    sessions.dedup_by_key(|runs| shown.cohort.observers[runs[0]].participant);
    let heading = format!(
        "{} had different runs of the same session. Until you choose, all those runs count.",
        count(sessions.len() as u64, "participant")
    );
    let choices = sessions.iter().take(LISTED).map(|runs| {
        let choices = runs.iter().map(|&place| run(lab, &shown, place)).collect_view();
        view! { <ul class="runs">{choices}</ul> }
    });
    (!sessions.is_empty()).then(|| {
        view! {
            <div class="notice" data-notice="repeated"><p>{heading}</p>{choices.collect_view()}</div>
        }
        .into_any()
    })
}

fn run(lab: Lab, Analysis { plan, .. }: &Analysis, place: usize) -> AnyView {
    let (id, answers) = (plan.observers[place].about.id.clone(), &plan.observers[place].answers);
    let mut tables = Vec::from_iter(answers.pieces().map(|piece| &*plan.tables[piece.table].name));
    tables.dedup();
    let extent = format!(": {} in {}", count(answers.count() as u64, "row"), tables.join(", "));
    let link = observer_link(lab, &id);
    let keep = button("keep-run", "Keep only this run", move || lab.decide(&id, Choices::keep_run));
    view! { <li><span>{link}{extent}</span>{keep}</li> }.into_any()
}

/// Lesser matters, each with the way to its details.
pub fn remarks(Analysis { plan, cohort, .. }: &Analysis, shown: RwSignal<View>) -> Option<AnyView> {
    let people =
        |test: fn(&&Observer) -> bool| Cohort::people_among(cohort.included().filter(test));
    let (flagged, unfitted) =
        (people(|one| !one.flags.is_empty()), people(|one| one.estimate().is_none()));
    let left_out = plan.shown_tables().map(|table| table.left_out.total()).sum();
    let remarks = [
        (flagged as u64, "included participant", "with quality flags", View::Participants),
        (unfitted as u64, "participant", "lacking an estimate", View::Participants),
        (left_out, "row", "left out", View::Files),
        (plan.notices.len() as u64, "note", "on how the files were read", View::Files),
    ];
    let links = remarks.into_iter().filter(|remark| remark.0 > 0).map(|(number, noun, what, to)| {
        let text = format!("{} {what}", count(number, noun));
        view! { <button type="button" class="link" on:click=move |_| shown.set(to)>{text}</button> }
    });
    let links: Vec<_> = links.collect();
    (!links.is_empty()).then(|| view! { <div class="remarks">{links}</div> }.into_any())
}
