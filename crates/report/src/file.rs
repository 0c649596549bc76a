use cohort::InputDigest;
use plot::{Pdf, Print};
use serde::{Deserialize, Serialize};

/// An exported file of text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    /// Its place in the export, with `/` between folders. No user's text can make it lead outside.
    pub path: String,
    /// Its contents.
    pub text: String,
}

impl File {
    /// A file at `path`.
    pub fn new(path: impl Into<String>, text: String) -> Self {
        Self { path: path.into(), text }
    }

    /// What tells whether it is later changed.
    pub fn digest(&self) -> InputDigest {
        InputDigest::of(&self.path, self.text.as_bytes())
    }
}

/// An exported figure. Whoever saves it has the fonts to finish its PDF, and to draw its pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// Its place in the export, without an extension.
    pub stem: String,
    /// It as SVG.
    pub svg: String,
    /// It as PDF.
    pub pdf: Pdf,
    /// What to set beside it.
    pub caption: String,
    /// Whether it is saved as PNG and TIFF too. For hundreds of participants that would take minutes.
    pub has_pixels: bool,
}

impl Picture {
    pub(crate) fn of(name: &str, print: &Print, has_pixels: bool) -> Self {
        let (stem, caption) = (format!("figures/{name}"), print.caption().into());
        Self { stem, svg: print.svg(), pdf: print.pdf(), caption, has_pixels }
    }

    /// Its path in one format.
    pub fn path(&self, extension: &str) -> String {
        format!("{}.{extension}", self.stem)
    }
}
