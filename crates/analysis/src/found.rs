//! What the user's files hold together: which tables are read, and which analysis is followed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::cohort::{Analysis, NUMBERED};
use crate::contents::{Contents, split};
use crate::export::Document;
use crate::import::cell::same_name;
use crate::import::{self, Imported, Table, UsedRows, VARIES};

/// What some files hold together.
#[derive(Debug, Default)]
pub struct Found {
    /// The tables to join.
    pub tables: Vec<Table>,
    /// What was passed over, a sentence each.
    pub notices: Vec<String>,
    /// The analysis of the dataset among them, with its path.
    pub of_dataset: Option<(String, Analysis)>,
    /// The last analysis that is no part of an export, with its path.
    pub loose: Option<(String, Analysis)>,
    /// The study file, if they hold just one.
    pub study: Option<serde_json::Value>,
}

impl Found {
    /// Sorts out `contents`.
    ///
    /// An export's dataset holds the same people under other names, and perhaps some who have since
    /// withdrawn. So it is passed over if it lies in a folder with other answers, or repeats them.
    pub fn among<'a>(contents: impl IntoIterator<Item = &'a Contents> + Clone) -> Self {
        let mut found = Self::default();
        let mut datasets = Vec::<(&str, Vec<Table>)>::new();
        let mut places = BTreeMap::new();
        for table in contents.clone().into_iter().flat_map(|contents| &contents.tables) {
            let Some(folder) = dataset_of(&table.summary.name) else {
                found.tables.push(table.clone());
                continue;
            };
            let place = *places.entry(folder).or_insert(datasets.len());
            datasets.resize_with(places.len(), || (folder, Vec::new()));
            datasets[place].1.push(table.clone());
        }
        let roots = Vec::from_iter(datasets.iter().map(|(folder, _)| export_of(folder)));
        let is_exported = |path: &str| {
            let is_result = |rest: &str| {
                ["figures/", "README.txt"].iter().any(|start| rest.starts_with(start))
                    || rest.starts_with("mapping")
                    || rest.parse::<Document>().is_ok()
            };
            places.keys().any(|folder| !folder.is_empty() && path.starts_with(folder))
                || roots.iter().any(|root| path.strip_prefix(root).is_some_and(is_result))
        };
        // An export's other tables are results, and need no mapping.
        found.tables.retain(|Table { summary, .. }| {
            !is_exported(&summary.name)
                || summary.error.as_ref().is_none_or(|e| !e.problem.is_unrelated())
        });

        let analyses = Vec::from_iter(contents.clone().into_iter().flat_map(|all| &all.analyses));
        let analysis_in =
            |folder| analyses.iter().copied().find(|(path, _)| split(path).0 == folder).cloned();
        let is_loose =
            |path| !places.contains_key(split(path).0) && !roots.contains(&split(path).0);
        found.loose = analyses.iter().copied().rfind(|(path, _)| is_loose(path)).cloned();
        let with_answers = found.tables.iter().filter(|table| !table.sessions.is_empty());
        let tops: HashSet<String> =
            with_answers.filter_map(|t| Some(top(&t.summary.name)?.into())).collect();
        let mut read = 0;
        for (folder, mut tables) in datasets {
            let is_inside = top(folder).is_some_and(|top| tops.contains(top));
            if is_inside || repeats(&tables, &found.tables) {
                let name =
                    Some(export_of(folder).trim_end_matches('/')).filter(|name| !name.is_empty());
                found.notices.push(format!(
                    "{} is an earlier export, and was not read, since the other files hold the answers. To read it, give it by itself.",
                    name.unwrap_or("The dataset")
                ));
                found.loose = found.loose.or(analysis_in(export_of(folder))
                    .filter(|_| !is_inside && export_of(folder) != folder));
                continue;
            }
            read += 1;
            match read {
                1 => found.of_dataset = analysis_in(folder),
                _ => set_apart(&mut tables, read),
            }
            found.tables.extend(tables);
        }
        let studies = Vec::from_iter(contents.into_iter().flat_map(|contents| &contents.studies));
        if studies.iter().all(|&study| study == studies[0]) {
            found.study = studies.first().copied().cloned();
        } else {
            found
                .notices
                .push("The study files differ, so the analysis keeps none of them.".into());
        }
        found
    }

    /// The analysis to follow: the one that the user `named`, or else the dataset's. Whoever was
    /// erased from the one that it `replaces` stays erased.
    pub fn follow(&self, named: Option<Analysis>, replaces: &Analysis) -> Analysis {
        let own = || Some(self.of_dataset.clone()?.1);
        let mut analysis = named.map(|named| self.adapt(named)).or_else(own).unwrap_or_default();
        analysis.erased.extend(replaces.erased.iter().cloned());
        analysis
    }

    /// Where dropping an analysis is the way to name it: the one to [follow](Self::follow) in place
    /// of `current`, with its path, unless the files already brought it `before`.
    pub fn brought_since(&self, before: &Self, current: &Analysis) -> Option<(String, Analysis)> {
        let brought = |found: &Self| {
            let (path, analysis) = found.loose.as_ref().or(found.of_dataset.as_ref())?.clone();
            Some((path, found.follow(Some(analysis), current)))
        };
        brought(self).filter(|now| brought(before).as_ref() != Some(now))
    }

    /// Joins the tables as `analysis` asks, and has it record the study file and each column that
    /// divided the answers, which then goes on doing so without the model that named it.
    pub fn join(self, analysis: &mut Analysis) -> Imported {
        let mut imported = analysis.join(self.tables);
        imported.notices.extend(self.notices);
        for factor in imported.within.iter().filter(|factor| factor.divides) {
            analysis.within.retain(|column| !same_name(column, &factor.column));
            analysis.within.push(factor.column.clone());
        }
        analysis.study = self.study.or(analysis.study.take());
        imported
    }

    /// `given`, for these files. If it names people who are here only by number, the dataset's own
    /// exclusions and table of people stand for its.
    fn adapt(&self, mut given: Analysis) -> Analysis {
        let Some((_, own)) = &self.of_dataset else { return given };
        let sessions = self.tables.iter().flat_map(|table| &table.sessions);
        let here: HashSet<&str> = sessions.map(|rows| &*rows.key.participant).collect();
        if given.exclusions.iter().any(|exclusion| !here.contains(&*exclusion.participant)) {
            given.exclusions.retain(|exclusion| here.contains(&*exclusion.participant));
            own.exclusions.iter().for_each(|exclusion| given.exclusions.add(exclusion.clone()));
        }
        if given.people.as_ref().is_some_and(|people| people.join(here.iter().copied()).is_empty())
        {
            given.people = own.people.clone().or(given.people);
        }
        given
    }
}

