//! One effect in words: what it is, how sure that is, and what it rules out.

use fit::model::{Effect, Equivalence, Estimate, Outcome, Pair};
use fit::numbers::{self, hundredths, p_value};

use crate::amounts::{Digits, Written, noun, stated};
use crate::naming::{Names, and, participants, sentence};

/// An effect is called clear below this p-value.
pub const LEVEL: f64 = 0.05;
/// Two directions this far apart are opposite, and neither is to the left of the other.
const OPPOSITE_DEG: f64 = 120.0;
/// With more pairs of levels than this, they belong in a table.
const LISTED_PAIRS: usize = 6;

/// How much a sentence says of its test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    /// For a headline.
    Brief,
    /// For a paper.
    Full,
}

/// The effect of a term, or of one predictor where others are held.
pub struct Claim<'a> {
    pub names: Names<'a>,
    pub outcome: Outcome,
    /// The predictors whose effect it is. Of an interaction, the first is said to depend on the rest.
    pub of: Vec<usize>,
    /// Where it holds, such as "in “post”", or nothing.
    pub opening: String,
    pub effect: &'a Effect,
    pub pairs: &'a [Pair],
}

impl Claim<'_> {
    pub fn is_clear(&self) -> bool {
        self.effect.test.p_value < LEVEL
    }

    /// What was found, and then what that rules out.
    pub fn sentences(&self, length: Length) -> Vec<String> {
        let mut sentences = vec![self.statement(length)];
        sentences.extend(self.differences(length));
        // A bound for each unit may be vast, so it must not seem to belittle a slope that was found.
        if length == Length::Full || !(self.is_clear() && self.covariates().next().is_some()) {
            sentences.extend(self.equivalence().or_else(|| self.bounds()));
        }
        sentences
    }

    /// What was found.
    pub fn statement(&self, length: Length) -> String {
        let (clause, amount) = match (&self.of[..], &self.effect.estimate) {
            (&[only], Some(estimate)) if self.is_clear() => self.change(only, estimate),
            (_, estimate) => (self.dependence(), estimate.as_ref().map(|own| self.amount(own))),
        };
        let test = match (length, &self.effect.cohens_d) {
            (Length::Brief, _) => p_value(self.effect.test.p_value),
            (Length::Full, None) => numbers::test(&self.effect.test),
            (Length::Full, Some(d)) => {
                format!("{}, d = {}", numbers::test(&self.effect.test), hundredths(*d))
            }
        };
        let evidence =
            Vec::from_iter(amount.into_iter().chain([test, participants(self.effect.people)]));
        sentence(&self.opening, &format!("{clause} ({})", evidence.join("; ")))
    }

    /// A clear difference or slope, with its sign in words, and then its interval.
    fn change(&self, predictor: usize, estimate: &Estimate) -> (String, Option<String>) {
        let (names, noun) = (self.names, noun(self.outcome));
        let levels =
            names.two_levels(predictor).filter(|_| names.0.predictors[predictor].is_factor());
        let places = levels.map(|levels| levels.map(|level| names.at(predictor, level as f64)));
        let size = Written::size(self.outcome, estimate);
        let (value, way) = (&size.value, way(self.outcome, estimate.value));
        let clause = match places {
            Some([first, second]) if self.outcome.is_ratio() => {
                format!("the {noun} is {value} times as great {second} as {first}")
            }
            Some([first, second])
                if self.outcome == Outcome::Bias && estimate.value.abs() > OPPOSITE_DEG =>
            {
                format!("the {noun} {second} is turned by {value} from that {first}")
            }
            Some([first, second]) => format!("the {noun} is {value} {way} {second} than {first}"),
            None if self.outcome.is_ratio() => {
                format!("the {noun} is multiplied by {value} {}", names.for_each(predictor))
            }
            None => format!("the {noun} is {value} {way} {}", names.for_each(predictor)),
        };
        (clause, Some(size.interval()))
    }

    fn dependence(&self) -> String {
        let (names, noun) = (self.names, noun(self.outcome));
        let first = names.predictor(self.of[0]);
        let others = and(self.of[1..].iter().map(|&other| names.predictor(other)));
        match (self.of.len(), self.is_clear()) {
            (1, true) => format!("the {noun} depends on {first}"),
            (1, false) => format!("the {noun} shows no clear effect of {first}"),
            (_, true) => format!("the effect of {first} on the {noun} depends on {others}"),
            (_, false) => {
                format!("the effect of {first} on the {noun} does not clearly differ with {others}")
            }
        }
    }

    /// "post − pre: +1.0°, 95% interval −3.0° to +5.0°".
    fn amount(&self, estimate: &Estimate) -> String {
        let written = Written::effect(self.outcome, estimate);
        let (value, interval) = (&written.value, written.interval());
        match self.of[..] {
            [only] if self.names.0.predictors[only].is_factor() => {
                format!("{}: {value}, {interval}", self.names.meaning(&[only]))
            }
            [only] => format!("{value} {}, {interval}", self.names.for_each(only)),
            _ => format!("interaction {value}, {interval}"),
        }
    }

    /// The pairs of a factor that has a clear effect. A headline has those with the first level.
    fn differences(&self, length: Length) -> Option<String> {
        let (factor, first) =
            (self.of[0], self.pairs.first().filter(|_| self.is_clear())?.levels[0]);
        let is_all = length == Length::Full && self.pairs.len() <= LISTED_PAIRS;
        let listed =
            Vec::from_iter(self.pairs.iter().filter(|pair| is_all || pair.levels[0] == first));
        let difference = |pair: &&Pair| {
            let written = Written::effect(self.outcome, &pair.estimate);
            let test = match length {
                Length::Brief => String::new(),
                Length::Full => {
                    format!("; {}; {}", p_value(pair.p_holm), participants(pair.estimate.people))
                }
            };
            let name = self.names.pair(factor, pair.levels);
            format!("{name} is {} ({}{test})", written.value, written.interval())
        };
        let opening = match length {
            Length::Brief => "By pairs",
            Length::Full => "By pairs, with p corrected after Holm (1979)",
        };
        (listed.len() <= LISTED_PAIRS)
            .then(|| sentence(opening, &and(listed.iter().map(difference))))
    }

    fn kind(&self) -> &'static str {
        match self.of[..] {
            _ if self.outcome.is_ratio() => "a ratio",
            [only] if self.names.0.predictors[only].is_factor() => "a difference",
            [_] => "a slope",
            _ => "an interaction",
        }
    }

    fn estimates(&self) -> Vec<&Estimate> {
        self.effect.estimate.iter().chain(self.pairs.iter().map(|pair| &pair.estimate)).collect()
    }

    /// Whether the smallest effect of interest is ruled out. Of several pairs, it must be in each.
    fn equivalence(&self) -> Option<String> {
        let tests = self.estimates().into_iter().filter_map(|estimate| estimate.equivalence);
        let Equivalence { smallest, p_value: p } =
            tests.max_by(|a, b| a.p_value.total_cmp(&b.p_value))?;
        let steps = self.covariates().map(|at| format!(" {}", self.names.for_each(at)));
        let size = stated(self.outcome, smallest) + &String::from_iter(steps);
        let effect = format!("{} of {size}", self.kind());
        let test = format!("equivalence by two one-sided tests, {}", p_value(p));
        let clause = match (p < LEVEL, self.is_clear()) {
            (true, _) => {
                format!("{effect}, the smallest of interest, is ruled out either way ({test})")
            }
            (false, false) => format!(
                "{effect}, the smallest of interest, is not ruled out ({test}), so the study leaves the question open"
            ),
            (false, true) => return None,
        };
        Some(sentence("", &clause) + &self.over_the_range(smallest).unwrap_or_default())
    }

    fn covariates(&self) -> impl Iterator<Item = usize> {
        self.of.iter().copied().filter(|&at| !self.names.0.predictors[at].is_factor())
    }

    /// What a slope comes to. 5° for each degree of tilt is 450° from −45° to 45°.
    fn over_the_range(&self, slope: f64) -> Option<String> {
        let [covariate] = Vec::from_iter(self.covariates())[..] else { return None };
        let range = self.names.0.range_of(covariate);
        let whole = if self.outcome.is_ratio() { slope.powf(range) } else { slope * range };
        Some(format!(
            " Over the whole range of {}, that would come to {}.",
            self.names.predictor(covariate),
            Digits::of(self.outcome).plain(whole)
        ))
    }

    /// What an effect that is not clear still rules out. "No clear effect" is not "no effect".
    fn bounds(&self) -> Option<String> {
        if self.is_clear() {
            return None;
        }
        if let Some(estimate) = &self.effect.estimate {
            let Written { from, to, .. } = Written::effect(self.outcome, estimate);
            return Some(format!(
                "The interval rules out {} below {from} or above {to}, but not a smaller effect.",
                self.kind()
            ));
        }
        let size =
            |end: f64| if self.outcome.is_ratio() { end.max(end.recip()) } else { end.abs() };
        let widest =
            self.estimates().into_iter().flat_map(|own| own.interval).map(size).reduce(f64::max);
        Some(match widest {
            Some(widest) => format!(
                "The intervals rule out {} of more than {} between any two levels, but not a smaller effect.",
                self.kind(),
                Digits::of(self.outcome).plain(widest)
            ),
            None => "That does not show that there is none.".into(),
        })
    }
}

/// The sign of a change, in words.
fn way(outcome: Outcome, change: f64) -> &'static str {
    let [up, down] = match outcome {
        Outcome::Bias => ["further left", "further right"],
        Outcome::Shift => ["larger", "smaller"],
        Outcome::Rt => ["longer", "shorter"],
        _ => ["higher", "lower"],
    };
    if change < 0.0 { down } else { up }
}
