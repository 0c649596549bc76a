//! Effects within and between subjects, and how well the measures repeat.

mod choices;
mod people;
mod result;

use analysis::export::model_words::{self, ICC, PROPOSED, RELIABILITY};
use analysis::{Columns, Formula, Offer};
use leptos::prelude::*;
use web::widgets::{Binding, button, each, note, section};

use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let several = Memo::new(move |_| lab.with_fits(|cohort| cohort.observers.len() > 1));
    (move || several.get().then(|| (section("Effects", models(lab)), reliability(lab)))).into_any()
}

fn models(lab: Lab) -> AnyView {
    let offers = Memo::new(move |_| Columns::of(&lab.cohort.read()).offers());
    let formulas = Memo::new(move |_| lab.cohort.read().formulas());
    // A model with no terms yet is only on the page.
    let adding = RwSignal::new(false);
    let blank = move || adding.get() || formulas.read().is_empty();
    let card = move |index: usize| {
        let set = move |formula: Option<Formula>| {
            let mut all = formulas.get_untracked();
            if index == all.len() {
                adding.set(false);
            }
            all.splice(index..all.len().min(index + 1), formula);
            lab.cohort.write().analysis.models = Some(all);
        };
        card(lab, offers, Binding::new(move || formulas.read().get(index).cloned(), set))
    };
    let hint = move || match offers.read().is_empty() {
        true => "These observers have no parts, sessions, conditions or answers that differ.",
        false if lab.cohort.read().analysis.models.is_none() && !formulas.read().is_empty() => {
            PROPOSED
        }
        false => "Tick what may explain the outcome. Each model is also exported.",
    };
    let cards = move || formulas.read().len() + usize::from(blank() && !offers.read().is_empty());
    view! {
        <p class="quiet">{hint}</p>
        {each(move || 0..cards(), card)}
        <div class="actions">
            {move || (!blank()).then(|| button("add-model", "Add a model", move || adding.set(true)))}
            {people::chooser(lab)}
        </div>
        {people::joined(lab)}
    }
    .into_any()
}

fn card(lab: Lab, offers: Memo<Vec<Offer>>, model: Binding<Option<Formula>>) -> AnyView {
    let formula = Memo::new(move |_| model.get.get());
    view! {
        <div class="model" data-model=move || formula.get().map(String::from)>
            {choices::view(lab, offers, model)}
            {result::view(lab, formula)}
        </div>
    }
    .into_any()
}

fn reliability(lab: Lab) -> AnyView {
    let unfitted =
        Memo::new(move |_| lab.cohort.read().included().any(|one| one.lacks_session_fits()));
    let sheet = Memo::new(move |_| model_words::reliability(&lab.cohort.read().reliability()));
    let shown = move || {
        let content = match unfitted.get() {
            true => button("reliability", "Compare each person’s sessions", move || {
                lab.fit_sessions()
            }),
            false => (result::sheet(sheet.get()?), note(ICC)).into_any(),
        };
        Some(section(RELIABILITY, content))
    };
    shown.into_any()
}
