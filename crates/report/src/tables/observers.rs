//! The private tables: each observer, each prior, and what became of each file's rows.

use std::collections::BTreeSet;

use cohort::{Cohort, Shared, TableSummary};
use experiment::{Cell, TableWriter};
use fit::FORMAT_VERSION;

use super::{EMPTY, IDENTITY, Read, end, flags, number, optional, title};

/// The cell that `$read` takes from an observer's estimate, which is empty if there is none.
macro_rules! fitted {
    ($fit:ident => $read:expr) => {
        |_, observer| observer.estimate().and_then(|$fit| Option::from($read)).map_or(EMPTY, number)
    };
}

/// The key to the figures, the report and the dataset.
const SHARED_ID: &str = "shared_id";

/// The columns of `observers.csv` that follow the observer's identity, and how each is filled.
const OBSERVER_COLUMNS: [(&str, Read); 46] = [
    ("trials", |_, observer| number(observer.assessment.measures.answers.trials.into())),
    ("method", |cohort, _| Cell::Text(cohort.method().name())),
    ("sigma_db", |cohort, _| number(cohort.choices.settings.sigma().0)),
    ("verdict", |_, one| {
        Cell::Text(one.assessment.fit.as_ref().map_or("not_fitted", |fit| fit.verdict.name()))
    }),
    ("bias_deg", fitted!(fit => fit.bias_deg)),
    ("bias_from_deg", fitted!(fit => end(fit.bias_interval_deg, 0))),
    ("bias_to_deg", fitted!(fit => end(fit.bias_interval_deg, 1))),
    ("boundary_bias_deg", fitted!(fit => fit.boundary_bias_deg)),
    ("boundary_bias_from_deg", fitted!(fit => end(fit.boundary_bias_interval_deg, 0))),
    ("boundary_bias_to_deg", fitted!(fit => end(fit.boundary_bias_interval_deg, 1))),
    ("mean_vector_length", fitted!(fit => fit.mean_vector_length)),
    ("mean_vector_length_from", fitted!(fit => end(fit.mean_vector_length_interval, 0))),
    ("mean_vector_length_to", fitted!(fit => end(fit.mean_vector_length_interval, 1))),
    ("concavity", fitted!(fit => fit.concavity)),
    ("concavity_from", fitted!(fit => end(fit.concavity_interval, 0))),
    ("concavity_to", fitted!(fit => end(fit.concavity_interval, 1))),
    ("lapse", fitted!(fit => fit.lapse)),
    ("lapse_from", fitted!(fit => end(fit.lapse_interval, 0))),
    ("lapse_to", fitted!(fit => end(fit.lapse_interval, 1))),
    ("entropy_bits", fitted!(fit => fit.entropy_bits)),
    ("lambda", fitted!(fit => fit.lambda)),
    ("objective", fitted!(fit => fit.objective)),
    ("goodness_of_fit_p", |_, one| {
        optional(one.assessment.checks().map(|c| c.goodness_of_fit.p_value))
    }),
    ("symmetry_p", |_, one| {
        optional(one.assessment.checks().and_then(|c| Some(c.symmetry?.p_value)))
    }),
    ("session_change_deg", |_, one| {
        optional(one.agreement().map(|a| a.mean_vector.bias_change_deg))
    }),
    ("session_change_p", |_, one| optional(one.agreement().and_then(|a| a.mean_vector.p_value))),
    ("flags", |_, observer| flags(observer)),
    ("median_rt_ms", |_, observer| optional(observer.assessment.measures.median_rt_ms)),
    ("fast_share", |_, observer| optional(observer.assessment.measures.fast_share)),
    ("longest_streak", |_, observer| optional(observer.assessment.measures.longest_streak)),
    ("interrupted_trials", |_, observer| {
        number(observer.assessment.measures.interrupted_trials.into())
    }),
    ("trials_after_failed_key_check", |_, one| {
        number(one.assessment.measures.trials_after_failed_key_check.into())
    }),
    ("missing_sessions", |_, observer| number(observer.progress.missing_sessions.into())),
    ("error", |_, observer| {
        Cell::Text(observer.assessment.fit.as_ref().err().map_or("", String::as_str))
    }),
    ("headline_bias_deg", fitted!(fit => fit.headline().bias_deg)),
    ("headline_bias_from_deg", fitted!(fit => end(fit.headline().interval_deg, 0))),
    ("headline_bias_to_deg", fitted!(fit => end(fit.headline().interval_deg, 1))),
    ("session_boundary_change_deg", |_, one| {
        optional(one.agreement().map(|a| a.boundary.bias_change_deg))
    }),
    ("session_boundary_change_p", |_, one| {
        optional(one.agreement().and_then(|a| a.boundary.p_value))
    }),
    ("drift_p", |_, observer| optional(observer.assessment.drift().map(|test| test.p_value))),
    ("catch_trials", |_, observer| {
        number(observer.assessment.measures.catch_trials.answered.into())
    }),
    ("failed_catch_trials", |_, observer| {
        number(observer.assessment.measures.catch_trials.failed.into())
    }),
    ("weight", fitted!(fit => fit.weight)),
    ("weight_from", fitted!(fit => fit.weight_interval.and_then(|[from, _]| from))),
    ("weight_to", fitted!(fit => fit.weight_interval.and_then(|[_, to]| to))),
    ("vector_sum_p", |_, one| {
        optional(
            one.estimate().and_then(|fit| Some(fit.scene.as_ref()?.vector_sum.as_ref()?.p_value)),
        )
    }),
];

