//! Method `robust` on people who do not obey its model.

use fit::{HUMAN_SIGMA, Habit, SimulatedPerson, Tally, arc_contains, arc_width_deg, drift};
use rand::RngExt;

use crate::estimators::*;

#[test]
fn someone_who_never_wavers_gets_all_that_the_answers_allow() {
    for lapse in [0.0, 0.06] {
        let rng = &mut rng(1);
        let person = SimulatedPerson {
            bias_deg: 11.0,
            lapse,
            habit: Habit::Step,
            ..SimulatedPerson::typical(rng)
        };
        let [from, to] = robust(&person.tally(36, 1152, rng)).headline().interval_deg.unwrap();
        assert_near(from, 10.0, 0.01);
        assert_near(to, 20.0, 0.01);
    }
}

#[test]
fn consistent_answers_give_a_narrower_headline_than_sloppy_ones() {
    let rng = &mut rng(2);
    let [sloppy, consistent] = [1.5, 8.0].map(|amplitude| {
        let person = SimulatedPerson { amplitude, ..SimulatedPerson::typical(rng) };
        arc_width_deg(robust(&person.tally(36, 1152, rng)).headline().interval_deg.unwrap())
    });
    assert!(consistent < sloppy / 2.0, "{consistent} against {sloppy}");
}

#[test]
fn short_runs_by_people_who_favour_bumps_are_covered() {
    let rng = &mut rng(3);
    let covered = Vec::from_iter((0..150).map(|_| {
        let constant = rng.random_range(0.2..1.4);
        let person = SimulatedPerson { constant, ..SimulatedPerson::typical(rng) };
        let found = robust(&person.tally(36, 144, rng));
        let truth = 1.0 / (1.0 + (constant * 2_f64.sqrt() * HUMAN_SIGMA.nats()).exp());
        let [from, to] = found.concavity_interval.unwrap();
        let bias = arc_contains(found.headline().interval_deg.unwrap(), person.bias_deg);
        [(from..=to).contains(&truth), bias].map(u8::from)
    }));
    for column in [0, 1] {
        assert!(mean(covered.iter().map(|row| row[column])) > 0.89);
    }
}

#[test]
fn drift_is_found_in_those_who_drift_and_seldom_in_others() {
    let rng = &mut rng(4);
    let mut alarms = |habit| {
        mean((0..50).map(|_| {
            let answers =
                SimulatedPerson { habit, ..SimulatedPerson::typical(rng) }.answers(36, 1152, rng);
            let test = drift(&answers, &robust(&answers.iter().copied().collect())).unwrap();
            u8::from(test.p_value < 0.01)
        }))
    };
    assert!(alarms(Habit::Drifting) > 0.3);
    for habit in [Habit::Probit, Habit::Step, Habit::Sticky] {
        assert!(alarms(habit) <= 0.04, "{habit:?}");
    }
}

#[test]
fn drift_is_not_tested_in_a_short_or_sorted_table() {
    let rng = &mut rng(5);
    let mut answers = SimulatedPerson::typical(rng).answers(36, 288, rng);
    let of = |answers: &[_]| drift(answers, &robust(&Tally::from_iter(answers.iter().copied())));
    assert!(of(&answers).is_some() && of(&answers[..71]).is_none());
    answers.sort_by(|a, b| a.0.degrees().total_cmp(&b.0.degrees()));
    assert_eq!(of(&answers), None);
}

#[test]
fn sharp_people_are_covered_wherever_their_boundary_lies_between_two_angles() {
    let rng = &mut rng(6);
    let covered = (0..200).map(|_| {
        let amplitude = rng.random_range(20.0..90.0);
        let person = SimulatedPerson { amplitude, ..SimulatedPerson::typical(rng) };
        let interval = robust(&person.tally(36, 1152, rng)).headline().interval_deg.unwrap();
        u8::from(arc_contains(interval, person.bias_deg))
    });
    assert!(mean(covered) >= 0.92);
}
