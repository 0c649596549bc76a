//! Models against R on a fixed case, and on directions that wrap or are opposite.

use fit::model::{
    Culprit, Effect, Findings, LeftOut, Model, ModelError, Observation, Outcome, Predictor,
    Standing, Withheld,
};
use fit::{Baseline, Reading, Summary, Verdict, retest, wrap_deg};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::estimators::{assert_near, rng};

/// Twelve people's values at three levels. The first five are one group. In R:
///
/// ```r
/// d <- data.frame(y = c(VALUES), person = gl(12, 3), level = gl(3, 1, 36),
///                 group = factor(rep(1:12 > 5, each = 3)), age = rep(AGES, each = 3))
/// ```
const VALUES: [[f64; 3]; 12] = [
    [12.0, 19.0, 27.0],
    [31.0, 33.0, 34.0],
    [-4.0, 5.0, 21.0],
    [22.0, 21.0, 19.0],
    [8.0, 17.0, 20.0],
    [25.0, 36.0, 52.0],
    [40.0, 41.0, 38.0],
    [18.0, 30.0, 37.0],
    [33.0, 31.0, 41.0],
    [29.0, 44.0, 55.0],
    [15.0, 16.0, 25.0],
    [37.0, 42.0, 40.0],
];
const AGES: [f64; 12] = [19.0, 44.0, 23.0, 31.0, 27.0, 35.0, 61.0, 20.0, 38.0, 29.0, 25.0, 52.0];
const GROUP: Predictor = Predictor::Factor(2);

/// An observation with a given value.
#[derive(Clone)]
struct Row {
    person: usize,
    predictors: Vec<f64>,
    value: f64,
    variance: f64,
}

impl Row {
    /// Its value is every outcome at once. One that is not a number has no direction.
    fn summary(&self) -> Summary {
        let reading = Reading { value: self.value, variance: self.variance };
        let mut summary = Summary::default();
        summary.verdict = Verdict::ClearDirection;
        summary.concavity = reading;
        summary.log_weight = Some(reading);
        summary.bias = Some(Reading { value: wrap_deg(self.value), ..reading })
            .filter(|_| !self.value.is_nan());
        let start = Some(Reading { value: 2.0, variance: 0.0 }).filter(|_| self.person != 11);
        summary.baseline = Some(Baseline { bias: start, rightward: self.person % 2 == 1 });
        summary
    }
}

/// The values for which `predictors` gives any.
fn observe(predictors: impl Fn(usize, usize) -> Option<Vec<f64>>) -> Vec<Row> {
    let each = (0..36).map(|row| (row / 3, row % 3)).filter_map(|(person, level)| {
        let value = VALUES[person][level];
        Some(Row { person, predictors: predictors(person, level)?, value, variance: 0.0 })
    });
    each.collect()
}

fn two_levels() -> Vec<Row> {
    observe(|_, level| (level < 2).then(|| vec![level as f64]))
}

fn group(person: usize) -> f64 {
    f64::from(person >= 5)
}

fn fitted(model: &Model, rows: &[Row]) -> Result<Findings, ModelError> {
    let summaries = Vec::from_iter(rows.iter().map(Row::summary));
    let observations = Vec::from_iter(rows.iter().zip(&summaries).map(|(row, summary)| {
        Observation { person: row.person, predictors: row.predictors.clone(), summary }
    }));
    Ok(model.fit(&observations)?.findings())
}

fn one_term(predictor: Predictor, rows: &[Row]) -> Findings {
    fitted(&Model::new(Outcome::Bias, vec![predictor], vec![vec![0]]), rows).unwrap()
}

fn crossed(second: Predictor, rows: &[Row]) -> Findings {
    let terms = vec![vec![0], vec![1], vec![0, 1]];
    fitted(&Model::new(Outcome::Bias, vec![GROUP, second], terms), rows).unwrap()
}

fn effect(findings: &Findings, term: usize) -> &Effect {
    findings.terms[term].effect.as_ref().unwrap()
}

fn value(effect: &Effect) -> f64 {
    effect.estimate.as_ref().unwrap().value
}

fn cell_mean(findings: &Findings, cell: usize) -> f64 {
    findings.cells[cell].estimate.as_ref().unwrap().value
}