/// One row for each observer, ending in whatever facts the tables gave and their shared label.
pub fn observers_csv(cohort: &Cohort, shared: &Shared) -> String {
    let columns = || IDENTITY.iter().chain(&OBSERVER_COLUMNS);
    let taken = || columns().map(|column| column.0).chain([SHARED_ID]);
    let facts = cohort.observers.iter().flat_map(|observer| observer.facts.iter());
    let facts =
        BTreeSet::from_iter(facts.map(|(name, _)| name).filter(|&name| name != "simulated"));
    let titles = Vec::from_iter(facts.iter().map(|name| title(name, taken())));
    let header = columns().map(|column| column.0).chain(titles.iter().map(String::as_str));
    let mut table = TableWriter::new(header.chain([SHARED_ID]));
    for (place, observer) in cohort.observers.iter().enumerate() {
        let own = columns().map(|(_, read)| read(cohort, observer));
        let facts = facts.iter().map(|name| observer.facts.get(name));
        let facts = facts.map(|fact| fact.map_or(EMPTY, |fact| Cell::typed(fact.as_str())));
        table.row(own.chain(facts).chain([Cell::Text(&shared.observer(place).id)]));
    }
    table.finish()
}

/// One row for each direction of each observer's prior.
pub fn priors_csv(cohort: &Cohort) -> String {
    let own = ["light_deg", "mass", "mass_from", "mass_to"];
    let mut table = TableWriter::new(IDENTITY.iter().map(|column| column.0).chain(own));
    for observer in &cohort.observers {
        let Some(fit) = observer.estimate() else { continue };
        for (index, (angle, mass)) in fit.prior.points().enumerate() {
            let band = fit.prior_band.as_ref().map(|band| band[index]);
            let values = [Some(angle.degrees()), Some(mass), end(band, 0), end(band, 1)];
            let identity = IDENTITY.iter().map(|(_, read)| read(cohort, observer));
            table.row(identity.chain(values.map(optional)));
        }
    }
    table.finish()
}

/// What became of the rows of each table: one row for those used, and one for each other fate.
pub fn rows_csv(cohort: &Cohort) -> String {
    let mut table = TableWriter::new(["format_version", "file", "fate", "rows", "reason"]);
    for TableSummary { name, used, left_out, error, .. } in &cohort.tables {
        let mut row = |fate, rows: Option<u64>, reason: &str| {
            let (version, rows) = (number(FORMAT_VERSION.into()), rows.map(|rows| rows as f64));
            let [name, fate, reason] = [name.as_str(), fate, reason].map(Cell::Text);
            table.row([version, name, fate, optional(rows), reason]);
        };
        match error {
            Some(error) if error.problem.is_unrelated() => row("skipped", None, &error.to_string()),
            Some(error) => row("failed", None, &error.to_string()),
            None => row("used", Some(*used), ""),
        }
        left_out.iter().for_each(|(reason, rows)| row("left_out", Some(rows), &reason.to_string()));
    }
    table.finish()
}
