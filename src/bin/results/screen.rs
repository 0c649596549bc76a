//! The result: the picture and one sentence, with the choice of method and the downloads.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use experiment::{OwnAnswers, Words, trial_file};
use fit::{Agreement, Fit, Method};
use plot::{COLUMN, PriorPlot};
use wasm_bindgen::prelude::*;
use web::dom;
use web::figure::{self, Canvas};
use web_sys::Element;

use crate::wording::Wording;
use crate::{analysis, details, weight};

/// Which fit is shown. With both, the paper's prior is drawn over the robust one.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Robust,
    Paper,
    Both,
}

/// The result of one part.
pub struct Screen {
    answers: OwnAnswers,
    wording: Wording,
    robust: Fit,
    paper: OnceCell<Fit>,
    sessions: Option<Agreement>,
    shown: Cell<Shown>,
    canvas: Canvas,
    key: Element,
    verdict: Element,
    caveats: Element,
    numbers: Element,
    /// Room for what a class adds.
    pub aside: Element,
}

/// Draws each part's default fit, with only the first in view, and resolves to the first. The
/// paper's method and the model checks follow.
pub async fn show(
    parent: &Element,
    parts: Vec<OwnAnswers>,
    study: &Words,
) -> Result<Rc<Screen>, JsError> {
    let mut fitted = Vec::new();
    for answers in parts {
        let robust = analysis::fit(analysis::tally(&answers), Method::Robust).await?;
        fitted.push((analysis::sessions(&answers).await, robust, answers));
    }
    parent.set_text_content(None);
    let choice = dom::append(parent, "div", "", "");
    let (mut screens, mut sections) = (Vec::new(), Vec::new());
    // The experimenter's names for conditions and parts would give the design away.
    let numbers: Vec<String> = (1..=fitted.len()).map(|number| number.to_string()).collect();
    for (number, (sessions, robust, answers)) in numbers.iter().zip(fitted) {
        let section = dom::append(parent, "div", "", "");
        let screen = Screen::new(&section, study, answers, robust, sessions);
        screen.offer_downloads(&section, (numbers.len() > 1).then_some(number));
        screens.push(screen);
        sections.push(section);
    }
    if screens.len() > 1 {
        let caption = |number: &str| study.text.fill("result.part_number", &[("part", number)]);
        let names = numbers.iter().map(|number| (number.clone(), caption(number)));
        let reveal = move |chosen| {
            for (index, section) in sections.iter().enumerate() {
                section.toggle_attribute_with_force("hidden", index != chosen).ok();
            }
        };
        reveal(0);
        radios(&choice, "part", study.text.get("result.part"), names.collect(), reveal);
    }
    screens.into_iter().next().ok_or(JsError::new("there are no answers"))
}

impl Screen {
    fn new(
        parent: &Element,
        study: &Words,
        answers: OwnAnswers,
        robust: Fit,
        sessions: Option<Agreement>,
    ) -> Rc<Self> {
        let (wording, text) = (Wording::new(study, &answers), &study.text);
        let picture = dom::append(parent, "figure", "", "");
        let canvas = figure::show(&picture, PriorPlot::default());
        let verdict = dom::append(parent, "p", "verdict", "");
        dom::set(&verdict, "aria-live", "polite");
        let caveats = dom::append(parent, "p", "quiet", "");
        dom::append(parent, "p", "", &wording.personal("meaning", &[]));
        let key = dom::append(parent, "p", "quiet", "");
        weight::show(parent, &wording, &robust);
        let aside = dom::append(parent, "div", "", "");
        let more = dom::append(parent, "details", "", "");
        dom::append(&more, "summary", "", text.get("result.details"));
        // A form keeps each part's radio buttons apart.
        let methods = dom::append(&more, "form", "", "");
        let numbers = dom::append(&more, "table", "", "");
        dom::append(&more, "p", "quiet", text.get("stats.note"));
        let (checks, validation) =
            (dom::append(&more, "p", "", ""), dom::append(&more, "div", "", ""));

        let (paper, shown) = (OnceCell::new(), Cell::new(Shown::Robust));
        let screen = Rc::new(Self {
            answers,
            wording,
            robust,
            paper,
            sessions,
            shown,
            canvas,
            key,
            verdict,
            caveats,
            numbers,
            aside,
        });
        screen.draw();
        if screen.robust.verdict.has_estimate() {
            wasm_bindgen_futures::spawn_local(
                Rc::clone(&screen).go_deeper([methods, validation, checks]),
            );
        }
        screen
    }

