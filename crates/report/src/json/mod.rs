//! What `lightprior fit --json` prints.

mod models;
mod observers;

use std::collections::BTreeMap;

use cohort::models::Reliability;
use cohort::{Cell, Cohort, SOFTWARE, TableSummary};
use fit::{FORMAT_VERSION, FitSettings, Group, Kind, Population};
use import::Mapping;
use serde::Serialize;
use serde_json::{Value, json};

use crate::account::Account;
use observers::Observer;

#[derive(Serialize)]
struct Document<'a> {
    format_version: u32,
    software: &'static str,
    simulated: bool,
    settings: FitSettings,
    #[serde(skip_serializing_if = "Option::is_none")]
    mapping: Option<&'a Mapping>,
    headline: &'a str,
    observers: Vec<Observer<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a Group>,
    #[serde(skip_serializing_if = "Option::is_none")]
    population: Option<Value>,
    populations: Vec<Value>,
    models: Vec<Value>,
    reliability: Vec<Reliability>,
    exclusions: Vec<Value>,
    notices: &'a [String],
    files: Vec<Value>,
}

/// The whole analysis as JSON, on one line.
pub fn fit_json(cohort: &Cohort) -> String {
    let (cells, account) = (cohort.cells(), Account::of(cohort));
    let only = cells.first().filter(|_| cells.len() == 1 && cohort.observers.len() > 1);
    let populations =
        cells.iter().filter_map(|cell| Some(([cell.condition, cell.part], population(cell)?)));
    let populations = BTreeMap::from_iter(populations);
    let exclusions =
        cohort.excluded().map(|(one, why)| json!({"id": one.id, "reason": why.to_string()}));
    let document = Document {
        format_version: FORMAT_VERSION,
        software: SOFTWARE,
        simulated: cohort.is_simulated(),
        settings: cohort.choices.settings,
        mapping: cohort.choices.mappings.first(),
        headline: account.headline(),
        observers: (cohort.observers.iter())
            .map(|one| Observer::of(cohort, one, populations.get(&one.treatment()).copied()))
            .collect(),
        group: only.and_then(|cell| cell.group.as_ref()),
        population: only.and_then(population_json),
        populations: cells.iter().filter_map(placed_population).collect(),
        models: cohort.fitted_models().map(|model| models::json(cohort, model)).collect(),
        reliability: cohort.reliability(),
        exclusions: exclusions.collect(),
        notices: &cohort.notices,
        files: cohort.tables.iter().map(table).collect(),
    };
    serde_json::to_string(&document).expect("every key is text") + "\n"
}

fn population<'a>(cell: &'a Cell) -> Option<&'a Population> {
    cell.group.as_ref()?.population.as_ref()
}

fn population_json(cell: &Cell) -> Option<Value> {
    let population = population(cell)?;
    let named = |kind: Kind| {
        let own = cell
            .people
            .iter()
            .filter(|one| one.evidence.is_some_and(|own| population.kind(&own) == kind));
        let mut people = Vec::from_iter(own.map(|one| (one.observer.participant, one.name)));
        people.sort_unstable();
        let people = Vec::from_iter(people.into_iter().map(|(_, name)| name));
        (!people.is_empty()).then(|| json!({"kind": kind, "people": people}))
    };
    let mut json = json!(population);
    json["unusual"] = [Kind::NoDirection, Kind::Opposite, Kind::Elsewhere]
        .into_iter()
        .filter_map(named)
        .collect();
    Some(json)
}

fn placed_population(cell: &Cell) -> Option<Value> {
    let mut json = population_json(cell)?;
    (json["part"], json["condition"]) = (cell.part.into(), cell.condition.into());
    Some(json)
}

fn table(table: &TableSummary) -> Value {
    let left_out =
        BTreeMap::from_iter(table.left_out.iter().map(|(reason, rows)| (reason.to_string(), rows)));
    let mut json =
        json!({"name": table.name, "rows": table.rows(), "used": table.used, "left_out": left_out});
    if let Some(error) = &table.error {
        json["error"] = error.to_string().into();
    }
    json
}
