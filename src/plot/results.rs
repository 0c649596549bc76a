//! The figures of an analysis.

use super::{Axis, Chart, Mark, PriorPlot, Series};
use crate::circular::Angle;
use crate::observer::Observer;
use crate::records::Tally;

impl PriorPlot {
    /// The answers alone, for someone who could not be fitted.
    pub fn of_answers(tally: &Tally) -> Self {
        let counts = tally.angles().iter().map(|at| (at.angle, at.total()));
        let answers = counts
            .filter(|(_, count)| count.trials > 0)
            .map(|(angle, count)| (angle, f64::from(count.convex) / f64::from(count.trials)));
        Self { answers: answers.collect(), ..Self::default() }
    }

    /// An observer's prior and answer curve, with the answers in `tally`.
    pub fn of_observer(observer: &Observer, tally: &Tally) -> Self {
        Self {
            curve: Angle::grid(180).map(|angle| (angle, observer.p_convex(angle))).collect(),
            prior: Some(observer.prior.clone()),
            mean: Some(observer.prior.mean_vector()).filter(|(_, length)| *length > 1e-6),
            ..Self::of_answers(tally)
        }
    }
}

impl Chart {
    /// A histogram of response times. The slowest 2% share the last bar, so that one long pause
    /// does not squeeze all the rest into the first.
    pub fn response_times(rt_ms: &[f64]) -> Self {
        const BARS: usize = 30;
        let mut sorted: Vec<f64> = rt_ms.iter().copied().filter(|ms| ms.is_finite()).collect();
        sorted.sort_by(f64::total_cmp);
        let quantile = |share: f64| sorted.get((share * sorted.len() as f64) as usize).copied();
        let bar_ms = (quantile(0.98).unwrap_or(0.0) / BARS as f64 / 10.0).ceil().max(1.0) * 10.0;
        let mut counts = [0.0; BARS + 1];
        sorted.iter().for_each(|ms| counts[((ms / bar_ms) as usize).min(BARS)] += 1.0);
        let bars = (0..).map(|i| (f64::from(i) + 0.5) * bar_ms).zip(counts);
        Self {
            x: Axis::new("Response time (ms)").range(0.0, (BARS + 1) as f64 * bar_ms),
            y: Axis::new("Trials"),
            series: vec![Series::bars("", bars)],
            marks: Vec::from_iter(
                quantile(0.5).map(|ms| Mark::x(ms, format!("median {ms:.0} ms"))),
            ),
            ..Self::default()
        }
    }
}
