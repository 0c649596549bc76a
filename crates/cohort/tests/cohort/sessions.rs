//! Which of a person's sessions came first. A change between them has a sign.

use crate::*;

/// A table for each session of six people, whose bias grows by 15° from the first to the second.
fn two_tables(labels: [&str; 2]) -> [String; 2] {
    [0, 1].map(|at| {
        Table::with("session")
            .seeded(at as u64)
            .runs(0..6, 15.0 * at as f64, labels[at])
            .csv
            .clone()
    })
}

fn change_deg(analysis: &Analysis) -> Option<f64> {
    let cohort = analysis.cohort();
    let [first, second] =
        cohort.observers[0].first_two_sessions()?.map(|own| own.estimate().unwrap());
    Some(second.headline().bias_deg - first.headline().bias_deg)
}

#[test]
fn pre_comes_before_post_whatever_the_alphabet_and_the_files_say() {
    for labels in [["pre", "post"], ["day2", "day10"], ["test", "retest"]] {
        let [earlier, later] = two_tables(labels);
        let analysis = Analysis::of([later, earlier]);
        assert_finds(&analysis.model("bias ~ session"), 0, 15.0, 5.0);
        assert!(change_deg(&analysis) > Some(0.0), "{labels:?}");
    }
}

#[test]
fn in_one_table_the_rows_give_the_order() {
    let mut table = Table::with("session");
    let analysis = table.runs(0..6, 0.0, "sober").runs(0..6, 15.0, "drunk").analysis();
    assert_finds(&analysis.model("bias ~ session"), 0, 15.0, 5.0);
}

#[test]
fn sessions_in_no_known_order_have_no_change_until_the_user_gives_one() {
    let mut analysis = Analysis::of(two_tables(["sober", "drunk"]));
    analysis.assert_says("Nothing says in which order the sessions drunk, sober came");
    assert_eq!(change_deg(&analysis), None);
    analysis.order("session", &["sober", "drunk"]);
    assert!(change_deg(&analysis) > Some(0.0));
    assert_finds(&analysis.model("bias ~ session"), 0, 15.0, 5.0);
}

#[test]
fn different_tables_without_sessions_are_sessions() {
    let [earlier, later] = two_tables(["", ""]);
    let analysis = Analysis::named([("day2.csv", later), ("day1.csv", earlier)]);
    analysis.assert_says("p0 is in 2 tables or results that name no session");
    assert_finds(&analysis.model("bias ~ session"), 0, 15.0, 5.0);
}

#[test]
fn the_hours_between_sessions_are_known() {
    let run = trials("p", &observer(20.0), 1);
    let run = rewritten(&run, "unix_time_s", |row, _| (1_000_000 + row / 288 * 90_000).to_string());
    let cohort = Analysis::of([run]).cohort();
    assert!(cohort.observers[0].about.sessions.iter().map(|own| own.gap_h).eq([None, Some(25.0)]));
}
