//! Which column of a table holds what, as its header says.

use std::collections::HashSet;
use std::sync::LazyLock;

use csv::StringRecord;
use experiment::trial_file::COLUMNS;

use super::cell;
use super::error::Problem;
use super::facts::{OF_PERSON, OF_SESSION, OF_STIMULUS};
use super::limits::{self, MAX_COLUMNS};
use super::mapping::{Mapping, TimeUnit};
use super::table::TableKind;

/// Columns of our own tables that have a meaning of their own, and so are never facts.
const RESERVED: [&str; 13] = [
    "participant",
    "study",
    "session",
    "condition",
    "part",
    "block",
    "angle_deg",
    "response",
    "convex",
    "trials",
    "rt_ms",
    "trial_kind",
    "screen_check",
];
/// The columns that an export adds to each data file.
pub const EXPORT_COLUMNS: [&str; 3] = ["id", "excluded", "exclusion_reason"];
/// Ends the title of a user's column in a dataset, where its name would mean something else.
const RENAMED: &str = "_original";

/// The keys of the columns that are never facts in a table that this program wrote. The trial
/// file's record of the display and the recruiter is not for analysis.
static RECORDED: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let known = [OF_PERSON, OF_STIMULUS, OF_SESSION].concat();
    let own = COLUMNS.iter().map(|column| column.name).filter(|name| !known.contains(name));
    own.chain(EXPORT_COLUMNS).chain(RESERVED).map(cell::key).collect()
});

/// Whether a column of this name has a meaning of its own in a table that this program wrote.
pub fn is_recorded(name: &str) -> bool {
    RECORDED.contains(&cell::key(name))
}

/// The title under which a dataset holds the fact `name`, so that it is read again as that fact.
pub fn title_in_dataset(name: &str) -> String {
    let suffix = if is_recorded(name.trim_end_matches(RENAMED)) { RENAMED } else { "" };
    [name, suffix].concat()
}

/// The reverse of [`title_in_dataset`].
fn original_name(title: &str) -> &str {
    let is_renamed = is_recorded(title.trim_end_matches(RENAMED));
    title.strip_suffix(RENAMED).filter(|_| is_renamed).unwrap_or(title)
}

/// The places of the columns that are read. A place past the last stands for an empty column.
#[derive(Debug, Default)]
pub struct Layout<'m> {
    pub header: StringRecord,
    pub kind: TableKind,
    /// The mapping, if the table is another tool's.
    pub mapping: Option<&'m Mapping>,
    pub participant: Option<usize>,
    pub study: Option<usize>,
    pub session: Option<usize>,
    pub condition: Option<usize>,
    pub part: Option<usize>,
    pub facts: Vec<(String, usize)>,
    pub angle: usize,
    /// The response or, in a table of counts, the convex answers.
    pub answer: usize,
    /// The trials, in a table of counts.
    pub trials: Option<usize>,
    pub trial_kind: Option<usize>,
    pub shape: Option<usize>,
    pub counterbalance: Option<usize>,
    pub rt: Option<(usize, TimeUnit)>,
    pub filters: Vec<usize>,
    pub trial_file: Option<TrialFile>,
    /// Whether an exported observer was excluded, and why.
    pub exclusion: Option<(usize, usize)>,
}

/// Columns that mean what we take them to mean only in our own trial file. Elsewhere, `trial` may
/// start again in each block, and `run` may be a stretch of a session.
#[derive(Clone, Copy, Debug)]
pub struct TrialFile {
    pub version: usize,
    pub run: usize,
    pub trial: usize,
    pub interruptions: Option<usize>,
    pub key_check: Option<usize>,
    pub screen_check: Option<usize>,
}

