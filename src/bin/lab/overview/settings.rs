//! The method and its settings, for the whole cohort.

use fit::{FitSettings, Method};
use leptos::prelude::*;
use web::widgets::{NumberField, alert, choose, note};

use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let settings = Memo::new(move |_| lab.shown().asked.settings);
    view! {
        <details class="settings">
            <summary>{move || in_words(settings.get())}</summary>
            {move || { let settings = settings.get(); untrack(|| form(lab, settings)) }}
        </details>
    }
    .into_any()
}

fn in_words(settings: FitSettings) -> String {
    let lambda = match (settings.method(), settings.lambda()) {
        (Method::Robust, _) => String::new(),
        (Method::Paper, None) => ", λ by cross-validation".into(),
        (Method::Paper, Some(lambda)) => format!(", λ = {lambda}"),
    };
    format!("Method {}, σ = {} dB{lambda}", settings.method(), settings.sigma().0)
}

fn form(lab: Lab, settings: FitSettings) -> AnyView {
    let method = RwSignal::new(Some(settings.method()));
    let sigma = NumberField::new("Noise σ (dB)", settings.sigma().0);
    let lambda = NumberField::new("Smoothing λ", settings.lambda());
    let bootstrap = NumberField::new("Bootstrap refits", f64::from(settings.bootstrap()));
    let is_paper = move || method.get() == Some(Method::Paper);
    let typed = move || {
        let settings = match is_paper() {
            true => FitSettings::new(
                Method::Paper,
                sigma.get()?,
                lambda.unless_empty()?,
                bootstrap.get_whole()?,
            ),
            false => FitSettings::new(Method::Robust, sigma.get()?, None, 0),
        };
        settings.map_err(|error| error.to_string())
    };
    let problem = RwSignal::new(None);
    let on_submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        problem.set(typed().map(|settings| lab.choose(|own| own.settings = settings)).err());
    };
    let paper_only =
        move || is_paper().then(|| (lambda.view("lambda"), bootstrap.view("bootstrap")));
    let hint = move || match is_paper() {
        true => note(
            "Leave λ empty to choose it by cross-validation; the paper used 400. For intervals, ask for 100 or more refits.",
        ),
        false => note(
            "Method robust allows for lapses and gives intervals. Method paper is that of Stone, Kerrigan and Porrill (2009).",
        ),
    };
    view! {
        <form class="panel" on:submit=on_submit>
            <div class="controls">
                {choose("method", "Method", &Method::ALL.map(|method| (method, method.name())), method)}
                {sigma.view("sigma")}
                {paper_only}
                <button class="primary" data-action="refit">"Refit everybody"</button>
            </div>
            {hint}
            {move || problem.get().map(alert)}
        </form>
    }
    .into_any()
}
