//! The figures of an analysis.

use experiment::Angle;
use fit::{Estimate, Fit, Group, Population, Tally, Verdict, group};

use crate::{
    Arrow, ArrowPlot, Axis, BiasPlot, BiasRow, Chart, Graduated, Ink, Mark, MeanArrow, PriorPlot,
    Series, Sign,
};

/// More priors than this behind a group's would show nothing more.
const MOST_FAINT_PRIORS: usize = 200;

/// Some observers to draw in one colour: a whole cohort, or one level of a factor.
pub struct Sample<'a> {
    /// The level's name. A whole cohort needs none.
    pub label: &'a str,
    /// Each person's name and estimate.
    pub fits: Vec<(&'a str, Estimate<'a>)>,
}

impl Sample<'_> {
    fn estimates(&self) -> impl Iterator<Item = (&str, Estimate<'_>)> {
        self.fits.iter().copied().filter(|(_, fit)| fit.verdict.has_estimate())
    }

    /// Its label and mean, unless its people show no common direction.
    fn mean(&self) -> Option<(String, Group)> {
        let label = if self.label.is_empty() { "Mean" } else { self.label };
        let group = group(self.fits.iter().map(|&(_, fit)| fit))?;
        group.headline.interval_deg.is_some().then(|| (label.into(), group))
    }
}

/// The colour of a sample's mean, which is black if there is nothing to tell it from.
fn mean_ink(index: usize, samples: &[Sample]) -> Ink {
    if samples.len() == 1 { Ink::Black } else { Ink::series(index) }
}

impl BiasPlot {
    /// Each sample's people from left to right, and then the samples' means.
    pub fn of_samples(samples: &[Sample], sign: Sign) -> Self {
        let mut plot = Self { sign, ..Self::default() };
        for (index, sample) in samples.iter().enumerate() {
            let mut estimates: Vec<_> = sample.estimates().collect();
            estimates.sort_by(|a, b| b.1.headline.bias_deg.total_cmp(&a.1.headline.bias_deg));
            plot.people.extend(estimates.into_iter().map(|(id, fit)| BiasRow {
                label: id.into(),
                bias_deg: fit.headline.bias_deg,
                interval_deg: fit.headline.interval_deg,
                ink: Ink::series(index),
            }));
            // Without an interval, the people have no common direction.
            let mean = sample.mean().filter(|(_, group)| group.headline.interval_deg.is_some());
            plot.means.extend(mean.map(|(label, group)| BiasRow {
                label,
                bias_deg: group.headline.bias_deg,
                interval_deg: group.headline.interval_deg,
                ink: mean_ink(index, samples),
            }));
        }
        plot
    }
}

impl ArrowPlot {
    /// Each person's direction, as long as their prior is strong and enlarged so that the longest
    /// nears the rim, and each sample's mean. More than six samples are spread over panels.
    pub fn of_samples(samples: &[Sample], sign: Sign) -> Graduated {
        let lengths = samples.iter().flat_map(Sample::estimates);
        let longest = lengths.map(|(_, fit)| fit.mean_vector_length).fold(1e-9, f64::max);
        let panel = |samples| Self::of_few_samples(samples, longest);
        let panels = Ink::batches(samples).into_iter().map(panel).collect();
        let thin = format!("Thin arrows: a person’s strength, {:.2} at the rim", longest / 0.9);
        let thick = "Thick arrows: resultant length, 1 at the rim".into();
        Self::graduated(panels, sign, vec![thin, thick])
    }

    fn of_few_samples(samples: &[Sample], longest: f64) -> Self {
        let label = if samples.len() == 1 { "Each person" } else { "" };
        let mut plot = Self { arrows_label: label.into(), ..Self::default() };
        for (index, sample) in samples.iter().enumerate() {
            plot.arrows.extend(sample.estimates().map(|(_, fit)| Arrow {
                angle: fit.headline.direction(),
                length: 0.9 * fit.mean_vector_length / longest,
                ink: Ink::series(index),
            }));
            plot.means.extend(sample.mean().map(|(label, group)| {
                MeanArrow {
                    label,
                    angle: group.headline.direction(),
                    length: group
                        .population
                        .as_ref()
                        .and_then(Population::resultant_length)
                        .unwrap_or(group.resultant_length),
                    interval: group.headline.interval_deg.map(|ends| ends.map(Angle::from_bias)),
                    ink: mean_ink(index, samples),
                }
            }));
        }
        plot
    }
}

impl PriorPlot {
    /// One observer's result. It shows no prior if the answers give no estimate, and no arrow
    /// unless they show a clear direction.
    pub fn of_fit(fit: &Fit) -> Self {
        let asked = fit.answers.iter().filter(|at| at.trials > 0);
        let answers = asked.map(|at| (at.angle, at.share())).collect();
        if !fit.verdict.has_estimate() {
            return Self { answers, ..Self::default() };
        }
        let mean = (fit.headline().direction(), fit.mean_vector_length);
        let mut plot = Self {
            answers,
            curve: answer_curve(fit),
            mean: (fit.verdict == Verdict::ClearDirection).then_some(mean),
            ..Self::of_prior(fit)
        };
        plot.labels.mean = fit.method.leading("Bias", "Mean vector").into();
        plot
    }

