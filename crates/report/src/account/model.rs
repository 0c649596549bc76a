//! One model's section: the answer to its question first, and then all that it says.

use std::collections::BTreeSet;

use cohort::Cohort;
use cohort::models::{Caution, Lapses, ModelResult, Reading};
use experiment::Angle;
use fit::model::{Culprit, Decisive, Estimate, Flip, Mean, Outcome, Term, Withheld};
use fit::numbers::{self, direction_in_words, p_value};

use super::claim::{Claim, LEVEL, Length};
use super::{Section, people, scene, sheets};
use crate::amounts::{Written, noun};
use crate::figures::Illustration;
use crate::naming::{Names, agreeing, and, capitalised, participants, sentence};

/// With more cells or simple effects than this, they belong in a table.
const LISTED: usize = 8;
/// The most terms, cells or simple effects in a headline.
const IN_HEADLINE: usize = 4;

/// The section of the model at `place`. One that cannot be fitted has only a headline.
pub fn section(cohort: &Cohort, place: usize) -> Section {
    let asked = &cohort.models()[place];
    let model = match &asked.result {
        Ok(model) => model,
        Err(error) => {
            let headline = format!("This model is not possible: {error}.");
            let title = asked.formula.to_string();
            return Section { title, model: Some(place), headline, ..Section::default() };
        }
    };
    let teller = Teller { cohort, model, names: Names(model) };
    let number = cohort.models()[..place].iter().filter(|other| other.result.is_ok()).count();
    let mut sheets = sheets::of_model(model);
    sheets.extend(scene::sheet(cohort).filter(|_| model.outcome() == Outcome::Weight));
    Section {
        title: teller.title(),
        model: Some(place),
        headline: teller.headline().join(" "),
        sentences: teller.in_full(),
        cautions: cautions(cohort, model),
        figures: Illustration::of_model(model, number),
        sheets,
    }
}

/// What a model is chiefly asked.
pub enum Question {
    /// How great the outcome is in each cell.
    Means,
    /// Whether the terms at these places have an effect.
    Terms(Vec<usize>),
}

impl Question {
    /// A shift is itself an effect, so its means answer the question. Otherwise the main effects do,
    /// unless a clear interaction shows that they differ from place to place.
    pub fn of(model: &ModelResult) -> Self {
        let has_slope = model.predictors.iter().any(|predictor| !predictor.is_factor());
        if model.predictors.is_empty() || model.outcome() == Outcome::Shift && !has_slope {
            return Self::Means;
        }
        let terms = Vec::from_iter(model.terms());
        let places = || (0..terms.len()).filter(|&at| !model.is_nuisance(terms[at].0[0]));
        let is_clear =
            |at: usize| terms[at].1.effect.as_ref().is_some_and(|own| own.test.p_value < LEVEL);
        if let Some(highest) = places().rfind(|&at| terms[at].0.len() > 1 && is_clear(at)) {
            return Self::Terms(vec![highest]);
        }
        let lowest = places().map(|at| terms[at].0.len()).min();
        Self::Terms(
            places().filter(|&at| Some(terms[at].0.len()) == lowest).take(IN_HEADLINE).collect(),
        )
    }
}

struct Teller<'a> {
    cohort: &'a Cohort,
    model: &'a ModelResult,
    names: Names<'a>,
}

impl<'a> Teller<'a> {
    fn title(&self) -> String {
        let shown = (0..self.model.predictors.len()).filter(|&at| !self.model.is_nuisance(at));
        let noun = noun(self.model.outcome());
        // The same column may be a factor in the next model.
        let name = |at: usize| match self.model.formula.variables()[at].reading {
            Reading::Number => format!("{} (as a slope)", self.names.predictor(at)),
            _ => self.names.predictor(at),
        };
        match and(shown.map(name)) {
            predictors if predictors.is_empty() => format!("Mean {noun}"),
            predictors => format!("{} by {predictors}", capitalised(noun)),
        }
    }

