//! An experimenter's own picture, which travels inside the study file.
//!
//! It is decoded here and not by the participant's browser, since browsers that guard against
//! fingerprinting alter the pixels that a page reads back. Our decoder reads plain PNGs only. The
//! builder has the experimenter's browser redraw any other, and no new run starts with one.

mod bitmap;
mod chunks;

use std::cell::RefCell;
use std::sync::{Arc, OnceLock, Weak};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minipng::ColorType;
use serde::{Deserialize, Serialize};

pub(crate) use self::bitmap::Bitmap;
use self::chunks::{Chunk, SIGNATURE_BYTES, chunks, crc32};
use super::checked::Study;
use super::error::{Checked, require};
use super::stimulus::{Figure, Stimulus};
use crate::angle::Angle;

const PREFIX: &str = "data:image/png;base64,";

/// A PNG file as a `data:` address. Equal pictures share one decoding, however they were made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Picture(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    address: String,
    decoded: OnceLock<Result<Decoded, Flaw>>,
    speck_radius: OnceLock<Option<f64>>,
    bright_side: OnceLock<Option<Angle>>,
}

#[derive(Debug)]
struct Decoded {
    bitmap: Bitmap,
    checksum: u32,
    /// Why a browser would show it otherwise.
    misread: Option<Flaw>,
}

thread_local! {
    /// The pictures that are in use. The builder reads its study again at each keystroke.
    static IN_USE: RefCell<Vec<Weak<Shared>>> = const { RefCell::new(Vec::new()) };
}

/// Why a picture cannot be used, as what it must be.
#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
enum Flaw {
    #[strum(serialize = "a PNG picture")]
    NotPng,
    #[strum(serialize = "a PNG of at most 2 MB")]
    Heavy,
    #[strum(serialize = "a PNG of at most 2048 pixels a side")]
    Wide,
    #[strum(serialize = "a PNG that is neither damaged nor cut short")]
    Damaged,
    #[strum(serialize = "a PNG without interlacing (the builder can redraw it)")]
    Interlaced,
    #[strum(
        serialize = "a PNG with an alpha channel, and no colour key (the builder can redraw it)"
    )]
    ColourKeyed,
    #[strum(serialize = "a PNG that is not wholly transparent")]
    Empty,
    #[strum(serialize = "a PNG without an Exif orientation (the builder can redraw it)")]
    Turned,
    #[strum(serialize = "a PNG without a gamma or colours of its own (the builder can redraw it)")]
    Recoloured,
    #[strum(serialize = "a PNG that is not animated (the builder can redraw it)")]
    Animated,
    #[strum(serialize = "a PNG without faint specks round the figure (the builder can redraw it)")]
    Speckled,
}

impl Picture {
    /// The largest PNG file accepted.
    pub const MAX_BYTES: usize = 2_000_000;
    /// The most pixels on either side.
    pub const MAX_SIDE: u32 = 2048;

    /// The picture in a file. It is checked with the study that it is put in.
    pub fn from_file(bytes: &[u8]) -> Self {
        Self::from([PREFIX, &STANDARD.encode(bytes)].concat())
    }

    /// The picture in a PNG that a canvas wrote. Its pixels are upright sRGB, so whatever else the
    /// browser has put in the file is left out.
    pub fn from_canvas(file: &[u8]) -> Self {
        let Some(chunks) = chunks(file) else { return Self::from_file(file) };
        let kept = chunks.iter().filter(|chunk| chunk.holds_pixels()).map(|chunk| chunk.whole);
        Self::from_file(
            &Vec::from_iter([&file[..SIGNATURE_BYTES]].into_iter().chain(kept)).concat(),
        )
    }

    /// The `data:` address, as the study file holds it.
    pub fn address(&self) -> &str {
        &self.0.address
    }

    /// Its name in trial files: `png-` and the file's CRC-32.
    pub fn name(&self) -> String {
        format!("png-{:08x}", self.decoded().map_or(0, |decoded| decoded.checksum))
    }

    /// Nothing if we draw it just as a browser shows it, and otherwise what it must be.
    pub fn unmet_rule(&self) -> Option<&'static str> {
        self.decoded().map_or_else(Some, |decoded| decoded.misread).map(Flaw::into)
    }

    /// Whether it is a PNG that is damaged or cut short.
    pub fn is_damaged(&self) -> bool {
        matches!(self.decoded(), Err(Flaw::Damaged))
    }

    /// The radius, in pixels from the middle, beyond which it has only faint specks, if it has
    /// any. A figure is sized by its furthest pixel, so they would shrink it.
    pub fn speck_radius(&self) -> Option<f64> {
        *self.0.speck_radius.get_or_init(|| self.bitmap()?.speck_radius())
    }

    /// The direction in which it is brightest, if there is a clear one.
    pub fn bright_side(&self) -> Option<Angle> {
        *self.0.bright_side.get_or_init(|| self.bitmap()?.bright_side())
    }

    /// The pixels, which every picture of a valid study has.
    pub(crate) fn bitmap(&self) -> Option<&Bitmap> {
        Some(&self.decoded().ok()?.bitmap)
    }

    pub(super) fn validate(&self, key: &'static str) -> Checked {
        self.refuse(key, self.decoded().err().map(Flaw::into))
    }

    /// Enough of the address for a message.
    pub(super) fn excerpt(&self) -> String {
        let mut letters = self.address().chars();
        let start: String = letters.by_ref().take(30).collect();
        start + letters.next().map_or("", |_| "…")
    }

    fn refuse(&self, key: &'static str, unmet_rule: Option<&str>) -> Checked {
        unmet_rule.map_or(Ok(()), |rule| require(false, key, rule, &self.excerpt()))
    }

    fn decoded(&self) -> Result<&Decoded, Flaw> {
        self.0.decoded.get_or_init(|| decode(self.address())).as_ref().map_err(|&flaw| flaw)
    }
}

