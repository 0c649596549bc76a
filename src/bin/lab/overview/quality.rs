//! The quality flags, and the rule that excludes by them.

use std::collections::BTreeSet;

use cohort::Flag;
use fit::numbers::count;
use leptos::prelude::*;
use web::dom;
use web::widgets::{checkbox, each, note, section};

use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let is_raised = move |flag: &Flag| lab.shown().cohort.flagged.contains_key(flag);
    let flags = move |raised: bool| {
        let listed = move || Flag::ALL.into_iter().filter(move |flag| is_raised(flag) == raised);
        view! { <ul class="flags">{each(listed, move |flag| row(lab, flag))}</ul> }
    };
    let include_all = move |_| {
        let question = "Include everybody again? The reasons and the rule will be forgotten.";
        if dom::confirm(question) {
            lab.choose(|own| own.include_everybody(&lab.bench.shown.get_untracked().plan));
        }
    };
    let content = view! {
        <p>"A flag is a reason to look. Tick one to exclude anybody who has it, now or in files that you add later."</p>
        {move || lab.shown().cohort.flagged.is_empty().then(|| note("Nobody has a flag."))}
        {flags(true)}
        <details><summary>"Flags that nobody has"</summary>{flags(false)}</details>
        <button type="button" data-action="include-all"
            disabled=move || lab.shown().cohort.excluded().next().is_none()
            on:click=include_all>"Include everybody again"</button>
    };
    section("Quality flags", content.into_any())
}

fn row(lab: Lab, flag: Flag) -> AnyView {
    let is_excluded = lab.binding(
        move |own| own.exclude_flagged.contains(&flag),
        move |own, on| match on {
            true => _ = own.exclude_flagged.insert(flag),
            false => _ = own.exclude_flagged.remove(&flag),
        },
    );
    let people = move || {
        let people = lab.shown().cohort.flagged.get(&flag).map(BTreeSet::len)?;
        Some(format!(" {}.", count(people as u64, "participant")))
    };
    view! {
        <li data-exclude=flag.name()>
            {checkbox("exclude-flagged", format!("Exclude for “{}”", flag.in_words()), is_excluded)}
            <p class="quiet">{flag.description()}<b>{people}</b></p>
        </li>
    }
    .into_any()
}
