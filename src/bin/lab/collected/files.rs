//! Fetching every trial, to save or to analyse.

use leptos::prelude::*;
use web::dom;
use web::server::{Client, RequestError};
use web::widgets::Report;
use web_sys::{Blob, File};

const FILE_NAME: &str = "lightprior-trials.zip";
/// An analysis keeps a file of this name with its results.
const STUDY_NAME: &str = "study.json";

#[component]
pub fn Files(
    client: Client,
    on_files: UnsyncCallback<Vec<File>>,
    has_trials: Signal<bool>,
) -> impl IntoView {
    let report = Report::default();
    let fetch = Action::new_local(move |&analyse: &bool| {
        let client = client.clone();
        async move {
            let fetch = async || {
                let zip = client.file("trials.zip").await?;
                if analyse {
                    let study = as_file(&client.file(STUDY_NAME).await?, STUDY_NAME)?;
                    on_files.try_run(vec![as_file(&zip, FILE_NAME)?, study]);
                } else {
                    dom::download_blob(FILE_NAME, &zip);
                }
                Ok::<_, RequestError>(())
            };
            report.clear();
            if let Err(error) = fetch().await {
                report.request_failed("The trials were not fetched.", &error);
            }
        }
    });
    let busy = fetch.pending();
    let start = move |analyse| move |_| _ = (!busy.get()).then(|| fetch.dispatch(analyse));
    let nothing = move || !has_trials.get();
    view! {
        <div class="actions">
            <button class="primary" data-action="analyse-collected" disabled=nothing on:click=start(true)>
                "Analyse all trials"
            </button>
            <button data-action="download-collected" disabled=nothing on:click=start(false)>
                "Download all trials"
            </button>
            <span class="quiet" role="status">{move || busy.get().then_some("Fetching…")}</span>
        </div>
    }
}

fn as_file(blob: &Blob, name: &str) -> Result<File, RequestError> {
    Ok(File::new_with_blob_sequence(&js_sys::Array::of1(blob), name)?)
}
