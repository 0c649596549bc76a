use experiment::Angle;
use serde::Serialize;

use super::cluster::{Cluster, Crowd};
use super::evidence::DirectionEvidence;
use super::mixture::{Mixture, Placed};
use crate::circular::{Test, arc_around, summarize};
use crate::distribution::{Z_95, t_critical, t_tail};
use crate::numbers::{degrees, people};

/// A common direction must explain the people this many nats better than directions anywhere,
/// and half the log of their number more.
const COMMON: f64 = 2.5;
/// Someone is counted as showing no direction once the chance that they have none exceeds this.
/// It is low because the count only says whom to look at. The estimate uses the chances themselves.
const DOUBTFUL: f64 = 0.1;
/// A wider interval than this would tell nothing.
const WIDEST_MARGIN_DEG: f64 = 90.0;
/// Two people give a little under one degree of freedom. One person gives none.
const LEAST_FREEDOM: f64 = 0.5;

/// The directions of the people from whom a sample came.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Population {
    /// The people in the sample.
    pub people: u32,
    /// The mean direction of those who are typical, in degrees left of straight above. People who
    /// are too few or too scattered to show a common direction have none, nor the next four fields.
    pub bias_deg: Option<f64>,
    /// Its 95% interval, anticlockwise.
    pub bias_interval_deg: Option<[f64; 2]>,
    /// Its standard error.
    pub bias_error_deg: Option<f64>,
    /// The two-sided test of the mean against straight above.
    pub test: Option<Test>,
    /// The standard deviation of true directions, without the noise of measuring them.
    pub spread_deg: Option<f64>,
    /// The circular mean of everybody's direction, each counting alike.
    pub plain_bias_deg: f64,
    /// Its 95% interval, anticlockwise.
    pub plain_bias_interval_deg: Option<[f64; 2]>,
    /// How many show no direction.
    pub no_direction: u32,
    /// How many have the opposite one.
    pub opposite: u32,
    /// How many have one that is unrelated to the others'.
    pub elsewhere: u32,
    /// A second cluster with a quarter or more of those who have a direction.
    pub second_cluster: Option<Cluster>,
    #[serde(skip)]
    mixture: Mixture,
}

/// A sort of person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Their direction is round the population's mean.
    Typical,
    /// It is round the opposite one. They may expect light from there, or have swapped the keys.
    Opposite,
    /// It is over 75° from the mean, and not round the opposite direction.
    Elsewhere,
    /// Their answers do not depend on the angle.
    NoDirection,
}

/// The chance that one person is of each [`Kind`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Membership {
    /// Of [`Kind::Typical`].
    pub typical: f64,
    /// Of [`Kind::Opposite`].
    pub opposite: f64,
    /// Of [`Kind::Elsewhere`].
    pub elsewhere: f64,
    /// Of [`Kind::NoDirection`].
    pub no_direction: f64,
}

impl Kind {
    /// Without a `common` direction, nobody's is opposite or far.
    fn of(person: &DirectionEvidence, mixture: &Mixture, common: bool) -> Self {
        let chances = mixture.place(person).chances;
        let [typical, opposite, _] = chances.clusters;
        if chances.no_direction > DOUBTFUL {
            Self::NoDirection
        } else if !common || typical >= opposite.max(chances.elsewhere) {
            Self::Typical
        } else if opposite >= chances.elsewhere {
            Self::Opposite
        } else {
            Self::Elsewhere
        }
    }
}

impl Population {
    /// Fits the model to two or more people. Give each person once.
    pub fn of(people: &[DirectionEvidence]) -> Option<Self> {
        let directions: Vec<Angle> = people.iter().map(|person| person.direction).collect();
        let plain = summarize(&directions).filter(|plain| plain.count > 1)?;
        let mixture = Mixture::fit(people, Crowd::of(people).densest(&[]), None);
        let uncertainty = Uncertainty::of(&mixture, people);
        let kinds = people.iter().map(|person| Kind::of(person, &mixture, uncertainty.is_some()));
        let kinds: Vec<Kind> = kinds.collect();
        let count = |kind| kinds.iter().filter(|&&other| other == kind).count() as u32;
        let bias_deg = mixture.mean.bias_deg();
        let opposed = directions.iter().zip(&kinds).filter(|(_, kind)| **kind == Kind::Opposite);
        let opposed = summarize(&Vec::from_iter(opposed.map(|(direction, _)| *direction)));
        let opposite =
            opposed.map(|all| Cluster { bias_deg: all.mean.bias_deg(), people: all.count });
        let is_large = |cluster: &Cluster| cluster.is_large(plain.count - count(Kind::NoDirection));
        Some(Self {
            people: plain.count,
            bias_deg: uncertainty.map(|_| bias_deg),
            bias_interval_deg: uncertainty
                .map(|of| arc_around(bias_deg, [-of.margin_deg, of.margin_deg])),
            bias_error_deg: uncertainty.map(|of| of.error_deg),
            test: uncertainty.map(|of| of.test(bias_deg)),
            spread_deg: uncertainty.map(|_| mixture.spread_deg),
            plain_bias_deg: plain.mean.bias_deg(),
            plain_bias_interval_deg: plain.bias_interval_deg(),
            no_direction: count(Kind::NoDirection),
            opposite: count(Kind::Opposite),
            elsewhere: count(Kind::Elsewhere),
            second_cluster: opposite
                .filter(is_large)
                .or_else(|| Cluster::beside(&mixture, people).filter(is_large)),
            mixture,
        })
    }

