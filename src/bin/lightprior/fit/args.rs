//! The flags of `fit`, and the analysis that they ask for.

use std::path::{Path, PathBuf};

use analysis::export::Document;
use analysis::import::Mapping;
use analysis::{Analysis, Cohort, Flag, Formula, Millimetres, People};
use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use fit::{FitSettings, Method};
use plot::Sign;

use super::inputs::read_file;

#[derive(clap::Args)]
pub struct Args {
    /// Trial files, tables, folders or zips
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Repeat the analysis in an export's analysis.json; other flags change it
    #[arg(long, value_name = "FILE")]
    analysis: Option<PathBuf>,
    /// The estimator: robust or paper [default: robust]
    #[arg(long)]
    method: Option<Method>,
    /// Fix the smoothing of method paper, in place of cross-validation
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    lambda: Option<f64>,
    /// The noise assumed, in decibels [default: 2]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    sigma: Option<f64>,
    /// Give method paper intervals, from this many refits
    #[arg(long, value_name = "N")]
    bootstrap: Option<u32>,
    /// Run the model checks, as is done unasked for up to 20 observers
    #[arg(long, conflicts_with = "no_checks")]
    checks: bool,
    /// Do not run the model checks
    #[arg(long)]
    no_checks: bool,
    /// Read other tools' tables through this mapping; may be repeated
    #[arg(long, value_name = "FILE")]
    mapping: Vec<PathBuf>,
    /// Leave a participant, or one observer, out of the group; may be repeated
    #[arg(long, value_name = "ID[=REASON]")]
    pub exclude: Vec<String>,
    /// Leave out everybody with one of these flags
    #[arg(long, value_name = "FLAGS", value_delimiter = ',', value_parser = flag_parser())]
    pub exclude_flagged: Vec<Flag>,
    /// End the exclusions that an analysis or a dataset brings with it
    #[arg(long)]
    pub include_all: bool,
    /// Drop a participant from every result and from the dataset; may be repeated
    #[arg(long, value_name = "ID")]
    pub erase: Vec<String>,
    /// Model bias, strength, concavity or rt, as in 'bias ~ part * group + age'; may be repeated
    #[arg(long, value_name = "FORMULA")]
    model: Vec<Formula>,
    /// Short for --model 'bias ~ FACTOR'; may be repeated
    #[arg(long, value_name = "FACTOR")]
    compare: Vec<String>,
    /// Put a factor's levels in this order, as in phase=pre,post; may be repeated
    #[arg(long, value_name = "FACTOR=LEVELS")]
    levels: Vec<String>,
    /// Join a table with a row for each person, such as Prolific's demographic export
    #[arg(long, value_name = "FILE")]
    people: Option<PathBuf>,
    /// Name people in the figures, the report and the dataset by their identifiers, not by number
    #[arg(long)]
    keep_identifiers: bool,
    /// The sign of a leftward bias in figures; tables and JSON keep it positive [default: positive]
    #[arg(long, value_name = "SIGN", value_parser = sign_parser())]
    left: Option<Sign>,
    /// The width of every figure, in millimetres
    #[arg(long, value_name = "MM")]
    figure_width: Option<Millimetres>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Write tables, figures, a report and a Psych-DS dataset into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

fn flag_parser() -> impl TypedValueParser<Value = Flag> {
    let names = Flag::ALL.map(|flag| PossibleValue::new(flag.name()).help(flag.description()));
    let find = |name: String| Flag::ALL.into_iter().find(|flag| flag.name() == name);
    PossibleValuesParser::new(names).try_map(move |name| find(name).ok_or("not a flag"))
}

fn sign_parser() -> impl TypedValueParser<Value = Sign> {
    PossibleValuesParser::new(["positive", "negative"]).try_map(|name| name.parse())
}

impl Args {
    /// The analysis that `--analysis` names.
    pub fn given_analysis(&self) -> anyhow::Result<Option<Analysis>> {
        self.analysis
            .as_deref()
            .map(|path| open("analysis", path, Analysis::from_bytes))
            .transpose()
    }

