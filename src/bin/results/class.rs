//! What the demo's result adds for a class: its code, and whether a live class has counted it.

use classroom::ResultCode;
use experiment::Words;
use experiment::text::Replacements;
use web::class_api::{self, ClassError};
use web::dom;
use web_sys::Element;

use crate::screen::Screen;

/// How often the result is sent again, which also shows the class as classmates finish.
const REFRESH_MS: f64 = 5_000.0;
/// Once it is counted, for half an hour, which outlasts a lesson's runs.
const REFRESHES: u32 = 360;

pub fn show(screen: &Screen, study: &Words, class: String, secret: String) {
    let place = dom::append(&screen.aside, "div", "for-class", "");
    if !secret.is_empty() {
        offer_code(&place, screen, &study.text, class, secret);
    }
    let text = &study.text;
    let link =
        dom::append(&dom::append(&screen.aside, "p", "", ""), "a", "", text.get("result.learn"));
    dom::set(&link, "href", "learn.html");
}

fn offer_code(
    place: &Element,
    screen: &Screen,
    text: &Replacements,
    class: String,
    secret: String,
) {
    // Any number that differs between runs will do, to tell equal results apart.
    let salt =
        secret.bytes().fold(0_u32, |sum, letter| sum.wrapping_mul(31).wrapping_add(letter.into()));
    let code = ResultCode::of(screen.fit(), salt);
    if class.is_empty() {
        let fold = dom::append(place, "details", "", "");
        dom::append(&fold, "summary", "", text.get("class.ask"));
        return show_code(&fold, code, text);
    }
    let panel = dom::append(place, "div", "panel", "");
    let state = dom::append(&panel, "p", "", "");
    show_code(&panel, code, text);
    if let Some(result) = screen.aside.parent_element() {
        result.prepend_with_node_1(&panel).ok();
    }
    wasm_bindgen_futures::spawn_local(follow(state, class, secret, code, text.clone()));
}

/// The code, large and on a line of its own, wherever in its sentence a study puts it.
fn show_code(parent: &Element, code: ResultCode, text: &Replacements) {
    let sentence = text.get("result.code");
    let (before, after) = sentence.split_once("{code}").unwrap_or((sentence, ""));
    let line = dom::append(parent, "p", "", before);
    let large = dom::append(&line, "b", "large-code", &code.to_string());
    dom::set(&large, "data-result-code", &code.to_string());
    dom::append(&line, "span", "", after);
}

/// Sends the result, which counts once however often it is sent, and says how that went.
async fn follow(
    state: Element,
    class: String,
    secret: String,
    code: ResultCode,
    text: Replacements,
) {
    let say = |title: &str, sentence: &str| {
        if let Ok(Some(heading)) = dom::document().query_selector("#screen h1")
            && heading.text_content().as_deref() != Some(text.get(title))
        {
            dom::set(&heading, "aria-live", "polite");
            heading.set_text_content(Some(text.get(title)));
        }
        state.set_text_content(Some(sentence));
    };
    let mut refreshes = 0;
    while refreshes < REFRESHES {
        let reply = class_api::submit(&class, &secret, code).await;
        if !state.is_connected() {
            return;
        }
        match reply {
            Ok(standing) => {
                say("class.counted", &standing.describe(code, &text));
                dom::set(&state, "data-standing", &standing.count.to_string());
                refreshes += 1;
            }
            Err(ClassError::Unreachable) if state.has_attribute("data-standing") => refreshes += 1,
            Err(error) => {
                say("class.not_counted", text.get(error.key()));
                state.remove_attribute("data-standing").ok();
            }
        }
        dom::sleep(REFRESH_MS).await;
    }
}
