//! Which stored analysis a command starts from, before its flags change it.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use cohort::{Brought, Choices, Found};
use report::Document;

use super::args::Args;
use super::inputs::open;

/// The analyses that the flags point to. They are known before any answers are read.
pub struct Stored {
    /// The one that `--analysis` names.
    given: Option<Choices>,
    /// That of the export which `--out` replaces, and its path.
    replaced: Option<(PathBuf, Choices)>,
}

/// The choices to start from.
pub struct Followed {
    pub choices: Choices,
    pub origin: Origin,
}

/// Where the choices come from.
#[derive(PartialEq, Eq)]
pub enum Origin {
    /// `--analysis`, or else the defaults.
    Flags,
    /// The analysis among the files that has this name.
    Brought(String),
    /// What an earlier command left at this path. Models given now replace those that it added.
    LeftOver(PathBuf),
}

/// Where the export in `out` keeps its analysis.
pub fn analysis_in(out: &Path) -> PathBuf {
    out.join(Document::Analysis.to_string())
}

impl Stored {
    /// An export whose analysis cannot be read is not replaced, since its erasures would be lost.
    pub fn read(args: &Args) -> anyhow::Result<Self> {
        let read = |path: &Path| open("analysis", path, Choices::from_bytes);
        let given = args.analysis.as_deref().map(read).transpose()?;
        let Some(path) = args.out.as_deref().map(analysis_in).filter(|path| path.exists()) else {
            return Ok(Self { given, replaced: None });
        };
        let choices = read(&path).context("cannot keep the choices of the export in --out")?;
        Ok(Self { given, replaced: Some((path, choices)) })
    }

    /// Whether `--analysis` names one.
    pub fn is_given(&self) -> bool {
        self.given.is_some()
    }

    /// The analysis that is followed whatever the files bring, if there is one.
    pub fn followed(&self, args: &Args) -> Option<Followed> {
        if let Some(given) = &self.given {
            return Some(self.following(given.clone(), Origin::Flags));
        }
        let (path, left) = self.replaced.as_ref().filter(|_| !args.start_again)?;
        // Identifiers are shared only by a command that says so itself.
        let choices = Choices { keep_identifiers: false, ..left.clone() };
        choices.has_any().then(|| Followed { choices, origin: Origin::LeftOver(path.clone()) })
    }

    /// The analysis that comes with the files: that of the `datasets` that are being read, as in the
    /// lab, or else a preregistered plan.
    pub fn brought(&self, found: &Found, datasets: &[import::Mark]) -> anyhow::Result<Followed> {
        let brought = match found.repeating(datasets) {
            Ok(None) => only_plan(found),
            of_datasets => of_datasets,
        };
        Ok(match brought.map_err(|why| anyhow!("{why} Name one with --analysis."))? {
            Some(one) => self.following(one.choices, Origin::Brought(one.name)),
            None => self.following(Choices::default(), Origin::Flags),
        })
    }

    /// Whoever the replaced export erased stays erased, whatever else is followed.
    fn following(&self, choices: Choices, origin: Origin) -> Followed {
        let choices = match &self.replaced {
            Some((_, left)) => choices.replacing(left),
            None => choices,
        };
        Followed { choices, origin }
    }
}

/// The preregistered plan among the files. It has no inputs, since it was saved before there were any.
fn only_plan(found: &Found) -> Result<Option<Brought>, String> {
    let is_plan = |one: &&Brought| one.choices.planned.is_some() && one.choices.inputs.is_empty();
    match Vec::from_iter(found.analyses.iter().filter(is_plan))[..] {
        [] => Ok(None),
        [plan] => Ok(Some(plan.clone())),
        [first, second, ..] => Err(format!("{} and {} are both plans.", first.name, second.name)),
    }
}
