//! The flags of `fit`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use cohort::{EarlierExport, Flag, Formula, Millimetres};
use fit::Method;
use plot::Sign;

use crate::smallest::Smallest;

#[derive(clap::Args)]
pub struct Args {
    /// Trial files, tables, folders or zips
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Write tables, figures, a report and a Psych-DS dataset into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Repeat the analysis in this analysis.json; other flags change it
    #[arg(long, value_name = "FILE")]
    pub analysis: Option<PathBuf>,
    /// Drop the choices of the export that --out replaces, but for its erasures
    #[arg(long, conflicts_with = "analysis")]
    pub start_again: bool,
    /// Read other tools' tables through this mapping; may be repeated
    #[arg(long, value_name = "FILE")]
    pub mapping: Vec<PathBuf>,
    /// Skip or add a dataset that has some of the same people as the other files
    #[arg(long, value_name = "skip|add", value_parser = one_of::<EarlierExport>(["skip", "add"]))]
    pub earlier_export: Option<EarlierExport>,

    #[command(flatten, next_help_heading = "Fitting")]
    pub fitting: Fitting,
    #[command(flatten, next_help_heading = "Who counts")]
    pub who: Who,
    #[command(flatten, next_help_heading = "Models")]
    pub models: Models,
    #[command(flatten, next_help_heading = "Tables of people")]
    pub people: People,
    #[command(flatten, next_help_heading = "Sharing and figures")]
    pub export: Export,
}

#[derive(clap::Args)]
pub struct Fitting {
    /// The estimator: robust or paper [default: robust]
    #[arg(long)]
    pub method: Option<Method>,
    /// The noise assumed, in decibels, from 0.1 to 20 [default: 2]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub sigma: Option<f64>,
    /// Fix the smoothing of method paper, from 1 to 100000, in place of cross-validation
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub lambda: Option<f64>,
    /// Give method paper intervals, from 100 to 10000 refits
    #[arg(long, value_name = "N")]
    pub bootstrap: Option<u32>,
    /// Run the model checks, about 200 refits each, as is done unasked for up to 20 fits
    #[arg(long, conflicts_with = "no_checks")]
    pub checks: bool,
    /// Do not run the model checks, unless a rule excludes by them
    #[arg(long)]
    pub no_checks: bool,
}

#[derive(clap::Args)]
pub struct Who {
    /// Leave out a participant, or one fit by its label, as in 'p1 (tilted)'; may be repeated
    #[arg(long, value_name = "ID[=REASON]")]
    pub exclude: Vec<String>,
    /// Leave out everybody with one of these flags, now and whenever the analysis is repeated
    #[arg(long, value_name = "FLAGS", value_delimiter = ',', value_parser = flag_parser())]
    pub exclude_flagged: Vec<Flag>,
    /// End the exclusions that an analysis or a dataset brings with it
    #[arg(long)]
    pub include_all: bool,
    /// Drop a participant from every result and from the dataset, for good; may be repeated
    #[arg(long, value_name = "ID")]
    pub erase: Vec<String>,
    /// Say that this identifier, whose first holder was erased, is now somebody else's
    #[arg(long, value_name = "ID")]
    pub new_participant: Vec<String>,
}

#[derive(clap::Args)]
pub struct Models {
    /// Fit a model, such as 'bias ~ part * group + age', in place of the design's; may be repeated
    #[arg(long, value_name = "FORMULA")]
    pub model: Vec<Formula>,
    /// Short for --model 'bias ~ FACTOR'; may be repeated
    #[arg(long, value_name = "FACTOR")]
    pub compare: Vec<String>,
    /// Put a factor's levels in this order, as in phase=pre,post; may be repeated
    #[arg(long, value_name = "FACTOR=LEVELS", value_parser = Order::parse)]
    pub levels: Vec<Order>,
    /// The smallest effect of interest, for equivalence tests, as in bias=5; may be repeated
    #[arg(long, value_name = "OUTCOME=X")]
    pub smallest: Vec<Smallest>,
}

#[derive(clap::Args)]
pub struct People {
    /// Join a table with a row for each person, such as Prolific's export; may be repeated
    #[arg(long = "people", value_name = "FILE")]
    pub tables: Vec<PathBuf>,
    /// The column that holds the identifiers; may be repeated for tables that differ
    #[arg(long = "people-id", value_name = "COLUMN")]
    pub id_columns: Vec<String>,
    /// The study that the tables are about, or all, where two studies share an identifier
    #[arg(long = "people-study", value_name = "NAME")]
    pub study: Option<String>,
    /// Analyse those who returned their submission to Prolific, who are otherwise erased
    #[arg(long)]
    pub keep_returned: bool,
}

#[derive(clap::Args)]
pub struct Export {
    /// Name people in the figures, the report and the dataset by their identifiers, not by number
    #[arg(long)]
    pub keep_identifiers: bool,
    /// Share these columns although no model names them
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub share: Vec<String>,
    /// The sign of a leftward bias in figures; tables and JSON keep it positive [default: positive]
    #[arg(long, value_name = "SIGN", value_parser = one_of::<Sign>(["positive", "negative"]))]
    pub left: Option<Sign>,
    /// The width of every figure, from 40 to 300 mm
    #[arg(long, value_name = "MM")]
    pub figure_width: Option<Millimetres>,
    /// Reword a figure's x, y or key title, as in 'model-1-means:y=Bias (°)'; may be repeated
    #[arg(long, value_name = "FIGURE:TITLE=TEXT", value_parser = Wording::parse)]
    pub title: Vec<Wording>,
    /// Draw each participant's figures too
    #[arg(long)]
    pub participant_figures: bool,
}

/// The levels of a factor that are to come first.
#[derive(Clone)]
pub struct Order {
    pub factor: String,
    pub levels: Vec<String>,
}

impl Order {
    fn parse(typed: &str) -> Result<Self, &'static str> {
        let (factor, levels) = typed.split_once('=').ok_or("write it as phase=pre,post")?;
        let levels = levels.split(',').map(|level| level.trim().into()).collect();
        Ok(Self { factor: factor.trim().into(), levels })
    }
}

/// The user's own words for one title of one figure.
#[derive(Clone)]
pub struct Wording {
    pub figure: String,
    pub title: plot::Title,
    pub text: String,
}

impl Wording {
    fn parse(typed: &str) -> Result<Self, &'static str> {
        const FORM: &str = "write it as FIGURE:x=TEXT, FIGURE:y=TEXT or FIGURE:key=TEXT";
        let (place, text) = typed.split_once('=').ok_or(FORM)?;
        let (figure, title) = place.split_once(':').ok_or(FORM)?;
        let title = match title {
            "x" => plot::Title::X,
            "y" => plot::Title::Y,
            "key" => plot::Title::Key,
            _ => return Err(FORM),
        };
        Ok(Self { figure: figure.into(), title, text: text.into() })
    }
}

pub fn flag_parser() -> impl TypedValueParser<Value = Flag> {
    let names = Flag::ALL.map(|flag| PossibleValue::new(flag.name()).help(flag.description()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Flag>())
}

fn one_of<T>(names: [&'static str; 2]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse().map_err(|_| "not possible"))
}
