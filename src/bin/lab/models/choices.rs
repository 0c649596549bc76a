//! The controls that make one model.

use analysis::{Formula, Offer, Outcome, Ticks};
use leptos::prelude::*;
use strum::VariantArray;
use web::dom;
use web::widgets::{Binding, alert, button, checkbox, each, each_by, select};

use crate::state::Lab;

#[derive(Clone, Copy)]
struct Choices {
    ticks: Memo<Ticks>,
    model: Binding<Option<Formula>>,
    /// The outcome of a model that has no terms.
    outcome: RwSignal<Outcome>,
    problem: RwSignal<Option<String>>,
}

impl Choices {
    fn change(self, change: impl FnOnce(&mut Ticks)) {
        let mut ticks = self.ticks.get_untracked();
        change(&mut ticks);
        self.outcome.set(ticks.outcome);
        self.adopt(ticks.formula());
    }

    fn adopt(self, formula: Result<Formula, impl ToString>) {
        self.problem.set(formula.as_ref().err().map(ToString::to_string));
        let Ok(formula) = formula else { return };
        let formula = Some(formula).filter(|formula| !formula.variables().is_empty());
        if formula != self.model.get.get_untracked() {
            self.model.set.run(formula);
        }
    }

    fn tick(
        self,
        name: &'static str,
        label: String,
        get: impl Fn(&Ticks) -> bool + Send + Sync + 'static,
        set: impl Fn(&mut Ticks, bool) + 'static,
    ) -> AnyView {
        let set = move |on| self.change(|ticks| set(ticks, on));
        checkbox(name, label, Binding::new(move || get(&self.ticks.read()), set))
    }
}

pub fn view(lab: Lab, offers: Memo<Vec<Offer>>, model: Binding<Option<Formula>>) -> AnyView {
    let outcome = RwSignal::new(Outcome::Bias);
    let ticks = Memo::new(move |_| match model.get.get() {
        Some(formula) => Ticks::of(&formula, &offers.read()),
        None => Ticks::new(outcome.get(), []),
    });
    let choices = Choices { ticks, model, outcome, problem: RwSignal::default() };
    let ticked = move |wanted: fn(&Offer, bool) -> bool| {
        let is_wanted = |offer: &Offer| {
            ticks.read().is_factor(&offer.column).is_some_and(|is| wanted(offer, is))
        };
        offers.read().iter().filter(|offer| is_wanted(offer)).cloned().collect::<Vec<_>>()
    };
    let countable = move || ticked(|offer, _| offer.has_numbered_levels());
    let factors = move || ticked(|_, is_factor| is_factor);
    let kind = |offer: &Offer| (offer.column.clone(), offer.numeric);
    let column = |offer: &Offer| offer.column.clone();
    view! {
        <div class="controls">
            {outcome_list(choices)}
            {each_by(move || offers.get(), kind, move |offer| term(choices, offer))}
        </div>
        <div class="ticks">
            {each_by(countable, column, move |offer| as_levels(choices, offer))}
            {interactions(choices)}
        </div>
        <details>
            <summary>"Order of levels, and the formula"</summary>
            {each_by(factors, column, move |offer| order(lab, offers, offer.column))}
            {formula(choices)}
        </details>
        {move || choices.problem.get().map(|problem| alert(format!("Not possible: {problem}.")))}
    }
    .into_any()
}

fn in_words(column: &str) -> String {
    match column {
        "order" => "counterbalanced order".into(),
        "part_order" => "place in the session".into(),
        _ => column.replace('_', " "),
    }
}

fn outcome_list(choices: Choices) -> AnyView {
    let options =
        Outcome::VARIANTS.iter().map(|outcome| (outcome.to_string(), outcome.noun().into()));
    let set = move |name: String| {
        choices.change(|ticks| ticks.outcome = name.parse().unwrap_or(ticks.outcome))
    };
    let outcome = Binding::new(move || choices.ticks.read().outcome.to_string(), set);
    select("outcome", "Outcome", options.collect(), outcome)
}

fn term(choices: Choices, offer: Offer) -> AnyView {
    let column = offer.column.clone();
    choices.tick(
        "term",
        format!("By {}", in_words(&column)),
        move |ticks| ticks.is_factor(&column).is_some(),
        move |ticks, on| ticks.set(&offer, on.then_some(!offer.numeric)),
    )
}

fn as_levels(choices: Choices, offer: Offer) -> AnyView {
    let column = offer.column.clone();
    choices.tick(
        "as-levels",
        format!("Take {} as levels, not as a slope", in_words(&column)),
        move |ticks| ticks.is_factor(&column) == Some(true),
        move |ticks, on| ticks.set(&offer, Some(on)),
    )
}

fn interactions(choices: Choices) -> AnyView {
    let factors = move || choices.ticks.read().factors.len();
    let crossed = "Let the factors interact".into();
    let slopes = "Let slopes differ between levels".into();
    view! {
        <div hidden=move || { factors() < 2 }>
            {choices.tick("crossed", crossed, |ticks| ticks.crossed, |ticks, on| ticks.crossed = on)}
        </div>
        <div hidden=move || factors() == 0 || choices.ticks.read().covariates.is_empty()>
            {choices.tick("own-slopes", slopes, |ticks| ticks.own_slopes, |ticks, on| ticks.own_slopes = on)}
        </div>
    }
    .into_any()
}

/// A factor's levels in order. Pressing one moves it a place earlier, or from first to last.
fn order(lab: Lab, offers: Memo<Vec<Offer>>, column: String) -> AnyView {
    let title = format!("Levels of {}", in_words(&column));
    let column = StoredValue::new(column);
    let levels = move || {
        let offers = offers.read();
        let offer = offers.iter().find(|offer| offer.column == *column.read_value());
        offer.map(|offer| offer.levels.clone()).unwrap_or_default()
    };
    let level = move |name: String| {
        let (own, label) = (name.clone(), format!("Move {name} earlier"));
        let advance = move |_| {
            let mut order = untrack(levels);
            match order.iter().position(|level| *level == own) {
                Some(place @ 1..) => order.swap(place - 1, place),
                _ => order.rotate_left(1),
            }
            let moved = lab.cohort.write().order_levels(&column.read_value(), order);
            lab.message.set(moved.err().map(|error| error.to_string()));
        };
        view! { <button type="button" aria-label=label on:click=advance>"← "{name}</button> }
    };
    view! {
        <div class="actions" role="group" aria-label=title.clone()>
            <span>{title.clone()}</span>
            {each(levels, level)}
        </div>
    }
    .into_any()
}

fn formula(choices: Choices) -> AnyView {
    let text = move || choices.model.get.get().map(String::from).unwrap_or_default();
    let typed = move |event| choices.adopt(event_target_value(&event).parse::<Formula>());
    let remove = move || {
        let formula = choices.model.get.get_untracked();
        if formula.is_none_or(|formula| dom::confirm(&format!("Remove the model “{formula}”?")))
        {
            choices.model.set.run(None);
        }
    };
    view! {
        <div class="controls">
            <label class="control formula">
                <span>"Formula, as in R"</span>
                <input name="formula" autocomplete="off" autocapitalize="off" spellcheck="false"
                    placeholder="bias ~ condition * group + age" prop:value=text on:change=typed />
            </label>
            {button("remove-model", "Remove this model", remove)}
        </div>
    }
    .into_any()
}