#[track_caller]
fn assert_all_near(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(&found, &expected)| assert_near(found, expected, 5e-4));
}

fn numbers(effect: &Effect) -> Vec<f64> {
    let estimate = effect.estimate.as_ref().unwrap();
    let [from, to] = estimate.interval;
    vec![estimate.value, from, to, effect.test.degrees_of_freedom[0], effect.test.p_value]
}

#[test]
fn a_slope_is_that_of_lm() {
    // lm(y ~ age, subset(d, level == 1))
    let rows = observe(|person, level| (level == 0).then(|| vec![AGES[person]]));
    let found = one_term(Predictor::Covariate, &rows);
    assert_all_near(&numbers(effect(&found, 0)), &[0.80637, 0.39897, 1.21376, 10.0, 0.00131]);
    assert_eq!((found.lines[0].points[0].at, found.lines[0].points[10].at), (19.0, 61.0));
}

#[test]
fn two_levels_within_people_give_the_paired_t_test() {
    // t.test(d$y[d$level == 2], d$y[d$level == 1], paired = TRUE)
    let found = one_term(GROUP, &two_levels());
    assert_all_near(&numbers(effect(&found, 0)), &[5.75000, 2.21630, 9.28370, 11.0, 0.00431]);
}

#[test]
fn no_terms_give_the_one_sample_t_test() {
    // t.test(d$y[d$level == 1])
    let rows = observe(|_, level| (level == 0).then(Vec::new));
    let found = fitted(&Model::new(Outcome::Bias, Vec::new(), Vec::new()), &rows).unwrap();
    assert_all_near(&numbers(effect(&found, 0))[..4], &[22.16667, 13.93653, 30.39680, 11.0]);
}

#[test]
fn equivalence_is_two_one_sided_tests() {
    // t.test(d$y[d$level == 2], d$y[d$level == 1], paired = TRUE, mu = 9, alternative = "less")
    let model =
        Model { smallest: Some(9.0), ..Model::new(Outcome::Bias, vec![GROUP], vec![vec![0]]) };
    for sign in [1.0, -1.0] {
        let rows = Vec::from_iter(
            two_levels().into_iter().map(|row| Row { value: sign * row.value, ..row }),
        );
        let found = fitted(&model, &rows).unwrap();
        let equivalence = effect(&found, 0).estimate.as_ref().unwrap().equivalence.unwrap();
        assert_all_near(&[equivalence.smallest, equivalence.p_value], &[9.0, 0.03396]);
    }
}

#[test]
fn large_groups_give_welchs_test_and_tiny_ones_least_squares() {
    // t.test(y ~ level == 3, d), with every row taken as a person.
    let mut rows = observe(|_, level| Some(vec![f64::from(level == 2)]));
    rows.iter_mut().enumerate().for_each(|(person, row)| row.person = person);
    let test = effect(&one_term(GROUP, &rows), 0).test.clone();
    assert_near(test.statistic, 2.08701, 1e-3);
    assert_near(test.degrees_of_freedom[0], 23.152, 0.02);

    // lm(y ~ gl(6, 2), subset(d, level == 1))
    let rows = observe(|person, level| (level == 0).then(|| vec![(person / 2) as f64]));
    let test = effect(&one_term(Predictor::Factor(6), &rows), 0).test.clone();
    assert_near(test.statistic, 0.71758, 1e-3);
    assert_near(test.degrees_of_freedom[0], 5.0, 1e-3);
    assert_near(test.degrees_of_freedom[1], 6.0, 1e-2);
}

#[test]
fn three_levels_within_people_give_a_corrected_analysis_of_variance() {
    // anova(lm(matrix(d$y, 12, byrow = TRUE) ~ 1), X = ~1, test = "Spherical") has ε = 0.61 or 0.64.
    let found = one_term(Predictor::Factor(3), &observe(|_, level| Some(vec![level as f64])));
    let Effect { test, partial_eta_squared, .. } = effect(&found, 0);
    assert_all_near(&[test.statistic, *partial_eta_squared], &[13.46629, 0.55040]);
    assert_near(test.degrees_of_freedom[0] / 2.0, 0.62, 0.05);
    assert_near(test.degrees_of_freedom[1] / test.degrees_of_freedom[0], 11.0, 1e-6);
    let pairs = &found.terms[0].pairs;
    assert_all_near(&[pairs[0].estimate.value, pairs[0].estimate.test.p_value], &[5.75, 0.00431]);
    assert_near(pairs[1].p_holm, 3.0 * pairs[1].estimate.test.p_value, 1e-12);
}

