//! The parts of `jatos.js` that the page uses. JATOS serves that script beside the page.

use std::cell::Cell;

use js_sys::{Function, Object, Promise};
use wasm_bindgen::prelude::*;
use web_sys::UrlSearchParams;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Jatos;

    #[wasm_bindgen(thread_local_v2, js_name = jatos)]
    static JATOS: Option<Jatos>;

    #[wasm_bindgen(method, js_name = onLoad)]
    fn on_load(this: &Jatos, callback: &Function);

    #[wasm_bindgen(method, getter, js_name = urlQueryParameters)]
    fn url_query_parameters(this: &Jatos) -> Option<Object>;

    #[wasm_bindgen(method, getter, js_name = studyId)]
    fn study_id(this: &Jatos) -> JsValue;

    #[wasm_bindgen(method, js_name = submitResultData)]
    fn submit_result_data(this: &Jatos, data: &str) -> JsValue;

    #[wasm_bindgen(method, js_name = endStudyWithoutRedirect)]
    fn end_study_without_redirect(this: &Jatos) -> JsValue;

    #[wasm_bindgen(js_name = String)]
    fn to_text(value: &JsValue) -> String;
}

thread_local! {
    static ENDED: Cell<bool> = const { Cell::new(false) };
}

fn jatos() -> Option<Jatos> {
    JATOS.with(Clone::clone)
}

pub fn is_present() -> bool {
    jatos().is_some()
}

/// Waits until JATOS is ready, and gives the query of the study link, which it redirected from.
pub async fn query() -> String {
    let Some(jatos) = jatos() else { return String::new() };
    Promise::new(&mut |resolve, _| jatos.on_load(&resolve)).await.ok();
    let record = jatos.url_query_parameters();
    let query =
        record.and_then(|record| UrlSearchParams::new_with_record_from_str_to_str(&record).ok());
    query.map_or_else(String::new, |query| to_text(&query))
}

/// Tells this study from others on the same server.
pub fn study_id() -> Option<String> {
    Some(to_text(&jatos()?.study_id()))
}

/// Replaces this page load's result data, and says whether that arrived.
pub async fn submit(data: &str) -> bool {
    let Some(jatos) = jatos() else { return false };
    Promise::resolve(&jatos.submit_result_data(data)).await.is_ok()
}

/// Marks the visit as finished, after which JATOS takes no data and serves no files. The data have
/// arrived by then, so a failure here must not hold the participant up.
pub async fn end() {
    if let Some(jatos) = jatos().filter(|_| !ENDED.replace(true)) {
        Promise::resolve(&jatos.end_study_without_redirect()).await.ok();
    }
}
