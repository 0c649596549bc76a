//! One person, drawn from an expectation.

use std::borrow::Cow;

use experiment::{Angle, MAX_PARTS};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::expectation::{Expectation, Expected, Values, When};
use super::occasion::Occasion;
use crate::distribution::normal_tail;
use crate::inference::scale::{logistic, nats_per_z};
use crate::observer::Decibels;

/// One simulated participant.
#[derive(Clone, Debug, PartialEq)]
pub struct Person<'a> {
    /// Each of the expectation's facts, with their value.
    pub facts: Vec<(String, String)>,
    /// What sort of participant they are.
    pub sort: Sort,
    /// The share of the study that they do, if they drop out.
    pub stops_after: Option<f64>,
    expectation: &'a Expectation,
    /// For each trait, in the order of [`Traits`].
    luck: [Luck; 7],
}

/// A sort of participant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// They are as expected.
    Typical,
    /// They answer at random.
    Careless,
    /// They expect light from the opposite side.
    Opposite,
    /// They press the other key.
    SwappedKeys,
}

/// What someone is like on one occasion. The fields are those of an [`Expectation`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    /// Where their prior points. For someone who is opposite it includes the half turn.
    pub bias_deg: f64,
    /// Its concentration.
    pub kappa: f64,
    /// Their noise.
    pub sigma_db: f64,
    /// Its weight against a scene.
    pub weight: f64,
    /// Their prior probability of a concave shape.
    pub concavity: f64,
    /// The share of trials that they answer at random. For someone careless it is 1.
    pub lapse: f64,
    /// Their median response time.
    pub rt_ms: f64,
}

/// The standard normal deviates behind one of someone's traits.
#[derive(Clone, Debug, PartialEq)]
struct Luck {
    own: f64,
    parts: [f64; MAX_PARTS],
    changes: Vec<f64>,
}

/// The scale on which a trait's changes and spreads add.
#[derive(Clone, Copy)]
enum Scale {
    Degrees,
    Log,
    LogOdds,
}

impl Expectation {
    /// Person `index`, from 0. [Check](Self::check) the expectation first.
    ///
    /// Each trait and each fact has its own random numbers. So a seed and an index give the same
    /// person, whatever else is expected and whatever the study says.
    pub fn person(&self, seed: u64, index: u32) -> Person<'_> {
        let mut purposes = 0..;
        let mut stream = || {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(purposes.next().unwrap_or(0) << 32 | u64::from(index));
            rng
        };
        let [lot, leaving, progress]: [f64; 3] = stream().random();
        let luck = self.traits().map(|(expected, _)| Luck::draw(expected, &mut stream()));
        let facts = self.facts.iter();
        let facts = facts.map(|fact| (fact.name.clone(), fact.values.draw(index, &mut stream())));
        let sort = match lot {
            _ if lot < self.careless => Sort::Careless,
            _ if lot >= 1.0 - self.opposite => Sort::Opposite,
            _ if lot >= 1.0 - self.opposite - self.swapped_keys => Sort::SwappedKeys,
            _ => Sort::Typical,
        };
        let stops_after = (leaving < self.drop_out).then_some(progress);
        Person { facts: facts.collect(), sort, stops_after, expectation: self, luck }
    }

    fn traits(&self) -> [(&Expected, Scale); 7] {
        [
            (&self.bias_deg, Scale::Degrees),
            (&self.kappa, Scale::Log),
            (&self.sigma_db, Scale::Log),
            (&self.weight, Scale::Log),
            (&self.concavity, Scale::LogOdds),
            (&self.lapse, Scale::LogOdds),
            (&self.rt_ms, Scale::Log),
        ]
    }
}

impl Luck {
    fn draw(expected: &Expected, rng: &mut ChaCha8Rng) -> Self {
        let own = rng.sample(StandardNormal);
        let changes = expected.changes.iter().map(|_| rng.sample(StandardNormal)).collect();
        // The parts' deviates start far enough along that no change can reach them.
        rng.set_word_pos(1 << 32);
        let varies = expected.part_spread > 0.0;
        let parts = std::array::from_fn(|_| if varies { rng.sample(StandardNormal) } else { 0.0 });
        Self { own, parts, changes }
    }
}

