//! The Rehearse tab: the study that is open in Design, tried on simulated people.
//!
//! The rules are in [`rehearsal`]. [`state::Stage`] keeps its workers on whatever the form asks for.

mod form;
mod requests;
mod results;
mod state;

use leptos::prelude::*;
use web::widgets::alert;

use crate::state::Lab;
pub use requests::handlers;
use state::Stage;

/// The tab. It starts no work unless it `is_shown`.
pub fn rehearse(lab: Lab, is_shown: Signal<bool>) -> AnyView {
    let stage = Stage::new(crate::builder::open_study(), is_shown);
    let about = move || {
        let study = stage.study.get()?;
        Some(format!(
            "Simulated people take part in “{}”, many times over, and each study gets the real analysis. ",
            study.id
        ))
    };
    view! {
        <h1>"Rehearse the study"</h1>
        <p hidden=move || stage.study.read().is_some()>
            "There is no study to rehearse until the one in " <a href="#design">"Design"</a> " has nothing left to mend."
        </p>
        <div class="rehearsal" hidden=move || stage.study.read().is_none() data-busy=move || stage.is_busy().to_string()>
            <p>{about}<a href="#design">"Change the design"</a></p>
            <div class="pair">
                {form::form(stage)}
                <section class="outlook" aria-label="Outlook">
                    {move || stage.problem().map(alert)}
                    {results::outlook(stage, lab)}
                </section>
            </div>
            {results::details(stage)}
        </div>
    }
    .into_any()
}
