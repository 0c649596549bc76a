//! The normal approximation to the posterior at one lapse rate and one shrinkage.

use nalgebra::{Cholesky, Const, Matrix2};

use super::answers::{Answers, Expansion};
use super::belief::Shrinkage;
use super::series::{Series, TERMS};
use crate::inference::link::Link;
use crate::inference::newton::{NoConvergence, Problem};

/// The last step is taken without being checked, so the error is about the square of this.
const TOLERANCE: f64 = 0.02;

type Factor = Cholesky<f64, Const<TERMS>>;

/// One normal part of the posterior.
#[derive(Clone)]
pub struct Component {
    pub link: &'static Link,
    pub centre: Series,
    /// The log of its prior probability times its marginal likelihood.
    pub log_evidence: f64,
    precision: Factor,
    /// The precision of each coefficient before any answer.
    shrinkage: Series,
    /// The negative log posterior at the centre.
    least: f64,
}

impl Component {
    /// Turns each set of independent standard normal deviates into a draw.
    pub fn draws(&self, deviates: &[Series]) -> impl Iterator<Item = Series> {
        // Back substitution, which is several times quicker than nalgebra's at this size. It works on
        // several draws at once, because each of its steps must wait for the one before.
        const LANES: usize = 8;
        let factor = &self.precision.l_dirty().data.0;
        deviates.chunks(LANES).flat_map(move |chunk| {
            let mut offsets = [[0.0; LANES]; TERMS];
            for term in (0..TERMS).rev() {
                let mut sums = [0.0; LANES];
                sums.iter_mut()
                    .zip(chunk)
                    .for_each(|(sum, deviates)| *sum = deviates.data.0[0][term]);
                for (entry, later) in factor[term].iter().zip(&offsets).skip(term + 1) {
                    sums = std::array::from_fn(|lane| sums[lane] - entry * later[lane]);
                }
                offsets[term] = sums.map(|sum| sum / factor[term][term]);
            }
            let centre = self.centre.data.0[0];
            (0..chunk.len()).map(move |lane| {
                Series::from(std::array::from_fn(|term| centre[term] + offsets[term][lane]))
            })
        })
    }

    /// The log of the true density over this normal one, at the `draw` that `deviates` gave.
    pub fn log_ratio(&self, answers: &Answers, draw: &Series, deviates: &Series) -> f64 {
        let exact =
            answers.loss(self.link, draw) + self.shrinkage.component_mul(draw).dot(draw) / 2.0;
        self.least + deviates.norm_squared() / 2.0 - exact
    }

    /// The covariance of the first harmonic's two coefficients.
    fn harmonic_covariance(&self) -> Matrix2<f64> {
        let [first, second] = [0, 1].map(|term| self.precision.solve(&Series::ith(term, 1.0)));
        Matrix2::new(first[0], first[1], second[0], second[1])
    }

    /// The natural log of the density of having no first harmonic, over what it was before any answer.
    pub fn log_flatness(&self) -> f64 {
        let (covariance, harmonic) = (self.harmonic_covariance(), self.centre.xy());
        let distance =
            covariance.try_inverse().map_or(0.0, |inverse| harmonic.dot(&(inverse * harmonic)));
        -(distance + (covariance.determinant() * self.shrinkage[0] * self.shrinkage[1]).ln()) / 2.0
    }

    pub fn variance(&self, term: usize) -> f64 {
        self.precision.solve(&Series::ith(term, 1.0))[term]
    }
}

/// The negative log posterior.
pub struct Conditional<'a> {
    pub answers: &'a Answers,
    pub link: &'static Link,
    pub shrinkage: &'a Shrinkage,
}

impl Conditional<'_> {
    /// Finds the mode by Fisher scoring from `point`, and leaves `point` beside it.
    pub fn approximate(
        &self,
        point: &mut Expansion,
        weight: f64,
    ) -> Result<Component, NoConvergence> {
        let (step, precision) = self.minimize(point, TOLERANCE)?;
        let least = self.value(point) + self.gradient(point).dot(&step) / 2.0;
        let volume = precision.l_dirty().diagonal().product().recip();
        let log_evidence = (weight * volume).ln() + self.shrinkage.log_weight - least;
        let (centre, shrinkage) = (point.series + step, self.shrinkage.precision);
        Ok(Component { link: self.link, centre, log_evidence, precision, shrinkage, least })
    }

    fn gradient(&self, point: &Expansion) -> Series {
        point.gradient + self.shrinkage.precision.component_mul(&point.series)
    }
}

impl Problem for Conditional<'_> {
    type Point = Expansion;
    type Step = (Series, Factor);

    fn value(&self, point: &Expansion) -> f64 {
        point.loss + self.shrinkage.precision.component_mul(&point.series).dot(&point.series) / 2.0
    }

    fn trials(&self) -> f64 {
        self.answers.trials()
    }

    fn step(&self, from: &Expansion) -> Option<(Self::Step, f64)> {
        let mut hessian = from.information;
        hessian.set_diagonal(&(hessian.diagonal() + self.shrinkage.precision));
        let (factor, descent) = (hessian.cholesky()?, -self.gradient(from));
        let step = factor.solve(&descent);
        Some(((step, factor), descent.dot(&step)))
    }

    fn advance(&self, from: &Expansion, (step, _): &Self::Step, length: f64) -> Expansion {
        self.answers.expand(self.link, from.series + step * length)
    }
}
