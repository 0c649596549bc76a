//! The quality flags that are raised, and exclusion by them.

use analysis::{Cohort, Flag, ObserverResult};
use fit::numbers::count;
use leptos::prelude::*;
use web::dom;
use web::widgets::{each, section};

use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let raised = move || {
        let is_raised =
            |&flag: &Flag| lab.with_fits(|cohort| flagged(cohort, flag).next().is_some());
        Vec::from_iter(Flag::ALL.into_iter().filter(is_raised))
    };
    let introduction = move || match raised().len() {
        0 => "Nobody has a flag.",
        _ => {
            "A flag is a reason to look. Nobody is excluded unless you say so, and every export records it."
        }
    };
    let include_all = move |_| {
        if dom::confirm(
            "Include everybody again? The reasons for their exclusion will be forgotten.",
        ) {
            lab.cohort.write().analysis.exclusions.retain(|_| false);
        }
    };
    let content = view! {
        <p>{introduction}</p>
        <ul class="runs">{each(raised, move |flag| row(lab, flag))}</ul>
        <button type="button" data-action="include-all"
            disabled=move || lab.cohort.read().analysis.exclusions.is_empty()
            on:click=include_all>"Include everybody again"</button>
    };
    section("Quality flags", content.into_any())
}

fn flagged(cohort: &Cohort, flag: Flag) -> impl Iterator<Item = &ObserverResult> {
    cohort.observers.iter().filter(move |observer| observer.quality.flags.contains(&flag))
}

fn row(lab: Lab, flag: Flag) -> AnyView {
    let included = Memo::new(move |_| {
        let cohort = lab.cohort.read();
        flagged(&cohort, flag).filter(|observer| cohort.exclusion(observer).is_none()).count()
    });
    let exclude = move |_| {
        lab.cohort.update(|all| all.analysis.exclusions.exclude_flagged(&all.observers, &[flag]));
    };
    let label = move || match included.get() {
        0 => "All excluded".into(),
        some => format!("Exclude {}", count(some as u64, "observer")),
    };
    view! {
        <li>
            <span><b>{flag.name().replace('_', " ")}</b>": "{flag.description()}</span>
            <button type="button" data-exclude=flag.name() disabled=move || included.get() == 0
                on:click=exclude>{label}</button>
        </li>
    }
    .into_any()
}
