//! The stretch of an axis that some people's values deserve.

/// Tukey's outer fences lie this many interquartile ranges beyond the quartiles.
const FENCE: f64 = 3.0;
/// Far values are left off an axis only if they would make it this many times as long.
const WORTHWHILE: f64 = 2.0;

/// From the least of some values to the greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Self { low, high })
    }

    /// The span of all that is `needed`, such as means, and of the `people` who are not far from
    /// the rest. With biases from 5° to 30°, one of −160° is left off.
    pub fn without_strays(people: &[f64], needed: &[f64]) -> Option<Self> {
        let whole = Self::of(people.iter().chain(needed).copied())?;
        let Some(fences) = Self::fences(people) else { return Some(whole) };
        let near = people.iter().filter(|&&value| fences.holds(value));
        let tight = Self::of(near.chain(needed).copied())?;
        let is_worthwhile = tight.length() > 0.0 && whole.length() > WORTHWHILE * tight.length();
        Some(if is_worthwhile { tight } else { whole })
    }

    fn fences(values: &[f64]) -> Option<Self> {
        let mut sorted = Vec::from_iter(values.iter().copied().filter(|value| value.is_finite()));
        sorted.sort_unstable_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let (lower, upper) = (sorted[last / 4], sorted[last - last / 4]);
        let reach = FENCE * (upper - lower);
        Some(Self { low: lower - reach, high: upper + reach })
    }

    pub fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }
}

/// What a caption says of so many values that lie beyond an axis.
pub(super) fn strays_note(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => "An arrowhead marks 1 value beyond the axis".into(),
        _ => format!("Arrowheads mark {count} values beyond the axis"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_is_left_off_but_a_second_cluster_and_a_mean_are_not() {
        let span = |people: &[f64], needed: &[f64]| {
            Span::without_strays(people, needed).map(|span| [span.low, span.high])
        };
        assert_eq!(span(&[5.0, 12.0, -160.0, 20.0, 30.0], &[]), Some([5.0, 30.0]));
        assert_eq!(span(&[5.0, 12.0, -160.0, 20.0, 30.0], &[-20.0]), Some([-20.0, 30.0]));
        assert_eq!(span(&[5.0, 12.0, -160.0, -170.0, 20.0, 30.0], &[]), Some([-170.0, 30.0]));
        assert_eq!(span(&[1.0, 1.0, 1.0, 1.0, 0.5], &[]), Some([0.5, 1.0]));
        assert_eq!(span(&[f64::NAN], &[]), None);
    }
}
