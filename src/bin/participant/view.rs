//! Building screens out of the study's text.

use experiment::text::Replacements;
use experiment::{Direction, Keys, Run, Shape, Study, link};
use js_sys::{Date, JSON};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::{Element, HtmlElement};

use crate::inbox;
pub use crate::inbox::CONTINUE;

/// The page, in one study's words.
#[derive(Clone, Default)]
pub struct View {
    pub text: Replacements,
}

impl View {
    pub fn new(study: &Study) -> Self {
        let root = find("html");
        dom::set(&root, "lang", &study.language);
        dom::set(&root, "dir", if study.direction == Direction::Rtl { "rtl" } else { "ltr" });
        dom::document().set_title(study.text.get("title"));
        for key in link::PAGE_TEXTS {
            let line = dom::document().query_selector(&["[data-text='", key, "']"].concat());
            line.ok().flatten().inspect(|line| line.set_text_content(Some(study.text.get(key))));
        }
        Self { text: study.text.clone() }
    }

    /// Replaces the screen with one that has only a heading, and returns its container.
    pub fn screen(&self, name: &str, title: &str, values: &[(&str, &str)]) -> Element {
        let main = blank_page(name);
        let heading = dom::append(&main, "h1", "", &self.text.fill(title, values));
        dom::set(&heading, "tabindex", "-1");
        focus(&heading);
        main
    }

    /// Appends a paragraph.
    pub fn say(&self, parent: &Element, key: &str, values: &[(&str, &str)]) -> Element {
        dom::append(parent, "p", "", &self.text.fill(key, values))
    }

    /// Appends a paragraph and then `address`, on a line that no study's text can replace.
    pub fn name_address(&self, parent: &Element, key: &str, address: &str) {
        self.say(parent, key, &[]).set_class_name("lead-in");
        dom::set(&dom::append(parent, "p", "address", address), "dir", "ltr");
    }

    /// Appends a row with the button that goes on, and returns the row.
    pub fn go_on(&self, parent: &Element, key: &str) -> Element {
        let row = dom::append(parent, "div", "actions", "");
        self.button(&row, "primary", CONTINUE, key);
        row
    }

    /// The same where going on commits to nothing, so that Enter does it too.
    pub fn proceed(&self, parent: &Element) -> Element {
        let row = self.go_on(parent, "continue");
        dom::set(&row, "data-enter", "");
        row
    }

    pub fn button(&self, parent: &Element, class: &str, action: &str, key: &str) -> Element {
        let button = dom::append(parent, "button", class, self.text.get(key));
        dom::set(&button, "data-action", action);
        button
    }

    pub fn link_home(&self, parent: &Element) {
        dom::set(&dom::append(parent, "a", "", self.text.get("home")), "href", "index.html");
    }

    /// Shows the notice above every screen but the trials, or with `None` takes it away.
    pub fn notify(&self, key: Option<&str>) {
        let (notice, text) = (find("#notice"), key.map_or("", |key| self.text.get(key)));
        if notice.text_content().as_deref() != Some(text) {
            notice.set_text_content(Some(text));
        }
    }

    /// Appends the two answers, each with its outline and its key. They take taps too.
    pub fn pads(&self, parent: &Element, run: &Run) -> Element {
        let (study, participant) = (run.study(), &run.header().participant);
        let row = dom::append(parent, "div", "pads", "");
        row.toggle_attribute_with_force("data-stacked", study.stack_pads).ok();
        for (shape, code) in study.pads_of(participant) {
            let pad = dom::append(&row, "button", "", "");
            dom::set(&pad, "data-key", code);
            dom::set(&pad, "data-answer", shape.name());
            dom::set(&pad, "tabindex", "-1");
            outline(&pad, shape);
            dom::append(&pad, "b", "", self.text.get(shape.name()));
            let caption = Keys::caption(code).unwrap_or(code);
            dom::append(&pad, "kbd", "", &self.text.fill("answer.key", &[("key", caption)]));
        }
        row
    }
}

/// Appends a surface seen from the side, which has no shading to suggest a light.
pub fn outline(parent: &Element, shape: Shape) -> Element {
    let holder = dom::append(parent, "span", "outline", "");
    let sweep = if shape == Shape::Convex { "1" } else { "0" };
    let start = r#"<svg viewBox="0 0 120 60" aria-hidden="true"><path d="M2 58V28H30A32 32 0 0 "#;
    holder.set_inner_html(&[start, sweep, r#" 90 28H118V58Z"/></svg>"#].concat());
    holder
}

/// An element that `index.html` or the current screen is known to have.
pub fn find(selector: &str) -> Element {
    dom::document().query_selector(selector).ok().flatten().unwrap_throw()
}

/// Names the screen. The style sheet shows the parts of the page that belong to it.
pub fn name_screen(name: &str) {
    dom::set(&find("body"), "data-screen", name);
}

/// Empties the page for a new screen, and returns its container.
pub fn blank_page(name: &str) -> Element {
    inbox::clear();
    name_screen(name);
    let main = find("#screen");
    main.set_text_content(None);
    dom::window().scroll_to_with_x_and_y(0.0, 0.0);
    main
}

/// Says why the link cannot be followed, in the study's words if a [`View`] of it has been made.
pub fn refuse(reason: &str) {
    let (main, words) = (blank_page("refused"), find("#refusal"));
    main.append_child(&words).ok();
    words.remove_attribute("hidden").ok();
    dom::set(&dom::append(&main, "p", "notice", reason), "lang", "en");
}

/// Gives the page behind and between the trials this grey level, with ink that shows on it.
pub fn set_surround(level: u8) {
    let (ink, opposite) = if level < 118 { ("#fff", "#000") } else { ("#000", "#fff") };
    let style =
        format!("--surround:rgb({level},{level},{level});--on-surround:{ink};--on-ink:{opposite}");
    dom::set(&find("body"), "style", &style);
}

pub fn focus(element: &Element) {
    element.unchecked_ref::<HtmlElement>().focus().ok();
}

pub fn uses_touch() -> bool {
    find("body").has_attribute("data-touch")
}

/// Whether a pinch has magnified the page, which changes neither its size nor its pixel ratio.
pub fn is_pinched() -> bool {
    pinch() > 1.01
}

/// The factor by which it has.
pub fn pinch() -> f64 {
    dom::window().visual_viewport().map_or(1.0, |viewport| viewport.scale())
}

pub fn reload() {
    dom::window().location().reload().ok();
}

/// A moment as the participant's own locale writes it.
pub fn local_time(unix_ms: f64) -> String {
    let style = JSON::parse(r#"{"dateStyle":"medium","timeStyle":"short"}"#).unwrap_or_default();
    Date::new(&unix_ms.into()).to_locale_string("default", &style).into()
}
