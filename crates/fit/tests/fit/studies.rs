//! Studies with a planted truth, from real runs to a model's findings. The report's tests take more
//! of them on to its sentences.

use std::collections::BTreeMap;

use experiment::{Answered, Run, Study, TrialKind};
use fit::model::{
    Estimate, Findings, LeftOut, Model, Observation, Outcome, Predictor, Standing, Withheld,
};
use fit::simulation::{Change, Expectation, ExpectationError, Fact, Values};
use fit::{CatchTrials, FitSettings, Summary, Tally, wrap_deg};

use crate::estimators::{assert_near, rng, robust};

const TWO: Predictor = Predictor::Factor(2);
/// κ for A = e, at the usual σ.
const KAPPA: f64 = 0.885;

/// A bias of 16° ± 12°, log A of 1 ± 0.35, and c of 0.2.
fn adults() -> Expectation {
    let mut expected = Expectation::default();
    (expected.bias_deg.usual, expected.bias_deg.spread) = (16.0, 12.0);
    (expected.kappa.usual, expected.kappa.spread) = (KAPPA, 0.35);
    expected.concavity.usual = 0.468;
    expected
}

fn in_turn(levels: &[(&str, u32)]) -> Fact {
    let levels = levels.iter().map(|&(level, people)| (level.into(), people)).collect();
    Fact { name: "kind".into(), values: Values::InTurn(levels) }
}

fn children() -> Expectation {
    Expectation {
        facts: vec![Fact { name: "age".into(), values: Values::Between([4.0, 11.0]) }],
        ..adults()
    }
}