    fn headline(&self) -> Vec<String> {
        if let Some(flip) = self.model.findings.flips.first() {
            return [self.flip(flip)].into_iter().chain(self.means(IN_HEADLINE)).collect();
        }
        let mut sentences = self.withheld(IN_HEADLINE);
        match Question::of(self.model) {
            Question::Means => {
                sentences.extend(self.means(usize::MAX).into_iter().take(IN_HEADLINE))
            }
            Question::Terms(places) => {
                sentences
                    .extend(places.into_iter().flat_map(|place| self.term(place, Length::Brief)));
            }
        }
        sentences.extend(people::swapped_in(self.cohort, self.model));
        sentences
    }

    fn in_full(&self) -> Vec<String> {
        let mut sentences =
            Vec::from_iter(self.model.findings.flips.iter().map(|flip| self.flip(flip)));
        sentences.extend(self.withheld(LISTED));
        let all = 0..self.model.findings.terms.len();
        let (leading, means_lead) = match Question::of(self.model) {
            Question::Means => (Vec::new(), true),
            Question::Terms(places) => (places, !self.model.findings.flips.is_empty()),
        };
        let places = leading.iter().copied().chain(all.filter(|place| !leading.contains(place)));
        let terms = Vec::from_iter(places.flat_map(|place| self.term(place, Length::Full)));
        let means = self.means(LISTED);
        sentences.extend(if means_lead { [means, terms] } else { [terms, means] }.concat());
        sentences.extend(notes(self.cohort, self.model));
        sentences
    }

    /// A term's effect, its simple effects, the same for lapses, and what decides it alone.
    fn term(&self, place: usize, length: Length) -> Vec<String> {
        let Some((of, term)) = self.model.terms().nth(place) else { return Vec::new() };
        if of.is_empty() {
            return Vec::from_iter(self.grand_mean_test(term));
        }
        let Some(claim) = self.claim(self.model.outcome(), &of, term) else {
            return vec![format!(
                "Too few fits count to test the effect of {}.",
                self.names.term(&of)
            )];
        };
        let mut sentences = claim.sentences(length);
        sentences.extend(self.simple_effects(&claim, term, length));
        sentences.extend(self.lapses(place, &claim, length));
        sentences
            .extend(term.decisive.as_ref().map(|decisive| self.decisive(&claim, decisive, length)));
        sentences
    }

    /// What the term at `place` does to the lapse rate, and what that means for its `claim` on the strength.
    fn lapses(&self, place: usize, claim: &Claim<'a>, length: Length) -> Vec<String> {
        let Lapses { terms, are_inseparable } = &self.model.lapses;
        if *are_inseparable && claim.is_clear() {
            let doubt = "But without catch trials, more lapses could give the same answers as a weaker prior.";
            return vec![doubt.into()];
        }
        let Some(lapses) =
            terms.get(place).and_then(|own| self.claim(Outcome::Lapse, &claim.of, own))
        else {
            return Vec::new();
        };
        let is_told = lapses.is_clear() || length == Length::Full && claim.of.len() == 1;
        let mut sentences = Vec::from_iter(is_told.then(|| lapses.statement(length)));
        if lapses.is_clear() && !are_inseparable {
            sentences.push("The test of the strength allows for that.".into());
        }
        sentences
    }

