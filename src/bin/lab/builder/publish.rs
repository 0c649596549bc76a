//! The files that a finished study can be saved as.

use experiment::Study;
use experiment::trial_file::file_stem;
use hosting::{Package, Site};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::dom;
use web::http::Request;

use super::links;
use super::sections::section;
use super::state::Form;

/// The id of this part of the page.
pub const ID: &str = "publish";

pub fn publish(form: Form) -> AnyView {
    let files = view! {
        <p class="notice" hidden=move || form.outcome.read().is_ok()>
            "Mend the marked fields first."
        </p>
        <div class="outputs">
            {study_file(form)}
            {archive(form, Package::Zip)}
            <p class="quiet">"For any static host, when data go to a saved file or to DataPipe."</p>
            {archive(form, Package::Jatos)}
            <p class="quiet">"To import into JATOS, when data go there."</p>
        </div>
    };
    view! {
        <div id=ID class="builder-publish" tabindex="-1">
            {section("Put it online", vec![files.into_any(), links::links(form)])}
        </div>
    }
    .into_any()
}

fn study_file(form: Form) -> AnyView {
    let save = move |_| {
        if let Some(study) = form.study() {
            let name = format!("{}.json", file_stem(&[&study.id]));
            dom::download(&name, "application/json", study.to_json().as_bytes());
        }
    };
    view! {
        <button data-action="download-study" disabled=move || form.outcome.read().is_err() on:click=save>
            "Save the study file"
        </button>
        <p class="quiet">"Keep it with your data. It opens here again, and on a lightprior server."</p>
    }
    .into_any()
}

fn archive(form: Form, package: Package) -> AnyView {
    let (action, label) = match package {
        Package::Zip => ("download-zip", "Save the ready-to-host zip"),
        Package::Jatos => ("download-jatos", "Save the JATOS archive"),
    };
    let suited = move || form.study().filter(|study| package.suits(study));
    let save = move |_| {
        let Some(study) = suited() else { return };
        form.report.done("Packing…");
        spawn_local(async move {
            let name = format!("{}.{}", file_stem(&[&study.id]), package.extension());
            match pack(package, &study).await {
                Ok(bytes) => {
                    dom::download(&name, "application/octet-stream", &bytes);
                    form.report.done(format!("Made {name}."));
                }
                Err(reason) => form.report.failed(format!("Could not make {name}: {reason}.")),
            }
        });
    };
    view! {
        <button data-action=action disabled=move || suited().is_none() on:click=save>{label}</button>
    }
    .into_any()
}

async fn pack(package: Package, study: &Study) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let page = String::from_utf8(fetch("index.html".into()).await?.1)?;
    let downloads = Site::asset_names(&page)?.into_iter().map(fetch);
    let assets = futures::future::try_join_all(downloads).await?;
    Ok(package.write(study, &Site { page, assets }, dom::random_bytes())?)
}

/// A file of this site with its name.
async fn fetch(name: String) -> Result<(String, Vec<u8>), String> {
    let request = Request { patience_ms: None, ..Request::get(&name) };
    let bytes = async { request.send().await?.ok()?.bytes().await };
    match bytes.await {
        Some(bytes) => Ok((name, bytes)),
        None => Err(format!("{name} did not load. Check your connection and try again")),
    }
}
