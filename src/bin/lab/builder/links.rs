//! The link that needs no upload, and the link to recruit with for each session.

use experiment::{Route, Study};
use hosting::form::ADDRESS;
use hosting::{LONGEST_LINK, Platform, delivers_from_here, design_link};
use leptos::ev::FocusEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::dom;
use web::widgets::note;
use web_sys::{HtmlInputElement, Url};

use super::fields;
use super::state::{Form, site_url};
use super::trying::short_study;

pub fn links(form: Form) -> AnyView {
    let is_hosted = RwSignal::new(false);
    spawn_local(async move { _ = is_hosted.try_set(web::server::is_hosted().await) });
    let without_upload = Memo::new(move |_| {
        let study = short_study(form).filter(|study| delivers_from_here(study, is_hosted.get()))?;
        Some(design_link(&site_url("./"), &study)).filter(|link| link.len() <= LONGEST_LINK)
    });
    let offer = |link| {
        let note = "The whole study is in the link, and this site runs it. Any edit makes another link, on which people start afresh.";
        copyable("design-link", "Link that needs no upload", link, note)
    };
    let recruiting = move || {
        let address = Some(form.text("address").trim().to_owned()).filter(|text| !text.is_empty());
        let platform = form.draft.read().platform();
        form.study().map(|study| recruitment(&study, platform, address.or(without_upload.get())))
    };
    view! {
        {move || without_upload.get().map(offer)}
        <h3>"Links for participants"</h3>
        {fields::group(form, ADDRESS)}
        {recruiting}
    }
    .into_any()
}

fn recruitment(study: &Study, platform: Platform, start: Option<String>) -> AnyView {
    if study.delivery.is_none() {
        return notice("Choose where data go, to get the links.");
    }
    let Some(start) = start else { return note(how_to_host(study.route())) };
    let start = Url::new(&start).ok().filter(|url| ["https:", "http:"].contains(&&*url.protocol()));
    let Some(start) = start else {
        return notice("Enter the whole address, from https:// on, to get the links.");
    };
    let copyable = |session, label: &str| {
        let link = platform.link(&start.href(), session);
        copyable(&format!("session-link-{session}"), label, link, advice(platform))
    };
    let links = match platform {
        Platform::Direct => vec![copyable(1, "Link for every session")],
        _ => (1..=study.sessions).map(|n| copyable(n, &format!("Session {n}"))).collect(),
    };
    let is_local = ["localhost", "127.0.0.1", "[::1]"].contains(&&*start.hostname());
    let local =
        "This address works only on this computer. Host the study, and enter its address above.";
    (links, is_local.then(|| notice(local))).into_any()
}

fn how_to_host(route: Route) -> &'static str {
    match route {
        Route::Server => {
            "Run “lightprior serve --study FILE” with the study file, and enter the server's \
             address to get the links. For a link that needs no server, send data to DataPipe or \
             to a file."
        }
        Route::Jatos => "Import the archive into JATOS, and enter its study link to get the links.",
        Route::Download | Route::DataPipe => {
            "This study is too large for a link. Host the zip, and enter its address to get the links."
        }
    }
}

fn advice(platform: Platform) -> &'static str {
    match platform {
        Platform::Prolific => "The URL of this session's Prolific study.",
        Platform::Sona => "The Study URL of this part in SONA.",
        Platform::Direct => {
            "To name a person, put their code after “participant=”. If they come back on another \
             device, follow it with “&session=2”."
        }
        Platform::Other => "The service must add its identifier to this link.",
    }
}

fn notice(text: &'static str) -> AnyView {
    view! { <p class="notice">{text}</p> }.into_any()
}

fn copyable(id: &str, label: &str, link: String, note: &'static str) -> AnyView {
    let caption = RwSignal::new("Copy");
    let text = link.clone();
    let copy = move |_| {
        let written = dom::window().navigator().clipboard().write_text(&text);
        spawn_local(async move {
            caption.set(if written.await.is_ok() { "Copied" } else { "Not copied" });
        });
    };
    let select_all = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    // A page served over plain HTTP has no clipboard.
    let can_copy = dom::window().is_secure_context();
    view! {
        <div class="field copyable">
            <label for=id.to_owned()>{label.to_owned()}</label>
            <input
                id=id.to_owned()
                readonly
                prop:value=link
                on:focus=select_all
            />
            <button hidden=!can_copy aria-live="polite" on:click=copy>{caption}</button>
            <div class="notes quiet">{note}</div>
        </div>
    }
    .into_any()
}