    /// The analysis of the export that `--out` replaces.
    pub fn replaced_analysis(&self) -> Option<Analysis> {
        Analysis::from_bytes(&std::fs::read(self.replaced_file()?).ok()?).ok()
    }

    fn replaced_file(&self) -> Option<PathBuf> {
        self.out.as_ref()?.join(Document::Analysis.to_string()).canonicalize().ok()
    }

    /// The files that say what to do, and which an export must not replace. Its own analysis is
    /// not lost in that way, but brought up to date.
    pub fn settings_files(&self) -> impl Iterator<Item = &PathBuf> {
        let is_foreign = |path: &&PathBuf| path.canonicalize().ok() != self.replaced_file();
        self.mapping.iter().chain(self.analysis.iter().filter(is_foreign))
    }

    /// The mappings that `--mapping` names, or else those of `given`.
    pub fn mappings(&self, given: Option<&Analysis>) -> anyhow::Result<Vec<Mapping>> {
        match given.filter(|_| self.mapping.is_empty()) {
            Some(given) => Ok(given.mappings.clone()),
            None => {
                self.mapping.iter().map(|path| open("mapping", path, Mapping::from_bytes)).collect()
            }
        }
    }

    /// Changes `analysis` as the flags ask, but for exclusions, which need the observers.
    pub fn amend(&self, analysis: &mut Analysis) -> anyhow::Result<()> {
        let before =
            analysis.settings.with_method(self.method.unwrap_or(analysis.settings.method()));
        analysis.settings = FitSettings::new(
            before.method(),
            self.sigma.unwrap_or(before.sigma().0),
            self.lambda.or(before.lambda()),
            self.bootstrap.unwrap_or(before.bootstrap()),
        )?;
        analysis.checks =
            (self.checks || self.no_checks).then_some(self.checks).or(analysis.checks);
        analysis.keep_identifiers |= self.keep_identifiers;
        analysis.figures.left = self.left.unwrap_or(analysis.figures.left);
        analysis.figures.width_mm = self.figure_width.or(analysis.figures.width_mm);
        // These become models only once they have been found possible, which takes the fits.
        let terms = self.model.iter().flat_map(Formula::variables).map(|variable| &variable.column);
        analysis.within.extend(terms.chain(&self.compare).cloned());
        self.erase.iter().for_each(|participant| analysis.erase(None, participant));
        Ok(())
    }

    /// The table that `--people` names.
    pub fn people(&self) -> anyhow::Result<Option<People>> {
        let read = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            open("people", path, |bytes| People::read(&name, bytes))
        };
        self.people.as_deref().map(read).transpose()
    }

    /// Orders the levels and adds the models that the flags ask for, if the data allow them.
    pub fn add_models(&self, cohort: &mut Cohort) -> anyhow::Result<()> {
        for order in &self.levels {
            let (factor, levels) =
                order.split_once('=').context("write --levels as phase=pre,post")?;
            let levels = levels.split(',').map(|level| level.trim().into()).collect();
            cohort.order_levels(factor.trim(), levels).context("cannot order the levels")?;
        }
        let compared = self.compare.iter().map(|factor| {
            cohort.comparing(factor).with_context(|| format!("cannot compare by {factor:?}"))
        });
        for formula in compared.collect::<Result<Vec<_>, _>>()?.iter().chain(&self.model) {
            cohort.model(formula).with_context(|| format!("cannot fit \"{formula}\""))?;
            let models = cohort.analysis.models.get_or_insert_default();
            models.extend(Some(formula.clone()).filter(|formula| !models.contains(formula)));
        }
        Ok(())
    }
}

fn open<T, E: std::error::Error + Send + Sync + 'static>(
    what: &str,
    path: &Path,
    parse: impl Fn(&[u8]) -> Result<T, E>,
) -> anyhow::Result<T> {
    let parsed = || anyhow::Ok(parse(&read_file(path)?)?);
    parsed().with_context(|| format!("{what} {}", path.display()))
}
