//! Damaged files never panic, and their rows still add up.

use lightprior::import::preview;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::*;

const SPLINTERS: [&str; 16] = [
    ",",
    ";",
    "\"",
    "\n",
    "\r",
    "'",
    "-",
    ".",
    "[",
    "}",
    "<",
    "é",
    "\u{feff}",
    "1e308",
    "4294967295",
    "NA",
];

fn mutate(original: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..6));
        let insert = match rng.random_range(0..8) {
            0 => vec![rng.random()],
            1 => bytes[start / 2..start].to_vec(),
            _ => SPLINTERS.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, insert);
    }
    bytes
}

#[test]
fn no_damage_panics_or_loses_count() {
    let (mapping, rng) = (mapping(), &mut ChaCha8Rng::seed_from_u64(5));
    let counts = "participant,angle_deg,convex,trials\np1,0,3,4\np1,180,1,4\n";
    let json =
        r#"[{"subject_id":"s","task":"disc","angle":30,"shape":"convex","response":"f","rt":5}]"#;
    let (archive, xml) = (zip(&[("a.csv", MINIMAL)]), sheet(MINIMAL));
    for _ in 0..300 {
        let texts = [&rows(10..14), MINIMAL, counts, json].map(|text| mutate(text.as_bytes(), rng));
        let book = workbook(&String::from_utf8_lossy(&mutate(xml.as_bytes(), rng)));
        for bytes in texts.into_iter().chain([mutate(&archive, rng), book]) {
            let roster = roster_of(&[("file", &bytes)], Some(&mapping));
            for account in &roster.accounts {
                assert_eq!(account.rows, account.used + account.left_out.values().sum::<u64>());
            }
            roster.subjects.iter().for_each(|subject| drop(subject.tally()));
            drop(preview("file", &bytes).map(|preview| preview.understand(&mapping)));
        }
        drop(Mapping::from_bytes(&mutate(MAPPING.as_bytes(), rng)));
    }
}
