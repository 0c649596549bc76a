//! The two screens with fields to fill in. Either may be left empty.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use experiment::json::decimal;
use experiment::{Calibration, Control, Event, MAX_REPLY_LENGTH, Question, When};
use wasm_bindgen::JsCast;
use web::dom;
use web_sys::{Element, HtmlInputElement};

use crate::stage;
use crate::view::{self, CONTINUE};
use crate::visit::{Exit, Visit};

/// A bank card's short edge in CSS pixels, at 96 to the inch.
const NOMINAL_CARD_PIXELS: &str = "204";

impl Visit {
    pub async fn questions(&self) -> Result<Event, Exit> {
        let questions: Vec<Question> = self.journal.run().questions_due().cloned().collect();
        let after = questions.iter().any(|question| question.when() == When::After);
        let title = if after { "questions.after" } else { "questions.title" };
        let main = self.view.screen("questions", title, &[]);
        let holders: Vec<_> = questions.iter().map(|asked| self.question(&main, asked)).collect();
        self.view.proceed(&main);
        loop {
            self.choice().await?;
            let controls = || holders.iter().map(reply_control);
            if controls().flatten().all(|control| control.report_validity()) {
                let names = questions.iter().map(|question| question.name().into());
                let replies =
                    controls().map(|control| control.map_or_else(String::new, |c| c.value()));
                return Ok(Event::Responded(names.zip(replies).collect()));
            }
        }
    }

    /// Appends a question, and returns the element that holds it.
    fn question(&self, parent: &Element, question: &Question) -> Element {
        let (holder, name) = (dom::append(parent, "div", "question", ""), question.name());
        let (prompt, control) = question.prompt(&self.view.text);
        let skip = self.view.text.get("questions.skip");
        match control {
            Control::Choice(choices) => {
                let select = field(&holder, prompt, "select", &[("name", name)]);
                for (value, caption) in [(String::new(), skip.into())].iter().chain(&choices) {
                    dom::set(&dom::append(&select, "option", "", caption), "value", value);
                }
            }
            Control::Scale(points, ends) => scale(&holder, [name, prompt, skip], points, &ends),
            Control::Number(range) => drop(number(&holder, name, prompt, range)),
            Control::Text => {
                let most = MAX_REPLY_LENGTH.to_string();
                // At a shared computer, a browser would offer the last person's reply.
                let attributes = [("name", name), ("maxlength", &most), ("autocomplete", "off")];
                field(&holder, prompt, "input", &attributes).set_class_name("line");
            }
        }
        holder
    }

    pub async fn calibration(&self) -> Result<Event, Exit> {
        let view = &self.view;
        let main = view.screen("calibration", "calibrate.title", &[]);
        view.say(&main, "calibrate.body", &[]);
        let name = "calibrate.height";
        let range = [
            ("name", name),
            ("type", "range"),
            ("min", "100"),
            ("max", "500"),
            ("value", NOMINAL_CARD_PIXELS),
        ];
        let slider = field(&main, view.text.get(name), "input", &range);
        let card = dom::append(&main, "div", "card", "");
        // The card in device pixels, and the display then. A slider that was never moved measured nothing.
        let measure = Rc::new(Cell::new(None));
        let (moved, latest) = (slider.clone(), Rc::clone(&measure));
        dom::listen(&slider, "input", move |_| {
            dom::set(&card, "style", &["height:", &moved.value(), "px"].concat());
            let screen = stage::window();
            latest
                .set(Some((moved.value_as_number() * screen.pixel_ratio * view::pinch(), screen)));
        });
        let name = "calibrate.distance";
        let distance = number(&main, name, view.text.get(name), Some([10.0, 500.0]));
        let asked_cm = self.journal.run().part().stimulus.viewing_distance_cm;
        distance.set_value(&decimal(asked_cm));
        distance.set_required(true);
        view.button(&view.proceed(&main), "link", "skip", "calibrate.skip");
        while self.choice().await? == CONTINUE {
            if distance.report_validity() {
                let distance_cm = distance.value_as_number();
                let Some((card_pixels, screen)) = measure.get() else {
                    return Ok(Event::GaveDistance(distance_cm));
                };
                self.journal.note(Event::Measured(screen));
                let pixels_per_degree = Calibration::degree_by_card(card_pixels, distance_cm);
                return Ok(Event::Calibrated(Some([pixels_per_degree, distance_cm])));
            }
        }
        Ok(Event::Calibrated(None))
    }
}

/// The control that has a question's reply, unless none of its radio buttons is chosen.
fn reply_control(holder: &Element) -> Option<HtmlInputElement> {
    let found = holder.query_selector("select,input:checked,input:not([type=radio])");
    found.ok().flatten().map(JsCast::unchecked_into)
}

/// A row of numbered radio buttons, above the words for its ends.
fn scale(
    parent: &Element,
    [name, prompt, skip]: [&str; 3],
    points: RangeInclusive<i32>,
    ends: &[String],
) {
    let group = dom::append(parent, "fieldset", "scale", "");
    dom::append(&group, "legend", "", prompt);
    let radio = |parent: &Element, value: &str, caption: &str| {
        field(parent, caption, "input", &[("type", "radio"), ("name", name), ("value", value)]);
    };
    let row = dom::append(&group, "div", "", "");
    points.map(|point| point.to_string()).for_each(|point| radio(&row, &point, &point));
    let words = dom::append(&group, "div", "", "");
    ends.iter().for_each(|end| drop(dom::append(&words, "span", "", end)));
    radio(&group, "", skip);
}

fn number(parent: &Element, name: &str, label: &str, range: Option<[f64; 2]>) -> HtmlInputElement {
    let attributes = [("name", name), ("type", "number"), ("step", "any"), ("autocomplete", "off")];
    let input = field(parent, label, "input", &attributes);
    for (end, limit) in ["min", "max"].into_iter().zip(range.into_iter().flatten()) {
        dom::set(&input, end, &decimal(limit));
    }
    input
}

/// A `<select>` has the `value` and `reportValidity` of an input, so it is returned as one too.
fn field(
    parent: &Element,
    label: &str,
    tag: &str,
    attributes: &[(&str, &str)],
) -> HtmlInputElement {
    let field = dom::append(&dom::append(parent, "label", "", label), tag, "", "");
    attributes.iter().for_each(|(name, value)| dom::set(&field, name, value));
    field.unchecked_into()
}
