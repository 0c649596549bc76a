//! The fonts that a PDF embeds, cut down to the letters that it uses.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId};

use super::deflated;

/// The letters that both fonts have. None needs shaping.
const LETTERS: [RangeInclusive<char>; 19] = [
    ' '..='~',
    '\u{a0}'..='\u{17f}',
    '\u{218}'..='\u{21b}',
    '\u{384}'..='\u{38a}',
    '\u{38c}'..='\u{38c}',
    '\u{38e}'..='\u{3a1}',
    '\u{3a3}'..='\u{3ce}',
    '\u{400}'..='\u{45f}',
    '\u{490}'..='\u{491}',
    '\u{1ea0}'..='\u{1ef9}',
    '\u{2010}'..='\u{2027}',
    '‰'..='‰',
    '′'..='″',
    '€'..='€',
    '←'..='↓',
    '−'..='−',
    '≈'..='≈',
    '≠'..='≠',
    '≤'..='≥',
];
/// Says that a letter's code is its glyph's number.
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// PDF measures glyphs in thousandths of the size.
const UNITS: f32 = 1000.0;

/// The files of Arimo, which has Arial's shapes and Helvetica's widths.
#[derive(Clone, Copy, Debug)]
pub struct Fonts<'a> {
    /// Regular, then bold.
    pub files: [&'a [u8]; 2],
}

impl Fonts<'static> {
    /// Where the site has the files, so that a page need not load them until a PDF is saved.
    pub const PATHS: [&'static str; 2] = ["fonts/Arimo-Regular.ttf", "fonts/Arimo-Bold.ttf"];

    /// The files inside this program. One that never calls this does not carry them.
    pub fn built_in() -> Self {
        Self {
            files: [
                include_bytes!("../../../../www/fonts/Arimo-Regular.ttf"),
                include_bytes!("../../../../www/fonts/Arimo-Bold.ttf"),
            ],
        }
    }
}

/// Whether the fonts can set `text`.
pub fn can_set(text: &str) -> bool {
    text.chars().all(|letter| LETTERS.iter().any(|range| range.contains(&letter)))
}

/// One font, and the letters of it that have been used so far.
pub struct Subset<'a> {
    /// What the page calls it.
    pub name: &'static str,
    file: &'a [u8],
    face: Face<'a>,
    glyphs: GlyphRemapper,
    /// By their glyphs' numbers in the subset.
    letters: BTreeMap<u16, char>,
}

/// A line of type in one font.
pub struct Line {
    pub codes: Vec<u8>,
    /// In multiples of its size.
    pub width: f64,
}

impl<'a> Subset<'a> {
    /// Regular and bold, unless a file is no font.
    pub fn both(Fonts { files: [regular, bold] }: Fonts<'a>) -> Option<[Self; 2]> {
        Some([Self::new("Arimo-Regular", regular)?, Self::new("Arimo-Bold", bold)?])
    }

    fn new(name: &'static str, file: &'a [u8]) -> Option<Self> {
        let face = Face::parse(file, 0).ok()?;
        Some(Self { name, file, face, glyphs: GlyphRemapper::new(), letters: BTreeMap::new() })
    }

    pub fn is_used(&self) -> bool {
        !self.letters.is_empty()
    }

    /// Sets `text`, unless the font lacks one of its letters.
    pub fn set(&mut self, text: &str) -> Option<Line> {
        let mut line = Line { codes: Vec::new(), width: 0.0 };
        for letter in text.chars() {
            let glyph = self.face.glyph_index(letter)?;
            let code = self.glyphs.remap(glyph.0);
            self.letters.entry(code).or_insert(letter);
            line.codes.extend(code.to_be_bytes());
            line.width += f64::from(self.advance(glyph) / UNITS);
        }
        Some(line)
    }

    /// Writes the font as the object `id`, with further objects numbered from `next`.
    pub fn embed(&self, pdf: &mut Pdf, id: Ref, next: &mut Ref) -> Option<()> {
        let [descendant, descriptor, program, unicode] = [(); 4].map(|()| next.bump());
        let file = subsetter::subset(self.file, 0, &self.glyphs).ok()?;
        let name = format!("{}+{}", tag(&file), self.name);
        let name = Name(name.as_bytes());
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(unicode);

        let mut font = pdf.cid_font(descendant);
        font.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY);
        font.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
        let advances = self.glyphs.remapped_gids().map(|glyph| self.advance(GlyphId(glyph)));
        font.widths().consecutive(0, advances);
        font.finish();

        self.describe(pdf, descriptor, name, program);
        pdf.stream(program, &deflated(&file)?)
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), file.len() as i32);

        // This is what lets the words be searched for, copied and edited.
        let mut meanings = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        self.letters.iter().for_each(|(&code, &letter)| meanings.pair(code, letter));
        pdf.cmap(unicode, &meanings.finish());
        Some(())
    }

    fn describe(&self, pdf: &mut Pdf, id: Ref, name: Name, program: Ref) {
        /// Readers use the stems' width only to stand in for a font that is not embedded.
        const STEM: f32 = 90.0;
        let (face, bounds) = (&self.face, self.face.global_bounding_box());
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(|at| self.scaled(at));
        pdf.font_descriptor(id)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(self.scaled(face.ascender()))
            .descent(self.scaled(face.descender()))
            .cap_height(self.scaled(face.capital_height().unwrap_or(face.ascender())))
            .stem_v(STEM)
            .font_file2(program);
    }

    fn advance(&self, glyph: GlyphId) -> f32 {
        self.scaled(self.face.glyph_hor_advance(glyph).unwrap_or(0))
    }

    fn scaled(&self, font_units: impl Into<f32>) -> f32 {
        (font_units.into() * UNITS / f32::from(self.face.units_per_em())).round()
    }
}

/// Six capitals that tell one subset from another, when a typesetter puts several figures on a page.
fn tag(subset: &[u8]) -> String {
    let mut sum = flate2::Crc::new();
    sum.update(subset);
    (0..6).map(|place| char::from(b'A' + (sum.sum() / 26_u32.pow(place) % 26) as u8)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_fonts_have_every_letter_that_is_promised() {
        let letters = String::from_iter(LETTERS.into_iter().flatten());
        let subsets = Subset::both(Fonts::built_in()).expect("they are fonts");
        assert!(subsets.into_iter().all(|mut font| font.set(&letters).is_some()));
    }
}
