//! How the tables were read, and the ways to read them otherwise.

use cohort::TableSummary;
use fit::numbers::count;
use import::{ASSUMED_CONVENTION, Problem, TableKind};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::lab::{Analysis, InputFile};
use web::widgets::{button, checkbox, each, include, note, section};

use crate::state::Lab;

/// What the user should see beside the result.
pub fn view(lab: Lab) -> AnyView {
    view! {
        {move || unmapped(lab)}
        {move || native(lab)}
        {move || assumed(lab)}
        {within(lab)}
    }
    .into_any()
}

fn unmapped(lab: Lab) -> Option<AnyView> {
    let shown = lab.shown();
    let wants_mapping = |table: &TableSummary| {
        table.error.as_ref().is_some_and(|error| error.problem.wants_mapping())
            && !shown.is_of_people(table)
    };
    let Concerned { names, file, table } = Concerned::among(&shown, wants_mapping)?;
    let map = mapping_button(lab, &file, &table, "Say what the columns hold");
    let join = move || spawn_local(lab.join_people(file.clone()));
    let join = shown.account.is_some().then(|| button("join", "It is a table of people", join));
    let notice = view! {
        <div class="notice" data-notice="unmapped">
            <p>"Not read yet, for want of a mapping of the columns: "{names}"."</p>
            <div class="actions">{map}{join}</div>
        </div>
    };
    Some(notice.into_any())
}

fn assumed(lab: Lab) -> Option<AnyView> {
    let is_minimal = |table: &TableSummary| table.kind == Some(TableKind::Minimal);
    let Concerned { names, file, table } = Concerned::among(&lab.shown(), is_minimal)?;
    let map = mapping_button(lab, &file, &table, "My angles are measured otherwise");
    let text = format!("In {names}, {ASSUMED_CONVENTION}");
    Some(view! { <div class="notice" data-notice="assumed"><p>{text}</p>{map}</div> }.into_any())
}

/// Beside tables of results, another program's own files are only skipped.
fn native(lab: Lab) -> Option<AnyView> {
    let advice = |table: &TableSummary| match &table.error.as_ref()?.problem {
        Problem::Native(format) => Some(format!("{}: {format}.", table.name)),
        _ => None,
    };
    let plan = &lab.shown().plan;
    let text = plan.shown_tables().find_map(advice).filter(|_| plan.observers.is_empty())?;
    Some(
        view! { <div class="notice" role="alert" data-notice="native"><p>{text}</p></div> }
            .into_any(),
    )
}

/// The tables that a notice is about.
struct Concerned {
    /// All of them, in words.
    names: String,
    /// The file of the first.
    file: InputFile,
    /// The name of the first.
    table: String,
}

impl Concerned {
    fn among(shown: &Analysis, test: impl Fn(&TableSummary) -> bool) -> Option<Self> {
        let mut tables = shown.plan.shown_tables().filter(|table| test(table));
        let first = tables.next()?;
        let names = match tables.count() {
            0 => first.name.clone(),
            more => format!("{} and {}", first.name, count(more as u64, "other table")),
        };
        let file = shown.inputs[first.source].file.clone();
        Some(Self { names, file, table: first.name.clone() })
    }
}

pub fn mapping_button(lab: Lab, input: &InputFile, table: &str, label: &'static str) -> AnyView {
    let (input, table) = (StoredValue::new_local(input.clone()), table.to_owned());
    view! {
        <button type="button" data-action="map" disabled=move || lab.is_busy()
            on:click=move |_| lab.edit_mapping(input.get_value(), table.clone())>{label}</button>
    }
    .into_any()
}

fn within(lab: Lab) -> AnyView {
    let factors = Memo::new(move |_| {
        let shown = lab.shown();
        // A model that names a column divides by it, whatever is ticked here.
        let columns = shown.plan.dividers().filter(|own| !shown.asked.has_term(&own.name));
        let label = |own: &cohort::Column| format!("{} ({})", own.words(), own.levels.join(", "));
        Vec::from_iter(columns.map(|column| (column.name.to_string(), label(column))))
    });
    let tick = move |(column, label): (String, String)| {
        let asked = column.clone();
        let divides = lab.binding(
            move |own| own.within.iter().any(|name| import::cell::same_name(name, &asked)),
            move |own, on| {
                own.within.retain(|name| !import::cell::same_name(name, &column));
                include(&mut own.within, &column, on);
            },
        );
        checkbox("within", label, divides)
    };
    view! {
        <div class="notice" data-notice="within" hidden=move || factors.read().is_empty()>
            <p>"These columns vary within participants. Tick a within-subjects factor, to fit a prior for each of its levels."</p>
            <div class="ticks">{each(move || factors.get(), tick)}</div>
        </div>
    }
    .into_any()
}

/// The mappings in use, each with the way to remove it.
pub fn mappings(lab: Lab) -> Option<AnyView> {
    let mappings = lab.shown().asked.mappings.clone();
    let item = |at: usize| {
        let mut others = mappings.clone();
        let scope = others.remove(at).scope();
        let remove = move || {
            if web::dom::confirm("Remove this mapping? Unless you saved it, it is lost.") {
                lab.choose(|own| own.mappings = others.clone());
            }
        };
        view! { <li><span>{scope}</span>{button("remove-mapping", "Remove", remove)}</li> }
    };
    (!mappings.is_empty()).then(|| {
        let list = view! { <ul class="runs">{(0..mappings.len()).map(item).collect_view()}</ul> };
        section(
            "Mappings",
            (list, note("To change one, press Mapping beside a table that it reads.")).into_any(),
        )
    })
}