impl<'m> Layout<'m> {
    /// The layout that `row` announces, or `None` if it is not a header.
    pub fn of(row: &StringRecord, mappings: &[&'m Mapping]) -> Result<Option<Self>, Problem> {
        limits::check(row.len() as u64, MAX_COLUMNS, "columns")?;
        let header = Header(row);
        if let Some(mapping) = header.choose(mappings)? {
            return header.mapped(mapping, |name| header.require(name)).map(Some);
        }
        let ours = header.has("angle_deg")
            && ["participant", "response", "convex"].iter().any(|name| header.has(name));
        ours.then(|| header.own()).transpose()
    }

    /// As [`of`](Self::of), further down. The result of a questionnaire, or of someone who left
    /// before the trials, has a header without the angle and the answer.
    pub fn successor(
        &self,
        row: &StringRecord,
        mappings: &[&'m Mapping],
    ) -> Result<Option<Self>, Problem> {
        match (Self::of(row, mappings)?, self.mapping) {
            (None, Some(mapping)) if self.resembles(row) => {
                let header = Header(row);
                header.mapped(mapping, |name| Ok(header.find(name)?.unwrap_or(row.len()))).map(Some)
            }
            (next, _) => Ok(next),
        }
    }

    /// Whether `row` holds only names, and either the participant's column or mostly known ones.
    fn resembles(&self, row: &StringRecord) -> bool {
        if row.len() < 2 || row.iter().any(|name| name.is_empty() || cell::number(name).is_some()) {
            return false;
        }
        let known: HashSet<&str> = self.header.iter().collect();
        let shared = HashSet::<&str>::from_iter(row.iter().filter(|name| known.contains(name)));
        let participant = self.participant.and_then(|at| self.header.get(at));
        participant.is_some_and(|name| shared.contains(name)) || 2 * shared.len() > row.len()
    }
}

/// A row that may be a header.
pub struct Header<'a>(pub &'a StringRecord);

impl Header<'_> {
    /// The one of `mappings` that the table is read through. Our own files have a known convention,
    /// so none turns them.
    ///
    /// A mapping for these very files comes first, then one whose columns are all here, and then
    /// the one that reads most. Rivals that disagree about the angle or the answer are an error.
    pub fn choose<'m>(&self, mappings: &[&'m Mapping]) -> Result<Option<&'m Mapping>, Problem> {
        let fits = |m: &&Mapping| self.has(&m.angle.column) && self.has(&m.response.column);
        let claim = |m: &Mapping| (!m.files.is_empty(), m.needs().all(|name| self.has(name)));
        let reach = |m: &Mapping| m.needs().chain(&m.facts).filter(|name| self.has(name)).count();
        let fitting: Vec<&Mapping> = mappings.iter().copied().filter(fits).collect();
        let best = fitting.iter().copied().max_by_key(|m| (claim(m), reach(m)));
        let Some(best) = best.filter(|_| !self.is_ours()) else { return Ok(None) };
        let mut rivals = fitting.into_iter().filter(|&m| m != best && claim(m) == claim(best));
        if claim(best).1 && rivals.any(|m| reach(m) == reach(best) || !m.reads_trials_as(best)) {
            return Err(Problem::SeveralMappings);
        }
        Ok(Some(best))
    }

    /// Whether this program wrote the table.
    fn is_ours(&self) -> bool {
        ["format_version", "participant", "angle_deg"].iter().all(|name| self.has(name))
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|cell| cell::same_name(cell, name))
    }

    /// The column with exactly this name, or else with this name loosely spelled.
    fn find(&self, name: &str) -> Result<Option<usize>, Problem> {
        for same in [|a: &str, b: &str| a == b, cell::same_name] {
            let mut found = (0..self.0.len()).filter(|&at| same(&self.0[at], name));
            match (found.next(), found.next()) {
                (Some(_), Some(_)) => return Err(Problem::RepeatedColumn(name.into())),
                (Some(at), None) => return Ok(Some(at)),
                (None, _) => {}
            }
        }
        Ok(None)
    }

    fn require(&self, name: &str) -> Result<usize, Problem> {
        self.find(name)?.ok_or_else(|| Problem::MissingColumn(name.into()))
    }

    fn own(&self) -> Result<Layout<'static>, Problem> {
        let counted = !self.has("response") && (self.has("convex") || self.has("trials"));
        let is_ours = self.is_ours();
        let identified = !counted && is_ours && self.has("run");
        let exclusion = self.find("excluded")?.zip(self.find("exclusion_reason")?);
        Ok(Layout {
            header: self.0.clone(),
            kind: if is_ours { TableKind::Ours } else { TableKind::Minimal },
            participant: Some(self.require("participant")?),
            study: self.find("study")?,
            session: self.find("session")?,
            condition: self.find("condition")?,
            part: self.find("part")?,
            facts: self.facts(is_ours),
            angle: self.require("angle_deg")?,
            answer: self.require(if counted { "convex" } else { "response" })?,
            trials: counted.then(|| self.require("trials")).transpose()?,
            trial_kind: self.find("trial_kind")?,
            shape: self.find("marked_shape")?,
            rt: self.find("rt_ms")?.map(|at| (at, TimeUnit::Ms)),
            trial_file: identified.then(|| self.trial_file()).transpose()?,
            exclusion: exclusion.filter(|_| is_ours),
            ..Layout::default()
        })
    }

    /// Every named column without another use, once.
    fn facts(&self, is_ours: bool) -> Vec<(String, usize)> {
        let mut taken: HashSet<String> = RESERVED.into_iter().chain([""]).map(cell::key).collect();
        let known = [OF_PERSON, OF_STIMULUS, OF_SESSION].concat();
        let mut is_fact =
            |title: &str| !(is_ours && is_recorded(title)) && taken.insert(cell::key(title));
        let fact = |(title, at): (&str, usize)| {
            let name = if is_ours { original_name(title) } else { title };
            let spelled = known.iter().copied().find(|known| cell::same_name(known, name));
            (spelled.unwrap_or(name).into(), at)
        };
        let titles = (0..self.0.len()).map(|at| (cell::text(self.0, at), at));
        titles.filter(|(title, _)| is_fact(title)).map(fact).collect()
    }

    fn trial_file(&self) -> Result<TrialFile, Problem> {
        // Without it, the second session's trials would pass for repeats of the first's.
        self.require("session")?;
        Ok(TrialFile {
            version: self.require("format_version")?,
            run: self.require("run")?,
            trial: self.require("trial")?,
            interruptions: self.find("interruptions")?,
            key_check: self.find("key_check")?,
            screen_check: self.find("screen_check")?,
        })
    }

    /// The layout of a mapped table, in which `place` finds the columns that are needed. Facts are
    /// not, since someone who leaves before a question has no column for it.
    fn mapped<'m>(
        &self,
        mapping: &'m Mapping,
        place: impl Fn(&str) -> Result<usize, Problem>,
    ) -> Result<Layout<'m>, Problem> {
        let named = |name: Option<&String>| name.map(|name| place(name)).transpose();
        let fact = |name: &String| Ok((name.clone(), self.find(name)?.unwrap_or(self.0.len())));
        let filters = mapping.filter.iter().map(|filter| place(&filter.column));
        let rt = mapping.rt.as_ref();
        Ok(Layout {
            header: self.0.clone(),
            kind: TableKind::Mapped,
            mapping: Some(mapping),
            participant: named(mapping.participant.as_ref())?,
            session: named(mapping.session.as_ref())?,
            condition: named(mapping.condition.as_ref())?,
            facts: mapping.facts.iter().map(fact).collect::<Result<_, Problem>>()?,
            angle: place(&mapping.angle.column)?,
            answer: place(&mapping.response.column)?,
            shape: named(mapping.angle.shape().map(|shape| &shape.column))?,
            counterbalance: named(mapping.counterbalance.as_ref().map(|keys| &keys.column))?,
            rt: named(rt.map(|rt| &rt.column))?.zip(rt.map(|rt| rt.unit)),
            filters: filters.collect::<Result<_, _>>()?,
            ..Layout::default()
        })
    }
}
