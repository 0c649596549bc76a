//! Each outcome's name and unit.

use fit::model::{Estimate, Outcome};
use fit::numbers::fixed;
use fit::wrap_deg;

/// An outcome's name in a sentence.
pub fn noun(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Bias => "bias",
        Outcome::Shift => "shift",
        Outcome::Strength => "strength",
        Outcome::Weight => "weight of the prior",
        Outcome::Concavity => "concavity preference",
        Outcome::Lapse => "lapse rate",
        Outcome::Rt => "response time",
    }
}

/// How some amounts of one outcome are written, so that they have the same decimals.
#[derive(Clone, Copy)]
pub struct Digits {
    outcome: Outcome,
    decimals: usize,
}

impl Digits {
    /// The outcome's usual decimals.
    pub fn of(outcome: Outcome) -> Self {
        let decimals = match outcome {
            Outcome::Rt => 0,
            Outcome::Bias | Outcome::Shift => 1,
            Outcome::Weight => 2,
            Outcome::Strength | Outcome::Concavity | Outcome::Lapse => 3,
        };
        Self { outcome, decimals }
    }

    /// With more decimals if the interval is narrow, as a slope's often is.
    pub fn to_show(outcome: Outcome, Estimate { interval: [from, to], .. }: &Estimate) -> Self {
        Self::to_tell(outcome, to - from)
    }

    /// With enough decimals for two digits of `width`.
    pub fn to_tell(outcome: Outcome, width: f64) -> Self {
        let needed = (1.0 - width.log10().floor()).clamp(0.0, 9.0) as usize;
        Self { outcome, decimals: needed.max(Self::of(outcome).decimals) }
    }

    /// "12.0°", or "−12.0°".
    pub fn plain(self, value: f64) -> String {
        fixed(value, self.decimals) + unit(self.outcome)
    }

    /// "+12.0°". A ratio has no sign.
    pub fn signed(self, value: f64) -> String {
        let text = self.plain(value);
        if self.outcome.is_ratio() || text.starts_with('−') { text } else { format!("+{text}") }
    }

    /// A level of the outcome. A direction has a sign, and is brought back round the circle.
    pub fn level(self, value: f64) -> String {
        if self.outcome.is_direction() { self.signed(wrap_deg(value)) } else { self.plain(value) }
    }
}

fn unit(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Bias | Outcome::Shift => "°",
        Outcome::Rt => " ms",
        _ => "",
    }
}

/// An amount as the user typed it: "5°".
pub fn stated(outcome: Outcome, value: f64) -> String {
    format!("{value}{}", unit(outcome))
}

/// A smallest effect of interest: "5°", or "a factor of 1.5".
pub fn effect_size(outcome: Outcome, size: f64) -> String {
    if outcome.is_ratio() { format!("a factor of {size}") } else { stated(outcome, size) }
}

/// An estimate and the ends of its interval, as text.
pub struct Written {
    pub value: String,
    pub from: String,
    pub to: String,
}

impl Written {
    fn with(estimate: &Estimate, write: impl Fn(f64) -> String) -> Self {
        let [from, to] = estimate.interval.map(&write);
        Self { value: write(estimate.value), from, to }
    }

    /// A difference, a slope or a ratio.
    pub fn effect(outcome: Outcome, estimate: &Estimate) -> Self {
        Self::with(estimate, |value| Digits::to_show(outcome, estimate).signed(value))
    }

    /// The size of a difference or a slope, for a sentence that gives its sign in words.
    pub fn size(outcome: Outcome, estimate: &Estimate) -> Self {
        let digits = Digits::to_show(outcome, estimate);
        let size = Self::with(estimate, |value| digits.plain(value * estimate.value.signum()));
        if estimate.value < 0.0 {
            Self { value: size.value, from: size.to, to: size.from }
        } else {
            size
        }
    }

    /// A mean.
    pub fn mean(outcome: Outcome, estimate: &Estimate) -> Self {
        Self::with(estimate, |value| Digits::to_show(outcome, estimate).level(value))
    }

    /// "95% interval +8.1° to +15.9°".
    pub fn interval(&self) -> String {
        format!("95% interval {} to {}", self.from, self.to)
    }

    /// "+12.0° (+8.1° to +15.9°)", for a table whose head says what the ends are.
    pub fn in_cell(&self) -> String {
        format!("{} ({} to {})", self.value, self.from, self.to)
    }
}
