use analysis::Outcome;
use analysis::export::{fit_json, methods, model_words, models_csv, report_html};
use serde_json::Value;

use crate::*;

/// Two unequal groups before and after. Both move by 5°, and the trained by 20° more.
fn training(mean_deg: f64) -> Study {
    let mut study = Study::with("phase,group");
    study.runs(0..8, mean_deg, "pre,control").runs(0..8, mean_deg + 5.0, "post,control");
    study.runs(8..20, mean_deg, "pre,trained").runs(8..19, mean_deg + 25.0, "post,trained");
    study
}

fn in_order(mut cohort: Cohort) -> Cohort {
    cohort.order_levels("Phase", vec!["PRE".into()]).unwrap();
    cohort
}

#[test]
fn a_mixed_design_is_recovered_whichever_way_the_mean_points() {
    for mean_deg in [18.0, 170.0, -95.0] {
        let found = model(&in_order(training(mean_deg).cohort()), "bias ~ phase * group");
        let within = found.factors.iter().map(|factor| factor.within);
        assert_eq!((found.people, within.collect()), (20, vec![true, false]));
        assert_finds(&found.terms[0], 15.0, 3.0);
        assert_finds(&found.terms[2], 20.0, 8.0);
        let meaning = "post − pre, in trained minus that in control";
        assert_eq!(found.terms[2].meaning.as_deref(), Some(meaning));
        let last = &found.cells[3];
        assert_eq!((found.cell_label(&last.levels), last.people), ("post, trained".into(), 11));
        assert!(fit::wrap_deg(last.mean - mean_deg - 25.0).abs() < 4.0);
        assert!(found.values.iter().all(|value| (value.value - found.cells[0].mean).abs() < 60.0));
    }
}