#[test]
fn with_missing_cells_the_estimates_are_those_of_lmer() {
    // lmer(y ~ g * l + (1 | person), subset(d, level != 2)[-c(2, 9, 16, 17), ]), coded ∓0.5.
    let gaps = [(0, 2), (4, 0), (7, 2), (8, 0)];
    let rows = observe(|person, level| {
        (level != 1 && !gaps.contains(&(person, level)))
            .then(|| vec![group(person), level as f64 / 2.0])
    });
    let found = crossed(GROUP, &rows);
    assert_all_near(
        &[0, 1, 2].map(|term| value(effect(&found, term))),
        &[15.20126, 11.15231, 5.76230],
    );
    assert_near(found.spread, 10.81791, 1e-3);
    assert_eq!(found.within, [false, true]);
    assert_eq!([0, 1, 2].map(|term| effect(&found, term).people), [12, 8, 8]);
}

#[test]
fn an_interaction_has_the_effect_of_each_factor_at_each_level_of_the_other() {
    let rows = observe(|person, level| (level < 2).then(|| vec![group(person), level as f64]));
    let found = crossed(GROUP, &rows);
    let simple = &found.terms[2].simple_effects;
    let places = Vec::from_iter(simple.iter().map(|one| (one.of, one.at[0], one.effect.people)));
    assert_eq!(places, [(0, (1, 0.0), 12), (0, (1, 1.0), 12), (1, (0, 0.0), 5), (1, (0, 1.0), 7)]);
    let values = Vec::from_iter(simple.iter().map(|one| value(&one.effect)));
    assert_all_near(&values, &[197.0 / 7.0 - 13.8, 240.0 / 7.0 - 19.0, 5.2, 43.0 / 7.0]);

    let rows = observe(|person, level| Some(vec![group(person), 10.0 * level as f64]));
    let slopes = &crossed(Predictor::Covariate, &rows).terms[2].simple_effects[2..];
    assert_all_near(&[value(&slopes[0].effect), value(&slopes[1].effect)], &[0.52, 0.65]);
}

#[test]
fn an_uncertain_estimate_counts_for_little() {
    let mut rows = two_levels();
    let without = effect(&one_term(GROUP, &rows[2..]), 0).estimate.clone().unwrap();
    (rows[0].value, rows[0].variance) = (90.0, 1e5);
    let with = effect(&one_term(GROUP, &rows), 0).estimate.clone().unwrap();
    assert_near(with.value, without.value, 0.1);
    assert_near(with.error, without.error, 0.1);
}

#[test]
fn opposite_people_leave_the_means_and_stay_in_the_differences_in_any_direction() {
    let rows = observe(|person, level| (level < 2).then(|| vec![group(person), level as f64]));
    let everybody = crossed(GROUP, &rows);
    let others = Vec::from_iter(rows.iter().filter(|row| ![3, 9].contains(&row.person)).cloned());
    let others = crossed(GROUP, &others);
    for mean_deg in [0.0, 90.0, 152.0, -120.0] {
        let mut turned = rows.clone();
        for row in &mut turned {
            row.value += mean_deg + if [3, 9].contains(&row.person) { 180.0 } else { 0.0 };
        }
        let found = crossed(GROUP, &turned);
        assert_eq!((&found.opposite[..], found.people), (&[3, 9][..], 12));
        assert_all_near(&numbers(effect(&found, 0)), &numbers(effect(&others, 0)));
        for term in [1, 2] {
            assert_all_near(&numbers(effect(&found, term)), &numbers(effect(&everybody, term)));
        }
        assert_eq!([0, 1, 2].map(|term| effect(&found, term).people), [10, 12, 12]);
        assert_eq!((found.cells[0].seen, found.cells[0].people), (5, 4));
        assert_near(wrap_deg(found.values[6].value.unwrap() - turned[6].value), 0.0, 1e-9);
    }
}

