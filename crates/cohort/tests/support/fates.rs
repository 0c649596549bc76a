//! Random decisions about files of every kind, and random changes that must not move them.

use std::collections::BTreeSet;
use std::fmt::Write;

use cohort::{Exclusion, Extent};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::*;

const STUDY: &str = r#"{"blocks": 2, "angles": 8, "parts": [{"name": "1"}, {"name": "11"}]}"#;

/// Every trial has a response time of its own, by which it is known whatever becomes of it.
struct Clock(u32);

impl Clock {
    fn next(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }

    /// Rows that end in a phase, an angle, an answer and a time.
    fn rows(&mut self, start: &str, rng: &mut ChaCha8Rng) -> String {
        let mut text = String::new();
        for (row, (angle, shape)) in person(10.0).answers(8, 32, rng).into_iter().enumerate() {
            let (phase, angle) = (["1", "11"][row / 16], angle.degrees());
            writeln!(text, "{start},{phase},{angle},{},{}", shape.name(), self.next()).unwrap();
        }
        text
    }
}

/// Trial files, a minimal table, unnamed files and a file of several results.
pub fn every_kind_of_file(rng: &mut ChaCha8Rng) -> Analysis {
    let (mut clock, mut files) = (Clock(300), Vec::new());
    for (participant, study) in [("p1", "a"), ("p1", "b"), ("p11", "a"), ("p11", "a")] {
        let run = with(&run_of(STUDY, participant, &observer(20.0), rng.random()), "study", study);
        files.push(rewritten(&run, "rt_ms", |_, _| clock.next().to_string()));
    }
    let rows = ["m1,x", "m1,y", "m11,x"].map(|start| clock.rows(start, rng)).concat();
    files.push(format!("participant,condition,phase,angle_deg,response,rt_ms\n{rows}"));
    let mut result = |who: &str| format!("who,phase,ori,response,rt\n{}", clock.rows(who, rng));
    files.extend([result("u1"), result("u2"), ["j1", "j2", "j3"].map(result).concat()]);

    let mut analysis = Analysis::of(files);
    analysis.map(mapping(json!({})));
    analysis
}

fn mapping(mut keys: serde_json::Value) -> serde_json::Value {
    keys["person"] = "result".into();
    keys["facts"] = json!(["phase"]);
    keys["rt"] = json!({"column": "rt", "unit": "ms"});
    mapping_of("ori", keys)
}

/// The trials that count, and those that are excluded. The rest are erased.
#[track_caller]
pub fn fates(analysis: &Analysis) -> [BTreeSet<u32>; 2] {
    let mut fates = [BTreeSet::new(), BTreeSet::new()];
    for observer in analysis.settled().observers {
        let times = observer.answers.response_times().into_iter().map(|ms| ms as u32);
        fates[usize::from(observer.exclusion.is_some())].extend(times);
    }
    fates
}

/// Excludes or erases somebody, and checks that it takes what it should and nothing else.
pub fn decide(analysis: &mut Analysis, rng: &mut ChaCha8Rng) -> &'static str {
    let (plan, [counted, _]) = (analysis.settled(), fates(analysis));
    let place = rng.random_range(0..plan.observers.len());
    let chosen = &plan.observers[place];
    let (step, extent) =
        *[("erase", Extent::Person), ("exclude", Extent::Person), ("narrowly", Extent::Observer)]
            .choose(rng)
            .unwrap();
    match step {
        "erase" => analysis.choices.erase(&plan, chosen.about.participant),
        _ => analysis.choices.exclude(Exclusion::new(plan.observer(place, extent), "why")),
    }
    let times_of = |one: &cohort::Answers| one.response_times().into_iter().map(|ms| ms as u32);
    let theirs =
        plan.observers.iter().filter(|one| one.about.participant == chosen.about.participant);
    let least = BTreeSet::from_iter(times_of(&chosen.answers));
    let most = match extent {
        Extent::Person => theirs.flat_map(|one| times_of(&one.answers)).collect(),
        Extent::Observer => least.clone(),
    };
    let [now, _] = fates(analysis);
    assert!(
        now.is_disjoint(&least) && (&counted - &now).is_subset(&most),
        "{step} {}",
        chosen.about.id
    );
    step
}

/// Changes how the same answers are kept or read.
pub fn disturb(analysis: &mut Analysis, rng: &mut ChaCha8Rng) -> &'static str {
    let steps =
        ["shuffle", "rename", "move", "zip", "copy", "resave", "map", "turn", "divide", "save"];
    let step = *steps.choose(rng).unwrap();
    let files = &mut analysis.files;
    match step {
        "shuffle" => files.shuffle(rng),
        "rename" => {
            let mut names = Vec::from_iter(files.iter().map(|(name, _)| name.clone()));
            names.shuffle(rng);
            files.iter_mut().zip(names).for_each(|((name, _), new)| *name = new);
        }
        "move" => files
            .iter_mut()
            .for_each(|(name, _)| *name = format!("{}/{name}", rng.random_range(0..3))),
        "zip" => {
            let loose =
                files.extract_if(.., |(_, bytes)| !bytes.starts_with(b"PK") && rng.random());
            let loose = Vec::from_iter(loose);
            files.push((format!("{}.zip", rng.random::<u32>()), zipped(&loose)));
        }
        "copy" => files
            .push((format!("{}.csv", rng.random::<u32>()), files.choose(rng).unwrap().1.clone())),
        "resave" => {
            for (_, bytes) in files
                .iter_mut()
                .filter(|(_, bytes)| !bytes.starts_with(b"PK") && !bytes.contains(&b';'))
            {
                let text = String::from_utf8_lossy(bytes).replace(",90,", ",90.00,");
                *bytes = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n").into();
            }
        }
        "map" => {
            let keys = [
                json!({}),
                json!({"participant": "who"}),
                json!({"condition": "phase"}),
                json!({"participant": "who", "session": "phase"}),
            ];
            analysis.map(mapping(keys.choose(rng).unwrap().clone()));
        }
        "turn" => {
            let mut turned = mapping_of("angle_deg", json!({}));
            turned["angle"]["zero"] = (*["up", "left"].choose(rng).unwrap()).into();
            analysis.map(json!({"angle": turned["angle"]}));
        }
        "divide" => {
            _ = analysis
                .within([&[][..], &["phase"], &["side"], &["phase", "side"]].choose(rng).unwrap())
        }
        _ => drop(analysis.save()),
    }
    step
}