    /// The chance that someone with this evidence is of each kind.
    pub fn membership(&self, person: &DirectionEvidence) -> Membership {
        let chances = self.mixture.place(person).chances;
        let [typical, opposite, _] = chances.clusters;
        Membership {
            typical,
            opposite,
            elsewhere: chances.elsewhere,
            no_direction: chances.no_direction,
        }
    }

    /// The kind that they are counted as.
    pub fn kind(&self, person: &DirectionEvidence) -> Kind {
        Kind::of(person, &self.mixture, self.bias_interval_deg.is_some())
    }

    /// The mean resultant length of true directions: 1 if all agree.
    pub fn resultant_length(&self) -> Option<f64> {
        Some((-self.spread_deg?.to_radians().powi(2) / 2.0).exp())
    }

    /// For each unusual kind that anybody is of, a sentence without its full stop.
    pub fn unusual(&self) -> impl Iterator<Item = (Kind, String)> {
        let kinds = [
            (Kind::NoDirection, self.no_direction, "no direction"),
            (Kind::Opposite, self.opposite, "the opposite direction"),
            (Kind::Elsewhere, self.elsewhere, "a direction far from the rest"),
        ];
        kinds.into_iter().filter(|&(_, number, _)| number > 0).map(|(kind, number, what)| {
            let verb = if number == 1 { "shows" } else { "show" };
            (kind, format!("{} {verb} {what}", people(number)))
        })
    }

    /// The warning that is due if there is a second cluster.
    pub fn warning(&self) -> Option<String> {
        self.second_cluster.map(|Cluster { bias_deg, people }| {
            format!(
                "One mean misleads here: {people} of the {} people form a second cluster, near {}.",
                self.people,
                degrees(bias_deg)
            )
        })
    }

    /// The warning and the counts of unusual people, a sentence each.
    pub fn remarks(&self) -> Vec<String> {
        self.warning().into_iter().chain(self.unusual().map(|(_, text)| text + ".")).collect()
    }
}

/// How well the mean is known.
#[derive(Clone, Copy)]
struct Uncertainty {
    error_deg: f64,
    freedom: f64,
    margin_deg: f64,
}

impl Uncertainty {
    /// The sandwich estimate, corrected for leverage. It rests on the scatter that people show, so
    /// it holds where they are not normal. For equally good people it gives Student's interval.
    fn of(mixture: &Mixture, people: &[DirectionEvidence]) -> Option<Self> {
        let placed: Vec<Placed> = people.iter().map(|person| mixture.place(person)).collect();
        let sum = |term: &dyn Fn(&Placed) -> f64| placed.iter().map(term).sum::<f64>();
        let inside = |one: &Placed| one.chances.clusters[0];
        let weight = |one: &Placed| inside(one) * one.precision;
        let score = |one: &Placed| one.turns[0] * one.precision;
        let total = sum(&weight);
        let freedom = sum(&inside).min(total.powi(2) / sum(&|one| weight(one).powi(2))) - 1.0;
        // Doubt about who belongs to the cluster flattens the likelihood.
        let curvature =
            total - sum(&|one| one.squares[0] * one.precision.powi(2) - score(one).powi(2));
        let common = sum(&|one| one.gain.ln()) > COMMON + (people.len() as f64).ln() / 2.0;
        if !(common && freedom > LEAST_FREEDOM && curvature > 0.0) {
            return None;
        }
        let scatter = sum(&|one| score(one).powi(2) / (1.0 - weight(one) / total));
        // The spread and the shares were fitted to these people, and where there is such doubt they
        // hide some of the scatter.
        let scatter = scatter * total / curvature;
        // People who happen to agree exactly are still no better known than they were measured.
        let noise = placed.iter().zip(people).map(|(one, of)| weight(one).powi(2) * of.variance());
        let critical = t_critical(0.025, freedom);
        let margin_deg =
            (critical * scatter.sqrt() / curvature).max(Z_95 * noise.sum::<f64>().sqrt() / total);
        let error_deg = margin_deg / critical;
        (margin_deg < WIDEST_MARGIN_DEG).then_some(Self { error_deg, freedom, margin_deg })
    }

    fn test(self, bias_deg: f64) -> Test {
        let statistic = bias_deg / self.error_deg;
        Test {
            name: "t".into(),
            statistic,
            degrees_of_freedom: vec![(10.0 * self.freedom).round() / 10.0],
            p_value: 2.0 * t_tail(statistic.abs(), self.freedom),
        }
    }
}
