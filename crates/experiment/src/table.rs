/// A spreadsheet runs text that starts with one of these signs as a formula. The apostrophe is here
/// so that guarding can be undone without doubt.
fn is_risky(text: &str) -> bool {
    matches!(text.as_bytes(), [b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\'', ..])
}

/// A value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Text. An apostrophe goes in front if a spreadsheet would run it.
    Text(&'a str),
    /// The same, where nothing else holds the text.
    Owned(String),
    /// Text of our own making, such as a formatted number. It is written as it is.
    Plain(String),
}

impl<'a> Cell<'a> {
    /// What somebody typed. A negative number stays a number, and anything else is [text](Self::Text).
    pub fn typed(text: &'a str) -> Self {
        let is_number = |digits: &str| {
            digits.ends_with(|c: char| c.is_ascii_digit())
                && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        };
        if text.strip_prefix('-').is_some_and(is_number) {
            Self::Plain(text.into())
        } else {
            Self::Text(text)
        }
    }
}

/// Text from a table, without the apostrophe that [`Cell::Text`] may have put in front.
pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_risky(rest)).unwrap_or(text)
}

/// Writes CSV (RFC 4180) that opens intact in Excel, R and pandas.
///
/// The `csv` crate would bring a float parser, a seventh of the participant's download budget.
#[derive(Debug)]
pub struct TableWriter(String);

impl TableWriter {
    /// A table with these column names.
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        let mut table = Self(String::new());
        table.row(header.into_iter().map(Cell::Text));
        table
    }

    /// Appends a row.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) {
        for (column, cell) in cells.into_iter().enumerate() {
            if column > 0 {
                self.0.push(',');
            }
            match &cell {
                Cell::Text(text) => self.field(is_risky(text), text),
                Cell::Owned(text) => self.field(is_risky(text), text),
                Cell::Plain(text) => self.field(false, text),
            }
        }
        self.0.push('\n');
    }

    /// The file. Excel needs a byte-order mark to read UTF-8, and other readers do better without
    /// one, so it is there only if the table is not ASCII.
    pub fn finish(self) -> String {
        if self.0.is_ascii() { self.0 } else { ["\u{feff}", &self.0].concat() }
    }

    fn field(&mut self, guarded: bool, text: &str) {
        // Where a locale separates with semicolons or tabs, a spreadsheet would start a cell there.
        let quoted = text.bytes().any(|b| matches!(b, b',' | b';' | b'\t' | b'"' | b'\r' | b'\n'));
        if !quoted && !guarded {
            return self.0.push_str(text);
        }
        self.0.extend(quoted.then_some('"'));
        self.0.extend(guarded.then_some('\''));
        for character in text.chars() {
            self.0.push(character);
            self.0.extend((character == '"').then_some('"'));
        }
        self.0.extend(quoted.then_some('"'));
    }
}
