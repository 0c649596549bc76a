//! A study in another language: the translations that we ship, and a translator's spreadsheet.
//!
//! The study file gets every text that it uses, so a participant fetches nothing more, and the file
//! is a record of the very words that they read.

use std::collections::BTreeMap;

use experiment::text::{self, Replacements};
use experiment::{Cell, Direction, Study, StudyFile, TableWriter, unguarded};

use crate::draft::Draft;
use crate::field::Options;
use crate::form::text_key;

/// The draft's key for the tag of the shipped translation, which is empty if there is none.
const CHOICE: &str = "translation";
/// The columns of the spreadsheet.
const KEY: &str = "key";
const TRANSLATION: &str = "translation";

/// A translation that we ship. Each is a file in `www/languages`.
#[derive(Clone, Copy)]
struct Language {
    tag: &'static str,
    direction: Direction,
    file: &'static str,
}

macro_rules! languages {
    ($($tag:literal, $name:literal, $direction:ident;)*) => {
        const LANGUAGES: &[Language] = &[$(Language {
            tag: $tag,
            direction: Direction::$direction,
            file: include_str!(concat!("../../../www/languages/", $tag, ".txt")),
        }),*];
        /// The choice in the form.
        pub(crate) const CHOICES: Options = &[
            ("", "English, or your own translation"),
            $(($tag, concat!($name, " (model-translated, unchecked)"))),*
        ];
    };
}

languages! {
    "ar", "Arabic", Rtl;
    "de", "German", Ltr;
    "he", "Hebrew", Rtl;
    "es", "Spanish", Ltr;
}

/// One text that a study uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wording {
    /// Its key.
    pub key: &'static str,
    /// Its English, which is simpler in a study for children.
    pub english: &'static str,
    /// What the chosen translation has for it.
    pub shipped: Option<&'static str>,
}

/// Why a spreadsheet was not taken. The draft is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SheetError {
    /// It is some other table.
    #[error("it has no column called “{0}”")]
    Column(&'static str),
    /// A key was changed, perhaps by translating it.
    #[error("“{0}” is not the key of any text; the column “key” must stay as it was")]
    Key(String),
    /// A row was copied and then changed.
    #[error("“{0}” has two different translations")]
    Twice(String),
    /// It was saved in an encoding that has lost its letters, or that does not say which they are.
    #[error("it was not saved as Unicode; save it as “CSV UTF-8” or as an Excel workbook")]
    Encoding,
}

impl Language {
    fn tagged(tag: &str) -> Option<Self> {
        LANGUAGES.iter().copied().find(|language| language.tag == tag)
    }

    /// The translation that `study` was made with, if choosing that would change nothing in it.
    fn of(study: &Study) -> Option<Self> {
        let language = Self::tagged(&study.language)?;
        let is_whole = study.text_keys().all(|key| study.text.0.iter().any(|(own, _)| own == key));
        (is_whole && language.direction == study.direction).then_some(language)
    }
}

fn texts(file: &'static str, study: &Study) -> BTreeMap<&'static str, &'static str> {
    text::entries(file, study.children).collect()
}

impl Draft {
    /// Whether a translation that we ship is chosen.
    pub(crate) fn is_translated(&self) -> bool {
        Language::tagged(self.get(CHOICE)).is_some()
    }

    /// The texts that `study`, which is this draft's, uses or has wording of its own for.
    pub fn wordings(&self, study: &Study) -> Vec<Wording> {
        let file = Language::tagged(self.get(CHOICE)).map_or("", |language| language.file);
        let (english, shipped) = (texts(text::ENGLISH, study), texts(file, study));
        let used = Vec::from_iter(study.text_keys());
        let matters = |key: &&str| used.contains(key) || !self.get(&text_key(key)).is_empty();
        let wording =
            |key| Wording { key, english: english[key], shipped: shipped.get(key).copied() };
        text::english().map(|(key, _)| key).filter(matters).map(wording).collect()
    }

    /// The file of `study` in the chosen translation, under the wording that was typed.
    pub(crate) fn translated(&self, study: &Study) -> Option<StudyFile> {
        let Language { tag, direction, .. } = Language::tagged(self.get(CHOICE))?;
        let words = |wording: Wording| Some((wording.key.into(), self.words(&wording)?.into()));
        let text = Replacements(self.wordings(study).into_iter().filter_map(words).collect());
        Some(StudyFile { language: tag.into(), direction, text, ..StudyFile::clone(study) })
    }

