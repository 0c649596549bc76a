//! What became of each file and each row.

use std::rc::Rc;

use cohort::TableSummary;
use fit::numbers::count;
use import::{LeftOut, Problem, TableKind};
use leptos::prelude::*;
use web::lab::Input;
use web::widgets::{Pager, button, headed, note, section, strings, table};

use super::people;
use crate::mapping::notices::{mapping_button, mappings};
use crate::state::Lab;

const ROWS_ON_A_PAGE: usize = 25;

pub fn view(lab: Lab) -> AnyView {
    let pager = Pager::new(ROWS_ON_A_PAGE, move || lab.shown().plan.shown_tables().count());
    let rows = move || {
        let shown = lab.shown();
        let mut tables = Vec::from_iter(shown.plan.shown_tables());
        tables.sort_by_key(|table| urgency(table));
        pager.of(tables).map(|table| row(lab, table, &shown.inputs[table.source])).collect_view()
    };
    let heads = strings(["Table", "Rows", "Used", "Left out, or why not read", "Change"]);
    let tables = (headed("Every table", heads, rows.into_any()), pager.view());
    view! {
        {move || rows_left_out(lab)}
        {move || notices(lab)}
        {people::view(lab)}
        {move || mappings(lab)}
        {section("Every table", tables.into_any())}
    }
    .into_any()
}

/// Tables that need attention come first.
fn urgency(summary: &TableSummary) -> u8 {
    match &summary.error {
        Some(error) if !error.problem.is_unrelated() => 0,
        Some(error) if error.problem == Problem::NeedsMapping => 1,
        None if summary.left_out.total() > 0 => 2,
        None => 3,
        Some(_) => 4,
    }
}

fn rows_left_out(lab: Lab) -> Option<AnyView> {
    let plan = &lab.shown().plan;
    let used: u64 = plan.shown_tables().map(|table| table.used).sum();
    let left_out: LeftOut = plan.shown_tables().map(|table| &table.left_out).sum();
    let rows = used + left_out.total();
    let reasons =
        Vec::from_iter(left_out.iter().map(|(why, n)| vec![why.to_string(), n.to_string()]));
    let heads = strings(["Left out because", "Rows"]);
    let reasons = (!reasons.is_empty()).then(|| table("Rows left out", heads, reasons));
    let total = view! { <p>{format!("Used {used} of {}.", count(rows, "row"))}</p> };
    (rows > 0).then(|| section("Rows", (total, reasons).into_any()))
}

fn notices(lab: Lab) -> Option<AnyView> {
    let notices = lab.shown().plan.notices.clone();
    let items = notices.into_iter().map(|notice| view! { <li>{notice}</li> }).collect_view();
    (!items.is_empty()).then(|| {
        let list = view! { <ul class="notes" tabindex="0" aria-label="Notes">{items}</ul> };
        section("How the files were read", list.into_any())
    })
}

fn row(lab: Lab, summary: &TableSummary, input: &Rc<Input>) -> AnyView {
    let problem = summary.error.as_ref().map(|error| &error.problem);
    let is_mappable = !summary.kind.is_some_and(TableKind::is_ours)
        && problem.is_none_or(|own| {
            own.wants_mapping() || *own == Problem::People || !own.is_unrelated()
        });
    let map = is_mappable.then(|| mapping_button(lab, &input.file, &summary.name, "Mapping"));
    // One table cannot be taken out of a zip or a workbook.
    let label = if input.file.name == summary.name { "Remove" } else { "Remove the whole file" };
    let own = Rc::clone(input);
    let remark = match &summary.error {
        Some(_) if lab.shown().is_of_people(summary) => note("A table of people."),
        Some(error) if error.problem.is_unrelated() => note(format!("Skipped: {error}")),
        Some(error) => view! { <p class="warning">{error.to_string()}</p> }.into_any(),
        None => summary.left_out.to_string().into_any(),
    };
    view! {
        <tr>
            <th scope="row" class="name">{summary.name.clone()}</th>
            <td>{summary.rows()}</td>
            <td>{summary.used}</td>
            <td class="prose">{remark}</td>
            <td>{map}" "{button("remove-file", label, move || lab.remove(&own))}</td>
        </tr>
    }
    .into_any()
}
