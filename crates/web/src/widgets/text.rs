//! Headings and paragraphs.

use leptos::prelude::*;

/// Focuses a heading when it appears, so that keyboards and screen readers follow a new view.
pub fn arriving_heading(text: String) -> AnyView {
    let heading = NodeRef::<leptos::html::H2>::new();
    heading.on_load(|heading| {
        request_animation_frame(move || {
            let _ = heading.focus();
        });
    });
    view! { <h2 node_ref=heading tabindex="-1">{text}</h2> }.into_any()
}

/// A problem that stands in place of a result, or right beside its control. Any other belongs in a
/// [`Report`](super::Report).
pub fn alert(text: String) -> AnyView {
    view! { <p class="notice" role="alert">{text}</p> }.into_any()
}

/// A quiet paragraph.
pub fn note(text: impl Into<String>) -> AnyView {
    view! { <p class="quiet">{text.into()}</p> }.into_any()
}

/// `content` under a heading.
pub fn section(title: &'static str, content: AnyView) -> AnyView {
    view! { <section class="part"><h3>{title}</h3>{content}</section> }.into_any()
}
