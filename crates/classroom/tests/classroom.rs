//! Result codes, and pools of them.

#![allow(clippy::unwrap_used)]

use std::collections::HashSet;

use classroom::{Added, CodeError, MAX_STUDENTS, PastedCodes, Pool, PoolFull, Reach, ResultCode};
use experiment::text::Replacements;
use fit::{FitSettings, SimulatedPopulation, Tally, fit};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FIXTURE: &str = include_str!("../../../tests/fixtures/released/class.csv");

fn random_codes(count: usize) -> impl Iterator<Item = ResultCode> {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    (0..count).map(move |_| {
        let (bias_deg, margin_deg) =
            (rng.random_range(-180.0..180.0), rng.random_range(0.0..180.0));
        ResultCode::new(bias_deg, margin_deg, rng.random(), rng.random())
    })
}

fn pool(biases_deg: &[f64]) -> Pool {
    Pool(biases_deg.iter().map(|&bias_deg| ResultCode::new(bias_deg, 12.0, true, 0)).collect())
}

#[test]
fn version_1_codes_keep_their_meaning() {
    assert_eq!(Pool(PastedCodes::of(FIXTURE).codes).to_csv(), FIXTURE);
}

#[test]
fn a_pool_that_the_release_stored_opens_whole() {
    let stored = include_str!("../../../tests/fixtures/released/class-codes.txt");
    let pool = Pool::from_lines(stored);
    assert_eq!((pool.to_csv().as_str(), pool.to_lines().as_str()), (FIXTURE, stored));
}

#[test]
fn a_pool_takes_each_code_once_and_all_or_none() {
    let codes = Vec::from_iter(random_codes(MAX_STUDENTS + 10));
    let mut pool = Pool(codes[..2].into());
    assert_eq!(pool.add(&[codes[1], codes[2], codes[2]]), Ok(Added { new: 1, repeats: 2 }));
    assert_eq!(pool.add(&codes), Err(PoolFull));
    assert_eq!(pool.0, codes[..3]);
}

#[test]
fn every_result_survives_its_code() {
    for bias_deg in (-179..=180).map(f64::from) {
        for (margin_deg, clear, salt) in [(0.0, false, 0), (11.0, true, 99), (180.0, true, 1543)] {
            let text = ResultCode::new(bias_deg + 0.4, margin_deg, clear, salt).to_string();
            let code: ResultCode = text.parse().unwrap();
            let read = (code.bias_deg(), code.margin_deg(), code.is_clear());
            assert_eq!(read, (bias_deg, margin_deg, clear), "{text}");
        }
    }
}

#[test]
fn a_code_holds_the_fits_boundary_bias() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let tally = SimulatedPopulation::Mixed.draw(rng).tally(36, 1152, rng);
    let fitted = fit(&tally, &FitSettings::default()).unwrap();
    let (code, [from, to]) =
        (ResultCode::of(&fitted, 5), fitted.boundary_bias_interval_deg.unwrap());
    assert_eq!(code.bias_deg(), fitted.boundary_bias_deg.round());
    assert_eq!(code.margin_deg(), ((to - from) / 2.0).round());
    assert!(code.is_clear());
    assert!(
        !ResultCode::of(&fit(&Tally::default(), &FitSettings::default()).unwrap(), 5).is_clear()
    );
}

#[test]
fn equal_results_from_different_runs_get_different_codes() {
    let codes = (0..1544).map(|salt| ResultCode::new(18.0, 11.0, true, salt).to_string());
    assert_eq!(codes.collect::<HashSet<_>>().len(), 1544);
}

#[test]
fn every_wrong_symbol_and_every_swap_is_caught() {
    for code in random_codes(200) {
        let right = code.to_string().replace('-', "").into_bytes();
        let check = |typed: Vec<u8>| {
            let read = str::from_utf8(&typed).unwrap().parse::<ResultCode>();
            assert_eq!(read, if typed == right { Ok(code) } else { Err(CodeError::Mistyped) });
        };
        for place in 0..right.len() {
            for &symbol in b"0123456789ABCDEFGHJKMNPQRSTVWXYZ" {
                check([&right[..place], &[symbol], &right[place + 1..]].concat());
            }
            for other in 0..place {
                let mut swapped = right.clone();
                swapped.swap(place, other);
                check(swapped);
            }
        }
    }
}

#[test]
fn case_spacing_and_look_alikes_are_forgiven() {
    for code in random_codes(500) {
        let text = code.to_string();
        let alike = text.to_lowercase().replace('0', "o").replace('1', "l").replace('-', " – ");
        let spelled: String = text.replace('1', "I").chars().flat_map(|c| [c, '\u{a0}']).collect();
        for typed in [alike, spelled, text.replace('-', "").replace('V', "U")] {
            assert_eq!(typed.parse(), Ok(code), "{typed}");
            // Bare digits could be a student number. `chats.rs` tests those.
            if typed.replace('\u{a0}', "").parse::<u32>().is_ok() {
                continue;
            }
            assert_eq!(PastedCodes::of(&typed), PastedCodes { codes: vec![code], rest: vec![] });
        }
    }
}

