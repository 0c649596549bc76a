use super::code;
use crate::log::random_name;

/// The start of an identifier that the page makes up for a demo or a class, and up to release 0.2.0
/// for a study too.
pub(super) const ANONYMOUS: &str = "anon-";
pub(super) const ANONYMOUS_LETTERS: usize = 8;
/// What scripts and manuals leave where a value should be.
const STAND_INS: [&str; 6] = ["id", "undefined", "null", "none", "nan", "xxxx"];

/// The parameters of a link. All of them are untrusted, and their names are read in any case.
#[derive(Clone, Debug, Default)]
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// Reads a query and a fragment. A recruiter may add its own query after the fragment.
    pub fn new(written: &str) -> Self {
        let pairs =
            written.split(['?', '#']).flat_map(|part| form_urlencoded::parse(part.as_bytes()));
        Self(pairs.map(|(name, value)| (name.into(), value.trim_ascii().into())).collect())
    }

    /// Each value given for `name`, even an empty or unfilled one.
    pub(super) fn written<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.as_str())
    }

    /// Whether `name` is among them, with a value or without.
    pub fn has(&self, name: &str) -> bool {
        self.written(name).next().is_some()
    }

    /// The first value of `name` that is not empty.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.written(name).find(|value| !value.is_empty())
    }

    /// The first value of `name` that a recruiter has really filled in.
    pub(super) fn filled(&self, name: &str) -> Option<&str> {
        self.written(name).find(|value| !is_unfilled(value) && !value.eq_ignore_ascii_case(name))
    }
}

/// Whether `value` is a placeholder, such as `{{%PROLIFIC_PID%}}`, `${e://Field/id}` or `[ID]`.
fn is_unfilled(value: &str) -> bool {
    // The start of `%CASE_ID%` is read as an escape, which gives the replacement character.
    value.is_empty()
        || value.contains(['{', '}', '[', ']', '<', '>', char::REPLACEMENT_CHARACTER])
        || value.ends_with('%')
        || STAND_INS.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// An identifier for someone whose link has none.
pub(super) fn anonymous_name(random: [u8; ANONYMOUS_LETTERS]) -> String {
    [ANONYMOUS, &random_name(&random)].concat()
}

pub(super) fn is_anonymous(identifier: &str) -> bool {
    identifier.strip_prefix(ANONYMOUS).is_some_and(|letters| {
        letters.len() == ANONYMOUS_LETTERS && letters.bytes().all(|b| b.is_ascii_lowercase())
    })
}

/// Whether a run under `identifier` belongs to someone whom no link named.
pub fn names_nobody(identifier: &str) -> bool {
    code::is_code(identifier) || is_anonymous(identifier) || is_unfilled(identifier)
}
