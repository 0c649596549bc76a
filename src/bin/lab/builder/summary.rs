//! Beside the form: how long the study takes, what is left to mend or check, and a test run.

use experiment::Study;
use hosting::FieldProblem;
use leptos::prelude::*;
use web::widgets::control_id;

use super::fields::focus;
use super::state::Form;
use super::{drafts, open_study, publish, trying};

pub fn summary(form: Form) -> AnyView {
    let study = open_study();
    let design = move || study.get().or_else(|| form.draft.read().design());
    let is_valid = Memo::new(move |_| study.read().is_some());
    let problems = Memo::new(move |_| form.problems());
    let cautions = Memo::new(move |_| {
        study.get().map(|study| form.draft.read().cautions(&study)).unwrap_or_default()
    });
    let ready = move || {
        view! {
            {trying::previews(form)}
            <button class="primary" on:click=|_| focus(publish::ID)>"Put it online"</button>
        }
    };
    view! {
        <section class="builder-summary panel" aria-labelledby="summary-title">
            <header><h2 id="summary-title">"Your study"</h2>{drafts::history(form)}</header>
            {move || design().as_ref().map(length)}
            {move || listed("Still to mend", "problems", problems.get())}
            {move || listed("Worth checking", "problems cautions", cautions.get())}
            {move || is_valid.get().then(ready)}
        </section>
    }
    .into_any()
}

fn length(study: &Study) -> AnyView {
    let may_end_early = study
        .design()
        .parts()
        .iter()
        .any(|part| part.adaptive.is_some_and(|a| a.target_deg.is_some()));
    let orders = study.design().orders();
    let trials = format!("{}{}", if may_end_early { "up to " } else { "" }, study.session_length());
    view! {
        <dl>
            <dt>"Sessions"</dt>
            <dd>{study.sessions}</dd>
            {(!study.parts.is_empty()).then(|| view! { <dt>"Parts"</dt><dd>{study.parts.len()}</dd> })}
            {(orders > 1).then(|| view! { <dt>"Orders"</dt><dd>{orders}</dd> })}
            <dt>"Trials a session"</dt>
            <dd>{trials}</dd>
            <dt>"Time for a session"</dt>
            <dd data-minutes>{format!("about {} min", study.session_minutes())}</dd>
        </dl>
    }
    .into_any()
}

/// `problems` under a title, each leading to its field.
fn listed(
    title: &'static str,
    class: &'static str,
    problems: Vec<FieldProblem>,
) -> Option<AnyView> {
    if problems.is_empty() {
        return None;
    }
    let items = problems.into_iter().map(|FieldProblem { key, message }| {
        view! { <li><button class="link" on:click=move |_| focus(&control_id(&key))>{message}</button></li> }
    });
    Some(view! { <h3>{title}</h3><ul class=class>{items.collect_view()}</ul> }.into_any())
}
