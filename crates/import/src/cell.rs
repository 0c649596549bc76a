//! The text of one cell, as people, spreadsheets and other tools write it.

use experiment::unguarded;

use crate::Text;

/// What tools write for "nothing here".
const MISSING: [&str; 9] = ["", "NA", "N/A", "#N/A", "NaN", "null", "None", "undefined", "[]"];
/// What may stand between groups of three digits, beside a point or a comma.
const GROUPERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The text in a cell, without padding or the apostrophe that guards it from a spreadsheet.
pub fn text(cell: &str) -> &str {
    if is_bare(cell) { cell } else { unguarded(cell.trim()) }
}

/// Whether a cell plainly has nothing round it to take off. Nearly all are so, and this is quick.
#[inline(always)]
fn is_bare(cell: &str) -> bool {
    match *cell.as_bytes() {
        [] => true,
        [only] => only.is_ascii_alphanumeric(),
        [first, .., last] => first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric(),
    }
}

/// The text of a fact, which is empty where a tool wrote "nothing here". A level may well be
/// called "none", so that stays.
pub fn label(cell: &str) -> &str {
    let text = text(cell);
    if is_missing(text) && !text.eq_ignore_ascii_case("none") { "" } else { text }
}

/// The value in a cell. PsychoPy writes a single key or time as a list of one: `['f']`.
pub fn value(cell: &str) -> &str {
    if is_bare(cell) {
        return cell;
    }
    let cell = cell.trim();
    match cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(item) if !item.is_empty() && !item.contains(',') => item.trim_matches(['\'', '"']),
        _ => cell,
    }
}

/// Whether a value is how some tool writes "nothing here".
pub fn is_missing(value: &str) -> bool {
    !matches!(value.as_bytes(), [b'0'..=b'9', ..])
        && MISSING.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// Whether two values differ only in letter case or in how a number is spelled.
pub fn same_value(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || number(a).is_some_and(|a| Some(a) == number(b))
}

/// Whether a value means yes.
pub fn is_true(value: &str) -> bool {
    ["1", "true", "yes"].iter().any(|yes| same_value(yes, value))
}

/// Whether two column names differ only in letter case, spacing and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    match (a.as_bytes(), b.as_bytes()) {
        // A header is searched many times, and most names differ from their first letters.
        ([x @ b'a'..=b'z', ..], [y @ b'a'..=b'z', ..]) if x != y => false,
        _ => letters(a).eq(letters(b)),
    }
}

/// What all the spellings of a column's name have in common.
pub fn key(name: &str) -> String {
    letters(name).collect()
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let is_digit_at = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let mut after_digit = false;
    let kept = name.char_indices().filter_map(move |(at, letter)| {
        // A sign between two digits tells `Q1_1` from `Q11`.
        let divides = after_digit && is_digit_at(&name[at + letter.len_utf8()..]);
        after_digit = letter.is_ascii_digit();
        if letter.is_alphanumeric() { Some(letter) } else { divides.then_some('_') }
    });
    kept.flat_map(char::to_lowercase)
}

/// A finite number. Its last point or comma is the decimal mark.
pub fn number(value: &str) -> Option<f64> {
    if value.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    value.parse().ok().or_else(|| respelled(value)?.parse().ok()).filter(|x: &f64| x.is_finite())
}

fn respelled(value: &str) -> Option<String> {
    let value = value.trim_start_matches('\'').trim_end_matches(['°', ' ']).replace('−', "-");
    let (whole, fraction) = value.rsplit_once(['.', ',']).unwrap_or((&value, ""));
    let mut groups = whole.split(|c| c == '.' || c == ',' || GROUPERS.contains(&c));
    let mark = value[whole.len()..].chars().next();
    let first = groups.next()?;
    let grouped = groups.clone().all(|group| group.len() == 3);
    let sound = grouped && !first.is_empty() && mark.is_none_or(|mark| !whole.contains(mark));
    sound.then(|| format!("{first}{}.{fraction}", groups.collect::<String>()))
}

/// Whether `mark` in this number could equally set off thousands or decimals, as in `1,152`.
pub fn may_be_thousands(value: &str, mark: char) -> bool {
    value.split_once(mark).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}

/// What all the spellings of a value have in common. People type "Left" and "left", or "2" and "2.0".
pub fn level_key(value: &str) -> Text {
    number(value).map_or_else(|| value.to_lowercase(), |number| (number + 0.0).to_string()).into()
}

/// The decimal mark that a response time shows. `1.225` shows none: it is more likely 1225 ms than
/// 1 ms, while `812.345` is not likely to be 13 minutes.
pub(crate) fn decimal_mark(time: &str) -> Option<char> {
    let mark = time.chars().rfind(|c| matches!(c, '.' | ','))?;
    (number(time)? >= 100.0 || !may_be_thousands(time, mark)).then_some(mark)
}

/// A whole number. `1.000` is refused, since it may be one or a thousand.
pub fn whole(value: &str) -> Option<u32> {
    value.parse().ok().or_else(|| {
        let clear = !may_be_thousands(value, '.') && !may_be_thousands(value, ',');
        number(value).filter(|&x| clear && f64::from(x as u32) == x).map(|x| x as u32)
    })
}

/// Enough of a value to recognise it in a message.
pub fn excerpt(value: &str) -> String {
    match value.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_any_common_spelling() {
        for text in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1'234.5", "1.2345E3"] {
            assert_eq!(number(text), Some(1234.5), "{text}");
        }
        assert_eq!(number("−10°"), Some(-10.0));
        for text in ["", "inf", "-inf", "1e999", "1,2,3", "1.234.567", "10 20", "12%", "1/2", ","] {
            assert_eq!(number(text), None, "{text}");
        }
    }

    #[test]
    fn names_differ_in_their_numbers_and_not_in_their_spelling() {
        assert!(same_name("Country of birth", "country_of_Birth") && same_name("Q1.1", "q1_1"));
        assert!(!same_name("Q1_1", "Q11"));
    }

    #[test]
    fn a_whole_number_is_never_guessed() {
        assert_eq!(whole("32.0"), Some(32));
        assert_eq!(whole("1 152"), Some(1152));
        for text in ["1,000", "1.000", "-1", "2.5", "1e12"] {
            assert_eq!(whole(text), None, "{text}");
        }
    }
}
