//! The language of the participant's text, and replacing any of it: here, or in a spreadsheet.

use experiment::trial_file::file_stem;
use hosting::form::{LANGUAGE, text_key};
use hosting::{Wording, check_sheet_encoding, lost_placeholder};
use import::TextTable;
use leptos::prelude::*;
use web::dom;
use web::widgets::{bytes_of, each, opener};
use web_sys::File;

use super::fields;
use super::state::Form;

/// A sheet of every text is a hundredth of this.
const MAX_SHEET_BYTES: f64 = 5e6;
const MEND_FIRST: &str = "Mend the study first: which texts it uses depends on its settings.";

pub fn wording(form: Form) -> AnyView {
    // While the draft has a mistake, the texts of its last sound study stay.
    let wordings = Memo::new(move |before: Option<&Vec<Wording>>| match form.study() {
        Some(study) => form.draft.read().wordings(&study),
        None => before.cloned().unwrap_or_else(|| form.draft.read().wordings(&Default::default())),
    });
    let search = RwSignal::new(String::new());
    let tally = move || {
        let is_own = |wording: &&Wording| !form.text(&text_key(wording.key)).is_empty();
        let (own, all) = (wordings.read().iter().filter(is_own).count(), wordings.read().len());
        format!("Reword or translate this study’s texts ({own} of {all} replaced)")
    };
    let is_shipped = move || wordings.read().iter().any(|wording| wording.shipped.is_some());
    view! {
        {fields::group(form, LANGUAGE)}
        <p class="quiet" hidden=move || !is_shipped()>
            "A language model made this translation, and nobody has checked it. Have a speaker read "
            "the spreadsheet below. Your own consent form, questions and instructions are not translated."
        </p>
        <details class="wording">
            <summary>{tally}</summary>
            <div class="actions">
                <button data-action="download-wording" on:click=move |_| save_sheet(form)>
                    "Save as a spreadsheet"
                </button>
                {opener("wording-sheet", "Open a translated spreadsheet", ".csv,.tsv,.txt,.xlsx,.xls,.ods",
                    async move |file| open_sheet(form, file).await)}
            </div>
            <p class="quiet">
                "An empty box keeps the text above it. The page fills in names in braces, so keep them."
            </p>
            <label for="wording-search">"Find a text"</label>
            <input
                id="wording-search"
                type="search"
                on:input=move |event| search.set(event_target_value(&event).trim().to_lowercase())
            />
            <div class="lines">{each(move || wordings.get(), move |wording| line(form, wording, search))}</div>
        </details>
    }
    .into_any()
}

fn line(
    form: Form,
    Wording { key, english, shipped }: Wording,
    search: RwSignal<String>,
) -> AnyView {
    let binding = fields::field(form, text_key(key));
    let searched = format!("{key} {english} {}", shipped.unwrap_or("")).to_lowercase();
    let warning = move || {
        let name = lost_placeholder(english, &binding.text())?;
        Some(format!("Without {name}, participants will not see that value."))
    };
    view! {
        <div class="field" hidden=move || !searched.contains(&*search.read())>
            <label for=binding.id()>{english} " " <code class="quiet">{key}</code></label>
            {shipped.map(|words| view! { <div dir="auto">{words}</div> })}
            {binding.area(1 + english.len() as u32 / 80)}
            <div id=binding.notes_id() class="notes problem">{warning}</div>
        </div>
    }
    .into_any()
}

fn save_sheet(form: Form) {
    let Some(study) = untrack(|| form.study()) else { return form.report.failed(MEND_FIRST) };
    let sheet = form.draft.read_untracked().sheet(&study);
    dom::download(&(file_stem(&[&study.id, "texts"]) + ".csv"), "text/csv", sheet.as_bytes());
}

async fn open_sheet(form: Form, file: File) {
    if untrack(|| form.study()).is_none() {
        return form.report.failed(MEND_FIRST);
    }
    match take_sheet(form, &file).await {
        Ok(0) => form.report.done(format!("{} changes no text.", file.name())),
        Ok(changed) => form.offer_undo(format!("Texts taken from {}: {changed}.", file.name())),
        Err(reason) => form.report.failed(format!("{} was not opened: {reason}.", file.name())),
    }
}

async fn take_sheet(form: Form, file: &File) -> Result<usize, String> {
    if file.size() > MAX_SHEET_BYTES {
        return Err("it is larger than 5 MB".into());
    }
    let bytes = bytes_of(file).await?;
    check_sheet_encoding(&bytes).map_err(|error| error.to_string())?;
    let tables = TextTable::read_all(&file.name(), &bytes).map_err(|error| error.to_string())?;
    let table = tables.first().ok_or("it holds no table")?;
    let (mut draft, study) = untrack(|| (form.draft.get(), form.study().unwrap_or_default()));
    let changed = draft.take_sheet(&study, &table.columns, &table.rows);
    let changed = changed.map_err(|error| error.to_string())?;
    form.edit(|own| *own = draft);
    Ok(changed)
}
