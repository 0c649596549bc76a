//! The number of people, the curve, the tables behind them, and what to do next.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rehearsal::Preregistration;
use rehearsal::words::{self, Table};
use report::Archive;
use web::dom;
use web::figure::Plot;
use web::pool::WorkerPool;
use web::widgets::{Report, button, headed, note};

use super::requests::OneStudy;
use super::state::{Found, Stage};
use crate::state::Lab;

/// Follows the part of the results that `pick` takes, and is drawn again only when that changes.
fn following<T: Clone + PartialEq + Send + Sync + 'static>(
    stage: Stage,
    pick: fn(&Found) -> Option<T>,
) -> Memo<Option<T>> {
    Memo::new(move |_| stage.found.read().as_ref().and_then(pick))
}

pub fn outlook(stage: Stage, lab: Lab) -> AnyView {
    let headline = following(stage, |found| {
        words::headline(&found.rehearsal, &found.outlook, &found.goal, found.people)
    });
    let basis = following(stage, |found| words::basis(&found.outlook, &found.goal));
    let caution = following(stage, |found| words::caution(&found.rivals, &found.goal));
    let people = following(stage, |found| found.people.filter(|_| found.is_settled));
    let chart =
        following(stage, |found| Some(found.outlook.chart(&found.goal.term.formula, &found.goal)));
    let has_curve = Memo::new(move |_| headline.read().is_some());
    view! {
        <p class="headline" data-people=people aria-live="polite" aria-busy=move || (stage.is_busy() && people.get().is_none()).to_string()>
            {headline}
        </p>
        {progress(stage)}
        {move || caution.get().map(|text| view! { <p class="notice" data-caution>{text}</p> })}
        {move || has_curve.get().then(|| view! { <Plot figure=move || chart.get().unwrap_or_default() name="power" /> })}
        <div class="actions" hidden=move || !has_curve.get()>{one_study(stage, lab)}{save(stage, people)}</div>
        {move || basis.get().map(note)}
    }
    .into_any()
}

fn progress(stage: Stage) -> AnyView {
    let progress = stage.pool.progress;
    let doing = Memo::new(move |_| progress.get().map(|progress| progress.doing));
    let counted = move || progress.get().filter(|progress| progress.total > 0);
    view! {
        <div class="progress" hidden=move || !stage.is_busy()>
            <span role="status">{doing}</span>
            <progress aria-label="Progress" max=move || counted().map_or(1, |at| at.total)
                value=move || counted().map(|at| at.done)></progress>
            {button("cancel-rehearsal", "Cancel", move || stage.cancel())}
        </div>
        <div class="progress" hidden=move || !stage.was_cancelled.get()>
            <span>"Cancelled."</span>
            {button("resume-rehearsal", "Go on", move || stage.start())}
        </div>
    }
    .into_any()
}

/// Each press draws other people. It has a worker of its own, so as not to wait for the rehearsal.
fn one_study(stage: Stage, lab: Lab) -> AnyView {
    let (pool, report) = (WorkerPool::new(web::lab::WORKER, 1), Report::default());
    let (shown, is_drawing) = (StoredValue::new(0), RwSignal::new(false));
    let show = move |_| {
        let Some(found) = stage.found.get_untracked() else { return };
        shown.update_value(|count| *count += 1);
        let request =
            OneStudy(found.rehearsal.simulation.clone().with_seed(shown.get_value()), found.size());
        is_drawing.set(true);
        spawn_local(async move {
            match pool.task().call(0, request).await {
                Ok(files) => lab.open_simulated(files, found.rehearsal.choices()),
                Err(error) => report.failed(format!("No study was simulated: {error}.")),
            }
            is_drawing.set(false);
        });
    };
    view! { <button type="button" data-action="one-study" disabled=is_drawing on:click=show>"Show me one such study"</button> }
        .into_any()
}

fn preregistration(found: &Found) -> Option<Preregistration<'_>> {
    let Found { rehearsal, outlook, goal, rivals, .. } = found;
    Some(Preregistration {
        rehearsal,
        outlook,
        goal,
        people: found.people.filter(|_| found.is_settled)?,
        rivals,
    })
}

