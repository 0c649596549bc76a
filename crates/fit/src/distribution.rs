//! Tails of the normal, t, F and χ² distributions, and the size of a von Mises one.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

/// The normal deviate that bounds a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;
/// From so many degrees of freedom, one Cornish–Fisher term is closer than statrs's inverse.
const NEARLY_NORMAL: f64 = 1e4;

/// The chance that a standard normal variable exceeds `z`.
pub fn normal_tail(z: f64) -> f64 {
    // The link's table needs all 16 digits, and statrs's erfc gives about ten.
    0.5 * libm::erfc(z * FRAC_1_SQRT_2)
}

/// The chance that Student's t exceeds `t`.
pub fn t_tail(t: f64, freedom: f64) -> f64 {
    student(freedom).sf(t)
}

/// The value that Student's t exceeds with chance `tail`.
pub fn t_critical(tail: f64, freedom: f64) -> f64 {
    if freedom < NEARLY_NORMAL {
        return student(freedom).inverse_cdf(1.0 - tail);
    }
    let z = Normal::standard().inverse_cdf(1.0 - tail);
    z + (z.powi(3) + z) / (4.0 * freedom)
}

/// The chance that Fisher's F exceeds `f`.
pub fn f_tail(f: f64, numerator: f64, denominator: f64) -> f64 {
    FisherSnedecor::new(numerator, denominator).expect("positive degrees of freedom").sf(f)
}

/// The chance that χ² exceeds `statistic`.
pub fn chi_square_tail(statistic: f64, freedom: f64) -> f64 {
    ChiSquared::new(freedom).expect("positive degrees of freedom").sf(statistic)
}

/// e^−κ·I₀(κ): the mean of exp(κ·(cos θ − 1)) round the circle.
pub fn von_mises_width(kappa: f64) -> f64 {
    if kappa > 10.0 {
        return (1.0 + 1.0 / (8.0 * kappa)) / (TAU * kappa).sqrt();
    }
    let quarter = kappa * kappa / 4.0;
    let series = (1..=16).rev().fold(1.0, |rest, k| 1.0 + rest * quarter / f64::from(k * k));
    series * (-kappa).exp()
}

/// I₁(κ)/I₀(κ): the length of a von Mises distribution's mean vector.
pub fn von_mises_length(kappa: f64) -> f64 {
    if kappa > 20.0 {
        return 1.0 - 1.0 / (2.0 * kappa) - 1.0 / (8.0 * kappa * kappa);
    }
    let terms = 4 + kappa as u32;
    (1..=terms).rev().fold(0.0, |rest, k| kappa / (2.0 * f64::from(k) + kappa * rest))
}

fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom).expect("positive degrees of freedom")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_match_closed_forms_and_tables() {
        assert!((t_tail(1.0, 1.0) - 0.25).abs() < 1e-12);
        assert_eq!(t_tail(0.0, 5.0), 0.5);
        assert!((f_tail(3.0, 2.0, 10.0) - 1.6_f64.powi(-5)).abs() < 1e-12);
        assert!((t_critical(0.025, 7.0) - 2.364_624).abs() < 1e-6);
        assert!((t_critical(0.025, 2e4) - 1.960_083).abs() < 1e-5);
        assert!((t_critical(0.025, 1e6) - Z_95).abs() < 1e-5);
        assert!((chi_square_tail(3.0, 2.0) - (-1.5_f64).exp()).abs() < 1e-12);
        assert!((normal_tail(Z_95) - 0.025).abs() < 1e-15);
    }

    #[test]
    fn bessel_functions_match_their_integrals() {
        for kappa in [0.0, 0.3, 1.0, 4.5, 9.9, 10.1, 19.9, 20.1, 80.0] {
            let cosines = (0..720).map(|step| (f64::from(step) * TAU / 720.0).cos());
            let heights = cosines.map(|cos| (cos, (kappa * (cos - 1.0)).exp() / 720.0));
            let width: f64 = heights.clone().map(|(_, height)| height).sum();
            let length = heights.map(|(cos, height)| cos * height).sum::<f64>() / width;
            assert!((von_mises_width(kappa) / width - 1.0).abs() < 1e-3, "{kappa}");
            assert!((von_mises_length(kappa) - length).abs() < 1e-4, "{kappa}");
        }
    }
}
