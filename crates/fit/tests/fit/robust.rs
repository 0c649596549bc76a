//! Method `robust` recovers known priors, and neither method breaks on any answers.
//!
//! The cohorts here are small, so the bounds are loose. `cargo bench -p lightprior-fit --bench accuracy` is exact.

use experiment::Angle;
use fit::{
    Fit, FitSettings, Method, ObserverModel, SimulatedPopulation, Tally, Verdict, arc_contains,
    arc_width_deg, check, fit, suggest,
};
use rand::{Rng, RngExt};

use crate::estimators::*;

fn error_db(population: SimulatedPopulation, size: usize, estimate: impl Fn(&Tally) -> Fit) -> f64 {
    let error = |(truth, tally): &(ObserverModel, Tally)| {
        estimate(tally).prior.odds_difference(&truth.prior).0
    };
    root_mean_square(cohort(population, size).iter().map(error))
}

#[test]
fn recovers_the_mixed_cohort() {
    let error = error_db(SimulatedPopulation::Mixed, 600, robust);
    assert!(error <= 0.78, "{error}");
}

#[test]
fn lapses_cost_under_a_third_of_what_they_cost_the_paper() {
    let ours = error_db(SimulatedPopulation::Lapsing, 200, robust);
    let theirs = error_db(SimulatedPopulation::Lapsing, 200, |tally| paper(tally, 2.0, None));
    assert!(ours <= theirs / 3.0, "{ours} against {theirs}");
}

#[test]
fn intervals_cover_priors_of_any_direction_and_shape() {
    for population in [
        SimulatedPopulation::Downward,
        SimulatedPopulation::Skewed,
        SimulatedPopulation::NearlyFlat,
    ] {
        let coverage = mean(cohort(population, 300).iter().map(|(truth, tally)| {
            let bias_deg = truth.prior.identified().mean_vector().0.bias_deg();
            u8::from(arc_contains(robust(tally).bias_interval_deg.unwrap(), bias_deg))
        }));
        assert!((0.92..=0.98).contains(&coverage), "{population:?}: {coverage}");
    }
}

#[test]
fn a_steep_priors_strength_is_covered() {
    let covered = cohort(SimulatedPopulation::Steep, 200).into_iter().map(|(truth, tally)| {
        let [from, to] = robust(&tally).mean_vector_length_interval.unwrap();
        u8::from((from..to).contains(&truth.prior.mean_vector().1))
    });
    assert!(mean(covered) >= 0.9);
}

#[test]
fn every_interval_holds_its_truth_and_its_estimate() {
    let truth = ObserverModel { concavity: 0.45, lapse: 0.1, ..von_mises(-170.0, 0.9) };
    let found = robust(&truth.tally(36, 36 * 200, &mut rng(1)));
    for (interval, estimate, truth) in [
        (found.concavity_interval, found.concavity, 0.45),
        (found.lapse_interval, found.lapse.unwrap(), 0.1),
        (found.mean_vector_length_interval, found.mean_vector_length, truth.prior.mean_vector().1),
        (found.bias_interval_deg, found.bias_deg, -170.0),
        (found.boundary_bias_interval_deg, found.boundary_bias_deg, -170.0),
    ] {
        let [from, to] = interval.unwrap();
        assert!(from < truth.min(estimate) && truth.max(estimate) < to, "{truth} {interval:?}");
    }
    let band = found.prior_band.unwrap();
    assert!(
        band.iter().zip(found.prior.masses()).all(|([low, high], mass)| low < mass && mass < high)
    );
}

#[test]
fn mirrors_and_rotates_with_the_answers() {
    let tally = &cohort(SimulatedPopulation::Mixed, 1)[0].1;
    let original = robust(tally);
    let mirrored = robust(&moved(tally, Angle::mirrored));
    assert_near(mirrored.bias_deg, -original.bias_deg, 1e-6);
    assert_near(mirrored.boundary_bias_deg, -original.boundary_bias_deg, 1e-6);
    let turned = robust(&moved(tally, |angle| angle.turned(-73.0)));
    assert_near(turned.bias_deg, original.bias_deg - 73.0, 1e-3);
}

#[test]
fn sigma_scales_the_strength_and_leaves_the_boundary() {
    let tally = &cohort(SimulatedPopulation::Mixed, 1)[0].1;
    let halved = fit(tally, &FitSettings::new(Method::Robust, 1.0, None, 0).unwrap()).unwrap();
    let usual = robust(tally);
    assert_near(halved.boundary_bias_deg, usual.boundary_bias_deg, 1e-9);
    assert_near(2.0 * halved.prior.odds(Angle::UP).0, usual.prior.odds(Angle::UP).0, 1e-9);
    assert!(halved.entropy_bits > usual.entropy_bits && halved.sigma_db == 1.0);
}

#[test]
fn takes_angles_off_any_grid() {
    let (truth, rng) = (von_mises(40.0, 0.8), &mut rng(2));
    let answer = |_| {
        let angle = Angle::from_degrees(rng.random_range(0.0..360.0));
        (angle, truth.respond(angle, rng))
    };
    assert_near(robust(&(0..3000).map(answer).collect()).bias_deg, 40.0, 4.0);
}

