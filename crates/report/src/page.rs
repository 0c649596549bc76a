//! The report: one HTML page that needs no other file, script or host.

use cohort::{Cohort, Flag, SOFTWARE, Shared};
use fit::FORMAT_VERSION;
use fit::numbers::count;
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use plot::{COLUMN, Figure, Print, Width};

use crate::account::{Account, Section, Sheet};
use crate::figures::{self, Illustration, PLOTTED};
use crate::methods::{methods, references};
use crate::words::{self, PROPOSED, WITHOUT_STUDY};

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// The width of the figure that answers a question, in CSS pixels.
const LARGE: f64 = 640.0;
/// A longer headline is set in smaller type.
const SHORT_HEADLINE: usize = 160;

/// The finding and its figure, then the results in full, the methods, and everybody's numbers.
pub fn report_html(cohort: &Shared) -> String {
    let (title, account) = (words::title(cohort), Account::of(cohort));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="generator" content={ (SOFTWARE) ", report format " (FORMAT_VERSION) };
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    h1 { (title) }
                    p.lead.long[account.headline().len() > SHORT_HEADLINE] { (account.headline()) }
                    (main_figure(cohort, &account.sections[0]))
                    (results(cohort, &account))
                    (method(cohort, &account))
                    (participants(cohort))
                }
                footer { "Made by " (SOFTWARE) ". In the text and tables, positive biases are left of straight above. Each figure states its own sign." }
            }
        }
    };
    page.into_string() + "\n"
}

fn results(cohort: &Cohort, account: &Account) -> Markup {
    let sections = Vec::from_iter(account.sections.iter().chain(&account.reliability));
    html! {
        section {
            h2 { "Results" }
            @for (place, section) in sections.iter().enumerate() {
                @if sections.len() > 1 { h3 { (section.title) } }
                p { @if section.sentences.is_empty() { (section.headline) } @else { (section.sentences.join(" ")) } }
                @for caution in &section.cautions { p { strong { (caution) } } }
                @if place > 0 { (main_figure(cohort, section)) }
                (further(cohort, section))
            }
            @if !account.plan.is_empty() { h3 { "Preregistration" } p { (account.plan.join(" ")) } }
        }
    }
}

fn main_figure(cohort: &Cohort, section: &Section) -> Markup {
    html! { @if let Some(&first) = section.figures.first() { (illustration(cohort, first, LARGE)) } }
}

/// What lies one step further in: a section's formula, its tables and its other figures.
fn further(cohort: &Cohort, section: &Section) -> Markup {
    let others = section.figures.get(1..).unwrap_or_default();
    html! {
        @if !others.is_empty() || !section.sheets.is_empty() {
            details {
                summary { @if section.sheets.is_empty() { "More figures" } @else if others.is_empty() { "Tables" } @else { "Tables and more figures" } }
                @if let Some(place) = section.model {
                    p.notes {
                        "Model: " code { (cohort.models()[place].formula) }
                        @if cohort.choices.models.is_none() { ". " (PROPOSED) }
                    }
                }
                @for sheet in &section.sheets { (sheet) }
                .pair { @for &other in others { (illustration(cohort, other, COLUMN)) } }
            }
        }
    }
}

fn method(cohort: &Shared, account: &Account) -> Markup {
    let (methods, results) = (methods(cohort), account.paragraphs());
    let texts = methods.iter().map(|paragraph| &paragraph.text).chain(&results);
    html! {
        section {
            h2 { "Methods" }
            @for paragraph in &methods { p { strong { (paragraph.title) ". " } (paragraph.text) } }
            @if words::lacks_study_file(cohort) { p.notes { (WITHOUT_STUDY) } }
            h2 { "References" }
            .notes { (list(references(texts.map(String::as_str)))) }
        }
    }
}

fn participants(cohort: &Cohort) -> Markup {
    let is_raised = |flag: &Flag| cohort.observers.iter().any(|one| one.flags.contains(flag));
    let explain = |flag: Flag| format!("{}: {}", flag.in_words(), flag.description());
    let failures = cohort
        .observers
        .iter()
        .filter_map(|one| Some(format!("{}: {}", one.id, one.assessment.fit.as_ref().err()?)));
    let meanings = "Strength is the length of the prior’s mean vector. Concavity is the prior probability of a concave shape.";
    let notes = [meanings.into()]
        .into_iter()
        .chain(Flag::ALL.into_iter().filter(is_raised).map(explain))
        .chain(failures);
    let read = cohort.tables.iter().filter(|table| table.error.is_none());
    let (rows, used) =
        cohort.tables.iter().fold((0, 0), |sum, own| (sum.0 + own.rows(), sum.1 + own.used));
    let unread = cohort.tables.len() - read.clone().count();
    html! {
        section {
            h2 { "Data" }
            p {
                (used) " of " (count(rows, "row")) " in " (count(read.count() as u64, "table")) " were used. "
                @if unread > 0 { (count(unread as u64, "more table")) " could not be read. " }
                (words::checks(cohort))
            }
            details {
                summary { "Each participant" }
                @if let Some(sheet) = Sheet::of_fits(cohort) { .fits { (table(&sheet)) } }
                .notes { (list(notes)) }
                @if cohort.choices.figures.of_participants { (priors(cohort)) }
            }
        }
    }
}

fn priors(cohort: &Cohort) -> Markup {
    html! {
        p {
            "All plots share one scale. " (words::UNKNOWABLE)
            @if cohort.included().count() > PLOTTED { " Only the first " (PLOTTED) " fits are drawn." }
        }
        @for grid in figures::grids(cohort) { (figure(&figures::page(cohort, grid.graduated(cohort.choices.figures.left)))) }
    }
}

fn illustration(cohort: &Cohort, illustration: Illustration, width: f64) -> Markup {
    figure(&Print::new(&illustration.draw(cohort) as &dyn Figure, Width::Pixels(width)))
}

fn figure(print: &Print) -> Markup {
    html! { figure { (PreEscaped(print.svg())) @if !print.caption().is_empty() { figcaption { (print.caption()) } } } }
}

impl Render for Sheet {
    fn render(&self) -> Markup {
        html! { .sheet { h4 { (self.title) } (table(self)) } }
    }
}

fn list(items: impl IntoIterator<Item = impl Render>) -> Markup {
    html! { ul { @for item in items { li { (item) } } } }
}

/// A table that scrolls sideways by itself on a narrow screen.
fn table(Sheet { title, heads, rows }: &Sheet) -> Markup {
    html! {
        .scroll role="region" aria-label=(title) tabindex="0" {
            table {
                thead { tr { @for head in heads { th scope="col" { (head) } } } }
                tbody { @for cells in rows { tr { @for cell in cells { td { (cell) } } } } }
            }
        }
    }
}
