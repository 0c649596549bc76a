//! Planted effects, from a table's rows to a model's terms.

use cohort::models::Missing;
use fit::SimulatedPerson;
use fit::model::Outcome;

use crate::*;

/// Two unequal groups before and after. Both move by 5°, and the trained by 20° more.
fn training(mean_deg: f64) -> Analysis {
    let mut table = Table::with("phase,group");
    table.runs(0..8, mean_deg, "pre,control").runs(0..8, mean_deg + 5.0, "post,control");
    table.runs(8..20, mean_deg, "pre,trained").runs(8..19, mean_deg + 25.0, "post,trained");
    table.analysis()
}

#[test]
fn a_mixed_design_is_recovered_whichever_way_the_mean_points() {
    for mean_deg in [18.0, 170.0, -95.0] {
        let found = training(mean_deg).order("Phase", &["PRE"]).model("bias ~ phase * group");
        assert_eq!((found.findings.people, &found.findings.within), (20, &vec![true, false]));
        assert_finds(&found, 0, 15.0, 3.0);
        assert_finds(&found, 2, 20.0, 8.0);
        let last = found.findings.cells.last().unwrap();
        assert_eq!((&last.levels, last.people), (&vec![1, 1], 11));
        assert!(fit::wrap_deg(last.estimate.as_ref().unwrap().value - mean_deg - 25.0).abs() < 4.0);
    }
}

#[test]
fn levels_follow_the_user_or_else_the_alphabet() {
    let mut analysis = training(0.0);
    let cohort = analysis.modelling("bias ~ phase").cohort();
    assert_eq!(cohort.levels("group"), ["control", "trained"]);
    let error = cohort.check_order("group", &["trianed".into()]).unwrap_err().to_string();
    assert_eq!(error, r#"group has no level "trianed"; its levels are control, trained"#);
    assert_eq!(analysis.order("group", &["Trained"]).cohort().levels("group")[0], "trained");

    let mut table = Table::with("dose,day");
    table.runs(0..3, 0.0, "100,day10").runs(3..6, 0.0, "20,Day2").runs(6..9, 0.0, "20.0,day2");
    let cohort = table.analysis().cohort();
    assert_eq!([cohort.levels("dose"), cohort.levels("day")], [["20", "100"], ["Day2", "day10"]]);
}

#[test]
fn concavity_and_response_time_have_effects_by_session() {
    let mut table = Table::with("session,rt_ms");
    for number in 0..8 {
        let rt_ms = 700 + 40 * number;
        table.run(number, person(10.0), &format!("1,{rt_ms}"));
        let later = format!("2,{}", rt_ms - 100 + number % 2 * 10);
        table.run(number, SimulatedPerson { constant: -0.6, ..person(10.0) }, &later);
    }
    let analysis = table.run(8, person(10.0), "1,800").analysis();
    let times = analysis.model("rt ~ session");
    assert_finds(&times, 0, -95.0, 2.0);
    let people = Vec::from_iter(times.findings.cells.iter().map(|cell| cell.people));
    assert_eq!(people, [9, 8], "a dropout still counts");
    assert_finds(&analysis.model("concavity ~ session"), 0, 0.1, 0.03);
}

#[test]
fn a_covariate_has_a_slope_and_those_without_a_value_are_counted() {
    let mut table = Table::with("age,group");
    for number in 0..24 {
        let (age, group) = (20 + 2 * number, ["a", "b", "b"][number as usize % 3]);
        let bias_deg = 130.0 + 0.8 * f64::from(age) + own_deg(number) / 2.0;
        table.run(number, person(bias_deg), &format!("{age},{group}"));
    }
    let found = table.run(24, person(0.0), ",a").analysis().model("bias ~ age + group");
    assert_finds(&found, 0, 0.8, 0.2);
    assert_eq!(found.mean_of(0), 43.0);
    assert_eq!(found.missing[&Missing::NoValue("age".into())].len(), 1);
}

#[test]
fn each_impossible_model_names_its_cause() {
    let mut table = Table::with("condition,group,site,age,lab");
    table.runs(0..4, 0.0, "a,x,north,20,one").runs(4..8, 0.0, "b,x,north,30,one");
    table.runs(8..11, 0.0, "a,y,south,40,one").runs(11..12, 0.0, "a,y,south,forty,one");
    let analysis = table.analysis();
    for (formula, cause) in [
        ("bias ~ colour", "of \"colour\"; these data offer condition, age, group, site"),
        ("bias ~ trial", "to measure learning, use block"),
        ("bias ~ participant", "already allows for differences between people"),
        ("bias ~ age", "age holds numbers, but p11 has \"forty\""),
        ("bias ~ number(site)", "has \"north\""),
        ("bias ~ lab", "lab is one for everybody"),
        ("bias ~ condition * group", "nobody has condition = b with group = y"),
        ("bias ~ group + site", "site cannot be told apart from group"),
        ("shift ~ group", "a shift needs a part whose feedback"),
    ] {
        let message = analysis.refusal(formula);
        assert!(message.contains(cause), "{formula}: {message}");
    }
}

#[test]
fn reliability_is_high_only_where_people_differ() {
    let mut table = Table::with("session");
    for session in ["1", "2"] {
        table.runs(0..12, 18.0, session).run(12, person(198.0), session);
    }
    let all = table.analysis().cohort().reliability();
    let of = |outcome| all.iter().find(|found| found.outcome == outcome).map(|found| found.retest);
    let bias = of(Outcome::Bias).unwrap();
    assert!((0.75..0.97).contains(&bias.icc) && bias.within_sd < 5.0, "{bias:?}");
    assert_eq!(bias.people, 12, "somebody who points the opposite way would inflate it");
    assert!(of(Outcome::Strength).unwrap().icc_interval[0] < 0.0 && of(Outcome::Rt).is_none());
}

#[test]
fn weak_answers_give_no_common_direction() {
    let cohort = Analysis::of_fixtures("inputs/tables", &["weak.csv"]).cohort();
    assert_eq!(cohort.cells()[0].group.as_ref().unwrap().headline.interval_deg, None);
}
