//! The population model, against exact cases and simulated cohorts.

use std::collections::BTreeMap;

use experiment::{Angle, Shape};
use fit::{
    Cluster, DirectionEvidence, Kind, Population, SimulatedCohort, Tally, arc_contains,
    arc_width_deg,
};

use rand::RngExt;

use crate::estimators::*;

fn measured(bias_deg: f64, error_deg: f64) -> DirectionEvidence {
    DirectionEvidence { direction: Angle::from_bias(bias_deg), error_deg, log_bayes_factor: 50.0 }
}

/// Ten people round a centre, with a standard deviation of 12°.
fn round(centre_deg: f64) -> Vec<DirectionEvidence> {
    (0..10).map(|i| measured(centre_deg + 4.0 * (f64::from(i) - 4.5), 2.0)).collect()
}

#[test]
fn equally_good_people_give_students_interval_in_any_direction() {
    for centre in [18.0, -90.0, 179.0] {
        let found = Population::of(&round(centre)).unwrap();
        assert_near(found.bias_deg.unwrap(), centre, 0.02);
        // t(9) × 12.11° / √10, and √(12.11² − 2²).
        assert_near(arc_width_deg(found.bias_interval_deg.unwrap()) / 2.0, 8.66, 0.1);
        assert_near(found.spread_deg.unwrap(), 11.94, 0.25);
        assert!(found.remarks().is_empty());
    }
}

#[test]
fn careless_and_reversed_people_are_counted_and_do_not_move_the_mean() {
    let careless = DirectionEvidence { log_bayes_factor: -4.0, ..measured(-80.0, 60.0) };
    let reversed = measured(-162.0, 2.0);
    let found =
        Population::of(&[round(18.0), vec![careless, careless, reversed]].concat()).unwrap();
    assert_near(found.bias_deg.unwrap(), 18.0, 0.1);
    assert!(found.plain_bias_deg < 10.0);
    assert_eq!(
        [careless, reversed].map(|one| found.kind(&one)),
        [Kind::NoDirection, Kind::Opposite]
    );
    assert_eq!(
        found.remarks(),
        ["2 people show no direction.", "1 person shows the opposite direction."]
    );
}

#[test]
fn whoever_is_opposite_has_no_part_in_the_mean_or_the_spread() {
    let alone = Population::of(&round(18.0)).unwrap();
    let found = Population::of(&[round(18.0), vec![measured(178.0, 2.0); 2]].concat()).unwrap();
    assert_eq!(found.opposite, 2);
    assert_near(found.bias_deg.unwrap(), 18.0, 0.02);
    assert_near(found.spread_deg.unwrap(), alone.spread_deg.unwrap(), 0.05);
}

#[test]
fn the_long_tail_of_a_skewed_cohort_stays_in_its_mean() {
    let found =
        Population::of(&[round(0.0).repeat(3), vec![measured(55.0, 2.0)]].concat()).unwrap();
    assert_eq!(found.elsewhere, 0);
    assert_near(found.bias_deg.unwrap(), 55.0 / 31.0, 0.05);
}

#[test]
fn priors_too_weak_to_show_a_direction_have_no_mean_or_spread() {
    let mut tallies = BTreeMap::<&str, Tally>::new();
    for row in include_str!("../../../../tests/fixtures/inputs/tables/weak.csv").lines().skip(1) {
        let [person, angle, response] = Vec::from_iter(row.split(','))[..] else { panic!("{row}") };
        let response = if response == "convex" { Shape::Convex } else { Shape::Concave };
        tallies.entry(person).or_default().record(angle.parse::<f64>().unwrap().into(), response);
    }
    let people = tallies.values().filter_map(|tally| robust(tally).direction_evidence());
    let found = Population::of(&Vec::from_iter(people)).unwrap();
    assert_eq!((found.bias_deg, found.spread_deg, found.test), (None, None, None));
}

#[test]
fn a_vague_measurement_counts_for_less() {
    let moved = |error_deg| {
        Population::of(&[round(0.0), vec![measured(25.0, error_deg)]].concat())
            .unwrap()
            .bias_deg
            .unwrap()
    };
    assert!(moved(30.0) < moved(2.0) / 3.0);
}

