//! Damaged files never panic.

use import::{Preview, TextTable};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::support::mutate;
use crate::*;

#[test]
fn no_damage_panics() {
    let (mapping, rng) = (mapping(), &mut ChaCha8Rng::seed_from_u64(5));
    let counts = "participant,angle_deg,convex,trials\np1,0,3,4\np1,180,1,4\n";
    let json =
        r#"[{"subject_id":"s","task":"disc","angle":30,"shape":"convex","response":"f","rt":5}]"#;
    let (archive, xml) = (zip(&[("a.csv", MINIMAL)]), sheet(MINIMAL));
    for _ in 0..300 {
        let texts = [&rows(10..14), MINIMAL, counts, json].map(|text| mutate(text.as_bytes(), rng));
        let book = workbook(&String::from_utf8_lossy(&mutate(xml.as_bytes(), rng)));
        for bytes in texts.into_iter().chain([mutate(&archive, rng), book]) {
            for table in Source::read("file", Ok(&bytes), std::slice::from_ref(&mapping)).tables {
                assert!(table.error.is_none() || table.batches.is_empty(), "half a file is used");
            }
            drop(TextTable::read_all("file", &bytes));
            drop(Preview::read("file", &bytes, "file").map(|preview| preview.understand(&mapping)));
        }
        drop(Mapping::from_bytes(&mutate(MAPPING.as_bytes(), rng)));
    }
}
