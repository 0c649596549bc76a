//! The model's means and lines, where the data support them.

use std::collections::BTreeMap;

use experiment::Angle;

use super::design::Setting;
use super::effects::Quantity;
use super::findings::{Estimate, Line, LinePoint, Mean, Minority, Withheld};
use super::outcome::{LeftOut, Outcome, Standing};
use super::regression::{Regression, Row, people_of};
use crate::circular::summarize;
use crate::circular::wrap_deg;
use crate::distribution::t_critical;

/// Past these sizes, means and lines are more than anybody reads, and are left out.
const MOST_MEANS: usize = 128;
const MOST_LINES: usize = 24;
const LINE_STEPS: u8 = 10;
/// Directions at random pass Rayleigh's test at this level too seldom to matter.
const SURE_LEVEL: f64 = 0.001;
/// Directions that are fewer must have a circular standard deviation under this.
const WIDEST_SPREAD_DEG: f64 = 70.0;
/// A wider interval than this would tell nothing of a direction.
const WIDEST_INTERVAL_DEG: f64 = 180.0;

impl<'a> Regression<'a> {
    /// The mean at each combination of levels of `factors` that has any fit.
    pub fn means(&self, factors: &[usize]) -> Vec<Mean> {
        let cells = self.cells(factors, MOST_MEANS).into_iter();
        cells.map(|(levels, rows)| self.mean(factors, levels, &rows)).collect()
    }

    fn mean(&self, factors: &[usize], levels: Vec<usize>, rows: &[&Row]) -> Mean {
        let people = people_of(counted(rows)).len();
        let estimate = self.support(rows).and_then(|()| {
            let estimate =
                self.mean_at(&setting(factors, &levels), people).ok_or(Withheld::TooFew)?;
            let [from, to] = estimate.interval;
            let is_vague = self.model.outcome.is_direction() && to - from > WIDEST_INTERVAL_DEG;
            if is_vague { Err(Withheld::TooFew) } else { Ok(estimate) }
        });
        let seen = people_of(rows.iter().copied()).len();
        Mean { levels, seen, people, estimate, opposite: minority(rows) }
    }

    fn mean_at(&self, at: &Setting, people: usize) -> Option<Estimate> {
        let contrast = self.design.mean(at)?;
        Some(self.estimate(&contrast, self.ratio_of(&contrast)?, Quantity::Mean, people))
    }

    /// Whether the fits in a cell can have a mean.
    ///
    /// Directions can if they surely have one in common. Short of that, most of the cell's people
    /// must show one, and theirs must lie together. A lapse rate needs most to show one too, or else
    /// catch trials.
    fn support(&self, rows: &[&Row]) -> Result<(), Withheld> {
        let is_mute = |row: &Row| {
            matches!(row.standing, Standing::LeftOut(LeftOut::NoDirection | LeftOut::Inseparable))
        };
        let showing = people_of(rows.iter().copied().filter(|row| row.reading.is_some())).len();
        let asked = rows.iter().copied().filter(|row| row.reading.is_some() || is_mute(row));
        let outcome = self.model.outcome;
        let needs_direction = outcome.is_direction() || outcome == Outcome::Lapse;
        let is_minority = needs_direction && 2 * showing < people_of(asked).len();
        if is_minority && outcome == Outcome::Lapse {
            return Err(Withheld::Inseparable);
        }
        if counted(rows).next().is_none() {
            return Err(if is_minority { Withheld::NoDirection } else { Withheld::TooFew });
        }
        if !outcome.is_direction() {
            return Ok(());
        }
        // With every angle doubled, a cluster and its opposite are one.
        let residuals = self.residuals(rows);
        let doubled = Vec::from_iter(residuals.iter().map(|angle| angle.turned(angle.degrees())));
        let readings = [summarize(&residuals), summarize(&doubled)];
        if readings.iter().flatten().any(|reading| reading.rayleigh_p < SURE_LEVEL) {
            Ok(())
        } else if is_minority {
            Err(Withheld::NoDirection)
        } else if readings.iter().flatten().all(|reading| reading.spread_deg > WIDEST_SPREAD_DEG) {
            Err(Withheld::Scattered)
        } else {
            Ok(())
        }
    }

