//! Which stored analysis a command starts from, before its flags change it.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use cohort::{Choices, Found};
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
    /// Whether they are only what an earlier command left in `--out`. Models given now replace those.
    pub is_left_over: bool,
    /// What to tell the user of that.
    pub notes: Vec<String>,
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
            return Some(self.following(given.clone(), None));
        }
        let (path, left) = self.replaced.as_ref().filter(|_| !args.start_again)?;
        // Identifiers are shared only by a command that says so itself.
        let choices = Choices { keep_identifiers: false, ..left.clone() };
        let note = format!("Keeping the choices in {}; --start-again drops them.", path.display());
        choices.has_any().then(|| Followed { choices, is_left_over: true, notes: vec![note] })
    }

    /// The analysis that comes with the files: a preregistered plan, or else that of the `datasets`
    /// that are being read.
    pub fn brought(&self, found: &Found, datasets: &[import::Mark]) -> anyhow::Result<Followed> {
        let is_plan = |choices: &Choices| choices.planned.is_some() && choices.inputs.is_empty();
        let plans = Vec::from_iter(found.analyses.iter().filter(|one| is_plan(&one.choices)));
        let brought = match plans[..] {
            [] => found.repeating(datasets),
            [plan] => Ok(Some(plan.clone())),
            [first, second, ..] => {
                Err(format!("{} and {} are both plans.", first.name, second.name))
            }
        };
        Ok(match brought.map_err(|why| anyhow!("{why} Name one with --analysis."))? {
            Some(one) => self.following(one.choices, Some(format!("Following {}.", one.name))),
            None => self.following(Choices::default(), None),
        })
    }

    /// Whoever the replaced export erased stays erased, whatever else is followed.
    fn following(&self, choices: Choices, note: Option<String>) -> Followed {
        let choices = match &self.replaced {
            Some((_, left)) => choices.replacing(left),
            None => choices,
        };
        Followed { choices, is_left_over: false, notes: Vec::from_iter(note) }
    }
}