/// The folder or archive that was given, if `path` lies in one.
fn top(path: &str) -> Option<&str> {
    Some(path.split_once('/')?.0)
}

/// The dataset's folder, if `path` is named as our data files are.
fn dataset_of(path: &str) -> Option<&str> {
    let (folder, file) = split(path);
    let (subject, part) =
        file.strip_prefix("subject-")?.strip_suffix("_data.csv")?.split_once("_part-")?;
    let numbered = subject.len() >= 4 && [subject, part].iter().all(|n| n.parse::<u32>().is_ok());
    numbered.then(|| parent(folder, "data/"))
}

fn export_of(dataset: &str) -> &str {
    parent(dataset, "dataset/")
}

/// The folder above `folder` if its name is `name`, and otherwise itself.
fn parent<'a>(folder: &'a str, name: &str) -> &'a str {
    folder.strip_suffix(name).filter(|above| split(above).1.is_empty()).unwrap_or(folder)
}

/// Whether most of the data files of `dataset`, or of those that `others` would make, are in both.
fn repeats(dataset: &[Table], others: &[Table]) -> bool {
    if others.iter().all(|table| table.sessions.is_empty()) {
        return false;
    }
    // The export may have divided the answers by any column that has one value in each of its files.
    let facts = dataset.iter().flat_map(|table| &table.sessions).flat_map(|rows| &rows.facts);
    let mut columns = BTreeSet::from_iter(facts.clone().map(|(column, _)| column));
    facts.filter(|(_, value)| *value == VARIES).for_each(|(column, _)| _ = columns.remove(column));
    let columns = Vec::from_iter(columns.into_iter().cloned());
    let files = |tables: &[Table]| -> HashSet<u64> {
        let observers = import::join(tables, &columns).observers;
        let sessions = observers.iter().flat_map(|observer| &observer.sessions);
        sessions.flat_map(|session| &session.tables).map(fingerprint).collect()
    };
    let (these, those) = (files(dataset), files(others));
    2 * these.intersection(&those).count() > these.len().min(those.len())
}

fn fingerprint(rows: &UsedRows) -> u64 {
    let mut hasher = DefaultHasher::new();
    for trial in rows.trials.iter() {
        (trial.angle().degrees().to_bits(), trial.response().name()).hash(&mut hasher);
    }
    rows.counts.iter().for_each(|(_, count)| (count.convex, count.trials).hash(&mut hasher));
    hasher.finish()
}

/// Every dataset numbers its people from 1, and they are not the same people.
fn set_apart(tables: &mut [Table], dataset: usize) {
    for rows in tables.iter_mut().flat_map(|table| &mut table.sessions) {
        if rows.key.participant.starts_with(NUMBERED) {
            rows.key.participant += &format!(" of dataset {dataset}");
        }
    }
}
