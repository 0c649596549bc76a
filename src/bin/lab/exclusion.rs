//! The controls that leave one person out.

use analysis::{Cohort, Exclusions, NO_REASON};
use leptos::prelude::*;
use web::dom;
use web::widgets::button;

use crate::state::Lab;

/// Why the observer labelled `id` is excluded, while they are. Each keystroke is kept.
pub fn reason_field(lab: Lab, id: String) -> AnyView {
    let label = format!("Why {id} is excluded");
    let id = StoredValue::new(id);
    let reason = Memo::new(move |_| lab.exclusion(&id.read_value()));
    let input = NodeRef::<leptos::html::Input>::new();
    Effect::new(move || {
        let reason = reason.get().filter(|why| why != NO_REASON).unwrap_or_default();
        // A reason is kept trimmed, and writing that back would eat each space as it is typed.
        if let Some(input) = input.get().filter(|input| input.value().trim() != reason) {
            input.set_value(&reason);
        }
    });
    let on_input = move |event| {
        lab.exclude(&id.read_value(), |all, one| all.exclude(one, &event_target_value(&event)));
    };
    view! {
        <input node_ref=input aria-label=label placeholder="Reason" hidden=move || reason.read().is_none()
            on:input=on_input />
    }
    .into_any()
}

/// Narrows a person's exclusion to the observer labelled `id`, if it leaves out others too.
pub fn narrow_button(lab: Lab, id: String) -> AnyView {
    let id = StoredValue::new(id);
    let is_wider = Memo::new(move |_| {
        let Cohort { observers, analysis, .. } = &*lab.cohort.read();
        let own = observers.iter().find(|observer| observer.id == *id.read_value());
        own.is_some_and(|own| analysis.exclusions.is_wider_than(own, observers))
    });
    let narrow = move || lab.exclude(&id.read_value(), Exclusions::narrow);
    let label = "Exclude only these answers, not the whole person";
    (move || is_wider.get().then(|| button("exclude-only", label, narrow))).into_any()
}

/// Erases the person whom the observer labelled `id` belongs to.
pub fn erase_button(lab: Lab, id: String) -> AnyView {
    button("erase", "Erase this person…", move || {
        let person =
            untrack(|| lab.with_observer(&id, |one| (one.study.clone(), one.participant.clone())));
        let Some((study, participant)) = person else { return };
        let question = format!(
            "Erase {participant}? They will be in no result, table or dataset, as when someone withdraws. \
             Your own files and earlier exports are not changed, so delete their data there too."
        );
        if dom::confirm(&question) {
            lab.erase_in(Some(&study), &participant);
            lab.close_observer();
        }
    })
}
