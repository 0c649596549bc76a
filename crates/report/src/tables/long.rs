//! `long.csv`: the table that most statistics programs want.

use cohort::{Assessment, Cohort, Column, Observer, SessionName, Shared};
use experiment::{Cell, TableWriter};
use fit::{Estimate, Fit};

use super::{EMPTY, IDENTITY, end, flags, optional, title};

/// The columns that follow the observer's identity.
const DESIGN: [&str; 3] = ["condition", "part", "session"];
/// Of our own files' many columns, the table has these, and any that a model names.
const USUAL: [&str; 5] = ["part_order", "order", "age", "handedness", "reading_direction"];

/// One observer in one session.
struct Row<'a> {
    observer: &'a Observer,
    session: Option<&'a Assessment>,
    /// The fit with the analysis's headline, unless its numbers mean nothing.
    estimate: Option<Estimate<'a>>,
}

type Read = for<'a> fn(&Row<'a>) -> Cell<'a>;

const MEASURES: [(&str, Read); 14] = [
    ("trials", |row| optional(row.fit().map(|fit| fit.trials))),
    ("method", |row| row.fit().map_or(EMPTY, |fit| Cell::Text(fit.method.name()))),
    ("verdict", |row| Cell::Text(row.fit().map_or("not_fitted", |fit| fit.verdict.name()))),
    ("headline_bias_deg", |row| optional(row.estimate.map(|of| of.headline.bias_deg))),
    ("headline_bias_from_deg", |row| {
        optional(row.estimate.and_then(|of| end(of.headline.interval_deg, 0)))
    }),
    ("headline_bias_to_deg", |row| {
        optional(row.estimate.and_then(|of| end(of.headline.interval_deg, 1)))
    }),
    ("mean_vector_length", |row| optional(row.estimate.map(|of| of.mean_vector_length))),
    ("concavity", |row| optional(row.estimate.map(|of| of.concavity))),
    ("lapse", |row| optional(row.estimate.and(row.fit()).and_then(|fit| fit.lapse))),
    ("median_rt_ms", |row| optional(row.session.and_then(|own| own.measures.median_rt_ms))),
    ("catch_trials", |row| optional(row.session.map(|own| own.measures.catch_trials.answered))),
    ("failed_catch_trials", |row| {
        optional(row.session.map(|own| own.measures.catch_trials.failed))
    }),
    ("flags", |row| flags(row.observer)),
    ("weight", |row| optional(row.estimate.and(row.fit()).and_then(|fit| fit.weight))),
];

impl<'a> Row<'a> {
    fn of(cohort: &Cohort, observer: &'a Observer, place: usize) -> Self {
        let is_only = observer.about.sessions.len() == 1;
        let session =
            if is_only { Some(&observer.assessment) } else { observer.sessions.get(place) };
        let estimate =
            session.and_then(|own| own.estimate()).map(|fit| Estimate::by(cohort.method(), fit));
        Self { observer, session: session.map(|own| &**own), estimate }
    }

    fn fit(&self) -> Option<&'a Fit> {
        self.session?.fit.as_ref().ok()
    }
}

/// The factors and covariates that anybody has a value of.
fn variables(cohort: &Cohort) -> Vec<&Column> {
    let is_modelled = |column: &Column| {
        cohort
            .fitted_models()
            .flat_map(|model| &model.predictors)
            .any(|own| own.column.name == column.name)
    };
    let is_wanted = |column: &&Column| {
        let is_ours = column.declared().is_some() || column.is_recorded;
        let is_given = cohort.observers.iter().any(|one| one.facts.get(&column.name).is_some());
        is_given
            && !DESIGN.contains(&&*column.name)
            && column.name != "study"
            && (!is_ours
                || column.is_of_design
                || USUAL.contains(&&*column.name)
                || is_modelled(column))
    };
    let mut columns = Vec::from_iter(cohort.columns.iter().filter(is_wanted));
    columns.sort_by_key(|column| (!column.is_of_design, &column.name));
    columns
}

/// One row for each person, condition, part and session.
pub fn long_csv(cohort: &Shared) -> String {
    let variables = variables(cohort);
    let (identity, measures) = (IDENTITY.map(|column| column.0), MEASURES.map(|column| column.0));
    let titles =
        variables.iter().map(|column| title(&column.name, identity.into_iter().chain(measures)));
    let titles = Vec::from_iter(titles);
    let header = identity.into_iter().chain(DESIGN).chain(titles.iter().map(String::as_str));
    let mut table = TableWriter::new(header.chain(measures));
    for observer in &cohort.observers {
        for (place, SessionName { shared, .. }) in observer.about.sessions.iter().enumerate() {
            let row = Row::of(cohort, observer, place);
            let identity = IDENTITY.iter().map(|(_, read)| read(cohort, observer));
            let design = observer.treatment().into_iter().chain([&**shared]);
            let facts = variables
                .iter()
                .map(|column| observer.facts.get(&column.name).map_or("", |own| own.as_str()));
            let values = design.chain(facts).map(Cell::typed);
            table.row(identity.chain(values).chain(MEASURES.iter().map(|(_, read)| read(&row))));
        }
    }
    table.finish()
}
