//! The files that an analysis ends in. `docs/data.md` describes each.
//!
//! Everything here returns text. The shell writes it to disk or into an [`Archive`], and draws the
//! PNG twin of each SVG.

mod archive;
mod dataset;
mod dictionary;
mod figures;
mod json;
mod methods;
mod report;
mod tables;
pub mod words;

pub use archive::Archive;
pub use dataset::Dataset;
pub use figures::{PLOTTED_OBSERVERS, member_plot, noted};
pub use json::{fit_json, fit_json_of};
pub use methods::methods;
pub use report::report_html;
pub use tables::{observers_csv, priors_csv, rows_csv};

use crate::analysis::cohort::Cohort;

/// The version in every exported table and in the fit JSON.
pub const FORMAT_VERSION: u32 = 1;
/// Pixels in a PNG for each pixel of its SVG: 384 to the inch.
pub const PNG_SCALE: f64 = 4.0;
const SOFTWARE: &str = concat!("lightprior ", env!("CARGO_PKG_VERSION"));

type Write = fn(&Cohort) -> String;

/// The files at the top of every export, and what writes each.
pub const DOCUMENTS: [(&str, Write); 5] = [
    ("fit.json", fit_json),
    ("observers.csv", observers_csv),
    ("priors.csv", priors_csv),
    ("rows.csv", rows_csv),
    ("report.html", report_html),
];

/// An exported file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct File {
    /// Its place in the export, with `/` between folders. No user's text can make it lead outside.
    pub path: String,
    /// Its contents.
    pub text: String,
}

impl File {
    fn new(path: impl Into<String>, text: String) -> Self {
        Self { path: path.into(), text }
    }

    /// Where this file's PNG twin belongs, if it is a figure.
    pub fn png_path(&self) -> Option<String> {
        self.path.strip_suffix(".svg").map(|stem| format!("{stem}.png"))
    }
}

/// Every exported file but those of the [`Dataset`]. Each is made only when its turn comes.
pub fn files(cohort: &Cohort) -> impl Iterator<Item = File> + Send {
    let documents = DOCUMENTS.into_iter().map(|(path, write)| File::new(path, write(cohort)));
    let mapping = cohort.mapping.iter().map(|mapping| File::new("mapping.json", mapping.to_json()));
    let figures = figures::all(cohort)
        .map(|figure| File::new(format!("figures/{}.svg", figure.name), figure.svg));
    documents.chain(mapping).chain(figures)
}