#[test]
fn a_level_at_which_everybody_turns_is_an_effect() {
    for (turn_deg, flipped) in [(100.0, 0), (170.0, 12), (-150.0, 12)] {
        let mut rows = two_levels();
        rows.iter_mut().for_each(|row| row.value += turn_deg * row.predictors[0]);
        let found = one_term(GROUP, &rows);
        assert_near(value(effect(&found, 0)), turn_deg + 5.75, 0.01);
        assert_eq!(found.flips.first().map_or(0, |flip| flip.flipped.len()), flipped);
    }
}

#[test]
fn however_many_flip_they_are_told_from_those_who_do_not() {
    for flipping in 1..12 {
        let mut rows = two_levels();
        for row in rows.iter_mut().filter(|row| row.person < flipping) {
            row.value += 180.0 * row.predictors[0];
        }
        let found = one_term(GROUP, &rows);
        let (flipped, stayed): (Vec<usize>, Vec<usize>) = (0..12).partition(|&one| one < flipping);
        assert_eq!((&found.flips[0].flipped, &found.flips[0].stayed), (&flipped, &stayed));
        let minority = found.cells[1].opposite.as_ref().unwrap();
        assert!(minority.people == flipped || minority.people == stayed);
        assert_eq!(found.cells[1].people + minority.people.len(), 12);
        assert!(wrap_deg(cell_mean(&found, 1) - minority.mean_deg).abs() > 150.0);
        assert_near(wrap_deg(cell_mean(&found, 0)), 266.0 / 12.0, 1e-6);
        assert!(found.opposite.is_empty());
    }
}

#[test]
fn a_slope_may_carry_people_half_way_round() {
    let mut rows = observe(|_, level| Some(vec![90.0 * level as f64 - 90.0]));
    let plain = value(effect(&one_term(Predictor::Covariate, &rows), 0));
    rows.iter_mut().for_each(|row| row.value += row.predictors[0]);
    assert_near(value(effect(&one_term(Predictor::Covariate, &rows), 0)), 1.0 + plain, 1e-6);
}

#[test]
fn a_level_where_few_show_a_direction_has_no_mean() {
    let faint = |showing: usize| {
        let mut rows = observe(|_, level| Some(vec![level as f64]));
        let hidden =
            rows.iter_mut().filter(|row| row.predictors[0] == 2.0 && row.person >= showing);
        hidden.for_each(|row| row.value = f64::NAN);
        one_term(Predictor::Factor(3), &rows)
    };
    let two = faint(2);
    assert_eq!(two.cells[2].estimate, Err(Withheld::NoDirection));
    assert_eq!((two.cells[2].seen, two.cells[2].people), (12, 2));
    assert_eq!(
        Vec::from_iter(two.terms[0].pairs.iter().map(|pair| pair.estimate.people)),
        [12, 2, 2]
    );

    let none = faint(0);
    assert_eq!(
        (&none.cells[2].estimate, &none.levels[0][..]),
        (&Err(Withheld::NoDirection), &[0, 1][..])
    );
    assert_near(value(effect(&none, 0)), 5.75, 1e-9);
    assert!(faint(7).cells[2].estimate.is_ok());
}

#[test]
fn a_cell_that_shows_no_direction_spoils_only_what_needs_it() {
    let mut rows = observe(|person, level| (level < 2).then(|| vec![group(person), level as f64]));
    rows.iter_mut().filter(|row| row.predictors == [0.0, 1.0]).for_each(|row| row.value = f64::NAN);
    let found = crossed(GROUP, &rows);
    assert!(found.terms.iter().all(|term| term.effect.is_none()));
    let simple = &found.terms[2].simple_effects;
    assert_eq!(
        Vec::from_iter(simple.iter().map(|one| (one.of, one.at[0]))),
        [(0, (1, 0.0)), (1, (0, 1.0))]
    );
    assert_near(value(&simple[1].effect), 43.0 / 7.0, 1e-6);
}

