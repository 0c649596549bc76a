//! The two teaching pages: the explainer of the light prior, and the maximum-depth rule.
//!
//! `<body data-page>` says which one to show.

mod light;
mod rule;
mod widgets;

use leptos::prelude::*;
use web::dom;

fn main() {
    dom::show_panics();
    let body = dom::document().body().expect("the page has a body");
    let is_rule = body.get_attribute("data-page").is_some_and(|page| page == "rule");
    mount_to_body(if is_rule { rule::page } else { light::page });
    dom::set(&body, "data-screen", if is_rule { "rule" } else { "learn" });
}