#[test]
fn levels_follow_the_user_or_else_the_alphabet() {
    let mut cohort = training(0.0).cohort();
    assert_finds(&model(&cohort, "bias ~ phase * group").terms[0], -15.0, 3.0);
    let error = cohort.order_levels("phase", vec!["psot".into()]).unwrap_err().to_string();
    assert_eq!(error, r#"phase has no level "psot"; its levels are post, pre"#);

    let mut study = Study::with("dose,day");
    study.runs(0..3, 0.0, "100,day10").runs(3..6, 0.0, "20,Day2").runs(6..9, 0.0, "20.0,DAY2");
    let levels = |formula| model(&study.cohort(), formula).factors.remove(0).levels;
    assert_eq!(
        [levels("bias ~ factor(dose)"), levels("bias ~ day")],
        [["20", "100"], ["Day2", "day10"]]
    );
}

#[test]
fn careless_and_reversed_people_spoil_no_outcome() {
    let mut study = training(18.0);
    let clean = in_order(study.cohort());
    for phase in ["pre,control", "post,control"] {
        study.run(20, SimulatedPerson { amplitude: 0.0, ..person(0.0) }, phase);
        study.run(21, SimulatedPerson { constant: -1.0, ..person(200.0) }, phase);
    }
    let cohort = in_order(study.cohort());
    let found = model(&cohort, "bias ~ phase * group");
    assert_finds(&found.terms[2], 20.0, 8.0);
    assert_eq!(found.left_out["with no direction"], 2);
    let turned = model_words::notes(&found).remove(1);
    assert_eq!((turned.matches("p21 (").count(), turned.matches(" (").count()), (2, 2), "{turned}");

    let formula = "concavity ~ phase * group";
    assert_eq!(model(&cohort, formula).terms, model(&clean, formula).terms);
    assert_eq!(model(&cohort, "strength ~ group").people, 21);
}

#[test]
fn a_second_cluster_is_not_passed_off_as_swapped_keys() {
    let mut study = Study::with("group");
    study.runs(0..8, 10.0, "a").runs(8..14, 10.0, "b").runs(14..17, 190.0, "b");
    let cautions = model(&study.cohort(), "bias ~ group").cautions;
    assert!(cautions[0].starts_with("3 of 9 fits at b point the opposite way"), "{cautions:?}");
}

#[test]
fn a_condition_that_abolishes_the_prior_is_an_effect_on_strength() {
    let flat = SimulatedPerson { amplitude: 0.0, ..person(0.0) };
    let (mut within, mut between) = (Study::with("condition"), Study::with("condition"));
    for number in 0..6 {
        within.run(number, person(10.0), "clear").run(number, flat, "faint");
        between.run(number, person(10.0), "clear").run(number + 6, flat, "faint");
    }
    for (study, cautions) in [(within, 0), (between, 1)] {
        let found = model(&study.cohort(), "strength ~ condition");
        assert_finds(&found.terms[0], -0.3, 0.1);
        assert_eq!((found.values.len(), found.cautions.len()), (12, cautions));
        let error = refusal(&study.cohort(), "bias ~ condition").to_string();
        assert!(
            error.ends_with("nothing to compare; some were left out (with no direction: 6)"),
            "{error}"
        );
    }
}

#[test]
fn concavity_and_response_time_have_effects_by_session() {
    let mut study = Study::with("session,rt_ms");
    for number in 0..8 {
        let rt_ms = 700 + 40 * number;
        study.run(number, person(10.0), &format!("1,{rt_ms}"));
        let later = format!("2,{}", rt_ms - 100 + number % 2 * 10);
        study.run(number, SimulatedPerson { constant: -0.6, ..person(10.0) }, &later);
    }
    study.run(8, person(10.0), "1,800");
    let cohort = study.cohort();
    let times = model(&cohort, "rt ~ session");
    assert_finds(&times.terms[0], -95.0, 2.0);
    assert_eq!((times.cells[0].people, times.cells[1].people), (9, 8), "a dropout still counts");
    assert_eq!(times.terms[0].meaning.as_deref(), Some("session 2 − session 1"));
    assert_finds(&model(&cohort, "concavity ~ session").terms[0], 0.1, 0.03);
}

#[test]
fn a_covariate_has_a_slope_and_a_line() {
    let mut study = Study::with("age,group");
    for number in 0..24 {
        let (age, group) = (20 + 2 * number, ["a", "b", "b"][number as usize % 3]);
        let bias_deg = 130.0 + 0.8 * f64::from(age) + own_deg(number) / 2.0;
        study.run(number, person(bias_deg), &format!("{age},{group}"));
    }
    study.run(24, person(0.0), ",a");
    let found = model(&study.cohort(), "bias ~ age + group");
    assert_finds(&found.terms[0], 0.8, 0.2);
    assert_eq!((found.covariates[0].mean, found.left_out["without a value of age"]), (43.0, 1));
    let points = &found.lines[0].points;
    let (first, last) = (points[0], points[points.len() - 1]);
    assert_eq!((first.at, last.at), (20.0, 62.0));
    assert!(((last.mean - first.mean) / 42.0 - found.terms[0].estimate.unwrap()).abs() < 1e-9);
}

#[test]
fn three_levels_have_one_test_and_corrected_pairs() {
    let mut study = Study::with("condition");
    study.runs(0..8, 0.0, "a").runs(0..8, 0.0, "b").runs(1..8, 20.0, "c");
    let term = model(&study.cohort(), "bias ~ condition").terms.remove(0);
    assert!(term.p_value < 0.001 && term.estimate.is_none() && term.partial_eta_squared > 0.7);
    let clear = term.pairs.iter().map(|pair| pair.p_holm < 0.05);
    assert_eq!(Vec::from_iter(clear), [false, true, true]);
    let least = term.pairs.iter().min_by(|a, b| a.test.p_value.total_cmp(&b.test.p_value)).unwrap();
    assert_eq!(least.p_holm, 3.0 * least.test.p_value);
}

#[test]
fn each_impossible_model_names_its_cause() {
    let mut study = Study::with("condition,group,site,age,lab");
    study.runs(0..4, 0.0, "a,x,north,20,one").runs(4..8, 0.0, "b,x,north,30,one");
    study.runs(8..11, 0.0, "a,y,south,40,one").runs(11..12, 0.0, "a,y,south,forty,one");
    let cohort = study.cohort();
    for (formula, cause) in [
        ("bias ~ colour", "of \"colour\"; these data offer condition, age, group, site"),
        ("bias ~ block", "to measure learning, compare parts or sessions"),
        ("bias ~ participant", "already allows for differences between people"),
        ("bias ~ age", "age holds numbers, but p11 has \"forty\""),
        ("bias ~ lab", "lab is one for everybody"),
        ("bias ~ condition * group", "nobody has condition = b with group = y"),
        ("bias ~ group + site", "site cannot be told apart from group"),
        ("rt ~ group", "without response times: 12"),
    ] {
        let message = refusal(&cohort, formula).to_string();
        assert!(message.contains(cause), "{formula}: {message}");
    }
    let pair = Study::with("group").runs(0..1, 0.0, "x").runs(1..2, 0.0, "y").cohort();
    assert!(refusal(&pair, "bias ~ group").to_string().contains("its 2 participants exactly"));
}

#[test]
fn reliability_is_high_only_where_people_differ() {
    let mut study = Study::with("session");
    for session in ["1", "2"] {
        study.runs(0..12, 18.0, session).run(12, person(198.0), session);
    }
    let all = study.cohort().reliability();
    let of = |outcome| all.iter().find(|found| found.outcome == outcome).map(|found| found.retest);
    let bias = of(Outcome::Bias).unwrap();
    assert!(
        (0.75..0.97).contains(&bias.icc) && bias.within_sd < 5.0 && bias.people == 13,
        "{bias:?}"
    );
    assert!(of(Outcome::Strength).unwrap().icc_interval[0] < 0.0 && of(Outcome::Rt).is_none());
}

#[test]
fn every_export_holds_the_models() {
    let mut study = Study::with("phase,group");
    study.runs(0..8, 0.0, "<b>,=1+1").runs(0..8, 20.0, "post,=1+1").runs(8..12, 0.0, "post,b");
    let mut cohort = study.cohort();
    let formulas = ["bias~phase", "strength ~ group", "bias ~ colour"];
    cohort.analysis.models = Some(formulas.map(|text| text.parse().unwrap()).into());

    let json: Value = serde_json::from_str(&fit_json(&cohort)).unwrap();
    let (first, compared) = (&json["models"][0], &json["comparisons"][0]["comparison"]);
    assert_eq!(
        (&first["formula"], &first["terms"][0]["term"]),
        (&"bias~phase".into(), &"phase".into())
    );
    assert_eq!(first["terms"][0]["estimate"], compared["difference_deg"]);
    assert_eq!(first["terms"][0]["p_value"], compared["test"]["p_value"]);
    assert_eq!(json["comparisons"].as_array().unwrap().len(), 1);

    let table = models_csv(&cohort);
    assert_eq!(table.lines().filter(|row| !row.contains(",note,")).count(), 7);
    assert!(
        table.contains("bias~phase,bias,term,phase,post − <b>,t,12,") && !table.contains(",=1")
    );
    let report = report_html(&cohort);
    assert!(
        report.contains("post − &lt;b&gt;") && report.contains("no participant has a value of")
    );
    assert!(methods(&cohort).contains("bias~phase, with phase within subjects (n = 12)"));
}
