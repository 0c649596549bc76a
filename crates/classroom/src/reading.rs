use crate::code::ResultCode;
use crate::spotting::{Spot, may_hold_a_typo, spots};

/// The result codes in some typed or pasted text, such as a chat or a spreadsheet's column.
///
/// ```
/// let pasted = classroom::PastedCodes::of("Al: 4CES-XZ9X\nBo: 6xzz kza");
/// assert_eq!((pasted.codes.len(), pasted.rest), (1, vec!["Bo: 6xzz kza".into()]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PastedCodes {
    /// The valid codes, in order.
    pub codes: Vec<ResultCode>,
    /// Every other line that is not blank. Only a person can tell a typo from chatter.
    pub rest: Vec<String>,
}

impl PastedCodes {
    /// The longest text that a page should read at once.
    pub const MAX_BYTES: usize = 1_000_000;

    /// Takes the valid codes out of `text`. A line that may have a typo beside its valid code stays
    /// too, with a tick in place of what was taken.
    pub fn of(text: &str) -> Self {
        let mut pasted = Self::default();
        for line in text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
            let spots = spots(line);
            pasted.codes.extend(spots.iter().map(|spot| spot.code));
            let left = ticked_off(line, &spots);
            if spots.is_empty() || may_hold_a_typo(&left) {
                pasted.rest.push(left);
            }
        }
        pasted
    }
}

fn ticked_off(line: &str, spots: &[Spot]) -> String {
    let (mut left, mut from) = (String::new(), 0);
    for Spot { place, .. } in spots {
        left.extend([&line[from..place.start], "✓"]);
        from = place.end;
    }
    left + &line[from..]
}
