use csv_core::{Terminator, Writer, WriterBuilder};

/// A spreadsheet runs text that starts with one of these as a formula. The apostrophe is here so
/// that guarding can be undone without doubt.
const RISKY_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// A value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Text. An apostrophe goes in front if a spreadsheet would run it.
    Text(&'a str),
    /// Text of our own making, such as a formatted number. It is written as it is.
    Plain(String),
}

/// Text from a table, without the apostrophe that [`Cell::Text`] may have put in front.
pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| rest.starts_with(RISKY_STARTS)).unwrap_or(text)
}

/// Writes CSV that opens intact in Excel, R and pandas.
#[derive(Debug)]
pub struct TableWriter {
    csv: Writer,
    bytes: Vec<u8>,
}

impl TableWriter {
    /// A table with these column names.
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        let csv = WriterBuilder::new().terminator(Terminator::Any(b'\n')).build();
        let mut table = Self { csv, bytes: Vec::new() };
        table.row(header.into_iter().map(Cell::Text));
        table
    }

    /// Appends a row.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) {
        for (column, cell) in cells.into_iter().enumerate() {
            if column > 0 {
                self.write(0, &|csv, out| csv.delimiter(out).1);
            }
            match cell {
                Cell::Text(text) if text.starts_with(RISKY_STARTS) => {
                    self.field(&format!("'{text}"));
                }
                Cell::Text(text) => self.field(text),
                Cell::Plain(text) => self.field(&text),
            }
        }
        self.write(0, &|csv, out| csv.terminator(out).1);
    }

    /// The file. Excel needs a byte-order mark to read UTF-8, and other readers do better without
    /// one, so it is there only if the table is not ASCII.
    pub fn finish(self) -> String {
        let mut text = String::from_utf8(self.bytes).expect("quoting keeps text valid");
        if !text.is_ascii() {
            text.insert(0, '\u{feff}');
        }
        text
    }

    fn field(&mut self, text: &str) {
        self.write(text.len(), &|csv, out| csv.field(text.as_bytes(), out).2);
    }

    /// Gives the encoder room for `length` bytes that are all quotes, and keeps what it writes.
    fn write(&mut self, length: usize, encode: &dyn Fn(&mut Writer, &mut [u8]) -> usize) {
        let start = self.bytes.len();
        self.bytes.resize(start + 2 * length + 4, 0);
        let written = encode(&mut self.csv, &mut self.bytes[start..]);
        self.bytes.truncate(start + written);
    }
}
