//! Telling the lab how to read another tool's table.

mod form;
pub mod notices;
mod values;

use experiment::{Renderer, Stimulus, Trial};
use fit::numbers::count;
use import::limits::check_size;
use import::{Mapping, MappingDraft, Preview, Understood};
use leptos::prelude::*;
use web::dom;
use web::widgets::{alert, arriving_heading, button, bytes_of, note, opener, table};

use crate::state::Lab;
use form::Form;

const SHOWN_ROWS: usize = 5;
const STIMULUS_PX: f64 = 240.0;

/// The form's mapping and its first trial or fault, or else what is still to be filled in.
type Reading = Result<(Mapping, Result<Understood, String>), String>;

pub fn editor(lab: Lab, preview: Preview) -> AnyView {
    let mappings = lab.bench.choices.read_untracked().mappings.clone();
    let start = RwSignal::new(preview.draft(&mappings));
    let draft = RwSignal::new(start.get_untracked());
    let heading = arriving_heading(format!("How should {} be read?", preview.name));
    let first_rows = first_rows(&preview);
    let form = Form { draft, table: StoredValue::new(preview) };
    let fields = move || {
        draft.set(start.get());
        untrack(|| form.view())
    };
    let apply = move |mapping| {
        let all = form.table.read_value().remapped(&mappings, mapping);
        lab.mapping_table.set(None);
        lab.choose(|own| own.mappings = all);
    };
    let cancel = move || {
        if may_discard(start, draft, "Close the form, and lose what you have entered?") {
            lab.mapping_table.set(None);
        }
    };
    view! {
        {heading}
        <p>"Say what its columns hold. Files that lightprior wrote are never read through a mapping."</p>
        {first_rows}
        {loader(start, draft)}
        <div class="pair mapping">
            <div>{fields}</div>
            {panel(Memo::new(move |_| reading(form)), apply, button("close-mapping", "Cancel", cancel))}
        </div>
    }
    .into_any()
}

fn reading(form: Form) -> Reading {
    let mapping = form.draft.read().mapping()?;
    if form.must_say_who() && mapping.person.is_none() {
        return Err("Say whether the file is one participant or several.".into());
    }
    let understood = form.table.read_value().understand(&mapping);
    Ok((mapping, understood.map_err(|error| error.to_string())))
}

/// The first trial as it is understood, and the ways out of the form.
fn panel(reading: Memo<Reading>, apply: impl Fn(Mapping) + 'static, cancel: AnyView) -> AnyView {
    let shown = move || match reading.get() {
        Err(next) => view! { <p>{next}</p> }.into_any(),
        Ok((_, Err(problem))) => alert(problem),
        Ok((mapping, Ok(trial))) => as_understood(trial, &mapping),
    };
    // Only the first rows are previewed, so a mapping that finds no trial there may still be right.
    let mapping = move || reading.get().ok().map(|(mapping, _)| mapping);
    let save = |mapping: Mapping| {
        dom::download("mapping.json", "application/json", mapping.to_json().as_bytes());
    };
    let incomplete = move || reading.read().is_err();
    view! {
        <div class="panel beside">
            <h3>"As understood"</h3>
            <div role="status">{shown}</div>
            <div class="actions">
                <button class="primary" data-action="apply-mapping" disabled=incomplete
                    on:click=move |_| _ = mapping().map(&apply)>"Read the files"</button>
                <button data-action="save-mapping" disabled=incomplete
                    on:click=move |_| _ = mapping().map(save)>"Save mapping"</button>
                {cancel}
            </div>
        </div>
    }
    .into_any()
}

/// Whether the form is still as it was at the `start`, or else the user says yes to `question`.
fn may_discard(
    start: RwSignal<MappingDraft>,
    draft: RwSignal<MappingDraft>,
    question: &str,
) -> bool {
    start.get_untracked() == draft.get_untracked() || dom::confirm(question)
}

fn first_rows(preview: &Preview) -> AnyView {
    let brief = |cell: &String| cell.chars().take(24).collect();
    let name = |name: &str| if name.is_empty() { "(no name)".into() } else { name.into() };
    let heads = preview.columns.iter().map(|column| name(&column.name)).collect();
    let rows = preview.rows.iter().take(SHOWN_ROWS).map(|row| row.iter().map(brief).collect());
    view! { <div class="raw">{table("The first rows", heads, rows.collect())}</div> }.into_any()
}

/// A saved mapping was for other files, so the choice of those stays as it is.
fn loader(start: RwSignal<MappingDraft>, draft: RwSignal<MappingDraft>) -> AnyView {
    let problem = RwSignal::new(None);
    let load = async move |file: web_sys::File| {
        let filled = read_mapping(&file).await.map(|mapping| {
            if may_discard(start, draft, "Replace what you have entered by this mapping?") {
                start.set(MappingDraft { files: draft.get_untracked().files, ..mapping.into() });
            }
        });
        problem.set(filled.err().map(|why| format!("{} is not a mapping: {why}", file.name())));
    };
    view! {
        <div class="actions">{opener("mapping", "Load a saved mapping", ".json,.txt", load)}</div>
        {move || problem.get().map(alert)}
    }
    .into_any()
}

async fn read_mapping(file: &web_sys::File) -> Result<Mapping, String> {
    check_size(file.size() as u64).map_err(|problem| problem.to_string())?;
    Mapping::from_bytes(&bytes_of(file).await?).map_err(|error| error.to_string())
}

fn as_understood(trial: Understood, mapping: &Mapping) -> AnyView {
    let (degrees, sentence) = (trial.angle.degrees(), trial.sentence(mapping));
    let mut rows = format!("{} among the first rows.", count(trial.kept, "trial"));
    if trial.left_out.total() > 0 {
        rows += &format!(" Some rows are left out ({}).", trial.left_out);
    }
    view! {
        {stimulus(trial.stimulus)}
        <p data-angle-deg=degrees>{sentence}</p>
        <p>"Check this against what your participant saw. A wrong convention turns or mirrors every result."</p>
        {note(rows)}
    }
    .into_any()
}

fn stimulus(trial: Trial) -> AnyView {
    let canvas = NodeRef::<leptos::html::Canvas>::new();
    canvas.on_load(move |canvas| {
        let stimulus = Stimulus::default();
        let pixels = STIMULUS_PX * dom::window().device_pixel_ratio();
        dom::paint(
            &canvas,
            &Renderer::new(&stimulus, pixels / stimulus.extent_deg()).trial(&trial),
        );
    });
    let label = "The first trial as four shaded discs, with a cross beside the marked one";
    view! { <canvas node_ref=canvas class="stimulus" role="img" aria-label=label></canvas> }
        .into_any()
}
