use analysis::Flag;
use fit::{FitSettings, Method};

use crate::*;

fn flags(csv: String) -> Vec<Flag> {
    let cohort = cohort(&[csv]);
    assert_eq!(cohort.included().count(), 1, "a flag excludes nobody");
    cohort.observers[0].quality.flags.clone()
}

#[test]
fn each_kind_of_trouble_raises_its_own_flag() {
    let clean = trials("p", &observer(20.0), 1);
    let first = |rows: usize| clean.lines().take(1 + rows).collect::<Vec<_>>().join("\n");
    assert_eq!(flags(clean.clone()), []);
    assert_eq!(flags(with(&clean, "rt_ms", "150", |i| i % 20 == 0)), []);
    assert_eq!(flags(with(&clean, "rt_ms", "150", |i| i % 8 == 0)), [Flag::FastAnswers]);
    assert_eq!(flags(with(&clean, "response", "convex", |_| true)), [Flag::OneKey]);
    assert!(flags(with(&clean, "response", "convex", |i| i < 30)).contains(&Flag::OneKey));
    assert_eq!(flags(with(&clean, "key_check", "failed", |i| i < 36)), [Flag::FailedKeyCheck]);
    assert_eq!(flags(with(&clean, "interruptions", "1", |i| i < 3)), [Flag::Interruptions]);
    assert_eq!(flags(first(288)), [Flag::MissingSession]);
    assert_eq!(flags(first(400)), [Flag::Unfinished]);
    assert_eq!(flags(with(&first(400), "planned_trials", "288.0", |_| true)), [Flag::Unfinished]);
}

#[test]
fn lapses_are_flagged_under_both_methods() {
    let careless =
        ObserverModel { lapse: 0.25, ..ObserverModel::new(Prior::von_mises(Angle::UP, 3.0)) };
    let imported = imported(&[trials("p", &careless, 2)]);
    for method in Method::ALL {
        let options =
            AnalysisOptions { fit: FitSettings::default().with_method(method), checks: false };
        assert_eq!(cohort_of(&imported, &options).observers[0].quality.flags, [Flag::HighLapse]);
    }
}

#[test]
fn answers_that_break_the_symmetry_are_a_misfit() {
    let counts = [38, 20, 2, 20, 38, 20, 2, 20].iter().zip(0..);
    let rows: String = counts.map(|(convex, i)| format!("p,{},{convex},40\n", 45 * i)).collect();
    let imported = imported(&[format!("participant,angle_deg,convex,trials\n{rows}")]);
    let cohort =
        cohort_of(&imported, &AnalysisOptions { checks: true, ..AnalysisOptions::default() });
    assert!(cohort.observers[0].quality.flags.contains(&Flag::Misfit));
    assert!(analysis::export::words::checks(&cohort).contains("does not suit"));
}

#[test]
fn a_table_sorted_by_angle_has_no_streak() {
    let rows = ["p,90,convex\n".repeat(40), "p,270,concave\n".repeat(40)].concat();
    assert_eq!(flags(format!("participant,angle_deg,response\n{rows}")), []);
}
