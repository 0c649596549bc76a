//! What the study found, as the report's account gives it.

use leptos::prelude::*;
use report::figures::Illustration;
use report::{Section, Sheet, words};
use web::widgets::{button, each, note, section, table};

use super::links::observer_link;
use crate::figure::illustration;
use crate::state::Lab;

/// A longer headline is set in smaller type.
const SHORT_HEADLINE: usize = 160;

pub fn view(lab: Lab) -> AnyView {
    let places = move || 0..lab.shown().sections().len();
    view! {
        <div class="result">
            <div class="findings" aria-busy=move || lab.is_busy().to_string()>
                {each(places, move |place| finding(lab, place))}
                {move || lone_participant(lab)}
                {move || preregistration(lab)}
                {reliability(lab)}
                {section("Does the observer model suit these answers?", checks(lab))}
            </div>
            {crate::models::view(lab)}
        </div>
    }
    .into_any()
}

/// A headline and the figure that shows it, with all else one step further in.
fn finding(lab: Lab, place: usize) -> AnyView {
    let own = Memo::new(move |_| lab.shown().sections().get(place).cloned().unwrap_or_default());
    let formula = move || {
        let shown = lab.shown();
        let model = shown.sections().get(place)?.model?;
        Some(shown.cohort.models()[model].formula.to_string())
    };
    let figures = move |skipped: usize, most: usize| {
        let named = move || {
            let shown = lab.shown();
            let figures = shown.sections().get(place).into_iter().flat_map(|own| &own.figures);
            let name = |&figure: &Illustration| (figure, figure.name(&shown.cohort));
            Vec::from_iter(figures.skip(skipped).take(most).map(name))
        };
        each(named, move |(figure, name)| illustration(lab, figure, name))
    };
    let cautions = move || {
        let caution = |text: &String| view! { <p class="notice">{text.clone()}</p> };
        own.read().cautions.iter().map(caution).collect_view()
    };
    let was_opened = RwSignal::new(false);
    let further = move || {
        view! {
            <p data-sentences="">{move || own.read().sentences.join(" ")}</p>
            {move || sheets(&own.read())}
            <div class="figures">{figures(1, usize::MAX)}</div>
        }
    };
    view! {
        <section class="finding" data-fitted=formula>
            <h3 class:visually-hidden={place == 0}>{move || own.read().title.clone()}</h3>
            <p class="headline" class:long=move || { own.read().headline.len() > SHORT_HEADLINE }>
                {move || own.read().headline.clone()}
            </p>
            {cautions}
            {figures(0, 1)}
            <details class="further" hidden=move || own.read().sentences.is_empty()
                on:toggle=move |_| was_opened.set(true)>
                <summary>"In full, with tables and more figures"</summary>
                {move || was_opened.get().then(|| untrack(further))}
            </details>
        </section>
    }
    .into_any()
}

fn sheets(section: &Section) -> AnyView {
    let sheet = |Sheet { title, heads, rows }: Sheet| {
        let label = format!("{}: {title}", section.title);
        (view! { <h4>{title}</h4> }, table(&label, heads, rows))
    };
    section.sheets.iter().cloned().map(sheet).collect_view().into_any()
}

fn lone_participant(lab: Lab) -> Option<AnyView> {
    let [only] = &lab.shown().cohort.observers[..] else { return None };
    Some(view! { <p>"See all the details of "{observer_link(lab, &only.id)}"."</p> }.into_any())
}

/// What was planned, and what has been changed or added since.
fn preregistration(lab: Lab) -> Option<AnyView> {
    let sentences = lab.shown().account.as_ref()?.plan.clone();
    let items = sentences.into_iter().map(|text| view! { <li>{text}</li> }).collect_view();
    (!items.is_empty())
        .then(|| section("Preregistration", view! { <ul data-planned="">{items}</ul> }.into_any()))
}

fn reliability(lab: Lab) -> AnyView {
    let found = Memo::new(move |_| lab.shown().account.as_ref()?.reliability.clone());
    let is_unfitted = Memo::new(move |_| {
        let cohort = &lab.shown().cohort;
        let repeated = cohort.included().filter(|one| one.about.sessions.len() > 1);
        !cohort.depth.sessions && repeated.count() > 1
    });
    let shown = move || {
        let content = match is_unfitted.get() {
            true => button("reliability", "Compare each participant’s sessions", move || {
                lab.fit_sessions()
            }),
            false => found.get().map(|own| {
                let sentences = view! { <p>{own.sentences.join(" ")}</p> };
                let further = view! {
                    <details><summary>"Every outcome"</summary>{sheets(&own)}{note(&own.headline)}</details>
                };
                (sentences, further).into_any()
            })?,
        };
        Some(section("Test–retest reliability", content))
    };
    shown.into_any()
}

fn checks(lab: Lab) -> AnyView {
    let is_done = move || lab.shown().cohort.depth.checks;
    let is_mapped = move || lab.chosen(|own| own.mappings.iter().any(|one| one.response.is_some()));
    let condition = format!(
        "No check can tell whether the task is of the right kind. {}",
        import::OPPOSITE_ANSWERS
    );
    view! {
        <p data-checks=move || is_done().to_string()>{move || words::checks(&lab.shown().cohort)}</p>
        <p class="quiet" hidden=move || !is_mapped()>{condition}</p>
        <button type="button" data-action="check" hidden=is_done disabled=move || lab.is_busy()
            on:click=move |_| lab.choose(|own| own.checks = Some(true))>"Check everybody"</button>
    }
    .into_any()
}