    /// Chooses the translation that `study` was made with, and keeps as typed only what differs.
    pub(crate) fn fill_in_translation(&mut self, study: &Study) {
        let Some(language) = Language::of(study) else { return };
        self.set(CHOICE, language.tag);
        self.set("language", &StudyFile::default().language);
        self.set("direction", "ltr");
        let shipped = texts(language.file, study);
        for key in study.text_keys() {
            if shipped.get(key) == Some(&self.get(&text_key(key))) {
                self.set(&text_key(key), "");
            }
        }
    }

    /// What participants read for `wording`, unless that is its English.
    fn words<'a>(&'a self, wording: &Wording) -> Option<&'a str> {
        Some(self.get(&text_key(wording.key))).filter(|own| !own.is_empty()).or(wording.shipped)
    }

    /// A CSV file with a row for each text of `study`, for a translator to fill in or to check.
    pub fn sheet(&self, study: &Study) -> String {
        let mut table = TableWriter::new([KEY, "English", TRANSLATION, "note"]);
        for wording in self.wordings(study) {
            let names = Vec::from_iter(placeholders(wording.english)).join(" ");
            let note =
                if names.is_empty() { names } else { format!("Keep, untranslated: {names}") };
            let words = self.words(&wording).unwrap_or("");
            table.row([wording.key, wording.english, words, &note].map(Cell::Text));
        }
        // Without this mark, Excel would save whatever is typed in an older encoding.
        format!("\u{feff}{}", table.finish().trim_start_matches('\u{feff}'))
    }

    /// Takes the translations in a [`sheet`](Self::sheet) that has come back, and counts those that
    /// changed. A row that is missing or has an empty cell changes nothing.
    pub fn take_sheet(
        &mut self,
        study: &Study,
        columns: &[impl AsRef<str>],
        rows: &[Vec<impl AsRef<str>>],
    ) -> Result<usize, SheetError> {
        let column = |name| {
            let is_named = |title: &str| title.trim().eq_ignore_ascii_case(name);
            columns
                .iter()
                .position(|title| is_named(title.as_ref()))
                .ok_or(SheetError::Column(name))
        };
        let places = [column(KEY)?, column(TRANSLATION)?];
        let mut given = BTreeMap::new();
        for row in rows {
            let [key, words] =
                places.map(|at| unguarded(row.get(at).map_or("", AsRef::as_ref).trim()));
            if words.is_empty() {
                continue;
            }
            if text::english().all(|(known, _)| known != key) {
                return Err(SheetError::Key(key.into()));
            }
            // That is what Excel writes for the letters that an older encoding lacks.
            if words.contains("???") || words.contains(char::REPLACEMENT_CHARACTER) {
                return Err(SheetError::Encoding);
            }
            if given.insert(key, words).is_some_and(|earlier| earlier != words) {
                return Err(SheetError::Twice(key.into()));
            }
        }
        Ok(self.take_texts(study, given))
    }

    fn take_texts(&mut self, study: &Study, given: BTreeMap<&str, &str>) -> usize {
        let file = Language::tagged(self.get(CHOICE)).map_or("", |language| language.file);
        let shipped = texts(file, study);
        let mut changed = 0;
        for (key, words) in given {
            let own = if shipped.get(key) == Some(&words) { "" } else { words };
            changed += usize::from(self.get(&text_key(key)) != own);
            self.set(&text_key(key), own);
        }
        changed
    }
}

/// Refuses a spreadsheet's `bytes` if they are text in an older encoding. Which one cannot be told,
/// and Hebrew that is read as Western letters would reach participants as nonsense.
pub fn check_sheet_encoding(bytes: &[u8]) -> Result<(), SheetError> {
    // Two marks of UTF-16, and the starts of a workbook and of an old one.
    const STARTS: [&[u8]; 4] = [b"\xff\xfe", b"\xfe\xff", b"PK", b"\xd0\xcf"];
    let is_unicode =
        STARTS.iter().any(|start| bytes.starts_with(start)) || str::from_utf8(bytes).is_ok();
    if is_unicode { Ok(()) } else { Err(SheetError::Encoding) }
}

/// The first `{name}` of `english` that `words` lack, and that participants would so not see.
pub fn lost_placeholder<'a>(english: &'a str, words: &str) -> Option<&'a str> {
    placeholders(english).find(|name| !words.is_empty() && !words.contains(name))
}

fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('}').filter_map(|piece| piece.get(piece.find('{')?..))
}
