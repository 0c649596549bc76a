//! The controls that make one model.

use cohort::Formula;
use cohort::models::{Offer, Ticks};
use fit::model::Outcome;
use leptos::prelude::*;
use report::words::noun;
use web::dom;
use web::widgets::{Binding, alert, button, checkbox, each_by, select};

use super::{level_order, smallest};
use crate::state::Lab;

#[derive(Clone, Copy)]
struct Form {
    ticks: Memo<Ticks>,
    model: Binding<Option<Formula>>,
    problem: RwSignal<Option<String>>,
}

impl Form {
    fn change(self, change: impl FnOnce(&mut Ticks)) {
        let mut ticks = self.ticks.get_untracked();
        change(&mut ticks);
        self.adopt(ticks.formula());
    }

    fn adopt(self, formula: Result<Formula, impl ToString>) {
        self.problem.set(formula.as_ref().err().map(ToString::to_string));
        if formula.is_ok() {
            self.model.set.run(formula.ok());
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
    let ticks = Memo::new(move |_| match model.get.get() {
        Some(formula) => Ticks::of(&formula, &offers.read()),
        None => Ticks::new(Outcome::Bias, []),
    });
    let form = Form { ticks, model, problem: RwSignal::default() };
    let ticked = move |wanted: fn(&Offer, bool) -> bool| {
        let is_wanted = |offer: &Offer| {
            ticks.read().is_factor(&offer.column).is_some_and(|is| wanted(offer, is))
        };
        offers.read().iter().filter(|offer| is_wanted(offer)).cloned().collect::<Vec<_>>()
    };
    let modelled = Memo::new(move |_| ticks.read().outcome);
    let countable =
        move || ticked(|offer, _| offer.has_numbered_levels() && !offer.has_two_readings);
    let factors = move || ticked(|_, is_factor| is_factor);
    let kind = |offer: &Offer| (offer.column.clone(), offer.is_covariate, offer.has_two_readings);
    let column = |offer: &Offer| offer.column.clone();
    view! {
        <div class="controls">
            {outcome_list(lab, form)}
            {move || { let outcome = modelled.get(); untrack(|| smallest::view(lab, outcome)) }}
        </div>
        <div class="ticks">
            {each_by(move || offers.get(), kind, move |offer| term(form, offer))}
        </div>
        <div class="ticks">
            {each_by(countable, column, move |offer| as_levels(form, offer))}
            {interactions(form)}
        </div>
        <details>
            <summary>"Order of levels, and the formula"</summary>
            {each_by(factors, column, move |offer| order(lab, offers, offer))}
            {formula(form)}
        </details>
        {move || form.problem.get().map(|problem| alert(format!("Not possible: {problem}.")))}
    }
    .into_any()
}

fn outcome_list(lab: Lab, form: Form) -> AnyView {
    // A typed formula may name one that the data lack.
    let offered = Memo::new(move |_| {
        let (mut all, own) = (lab.shown().cohort.outcomes(), form.ticks.read().outcome);
        all.extend((!all.contains(&own)).then_some(own));
        all
    });
    let set = move |name: String| {
        form.change(|ticks| ticks.outcome = cohort::outcome_named(&name).unwrap_or(ticks.outcome))
    };
    let outcome = Binding::new(move || form.ticks.read().outcome.name().to_owned(), set);
    let option = |outcome: &Outcome| (outcome.name().into(), noun(*outcome).into());
    (move || select("outcome", "Outcome", offered.read().iter().map(option).collect(), outcome))
        .into_any()
}

fn term(form: Form, offer: Offer) -> AnyView {
    if offer.has_two_readings {
        return (reading(form, offer.clone(), true), reading(form, offer, false)).into_any();
    }
    let column = offer.column.clone();
    form.tick(
        "term",
        format!("By {}", offer.words),
        move |ticks| ticks.is_factor(&column).is_some(),
        move |ticks, on| ticks.set(&offer, on.then_some(!offer.is_covariate)),
    )
}

/// One of the two ways to take a column of codes such as 1, 2 and 3. Neither is the default.
fn reading(form: Form, offer: Offer, is_factor: bool) -> AnyView {
    let column = offer.column.clone();
    form.tick(
        "term",
        format!("By {}, as {}", offer.words, if is_factor { "levels" } else { "a slope" }),
        move |ticks| ticks.is_factor(&column) == Some(is_factor),
        move |ticks, on| ticks.set(&offer, on.then_some(is_factor)),
    )
}

fn as_levels(form: Form, offer: Offer) -> AnyView {
    let column = offer.column.clone();
    form.tick(
        "as-levels",
        format!("Take {} as levels, not as a slope", offer.words),
        move |ticks| ticks.is_factor(&column) == Some(true),
        move |ticks, on| ticks.set(&offer, Some(on)),
    )
}

fn interactions(form: Form) -> AnyView {
    let factors = move || form.ticks.read().factors.len();
    let crossed = "Let the factors interact".into();
    let slopes = "Let slopes differ between levels".into();
    view! {
        <div hidden=move || { factors() < 2 }>
            {form.tick("crossed", crossed, |ticks| ticks.crossed, |ticks, on| ticks.crossed = on)}
        </div>
        <div hidden=move || factors() == 0 || form.ticks.read().covariates.is_empty()>
            {form.tick("own-slopes", slopes, |ticks| ticks.own_slopes, |ticks, on| ticks.own_slopes = on)}
        </div>
    }
    .into_any()
}

fn order(lab: Lab, offers: Memo<Vec<Offer>>, Offer { column, words, .. }: Offer) -> AnyView {
    let own = column.clone();
    let levels = move || {
        let offers = offers.read();
        let levels = offers.iter().filter(|offer| offer.column == own).flat_map(|own| &own.levels);
        levels.map(ToString::to_string).collect()
    };
    let reorder = move |order| lab.choose(|choices| choices.order_levels(&column, order));
    level_order(format!("Levels of {words}"), Binding::new(levels, reorder))
}

fn formula(form: Form) -> AnyView {
    let text = move || form.model.get.get().map(String::from).unwrap_or_default();
    let typed = move |event| form.adopt(event_target_value(&event).parse::<Formula>());
    let remove = move || {
        let formula = form.model.get.get_untracked();
        if formula.is_none_or(|formula| dom::confirm(&format!("Remove the model “{formula}”?")))
        {
            form.model.set.run(None);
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
