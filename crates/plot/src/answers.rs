//! The psychometric function of a group.

use std::collections::BTreeMap;

use experiment::Angle;
use fit::Fit;

use crate::results::angle_axis;
use crate::{Axis, GroupChart, GroupSeries, Measure, Sign};

/// With more angles than this, as adaptive runs have, the answers are pooled in bins.
const MOST_ANGLES: usize = 48;
const BIN_DEG: f64 = 15.0;
/// Angles closer than this are one.
const FINEST_DEG: f64 = 0.01;

/// A group's label, and each of its people's fits.
pub type Answers<'a> = (String, Vec<Vec<&'a Fit>>);

impl GroupChart {
    /// The proportion of answers called `answer` against the angle of shading, for each group.
    /// Every person counts alike, however many trials they did.
    pub fn psychometric(groups: &[Answers], answer: &str, sign: Sign) -> Self {
        let points = |step_deg| -> Vec<Vec<Measure>> {
            groups.iter().map(|(_, people)| proportions(people, step_deg, sign)).collect()
        };
        let (mut means, mut notes) = (points(FINEST_DEG), Vec::new());
        notes.push(match groups.iter().any(|(_, people)| people.len() > 1) {
            true => "Dots: mean of people ± 1 SE; lines: mean fit".into(),
            false => "Dots: answers; lines: fit".into(),
        });
        if means.iter().any(|means| means.len() > MOST_ANGLES) {
            means = points(BIN_DEG);
            notes.push(format!("Answers are pooled in bins of {BIN_DEG}°"));
        }
        let series = groups.iter().zip(means).map(|((label, people), means)| GroupSeries {
            label: label.clone(),
            line: mean_fit(people, sign),
            means,
            people: Vec::new(),
        });
        Self {
            x: angle_axis(sign),
            y: Axis::new(format!("Proportion {answer}")).range(0.0, 1.0).step(0.25),
            rule: Some(0.5),
            groups: series.collect(),
            notes,
            levels: Vec::new(),
        }
    }
}

fn proportions(people: &[Vec<&Fit>], step_deg: f64, sign: Sign) -> Vec<Measure> {
    let bin = |angle: Angle| {
        let bin = (sign.of(angle.bias_deg()) / step_deg).round() as i32;
        bin.rem_euclid((360.0 / step_deg).round() as i32)
    };
    let mut shares = BTreeMap::<i32, Vec<f64>>::new();
    for fits in people {
        let mut counts = BTreeMap::<i32, [f64; 2]>::new();
        for at in fits.iter().flat_map(|fit| &fit.answers).filter(|at| at.trials > 0) {
            let [convex, trials] = counts.entry(bin(at.angle)).or_default();
            *convex += f64::from(at.convex);
            *trials += f64::from(at.trials);
        }
        for (bin, [convex, trials]) in counts {
            shares.entry(bin).or_default().push(convex / trials);
        }
    }
    let measure = |(bin, shares): (i32, Vec<f64>)| {
        let (count, y) = (shares.len() as f64, mean(shares.iter().copied()));
        let error =
            (mean(shares.iter().map(|share| (share - y) * (share - y))) / (count - 1.0)).sqrt();
        let x = Angle::from_bias(f64::from(bin) * step_deg).bias_deg();
        Measure { x, y, interval: (count > 1.0).then_some([y - error, y + error]) }
    };
    shares.into_iter().map(measure).collect()
}

fn mean_fit(people: &[Vec<&Fit>], sign: Sign) -> Vec<Measure> {
    let xs = (-180..=180).step_by(4).map(f64::from);
    let mut line: Vec<Measure> = xs.map(|x| Measure { x, ..Measure::default() }).collect();
    for fits in people {
        let weight = 1.0 / (people.len() * fits.len()) as f64;
        for p_convex in fits.iter().map(|fit| fit.curve()) {
            for on in &mut line {
                on.y += weight * p_convex(Angle::from_bias(sign.of(on.x)));
            }
        }
    }
    line
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
