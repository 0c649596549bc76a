use experiment::Angle;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::run::PlannedRun;
use super::settings::{Effect, PlanSettings};
use crate::distribution::{Z_95, t_critical, t_tail};
use crate::fit::fit;
use crate::numbers::percent;
use crate::observer::{ObserverModel, Prior, SimulatedCohort};
use crate::population::{DirectionEvidence, Population};
use crate::settings::{FitSettings, SettingsError};
use crate::verdict::Verdict;

/// The people in the one large simulated study, from whose standard error those of others follow.
const LARGE_STUDY: usize = 20_000;
const MOST_PEOPLE: u32 = 10_000;
const LEVEL: f64 = 0.05;

/// What a design can be expected to deliver with method `robust`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// What was asked.
    pub design: PlanSettings,
    /// How many attentive observers were simulated and fitted. The next three figures are theirs.
    pub observers: u32,
    /// The root mean square error of a person's bias.
    pub bias_rmse_deg: f64,
    /// The median half-width of a person's 95% interval.
    pub bias_margin_deg: f64,
    /// The share who get a clear direction.
    pub clear_share: f64,
    /// The fewest people in each group that give the wanted power, if 10,000 are enough. Careless
    /// people are among them.
    pub people: Option<u32>,
    /// The power at sizes up to about twice that.
    pub power_curve: Vec<Power>,
}

/// The power at one size of study.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Power {
    /// People in each group.
    pub people: u32,
    /// The chance of a result with p < 0.05.
    pub power: f64,
}

impl Plan {
    /// What the number of people rests on, in a sentence.
    pub fn basis(&self) -> String {
        let sides = if self.design.one_sided { "one" } else { "two" };
        format!(
            "For a {sides}-sided test at p < 0.05 under the population model, counting the {} who \
             are careless. From {} simulated observers, fitted by method robust.",
            percent(self.design.careless),
            self.observers
        )
    }
}

/// Simulates and fits observers of `design`, and finds the power from the population model.
pub fn plan(design: &PlanSettings) -> Result<Plan, SettingsError> {
    design.validate()?;
    let rng = &mut ChaCha8Rng::seed_from_u64(design.seed.into());
    let first = Pool::of(&design.run, design, rng);
    let second = design.second_run.as_ref().filter(|_| design.effect != Effect::OneGroup);
    let second = second.map(|run| Pool::of(run, design, rng));
    let second = second.as_ref().unwrap_or(&first);
    let groups = match design.effect {
        Effect::OneGroup => vec![Yield::of(&first, None, design, rng)],
        Effect::BetweenGroups => {
            [&first, second].map(|pool| Yield::of(pool, None, design, rng)).into()
        }
        Effect::Paired => vec![Yield::of(&first, Some(second), design, rng)],
    };
    let power = |people| Power { people, power: power(design, &groups, people) };
    let sizes: Vec<u32> = (2..=MOST_PEOPLE).collect();
    let people = sizes.get(sizes.partition_point(|&n| power(n).power < design.power)).copied();
    let largest = people.map_or(MOST_PEOPLE, |people| (2 * people).max(10));

    let observers = first.attentive.len();
    let squares = first.attentive.iter().map(|one| one.direction.bias_deg().powi(2));
    let mut errors = Vec::from_iter(first.attentive.iter().map(|one| one.error_deg));
    errors.sort_unstable_by(f64::total_cmp);
    Ok(Plan {
        design: design.clone(),
        observers: observers as u32,
        bias_rmse_deg: (squares.sum::<f64>() / observers as f64).sqrt(),
        bias_margin_deg: Z_95 * errors[observers / 2],
        clear_share: first.clear as f64 / observers as f64,
        people,
        power_curve: (2..=largest).step_by(largest.div_ceil(40) as usize).map(power).collect(),
    })
}

/// The power of a t-test, with a shifted t standing in for the noncentral one.
fn power(design: &PlanSettings, groups: &[Yield], people: u32) -> f64 {
    let people = f64::from(people);
    let freedom: f64 = groups.iter().map(|group| (group.counted * people - 1.0).max(1.0)).sum();
    let variance: f64 = groups.iter().map(|group| group.variance / people).sum();
    let tail = if design.one_sided { LEVEL } else { LEVEL / 2.0 };
    t_tail(t_critical(tail, freedom) - design.effect_deg / variance.sqrt(), freedom)
}