    fn claim(&self, outcome: Outcome, of: &[usize], term: &'a Term) -> Option<Claim<'a>> {
        // It is the slope, or what changes within people, that is said to depend on the rest.
        let mut of = of.to_vec();
        of.sort_by_key(|&at| {
            (self.model.predictors[at].is_factor(), !self.model.findings.within[at])
        });
        let (effect, opening) = (term.effect.as_ref()?, self.averaged_over(&of));
        Some(Claim { names: self.names, outcome, of, opening, effect, pairs: &term.pairs })
    }

    /// A term that is part of an interaction holds only on average over the rest of that.
    fn averaged_over(&self, of: &[usize]) -> String {
        let terms = self.model.formula.terms();
        let wider = terms.iter().filter(|term| of.iter().all(|one| term.contains(one)));
        let others = BTreeSet::from_iter(wider.flatten().filter(|one| !of.contains(one)));
        match and(others.into_iter().map(|&other| self.names.predictor(other))) {
            others if others.is_empty() => others,
            others => format!("averaged over {others}"),
        }
    }

    fn simple_effects(&self, whole: &Claim<'a>, term: &'a Term, length: Length) -> Vec<String> {
        let own =
            Vec::from_iter(term.simple_effects.iter().filter(|simple| simple.of == whole.of[0]));
        if own.len() > if length == Length::Brief { IN_HEADLINE } else { LISTED } {
            return Vec::new();
        }
        let mut sentences = Vec::new();
        for simple in own {
            let claim = Claim {
                names: self.names,
                outcome: whole.outcome,
                of: vec![simple.of],
                opening: self.names.at_all(simple.at.iter().copied()),
                effect: &simple.effect,
                pairs: &simple.pairs,
            };
            match length {
                Length::Full if whole.is_clear() => sentences.extend(claim.sentences(length)),
                _ => sentences.push(claim.statement(length)),
            }
        }
        sentences
    }

    fn decisive(&self, whole: &Claim<'a>, decisive: &'a Decisive, length: Length) -> String {
        let people =
            decisive.observations.iter().map(|&row| self.model.people[self.model.rows[row].person]);
        let who = people::names(self.cohort, people);
        let (culprit, opening) = match decisive.culprit {
            Culprit::Value { predictor, value } => (
                format!("one extreme value, {} ({who})", self.names.setting(predictor, value)),
                "without it",
            ),
            Culprit::Person(_) => (format!("one extreme participant, {who}"), "without them"),
        };
        let (of, opening) = (whole.of.clone(), opening.into());
        let without = Claim { of, opening, effect: &decisive.without, pairs: &[], ..*whole };
        format!("But this result is decided by {culprit}. {}", without.statement(length))
    }

    /// Only a direction and a weight have a value that is worth testing against.
    fn grand_mean_test(&self, term: &Term) -> Option<String> {
        let against = match self.model.outcome() {
            Outcome::Bias => "straight above",
            Outcome::Weight => "a weight of 1, at which the prior and the scene count alike",
            _ => return None,
        };
        Some(format!(
            "Against {against}, two-sided: {}.",
            numbers::test(&term.effect.as_ref()?.test)
        ))
    }

    fn flip(&self, Flip { predictor, between, flipped, stayed }: &Flip) -> String {
        let [from, to] = between.map(|value| self.names.setting(*predictor, value));
        let all = participants(flipped.len() + stayed.len());
        match stayed.len() {
            0 => format!("All {all} flipped to the opposite direction between {from} and {to}."),
            stayed => format!(
                "{} of {all} flipped to the opposite direction between {from} and {to}, and {stayed} did not.",
                flipped.len()
            ),
        }
    }

    /// A grand mean says that it mixes parts, since an effect in one of them alone would move it.
    fn pooled_parts(&self) -> String {
        let parts = self.model.rows.iter().map(|row| &self.cohort.observers[row.observer].part);
        match (BTreeSet::from_iter(parts).len(), self.model.outcome()) {
            (0 | 1, _) => String::new(),
            (_, Outcome::Shift) => "with all parts but the baseline taken together".into(),
            (parts, _) => format!("with {parts} parts taken together"),
        }
    }

    fn place_of(&self, mean: &Mean) -> String {
        if self.model.predictors.is_empty() {
            return self.pooled_parts();
        }
        let cell = self.names.at_cell(&self.model.shown_factors(), &mean.levels);
        let covariates =
            (0..self.model.predictors.len()).filter(|&at| !self.model.predictors[at].is_factor());
        match and(covariates.map(|at| self.names.setting(at, self.model.mean_of(at)))) {
            held if held.is_empty() => cell,
            held => format!("{cell} at {held}").trim_start().into(),
        }
    }

    /// Each cell's mean, unless there are more than `most`.
    fn means(&self, most: usize) -> Vec<String> {
        let cells = &self.model.findings.cells;
        let given = cells.iter().filter(|_| cells.len() <= most);
        let mut sentences = Vec::new();
        for (mean, estimate) in given.filter_map(|mean| Some((mean, mean.estimate.as_ref().ok()?)))
        {
            sentences.push(sentence(&self.place_of(mean), &self.mean(mean, estimate)));
            sentences.extend(self.minority(mean));
        }
        sentences
    }

    fn mean(&self, mean: &Mean, estimate: &Estimate) -> String {
        let (outcome, people) = (self.model.outcome(), participants(mean.people));
        let written = Written::mean(outcome, estimate);
        let (value, interval) = (&written.value, written.interval());
        match outcome {
            Outcome::Bias if self.model.predictors.is_empty() => format!(
                "on average, {people} expect light from {} (mean bias {value}, {interval})",
                direction_in_words(Angle::from_bias(estimate.value))
            ),
            Outcome::Shift => format!(
                "the bias had shifted from its baseline by {value} {} ({interval}; {}; {people})",
                self.positive_side(mean),
                p_value(estimate.test.p_value)
            ),
            Outcome::Weight => format!(
                "the weight of the prior is {value} times that of the scene (geometric mean, {interval}; {people})"
            ),
            _ => format!("the mean {} is {value} ({interval}; {people})", noun(outcome)),
        }
    }

    /// What a positive shift means in a cell. A control group was trained to no side.
    fn positive_side(&self, mean: &Mean) -> &'static str {
        let factors = self.model.shown_factors();
        let here = self.model.rows.iter().filter(|row| row.cell(&factors) == mean.levels);
        let people = BTreeSet::from_iter(here.map(|row| self.model.people[row.person]));
        let mut own = self.cohort.included().filter(|one| people.contains(&one.participant));
        match own.any(|one| one.shift_deg.is_some_and(|shift| shift != 0.0)) {
            true => "towards the trained side",
            false => "to the left, without training to either side",
        }
    }

