//! The class's results, to be read from the back of a hall.

use leptos::prelude::*;
use lightprior::circular::statistics::Summary;
use lightprior::classroom::Pool;
use lightprior::plot::direction_in_words;
use lightprior::web::dom;
use lightprior::web::figure::Plot;

/// The arrows and their mean.
#[component]
pub fn Board(pool: RwSignal<Pool>, shown: RwSignal<bool>) -> impl IntoView {
    let summary = Memo::new(move |_| pool.read().summary().filter(|_| shown.get()));
    let headline = move || match summary.get() {
        Some(summary) => format!("We expect light from {}", direction_in_words(summary.mean)),
        None => "Where do we expect the light?".into(),
    };
    view! {
        <section
            class="board" aria-labelledby="headline"
            data-count=move || pool.read().0.len()
            data-mean-bias-deg=move || summary.get().map(|summary| summary.mean.bias_deg())
        >
            <h2 id="headline">{headline}</h2>
            <p role="status">{move || details(&pool.read(), summary.get())}</p>
            <Show when=move || shown.get()>
                <Plot figure=move || pool.read().figure() name="class-arrows" />
            </Show>
        </section>
    }
}

fn details(pool: &Pool, summary: Option<Summary>) -> String {
    let count = match pool.0.len() {
        0 => return "No results yet.".into(),
        1 => "1 result".into(),
        count => format!("{count} results"),
    };
    let unclear = match pool.0.len() - pool.clear().count() {
        0 => String::new(),
        unclear => format!(", {unclear} without a clear direction"),
    };
    let interval = match summary.map(|summary| summary.margin_deg) {
        None => String::new(),
        Some(Some(margin_deg)) => format!(" The mean’s 95% interval is ±{margin_deg:.0}°."),
        Some(None) => " Too few agree to give an interval.".into(),
    };
    format!("{count}{unclear}.{interval}")
}

/// What a teacher can do with any pool. `children` are further buttons.
#[component]
pub fn Controls(
    pool: RwSignal<Pool>,
    shown: RwSignal<bool>,
    #[prop(into)] file_stem: String,
    children: Children,
) -> impl IntoView {
    let download = move |_| {
        dom::download(&format!("{file_stem}.csv"), "text/csv", pool.read().to_csv().as_bytes());
    };
    view! {
        <div class="actions">
            {children()}
            <button
                data-action="download-class" disabled=move || pool.read().0.is_empty()
                on:click=download
            >
                "Download"
            </button>
            <label class="switch"><input type="checkbox" bind:checked=shown />"Show the arrows"</label>
            <a href="learn.html">"Show why"</a>
        </div>
    }
}
