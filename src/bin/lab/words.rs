//! Numbers as a reader wants them.

use lightprior::import::LeftOut;

/// To be said wherever a prior's shape is shown.
pub const UNKNOWABLE: &str = "Strength is relative to the assumed σ. The answers cannot show any part of a prior that repeats every 180°.";

/// So many decimals, with a true minus sign and never "−0".
pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
    if is_negative { format!("−{digits}") } else { digits }
}

/// An angle that has no sign, such as a spread.
pub fn extent_deg(value: f64) -> String {
    fixed(value, 1) + "°"
}

pub fn hundredths(value: f64) -> String {
    fixed(value, 2)
}

pub fn percent(share: f64) -> String {
    fixed(100.0 * share, 1) + "%"
}

/// A value, followed by its interval if it has one.
pub fn estimate(value: f64, ends: Option<[f64; 2]>, format: fn(f64) -> String) -> String {
    match ends {
        Some([from, to]) => format!("{} ({} to {})", format(value), format(from), format(to)),
        None => format(value),
    }
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {p:.3}") }
}

pub fn reasons(left_out: &LeftOut) -> String {
    Vec::from_iter(left_out.iter().map(|(reason, rows)| format!("{rows}: {reason}"))).join("; ")
}