    /// Those who point the other way in one cell. Whoever does so throughout has a sentence later.
    fn minority(&self, mean: &Mean) -> Option<String> {
        let minority = mean.opposite.as_ref().filter(|_| !self.model.findings.flips.is_empty())?;
        let people = minority.people.len();
        Some(format!(
            "{} there {} the other way, at {}.",
            participants(people),
            agreeing(people, "points", "point"),
            numbers::with_interval(minority.mean_deg, minority.interval_deg)
        ))
    }

    /// The cells that have no mean, and why.
    fn withheld(&self, most: usize) -> Vec<String> {
        let say = |mean: &Mean| {
            let (all, noun) = (participants(mean.seen), noun(self.model.outcome()));
            let cause = match mean.estimate.as_ref().err()? {
                Withheld::NoDirection => {
                    format!("{} of {all} show no direction", self.undirected(mean))
                }
                Withheld::Inseparable => {
                    format!("lapses cannot be told from a weak prior in most of {all}")
                }
                Withheld::Scattered => format!("the {all} have no common direction"),
                Withheld::TooFew if mean.people == 0 => format!("none of {all} can be counted"),
                Withheld::TooFew => format!("only {} of {all} can be counted", mean.people),
            };
            Some(sentence(&self.place_of(mean), &format!("{cause}, so no mean {noun} is given")))
        };
        self.model.findings.cells.iter().filter_map(say).take(most).collect()
    }

    fn undirected(&self, mean: &Mean) -> usize {
        mean.seen - mean.people - mean.opposite.as_ref().map_or(0, |minority| minority.people.len())
    }
}

/// Who points the opposite way, and who was left out, a sentence each.
pub fn notes(cohort: &Cohort, model: &ModelResult) -> Vec<String> {
    let swapped = Vec::from_iter(people::swapped_in(cohort, model));
    [swapped, people::opposite_in(cohort, model), people::left_out_of(cohort, model)].concat()
}

/// Why a model's result may mislead, a sentence each.
pub fn cautions(cohort: &Cohort, model: &ModelResult) -> Vec<String> {
    let say = |caution: &Caution| {
        match *caution {
        Caution::FewRepeat { factor, people, example } => format!(
            "Only {people} of {}, such as {}, {} at more than one level of {}. If different people were \
             given one identifier, rename or exclude them.",
            participants(model.people.len()),
            cohort.participants[model.people[example]].name,
            agreeing(people, "is", "are"),
            Names(model).predictor(factor)
        ),
        Caution::Scattered => "The directions scatter so widely that their means say little.".into(),
        Caution::MixedMethods => {
            "This model divides each participant’s answers, and the shares were fitted with a lapse \
             rate, not by the method of the 2009 paper."
                .into()
        }
    }
    };
    let of_scenes = (model.outcome() == Outcome::Weight).then(|| scene::cautions(cohort));
    model.cautions.iter().map(say).chain(of_scenes.into_iter().flatten()).collect()
}
