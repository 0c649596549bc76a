//! A model's outcome across its levels, or along a covariate.

use std::collections::BTreeMap;

use cohort::models::{ModelResult, Row};
use fit::model::{Mean, Outcome, Standing};
use fit::wrap_deg;
use import::{Text, cell};
use plot::{Axis, GroupChart, GroupGrid, GroupSeries, Measure, Sign};

use crate::naming::{Names, and, capitalised};

/// The factor along the axis is one that people are measured across, if there is any. Each
/// combination of the others has a colour.
pub fn means(model: &ModelResult, sign: Sign) -> GroupGrid {
    let (shown, factors) = (Shown::of(model, sign), model.shown_factors());
    let along = factors.iter().position(|&factor| model.findings.within[factor]).unwrap_or(0);
    let axis = factors.get(along).copied();
    let others = Vec::from_iter(factors.iter().copied().filter(|&factor| Some(factor) != axis));
    let is_within = axis.is_some_and(|factor| model.findings.within[factor]);
    let order = axis.map_or(vec![0], |factor| along_axis(&model.predictors[factor].levels));
    let x_of = |level: usize| order.iter().position(|&own| own == level).unwrap_or(0) as f64;

    let mut groups = BTreeMap::<Vec<usize>, GroupSeries>::new();
    for mean in &model.findings.cells {
        let mut levels = mean.levels.clone();
        let x = x_of(axis.map_or(0, |_| levels.remove(along)));
        groups.entry(levels).or_default().means.extend(shown.mean(x, mean));
    }
    let place = |row: &Row| {
        // People who have no line would hide each other.
        let jitter =
            if is_within { 0.0 } else { 0.12 * ((0.618 * row.person as f64).fract() - 0.5) };
        x_of(axis.map_or(0, |factor| row.predictors[factor] as usize)) + jitter
    };
    shown.add_people(&mut groups, &others, place);
    for group in groups.values_mut().filter(|_| is_within) {
        group.means.sort_by(|a, b| a.x.total_cmp(&b.x));
        group.line = group.means.iter().map(|&mean| Measure { interval: None, ..mean }).collect();
    }
    let names = Names(model);
    let levels = axis.map_or(vec!["Everybody".into()], |factor| {
        order.iter().map(|&level| names.bare_level(factor, level)).collect()
    });
    let x = Axis::new(axis.map(|factor| names.axis(factor)).unwrap_or_default());
    let note = "Faint: each participant. Bold: the mean and its 95% interval";
    shown.chart(GroupChart { x, levels, ..GroupChart::default() }, groups, &others, note)
}

/// The places of `levels` from left to right. Numbers that go up and down, as 0, 45 and −45 do,
/// are sorted, or a steady trend would be drawn as a V.
fn along_axis(levels: &[Text]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..levels.len());
    let numbers: Option<Vec<f64>> = levels.iter().map(|level| cell::number(level)).collect();
    if let Some(numbers) = numbers.filter(|numbers| !numbers.iter().rev().is_sorted()) {
        order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
    }
    order
}

/// The outcome against a covariate. Where that has a few values, such as blocks, each has its mean.
pub fn slope(model: &ModelResult, covariate: usize, sign: Sign) -> GroupGrid {
    let (shown, factors) = (Shown::of(model, sign), model.shown_factors());
    let mut groups = BTreeMap::<Vec<usize>, GroupSeries>::new();
    for line in model.findings.lines.iter().filter(|line| line.covariate == covariate) {
        let points = line.points.iter().map(|on| shown.measure(on.at, on.mean, on.interval));
        groups.entry(line.levels.clone()).or_default().line = points.collect();
    }
    let steps = model.steps.get(&covariate);
    for step in steps.into_iter().flatten() {
        groups
            .entry(step.mean.levels.clone())
            .or_default()
            .means
            .extend(shown.mean(step.at, &step.mean));
    }
    shown.add_people(&mut groups, &factors, |row| row.predictors[covariate]);
    let note = match steps {
        Some(_) => {
            "Faint: each participant. Dots: the mean at each value and its 95% interval. Line: the model and its 95% band"
        }
        None => "Faint: each participant. Line: the model and its 95% band",
    };
    let x = Axis::new(Names(model).axis(covariate));
    shown.chart(GroupChart { x, ..GroupChart::default() }, groups, &factors, note)
}