#[test]
fn directions_that_lie_anywhere_have_no_mean() {
    let rng = &mut rng(1);
    let model = Model::new(Outcome::Bias, Vec::new(), Vec::new());
    let has_mean = |_: &u32| {
        let row = |person| Row {
            person,
            predictors: Vec::new(),
            value: rng.random_range(0.0..360.0),
            variance: 25.0,
        };
        let found = fitted(&model, &Vec::from_iter((0..20).map(row))).unwrap();
        assert_eq!(found.terms[0].effect.is_some(), found.cells[0].estimate.is_ok());
        found.cells[0].estimate.is_ok()
    };
    let supported = (0..200).filter(has_mean).count();
    assert!(supported <= 10, "{supported}");
}

#[test]
fn a_value_or_a_person_that_decides_the_result_is_named() {
    let rows = observe(|person, level| (level == 0).then(|| vec![AGES[person]]));
    assert_eq!(one_term(Predictor::Covariate, &rows).terms[0].decisive, None);
    let mut mistyped = rows.clone();
    (mistyped[0].predictors[0], mistyped[4].predictors[0]) = (999.0, 999.0);
    let decisive = one_term(Predictor::Covariate, &mistyped).terms[0].decisive.clone().unwrap();
    assert_eq!(decisive.culprit, Culprit::Value { predictor: 0, value: 999.0 });
    assert_eq!((&decisive.observations[..], decisive.without.people), (&[0, 4][..], 10));

    let mut rows = two_levels();
    rows[7].value -= 70.0;
    let decisive = one_term(GROUP, &rows).terms[0].decisive.clone().unwrap();
    assert_eq!((decisive.culprit, decisive.observations), (Culprit::Person(3), vec![6, 7]));
}

#[test]
fn a_shift_is_signed_by_the_training_and_needs_a_clear_baseline() {
    let rows = observe(|person, level| (level == 0).then(|| vec![(person % 2) as f64]));
    let found = fitted(&Model::new(Outcome::Shift, vec![GROUP], vec![vec![0]]), &rows).unwrap();
    assert_all_near(
        &[cell_mean(&found, 0), cell_mean(&found, 1)],
        &[104.0 / 6.0 - 2.0, 2.0 - 25.0],
    );
    assert_eq!(found.values[11].standing, Standing::LeftOut(LeftOut::UnclearBaseline));
}

#[test]
fn a_weight_is_modelled_as_a_ratio() {
    let mut rows = two_levels();
    rows.iter_mut().for_each(|row| row.value /= 100.0);
    let model = Model {
        smallest: Some(0.09_f64.exp()),
        ..Model::new(Outcome::Weight, vec![GROUP], vec![vec![0]])
    };
    let found = fitted(&model, &rows).unwrap();
    assert_all_near(&numbers(effect(&found, 0))[..3], &[0.0575, 0.022163, 0.092837].map(f64::exp));
    assert_near(
        effect(&found, 0).estimate.as_ref().unwrap().equivalence.unwrap().p_value,
        0.03396,
        1e-4,
    );
    assert_near(found.values[0].value.unwrap(), 0.12_f64.exp(), 1e-12);
}

#[test]
fn a_term_takes_the_simpler_effects_that_no_other_has() {
    let rows = observe(|person, level| Some(vec![group(person), level as f64]));
    let model = Model::new(Outcome::Bias, vec![GROUP, Predictor::Factor(3)], vec![vec![0, 1]]);
    assert_near(cell_mean(&fitted(&model, &rows).unwrap(), 2), 24.2, 1e-9);
}

