//! Codes as chats and spreadsheets hand them over.

use classroom::{PastedCodes, ResultCode};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The codes, and what stays in the box.
fn read(text: &str) -> (Vec<String>, String) {
    let PastedCodes { codes, rest } = PastedCodes::of(text);
    (codes.into_iter().map(String::from).collect(), rest.join("\n"))
}

#[test]
fn a_simulated_chat_gives_its_results_once_and_keeps_its_typos_under_their_senders() {
    let (codes, rest) = read(include_str!("../../../tests/fixtures/chat.txt"));
    assert_eq!(codes, ["4CES-XZ9X", "51K2-CN5K", "6Q14-4FJD"]);
    assert!(rest.contains("From Student 2 to Everyone:\n\t8B7Q-FMA6 thanks!"), "{rest}");
    assert!(rest.contains("From Student 3 to Everyone:\n\tSPPT-Y9WW"), "{rest}");
    assert_eq!(read(&rest), (vec![], rest));
}

#[test]
fn every_line_without_a_valid_code_stays_as_it_was() {
    let others = "Bo: 4e29 a5mn\nCy: SASB P192\nDi: 6xzz kza\nEd: GXZZKZ8A\noffice 4pm-5pm\n???";
    let chat = format!("Al: 4CES-XZ9X\r\n\r\n{others}\nFay: 6q14 4fjd");
    assert_eq!(read(&chat), (vec!["4CES-XZ9X".into(), "6Q14-4FJD".into()], others.into()));
}

#[test]
fn a_code_is_found_in_any_script_and_width() {
    for line in [
        "我的代码是4CES-XZ9X谢谢",
        "４ＣＥＳ－ＸＺ９Ｘ",
        "コード：４ｃｅｓーｘｚ９ｘです",
        "４ＣＥＳ\u{3000}ＸＺ９Ｘ",
        "הקוד:\u{200e}4CES\u{200e}-XZ9X",
        "Anne-4CES-XZ9X",
        "Bo: 4ces xz9x",
    ] {
        assert_eq!(read(line), (vec!["4CES-XZ9X".into()], String::new()), "{line}");
    }
}

#[test]
fn every_slip_of_one_key_stays_even_beside_a_good_code() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for _ in 0..100 {
        let code = ResultCode::new(rng.random_range(-60.0..60.0), 12.0, true, rng.random());
        let right = code.to_string();
        for place in (0..9).filter(|&place| place != 4) {
            let (before, after) = right.split_at(place);
            let other = if after.starts_with('X') { 'Y' } else { 'X' };
            let rest = &after[1..];
            for typo in [
                format!("{before}{other}{rest}"),
                format!("{before}{rest}"),
                format!("{before}X{after}"),
            ] {
                let expected = (vec!["4CES-XZ9X".into()], format!("Anna: ✓ {typo} thanks"));
                assert_eq!(read(&format!("Anna: 4CES-XZ9X {typo} thanks")), expected);
            }
        }
    }
}

#[test]
fn times_names_and_student_numbers_are_never_results() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let names = ["Fatima", "Anna", "Bo", "Michael", "Anne-Mari", "José", "Chloe", "Tom Hart"];
    for _ in 0..20_000 {
        let name = names.choose(&mut rng).expect("there are some");
        let (minute, number) = (rng.random_range(40..60), rng.random_range(40_000_000..99_999_999));
        let short = number / 10_000;
        let text = format!(
            "02/01/2027, 10:{minute} - {name}: hi\n{number}\n{name}\t{number}\n{short} {name}"
        );
        assert_eq!(read(&text), (vec![], text));
    }
}

#[test]
fn a_code_of_digits_alone_needs_its_hyphen() {
    assert_eq!(read("45120756"), (vec![], "45120756".into()));
    assert_eq!(read("4512-0756"), (vec!["4512-0756".into()], String::new()));
}
