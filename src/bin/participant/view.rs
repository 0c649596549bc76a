//! Building screens out of the study's text.

use experiment::json::decimal;
use experiment::text::Replacements;
use experiment::{Direction, Keys, Run, Shape, Study, link};
use js_sys::{Date, JSON};
use wasm_bindgen::prelude::*;
use web::dom;
use web_sys::{Element, HtmlElement, HtmlInputElement};

use crate::inbox;
pub use crate::inbox::CONTINUE;

#[wasm_bindgen]
extern "C" {
    /// A date or a number.
    type Local;

    /// It throws if `locale` is no language tag.
    #[wasm_bindgen(method, catch, js_name = toLocaleString)]
    fn to_locale_string(this: &Local, locale: &str, style: &JsValue) -> Result<String, JsValue>;
}

/// The page, in one study's words.
#[derive(Clone)]
pub struct View {
    pub text: Replacements,
    /// The language tag that dates and decimals follow.
    locale: String,
}

impl Default for View {
    fn default() -> Self {
        Self { text: Replacements::default(), locale: locale_for("en") }
    }
}

impl View {
    pub fn new(study: &Study) -> Self {
        let root = find("html");
        dom::set(&root, "lang", &study.language);
        dom::set(&root, "dir", if study.direction == Direction::Rtl { "rtl" } else { "ltr" });
        root.toggle_attribute_with_force("data-children", study.children).ok();
        let text = study.wording();
        dom::document().set_title(text.get("title"));
        for key in link::PAGE_TEXTS {
            let line = dom::document().query_selector(&["[data-text='", key, "']"].concat());
            line.ok().flatten().inspect(|line| line.set_text_content(Some(text.get(key))));
        }
        Self { text, locale: locale_for(&study.language) }
    }

    /// A moment as the study's language writes it.
    pub fn time(&self, unix_ms: f64) -> String {
        self.localised(&Date::new(&unix_ms.into()))
    }

    /// A number with that language's decimal mark.
    pub fn number(&self, value: f64) -> String {
        self.localised(&value.into())
    }

    fn localised(&self, value: &JsValue) -> String {
        // Every other number on the page has Latin digits, and a limit is written as it is typed.
        const STYLE: &str = r#"{"dateStyle":"medium","timeStyle":"short","numberingSystem":"latn","useGrouping":false}"#;
        let (value, style) =
            (value.unchecked_ref::<Local>(), JSON::parse(STYLE).unwrap_or_default());
        let write = |locale| value.to_locale_string(locale, &style);
        write(&self.locale).or_else(|_| write("default")).unwrap_or_default()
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

    /// Appends a control under its label. A `<select>` has the `value` of an input, so it is
    /// returned as one too.
    pub fn field(&self, parent: &Element, key: &str, tag: &str) -> HtmlInputElement {
        field(parent, self.text.get(key), tag, &[("name", key)])
    }

    /// Appends a line of text, in which the browser suggests nothing that was typed before.
    pub fn line(&self, parent: &Element, key: &str) -> HtmlInputElement {
        let line = self.field(parent, key, "input");
        for aid in ["autocomplete", "autocapitalize", "autocorrect"] {
            dom::set(&line, aid, "off");
        }
        line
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

/// A browser that is set to the study's language knows which country's order of day and month to use.
fn locale_for(language: &str) -> String {
    let own = dom::window().navigator().language().unwrap_or_default();
    if own.split('-').next() == Some(language) { own } else { language.into() }
}

/// Appends a control with these `attributes`, under its `label`.
pub fn field(
    parent: &Element,
    label: &str,
    tag: &str,
    attributes: &[(&str, &str)],
) -> HtmlInputElement {
    let field = dom::append(&dom::append(parent, "label", "", label), tag, "", "");
    attributes.iter().for_each(|(name, value)| dom::set(&field, name, value));
    field.unchecked_into()
}

/// Appends a choice to a `<select>`.
pub fn option(select: &Element, value: &str, caption: &str) {
    dom::set(&dom::append(select, "option", "", caption), "value", value);
}

/// Appends the place for a complaint. It shows, and is read out, only while it has text.
pub fn alert(parent: &Element) -> Element {
    let line = dom::append(parent, "p", "notice", "");
    dom::set(&line, "role", "alert");
    line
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

pub fn set_pixels(element: &Element, property: &str, pixels: f64) {
    let style = element.unchecked_ref::<HtmlElement>().style();
    style.set_property(property, &(decimal(pixels) + "px")).ok();
}

/// Notes whether some answers are only in this page's memory.
pub fn set_only_copy(is_only_copy: bool) {
    find("body").toggle_attribute_with_force("data-only-copy", is_only_copy).ok();
}

pub fn holds_only_copy() -> bool {
    find("body").has_attribute("data-only-copy")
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
