//! Seeded damage, for the tests of parsers.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

/// Characters that mean something in JSON, a table or base64, and a byte that is never UTF-8.
const CHARACTERS: &[u8] = b"{}[]\"'\\,;:<-.0123456789eabcASZ \n\r\xff";
const WORDS: [&str; 8] =
    ["ü", "\u{feff}", "null", "NA", "1e308", "1e999", "4294967295", "4294967296"];

/// `original` with a few short stretches replaced.
pub fn mutate(original: &[u8], rng: &mut impl Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..3));
        let insert = match rng.random_range(0..10) {
            0 => vec![rng.random()],
            1 => bytes[start / 2..start].to_vec(),
            2 => WORDS.choose(rng).unwrap().as_bytes().to_vec(),
            _ => (0..rng.random_range(0..3)).map(|_| *CHARACTERS.choose(rng).unwrap()).collect(),
        };
        bytes.splice(start..end, insert);
    }
    bytes
}
