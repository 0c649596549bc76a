//! The two screens with fields to fill in. Either may be left empty.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use experiment::json::decimal;
use experiment::{Calibration, Control, Event, MAX_REPLY_LENGTH, Number, Question, When};
use wasm_bindgen::JsCast;
use web::dom;
use web_sys::{Element, HtmlInputElement};

use crate::stage;
use crate::view::{self, CONTINUE, View, field};
use crate::visit::{Exit, Visit};

/// A bank card's short edge in CSS pixels, at 96 to the inch.
const NOMINAL_CARD_PIXELS: &str = "204";

impl Visit {
    pub async fn questions(&self) -> Result<Event, Exit> {
        let questions: Vec<Question> = self.journal.run().questions_due().cloned().collect();
        let after = questions.iter().any(|question| question.when() == When::After);
        let title = if after { "questions.after" } else { "questions.title" };
        let main = self.view.screen("questions", title, &[]);
        let fields: Vec<_> = questions.iter().map(|asked| self.question(&main, asked)).collect();
        self.view.proceed(&main);
        loop {
            self.choice().await?;
            let named = |(asked, field): (&Question, &Field)| {
                Some((asked.name().into(), field.reply(&self.view)?))
            };
            if let Some(replies) = questions.iter().zip(&fields).map(named).collect() {
                return Ok(Event::Responded(replies));
            }
        }
    }

    fn question(&self, parent: &Element, question: &Question) -> Field {
        let (holder, name) = (dom::append(parent, "div", "question", ""), question.name());
        let (prompt, control) = question.prompt(&self.view.text);
        let skip = self.view.text.get("questions.skip");
        match control {
            Control::Choice(choices) => {
                let select = field(&holder, prompt, "select", &[("name", name)]);
                for (value, caption) in [(String::new(), skip.into())].iter().chain(&choices) {
                    view::option(&select, value, caption);
                }
            }
            Control::Scale(points, ends) => scale(&holder, [name, prompt, skip], points, &ends),
            Control::Number(range) => {
                return Field::Number(NumberField::new(&holder, name, prompt, range));
            }
            Control::Text => {
                let most = MAX_REPLY_LENGTH.to_string();
                // At a shared computer, a browser would offer the last person's reply.
                let attributes = [("name", name), ("maxlength", &most), ("autocomplete", "off")];
                field(&holder, prompt, "input", &attributes).set_class_name("line");
            }
        }
        Field::Other(holder)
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
        let distance = NumberField::new(&main, name, view.text.get(name), Some([10.0, 500.0]));
        let asked_cm = self.journal.run().part().stimulus.viewing_distance_cm;
        distance.input.set_value(&decimal(asked_cm));
        view.button(&view.proceed(&main), "link", "skip", "calibrate.skip");
        while self.choice().await? == CONTINUE {
            if let Some(Number { value: distance_cm, .. }) = distance.read(view) {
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

/// Where a question is answered.
enum Field {
    Number(NumberField),
    /// The element that holds any other control.
    Other(Element),
}

impl Field {
    /// The reply, which may be empty, or nothing if the participant has been asked to correct it.
    fn reply(&self, view: &View) -> Option<String> {
        match self {
            Self::Number(number) if number.input.value().trim_ascii().is_empty() => Some("".into()),
            Self::Number(number) => Some(number.read(view)?.plain),
            Self::Other(holder) => {
                let found = holder.query_selector("select,input:checked,input:not([type=radio])");
                let control = found.ok().flatten().map(JsCast::unchecked_into::<HtmlInputElement>);
                Some(control.map(|control| control.value()).unwrap_or_default())
            }
        }
    }
}

/// A line of text for a number. A browser's own field for numbers drops a comma, so 7,5 becomes 75.
struct NumberField {
    input: HtmlInputElement,
    range: Option<[f64; 2]>,
    problem: Element,
}

impl NumberField {
    fn new(parent: &Element, name: &str, label: &str, range: Option<[f64; 2]>) -> Self {
        // An iPhone's keypad for decimals has no minus.
        let keypad = if range.is_some_and(|[least, _]| least >= 0.0) { "decimal" } else { "text" };
        let attributes = [
            ("name", name),
            ("inputmode", keypad),
            ("autocomplete", "off"),
            ("dir", "ltr"),
            ("maxlength", "20"),
        ];
        let input = field(parent, label, "input", &attributes);
        Self { input, range, problem: view::alert(parent) }
    }

    /// The number, or else nothing and a request to type it again.
    fn read(&self, view: &View) -> Option<Number> {
        let number = Number::read(&self.input.value(), self.range);
        self.problem.set_text_content(None);
        if let Err(error) = number {
            let [least, most] = self.range.unwrap_or_default().map(|limit| view.number(limit));
            let request = view.text.fill(error.into(), &[("least", &least), ("most", &most)]);
            self.problem.set_text_content(Some(&request));
            view::focus(&self.input);
        }
        number.ok()
    }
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
