//! Ways to hand a study to the participant's page without a separate file.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use maud::{Markup, PreEscaped, html};

use super::text::Replacements;
use super::{Direction, Layout, MAX_BYTES, Route, Study, StudyError};

/// The link parameter that carries a whole study: `index.html#design=…`.
pub const DESIGN_PARAMETER: &str = "design";
/// The `id` of the element in which [`embed`] puts a study.
pub const EMBEDDED_ID: &str = "study";
/// The `name` of the `meta` element that [`name_collection`] adds, and of the header in which our
/// server says the same with each receipt.
pub const COLLECTION: &str = "collection";
/// What the participant's page loads under fixed names.
pub const ASSETS: [&str; 9] = [
    "archive.js",
    "archive_bg.wasm",
    "icon.svg",
    "load.js",
    "offline.js",
    "results.js",
    "results_bg.wasm",
    "worker.js",
    "worker_bg.wasm",
];
/// The texts that the page itself holds, each in an element with that `data-text`, since they are
/// needed when its program cannot run or has no study.
pub const PAGE_TEXTS: [&str; 5] =
    ["failure.title", "failure.body", "failure.script", "refused.title", "refused.body"];
/// Link parameters that always name the participant.
pub const PARTICIPANT_PARAMETERS: [&str; 3] = ["participant", "PROLIFIC_PID", "sona_id"];

/// A study file as the value of [`DESIGN_PARAMETER`].
pub fn encode(json: &str) -> String {
    URL_SAFE_NO_PAD.encode(json)
}

/// The study file in a value of [`DESIGN_PARAMETER`]. It still has to be checked.
pub fn decode(design: &str) -> Result<String, StudyError> {
    if design.len() > MAX_BYTES.div_ceil(3) * 4 {
        return Err(StudyError::TooLarge);
    }
    let bytes = URL_SAFE_NO_PAD.decode(design).map_err(|_| StudyError::DamagedLink)?;
    String::from_utf8(bytes).map_err(|_| StudyError::DamagedLink)
}

/// The participant's page with `study` inside it. Such a page goes straight to that study, and
/// shows its opening text while the program loads.
pub fn embed(page: &str, study: &Study) -> String {
    // In JSON a `<` occurs only inside strings, where its escape keeps it from closing the element.
    let json = study.to_json().replace('<', "\\u003c");
    // The study may be large, so it comes after the text.
    let inside = html! {
        (opening(study))
        script type="application/json" id=(EMBEDDED_ID) { (PreEscaped(json)) }
        @if study.route() == Route::Jatos { script defer src="jatos.js" {} }
    };
    let text = study.wording();
    let page = PAGE_TEXTS.iter().fold(page.into(), |page, key| reworded(page, key, &text));
    page.replacen("</main>", &(inside.into_string() + "</main>"), 1)
}

fn reworded(mut page: String, key: &str, text: &Replacements) -> String {
    // A release's page is minified: its attributes lose their quotes, and may change places.
    let marks = [format!("data-text={key}"), format!("data-text=\"{key}")];
    let tag = marks.iter().find_map(|mark| page.find(mark));
    if let Some(start) = tag.and_then(|at| Some(at + page[at..].find('>')? + 1)) {
        let end = page[start..].find('<').map_or(start, |length| start + length);
        page.replace_range(start..end, &html! { (text.get(key)) }.into_string());
    }
    page
}

/// The words of a newcomer's first screen. It has no controls: whether this is a newcomer is not
/// known until storage has been read.
fn opening(study: &Study) -> Markup {
    let text = study.wording();
    let (title, body) = if study.in_person {
        ("desk.title", text.get("desk.body"))
    } else if study.asks_consent() {
        ("consent.title", study.consent.as_deref().unwrap_or(text.get("consent.body")))
    } else {
        ("instructions.title", task(study).map_or("", |key| text.get(key)))
    };
    let direction = if study.direction == Direction::Rtl { "rtl" } else { "ltr" };
    html! { div #opening lang=(study.language) dir=(direction) { h1 { (text.get(title)) } p { (body) } } }
}

/// The text that says what the trials show, if that is the same whichever part comes first.
fn task(study: &Study) -> Option<&'static str> {
    let (first, others) = study.design().parts().split_first()?;
    let layout = first.stimulus.layout;
    let key = if layout == Layout::One { "instructions.task_one" } else { "instructions.task" };
    others.iter().all(|part| part.stimulus.layout == layout).then_some(key)
}

/// The participant's page, saying which database its trials go to. A browser keeps runs for
/// different databases apart, even where the address and the study are the same.
pub fn name_collection(page: &str, collection: &str) -> String {
    let content = encode(collection);
    page.replacen(
        "<title>",
        &format!(r#"<meta name="{COLLECTION}" content="{content}"><title>"#),
        1,
    )
}
