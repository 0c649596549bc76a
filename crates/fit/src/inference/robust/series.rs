//! z(θ) as a constant plus odd harmonics, plus W·cos(θ − φ) in a scene that is lit from φ.

use std::sync::LazyLock;

use experiment::Angle;
use nalgebra::SVector;

use crate::observer::DIRECTIONS;

/// The harmonics are 1, 3 … 11.
pub const HARMONICS: usize = 6;
/// The cosine and sine of each harmonic.
pub const WAVES: usize = 2 * HARMONICS;
/// The place of W, after the waves and the constant.
pub const SCENE: usize = WAVES + 1;
pub const TERMS: usize = SCENE + 1;

/// The coefficients of z: of cos θ, sin θ, cos 3θ … sin 11θ, 1 and cos(θ − φ).
pub type Series = SVector<f64, TERMS>;

/// Each wave at the upper half of the paper's directions.
static GRID: LazyLock<[[f64; DIRECTIONS / 2]; WAVES]> = LazyLock::new(|| {
    let rows: Vec<[f64; WAVES]> = Angle::grid(DIRECTIONS).map(odd_waves).collect();
    std::array::from_fn(|wave| std::array::from_fn(|direction| rows[direction][wave]))
});

/// cos θ, sin θ, cos 3θ … sin 11θ.
pub fn odd_waves(angle: Angle) -> [f64; WAVES] {
    waves(angle.unit_vector(), angle)
}

/// cos 0, sin 0, cos 2θ, sin 2θ …
pub fn even_waves<const N: usize>(angle: Angle) -> [f64; N] {
    waves((1.0, 0.0), angle)
}

/// A unit vector, turned again and again by twice `angle`.
fn waves<const N: usize>((mut x, mut y): (f64, f64), angle: Angle) -> [f64; N] {
    let (cos, sin) = angle.turned(angle.degrees()).unit_vector();
    let mut waves = [0.0; N];
    for pair in waves.as_chunks_mut().0 {
        *pair = [x, y];
        (x, y) = (x * cos - y * sin, x * sin + y * cos);
    }
    waves
}

/// The part of z that changes sign at the opposite angle.
#[inline]
pub fn odd_part(series: &Series, waves: &[f64; WAVES]) -> f64 {
    waves.iter().zip(series.as_slice()).map(|(wave, coefficient)| wave * coefficient).sum()
}

/// The log prior at the paper's directions, up to a constant, without any even factor.
pub fn log_masses(series: &Series, nats_per_z: f64) -> [f64; DIRECTIONS] {
    let mut upper = [0.0; DIRECTIONS / 2];
    for (wave, coefficient) in GRID.iter().zip(series.as_slice()) {
        let amplitude = coefficient * nats_per_z / 2.0;
        upper.iter_mut().zip(wave).for_each(|(sum, wave)| *sum += amplitude * wave);
    }
    std::array::from_fn(|i| if i < upper.len() { upper[i] } else { -upper[i - upper.len()] })
}

/// The exponentials of [`log_masses`], of which half are the reciprocals of the rest.
pub fn masses(log_masses: &[f64; DIRECTIONS]) -> [f64; DIRECTIONS] {
    // Beyond this their sum would overflow.
    const REACH: f64 = 700.0;
    let mut masses = [0.0; DIRECTIONS];
    for (direction, log) in log_masses[..DIRECTIONS / 2].iter().enumerate() {
        masses[direction] = log.clamp(-REACH, REACH).exp();
        masses[direction + DIRECTIONS / 2] = masses[direction].recip();
    }
    masses
}
