//! Links that open the study in another tab, where nothing is stored or sent.

use experiment::Study;
use hosting::{LONGEST_LINK, design_link, pilot_from, preview_of};
use leptos::prelude::*;
use web::dom;
use web_sys::{Blob, Url};

use super::state::{Form, site_url};

const SIMULATED: &str = "./?simulate=1";
const BY_HAND: &str = "./?preview=1";

/// The whole study, played by a simulated participant or by the experimenter.
pub fn previews(form: Form) -> AnyView {
    let link = move |page: &'static str, action: &'static str, label: &'static str| {
        let inside = move || Some(design_link(&site_url(page), &preview_of(&short_study(form)?)));
        let href = Memo::new(move |_| inside().filter(|link| link.len() <= LONGEST_LINK));
        let open_long = move |event: leptos::ev::MouseEvent| {
            if href.read().is_none() {
                event.prevent_default();
                open(form, page, form.study());
            }
        };
        view! {
            <a class="button" target="_blank" data-action=action on:click=open_long
                href=move || href.get().unwrap_or("#design".into())>{label}</a>
        }
    };
    view! {
        {link(SIMULATED, "test-run", "Watch a simulated participant")}
        {link(BY_HAND, "try-study", "Try it yourself")}
        <p class="quiet">"Each opens a new tab, and sends no data."</p>
    }
    .into_any()
}

/// A button that starts the study at the part at `index`.
pub fn pilot(form: Form, index: usize) -> AnyView {
    let start = move |_| open(form, BY_HAND, form.study().and_then(|all| pilot_from(&all, index)));
    view! {
        <button class="link" data-action="pilot" aria-label=format!("Try from here, part {}", index + 1)
            disabled=move || form.outcome.read().is_err() on:click=start>"Try from here"</button>
    }
    .into_any()
}

/// The study, unless it is plainly too long for a link. That spares each keystroke its pictures.
pub fn short_study(form: Form) -> Option<Study> {
    form.study().filter(|_| form.draft.read().bytes() <= LONGEST_LINK)
}

fn open(form: Form, page: &str, study: Option<Study>) {
    let link = study.and_then(|study| link_to(&site_url(page), &preview_of(&study)));
    let tab = link.and_then(|link| dom::window().open_with_url_and_target(&link, "_blank").ok()?);
    if tab.is_none() {
        form.report.failed("The preview did not open. Allow this site to open a new tab.");
    }
}

/// A link with `study` inside it or, if that is too long, in this tab's memory.
fn link_to(page: &str, study: &Study) -> Option<String> {
    let link = design_link(page, study);
    if link.len() <= LONGEST_LINK {
        return Some(link);
    }
    let file = Blob::new_with_str_sequence(&js_sys::Array::of1(&study.to_json().into())).ok()?;
    Some(format!("{page}&study={}", Url::create_object_url_with_blob(&file).ok()?))
}