#[test]
fn codes_are_found_in_a_chat_and_the_rest_is_left() {
    let codes: Vec<_> = random_codes(5).collect();
    let [a, b, c, d, e] = codes[..] else { unreachable!() };
    let short = &a.to_string()[..8];
    let chat = format!(
        "\u{feff}10:45:07 From Student 12 to Everyone: {a}\r\n\r\n2027-01-04\t\"{b}\"\n\
         3. mine is {c} {d}!\n{short}, {e}\nthank you"
    );
    let reading = PastedCodes::of(&chat);
    assert_eq!(reading.codes, codes);
    assert_eq!(reading.rest, [format!("{short}, ✓"), "thank you".into()]);
}

#[test]
fn damaged_text_never_breaks_the_reader() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let pieces = ['4', 'Z', ' ', '-', '\n', ',', 'é', '٣', '\0', '💡', 'ß'];
    for _ in 0..2000 {
        let mut text: Vec<char> = FIXTURE.chars().collect();
        for _ in 0..20 {
            let at = rng.random_range(0..text.len());
            text.splice(at..at + rng.random_range(0..2), pieces.choose(&mut rng).copied());
        }
        for code in PastedCodes::of(&String::from_iter(text)).codes {
            assert_eq!(code.to_string().parse(), Ok(code));
        }
    }
    for flood in ["4 ".repeat(500_000), "4".repeat(1_000_000)] {
        assert_eq!(PastedCodes::of(&flood).codes, []);
    }
}

#[test]
fn a_leftward_class_is_drawn_and_described_on_the_left() {
    let mut class = pool(&[10.0, 20.0, 30.0]);
    class.0.push(ResultCode::new(-120.0, 170.0, false, 0));
    let figure = plot::ArrowPlot::of_class(&class);
    assert_eq!(figure.arrows.len(), 3);
    assert!(figure.arrows.iter().all(|arrow| arrow.angle.unit_vector().0 < 0.0));
    assert!((figure.means[0].angle.degrees() - 110.0).abs() < 0.5);
    let published = figure.references[0].angles.iter().map(|angle| angle.bias_deg());
    assert_eq!(Vec::from_iter(published), [20.0, 7.0, 9.0, 18.0, 34.0, 14.0, 28.0, 16.0]);

    let describe = |student: usize| {
        class.standing(class.0[student]).describe(class.0[student], &Replacements::default())
    };
    assert_eq!(
        describe(0),
        "4 results so far. On average the class expects light from 20° left of straight above. \
         Further left than you: 2. Further right: 0."
    );
    assert!(describe(3).ends_with("counted but has no arrow."));
    let german = Replacements(vec![("class.count".into(), "Bisher {count}.".into())]);
    assert!(class.standing(class.0[0]).describe(class.0[0], &german).starts_with("Bisher 4. "));
}

#[test]
fn the_mean_is_circular() {
    let mean = pool(&[170.0, 180.0, -170.0]).summary().mean.unwrap();
    assert_eq!(mean.direction.bias_deg().abs().round(), 180.0);
    assert_eq!(pool(&[0.0, 90.0, 180.0, -90.0]).summary().mean, None);
    assert_eq!(pool(&[]).summary().mean, None);
    assert_eq!(pool(&[25.0]).summary().mean.unwrap().direction.bias_deg(), 25.0);
}

#[test]
fn a_few_sideways_phones_do_not_move_the_mean_and_a_split_class_is_told_so() {
    let typical = [10.0, 15.0, 20.0, 25.0, 30.0].repeat(5);
    let summary = pool(&[&typical[..], &[110.0, 120.0, 135.0]].concat()).summary();
    assert!((summary.mean.unwrap().direction.bias_deg() - 20.0).abs() < 2.0, "{summary:?}");
    let summary = pool(&[typical, [-160.0, -155.0, -165.0].repeat(5)].concat()).summary();
    assert!(summary.remarks.contains("One mean misleads"), "{summary:?}");
}

#[test]
fn students_are_never_sent_to_loopback() {
    let (network, proxy) = ("http://192.0.2.7:8000/", "https://lab.example/light/");
    let mut reach = Reach { public_url: None, addresses: vec![network.into()] };
    for host in ["localhost", "a.localhost:80", "127.0.0.1:8000", "[::1]:8000", "0.0.0.0:8000"] {
        assert_eq!(reach.for_students(&format!("http://{host}/")), [network]);
    }
    assert_eq!(reach.for_students(network), [network]);
    assert_eq!(reach.for_students(proxy), [proxy, network]);
    reach.public_url = Some(proxy.into());
    assert_eq!(reach.for_students(network), [proxy]);
}