/// A model's outcome, as a figure shows it.
struct Shown<'a> {
    model: &'a ModelResult,
    sign: Sign,
    /// The whole turns that bring the directions nearest to 0°.
    turns_deg: f64,
}

impl<'a> Shown<'a> {
    fn of(model: &'a ModelResult, sign: Sign) -> Self {
        let counted = model.findings.values.iter().filter(|own| own.standing == Standing::Counted);
        let values = Vec::from_iter(counted.filter_map(|own| own.value));
        let middle = values.iter().sum::<f64>() / values.len().max(1) as f64;
        Self { model, sign, turns_deg: 360.0 * ((wrap_deg(middle) - middle) / 360.0).round() }
    }

    fn y(&self, value: f64) -> f64 {
        match self.model.outcome() {
            Outcome::Bias => self.sign.of(value + self.turns_deg),
            _ => value,
        }
    }

    fn measure(&self, x: f64, mean: f64, interval: [f64; 2]) -> Measure {
        Measure { x, y: self.y(mean), interval: Some(interval.map(|end| self.y(end))) }
    }

    fn mean(&self, x: f64, mean: &Mean) -> Option<Measure> {
        mean.estimate.as_ref().ok().map(|own| self.measure(x, own.value, own.interval))
    }

    /// Gives each group its people's values, averaged where somebody has several at one `x`.
    fn add_people(
        &self,
        groups: &mut BTreeMap<Vec<usize>, GroupSeries>,
        factors: &[usize],
        x: impl Fn(&Row) -> f64,
    ) {
        let mut people = BTreeMap::<_, Vec<(f64, f64)>>::new();
        for (row, own) in self.model.rows.iter().zip(&self.model.findings.values) {
            if let Some(value) = own.value {
                people
                    .entry((row.cell(factors), row.person))
                    .or_default()
                    .push((x(row), self.y(value)));
            }
        }
        for ((levels, _), mut points) in people {
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mean = |own: &[(f64, f64)]| {
                (own[0].0, own.iter().map(|at| at.1).sum::<f64>() / own.len() as f64)
            };
            groups
                .entry(levels)
                .or_default()
                .people
                .push(points.chunk_by(|a, b| a.0 == b.0).map(mean).collect());
        }
    }

    /// `frame` with the outcome's axis and these groups, which are the levels of `factors`.
    fn chart(
        &self,
        frame: GroupChart,
        groups: BTreeMap<Vec<usize>, GroupSeries>,
        factors: &[usize],
        note: &str,
    ) -> GroupGrid {
        let (y, rule) = match self.model.outcome() {
            Outcome::Bias => (self.sign.upwards("Bias"), Some(0.0)),
            Outcome::Shift => {
                (Axis::new("Shift towards the trained side (°)").unit("°"), Some(0.0))
            }
            Outcome::Strength => (Axis::new("Strength (mean vector length)"), None),
            Outcome::Weight => (Axis::new("Weight of the prior (scene = 1)").log(), Some(1.0)),
            Outcome::Concavity => (Axis::new("Concavity preference (probability)"), Some(0.5)),
            Outcome::Lapse => (Axis::new("Lapse rate (share of trials)"), None),
            Outcome::Rt => (Axis::new("Median response time (ms)"), None),
        };
        let names = Names(self.model);
        let labelled = |(levels, group): (Vec<usize>, _)| GroupSeries {
            label: names.cell(factors, &levels),
            ..group
        };
        let groups = groups.into_iter().map(labelled).collect();
        let key_title = capitalised(&and(factors.iter().map(|&factor| names.predictor(factor))));
        GroupChart { y, rule, groups, notes: vec![note.into()], ..frame }.keyed(&key_title)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_numbers_that_go_up_and_down_are_sorted() {
        let order = |levels: [&str; 3]| super::along_axis(&levels.map(Into::into));
        assert_eq!(order(["0", "45", "-45"]), [2, 0, 1]);
        assert_eq!(order(["1", "0.5", "0.2"]), [0, 1, 2]);
        assert_eq!(order(["pre", "2", "1"]), [0, 1, 2]);
    }
}
