//! Figures as files for a journal.

use std::cell::RefCell;
use std::rc::Rc;

use plot::{Fonts, Pdf, Print, tiff_of_png, with_resolution};
use strum::{Display, EnumIter};

use super::png_of_svg;
use crate::dom;
use crate::http::Request;
use crate::widgets::Report;

/// What a figure can be saved as.
#[derive(Clone, Copy, Display, EnumIter)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Format {
    Svg,
    Pdf,
    Png,
    Tiff,
}

impl Format {
    /// Offers `print` as a file called `stem` and this format's extension.
    pub async fn download(self, stem: String, print: Print, report: Report) {
        report.clear();
        let (kind, bytes) = match self {
            Self::Svg => ("image/svg+xml", Some(print.svg().into_bytes())),
            Self::Pdf => ("application/pdf", pdf_file(&print.pdf()).await),
            Self::Png => ("image/png", png_file(&print.svg(), print.pixels()).await),
            Self::Tiff => ("image/tiff", tiff_file(&print.svg(), print.pixels()).await),
        };
        match bytes {
            Some(bytes) => {
                dom::download(&format!("{stem}.{}", self.to_string().to_lowercase()), kind, &bytes)
            }
            None if matches!(self, Self::Pdf) => {
                report.failed("The PDF was not made. Its fonts need a connection to this site.");
            }
            None => report.failed(format!("This browser could not make the {self}.")),
        }
    }
}

/// The PNG of a figure that is so many CSS pixels wide, with its resolution.
async fn png_file(svg: &str, pixels: f64) -> Option<Vec<u8>> {
    with_resolution(&png_of_svg(svg).await.ok()?, pixels)
}

/// The same as a TIFF.
async fn tiff_file(svg: &str, pixels: f64) -> Option<Vec<u8>> {
    tiff_of_png(&png_of_svg(svg).await.ok()?, pixels)
}

/// A figure's PDF, with any lettering drawn in this browser's fonts.
pub async fn pdf_file(pdf: &Pdf) -> Option<Vec<u8>> {
    let drawn = match &pdf.lettering {
        Some(svg) => Some(png_of_svg(svg).await.ok()?),
        None => None,
    };
    let files = font_files().await?;
    pdf.finish_in(Fonts { files: files.each_ref().map(Vec::as_slice) }, drawn.as_deref())
}

/// The fonts, which are fetched when the first PDF is saved.
async fn font_files() -> Option<Rc<[Vec<u8>; 2]>> {
    thread_local! {
        static FETCHED: RefCell<Option<Rc<[Vec<u8>; 2]>>> = const { RefCell::new(None) };
    }
    if FETCHED.with_borrow(Option::is_none) {
        let fetch = async |path| Request::get(path).send().await?.ok()?.bytes().await;
        let [regular, bold] = Fonts::PATHS;
        FETCHED.set(Some(Rc::new([fetch(regular).await?, fetch(bold).await?])));
    }
    FETCHED.with_borrow(Clone::clone)
}
