//! The smallest effect of interest in an outcome.

use fit::model::Outcome;
use leptos::prelude::*;
use web::widgets::alert;

use crate::state::Lab;

pub fn view(lab: Lab, outcome: Outcome) -> AnyView {
    let unit = match outcome {
        Outcome::Rt => " (ms)",
        _ if outcome.is_direction() => " (°)",
        _ if outcome.is_ratio() => " (a ratio above 1)",
        _ => "",
    };
    let stated = Memo::new(move |_| lab.chosen(|own| own.smallest.get(outcome.name()).copied()));
    let problem = RwSignal::new(None);
    let on_change =
        move |event| problem.set(state(lab, outcome, event_target_value(&event).trim()).err());
    view! {
        <label class="control">
            <span>"Smallest effect of interest"{unit}</span>
            <input name="smallest" inputmode="decimal" autocomplete="off" placeholder="None"
                prop:value=move || stated.get().map(|size| size.to_string()).unwrap_or_default()
                on:change=on_change />
        </label>
        {move || problem.get().map(|why| alert(format!("It is unchanged: {why}.")))}
    }
    .into_any()
}

fn state(lab: Lab, outcome: Outcome, typed: &str) -> Result<(), String> {
    if typed.is_empty() {
        lab.bench.choices.write().smallest.remove(outcome.name());
    } else {
        let size = typed.parse().map_err(|_| "it needs a number, such as 5 or 0.1")?;
        lab.bench.choices.write().set_smallest(outcome, size)?;
    }
    lab.refresh();
    Ok(())
}
