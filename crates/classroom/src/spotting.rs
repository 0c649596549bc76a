//! Finding the valid codes in one line.
//!
//! One random string in a thousand passes a code's check, and a lecture's chat has thousands of
//! times, names and numbers. So the check alone is never enough: the shape must be right too.

use std::ops::Range;

use crate::code::{LENGTH, ResultCode, narrow};

const HALF: usize = LENGTH / 2;
const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];

/// A code, and its bytes in the line.
pub(super) struct Spot {
    pub place: Range<usize>,
    pub code: ResultCode,
}

/// A run of Latin letters and digits. Any other script ends it, since many put no space between words.
struct Word {
    place: Range<usize>,
    symbols: String,
}

/// The codes in `line`, in order.
pub(super) fn spots(line: &str) -> Vec<Spot> {
    let words = words(line);
    let (mut spots, mut next) = (Vec::new(), 0);
    while next < words.len() {
        // In one word, in two halves, or spelled out.
        let found = [1, 2, LENGTH].into_iter().find_map(|count| {
            Some((count, read(line, words.get(next..next + count)?, words.len() == count)?))
        });
        next += found.as_ref().map_or(1, |(count, _)| *count);
        spots.extend(found.map(|(_, spot)| spot));
    }
    spots
}

/// Whether anything in `line` is at all like a code: `P192`, `SASB` or `512-0756`.
pub(super) fn may_hold_a_typo(line: &str) -> bool {
    let words = words(line);
    let is_like_a_half = |Word { symbols, .. }: &Word| {
        let is_mixed = symbols.contains(char::is_numeric) && symbols.contains(char::is_alphabetic);
        is_mixed || symbols.len() >= HALF && symbols.chars().all(char::is_uppercase)
    };
    let is_like_both = |[first, second]: &[Word; 2]| {
        let symbols = format!("{}{}", first.symbols, second.symbols);
        let is_dashed = line[first.place.end..second.place.start].starts_with(DASHES);
        is_dashed && symbols.len() >= LENGTH - 1 && symbols.contains(char::is_numeric)
    };
    words.iter().any(is_like_a_half) || words.array_windows().any(is_like_both)
}

fn words(line: &str) -> Vec<Word> {
    let mut words = Vec::<Word>::new();
    for (at, written) in line.char_indices() {
        let (symbol, end) = (narrow(written), at + written.len_utf8());
        if !symbol.is_ascii_alphanumeric() {
            continue;
        }
        match words.last_mut() {
            Some(word) if word.place.end == at => {
                word.symbols.push(symbol);
                word.place.end = end;
            }
            _ => words.push(Word { place: at..end, symbols: symbol.into() }),
        }
    }
    words
}

/// The code that `run` spells, if it is written as one.
fn read(line: &str, run: &[Word], is_whole_line: bool) -> Option<Spot> {
    if run.iter().any(|word| word.symbols.len() * run.len() != LENGTH) {
        return None;
    }
    let gaps = run.windows(2).map(|pair| &line[pair[0].place.end..pair[1].place.start]);
    let between = String::from_iter(gaps.flat_map(str::chars).map(narrow));
    if !between.chars().all(may_part_a_code) {
        return None;
    }
    let symbols = String::from_iter(run.iter().map(|word| word.symbols.as_str()));
    if is_numbering(&symbols) && !is_meant_as_code(&symbols, &between, is_whole_line) {
        return None;
    }
    let place = run.first()?.place.start..run.last()?.place.end;
    Some(Spot { place, code: symbols.parse().ok()? })
}

/// A tab parts a spreadsheet's cells. Chats put unseen marks of direction into right-to-left text.
fn may_part_a_code(c: char) -> bool {
    let is_space = c.is_whitespace() && c != '\t';
    is_space || DASHES.contains(&c) || matches!(c, '.' | '_' | '\u{200b}'..='\u{200f}')
}

/// Whether it could be a student number, perhaps with a name: four digits or more, then only letters.
fn is_numbering(symbols: &str) -> bool {
    let letters = symbols.trim_start_matches(|c: char| c.is_ascii_digit());
    symbols.len() - letters.len() >= HALF && !letters.contains(char::is_numeric)
}

/// Whether what looks like a number is a code all the same. `4512-0756` is one anywhere, and
/// `4512 ANNA` on a line of its own. `45120756` and `4512 Anna` never are.
fn is_meant_as_code(symbols: &str, between: &str, is_whole_line: bool) -> bool {
    let is_dashed = between.contains(DASHES);
    if is_dashed && between.chars().count() == 1 {
        return true;
    }
    let is_name = symbols.contains(char::is_uppercase) && symbols.contains(char::is_lowercase);
    is_whole_line && !is_name && (is_dashed || symbols.contains(char::is_alphabetic))
}
