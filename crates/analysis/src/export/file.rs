pub(super) use fit::FORMAT_VERSION;
use plot::Pdf;

use super::figures::{Drawn, OF_OBSERVERS};
pub(super) use crate::cohort::SOFTWARE;

/// An exported file.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct File {
    /// Its place in the export, with `/` between folders. No user's text can make it lead outside.
    pub path: String,
    /// Its contents.
    pub text: String,
    /// Its PDF twin, if it is a figure.
    pub pdf: Option<Pdf>,
}

impl File {
    /// A file that is no figure.
    pub fn new(path: impl Into<String>, text: String) -> Self {
        Self { path: path.into(), text, pdf: None }
    }

    pub(super) fn of_figure(Drawn { path, print }: Drawn) -> Self {
        Self { path: path + ".svg", text: print.svg(), pdf: Some(print.pdf()) }
    }

    /// Where this figure's PDF twin belongs.
    pub fn pdf_path(&self) -> String {
        format!("{}.pdf", self.path.trim_end_matches(".svg"))
    }

    /// Where its PNG twin belongs. Observers' own figures have none: hundreds would take minutes.
    pub fn png_path(&self) -> Option<String> {
        let stem = self.path.strip_suffix(".svg").filter(|stem| !stem.starts_with(OF_OBSERVERS))?;
        Some(format!("{stem}.png"))
    }
}
