//! The controls that leave one person out.

use cohort::{Choices, Excluded, Exclusion, Extent, Grounds};
use leptos::prelude::*;
use strum::VariantArray;
use web::dom;
use web::widgets::{Binding, button};

use crate::state::Lab;

/// Whether the observer labelled `id` counts. A note is not forgotten without a question.
pub fn inclusion(lab: Lab, id: StoredValue<String>) -> Binding<bool> {
    // The box keeps its tick while the results catch up.
    let is_included = RwSignal::new(false);
    let follow = move || is_included.set(exclusion(lab, id).is_none());
    untrack(follow);
    Effect::new(move || _ = (!lab.is_busy()).then(follow));
    let set = move |includes: bool| {
        if includes && !may_forget_note(lab, id) {
            return untrack(follow);
        }
        is_included.set(includes);
        lab.decide(&id.read_value(), |choices, plan, place| match includes {
            true => choices.include(plan, place),
            false => choices.exclude(Exclusion::new(plan.observer(place, Extent::Person), "")),
        });
    };
    Binding::new(move || is_included.get(), set)
}

fn exclusion(lab: Lab, id: StoredValue<String>) -> Option<Excluded> {
    lab.shown().observer(&id.read_value())?.exclusion.clone()
}

fn may_forget_note(lab: Lab, id: StoredValue<String>) -> bool {
    let note = untrack(|| own_exclusion(lab, id)).map(|own| own.note).unwrap_or_default();
    let id = id.read_value();
    note.is_empty() || dom::confirm(&format!("Include {id} again, and forget the note “{note}”?"))
}

/// The user's own exclusion of the observer labelled `id`, as opposed to a flag's or a dataset's.
fn own_exclusion(lab: Lab, id: StoredValue<String>) -> Option<Exclusion> {
    let shown = lab.shown();
    let place = shown.place_of(&id.read_value())?;
    lab.chosen(|own| Some(own.exclusions[*shown.plan.exclusions_of(place, own).first()?].clone()))
}

/// Why the observer labelled `id` is excluded, while they are: a reason to share and a private note.
pub fn reason_fields(lab: Lab, id: StoredValue<String>) -> AnyView {
    let own = Memo::new(move |_| own_exclusion(lab, id));
    let is_own = Memo::new(move |_| own.read().is_some());
    let shown = move || match is_own.get() {
        true => untrack(|| fields(lab, id, own)),
        false => (move || exclusion(lab, id).map(by_rule)).into_any(),
    };
    view! { <span class="reason">{shown}</span> }.into_any()
}

fn by_rule(why: Excluded) -> String {
    match why {
        Excluded::Flagged(_) => "Excluded by your rule for flags.".into(),
        Excluded::Chosen { grounds, .. } => format!("Excluded for {}.", grounds.in_words()),
    }
}

fn fields(lab: Lab, id: StoredValue<String>, own: Memo<Option<Exclusion>>) -> AnyView {
    let amend = move |change: &dyn Fn(&mut Exclusion)| {
        let shown = lab.bench.shown.get_untracked();
        let Some(place) = shown.place_of(&id.read_value()) else { return };
        let choices: &mut Choices = &mut lab.bench.choices.write();
        for at in shown.plan.exclusions_of(place, choices) {
            change(&mut choices.exclusions[at]);
        }
    };
    let option = |&grounds: &Grounds| {
        let is_chosen = move || own.read().as_ref().is_some_and(|own| own.grounds == grounds);
        let label = format!("For {}", grounds.in_words());
        view! { <option value=grounds.to_string() prop:selected=is_chosen>{label}</option> }
    };
    let on_grounds = move |event| {
        amend(&|own| own.grounds = Grounds::of(&event_target_value(&event)).0);
        lab.refresh();
    };
    // Each keystroke is kept, but the results wait until the field is left.
    let on_input = move |event| amend(&|own| own.note = event_target_value(&event));
    let note = move || own.read().as_ref().map(|own| own.note.clone()).unwrap_or_default();
    let label = id.get_value();
    view! {
        <select aria-label=format!("Why {label} is excluded") on:change=on_grounds>
            {Grounds::VARIANTS.iter().map(option).collect_view()}
        </select>
        <input aria-label=format!("Private note on {label}") placeholder="Private note" dir="auto"
            prop:value=note on:input=on_input on:change=move |_| lab.refresh() />
    }
    .into_any()
}

/// Narrows a person's exclusion to the observer labelled `id`, if it leaves out others too.
pub fn narrow_button(lab: Lab, id: StoredValue<String>) -> AnyView {
    let is_wider = Memo::new(move |_| {
        let shown = lab.shown();
        let place = shown.place_of(&id.read_value());
        place.is_some_and(|place| shown.plan.is_excluded_with_others(place, &shown.asked))
    });
    let narrow = move || lab.decide(&id.read_value(), Choices::narrow);
    let label = "Exclude only these answers, not the whole person";
    (move || is_wider.get().then(|| button("exclude-only", label, narrow))).into_any()
}

/// Erases the person whom the observer labelled `id` belongs to.
pub fn erase_button(lab: Lab, id: StoredValue<String>) -> AnyView {
    button("erase", "Erase this participant…", move || {
        let shown = lab.bench.shown.get_untracked();
        let Some(observer) = shown.observer(&id.read_value()) else { return };
        let question = format!(
            "Erase {}? They will be in no result, table or dataset, as when someone withdraws. Your \
             own files and earlier exports are not changed, so delete their data there too.",
            shown.cohort.participant(observer).name
        );
        if dom::confirm(&question) {
            lab.close_observer();
            lab.choose(|choices| choices.erase(&shown.plan, observer.participant));
        }
    })
}
