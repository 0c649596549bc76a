//! The Analyse tab: which of its screens is on show, and what surrounds them all.

use cohort::Choices;
use fit::numbers::count;
use leptos::prelude::*;
use web::pool::Progress;
use web::widgets::{alert, button, note, warn_while};

use crate::state::Lab;
use crate::{intake, mapping, observer, overview};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Screen {
    #[strum(serialize = "analyse")]
    Empty,
    Mapping,
    Cohort,
    Observer,
}

impl Screen {
    pub fn of(lab: Lab) -> Self {
        if lab.mapping_table.read().is_some() {
            Self::Mapping
        } else if lab.shown().inputs.is_empty() {
            Self::Empty
        } else if lab.observer.get().is_some_and(|id| lab.shown().observer(&id).is_some()) {
            Self::Observer
        } else {
            Self::Cohort
        }
    }
}

pub fn analyse(lab: Lab, screen: Memo<Screen>, dragging: ReadSignal<bool>) -> AnyView {
    warn_while(move || lab.message.get());
    let is_empty = Memo::new(move |_| lab.shown().inputs.is_empty());
    let editor =
        move || lab.mapping_table.get().map(|table| untrack(|| mapping::editor(lab, table)));
    let person = move || {
        let id = lab.observer.get().filter(|_| screen.get() == Screen::Observer)?;
        Some(untrack(|| observer::view(lab, id)))
    };
    // The cohort is only hidden behind an observer, so that its page and order are kept.
    let everyone =
        move || if is_empty.get() { welcome(lab) } else { untrack(|| overview::view(lab)) };
    let is_behind = move || matches!(screen.get(), Screen::Mapping | Screen::Observer);
    view! {
        <div class="analyse" class:dragging=dragging data-busy=move || lab.is_busy().to_string()>
            <h1>"Analyse results"</h1>
            {move || lab.is_simulating().then(|| simulation(lab))}
            {move || lab.bench.remarks.get().into_iter().map(alert).collect_view()}
            {editor}
            {person}
            <div hidden=is_behind>{everyone}</div>
            {progress(lab)}
        </div>
    }
    .into_any()
}

fn simulation(lab: Lab) -> AnyView {
    let leave = move || {
        lab.end_simulation();
        lab.refresh();
    };
    view! {
        <div class="panel simulated" data-notice="simulated">
            <p><b>"These data are simulated."</b>" They are kept apart from your own files and choices."</p>
            {button("end-simulation", "Leave the simulation", leave)}
        </div>
    }
    .into_any()
}

fn welcome(lab: Lab) -> AnyView {
    // The workers load while the user looks for their files.
    lab.pool.warm();
    let exclusions = move || match lab.chosen(|own| own.exclusions.len()) {
        0 => String::new(),
        some => format!(", with {}", count(some as u64, "exclusion")),
    };
    view! {
        <div class="notice" data-notice="kept" hidden=move || !lab.chosen(Choices::has_any)>
            <p>"Your choices are kept"{exclusions}". They will apply to the files that you add."</p>
            {button("forget", "Forget them", move || lab.start_again())}
        </div>
        <div class="drop">
            <p class="headline">"Drop files, folders or zips here"</p>
            <div class="actions">{intake::choosers(lab, "Choose files", "Choose a folder")}</div>
            {note("Nothing is uploaded: all the work is done on this computer.")}
        </div>
        <div class="pair">
            <section>
                <h2>"What it reads"</h2>
                <ul>
                    <li>"Trial files from lightprior, however they were delivered."</li>
                    <li>"A table with the columns "<code>"participant"</code>", "
                        <code>"angle_deg"</code>" and "<code>"response"</code>"."</li>
                    <li>"CSV, TSV, xlsx or JSON from jsPsych, PsychoPy and other tools. You say what each column holds."</li>
                    <li>"Tables with a row for each participant, such as Prolific’s demographic export."</li>
                    <li>"An export or its dataset, or your files with an "<code>"analysis.json"</code>", to repeat that analysis."</li>
                </ul>
            </section>
            <section>
                <h2>"No data yet?"</h2>
                <p>"Explore twelve simulated participants, from their polar plots to the finished report."</p>
                {button("example", "Show a simulated example", move || lab.show_example())}
            </section>
        </div>
    }
    .into_any()
}

fn progress(lab: Lab) -> AnyView {
    let read = move |part: fn(Progress) -> usize| lab.pool.progress.get().map(part);
    let counted = move || lab.pool.progress.get().filter(|progress| progress.total > 0);
    let doing = Memo::new(move |_| lab.pool.progress.get().map(|progress| progress.doing));
    view! {
        <div class="progress" hidden=move || !lab.is_busy()>
            <span role="status">{doing}</span>
            <progress aria-label="Progress" max=move || read(|progress| progress.total.max(1))
                value=move || counted().map(|progress| progress.done)></progress>
            <span>{move || counted().map(|at| format!("{} of {}", at.done, at.total))}</span>
            {button("cancel", "Cancel", move || lab.cancel())}
        </div>
    }
    .into_any()
}