    /// A fit's prior and band alone, which is all that sets the plot's [`peak`](Self::peak).
    pub fn of_prior(fit: &Fit) -> Self {
        let band = fit.prior.points().zip(fit.prior_band.iter().flatten());
        let band = band.map(|((angle, _), &[low, high])| (angle, low, high)).collect();
        Self { prior: Some(fit.prior.clone()), band, ..Self::default() }
    }

    /// A group's mean prior, over those of its people.
    pub fn of_group<'a>(group: &Group, fits: impl IntoIterator<Item = Estimate<'a>>) -> Self {
        let fits: Vec<_> = fits.into_iter().filter(|fit| fit.verdict.has_estimate()).collect();
        let stride = fits.len().div_ceil(MOST_FAINT_PRIORS).max(1);
        let clear = group.headline.interval_deg.is_some();
        let mut plot = Self {
            prior: Some(group.prior.clone()),
            mean: clear.then(|| (group.headline.direction(), group.prior.mean_vector().1)),
            others: fits.iter().step_by(stride).map(|fit| fit.prior.clone()).collect(),
            ..Self::default()
        };
        plot.labels.prior = "Mean prior".into();
        plot.labels.mean = "Mean bias".into();
        plot
    }

    /// The answers alone, for someone who could not be fitted.
    pub fn of_answers(tally: &Tally) -> Self {
        let counts = tally.angles().iter().map(|at| (at.angle, at.total()));
        let answers = counts
            .filter(|(_, count)| count.trials > 0)
            .map(|(angle, count)| (angle, f64::from(count.convex) / f64::from(count.trials)));
        Self { answers: answers.collect(), ..Self::default() }
    }
}

impl Chart {
    /// The held-out loss at each λ that method `paper` tried, as in the paper's Figure 3.
    pub fn cross_validation(fit: &Fit) -> Self {
        let points = || fit.cross_validation.iter().map(|tried| (tried.lambda, tried.loss));
        let chosen = fit.lambda.map(|lambda| Mark::x(lambda, format!("λ = {lambda:.0}")));
        Self {
            x: Axis::new("Smoothing λ").log(),
            y: Axis::new("Held-out loss (nats)"),
            series: vec![Series::line("", points()), Series::points("", points())],
            marks: Vec::from_iter(chosen),
            ..Self::default()
        }
    }

    /// How far the answers at each angle are from the fit. About 95% should lie within ±2.
    pub fn residuals(fit: &Fit, sign: Sign) -> Self {
        let asked = fit.answers.iter().filter(|at| at.trials > 0);
        let level = |residual| [(-180.0, residual), (180.0, residual)];
        Self {
            x: angle_axis(sign),
            y: Axis::new("Deviance residual"),
            caption: "About 95% of the dots should lie in the band.".into(),
            series: vec![
                Series::band("", level(-2.0), level(2.0)).ink(Ink::Sky),
                Series::points("", asked.map(|at| (sign.of(at.angle.bias_deg()), at.residual))),
            ],
            marks: vec![Mark::y(0.0, "")],
            ..Self::default()
        }
    }

    /// The fitted evidence for a convex shape at each angle (Eq. 2.13).
    pub fn evidence(fit: &Fit, sign: Sign) -> Self {
        let observer = fit.observer();
        let angles = (-180..=180).step_by(2).map(f64::from);
        let points = angles
            .map(|degrees| (degrees, observer.evidence(Angle::from_bias(sign.of(degrees))).0));
        Self {
            x: angle_axis(sign),
            y: Axis::new("Evidence L (dB)"),
            series: vec![Series::line("", points)],
            marks: vec![Mark::y(0.0, "")],
            ..Self::default()
        }
    }

    /// A histogram of response times. The slowest 2% share the last bar, so that one long pause
    /// does not squeeze all the rest into the first.
    pub fn response_times(rt_ms: &[f64]) -> Self {
        const BARS: usize = 30;
        let mut sorted: Vec<f64> = rt_ms.iter().copied().filter(|ms| ms.is_finite()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let slow_ms = sorted.get(sorted.len() * 98 / 100).unwrap_or(&0.0);
        let bar_ms = (slow_ms / BARS as f64 / 10.0).ceil().max(1.0) * 10.0;
        let middle = sorted.len().checked_sub(1).map(|last| [last / 2, last.div_ceil(2)]);
        let median = middle.map(|[below, above]| sorted[below].midpoint(sorted[above]));
        let mut counts = [0.0; BARS + 1];
        sorted.iter().for_each(|ms| counts[((ms / bar_ms) as usize).min(BARS)] += 1.0);
        let bars = (0..).map(|i| (f64::from(i) + 0.5) * bar_ms).zip(counts);
        Self {
            x: Axis::new("Response time (ms)").range(0.0, (BARS + 1) as f64 * bar_ms),
            y: Axis::new("Trials"),
            caption: "The last bar holds all slower answers.".into(),
            series: vec![Series::bars("", bars)],
            marks: Vec::from_iter(median.map(|ms| Mark::x(ms, format!("median {ms:.0} ms")))),
            ..Self::default()
        }
    }
}

fn answer_curve(fit: &Fit) -> Vec<(Angle, f64)> {
    let p_convex = fit.curve();
    Angle::grid(180).map(|angle| (angle, p_convex(angle))).collect()
}

pub(super) fn angle_axis(sign: Sign) -> Axis {
    sign.across("Bright side").range(-180.0, 180.0).step(90.0)
}
