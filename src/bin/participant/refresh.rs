//! The display's refresh period, from the gaps between animation frames.

const KEPT: usize = 31;
const ENOUGH: usize = 9;

#[derive(Default)]
pub struct Refresh {
    gaps_ms: Vec<f64>,
}

impl Refresh {
    /// Takes in the gap between two frames that were asked for in a row.
    pub fn observe(&mut self, gap_ms: f64) {
        if self.gaps_ms.len() == KEPT {
            self.gaps_ms.remove(0);
        }
        if gap_ms > 0.0 {
            self.gaps_ms.push(gap_ms);
        }
    }

    /// Whether there are enough gaps for a dropped frame not to mislead.
    pub fn is_known(&self) -> bool {
        self.gaps_ms.len() >= ENOUGH
    }

    /// The mean of the gaps near the median. The median alone would carry the clock's rounding,
    /// and the mean alone would carry dropped frames.
    pub fn period_ms(&self) -> f64 {
        let gaps = || self.gaps_ms.iter().copied();
        let in_upper_half = |&gap: &f64| 2 * gaps().filter(|&g| g <= gap).count() >= gaps().len();
        let Some(median) = gaps().filter(in_upper_half).reduce(f64::min) else {
            return 1000.0 / 60.0;
        };
        let typical = || gaps().filter(|gap| (gap - median).abs() <= median / 4.0);
        typical().sum::<f64>() / typical().count() as f64
    }
}
