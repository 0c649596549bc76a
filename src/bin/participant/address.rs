//! The page's address, its tab and its frame.

use experiment::{Assignment, Page, Parameters, json, link, random_name};
use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use web::dom;
use web::http::Request;
use web_sys::{Storage, Url};

use crate::{jatos, view};

/// The key under which a tab keeps its address and whom it was given to.
const TAB: &str = "lightprior.tab";
/// What [`mark_fragment`] adds to an address.
const MARK: &str = "tab=";

/// What this page knows of its link, with the study file that the link names.
pub async fn read() -> Result<Page, String> {
    let (location, document) = (dom::window().location(), dom::document());
    let written = [location.search(), location.hash()].map(Result::unwrap_or_default).concat();
    let meta = document.query_selector(&["meta[name=", link::COLLECTION, "]"].concat());
    let mut page = Page {
        parameters: Parameters::new(&[&written, "?", &jatos::query().await?].concat()),
        place: jatos::study_id().unwrap_or_else(|| location.pathname().unwrap_or_default()),
        on_jatos: jatos::is_present(),
        collection: meta.ok().flatten().and_then(|meta| meta.get_attribute("content")),
        embedded: document.get_element_by_id(link::EMBEDDED_ID).and_then(|s| s.text_content()),
        fetched: None,
    };
    if let Some(file) = page.study_file() {
        let url =
            on_this_site(file).ok_or("the study file must be on the same site as this page")?;
        let text = async { Request::get(&url).send().await?.ok()?.text().await }.await;
        page.fetched = text.map(|text| (url, text));
    }
    Ok(page)
}

fn on_this_site(file: &str) -> Option<String> {
    let location = dom::window().location();
    let url = Url::new_with_base(file, &location.href().ok()?).ok()?;
    // The builder previews a large study from a blob.
    let fetchable = ["http:", "https:", "blob:"].contains(&url.protocol().as_str());
    let here = fetchable && url.origin() == location.origin().ok()?;
    here.then(|| url.href())
}

/// Whom this tab was given to at this address. A reload finds them, and neither a copy of the
/// address nor opening the link afresh does. A tab keeps only its latest person, so Back leads to
/// nobody before them.
pub fn remembered() -> Option<Assignment> {
    let load = dom::window().performance()?.get_entries_by_type("navigation").get(0);
    if Reflect::get(&load, &"type".into()).is_ok_and(|kind| kind == "navigate") {
        remember(None);
    }
    let kept = tab_storage()?.get_item(TAB).ok()??;
    Assignment::from_stored(kept.strip_prefix(&here())?.strip_prefix(' ')?)
}

pub fn remember(assignment: Option<&Assignment>) {
    let kept = assignment.map(|assignment| {
        mark_fragment();
        [here(), json::to_string(assignment)].join(" ")
    });
    tab_storage().map(|tab| tab.set_item(TAB, &kept.unwrap_or_default()));
}

/// Entering the address that a tab already shows does nothing if it has a fragment, as a link that
/// carries its design does. Once the tab's own fragment differs, it is a change that can be heard.
fn mark_fragment() {
    let fragment = dom::window().location().hash().unwrap_or_default();
    if fragment.is_empty() {
        return;
    }
    let earlier = fragment.rsplit_once('&').filter(|(_, last)| last.starts_with(MARK));
    let unmarked = earlier.map_or(&*fragment, |(before, _)| before);
    let marked = [unmarked, "&", MARK, &random_name(&dom::random_bytes::<4>())].concat();
    if let Ok(history) = dom::window().history() {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&marked)).ok();
    }
}

fn here() -> String {
    dom::window().location().href().unwrap_or_default()
}

fn tab_storage() -> Option<Storage> {
    dom::window().session_storage().ok()?
}

/// Loads the page afresh whenever a browser would bring it back as it was.
pub fn reload_on_return() {
    // A study may be in the fragment, and a browser does not load a page afresh for a new one.
    dom::listen(&dom::window(), "hashchange", |_| hand_over(None));
    // Since the page was left, its run may have been deleted, or the tab given to somebody else.
    dom::listen(&dom::window(), "pageshow", |event| {
        let is_restored = Reflect::get(&event, &"persisted".into()).is_ok_and(|is| is.is_truthy());
        if is_restored && !view::holds_only_copy() {
            view::blank_page("loading");
            view::reload();
        }
    });
}

/// Loads the page afresh for somebody else.
pub fn hand_over(to: Option<&Assignment>) {
    remember(to);
    view::reload();
}

/// Whether the page is inside another, such as a survey.
pub fn is_framed() -> bool {
    let window = dom::window();
    window.top().ok().flatten().is_none_or(|top| JsValue::from(top) != JsValue::from(window))
}

/// Takes the whole tab to `url`, and not only a frame. A frame's sandbox may allow just a new tab,
/// or neither, and then this says that it failed.
pub fn leave(url: &str) -> bool {
    let window = dom::window();
    window.top().ok().flatten().is_some_and(|top| top.location().set_href(url).is_ok())
        || window.open_with_url_and_target(url, "_blank").is_ok_and(|tab| tab.is_some())
}