    /// The first residual of each person who shows a direction among `rows`.
    fn residuals(&self, rows: &[&Row]) -> Vec<Angle> {
        let mut first = Vec::from_iter(rows.iter().copied().filter(|row| row.reading.is_some()));
        first.dedup_by_key(|row| row.person());
        let observations = Vec::from_iter(first.iter().map(|row| row.observation));
        let predictions = self.design.matrix(&observations) * &self.scatter.solution.coefficients;
        let residual =
            |(row, prediction): (&Row, &f64)| Some(Angle::from(row.reading?.value - prediction));
        first.into_iter().zip(predictions.iter()).filter_map(residual).collect()
    }

    pub(super) fn lines(&self, factors: &[usize]) -> Vec<Line> {
        let covariates = (0..self.model.predictors.len()).filter(|&at| !self.model.is_factor(at));
        let mut lines = Vec::new();
        for covariate in covariates {
            for (levels, rows) in self.cells(factors, MOST_LINES) {
                if self.support(&rows).is_ok() {
                    let points = self.points(covariate, &setting(factors, &levels), &rows);
                    lines.push(Line { covariate, levels, points });
                }
            }
        }
        lines
    }

    fn points(&self, covariate: usize, cell: &Setting, rows: &[&Row]) -> Vec<LinePoint> {
        let values = Vec::from_iter(counted(rows).map(|row| row.observation.predictors[covariate]));
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let range = values.into_iter().fold(least, f64::max) - least;
        let point = |step: u8| {
            let at = least + range * f64::from(step) / f64::from(LINE_STEPS);
            let found = self.mean_at(&[cell, &[(covariate, at)]].concat(), 0)?;
            Some(LinePoint { at, mean: found.value, interval: found.interval })
        };
        (0..=LINE_STEPS).filter_map(point).collect()
    }

    /// The rows in each cell of `factors`, unless there are more than `most` cells. A baseline is in
    /// no cell of a shift.
    fn cells(&self, factors: &[usize], most: usize) -> BTreeMap<Vec<usize>, Vec<&Row<'a>>> {
        let mut cells = BTreeMap::<_, Vec<&Row>>::new();
        for row in
            self.rows.iter().filter(|row| row.standing != Standing::LeftOut(LeftOut::NoBaseline))
        {
            cells.entry(row.observation.levels(factors)).or_default().push(row);
        }
        if cells.len() > most { BTreeMap::new() } else { cells }
    }
}

fn counted<'r, 'a>(rows: &[&'r Row<'a>]) -> impl Iterator<Item = &'r Row<'a>> {
    rows.iter().copied().filter(|row| row.standing == Standing::Counted)
}

fn setting(factors: &[usize], levels: &[usize]) -> Vec<(usize, f64)> {
    factors.iter().zip(levels).map(|(&factor, &level)| (factor, level as f64)).collect()
}

/// The people who show a direction among `rows`, but count in none of them.
fn minority(rows: &[&Row]) -> Option<Minority> {
    let (mut people, mut directions) = (Vec::new(), Vec::new());
    for own in rows.chunk_by(|a, b| a.person() == b.person()) {
        let shown = own.iter().filter_map(|row| Some(Angle::from(row.reading?.value)));
        if counted(own).next().is_none()
            && let Some(summary) = summarize(&Vec::from_iter(shown))
        {
            people.push(own[0].person());
            directions.push(summary.mean);
        }
    }
    let mean = summarize(&directions)?.mean;
    let (mean_deg, count) = (wrap_deg(mean.degrees()), directions.len() as f64);
    let interval_deg = (directions.len() > 2).then(|| {
        let squares: f64 = directions.iter().map(|own| own.degrees_from(mean).powi(2)).sum();
        let margin = t_critical(0.025, count - 1.0) * (squares / (count * (count - 1.0))).sqrt();
        [mean_deg - margin, mean_deg + margin]
    });
    Some(Minority { people, mean_deg, interval_deg })
}
