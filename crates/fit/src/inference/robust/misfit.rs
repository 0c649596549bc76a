//! How far answers lie from their fit, and answers that the fit might have given instead.

use rand::{Rng, RngExt};
use rand_distr::Binomial;

use super::answers::{Answers, Cell};
use super::posterior::PriorPosterior;
use crate::inference::link::Link;
use crate::inference::newton::NoConvergence;
use crate::inference::score::{deviance_residual, score_statistic};

/// Two measures of the gap between answers and the model fitted to them.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// The binomial deviance.
    pub deviance: f64,
    /// The score statistic for harmonics 2 and 4 in z, which the model forbids. It needs answers
    /// at both ends of two axes.
    pub asymmetry: Option<f64>,
    /// The fitted chance of convex at each end of each cell.
    chances: Vec<[f64; 2]>,
}

impl Misfit {
    /// Fits `answers` and measures the gap.
    pub fn of(answers: &Answers) -> Result<Self, NoConvergence> {
        let posterior = PriorPosterior::of(answers)?;
        let (series, link) = (posterior.mean(), Link::new(posterior.lapse()));
        let (mut deviance, mut chances, mut scores) = (0.0, Vec::new(), Vec::new());
        for axis in &answers.axes {
            let regressors = [0, 2, 3, 4, 5].map(|wave| axis.even[wave]);
            for (cell, z) in axis.z(&series) {
                let chance = z.map(|z| link.p_convex(z));
                for (end, count) in cell.counts.into_iter().enumerate() {
                    deviance += deviance_residual(count, chance[end]).powi(2);
                    let loss = link.loss(z[end], count);
                    scores.push((regressors, loss.slope, loss.information));
                }
                chances.push(chance);
            }
        }
        let has_both_ends = |cell: &Cell| cell.counts.iter().all(|end| end.trials > 0);
        let paired = answers.axes.iter().filter(|axis| axis.cells.iter().any(has_both_ends));
        let asymmetry = (paired.count() > 1).then(|| score_statistic(scores.into_iter()));
        Ok(Self { deviance, asymmetry, chances })
    }

    /// The fitted observer's answers to the same trials.
    pub fn simulate(&self, answers: &Answers, rng: &mut impl Rng) -> Answers {
        let mut replica = answers.clone();
        let cells = replica.axes.iter_mut().flat_map(|axis| &mut axis.cells);
        for (cell, chances) in cells.zip(&self.chances) {
            for (count, &chance) in cell.counts.iter_mut().zip(chances) {
                let binomial = Binomial::new(count.trials.into(), chance);
                count.convex = rng.sample(binomial.expect("a chance is between 0 and 1")) as u32;
            }
        }
        replica
    }
}
