//! The result of the included observers.

use analysis::Cohort;
use analysis::export;
use analysis::export::words::{self, UNKNOWABLE};
use analysis::import::OPPOSITE_ANSWERS;
use fit::numbers::{self, estimate, extent_deg, hundredths, p_value};
use fit::{Group, Headline, Population};
use leptos::prelude::*;
use plot::COLUMN;
use web::widgets::{facts, note, section};

use super::links::observer_link;
use crate::figure::figure;
use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let group = Memo::new(move |_| lab.cohort.read().group());
    let headline = move || words::headline(&lab.cohort.read(), group.read().as_ref());
    let bias_deg = move || group.read().as_ref().map(|group| group.headline.bias_deg);
    let result = move || match group.get() {
        Some(group) => of_group(lab, group),
        None => lab.with_fits(|cohort| alone(lab, cohort)).into_any(),
    };
    view! {
        <p class="headline" data-group-bias-deg=bias_deg>{headline}</p>
        {result}
        {crate::models::view(lab)}
        {section("Does the model suit these answers?", checks(lab))}
    }
    .into_any()
}

fn of_group(lab: Lab, group: Group) -> AnyView {
    let statistics = statistics(&group);
    let unusual = group.population.as_ref().map(|of| words::unusual(&lab.cohort.read(), of));
    let unusual = unusual.filter(|sentences| !sentences.is_empty()).map(|sentences| {
        let lines = sentences.into_iter().map(|text| view! { <p>{text}</p> }).collect_view();
        view! { <div class="notice" data-unusual="">{lines}</div> }
    });
    let group = StoredValue::new(group);
    let plots = move |cohort: &Cohort| export::group_plots(cohort, &group.read_value());
    view! {
        {unusual}
        <div class="figures">
            <section><h3>"Mean prior"</h3>{figure(lab, "group-prior", COLUMN, move |all| plots(all).0)}</section>
            <section><h3>"Each person’s bias"</h3>{figure(lab, "biases", COLUMN, move |all| plots(all).1)}</section>
            <section><h3>"Psychometric function"</h3>{figure(lab, "answers", COLUMN, export::answers_plot)}</section>
            <section><h3>"Group means and tests"</h3>{statistics}{note(UNKNOWABLE)}</section>
        </div>
    }
    .into_any()
}

fn alone(lab: Lab, cohort: &Cohort) -> Option<AnyView> {
    let [observer] = &cohort.observers[..] else { return None };
    let plot = |all: &Cohort| {
        let plot = all.observers.first().map(|one| export::observer_plot(all, one));
        plot.unwrap_or_default().graduated(all.analysis.figures.left)
    };
    let view = view! {
        <div class="figures">{figure(lab, "prior", COLUMN, plot)}{figure(lab, "answers", COLUMN, export::answers_plot)}</div>
        <p>"See all the details of "{observer_link(lab, &observer.id)}"."</p>
    };
    Some(view.into_any())
}

fn statistics(group: &Group) -> AnyView {
    let Headline { bias_deg, interval_deg } = group.headline;
    let title = if interval_deg.is_some() { "Bias (95% interval)" } else { "Bias" };
    let mut rows = vec![
        ("People", group.people.to_string()),
        (title, estimate(bias_deg, interval_deg, numbers::degrees)),
    ];
    rows.extend(group.population.as_ref().map_or_else(|| circular_rows(group), population_rows));
    rows.push(("Strength", hundredths(group.mean_vector_length)));
    rows.push(("Concavity preference", hundredths(group.concavity)));
    facts(rows)
}

fn population_rows(population: &Population) -> Vec<(&'static str, String)> {
    let Population { plain_bias_deg, plain_bias_interval_deg, .. } = *population;
    let mut rows = vec![("SD between people", extent_deg(population.spread_deg))];
    rows.extend(population.test.iter().map(|test| ("Against straight above", numbers::test(test))));
    rows.push((
        "Plain circular mean",
        estimate(plain_bias_deg, plain_bias_interval_deg, numbers::degrees),
    ));
    rows
}

fn circular_rows(group: &Group) -> Vec<(&'static str, String)> {
    let mut rows = vec![
        ("Circular SD", extent_deg(group.spread_deg)),
        ("Boundary bias", numbers::degrees(group.boundary_bias_deg)),
        ("Rayleigh test", format!("z = {:.2}, {}", group.rayleigh_z, p_value(group.rayleigh_p))),
    ];
    rows.extend(group.leftward.iter().map(|test| ("Leftward, one-sided", numbers::test(test))));
    rows
}

fn checks(lab: Lab) -> AnyView {
    let done = move || lab.with_fits(|cohort| cohort.options.checks);
    let mapped = move || lab.with_fits(|cohort| !cohort.analysis.mappings.is_empty());
    let condition =
        format!("No check can tell whether the task is of the right kind. {OPPOSITE_ANSWERS}");
    view! {
        <p data-checks=move || done().to_string()>{move || words::checks(&lab.cohort.read())}</p>
        <p class="quiet" hidden=move || !mapped()>{condition}</p>
        <button type="button" data-action="check" hidden=done disabled=move || lab.is_busy()
            on:click=move |_| lab.check_models()>"Check everybody"</button>
    }
    .into_any()
}
