//! The personal code of someone whom no link names, such as `KFM-TRX-PBW`. It is their identifier.

use super::parameters::{ANONYMOUS, is_anonymous};

/// Without vowels, a code spells no word and has no letter that looks like a digit. Their number is
/// prime, so the check catches every wrong letter and every swap of two.
const LETTERS: &[u8; 19] = b"BCDFGHJKMNPQRSTVWXZ";
/// The letters that are drawn. Two of 1,000 people get the same ones once in 34,000 studies.
pub(super) const DRAWN: usize = 8;

/// The code with these random bytes, and then a letter that checks them.
pub(super) fn new(random: [u8; DRAWN]) -> String {
    let places = random.map(|byte| usize::from(byte) % LETTERS.len());
    let check: usize = (2..).zip(places).map(|(weight, place)| weight * place).sum();
    let mut code = String::new();
    for (index, place) in places.into_iter().chain([check % LETTERS.len()]).enumerate() {
        code.extend((index == 3 || index == 6).then_some('-'));
        code.push(LETTERS[place].into());
    }
    code
}

/// The identifier that somebody has typed, in any case and with any spacing, unless it has a slip.
pub(super) fn read(typed: &str) -> Option<String> {
    let symbols: String = typed.chars().filter(char::is_ascii_alphanumeric).collect();
    let lower = symbols.to_ascii_lowercase();
    // Release 0.2.0 made up identifiers of another form, which now serve as codes.
    if let Some(letters) = lower.strip_prefix(ANONYMOUS.trim_end_matches('-')) {
        return Some([ANONYMOUS, letters].concat()).filter(|name| is_anonymous(name));
    }
    let mut places = [0; DRAWN];
    for (place, letter) in places.iter_mut().zip(symbols.bytes()) {
        *place = LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter))? as u8;
    }
    let code = new(places);
    let letters = code.bytes().filter(u8::is_ascii_alphabetic);
    letters.eq(symbols.bytes().map(|letter| letter.to_ascii_uppercase())).then_some(code)
}

pub(super) fn is_code(identifier: &str) -> bool {
    !is_anonymous(identifier) && read(identifier).is_some_and(|code| code == identifier)
}
