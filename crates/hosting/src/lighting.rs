//! Whether an experimenter's figure looks like a bump that is lit from above.

use std::fmt;

use experiment::{Angle, Picture};

/// A bright side this near to the top raises no doubt.
const TOLERANCE_DEG: f64 = 15.0;

/// A figure that is brightest somewhere other than at its top. Only the experimenter knows whether
/// that is meant: the sunken cells of a honeycomb are bright below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting {
    bright_side: Angle,
}

impl Lighting {
    /// The lighting of `picture`, if that is in doubt.
    pub fn doubted(picture: &Picture) -> Option<Self> {
        let bright_side = picture.bright_side()?;
        (bright_side.bias_deg().abs() > TOLERANCE_DEG).then_some(Self { bright_side })
    }

    /// The clockwise quarter turns that bring the bright side to the top, if any do.
    pub fn quarter_turns(self) -> Option<u32> {
        let quarters = (self.bright_side.bias_deg() / 90.0).round();
        let left_over_deg = self.bright_side.bias_deg() - 90.0 * quarters;
        (left_over_deg.abs() <= TOLERANCE_DEG).then_some(quarters.rem_euclid(4.0) as u32)
    }
}

impl fmt::Display for Lighting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SIDES: [&str; 8] = [
            "right",
            "upper right",
            "top",
            "upper left",
            "left",
            "lower left",
            "bottom",
            "lower right",
        ];
        let bias_deg = self.bright_side.bias_deg();
        // Anything in doubt is named as being off the top.
        let eighths = (bias_deg.abs() / 45.0).round().max(1.0) * bias_deg.signum();
        let side = SIDES[(2.0 + eighths).rem_euclid(8.0) as usize];
        write!(
            f,
            "The figure is brightest at its {side}. Unless it shows a bump lit from straight \
             above, every result will be wrong by about {:.0}°.",
            (bias_deg.abs() / 5.0).round() * 5.0
        )
    }
}