impl Study {
    /// Refuses a study with a picture that would not appear as a browser shows it. Ask this before
    /// a run begins: one that has begun keeps its pixels, and its study must go on opening.
    pub fn check_pictures(&self) -> Checked {
        let mut parts = self.design().parts().iter().enumerate();
        check_pictures(&self.stimulus)?;
        parts.try_for_each(|(index, part)| {
            check_pictures(&part.stimulus).map_err(|error| error.in_part(index))
        })
    }
}

fn check_pictures(stimulus: &Stimulus) -> Checked {
    if let Figure::Picture(figure) = &stimulus.figure {
        figure.refuse("stimulus.figure", figure.unmet_rule())?;
        figure.refuse("stimulus.figure", figure.speck_radius().map(|_| Flaw::Speckled.into()))?;
    }
    let mut backdrop = stimulus.backdrop.iter();
    backdrop.try_for_each(|backdrop| backdrop.refuse("stimulus.backdrop", backdrop.unmet_rule()))
}

fn decode(address: &str) -> Result<Decoded, Flaw> {
    let encoded = address.strip_prefix(PREFIX).ok_or(Flaw::NotPng)?;
    let file = STANDARD.decode(encoded).map_err(|_| Flaw::Damaged)?;
    let header = minipng::decode_png_header(&file)?;
    if file.len() > Picture::MAX_BYTES {
        return Err(Flaw::Heavy);
    }
    let chunks = chunks(&file).ok_or(Flaw::Damaged)?;
    if header.width().max(header.height()) > Picture::MAX_SIDE {
        return Err(Flaw::Wide);
    }
    // The decoder would paint that colour, and so change the stimulus without a word.
    if header.color_type() != ColorType::Indexed && has(&chunks, b"tRNS") {
        return Err(Flaw::ColourKeyed);
    }
    let mut buffer = vec![0; header.required_bytes_rgba8bpc()];
    let mut image = minipng::decode_png(&file, &mut buffer)?;
    image.convert_to_rgba8bpc()?;
    let pixels = image.pixels().as_chunks().0.to_vec();
    if pixels.iter().all(|&[.., opacity]: &[u8; 4]| opacity == 0) {
        return Err(Flaw::Empty);
    }
    let bitmap =
        Bitmap { width: header.width() as usize, height: header.height() as usize, pixels };
    Ok(Decoded { bitmap, checksum: crc32(&file), misread: misread(&chunks) })
}

/// What a browser would heed among `chunks`, and our decoder does not.
fn misread(chunks: &[Chunk]) -> Option<Flaw> {
    if chunks.iter().any(Chunk::turns) {
        return Some(Flaw::Turned);
    }
    let is_marked_srgb = has(chunks, b"sRGB");
    if chunks.iter().any(|chunk| chunk.recolours(is_marked_srgb)) {
        return Some(Flaw::Recoloured);
    }
    has(chunks, b"acTL").then_some(Flaw::Animated)
}

fn has(chunks: &[Chunk], name: &[u8]) -> bool {
    chunks.iter().any(|chunk| chunk.name == name)
}

impl From<minipng::Error> for Flaw {
    fn from(error: minipng::Error) -> Self {
        match error {
            minipng::Error::NotPng => Self::NotPng,
            minipng::Error::UnsupportedInterlace => Self::Interlaced,
            minipng::Error::TooLargeForUsize => Self::Wide,
            _ => Self::Damaged,
        }
    }
}

impl From<String> for Picture {
    fn from(address: String) -> Self {
        IN_USE.with_borrow_mut(|in_use| {
            in_use.retain(|shared| shared.strong_count() > 0);
            let mut known = in_use.iter().filter_map(Weak::upgrade);
            if let Some(same) = known.find(|shared| shared.address == address) {
                return Self(same);
            }
            let (decoded, speck_radius, bright_side) = Default::default();
            let shared = Arc::new(Shared { address, decoded, speck_radius, bright_side });
            in_use.push(Arc::downgrade(&shared));
            Self(shared)
        })
    }
}

impl From<Picture> for String {
    fn from(picture: Picture) -> Self {
        picture.address().into()
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.address() == other.address()
    }
}