    async fn go_deeper(self: Rc<Self>, [methods, validation, checks]: [Element; 3]) {
        let tally = analysis::tally(&self.answers);
        if let Ok(paper) = analysis::fit(tally.clone(), Method::Paper).await {
            details::cross_validation(&validation, &self.wording, self.paper.get_or_init(|| paper));
            self.offer_methods(&methods);
        }
        details::checks(&checks, &self.wording, tally).await;
    }

    /// The fit by the default method.
    pub fn fit(&self) -> &Fit {
        &self.robust
    }

    /// The fits that are shown and saved. The sentence speaks of the first.
    fn fits(&self) -> Vec<&Fit> {
        match (self.shown.get(), self.paper.get()) {
            (Shown::Paper, Some(paper)) => vec![paper],
            (Shown::Both, Some(paper)) => vec![&self.robust, paper],
            _ => vec![&self.robust],
        }
    }

    fn plot(&self) -> PriorPlot {
        let fits = self.fits();
        let overlay =
            fits.get(1).map(|paper| (self.wording.caption("stats.paper"), paper.prior.clone()));
        PriorPlot { overlay, ..self.wording.plot(fits[0]) }
    }

    fn draw(&self) {
        let (fits, plot) = (self.fits(), self.plot());
        let fit = fits[0];
        self.key.set_text_content(Some(&self.wording.key(&plot)));
        self.canvas.set(plot);
        self.verdict.set_text_content(Some(&self.wording.verdict(fit)));
        self.caveats.set_text_content(Some(&self.wording.caveats(fit)));
        dom::set(&self.verdict, "data-verdict", fit.verdict.name());
        let biases = [
            ("data-bias-deg", fit.headline().bias_deg),
            ("data-boundary-bias-deg", fit.boundary_bias_deg),
        ];
        for (attribute, degrees) in biases {
            let value = fit.verdict.has_estimate().then(|| degrees.to_string());
            dom::set(&self.verdict, attribute, &value.unwrap_or_default());
        }
        details::numbers(&self.numbers, &self.wording, &fits, self.sessions);
    }

    fn offer_methods(self: &Rc<Self>, parent: &Element) {
        let text = &self.wording.text;
        let methods = [(Shown::Robust, "robust"), (Shown::Paper, "paper"), (Shown::Both, "both")];
        let options =
            methods.map(|(_, name)| (name.into(), text.get(&format!("stats.{name}")).into()));
        let screen = Rc::clone(self);
        radios(parent, "method", text.get("stats.method"), options.into(), move |chosen| {
            screen.shown.set(methods[chosen].0);
            screen.draw();
        });
    }

    fn offer_downloads(self: &Rc<Self>, parent: &Element, part_number: Option<&str>) {
        type Save = fn(&Screen, &str);
        let downloads: [(&str, &str, Save); 3] = [
            ("fit", "json", |screen, name| {
                let json = analysis::json(&screen.answers, &screen.fits(), screen.sessions);
                dom::download(name, "application/json", json.as_bytes());
            }),
            ("svg", "svg", |screen, name| figure::download_svg(name, &screen.plot(), COLUMN)),
            ("png", "png", |screen, name| figure::download_png(name, &screen.plot(), COLUMN)),
        ];
        let mut names = vec![&*self.answers.study, &self.answers.participant];
        names.extend(part_number.into_iter().chain(["prior"]));
        let stem = trial_file::file_stem(&names);
        let row = dom::append(parent, "div", "actions", "");
        for (kind, extension, save) in downloads {
            let button =
                dom::append(&row, "button", "", self.wording.text.get(&format!("download.{kind}")));
            dom::set(&button, "data-action", &format!("download-{kind}"));
            let (screen, name) = (Rc::clone(self), format!("{stem}.{extension}"));
            dom::listen(&button, "click", move |_| save(&screen, &name));
        }
    }
}

/// Appends radio buttons from their values and captions, with the first one chosen.
fn radios(
    parent: &Element,
    name: &str,
    legend: &str,
    options: Vec<(String, String)>,
    choose: impl Fn(usize) + 'static,
) {
    let (group, choose) = (dom::append(parent, "fieldset", "", ""), Rc::new(choose));
    dom::append(&group, "legend", "", legend);
    for (index, (value, caption)) in options.iter().enumerate() {
        let label = dom::append(&group, "label", "", "");
        let radio = dom::append(&label, "input", "", "");
        dom::append(&label, "span", "", caption);
        for (attribute, value) in [("type", "radio"), ("name", name), ("value", value)] {
            dom::set(&radio, attribute, value);
        }
        radio.toggle_attribute_with_force("checked", index == 0).ok();
        let choose = Rc::clone(&choose);
        dom::listen(&radio, "change", move |_| choose(index));
    }
}
