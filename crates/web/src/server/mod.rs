//! Requests to the `lightprior serve` behind this page, and the experimenter's sign-in.

mod client;
#[cfg(feature = "pages")]
mod sign_in;

pub use client::{Client, RequestError, is_hosted, until_reachable};
#[cfg(feature = "pages")]
pub use sign_in::SignIn;

/// A time from the server, in the reader's own zone and style.
pub fn local_time(unix_time_s: i64) -> String {
    let date = js_sys::Date::new(&(unix_time_s as f64 * 1e3).into());
    date.to_locale_string("default", &wasm_bindgen::JsValue::UNDEFINED).into()
}
