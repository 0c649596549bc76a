//! From the PNG that a canvas or a renderer draws to the files that a journal asks for.

use std::io::Cursor;

use tiff::encoder::colortype::RGB8;
use tiff::encoder::{Compression, Predictor, Rational, TiffEncoder};
use tiff::tags::ResolutionUnit;

use super::{MM_PER_INCH, PIXELS_PER_INCH};

/// The signature and the header chunk, with which every PNG starts.
const HEAD_BYTES: usize = 33;
const WIDTH_AT: usize = 16;
/// A chunk's length, name and checksum.
const FRAME_BYTES: usize = 12;
const RESOLUTION: &[u8] = b"pHYs";
const PER_METRE: u8 = 1;

/// The pixels of a figure, which has a white ground and so needs no opacity.
pub(super) struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<[u8; 3]>,
}

impl Pixels {
    pub fn of_png(png: &[u8]) -> Option<Self> {
        let mut buffer = vec![0; minipng::decode_png_header(png).ok()?.required_bytes_rgba8bpc()];
        let mut image = minipng::decode_png(png, &mut buffer).ok()?;
        image.convert_to_rgba8bpc().ok()?;
        let rgb = image.pixels().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        Some(Self { width: image.width(), height: image.height(), rgb })
    }
}

/// `png` as an RGB TIFF with LZW compression, which prints `width` CSS pixels wide.
pub fn tiff_of_png(png: &[u8], width: f64) -> Option<Vec<u8>> {
    let (pixels, mut file) = (Pixels::of_png(png)?, Cursor::new(Vec::new()));
    let encoder = TiffEncoder::new(&mut file).ok()?.with_compression(Compression::Lzw);
    let mut encoder = encoder.with_predictor(Predictor::Horizontal);
    let mut image = encoder.new_image::<RGB8>(pixels.width, pixels.height).ok()?;
    let per_inch = f64::from(pixels.width) / width * PIXELS_PER_INCH;
    image.resolution(
        ResolutionUnit::Inch,
        Rational { n: (100.0 * per_inch).round() as u32, d: 100 },
    );
    image.write_data(pixels.rgb.as_flattened()).ok()?;
    Some(file.into_inner())
}

/// `png`, saying that it prints `width` CSS pixels wide. It is `None` if it is no PNG.
pub fn with_resolution(png: &[u8], width: f64) -> Option<Vec<u8>> {
    let word = |bytes: &[u8]| bytes.first_chunk().copied().map(u32::from_be_bytes);
    let (head, mut rest) = png.split_at_checked(HEAD_BYTES)?;
    let metres = width / PIXELS_PER_INCH * MM_PER_INCH / 1000.0;
    let density = ((f64::from(word(&head[WIDTH_AT..])?) / metres).round() as u32).to_be_bytes();
    let data = [&density[..], &density, &[PER_METRE]].concat();
    let mut sum = flate2::Crc::new();
    sum.update(RESOLUTION);
    sum.update(&data);
    let [length, sum] = [data.len() as u32, sum.sum()].map(u32::to_be_bytes);
    let mut file = [head, &length, RESOLUTION, &data, &sum].concat();
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at_checked(FRAME_BYTES.checked_add(word(rest)? as usize)?)?;
        if !chunk[4..].starts_with(RESOLUTION) {
            file.extend(chunk);
        }
    }
    Some(file)
}
