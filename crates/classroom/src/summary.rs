use experiment::Angle;
use fit::numbers::{count, fixed};
use fit::{DirectionEvidence, Population, arc_width_deg};

use crate::code::ResultCode;
use crate::pool::Pool;

/// What a class's results say together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Their common direction, unless they are too few or too scattered to show one.
    pub mean: Option<ClassMean>,
    /// The mean's interval, and what else the room should hear, in sentences.
    pub remarks: String,
}

/// The direction round which a class's students lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassMean {
    /// The population model's mean, which a few guessers or swapped keys do not move.
    pub direction: Angle,
    /// 1 if all agree.
    pub length: f64,
    /// Its 95% interval as biases, anticlockwise. One student's direction has none.
    pub interval_deg: Option<[f64; 2]>,
}

impl Pool {
    /// How many results there are. This gives no direction away.
    pub fn census(&self) -> String {
        let results = count(self.0.len() as u64, "result");
        match (self.0.len(), self.0.len() - self.clear().count()) {
            (0, _) => "No results yet.".into(),
            (_, 0) => format!("{results}."),
            (_, unclear) => format!("{results}, {unclear} without a clear direction."),
        }
    }

    /// Fits the population model to all the results.
    pub fn summary(&self) -> Summary {
        let mut clear = self.clear();
        if let (only, None) = (clear.next(), clear.next()) {
            let own = |code: ResultCode| ClassMean {
                direction: code.direction(),
                length: 1.0,
                interval_deg: None,
            };
            return Summary { mean: only.map(own), remarks: String::new() };
        }
        let evidence = |code: &ResultCode| {
            DirectionEvidence::of_summary(code.direction(), code.margin_deg(), code.is_clear())
        };
        let population = Population::of(&Vec::from_iter(self.0.iter().map(evidence)));
        let Some(
            population @ Population {
                bias_deg: Some(bias_deg),
                bias_interval_deg: Some(interval),
                ..
            },
        ) = population
        else {
            return Summary { mean: None, remarks: "Too few agree to give a mean.".into() };
        };
        let margin = fixed(arc_width_deg(interval) / 2.0, 0);
        let remarks = [format!("The mean’s 95% interval is ±{margin}°.")]
            .into_iter()
            .chain(population.warning());
        let mean = ClassMean {
            direction: Angle::from_bias(bias_deg),
            length: population.resultant_length().unwrap_or_default(),
            interval_deg: Some(interval),
        };
        Summary { mean: Some(mean), remarks: Vec::from_iter(remarks).join(" ") }
    }
}