/// One session of 144 trials a part, with these settings too.
fn study(settings: &str) -> Study {
    Study::from_json(&format!(r#"{{"sessions": 1, "blocks": 4 {settings}}}"#)).unwrap()
}

/// Each person's run, with their first fact.
fn runs(study: &Study, expected: &Expectation, people: u32) -> Vec<(Run, String)> {
    expected.check(study).unwrap();
    let run = |index: u32| {
        let person = expected.person(1, index);
        let conditions = &study.conditions;
        let condition =
            conditions.get(index as usize % conditions.len().max(1)).map_or("", |name| name);
        let run = person.run(study, &format!("p{index}"), condition, &mut rng(index.into()));
        (run, person.facts.first().map_or_else(String::new, |(_, value)| value.clone()))
    };
    (0..people).map(run).collect()
}

/// The answers at each value of `column`.
fn tallies(run: &Run, column: impl Fn(&Answered) -> u32) -> BTreeMap<u32, Tally> {
    let mut tallies = BTreeMap::<u32, Tally>::new();
    for row in run.answers() {
        let (tally, (light, angle, response)) =
            (tallies.entry(column(row)).or_default(), row.answer.outcome());
        if row.kind == TrialKind::Catch {
            let failed = u32::from(response != row.answer.trial.shape);
            tally.record_catch_trials(CatchTrials { answered: 1, failed });
        } else {
            tally.record_in(light, angle, response);
        }
    }
    tallies
}

fn parts(run: &Run) -> Vec<Summary> {
    let tallies = tallies(run, |row| row.part as u32);
    tallies.values().map(|tally| Summary::of(tally, &robust(tally))).collect()
}

fn slices(run: &Run, column: impl Fn(&Answered) -> u32) -> Vec<Summary> {
    Summary::of_slices(&Vec::from_iter(tallies(run, column).into_values()), &FitSettings::default())
        .unwrap()
}

/// A person, their predictors and a fit.
type Row = (usize, Vec<f64>, Summary);

/// Each person's fits, with `predictors` from the person, their fact and the fit's number.
fn rows(
    runs: &[(Run, String)],
    fits: impl Fn(&Run) -> Vec<Summary>,
    predictors: impl Fn(&Run, &str, usize) -> Vec<f64>,
) -> Vec<Row> {
    let mut rows = Vec::new();
    for (person, (run, fact)) in runs.iter().enumerate() {
        let own = fits(run).into_iter().enumerate();
        rows.extend(own.map(|(index, summary)| (person, predictors(run, fact, index), summary)));
    }
    rows
}

fn by_number(_: &Run, _: &str, index: usize) -> Vec<f64> {
    vec![index as f64]
}

fn by_fact(_: &Run, fact: &str, _: usize) -> Vec<f64> {
    vec![fact.parse().unwrap()]
}

/// The model of `outcome` with an effect of each predictor.
fn model(outcome: Outcome, predictors: &[Predictor]) -> Model {
    Model::new(outcome, predictors.into(), (0..predictors.len()).map(|one| vec![one]).collect())
}

fn findings(model: &Model, rows: &[Row]) -> Findings {
    let observations = Vec::from_iter(rows.iter().map(|(person, predictors, summary)| {
        Observation { person: *person, predictors: predictors.clone(), summary }
    }));
    model.fit(&observations).unwrap().findings()
}

fn estimate(findings: &Findings, term: usize) -> &Estimate {
    findings.terms[term].effect.as_ref().unwrap().estimate.as_ref().unwrap()
}

/// It is within three standard errors of the truth, and precise enough to tell that from zero.
#[track_caller]
fn assert_finds(estimate: &Estimate, truth: f64) {
    assert_near(wrap_deg(estimate.value - truth), 0.0, 3.0 * estimate.error);
    assert!(estimate.error < truth.abs() / 2.5, "{estimate:?}");
}

#[test]
fn a_learning_curve_has_its_slope_across_sessions() {
    let study = Study::from_json(r#"{"sessions": 2, "blocks": 4}"#).unwrap();
    let mut expected = adults();
    expected.bias_deg.changes.push(Change::slope("block", 1.0, 1.5));
    let blocks = |run: &Run| slices(run, |row| 4 * row.session + row.block);
    let rows = rows(&runs(&study, &expected, 24), blocks, by_number);
    let found = findings(&model(Outcome::Bias, &[Predictor::Covariate]), &rows);
    assert_finds(estimate(&found, 0), 1.5);
    assert_eq!((estimate(&found, 0).people, found.flips.len()), (24, 0));
}

#[test]
fn people_who_expect_light_from_below_leave_the_mean_but_not_the_concavity() {
    let mut expected =
        Expectation { facts: vec![in_turn(&[("below", 3), ("above", 17)])], ..adults() };
    expected.bias_deg.changes.push(Change::at(&[("kind", "below")], 180.0));
    let rows =
        rows(&runs(&study(r#", "catch_trials": 5"#), &expected, 20), parts, |_, _, _| Vec::new());
    let [all, others] =
        [&rows[..], &rows[3..]].map(|rows| findings(&model(Outcome::Bias, &[]), rows));
    assert_eq!((&all.opposite[..], all.people), (&[0, 1, 2][..], 17));
    assert_near(estimate(&all, 0).value, estimate(&others, 0).value, 1e-3);
    assert_eq!(findings(&model(Outcome::Concavity, &[]), &rows).people, 20);
}

#[test]
fn swapped_keys_and_guessing_are_left_out_only_of_what_they_spoil() {
    let expected = Expectation { careless: 0.15, swapped_keys: 0.15, ..adults() };
    let rows =
        rows(&runs(&study(r#", "catch_trials": 5"#), &expected, 24), parts, |_, _, _| Vec::new());
    let outcomes = [Outcome::Bias, Outcome::Concavity, Outcome::Strength, Outcome::Lapse];
    let found = outcomes.map(|outcome| findings(&model(outcome, &[]), &rows));
    let mut sorts = Vec::new();
    for index in 0..24 {
        use {Standing::*, fit::simulation::Sort};
        let sort = expected.person(1, index as u32).sort;
        let lapse = found[3].values[index].value.unwrap();
        let standings = found.each_ref().map(|found| found.values[index].standing);
        let [undirected, random, mirrored] =
            [self::LeftOut::NoDirection, self::LeftOut::AtRandom, self::LeftOut::KeysInDoubt]
                .map(Standing::LeftOut);
        match sort {
            Sort::Careless => assert_eq!(standings, [undirected, random, random, Counted]),
            Sort::SwappedKeys => assert_eq!(standings, [Opposite, mirrored, Counted, Counted]),
            _ => assert_eq!(standings, [Counted; 4]),
        }
        assert!(if sort == Sort::Careless { lapse > 0.9 } else { lapse < 0.3 }, "{sort:?} {lapse}");
        sorts.push(sort);
    }
    assert!(sorts.contains(&fit::simulation::Sort::Careless) && !found[0].opposite.is_empty());
}

#[test]
fn inattentive_children_differ_in_lapses_and_not_in_strength() {
    let mut expected = children();
    expected.lapse.usual = 0.35;
    expected.lapse.changes.push(Change::slope("age", 4.0, 0.68));
    let rows = rows(&runs(&study(r#", "catch_trials": 3"#), &expected, 80), parts, by_fact);
    let [strength, lapse] = [Outcome::Strength, Outcome::Lapse]
        .map(|outcome| findings(&model(outcome, &[Predictor::Covariate]), &rows));
    assert_finds(estimate(&lapse, 0), -0.043);
    assert!(estimate(&strength, 0).test.p_value > 0.05 && strength.people == 80);
    // A κ of 0.885 ± 35% has a mean vector of 0.41.
    assert_finds(strength.cells[0].estimate.as_ref().unwrap(), 0.41);
}

#[test]
fn children_who_favour_bumps_stay_in_a_model_of_concavity() {
    let mut expected = children();
    (expected.kappa.usual, expected.concavity.usual) = (0.07, 0.27);
    expected.kappa.changes.push(Change::slope("age", 4.0, 1.45));
    expected.concavity.changes.push(Change::slope("age", 4.0, 1.13));
    let rows = rows(&runs(&study(""), &expected, 40), parts, by_fact);
    assert!(rows.iter().filter(|(.., summary)| summary.bias.is_none()).count() > 5);
    let [concavity, strength] = [Outcome::Concavity, Outcome::Strength]
        .map(|outcome| findings(&model(outcome, &[Predictor::Covariate]), &rows));
    assert_eq!((concavity.people, strength.people), (40, 40));
    assert_finds(estimate(&concavity, 0), 0.028);
    assert!(estimate(&strength, 0).interval[0] > 0.0);
}

#[test]
fn faint_shading_has_no_mean_direction_and_a_weaker_prior() {
    let study = study(r#", "parts": [{"name": "clear"}, {"name": "faint"}]"#);
    let mut expected =
        Expectation { facts: vec![in_turn(&[("keen", 2), ("usual", 18)])], ..adults() };
    expected
        .kappa
        .values
        .push((vec![("kind".into(), "usual".into()), ("part".into(), "faint".into())], 0.0));
    let rows = rows(&runs(&study, &expected, 20), parts, by_number);
    let found = findings(&model(Outcome::Bias, &[TWO]), &rows);
    assert_eq!(found.cells[1].estimate, Err(Withheld::NoDirection));
    assert_eq!((found.cells[0].people, estimate(&found, 0).people), (20, 2));
    let strength = findings(&model(Outcome::Strength, &[TWO]), &rows);
    assert_finds(estimate(&strength, 0), -0.37);
    assert_eq!(strength.people, 20);
    assert!(strength.cells[1].estimate.as_ref().unwrap().value < 0.1, "{:?}", strength.cells);
    assert!(estimate(&found, 0).test.degrees_of_freedom[0] >= 1.0);
    let lapse = findings(&model(Outcome::Lapse, &[TWO]), &rows);
    assert_eq!(lapse.cells[1].estimate, Err(Withheld::Inseparable));
    assert!(lapse.terms[0].effect.is_none());
}

#[test]
fn weak_priors_are_not_taken_for_strong_ones_with_many_lapses() {
    let mut expected = adults();
    expected.kappa.usual = 0.33;
    let rows = rows(&runs(&study(""), &expected, 60), parts, |_, _, _| Vec::new());
    assert_near(estimate(&findings(&model(Outcome::Strength, &[]), &rows), 0).value, 0.172, 0.025);
}

#[test]
fn people_answer_to_a_scene_in_even_and_adaptive_runs() {
    let scene = r#", "stimulus": {"scene": {"light_deg": [0, 90, 180, 270]}}"#;
    let mut expected = adults();
    expected.weight.usual = 0.5;
    for design in ["", r#", "adaptive": {"trials": 72}"#] {
        let rows =
            rows(&runs(&study(&format!("{scene}{design}")), &expected, 10), parts, |_, _, _| {
                Vec::new()
            });
        let found = findings(&model(Outcome::Weight, &[]), &rows);
        assert_near(estimate(&found, 0).value, 0.5, 0.08);
    }
}

#[test]
fn a_seed_and_an_index_give_the_same_person_whatever_else_is_expected() {
    let (plain, mut other) =
        (study(""), Expectation { careless: 0.0, drop_out: 1.0, ..children() });
    other.lapse.changes.push(Change::slope("age", 4.0, 0.5));
    let occasion = fit::simulation::Occasion {
        study: &plain,
        condition: "",
        part: 0,
        session: 1,
        part_order: 1,
        block: 1,
        position: None,
    };
    let biases = |expected: &Expectation, seed| {
        [0, 1].map(|index| expected.person(seed, index).traits(&occasion).bias_deg)
    };
    assert_eq!(biases(&adults(), 5), biases(&other, 5));
    assert!(
        biases(&adults(), 5)[0] != biases(&adults(), 5)[1]
            && biases(&adults(), 5) != biases(&adults(), 6)
    );

    let asking = study(r#", "questions": ["age"]"#);
    let (run, age) = &runs(&asking, &other, 1)[0];
    assert!(run.reply("age") == age && run.answers().len() < 144);
}

#[test]
fn an_expectation_that_would_never_hold_is_refused() {
    let refusal = |change| {
        let mut expected = children();
        expected.kappa.changes.push(change);
        expected.check(&study("")).unwrap_err()
    };
    assert_eq!(
        refusal(Change::at(&[("tilt", "1")], 2.0)),
        ExpectationError::UnknownColumn("tilt".into())
    );
    assert_eq!(refusal(Change::at(&[("side", "top")], 2.0)).to_string(), r#"side is never "top""#);
    assert_eq!(
        refusal(Change::slope("side", 0.0, 2.0)),
        ExpectationError::NotNumbers("side".into())
    );
    assert!(matches!(refusal(Change::slope("age", 0.0, -1.0)), ExpectationError::OutOfRange(_)));
}
