//! `lightprior interpret`: the maximum-depth rule and Bayes, for one image of a space file.

use std::path::{Path, PathBuf};

use anyhow::Context;
use max_depth::{MAX_FILE_BYTES, Priors, Report, Row, SpaceFile};

use crate::streams::{print, read_up_to};

#[derive(clap::Args)]
pub struct Args {
    /// A space file, such as {"interpretations": {"S1": {"a": 0.5, "b": 0.5}, "S2": {"b": 1}}}
    space: PathBuf,
    /// The image that was seen
    #[arg(long, value_name = "NAME")]
    image: String,
    /// The priors for Bayes [default: the file's, or else equal]
    #[arg(long, value_enum)]
    priors: Option<Named>,
    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Named {
    /// The same for every interpretation
    Equal,
    /// Proportional to the number of images in each support
    Area,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file = read(&args.space).with_context(|| args.space.display().to_string())?;
    let image = file.space.image(&args.image)?;
    if file.rescaled {
        eprintln!("note: rounded probabilities were scaled to sum to 1");
    }
    let priors = match (args.priors, file.priors) {
        (None, Some(priors)) => priors,
        (None | Some(Named::Equal), _) => Priors::equal(&file.space),
        (Some(Named::Area), _) => Priors::by_area(&file.space),
    };
    let report = Report::new(&file.space, &priors, image);
    let text = if args.json { format!("{:#}", report.to_json()) } else { describe(&report) };
    Ok(print(&(text + "\n"))?)
}

fn read(path: &Path) -> anyhow::Result<SpaceFile> {
    Ok(SpaceFile::read(&read_up_to(path, MAX_FILE_BYTES)?)?)
}

fn describe(report: &Report) -> String {
    let paragraphs =
        [report.headlines().join("\n"), table(report.rows()), report.remarks().join("\n")];
    paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn table(mut rows: Vec<Row>) -> String {
    if !rows.is_empty() {
        rows.insert(0, Row { name: "Consistent".into(), figures: Row::HEADINGS.map(String::from) });
    }
    let name_width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    let line = |row: &Row| {
        let widths = Row::HEADINGS.map(|heading| heading.len().max(6));
        let cells = row.figures.iter().zip(widths).map(|(text, width)| format!("  {text:>width$}"));
        format!("{:name_width$}{}", row.name, cells.collect::<String>())
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
