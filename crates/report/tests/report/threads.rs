//! The lab and the command line differ only in where and when they fit, which changes nothing.

use cohort::{Depth, Fits, Flag, Need, resolve};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::*;

const STUDY: &str = r#"{"blocks": 3, "angles": 12, "parts": [{"name": "a"}, {"name": "b"}]}"#;

/// What arrives when something is sent to a worker, or back.
fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

fn study(people: u64) -> Analysis {
    Analysis::of((0..people).map(|n| run_of(STUDY, &format!("p{n}"), &observer(5.0 * n as f64), n)))
}

fn fits_for(needs: Vec<Need>) -> Fits {
    needs.iter().map(|need| (need.key, sent(&need.job()).run())).collect()
}

#[test]
fn the_same_choices_give_the_same_result_in_whatever_order_files_and_fits_arrive() {
    for (formula, seed) in
        ["bias ~ part", "bias ~ side + block", "strength ~ session"].into_iter().zip(0..)
    {
        let mut analysis = study(6);
        analysis
            .exclude("p2 (a)")
            .modelling(formula)
            .choices
            .exclude_flagged
            .insert(Flag::HighLapse);
        let expected = report::fit_json(&analysis.cohort());

        let (rng, mut fits) = (&mut rng(seed), Fits::new());
        let mut sources = Vec::from_iter(analysis.sources().iter().map(sent));
        sources.shuffle(rng);
        for arrived in 1..=sources.len() {
            let plan = resolve(&Vec::from_iter(&sources[..arrived]), &analysis.choices);
            let mut needs = plan.needs(Depth { checks: false, sessions: rng.random() }, &fits);
            needs.shuffle(rng);
            needs.truncate(rng.random_range(0..=needs.len()));
            fits.extend(fits_for(needs));
        }
        let plan = resolve(&Vec::from_iter(&sources), &analysis.choices);
        assert_eq!(
            report::fit_json(&plan.complete(plan.full_depth(), &fits)),
            expected,
            "{formula}"
        );
    }
}

#[test]
fn one_more_file_costs_only_its_own_fits_and_a_choice_costs_none() {
    let mut analysis = Analysis::of((0..5).map(|n| short_run(&format!("p{n}"), n)));
    let needs = |analysis: &Analysis, fits: &Fits| analysis.plan().needs(Depth::default(), fits);
    let fits = fits_for(needs(&analysis, &Fits::new()));
    assert_eq!(fits.len(), 5);

    analysis.exclude("p1").erase("p2").modelling("bias ~ age").files[0].0 = "renamed.csv".into();
    assert!(needs(analysis.people("people.csv", "participant,age\np0,20\n"), &fits).is_empty());
    assert_eq!(needs(analysis.add("new.csv", short_run("p5", 5)), &fits).len(), 1);
}