#[test]
fn a_quarter_of_the_people_are_a_second_cluster_and_a_fifth_are_not() {
    for apart in [70.0, 120.0, 180.0] {
        let of = |tens| Population::of(&[round(10.0).repeat(tens), round(10.0 - apart)].concat());
        let Cluster { bias_deg, people } = of(3).unwrap().second_cluster.unwrap();
        assert_near(bias_deg, 10.0 - apart, 3.0);
        assert_eq!(people, 10);
        assert!(of(3).unwrap().remarks()[0].starts_with("One mean misleads"));
        assert_eq!(of(4).unwrap().second_cluster, None);
    }
}

#[test]
fn samples_that_show_no_common_direction_get_no_mean() {
    let scattered = Vec::from_iter(Angle::grid(24).map(|at| measured(at.degrees(), 3.0)));
    let careless = DirectionEvidence { log_bayes_factor: -4.0, ..measured(0.0, 70.0) };
    for people in [scattered, vec![careless; 9], vec![careless, measured(0.0, 2.0)]] {
        let found = Population::of(&people).unwrap();
        assert_eq!((found.bias_interval_deg, found.opposite), (None, 0));
        assert_eq!((found.bias_deg, found.spread_deg), (None, None));
    }
    assert_eq!(Population::of(&[measured(0.0, 2.0)]), None);
}

#[test]
fn people_who_agree_exactly_are_no_better_known_than_they_were_measured() {
    let found = Population::of(&[measured(5.0, 4.0); 4]).unwrap();
    assert_near(arc_width_deg(found.bias_interval_deg.unwrap()) / 2.0, 1.96 * 2.0, 0.01);
    assert_eq!(found.spread_deg, Some(0.0));
}

#[test]
fn runs_count_by_precision_and_conditions_alike() {
    let (full, short, swapped) = (measured(20.0, 2.0), measured(-20.0, 8.0), measured(-160.0, 3.0));
    let bias = |combined: Option<DirectionEvidence>| combined.unwrap().direction.bias_deg();
    assert_near(bias(DirectionEvidence::pooled(&[full, short])), 17.65, 0.01);
    assert_near(bias(DirectionEvidence::averaged(&[full, short])), 0.0, 1.5);
    assert_near(bias(DirectionEvidence::averaged(&[full, swapped])), 20.0, 1e-9);
}

#[test]
fn online_cohorts_of_any_size_and_spread_are_covered() {
    let (runs, rng) = (Runs::of(144), &mut rng(1));
    for (people, spread_deg, widest) in [(40, 15.0, 6.0), (4, 15.0, 35.0), (40, 45.0, 21.0)] {
        let cohort = SimulatedCohort { bias_deg: -120.0, spread_deg, ..SimulatedCohort::ONLINE };
        let found = (0..400).filter_map(|_| Population::of(&runs.cohort(&cohort, people, rng)));
        let found: Vec<_> = found.collect();
        let intervals = || found.iter().filter_map(|one| one.bias_interval_deg);
        let coverage = mean(intervals().map(|arc| u8::from(arc_contains(arc, -120.0))));
        assert!((0.915..0.98).contains(&coverage), "{people} {spread_deg}: {coverage}");
        assert!(mean(intervals().map(arc_width_deg)) / 2.0 < widest);
        // From a few people it is the variance that is unbiased, and not its root.
        let spread = root_mean_square(found.iter().filter_map(|one| one.spread_deg));
        assert_near(spread, spread_deg, 0.1 * spread_deg);
    }
}

#[test]
fn any_evidence_gives_finite_numbers() {
    let rng = &mut rng(2);
    for _ in 0..500 {
        let people = Vec::from_iter((0..rng.random_range(2..9)).map(|_| DirectionEvidence {
            direction: Angle::from_degrees(f64::from(rng.random_range(0..8)) * 45.0),
            error_deg: [0.0, 1.0, 20.0, 92.0][rng.random_range(0..4)],
            log_bayes_factor: [-900.0, -3.0, 2.0, 1e6][rng.random_range(0..4)],
        }));
        let found = Population::of(&people).unwrap();
        let p_value = found.test.as_ref().map_or(0.5, |test| test.p_value);
        assert!(
            (found.bias_deg.unwrap_or(0.0) + found.spread_deg.unwrap_or(0.0) + p_value).is_finite(),
            "{people:?}"
        );
    }
}
