//! The figures' sign and width.

use cohort::Millimetres;
use leptos::prelude::*;
use plot::Sign;
use web::widgets::{Binding, alert, note, select};

use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let style = Memo::new(move |_| lab.chosen(|own| own.figures.clone()));
    let signs = [Sign::Positive, Sign::Negative].map(|sign| (sign.to_string(), sign.to_string()));
    let sign = Binding::new(
        move || style.get().left.to_string(),
        move |name: String| lab.choose(|own| own.figures.left = name.parse().unwrap_or_default()),
    );
    let width =
        move || style.get().width_mm.map(|mm| f64::from(mm).to_string()).unwrap_or_default();
    let problem = RwSignal::new(None);
    let on_change = move |event| {
        let typed = Some(event_target_value(&event)).filter(|typed| !typed.trim().is_empty());
        let parsed = typed.map(|typed| typed.parse::<Millimetres>()).transpose();
        let kept = parsed.map(|mm| lab.choose(|own| own.figures.width_mm = mm));
        problem.set(kept.err().map(|error| format!("The width is unchanged: {error}.")));
    };
    let summary = move || match width() {
        mm if mm.is_empty() => format!("Figures: left is {}", style.get().left),
        mm => format!("Figures: left is {}, saved {mm} mm wide", style.get().left),
    };
    view! {
        <details class="settings" data-figure-style="">
            <summary>{summary}</summary>
            <div class="panel">
                <div class="controls">
                    {select("figure-left", "A leftward bias is", signs.into(), sign)}
                    <label class="control">
                        <span>"Width when saved (mm)"</span>
                        <input name="figure-width" inputmode="decimal" autocomplete="off"
                            prop:value=width on:change=on_change />
                    </label>
                </div>
                {note("A journal’s column is about 85 mm, and its page 175 mm. The sign changes only figures: tables and sentences keep left positive.")}
                {move || problem.get().map(alert)}
            </div>
        </details>
    }
    .into_any()
}
