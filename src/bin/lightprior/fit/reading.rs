//! What the inputs hold.

use std::collections::BTreeSet;

use anyhow::bail;
use cohort::{Choices, EarlierExport, Found, InputDigest, Plan, resolve};
use import::{Mapping, Mark, Source};

use super::inputs::Input;
use super::progress::in_parallel;

/// One input, once it has been read.
pub struct Read {
    pub input: Input,
    pub source: Source,
    digest: Option<InputDigest>,
}

impl Read {
    fn has_answers(&self) -> bool {
        self.source.tables.iter().any(|table| !table.batches.is_empty())
    }

    /// How many of its tables count as faults. A file that the user named must hold something of
    /// ours, while a folder or an archive may also hold other things.
    fn faults(&self) -> usize {
        let Source { tables, people, documents, .. } = &self.source;
        let problems = || tables.iter().filter_map(|table| table.problem());
        let is_fruitless = problems().count() == tables.len() && documents.is_empty();
        let is_refused = self.input.is_named && is_fruitless && people.is_empty();
        problems().filter(|problem| !problem.is_unrelated()).count().max(is_refused.into())
    }
}

/// All the inputs, in the order that a plan knows them in.
pub struct Files(pub Vec<Read>);

impl Files {
    /// Reads on every core. Only an analysis that is stored or repeated needs the files `hashed`.
    pub fn read(inputs: Vec<Input>, mappings: &[Mapping], hashed: bool) -> Self {
        let contents = in_parallel("Reading", &inputs, |input| {
            let bytes = input.bytes();
            let digest = bytes.iter().find(|_| hashed).map(|own| InputDigest::of(&input.name, own));
            (source_of(input, bytes, mappings), digest)
        });
        let each = inputs.into_iter().zip(contents);
        Self(each.map(|(input, (source, digest))| Read { input, source, digest }).collect())
    }

    /// Reads again those that other `mappings` could change.
    pub fn map_again(&mut self, mappings: &[Mapping]) {
        let again = in_parallel("Reading", &self.0, |Read { input, source, .. }| {
            source.is_mappable().then(|| source_of(input, input.bytes(), mappings))
        });
        for (read, source) in self.0.iter_mut().zip(again) {
            read.source = source.unwrap_or_else(|| std::mem::take(&mut read.source));
        }
    }

    pub fn resolve(&self, choices: &Choices) -> Plan {
        resolve(&Vec::from_iter(self.0.iter().map(|read| &read.source)), choices)
    }

    /// The settings among them, but for those of the export that is being replaced.
    pub fn found(&self) -> Found {
        Found::among(self.0.iter().filter(|read| !read.input.is_replaced).map(|read| &read.source))
    }

    /// Which of the datasets that were `found` among them would be read.
    pub fn datasets(&self, found: &Found, said: Option<EarlierExport>) -> Vec<Mark> {
        if found.of_datasets.is_empty() {
            return Vec::new();
        }
        let fates = found.of_datasets.keys().filter_map(|&dataset| Some((dataset, said?)));
        self.resolve(&Choices { earlier_exports: fates.collect(), ..Choices::default() }).datasets
    }

    /// Drops the files of the export that is being replaced, unless that would lose answers.
    ///
    /// `fit study --out study/results` brings the export up to date with the files beside it, from
    /// which someone who withdrew may have been deleted. But `fit results more --out results` asks
    /// for the answers in `results`, which may be their only copy.
    pub fn drop_replaced(
        &mut self,
        choices: &Choices,
        said: Option<EarlierExport>,
    ) -> anyhow::Result<()> {
        let replaced = || self.0.iter().filter(|read| read.input.is_replaced);
        if let Some(data) = replaced().find(|read| read.has_answers())
            && said != Some(EarlierExport::Skip)
        {
            let is_original = |read: &Read| !read.input.is_replaced && read.has_answers();
            let mut beside =
                self.0.iter().filter(|read| read.input.argument == data.input.argument);
            let fate =
                if beside.any(is_original) { EarlierExport::Skip } else { EarlierExport::Add };
            let datasets =
                Found::among(replaced().map(|read| &read.source)).of_datasets.into_keys();
            let mut choices = choices.clone();
            choices.earlier_exports.extend(datasets.map(|dataset| (dataset, said.unwrap_or(fate))));
            if self.used_by(&self.resolve(&choices)).any(|read| read.input.is_replaced) {
                bail!(
                    "the export that --out would replace has answers that the other files lack. \
                     Choose another folder, or add --earlier-export skip to give those answers up"
                );
            }
        }
        self.0.retain(|read| !read.input.is_replaced);
        Ok(())
    }

    /// The digests of those whose answers are in `plan`.
    pub fn digests(&self, plan: &Plan) -> Vec<InputDigest> {
        let digests = self.used_by(plan).filter_map(|read| read.digest.clone());
        BTreeSet::from_iter(digests).into_iter().collect()
    }

    fn used_by(&self, plan: &Plan) -> impl Iterator<Item = &Read> {
        let used = plan.tables.iter().filter(|table| table.used > 0).map(|table| table.source);
        BTreeSet::from_iter(used).into_iter().map(|place| &self.0[place])
    }

    /// How many tables could not be read.
    pub fn faults(&self) -> usize {
        self.0.iter().map(Read::faults).sum()
    }

    /// The inputs alone, which frees their answers.
    pub fn into_inputs(self) -> Vec<Input> {
        self.0.into_iter().map(|read| read.input).collect()
    }
}

fn source_of(
    input: &Input,
    bytes: Result<Vec<u8>, import::Problem>,
    mappings: &[Mapping],
) -> Source {
    Source::read(&input.name, bytes.as_deref().map_err(Clone::clone), mappings)
}