/// Fitted runs, each turned as if its observer's true direction were straight above.
struct Pool {
    attentive: Vec<DirectionEvidence>,
    careless: Vec<DirectionEvidence>,
    /// How many of the attentive have a clear direction.
    clear: usize,
}

impl Pool {
    fn of(run: &PlannedRun, design: &PlanSettings, rng: &mut impl Rng) -> Self {
        let mut simulate = |kappa, observers| -> Vec<(DirectionEvidence, bool)> {
            (0..observers).map(|_| Self::observe(run, kappa, design.lapse, rng)).collect()
        };
        let attentive = simulate(design.kappa, run.observers());
        let careless = simulate(0.0, run.observers() / 4);
        Self {
            clear: attentive.iter().filter(|(_, clear)| *clear).count(),
            attentive: attentive.into_iter().map(|(evidence, _)| evidence).collect(),
            careless: careless.into_iter().map(|(evidence, _)| evidence).collect(),
        }
    }

    /// One run's evidence, and whether its direction is clear.
    fn observe(
        run: &PlannedRun,
        kappa: f64,
        lapse: f64,
        rng: &mut impl Rng,
    ) -> (DirectionEvidence, bool) {
        // Where people point matters only if the angles are uneven.
        let usual = SimulatedCohort::ONLINE;
        let bias_deg = usual.bias_deg + usual.spread_deg * rng.sample::<f64, _>(StandardNormal);
        let prior = Prior::von_mises(Angle::from_bias(bias_deg), kappa);
        let observer = ObserverModel { lapse, ..ObserverModel::new(prior) };
        let fit = fit(&run.answers(&observer, rng), &FitSettings::default()).ok();
        let clear = fit.as_ref().is_some_and(|fit| fit.verdict == Verdict::ClearDirection);
        let unknown =
            DirectionEvidence::of_summary(rng.random_range(0.0..360.0).into(), 180.0, false);
        let evidence = fit.and_then(|fit| fit.direction_evidence()).unwrap_or(unknown);
        (DirectionEvidence { direction: evidence.direction.turned(-bias_deg), ..evidence }, clear)
    }

    fn draw(&self, careless: bool, rng: &mut impl Rng) -> Option<DirectionEvidence> {
        if careless { &self.careless } else { &self.attentive }.choose(rng).copied()
    }
}

/// What each person recruited adds to a group's result.
struct Yield {
    /// The variance of the group's mean, times its size.
    variance: f64,
    /// The share of people who count towards it.
    counted: f64,
}

impl Yield {
    /// Of the runs in `pool`, or of the change to them from those in `before`.
    fn of(pool: &Pool, before: Option<&Pool>, design: &PlanSettings, rng: &mut impl Rng) -> Self {
        let person = |_| {
            let careless = rng.random_bool(design.careless);
            let mut own = pool.draw(careless, rng)?;
            if let Some(before) = before.and_then(|before| before.draw(careless, rng)) {
                own = DirectionEvidence {
                    direction: own.direction.turned(-before.direction.bias_deg()),
                    error_deg: own.error_deg.hypot(before.error_deg),
                    log_bayes_factor: own.log_bayes_factor.min(before.log_bayes_factor),
                };
            }
            let turn = design.spread_deg * rng.sample::<f64, _>(StandardNormal);
            Some(DirectionEvidence { direction: own.direction.turned(turn), ..own })
        };
        let people: Vec<_> = (0..LARGE_STUDY).filter_map(person).collect();
        let size = people.len() as f64;
        let known = Population::of(&people).and_then(|population| {
            let freedom = population.test?.degrees_of_freedom[0];
            Some(Self {
                variance: size * population.bias_error_deg?.powi(2),
                counted: freedom / size,
            })
        });
        known.unwrap_or(Self { variance: f64::INFINITY, counted: 0.0 })
    }
}
