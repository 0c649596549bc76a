//! The controls that say which models are fitted.

mod choices;
mod order;
mod smallest;

use cohort::models::Offer;
use cohort::{Choices, Formula};
use leptos::prelude::*;
use report::words::PROPOSED;
use web::widgets::{Binding, button, each};

use crate::overview::people;
use crate::state::Lab;

pub use order::level_order;

pub fn view(lab: Lab) -> AnyView {
    let is_several = Memo::new(move |_| lab.shown().cohort.observers.len() > 1);
    (move || is_several.get().then(|| untrack(|| models(lab)))).into_any()
}

fn models(lab: Lab) -> AnyView {
    let offers = Memo::new(move |_| lab.shown().cohort.offers());
    let is_chosen = Memo::new(move |_| lab.chosen(|own| own.models.is_some()));
    let formulas = Memo::new(move |_| {
        let proposed = || lab.shown().cohort.models().iter().map(|m| m.formula.clone()).collect();
        lab.chosen(|own| own.models.clone()).unwrap_or_else(proposed)
    });
    // A model in which nothing has been chosen yet is only on the page.
    let adding = RwSignal::new(false);
    let blank = move || adding.get() || formulas.read().is_empty();
    let card = move |index: usize| {
        let set = move |formula: Option<Formula>| {
            let mut all = formulas.get_untracked();
            if index == all.len() {
                adding.set(false);
            }
            all.splice(index..all.len().min(index + 1), formula);
            lab.choose(|own| own.models = Some(all));
        };
        card(lab, offers, Binding::new(move || formulas.read().get(index).cloned(), set))
    };
    let hint = move || match offers.read().is_empty() {
        true => "These participants have no parts, sessions, conditions or answers that differ.",
        false if !is_chosen.get() && !formulas.read().is_empty() => PROPOSED,
        false => "Tick what may explain the outcome.",
    };
    let propose = move || lab.choose(|own: &mut Choices| own.models = None);
    view! {
        <section class="models">
            <h3>"Models"</h3>
            <p class="quiet">{hint}</p>
            {each(move || 0..formulas.read().len() + usize::from(blank()), card)}
            <div class="actions">
                {move || (!blank()).then(|| button("add-model", "Add a model", move || adding.set(true)))}
                {move || is_chosen.get().then(|| button("design-models", "Use the design’s models", propose))}
                {people::chooser(lab)}
            </div>
        </section>
    }
    .into_any()
}

fn card(lab: Lab, offers: Memo<Vec<Offer>>, model: Binding<Option<Formula>>) -> AnyView {
    view! {
        <div class="model" data-model=move || model.get.get().map(String::from)>
            {choices::view(lab, offers, model)}
        </div>
    }
    .into_any()
}