impl Values {
    fn draw(&self, index: u32, rng: &mut ChaCha8Rng) -> String {
        let (levels, ticket) = match self {
            Self::Between([least, most]) => {
                let value = least + (most - least) * rng.random::<f64>();
                return ((10.0 * value).round() / 10.0).to_string();
            }
            Self::ByLot(levels) => (levels, rng.random::<u64>()),
            Self::InTurn(levels) => (levels, index.into()),
        };
        let total: u64 = levels.iter().map(|&(_, people)| u64::from(people)).sum();
        let mut ticket = ticket % total.max(1);
        for (level, people) in levels {
            if ticket < u64::from(*people) {
                return level.clone();
            }
            ticket -= u64::from(*people);
        }
        String::new()
    }
}

impl Person<'_> {
    /// What they are like on this occasion.
    pub fn traits(&self, occasion: &Occasion) -> Traits {
        let expected = self.expectation.traits();
        let [bias_deg, kappa, sigma_db, weight, concavity, lapse, rt_ms] =
            std::array::from_fn(|index| self.value(expected[index], &self.luck[index], occasion));
        let bias_deg = if self.sort == Sort::Opposite { bias_deg + 180.0 } else { bias_deg };
        let lapse = if self.sort == Sort::Careless { 1.0 } else { lapse };
        Traits { bias_deg, kappa, sigma_db, weight, concavity, lapse, rt_ms }
    }

    fn value(&self, (expected, scale): (&Expected, Scale), luck: &Luck, at: &Occasion) -> f64 {
        let given = expected.values.iter().filter(|(when, _)| self.holds(when, at));
        let usual = given.max_by_key(|(when, _)| when.len()).map_or(expected.usual, |one| one.1);
        let mut moved = expected.spread * luck.own + expected.part_spread * luck.parts[at.part];
        for (change, deviate) in expected.changes.iter().zip(&luck.changes) {
            let times = match &change.per {
                _ if !self.holds(&change.when, at) => 0.0,
                Some(per) => self.number(&per.column, at).map_or(0.0, |number| number - per.from),
                None => 1.0,
            };
            moved += times * (scale.step(change.by) + change.spread * deviate);
        }
        scale.moved(usual, moved)
    }

    fn holds(&self, when: &When, occasion: &Occasion) -> bool {
        when.iter().all(|(column, level)| self.level(column, occasion).as_deref() == Some(level))
    }

    fn number(&self, column: &str, occasion: &Occasion) -> Option<f64> {
        self.level(column, occasion)?.parse().ok()
    }

    fn level<'s>(&'s self, column: &str, occasion: &Occasion<'s>) -> Option<Cow<'s, str>> {
        let fact = self.facts.iter().find(|(name, _)| name == column);
        fact.map(|(_, value)| value.into()).or_else(|| occasion.level(column))
    }
}

impl Scale {
    fn step(self, by: f64) -> f64 {
        if let Self::Degrees = self { by } else { libm::log(by) }
    }

    fn moved(self, value: f64, by: f64) -> f64 {
        // A steep slope must not reach infinity.
        let log_factor = by.clamp(-30.0, 30.0);
        match self {
            Self::Degrees => value + by,
            Self::Log => value * libm::exp(log_factor),
            Self::LogOdds => logistic(libm::log(value / (1.0 - value)) + log_factor),
        }
    }
}

impl Traits {
    /// The chance that they see a figure that is bright towards `angle` as convex, or else guess so.
    /// `scene` is where the light on the things round it comes from, if there are any.
    pub fn p_convex(&self, angle: Angle, scene: Option<Angle>) -> f64 {
        let towards = |light: Angle| libm::cos(angle.radians() - light.radians());
        let light = towards(Angle::from_bias(self.bias_deg))
            + scene.map_or(0.0, |scene| towards(scene) / self.weight);
        let log_odds =
            2.0 * self.kappa * light + libm::log((1.0 - self.concavity) / self.concavity);
        let z = log_odds / nats_per_z(Decibels(self.sigma_db));
        self.lapse / 2.0 + (1.0 - self.lapse) * normal_tail(-z)
    }
}
