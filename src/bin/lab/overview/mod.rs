//! Everybody at once.

mod attention;
mod export;
mod files;
mod grid;
mod links;
mod participants;
pub mod people;
mod quality;
mod questions;
mod result;
mod settings;
mod style;

use cohort::Cohort;
use fit::numbers::count;
use leptos::prelude::*;
use strum::IntoEnumIterator;
use web::lab::Analysis;
use web::widgets::button;

use crate::intake;
use crate::state::Lab;
use links::View;

fn content(view: View, lab: Lab) -> AnyView {
    match view {
        View::Result => result::view(lab),
        View::Participants => (participants::view(lab), quality::view(lab)).into_any(),
        View::Plots => grid::view(lab),
        View::Files => files::view(lab),
        View::Export => export::view(lab),
    }
}

pub fn view(lab: Lab) -> AnyView {
    let chosen = RwSignal::new(View::Result);
    let anybody = Memo::new(move |_| lab.shown().account.is_some());
    let shown = Memo::new(move |_| if anybody.get() { chosen.get() } else { View::Files });
    let switch = move |own: View| {
        view! {
            <button type="button" data-part=own.to_string().to_lowercase()
                aria-pressed=move || (shown.get() == own).to_string()
                on:click=move |_| chosen.set(own)>{own.to_string()}</button>
        }
    };
    let content = move || {
        let view = shown.get();
        let content = untrack(|| content(view, lab));
        view! { <h2 class="visually-hidden">{view.to_string()}</h2>{content} }
    };
    view! {
        <div class="toolbar">
            <p data-observers=move || lab.shown().cohort.observers.len()>
                {move || summary(&lab.shown())}
            </p>
            <div class="actions" hidden=move || lab.is_simulating()>
                {intake::choosers(lab, "Add files", "Add a folder")}
                {button("clear", "Start again", move || lab.start_again())}
            </div>
        </div>
        {attention::view(lab, chosen)}
        <div hidden=move || !anybody.get()>
            <div class="preamble">
                {move || attention::remarks(&lab.shown(), chosen)}
                {settings::view(lab)}
                {style::view(lab)}
            </div>
            <div class="switch" role="group" aria-label="View">{View::iter().map(switch).collect_view()}</div>
        </div>
        {content}
    }
    .into_any()
}

/// "24 participants from 48 files, 2 excluded".
fn summary(Analysis { inputs, plan, cohort, .. }: &Analysis) -> String {
    let simulated = Cohort::people_among(cohort.observers.iter().filter(|one| one.is_simulated()));
    let people = plan.participants.len();
    let noun =
        if people > 0 && simulated == people { "simulated participant" } else { "participant" };
    let files = inputs.iter().filter(|input| !input.file.file.name().starts_with('.')).count();
    let mut text = format!("{} from {}", count(people as u64, noun), count(files as u64, "file"));
    if (1..people).contains(&simulated) {
        text += &format!(", {simulated} simulated");
    }
    let excluded = cohort.participants.len() - Cohort::people_among(cohort.included());
    let partly = Cohort::people_among(cohort.excluded().map(|(one, _)| one)) - excluded;
    for (number, fate) in [(excluded, "excluded"), (partly, "partly excluded")] {
        text.extend((number > 0).then(|| format!(", {number} {fate}")));
    }
    text
}
