//! What a row says, if it is a header: which mapping fits, and where each column lies.

use std::collections::HashSet;

use crate::cells::Cells;
use crate::error::Problem;
use crate::layout::{Layout, TrialFile};
use crate::mapping::{Mapping, TimeUnit};
use crate::table::TableKind;
use crate::titles::{
    DATASET_COLUMNS, EXCLUDED, EXCLUSION_REASON, IS_EXCLUDED, MINIMAL, WHY_EXCLUDED, is_among,
    is_passed_over, original_name, spelled,
};
use crate::{Text, cell};

/// A row that may be a header.
pub struct Header<'a>(pub &'a Cells);

/// How good a mapping's claim to a table is. The earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    names_files: bool,
    /// Whether the table has every column that the mapping needs.
    is_complete: bool,
    /// How many of the table's columns it reads.
    columns: usize,
}

impl Header<'_> {
    /// The one of `mappings` that the table is read through. Our own files have a known convention,
    /// so none turns them.
    ///
    /// A mapping for these very files comes first, then one whose columns are all here, and then
    /// the one that reads most. Rivals that disagree about the angle or the answer are an error.
    pub fn choose<'m>(&self, mappings: &[&'m Mapping]) -> Result<Option<&'m Mapping>, Problem> {
        if self.is_ours() {
            return Ok(None);
        }
        let fitting = Vec::from_iter(mappings.iter().copied().filter(|mapping| self.fits(mapping)));
        let Some(best) = fitting.iter().copied().max_by_key(|mapping| self.claim_of(mapping))
        else {
            return Ok(None);
        };
        let claim = self.claim_of(best);
        for other in fitting.into_iter().filter(|&other| other != best) {
            let rival = self.claim_of(other);
            let is_rival = rival.is_complete && rival.names_files == claim.names_files;
            if is_rival && (rival.columns == claim.columns || !other.reads_trials_as(best)) {
                return Err(Problem::SeveralMappings);
            }
        }
        Ok(Some(best))
    }

    fn claim_of(&self, mapping: &Mapping) -> Claim {
        Claim {
            names_files: !mapping.files.is_empty(),
            is_complete: mapping.needs().all(|name| self.has(name)),
            columns: mapping.needs().chain(&mapping.facts).filter(|name| self.has(name)).count(),
        }
    }

    fn fits(&self, mapping: &Mapping) -> bool {
        let has_answers = match &mapping.response {
            Some(choice) => self.has(&choice.column),
            None => self.is_minimal(),
        };
        has_answers && self.has(&mapping.angle.column)
    }

    /// Whether it has every column of a minimal table.
    pub fn is_minimal(&self) -> bool {
        let has_answers = self.has("response") || self.has("convex") && self.has("trials");
        has_answers && self.has("participant") && self.has("angle_deg")
    }

    /// Whether it was meant as a minimal table, though it may lack a column.
    pub fn has_our_names(&self) -> bool {
        self.has("angle_deg") && ["participant", "response", "convex"].iter().any(|n| self.has(n))
    }

    /// Whether this program wrote the table.
    fn is_ours(&self) -> bool {
        ["format_version", "participant", "angle_deg"].iter().all(|name| self.has(name))
    }

    /// Whether it heads one of an export's tables of results, or its dictionary.
    pub fn is_of_results(&self) -> bool {
        let is_versioned = self.0.get(0) == "format_version";
        is_versioned && ["id", "file", "simulated"].contains(&self.0.get(1))
            || self.0.iter().eq(["variable", "unit", "description"])
    }

    /// Whether its cells are all names, or the numbers from 0 or 1 that pandas writes for them.
    fn holds_names(&self) -> bool {
        let counts_from = |first| self.0.iter().zip(first..).all(|(n, i)| n.parse() == Ok(i));
        counts_from(0) || counts_from(1) || self.0.iter().all(|name| cell::number(name).is_none())
    }

    fn has(&self, name: &str) -> bool {
        // A trial's cell "4" does not make its row the header of a column called 4.
        let could_be_data = name.parse::<u32>().is_ok() && !self.holds_names();
        !could_be_data && self.0.iter().any(|cell| cell::same_name(cell, name))
    }

    /// The column with exactly this name, or else with this name loosely spelled, or else at this
    /// place from 1.
    pub fn find(&self, name: &str) -> Result<Option<usize>, Problem> {
        for same in [|a: &str, b: &str| a == b, cell::same_name] {
            let mut found = (0..self.0.len()).filter(|&at| same(self.0.get(at), name));
            match (found.next(), found.next()) {
                (Some(_), Some(_)) => return Err(Problem::RepeatedColumn(name.into())),
                (Some(at), None) => return Ok(Some(at)),
                (None, _) => {}
            }
        }
        Ok(name.parse().ok().filter(|place| (1..=self.0.len()).contains(place)).map(|p| p - 1))
    }

    pub fn require(&self, name: &str) -> Result<usize, Problem> {
        self.find(name)?.ok_or_else(|| Problem::MissingColumn(name.into()))
    }

    pub fn own(&self) -> Result<Layout<'static>, Problem> {
        let counted = !self.has("response") && (self.has("convex") || self.has("trials"));
        let kind = match self.is_ours() {
            true if self.has(EXCLUDED) && self.has(EXCLUSION_REASON) => TableKind::Exported,
            true => TableKind::Ours,
            false => TableKind::Minimal,
        };
        let is_trial_file = !counted && kind.is_ours() && self.has("run");
        let is_numbered = is_trial_file || kind == TableKind::Exported;
        let [.., dataset, origin] = DATASET_COLUMNS;
        Ok(Layout {
            header: self.0.clone(),
            kind,
            participant: Some(self.require("participant")?),
            study: self.find("study")?,
            session: self.find("session")?,
            condition: self.find("condition")?,
            part: self.find("part")?,
            further: self.further(kind),
            angle: self.require("angle_deg")?,
            scene: self.find("scene_light_deg")?,
            answer: self.require(if counted { "convex" } else { "response" })?,
            trials: counted.then(|| self.require("trials")).transpose()?,
            trial_kind: self.find("trial_kind")?,
            shape: self.find("marked_shape")?,
            rt: self.find("rt_ms")?.map(|at| (at, TimeUnit::Ms)),
            trial_file: is_trial_file.then(|| self.trial_file()).transpose()?,
            number: if is_numbered { self.find("trial")? } else { None },
            dataset: self.find(dataset)?.filter(|_| kind == TableKind::Exported),
            origin: self.find(origin)?.filter(|_| kind == TableKind::Exported),
            ..Layout::default()
        })
    }

    /// Every named column without another use, once.
    fn further(&self, kind: TableKind) -> Vec<(Text, usize)> {
        let mut taken: HashSet<String> = MINIMAL.into_iter().chain([""]).map(cell::key).collect();
        if kind == TableKind::Exported {
            let [id, _, _, dataset, origin] = DATASET_COLUMNS;
            taken.extend([id, dataset, origin].map(cell::key));
        }
        let mut further = Vec::new();
        for (at, title) in self.0.iter().map(cell::text).enumerate() {
            if kind.is_ours() && is_passed_over(title) || !taken.insert(cell::key(title)) {
                continue;
            }
            let is_mark = kind == TableKind::Exported && is_among(&DATASET_COLUMNS, title);
            let name = match kind {
                _ if is_mark && cell::same_name(title, EXCLUDED) => IS_EXCLUDED.into(),
                _ if is_mark => WHY_EXCLUDED.into(),
                TableKind::Exported => spelled(original_name(title)),
                _ => spelled(title),
            };
            further.push((name, at));
        }
        further
    }

    fn trial_file(&self) -> Result<TrialFile, Problem> {
        // Without these there is no telling a trial that came twice from two trials.
        self.require("session")?;
        self.require("trial")?;
        Ok(TrialFile {
            version: self.require("format_version")?,
            run: self.require("run")?,
            interruptions: self.find("interruptions")?,
            key_check: self.find("key_check")?,
            screen_check: self.find("screen_check")?,
            clock: self.find("unix_time_s")?,
        })
    }

    /// The layout of a mapped table, in which `place` finds the columns that are needed. Facts are
    /// not, since someone who leaves before a question has no column for it.
    ///
    /// In a minimal table, whatever the mapping does not name is read as it would be without one.
    pub fn mapped<'m>(
        &self,
        mapping: &'m Mapping,
        place: impl Fn(&str) -> Result<usize, Problem>,
    ) -> Result<Layout<'m>, Problem> {
        let plain = if self.is_minimal() { self.own()? } else { Layout::default() };
        let named = |name: Option<&String>| name.map(|name| place(name)).transpose();
        let (choice, rt) = (mapping.response.as_ref(), mapping.rt.as_ref());
        let mut further = plain.further;
        for name in &mapping.facts {
            further.retain(|(known, _)| !cell::same_name(known, name));
            further.push((spelled(name), self.find(name)?.unwrap_or(self.0.len())));
        }
        let filters = mapping.filter.iter().map(|filter| place(&filter.column));
        Ok(Layout {
            header: self.0.clone(),
            kind: TableKind::Mapped,
            mapping: Some(mapping),
            choice,
            participant: named(mapping.participant.as_ref())?.or(plain.participant),
            session: named(mapping.session.as_ref())?.or(plain.session),
            condition: named(mapping.condition.as_ref())?.or(plain.condition),
            further,
            angle: place(&mapping.angle.column)?,
            scene: named(mapping.scene_light.as_ref())?.or(plain.scene),
            answer: named(choice.map(|choice| &choice.column))?.unwrap_or(plain.answer),
            trials: plain.trials.filter(|_| choice.is_none()),
            shape: named(mapping.angle.shape().map(|shape| &shape.column))?,
            counterbalance: named(mapping.counterbalance.as_ref().map(|keys| &keys.column))?,
            rt: named(rt.map(|rt| &rt.column))?.zip(rt.map(|rt| rt.unit)).or(plain.rt),
            filters: filters.collect::<Result<_, _>>()?,
            ..plain
        })
    }
}