#[test]
fn impossible_models_are_refused() {
    let refusal = |second, rows: &[Row]| {
        let model = Model::new(Outcome::Bias, vec![GROUP, second], vec![vec![0], vec![1]]);
        fitted(&model, rows).unwrap_err()
    };
    let twice = observe(|person, _| Some(vec![group(person), 3.0 + 2.0 * group(person)]));
    let confounded = ModelError::Confounded { term: 1, others: vec![0] };
    assert_eq!(refusal(Predictor::Covariate, &twice), confounded);
    let constant = observe(|person, _| Some(vec![group(person), 0.1]));
    let constant_term = ModelError::Confounded { term: 1, others: Vec::new() };
    assert_eq!(refusal(Predictor::Covariate, &constant), constant_term);
    let many = (0..200).map(|person| Row {
        person,
        predictors: vec![0.0, person as f64],
        ..twice[0].clone()
    });
    assert_eq!(refusal(Predictor::Factor(200), &Vec::from_iter(many)), ModelError::TooLarge);

    let mut rows = observe(|person, level| Some(vec![group(person), level as f64]));
    let one_each = ModelError::TooFew { people: 2, left_out: [].into() };
    assert_eq!(refusal(Predictor::Factor(3), &rows[12..18]), one_each);
    rows.iter_mut().for_each(|row| row.value = 7.0 + row.predictors[1]);
    assert_eq!(refusal(Predictor::Factor(3), &rows), ModelError::NoScatter);
    rows.iter_mut().for_each(|row| row.value = f64::NAN);
    let nobody = ModelError::TooFew { people: 0, left_out: [(LeftOut::NoDirection, 36)].into() };
    assert_eq!(refusal(Predictor::Factor(3), &rows), nobody);
}

#[test]
fn every_kind_of_term_has_few_false_alarms_with_unequal_groups_and_gaps() {
    let rng = &mut rng(14);
    let mut alarms = [0; 3];
    for _ in 0..400 {
        let mut rows = Vec::new();
        for person in 0..30 {
            let group = f64::from(person >= 9);
            let offset = (22.0 - 10.0 * group) * rng.sample::<f64, _>(StandardNormal);
            let offset = offset + if rng.random_bool(0.05) { 0.0 } else { 180.0 };
            let error: f64 = rng.random_range(3.0..12.0);
            for level in 0..3 {
                let value = offset + error.hypot(4.0) * rng.sample::<f64, _>(StandardNormal);
                let (predictors, variance) = (vec![group, f64::from(level)], error * error);
                rows.extend(rng.random_bool(0.85).then_some(Row {
                    person,
                    predictors,
                    value,
                    variance,
                }));
            }
        }
        let found = crossed(Predictor::Factor(3), &rows);
        for (term, alarms) in alarms.iter_mut().enumerate() {
            *alarms += u32::from(effect(&found, term).test.p_value < 0.05);
        }
    }
    // 20 are expected, with a standard deviation of 4.4.
    assert!(alarms.iter().all(|alarms| (9..=32).contains(alarms)), "{alarms:?}");
}

#[test]
fn any_small_table_gives_finite_numbers_or_a_refusal() {
    let rng = &mut rng(15);
    for _ in 0..1500 {
        let rows = Vec::from_iter((0..rng.random_range(0..16)).map(|_| Row {
            person: rng.random_range(0..7),
            predictors: [2, 3, 4].map(|levels| f64::from(rng.random_range(0..levels))).into(),
            value: [f64::NAN, 0.0, 5.0, 11.0, 30.0, 95.0, 180.0, 190.0][rng.random_range(0..8)],
            variance: [0.0, 9.0, 4000.0][rng.random_range(0..3)],
        }));
        let all = [vec![0], vec![1], vec![2], vec![0, 1], vec![0, 2]];
        let terms = all.into_iter().filter(|_| rng.random_bool(0.4)).collect();
        let predictors = vec![GROUP, Predictor::Factor(3), Predictor::Covariate];
        let outcome = [Outcome::Bias, Outcome::Shift, Outcome::Lapse][rng.random_range(0..3)];
        if let Ok(found) = fitted(&Model::new(outcome, predictors, terms), &rows) {
            // JSON has `null` for any number that is not finite, which would not read back.
            let read = serde_json::from_value::<Findings>(serde_json::json!(found));
            assert_eq!(read.ok(), Some(found));
        }
    }
}

#[test]
fn reliability_is_the_icc_of_a_two_way_analysis_of_variance() {
    // From anova(lm(y ~ person + level, subset(d, level != 3))), by Shrout and Fleiss (1979).
    let pairs = VALUES.map(|[first, second, _]| [first, second]);
    let found = retest(&pairs).unwrap();
    let [from, to] = found.icc_interval;
    assert_all_near(&[found.icc, from, to, found.within_sd], &[0.90258, 0.69798, 0.97095, 3.93267]);
    assert_eq!((retest(&pairs[..3]), retest(&[])), (None, None));
}
