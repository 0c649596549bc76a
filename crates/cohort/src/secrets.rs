//! What a study file holds that nobody else should have.

use serde_json::{Map, Value};

/// The keys of a study file that lead to its data, its rewards or its recruiter.
const PRIVATE_KEYS: [&str; 6] = [
    "address",
    "decline_url",
    "delivery",
    "completion",
    "participant_parameter",
    "link_parameters",
];
/// The keys whose values participants read.
const WORDING: [&str; 4] = ["consent", "debrief", "instructions", "text"];

/// A study file without its private keys. Its wording is the experimenter's to share, but a
/// completion code in it would pay anybody who read it.
pub fn without_secrets(mut study: Value) -> Value {
    let secrets = completion_secrets(&study);
    if let Some(keys) = study.as_object_mut() {
        keys.retain(|key, _| !PRIVATE_KEYS.contains(&&**key));
        secrets.iter().for_each(|secret| blank_in_wording(keys, secret));
    }
    study
}

/// Each completion link and code, and then each code that lies inside such a link.
fn completion_secrets(study: &Value) -> Vec<String> {
    let completions = study["completion"].as_array().into_iter().flatten();
    let whole = completions.flat_map(|own| [&own["url"], &own["code"]]).filter_map(Value::as_str);
    let in_links = whole.clone().filter_map(|url| url.split_once("cc=")?.1.split('&').next());
    whole.chain(in_links).filter(|secret| !secret.is_empty()).map(String::from).collect()
}

fn blank_in_wording(keys: &mut Map<String, Value>, secret: &str) {
    for (key, value) in keys {
        if WORDING.contains(&key.as_str()) {
            blank(value, secret);
        } else if let Some(list) = value.as_array_mut() {
            let inner = list.iter_mut().filter_map(Value::as_object_mut);
            inner.for_each(|keys| blank_in_wording(keys, secret));
        }
    }
}

fn blank(value: &mut Value, secret: &str) {
    match value {
        Value::String(text) => *text = text.replace(secret, "…"),
        Value::Object(values) => values.values_mut().for_each(|value| blank(value, secret)),
        Value::Array(values) => values.iter_mut().for_each(|value| blank(value, secret)),
        _ => {}
    }
}
