//! Saving the analysis.

use js_sys::Uint8Array;
use leptos::prelude::*;
use lightprior::analysis::cohort::Cohort;
use lightprior::export::{DOCUMENTS, Document, methods, words};
use lightprior::web::dom;
use lightprior::web::figure::png_of_svg;
use lightprior::web::lab_protocol::{Input, Reply, Request};

use crate::pool::{Shift, Stop};
use crate::state::Lab;
use crate::widgets::section;

/// Observers or files in one message to the worker.
const BATCH: usize = 16;

pub fn view(lab: Lab) -> AnyView {
    let one = move |(name, Document { about, .. }): (&'static str, Document)| {
        let save = move |_| lab.start("Writing", async move |shift| save(lab, shift, name).await);
        view! {
            <li>
                <span>{about}</span>
                <button type="button" data-export=name disabled=move || lab.is_busy()
                    on:click=save>{name}</button>
            </li>
        }
    };
    let everything =
        move |_| lab.start("Writing", async move |shift| save_archive(lab, shift).await);
    let documents = view! { <ul class="runs">{DOCUMENTS.map(one)}</ul> };
    let paragraph = view! { <p class="panel">{move || methods(&lab.cohort.read())}</p> };
    view! {
        <p>"One zip holds the report, the tables, every figure as SVG and PNG, and all trials as a Psych-DS dataset."</p>
        <p class="quiet">{move || words::exclusions(&lab.cohort.read())}</p>
        <button type="button" class="primary" data-export="all" disabled=move || lab.is_busy()
            on:click=everything>"Download everything"</button>
        {section("One file at a time", documents.into_any())}
        {section("Methods paragraph", paragraph.into_any())}
    }
    .into_any()
}

async fn save(lab: Lab, shift: Shift, name: &str) -> Result<(), Stop> {
    let cohort = hand_over(lab, shift, false).await?;
    download(name, shift.call(0, Request::Write(cohort, name.into())).await?)
}

async fn save_archive(lab: Lab, shift: Shift) -> Result<(), Stop> {
    let cohort = hand_over(lab, shift, true).await?;
    lab.begin("Writing the report", 0);
    let figures = match shift.call(0, Request::BeginArchive(cohort)).await? {
        Reply::Files(figures) => figures,
        other => return Err(Stop::unexpected(other)),
    };

    lab.begin("Drawing figures", figures.len());
    for figure in figures {
        let png = png_of_svg(&figure.text).await;
        shift.check()?;
        let png = png.map_err(|_| Stop::failed("this browser could not make a PNG"))?;
        shift.call(0, Request::AddFile(figure.path, Uint8Array::from(&png[..]))).await?;
        lab.advance(1);
    }

    let inputs = &lab.loaded.get_untracked().recipe.inputs;
    lab.begin("Writing trials", inputs.len());
    for some in inputs.chunks(BATCH) {
        shift.call(0, Request::AddTrials(some.iter().map(|i| Input::clone(i)).collect())).await?;
        lab.advance(some.len());
    }
    download("lightprior-results.zip", shift.call(0, Request::FinishArchive).await?)?;
    // A worker never gives memory back while it lives.
    lab.cancel();
    Ok(())
}

/// Gives the worker the members, and returns the rest of the cohort as it was at the start.
async fn hand_over(lab: Lab, shift: Shift, with_trials: bool) -> Result<Box<Cohort>, Stop> {
    let rest = lab.cohort.with_untracked(|cohort| Cohort {
        members: Vec::new(),
        accounts: cohort.accounts.clone(),
        notices: cohort.notices.clone(),
        options: cohort.options,
        mapping: cohort.mapping.clone(),
        exclusions: cohort.exclusions.clone(),
        compare: cohort.compare.clone(),
    });
    let loaded = lab.loaded.get_untracked();
    lab.begin("Gathering results", loaded.subjects.len());
    for (subjects, start) in loaded.subjects.chunks(BATCH).zip((0..).step_by(BATCH)) {
        let members = lab.cohort.read_untracked().members[start..][..subjects.len()].to_vec();
        let trials = if with_trials { subjects.to_vec() } else { Vec::new() };
        shift.call(0, Request::Hold(members, trials)).await?;
        lab.advance(subjects.len());
    }
    Ok(Box::new(rest))
}

fn download(name: &str, reply: Reply) -> Result<(), Stop> {
    let Reply::Blob(blob) = reply else { return Err(Stop::unexpected(reply)) };
    dom::download_blob(name, &blob);
    Ok(())
}