fn save(stage: Stage, people: Memo<Option<u32>>) -> AnyView {
    let save = move |_| {
        let found = stage.found.read_untracked();
        let Some(plan) = found.as_ref().and_then(preregistration) else { return };
        let mut archive = Archive::new();
        plan.files().iter().for_each(|file| archive.add(&file.path, file.text.as_bytes()));
        let name = experiment::trial_file::file_stem(&[
            &plan.rehearsal.simulation.study().id,
            "preregistration",
        ]);
        dom::download(&format!("{name}.zip"), "application/zip", &archive.finish());
    };
    let falls_short =
        following(stage, |found| (found.is_settled && found.people.is_none()).then_some(()));
    // The preregistration quotes the rivals, so what it says would depend on the moment of the click.
    let awaits_rivals = following(stage, |found| found.awaits_rivals.then_some(()));
    let must_wait =
        move || people.get().is_none() || stage.is_busy() && awaits_rivals.get().is_some();
    view! {
        <button type="button" class="primary" data-action="preregister" disabled=must_wait on:click=save>
            "Save the preregistration"
        </button>
        <p class="quiet" hidden=move || falls_short.get().is_none()>
            "To preregister, try a larger study, or type the people to recruit."
        </p>
    }
    .into_any()
}

pub fn details(stage: Stage) -> AnyView {
    let terms =
        following(stage, |found| Some(words::terms(&found.outlook, &found.goal, found.size())));
    let rivals = following(stage, |found| Some(words::rivals(&found.rivals, &found.goal)));
    let lengths = following(stage, |found| {
        Some(words::lengths(&found.rehearsal, &found.outlook, &found.lengths, &found.goal))
    });
    let sizes = following(stage, |found| {
        Some(words::sizes(&found.rehearsal, found.outlook.curve(&found.goal.term)?))
    });
    let sections = following(stage, |found| Some(preregistration(found)?.sections()));
    let paragraphs = move || {
        let paragraph = |(heading, text)| view! { <h3>{heading}</h3><p>{text}</p> };
        sections.get().map(|sections| sections.map(paragraph))
    };
    view! {
        {table("terms", terms)}
        {other_charts(stage)}
        <div class="pair">{table("rivals", rivals)}{table("lengths", lengths)}</div>
        {table("sizes", sizes)}
        <details class="part" data-preregistration hidden=move || sections.read().is_none()>
            <summary>"The preregistration’s words, to paste into a form"</summary>
            {paragraphs}
        </details>
    }
    .into_any()
}

/// The curves of each model but the goal's.
fn other_charts(stage: Stage) -> AnyView {
    let charts = following(stage, |Found { rehearsal, outlook, goal, .. }| {
        let others =
            rehearsal.analysis.models.iter().filter(|&formula| *formula != goal.term.formula);
        let charts = others.map(|formula| outlook.chart(formula, goal));
        Some(Vec::from_iter(charts.filter(|chart| !chart.series.is_empty())))
    });
    let count = Memo::new(move |_| charts.read().as_ref().map_or(0, Vec::len));
    let plot = move |place: usize| {
        let figure = move || charts.read().iter().flatten().nth(place).cloned().unwrap_or_default();
        view! { <Plot figure /> }
    };
    view! { <div class="figures">{move || (0..count.get()).map(plot).collect_view()}</div> }
        .into_any()
}

fn table(name: &'static str, table: Memo<Option<Table>>) -> AnyView {
    let row = |cells: Vec<String>| {
        let mut cells = cells.into_iter();
        view! { <tr><th scope="row" class="name">{cells.next()}</th>{cells.map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
    };
    let section = move || {
        let Table { title, head, rows } = table.get().filter(|table| !table.rows.is_empty())?;
        let content = headed(&title, head, rows.into_iter().map(row).collect_view().into_any());
        Some(view! { <section class="part" data-table=name><h2>{title}</h2>{content}</section> })
    };
    section.into_any()
}
