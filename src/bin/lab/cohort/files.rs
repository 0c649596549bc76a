//! What became of each file and each row.

use std::rc::Rc;

use analysis::export::words::left_out;
use analysis::import::{Problem, TableKind, TableSummary, reasons};
use fit::numbers::count;
use leptos::prelude::*;
use web::widgets::{Pager, note, scrolling, section, strings, table};

use crate::mapping::notices::{mapping_button, mappings};
use crate::state::Lab;

const ROWS_ON_A_PAGE: usize = 25;

pub fn view(lab: Lab) -> AnyView {
    let pager = Pager::new(ROWS_ON_A_PAGE, move || lab.with_fits(|cohort| cohort.summaries.len()));
    let rows = move || {
        lab.with_fits(|cohort| {
            let mut summaries: Vec<&TableSummary> = cohort.summaries.iter().collect();
            summaries.sort_by_key(|summary| urgency(summary));
            pager.of(summaries).map(|summary| row(lab, summary)).collect_view()
        })
    };
    let heads = ["Table", "Rows", "Used", "Left out, or why not read", "Change"];
    let heads = heads.map(|head| view! { <th scope="col">{head}</th> });
    let summaries = view! { <thead><tr>{heads}</tr></thead><tbody>{rows}</tbody> }.into_any();
    view! {
        {move || rows_left_out(lab)}
        {move || notices(lab)}
        {move || mappings(lab)}
        {section("Every table", (scrolling("Every table", summaries), pager.view()).into_any())}
    }
    .into_any()
}

/// Tables that need attention come first.
fn urgency(summary: &TableSummary) -> u8 {
    match &summary.error {
        Some(error) if !error.problem.is_unrelated() => 0,
        Some(error) if error.problem == Problem::NeedsMapping => 1,
        None if !summary.left_out.is_empty() => 2,
        None => 3,
        Some(_) => 4,
    }
}

fn rows_left_out(lab: Lab) -> Option<AnyView> {
    lab.with_fits(|cohort| {
        let rows: u64 = cohort.summaries.iter().map(|summary| summary.rows).sum();
        let used: u64 = cohort.summaries.iter().map(|summary| summary.used).sum();
        let reasons = left_out(&cohort.summaries).into_iter();
        let reasons: Vec<_> = reasons.map(|(why, rows)| vec![why, rows.to_string()]).collect();
        let heads = strings(["Left out because", "Rows"]);
        let reasons = (!reasons.is_empty()).then(|| table("Rows left out", heads, reasons));
        let total = view! { <p>{format!("Used {used} of {}.", count(rows, "row"))}</p> };
        (rows > 0).then(|| section("Rows", (total, reasons).into_any()))
    })
}

fn notices(lab: Lab) -> Option<AnyView> {
    let notices = lab.with_fits(|cohort| cohort.notices.clone());
    let items = notices.into_iter().map(|notice| view! { <li>{notice}</li> }).collect_view();
    (!items.is_empty()).then(|| {
        let list = view! { <ul class="notes" tabindex="0" aria-label="Notes">{items}</ul> };
        section("How files were joined", list.into_any())
    })
}

fn row(lab: Lab, summary: &TableSummary) -> AnyView {
    let loaded = lab.loaded.get_untracked();
    let found = loaded.files().find(|(_, tables)| {
        tables
            .iter()
            .any(|table| table.summary.name == summary.name && table.summary.error == summary.error)
    });
    let changes = found.map(|(input, _)| {
        let is_table = summary.error.as_ref().is_none_or(|e| !e.problem.is_unrelated());
        let map = summary.wants_mapping() || is_table && summary.kind != Some(TableKind::Ours);
        // One table cannot be taken out of a zip or a workbook.
        let label = if input.name == summary.name { "Remove" } else { "Remove the whole file" };
        let own = StoredValue::new_local(Rc::clone(input));
        view! {
            {map.then(|| mapping_button(lab, input, &summary.name, "Mapping"))}" "
            <button type="button" data-action="remove-file"
                on:click=move |_| lab.remove(&own.get_value())>{label}</button>
        }
    });
    let remark = match &summary.error {
        Some(error) if error.problem == Problem::StudyFile => note(format!("This is {error}.")),
        Some(error) if error.problem.is_unrelated() => note(format!("Skipped: {error}")),
        Some(error) => view! { <p class="warning">{error.to_string()}</p> }.into_any(),
        None => reasons(&summary.left_out).into_any(),
    };
    view! {
        <tr>
            <th scope="row" class="name">{summary.name.clone()}</th>
            <td>{summary.rows}</td>
            <td>{summary.used}</td>
            <td class="prose">{remark}</td>
            <td>{changes}</td>
        </tr>
    }
    .into_any()
}