#[test]
fn a_flat_prior_has_no_clear_direction_whatever_the_preference() {
    let flat = ObserverModel { concavity: 0.4, ..von_mises(0.0, 0.0) };
    let rng = &mut rng(3);
    let clear =
        (0..500).filter(|_| Verdict::of(&flat.tally(36, 144, rng)) == Verdict::ClearDirection);
    assert!(clear.count() <= 8);
    let found = robust(&flat.tally(36, 1152, rng));
    assert_eq!(found.verdict, Verdict::NoClearDirection);
    assert!(arc_width_deg(found.bias_interval_deg.unwrap()) > 60.0);
}

/// A fit whose every number is finite: JSON has `null` for any other, which would not read back.
fn finite(tally: &Tally, settings: &FitSettings) -> Fit {
    let found =
        fit(tally, settings).unwrap_or_else(|error| panic!("{error}: {settings:?} {tally:?}"));
    let read = serde_json::from_str::<Fit>(&serde_json::to_string(&found).unwrap());
    assert_eq!(read.ok().as_ref(), Some(&found));
    assert_near(found.prior.masses().iter().sum(), 1.0, 1e-9);
    found
}

#[test]
fn degenerate_answers_get_finite_numbers_and_an_honest_verdict() {
    let design = |convex: &dyn Fn(u32) -> u32, trials| {
        counts((0..36).map(|i| (10.0 * f64::from(i), convex(i), trials)))
    };
    let separated = |trials| design(&|i| if (2..20).contains(&i) { trials } else { 0 }, trials);
    for (tally, verdict) in [
        (Tally::default(), Verdict::TooFewAnswers),
        (counts([(90.0, 1, 1)]), Verdict::TooFewAnswers),
        (counts([(90.0, 400, 500)]), Verdict::TooFewAnswers),
        (design(&|_| 32, 32), Verdict::OneKey),
        (design(&|_| 0, 32), Verdict::OneKey),
        (design(&|i| u32::from(i == 9), 32), Verdict::NoClearDirection),
        (separated(32), Verdict::ClearDirection),
        (separated(28_000), Verdict::ClearDirection),
        (von_mises(15.0, 1.0).tally(36, 1_000_000, &mut rng(4)), Verdict::ClearDirection),
    ] {
        for settings in
            [FitSettings::default(), FitSettings::new(Method::Paper, 2.0, None, 100).unwrap()]
        {
            let found = finite(&tally, &settings);
            assert_eq!(found.verdict, verdict);
            if verdict == Verdict::ClearDirection {
                assert_near(found.bias_deg, 15.0, 0.3);
            }
        }
        assert!(check(&tally, 1).unwrap().evidence.iter().all(|of| of.decibels.is_finite()));
    }
}

/// Answers that no observer would give: any grid, with gaps, extreme counts and extreme shares.
fn wild_tally(rng: &mut impl Rng) -> Tally {
    let directions = [4, 8, 36, 36, 72][rng.random_range(0..5)];
    let (most, kept) = (10_f64.powf(rng.random_range(0.0..4.5)), rng.random_range(0.6..1.0));
    let (gain, harmonic) = (10_f64.powf(rng.random_range(-1.0..2.0)), rng.random_range(0..6));
    let (noise, phase) = (rng.random::<f64>().powi(3), rng.random_range(0.0..7.0));
    counts(Angle::grid(directions).map(|angle| {
        let wave = (f64::from(harmonic) * angle.radians() + phase).cos();
        let share = (0.5 + gain * (wave + noise * rng.random_range(-2.0..2.0))).clamp(0.0, 1.0);
        let trials = if rng.random_bool(kept) { (most * rng.random::<f64>()).ceil() } else { 0.0 };
        (angle.degrees(), (share * trials).round() as u32, trials as u32)
    }))
}

#[test]
fn wild_answers_and_extreme_settings_always_converge() {
    let rng = &mut rng(5);
    for _ in 0..std::env::var("WILD").map_or(150, |n| n.parse().unwrap()) {
        let tally = wild_tally(rng);
        let sigma_db = [0.1, 1.0, 2.0, 20.0][rng.random_range(0..4)];
        let lambda = [None, Some(1.0), Some(400.0), Some(100_000.0)][rng.random_range(0..4)];
        let settings = FitSettings::new(Method::Paper, sigma_db, lambda, 0).unwrap();
        finite(&tally, &settings);
        finite(&tally, &settings.with_method(Method::Robust));
        assert!(suggest(&tally, 36, &[], None, 1).is_some());
    }
}

#[test]
fn the_json_has_the_public_names() {
    let tally = &cohort(SimulatedPopulation::Mixed, 1)[0].1;
    let has = |fit: &Fit, name: &str| serde_json::to_value(fit).unwrap().get(name).is_some();
    let (robust, paper) = (robust(tally), paper(tally, 2.0, None));
    for name in ["trials", "method", "prior", "concavity", "bias_deg", "mean_vector_length"] {
        assert!(has(&robust, name) && has(&paper, name));
    }
    assert!(
        ["lapse", "boundary_bias_deg", "bias_interval_deg"].iter().all(|name| has(&robust, name))
    );
    assert!(["lambda", "objective"].iter().all(|name| has(&paper, name) && !has(&robust, name)));
}
