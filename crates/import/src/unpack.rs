//! From the bytes of a file to the tables in it.

use std::borrow::Cow;
use std::io::{self, Cursor, Read, Write};

use calamine::{Reader, SheetType, Xlsx};
use zip::ZipArchive;

use crate::delimited::Delimited;
use crate::error::{NativeFormat, Problem};
use crate::json::Json;
use crate::limits::{self, MAX_ENTRIES, MAX_FILE_BYTES, MAX_NESTING, check_size};
use crate::rows::RowReader;
use crate::source::is_wanted;
use crate::workbook::Sheet;

const ZIP_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
/// Starts a workbook from before 2007, or one with a password.
const OLD_OFFICE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// How an export's notes and its `fit.json` start. They hold no answers, and the second can be
/// larger than any JSON that is read.
const EXPORTS_OPENINGS: [&str; 2] =
    ["Priors for light direction", r#"{"format_version":1,"software":"lightprior"#];

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;
type Found<'a> = dyn FnMut(&str, Item) + 'a;

/// One thing in a file.
pub enum Item<'a> {
    /// Rows, and the bytes of the file or workbook that they lie in.
    Table {
        rows: &'a mut dyn RowReader,
        bytes: &'a [u8],
    },
    /// The text of a lone JSON object, such as a study file.
    Object(&'a str),
    Failed(Problem),
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether this is the hidden list that one of our commands keeps of the files that it wrote.
pub fn is_list_of_files(path: &str) -> bool {
    file_name(path).starts_with(".lightprior-by-")
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') { Err(Problem::NotText) } else { Ok(text) }
}

/// Shows `found` each thing in a file.
pub fn each_item(name: &str, bytes: &[u8], found: &mut Found) {
    let allowance = limits::unpacked_allowance(bytes.len());
    Unpacker { found, allowance, unpacked: 0, entries: 0 }.file(name, bytes, 0);
}

/// Keeps one budget for a file and all that is nested in it.
struct Unpacker<'a, 'b> {
    found: &'a mut Found<'b>,
    allowance: u64,
    unpacked: u64,
    entries: u64,
}

impl Unpacker<'_, '_> {
    fn file(&mut self, name: &str, bytes: &[u8], depth: u64) {
        if let Err(problem) = self.open(name, bytes, depth) {
            (self.found)(name, Item::Failed(problem));
        }
    }

    fn open(&mut self, name: &str, bytes: &[u8], depth: u64) -> Result<(), Problem> {
        check_size(bytes.len() as u64)?;
        let matlab = bytes.starts_with(b"MATLAB ") && bytes.get(11..19) == Some(b"MAT-file");
        if let Some(format) = NativeFormat::of_name(name).or(matlab.then_some(NativeFormat::Matlab))
        {
            return Err(Problem::Native(format));
        }
        if bytes.starts_with(OLD_OFFICE_SIGNATURE) {
            return Err(Problem::OtherWorkbook);
        }
        if !ZIP_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            return self.text(name, bytes);
        }
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(Problem::unreadable)?;
        self.admit(&zip)?;
        if zip.index_for_name("xl/workbook.xml").is_some() {
            self.workbook(name, bytes, zip)
        } else if zip.index_for_name("content.xml").is_some() {
            Err(Problem::OtherWorkbook)
        } else {
            self.archive(name, zip, depth + 1)
        }
    }

    fn text(&mut self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        let text = &*decode(bytes)?;
        if text.trim_start().starts_with("*** Header Start ***") {
            return Err(Problem::Native(NativeFormat::EPrime));
        }
        if EXPORTS_OPENINGS.iter().any(|opening| text.starts_with(opening)) {
            return Err(Problem::Unrelated);
        }
        if !Json::recognises(text) {
            (self.found)(name, Item::Table { rows: &mut Delimited(text), bytes });
            return Ok(());
        }
        match Json::parse(text)? {
            Some(mut rows) => (self.found)(name, Item::Table { rows: &mut rows, bytes }),
            None => (self.found)(name, Item::Object(text)),
        }
        Ok(())
    }

    /// Charges an archive's declared contents to the budget, before any of it is unpacked.
    fn admit(&mut self, zip: &Zip) -> Result<(), Problem> {
        self.entries += zip.len() as u64;
        limits::check(self.entries, MAX_ENTRIES, "files in an archive")?;
        let mut zip = zip.clone();
        for index in 0..zip.len() {
            let size = zip.by_index_raw(index).map_err(Problem::unreadable)?.size();
            self.unpacked = self.unpacked.saturating_add(size);
        }
        limits::check_bytes(self.unpacked, self.allowance, "unpacked from an archive of this size")
    }

    fn archive(&mut self, name: &str, mut zip: Zip, depth: u64) -> Result<(), Problem> {
        limits::check(depth, MAX_NESTING, "archives inside one another")?;
        let paths = zip.file_names().map(|path| path.map(String::from));
        let paths: Vec<String> = paths.collect::<Result<_, _>>().map_err(Problem::unreadable)?;
        if paths.iter().all(|path| path.ends_with('/')) {
            return Err(Problem::Empty);
        }
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| !path.ends_with('/')) {
            let name = format!("{name}/{}", path.trim_start_matches('/'));
            let mut bytes = Vec::new();
            let wanted = if is_wanted(path) { Ok(()) } else { Err(Problem::Unrelated) };
            match wanted.and_then(|()| inflate(&mut zip, index, &mut bytes)) {
                Ok(()) => self.file(&name, &bytes, depth),
                Err(problem) => (self.found)(&name, Item::Failed(problem)),
            }
        }
        Ok(())
    }

    fn workbook(&mut self, name: &str, bytes: &[u8], mut zip: Zip) -> Result<(), Problem> {
        // The workbook's reader unpacks without a limit, so the declared sizes are proved first.
        (0..zip.len()).try_for_each(|index| inflate(&mut zip, index, &mut io::sink()))?;
        let mut book = Xlsx::new(Cursor::new(bytes)).map_err(Problem::unreadable)?;
        let mut sheets = book.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        limits::check(sheets.len() as u64, zip.len() as u64, "sheets in this workbook")?;
        let text_bytes = &mut 0;
        for sheet in &sheets {
            let title = match sheets.len() {
                1 => name.into(),
                _ => format!("{name}/{}", sheet.name),
            };
            let rows = &mut Sheet { book: &mut book, name: &sheet.name, text_bytes };
            (self.found)(&title, Item::Table { rows, bytes });
        }
        if sheets.is_empty() { Err(Problem::Empty) } else { Ok(()) }
    }
}

/// Unpacks one entry, and stops if it outgrows the size that it declares.
fn inflate(zip: &mut Zip, index: usize, out: &mut impl Write) -> Result<(), Problem> {
    let entry = zip.by_index(index).map_err(Problem::unreadable)?;
    let declared = entry.size();
    limits::check_bytes(declared, MAX_FILE_BYTES, "in one unpacked file")?;
    let actual = io::copy(&mut entry.take(declared + 1), out).map_err(Problem::unreadable)?;
    if actual > declared {
        return Err(Problem::unreadable("it is larger than the archive says"));
    }
    Ok(())
}
