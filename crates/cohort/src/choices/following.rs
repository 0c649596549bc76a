//! The choices that come with the files: an analysis, a dataset's own, or a mapping.

use std::collections::{BTreeMap, HashMap};

use import::{Document, DocumentKind, Mapping, Mark, Source};

use super::Choices;
use crate::person::dataset_name;

/// An `analysis.json` among the files.
#[derive(Clone, Debug, PartialEq)]
pub struct Brought {
    /// Its path.
    pub name: String,
    /// What it asks.
    pub choices: Choices,
}

/// The settings that lie among some files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// Each dataset's own analysis.
    pub of_datasets: BTreeMap<Mark, Brought>,
    /// The other analyses, in order of name.
    pub analyses: Vec<Brought>,
    /// The mappings, each once, with their paths.
    pub mappings: Vec<(String, Mapping)>,
    /// What cannot be read, a sentence each.
    pub faults: Vec<String>,
}

impl Found {
    /// Reads the settings in `sources`.
    pub fn among<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        let mut documents = Vec::from_iter(sources.into_iter().flat_map(|own| &own.documents));
        documents.sort_by_key(|document| &document.name);
        let mut found = Self::default();
        for document in documents {
            if let Err(cause) = found.take(document) {
                found.faults.push(format!("{} cannot be read: {cause}.", document.name));
            }
        }
        found
    }

    fn take(&mut self, Document { name, kind, json }: &Document) -> Result<(), String> {
        match kind {
            DocumentKind::Mapping => {
                let mapping = Mapping::from_json(json).map_err(|error| error.to_string())?;
                if self.mappings.iter().all(|(_, known)| *known != mapping) {
                    self.mappings.push((name.clone(), mapping));
                }
            }
            DocumentKind::Analysis => {
                let choices = Choices::from_bytes(json.as_bytes()).map_err(|e| e.to_string())?;
                let (dataset, brought) =
                    (choices.dataset(), Brought { name: name.clone(), choices });
                match dataset {
                    Some(dataset) => _ = self.of_datasets.entry(dataset).or_insert(brought),
                    None => self.analyses.push(brought),
                }
            }
            DocumentKind::Study | DocumentKind::CutOff => {}
        }
        Ok(())
    }

    /// The dataset of each data file that a dataset's analysis lists, by the file's hash.
    pub(crate) fn datasets_of_files(&self) -> HashMap<Mark, Mark> {
        let mut datasets = HashMap::new();
        for (&dataset, own) in &self.of_datasets {
            datasets.extend(own.choices.input_marks().map(|file| (file, dataset)));
        }
        datasets
    }

    /// `choices`, with every erasure in the analyses here. Whichever of those is followed, nobody
    /// whom one of them erased comes back.
    pub fn erasing_from(&self, choices: Choices) -> Choices {
        self.analyses.iter().fold(choices, |choices, own| choices.replacing(&own.choices))
    }

    /// The analysis that repeats the `datasets` that are being read, if they bring any. It is an
    /// error, which is a sentence, if they were analysed in different ways.
    pub fn repeating(&self, datasets: &[Mark]) -> Result<Option<Brought>, String> {
        let own = |id: &Mark| Some((*id, self.of_datasets.get(id)?));
        let all = Vec::from_iter(datasets.iter().filter_map(own));
        let Some(&(_, first)) = all.first() else { return Ok(None) };
        if let Some((_, other)) =
            all.iter().find(|(_, own)| !own.choices.analyses_as(&first.choices))
        {
            return Err(format!("{} and {} ask for different analyses.", first.name, other.name));
        }
        // A dataset's rows say who is excluded. Only one of version 1 has a table of people.
        let mut people = Vec::new();
        for (id, own) in &all {
            people.extend(own.choices.people.iter().cloned().map(|mut table| {
                table.study = Some(dataset_name(*id).into());
                table
            }));
        }
        let share = all.iter().flat_map(|(_, own)| own.choices.share.clone()).collect();
        let is_one_study = all.iter().all(|(_, own)| own.choices.study == first.choices.study);
        let choices = Choices {
            dataset_id: None,
            exclusions: Vec::new(),
            mappings: Vec::new(),
            labels: first.choices.own_labels(),
            people,
            share,
            study: first.choices.study.clone().filter(|_| is_one_study),
            inputs: Vec::new(),
            // Its author's leave to share identifiers does not cover the files beside it.
            keep_identifiers: false,
            ..first.choices.clone()
        };
        Ok(Some(Brought { name: first.name.clone(), choices }))
    }
}

impl Choices {
    /// The dataset whose own analysis this is. One of version 1 had no name, but it listed its data
    /// files, and nothing else, as its inputs.
    fn dataset(&self) -> Option<Mark> {
        let lists_data = self.inputs.iter().all(|input| input.name.starts_with("data/subject-"));
        let is_of_version_1 = self.format_version == 1 && !self.inputs.is_empty() && lists_data;
        self.dataset_id.or_else(|| is_of_version_1.then(|| self.input_marks().sum()))
    }

    fn input_marks(&self) -> impl Iterator<Item = Mark> {
        self.inputs.iter().filter_map(|input| input.sha256.parse().ok())
    }

    /// Whether the two would give the same numbers for the same answers.
    fn analyses_as(&self, other: &Self) -> bool {
        (self.settings, &self.models, &self.levels)
            == (other.settings, &other.models, &other.levels)
            && self.smallest == other.smallest
            && (&self.within, &self.exclude_flagged) == (&other.within, &other.exclude_flagged)
    }

    /// Reads tables through `mapping` too, in place of any other for the same tables.
    pub fn add_mapping(&mut self, mapping: Mapping) {
        let replaced = self.mappings.extract_if(.., |known| known.scope() == mapping.scope());
        // The user may have said in the lab what a person is, and the mapping's file may not.
        let person = mapping.person.or(replaced.filter_map(|known| known.person).last());
        self.mappings.push(Mapping { person, ..mapping });
    }
}
