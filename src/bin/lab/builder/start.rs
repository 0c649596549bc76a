//! Opening a study file, or starting afresh. Either can be undone.

use leptos::prelude::*;
use leptos::task::spawn_local;
use lightprior::study::hosting::Draft;
use lightprior::study::{MAX_BYTES, Study, StudyError};
use web_sys::{Event, File, HtmlInputElement};

use super::Form;

pub fn start(form: Form) -> AnyView {
    let message = RwSignal::new(String::new());
    let replaced = RwSignal::new(None);
    let replace = move |draft: Draft, report: String| {
        replaced.set(Some(form.draft.get_untracked()));
        form.draft.set(draft);
        message.set(report);
    };
    let undo = move |_| {
        if let Some(draft) = replaced.get() {
            replace(draft, "Your previous draft is back.".into());
        }
    };
    let open = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // Lets the same file be chosen again.
        input.set_value("");
        spawn_local(async move {
            match read(&file).await {
                Ok(study) => replace(Draft::of(&study), format!("Opened {}.", file.name())),
                Err(reason) => message.set(format!("Could not open {}: {reason}.", file.name())),
            }
        });
    };
    let afresh = move |_| replace(Draft::default(), "Started a new study.".into());

    view! {
        <div class="actions">
            <label class="button file">
                "Open a study file"
                <input type="file" accept=".json" class="visually-hidden" data-action="open-study" on:change=open />
            </label>
            <button on:click=afresh>"New study"</button>
            <button hidden=move || replaced.read().is_none() on:click=undo>"Back to the previous draft"</button>
        </div>
        <p class="opened" role="status">{message}</p>
    }
    .into_any()
}

async fn read(file: &File) -> Result<Study, String> {
    if file.size() > MAX_BYTES as f64 {
        return Err(StudyError::TooLarge.to_string());
    }
    let text = file.text().await.map_err(|_| "the browser could not read it")?;
    Study::from_json(&text.as_string().unwrap_or_default()).map_err(|error| error.to_string())
}
