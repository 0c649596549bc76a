//! No change to how the answers are kept or read moves an exclusion or an erasure.

use std::collections::BTreeSet;

use cohort::Flag;
use rand::RngExt;

use crate::fates::{decide, disturb, every_kind_of_file, fates};
use crate::*;

#[test]
fn shuffling_renaming_moving_zipping_mapping_and_dividing_change_no_trial_s_fate() {
    for seed in 0..seeds(25) {
        let rng = &mut rng(seed);
        let (mut analysis, mut steps) = (every_kind_of_file(rng), Vec::new());
        for _ in 0..3 {
            steps.push(decide(&mut analysis, rng));
            let before = fates(&analysis);
            for _ in 0..4 {
                steps.push(disturb(&mut analysis, rng));

                assert!(fates(&analysis) == before, "seed {seed}: {steps:?}");
            }
        }
        let [counted, excluded] = fates(&analysis);
        let mappings = analysis.choices.mappings.clone();
        analysis.choices = cohort::Choices { mappings, ..analysis.choices.started_again() };
        assert!(fates(&analysis)[0] == &counted | &excluded, "seed {seed}: the erased are back");
    }
}

#[test]
fn saving_again_changes_nothing() {
    for seed in 0..seeds(8) {
        let rng = &mut rng(seed);
        let mut analysis = every_kind_of_file(rng);
        for _ in 0..3 {
            decide(&mut analysis, rng);
            disturb(&mut analysis, rng);
        }
        let first = analysis.save();
        assert_eq!(analysis.save(), first, "seed {seed}");
    }
}

#[test]
fn a_rule_is_stored_as_a_rule_and_holds_for_whoever_comes() {
    let faults = [
        (Flag::FastAnswers, "rt_ms", "120"),
        (Flag::OneKey, "response", "convex"),
        (Flag::FailedKeyCheck, "key_check", "failed"),
        (Flag::InvertedScreen, "screen_check", "failed"),
    ];
    for seed in 0..seeds(8) {
        let rng = &mut rng(seed);
        let rule = BTreeSet::from_iter(faults.iter().map(|own| own.0).filter(|_| rng.random()));
        let mut analysis = Analysis::of([""; 0]);
        analysis.choices.exclude_flagged = rule.clone();
        // The same identifiers come three times, with other faults each time.
        for _ in 0..3 {
            let (mut files, mut expected) = (Vec::new(), Vec::new());
            for name in ["p1", "p2", "p3", "p4"] {
                let (flag, column, value) = faults[rng.random_range(0..faults.len())];
                files.push(with(&short_run(name, rng.random()), column, value));
                expected.extend(
                    rule.contains(&flag).then(|| format!("{name}: flagged {}", flag.name())),
                );
            }
            analysis = Analysis::of(files).following(&analysis.choices);
            assert_eq!(analysis.excluded(), expected, "seed {seed}");
            analysis.save();
        }
    }
}
