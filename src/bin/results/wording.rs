//! A fit in the study's words, as sentences and as a plot.

use experiment::json::decimal;
use experiment::text::Replacements;
use experiment::{OwnAnswers, Words};
use fit::{Fit, Headline, Verdict};
use plot::{PolarLabels, PriorPlot};

/// With fewer trials, the result is called rough.
const SHORT_RUN: u32 = 288;
/// Further than this from straight above counts as from below.
const BELOW_DEG: f64 = 135.0;

#[derive(Clone)]
pub struct Wording {
    pub text: Replacements,
    adaptive: bool,
    simulated: bool,
    right_to_left: bool,
}

impl Wording {
    pub fn new(study: &Words, answers: &OwnAnswers) -> Self {
        Self {
            text: study.text.clone(),
            adaptive: answers.adaptive,
            simulated: answers.simulated,
            right_to_left: study.right_to_left,
        }
    }

    /// A sentence about whoever gave the answers. A simulated observer is not "you".
    pub fn personal(&self, name: &str, values: &[(&str, &str)]) -> String {
        let about = if self.simulated { "example." } else { "result." };
        self.text.fill(&[about, name].concat(), values)
    }

    /// Words for a plot, which is laid out from the left whichever way they run.
    pub fn caption(&self, key: &str) -> String {
        self.isolated('\u{2067}', self.text.get(key))
    }

    /// A number with its sign and unit, which run from the left in any script.
    pub fn number(&self, written: &str) -> String {
        self.isolated('\u{2066}', written)
    }

    fn isolated(&self, opening: char, text: &str) -> String {
        if self.right_to_left && !text.is_empty() {
            format!("{opening}{text}\u{2069}")
        } else {
            text.into()
        }
    }

    /// The result in one sentence.
    pub fn verdict(&self, fit: &Fit) -> String {
        let degrees = fit.headline().bias_deg.round();
        let name = match fit.verdict {
            Verdict::TooFewAnswers => "too_few",
            Verdict::OneKey => "one_key",
            Verdict::NoClearDirection => "unclear",
            Verdict::ClearDirection if degrees > 0.0 => "left",
            Verdict::ClearDirection if degrees < 0.0 => "right",
            Verdict::ClearDirection => "above",
        };
        self.personal(name, &[("degrees", &degrees.abs().to_string())])
    }

    /// How far to trust that sentence.
    pub fn caveats(&self, fit: &Fit) -> String {
        let Headline { bias_deg, interval_deg } = fit.headline();
        let clear = fit.verdict == Verdict::ClearDirection;
        let interval = interval_deg.filter(|_| clear).map(|[right, left]| {
            // On either side, the end nearer to straight above comes first.
            let (from, to) = if left < 0.0 { (left, right) } else { (right, left) };
            self.text.fill("result.interval", &[("from", &self.side(from)), ("to", &self.side(to))])
        });
        let short = (self.adaptive || fit.trials < SHORT_RUN) && fit.verdict.has_estimate();
        let notes =
            [(short, "result.short"), (clear && bias_deg.abs() > BELOW_DEG, "result.below")];
        let notes =
            notes.into_iter().filter(|(due, _)| *due).map(|(_, key)| self.text.get(key).into());
        interval.into_iter().chain(notes).collect::<Vec<String>>().join(" ")
    }

    /// How to read the marks that `plot` has.
    pub fn key(&self, plot: &PriorPlot) -> String {
        let marks = [
            (!plot.answers.is_empty(), "result.dots"),
            (plot.mean.is_some(), "result.arrow"),
            (plot.prior.is_some(), "result.scale"),
        ];
        let drawn = marks.into_iter().filter(|(drawn, _)| *drawn);
        let scale = decimal(plot.peak());
        drawn
            .map(|(_, key)| self.text.fill(key, &[("scale", &scale)]))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn side(&self, bias_deg: f64) -> String {
        let key = if bias_deg.round() < 0.0 { "result.side_right" } else { "result.side_left" };
        self.text.fill(key, &[("degrees", &bias_deg.round().abs().to_string())])
    }

    /// Figure 4, whose arrow points where the sentence says.
    pub fn plot(&self, fit: &Fit) -> PriorPlot {
        let text = |key| self.caption(key);
        PriorPlot {
            description: format!("{} {}", self.text.get("plot.description"), self.verdict(fit)),
            labels: PolarLabels {
                up: text("plot.up"),
                left: text("plot.left"),
                right: text("plot.right"),
                down: text("plot.down"),
                answers: text("plot.answers"),
                curve: text("plot.curve"),
                prior: text(if self.simulated { "plot.simulated" } else { "plot.prior" }),
                band: text("plot.band"),
                mean: text(fit.method.leading("plot.boundary", "plot.mean")),
                flat: text("plot.flat"),
                ..PolarLabels::default()
            },
            ..PriorPlot::of_fit(fit)
        }
    }
}
