//! What a rehearsal has found so far.

use crate::batch::{Score, Scores};
use crate::goal::Aim;
use crate::rehearsal::{Rehearsal, Term};

/// Directions that scatter more from study to study, as between two clusters, have no mean to expect.
const SCATTERED_DEG: f64 = 60.0;

/// A curve for each term that has been tried.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlook {
    /// In the order of the rehearsal's terms.
    pub curves: Vec<Curve>,
}

/// How one term fares in studies of each size.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// The term.
    pub term: Term,
    /// The smallest effect of interest, if one is stated and the term can be tested against it.
    pub smallest: Option<f64>,
    /// The studies behind each point.
    pub studies: u32,
    /// One for each size, in rising order.
    pub points: Vec<Point>,
}

/// How one term fares in studies of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// The people recruited, among them any who are careless or excluded.
    pub people: u32,
    /// The share of studies that report the term as a finding.
    pub power: f64,
    /// The standard error of that share, which is the rehearsal's own.
    pub power_error: f64,
    /// The share that rule out the smallest effect of interest.
    pub equivalence: f64,
    /// The standard error of that share.
    pub equivalence_error: f64,
    /// The mean estimate, if the term has one.
    pub estimate: Option<f64>,
    /// How far its 95% interval, or that of a pair of levels, reaches each way on average. For a
    /// ratio it is a factor.
    pub margin: Option<f64>,
}

impl Outlook {
    /// Adds up the scores of any of a rehearsal's batches.
    pub fn of(rehearsal: &Rehearsal, scores: &[Scores]) -> Self {
        let curve = |(place, term): (usize, &Term)| {
            let own = Vec::from_iter(
                scores.iter().map(|all| &all.0[place]).filter(|own| own[0].studies > 0),
            );
            let point = |(at, &people): (usize, &u32)| {
                Point::of(people, &Vec::from_iter(own.iter().map(|sizes| sizes[at])), term)
            };
            own.first()?;
            let points = Vec::from_iter(rehearsal.sizes.iter().enumerate().map(point));
            let smallest = rehearsal.analysis.smallest.get(term.outcome().name()).copied();
            Some(Curve {
                term: term.clone(),
                smallest: smallest.filter(|_| points.iter().any(|point| point.margin.is_some())),
                studies: own.iter().map(|sizes| sizes[0].studies).sum(),
                points,
            })
        };
        Self { curves: rehearsal.terms.iter().enumerate().filter_map(curve).collect() }
    }

    /// The curve of a term, once any batch has tried it.
    pub fn curve(&self, term: &Term) -> Option<&Curve> {
        self.curves.iter().find(|curve| curve.term == *term)
    }
}

impl Point {
    fn of(people: u32, batches: &[Score], term: &Term) -> Self {
        let sum = |part: fn(&Score) -> f64| batches.iter().map(part).sum::<f64>();
        let studies = sum(|score| score.studies.into());
        let mean = |total: f64, count: f64| {
            let on_line = (count > 0.0).then_some(total / count)?;
            Some(if term.outcome().is_ratio() { on_line.exp() } else { on_line })
        };
        // Studies of one batch share their people, so the batches may scatter more than coins would.
        let share_and_error = |hits: fn(&Score) -> u32| {
            let share = f64::from(batches.iter().map(hits).sum::<u32>()) / studies;
            let miss = |own: &Score| f64::from(hits(own)) - share * f64::from(own.studies);
            let scatter: f64 = batches.iter().map(|own| miss(own).powi(2)).sum();
            (share, scatter.max(studies * share * (1.0 - share)).sqrt() / studies)
        };
        let (power, power_error) = share_and_error(|score| score.found);
        let (equivalence, equivalence_error) = share_and_error(|score| score.ruled_out);
        let estimates = sum(|score| score.estimates.into());
        let estimate = mean(sum(|score| score.estimated), estimates).filter(|mean| {
            let variance = sum(|score| score.squares) / estimates - mean * mean;
            !term.outcome().is_direction() || variance < SCATTERED_DEG.powi(2)
        });
        Self {
            people,
            power,
            power_error,
            equivalence,
            equivalence_error,
            estimate: estimate.filter(|_| term.meaning.is_some()),
            margin: mean(sum(|score| score.half_widths), sum(|score| score.intervals.into())),
        }
    }

    /// The share of studies that achieve `aim`.
    pub fn chance(&self, aim: Aim) -> f64 {
        match aim {
            Aim::Effect => self.power,
            Aim::Equivalence => self.equivalence,
        }
    }

    /// The standard error of that share.
    pub fn error(&self, aim: Aim) -> f64 {
        match aim {
            Aim::Effect => self.power_error,
            Aim::Equivalence => self.equivalence_error,
        }
    }
}

impl Curve {
    /// The fewest people with whom `aim` has at least this chance, unless the largest study falls
    /// short. It is never fewer than the smallest study that was tried.
    pub fn needed(&self, aim: Aim, chance: f64) -> Option<u32> {
        let enough =
            self.points.iter().rposition(|point| point.chance(aim) < chance).map_or(0, |at| at + 1);
        let most = self.points.get(enough)?.people;
        let least = self.points[enough.saturating_sub(1)].people;
        (least..=most).find(|&people| self.at(people).chance(aim) >= chance).or(Some(most))
    }

    /// The point for any number of people from the smallest study to the largest.
    ///
    /// Between two sizes, the log odds of a chance are taken to grow with the root of the number of
    /// people, and an interval to shrink with it.
    pub fn at(&self, people: u32) -> Point {
        let next = self.points.partition_point(|point| point.people < people);
        let above = self.points[next.min(self.points.len() - 1)];
        let below = self.points[next.saturating_sub(1)];
        if above.people <= people || below.people >= people {
            return above;
        }
        let root = |people: u32| f64::from(people).sqrt();
        let along = (root(people) - root(below.people)) / (root(above.people) - root(below.people));
        let between = |from: f64, to: f64| from + along * (to - from);
        let chance = |aim| {
            let [from, to] = [below, above].map(|point| point.chance(aim));
            let [least, most] = [from.min(to), from.max(to)];
            logistic(between(log_odds(from), log_odds(to))).clamp(least, most)
        };
        Point {
            people,
            power: chance(Aim::Effect),
            power_error: between(below.power_error, above.power_error),
            equivalence: chance(Aim::Equivalence),
            equivalence_error: between(below.equivalence_error, above.equivalence_error),
            estimate: below.estimate.zip(above.estimate).map(|(from, to)| between(from, to)),
            margin: below
                .margin
                .zip(above.margin)
                .map(|(from, to)| 1.0 / between(1.0 / from, 1.0 / to)),
        }
    }

    /// The aims that it has a chance for.
    pub fn aims(&self) -> impl Iterator<Item = Aim> + use<> {
        [Aim::Effect].into_iter().chain(self.smallest.map(|_| Aim::Equivalence))
    }
}

/// A share of 0 or 1 in some hundreds of studies is no certainty.
fn log_odds(chance: f64) -> f64 {
    let chance = chance.clamp(0.005, 0.995);
    (chance / (1.0 - chance)).ln()
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
