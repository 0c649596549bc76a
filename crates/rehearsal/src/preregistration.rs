//! What a researcher fixes before there are data: in words, and as files that run the plan.

use cohort::words::series;
use cohort::{Choices, Outline, Planned, SOFTWARE, outcome_named, without_secrets};
use fit::model::Outcome;
use fit::numbers::count;
use report::File;
use report::words::{effect_size, noun};

use crate::goal::{Aim, Goal};
use crate::outlook::Outlook;
use crate::rehearsal::{Rehearsal, Term};
use crate::rival::Rival;
use crate::words::{self, percent};

/// What each outcome is, but for the bias, which every plan defines.
const DEFINITIONS: [(Outcome, &str); 5] = [
    (
        Outcome::Shift,
        "The shift is the bias minus that in the participant’s baseline, and is positive towards the trained side. \
         Every other part has one, those with feedback too.",
    ),
    (
        Outcome::Weight,
        "The weight is the prior’s strength as a multiple of the scene’s. Its logarithm is modelled, and at 1 they count alike.",
    ),
    (Outcome::Strength, "The strength is the length of the prior’s mean vector, from 0 to 1."),
    (Outcome::Concavity, "The concavity preference is the prior probability of a concave shape."),
    (Outcome::Lapse, "The lapse rate is the share of trials that are answered at random."),
];

/// A rehearsal, and what was decided from it.
#[derive(Clone, Copy, Debug)]
pub struct Preregistration<'a> {
    /// The study, the expectation and the analysis.
    pub rehearsal: &'a Rehearsal,
    /// What the rehearsal found.
    pub outlook: &'a Outlook,
    /// The main hypothesis.
    pub goal: &'a Goal,
    /// The people to recruit. It lies within the sizes that were rehearsed.
    pub people: u32,
    /// The rivals, if they were tried with so many people.
    pub rivals: &'a [(Rival, Outlook)],
}

impl Rehearsal {
    /// The choices that run the analysis and remember that it was planned for so many people.
    pub fn planned(&self, people: u32) -> Choices {
        let design = Some(Outline::of(self.simulation.study()));
        let planned = Planned { participants: people as usize, design, ..self.analysis.clone() };
        Choices { planned: Some(planned), ..self.choices() }
    }
}

impl Preregistration<'_> {
    /// The words, the study file and `analysis.json`. They may all lie among the real trial files.
    pub fn files(&self) -> [File; 3] {
        [
            File::new("preregistration.md", self.text()),
            File::new("study.json", self.public_study()),
            File::new("analysis.json", self.rehearsal.planned(self.people).to_json()),
        ]
    }

    /// A registry is public, and a completion code would pay anybody who read it there.
    fn public_study(&self) -> String {
        let study = self.rehearsal.simulation.study().to_json();
        format!("{:#}\n", without_secrets(serde_json::from_str(&study).expect("a study is JSON")))
    }

    /// A heading and a paragraph for each question that a registry's form asks.
    pub fn sections(&self) -> [(&'static str, String); 6] {
        [
            ("Hypotheses", self.hypotheses()),
            ("Design", words::design(self.rehearsal.simulation.study())),
            ("Analysis", self.analysis()),
            ("Smallest effect of interest", vec![self.smallest()]),
            ("Exclusions", self.exclusions()),
            ("Sample size", self.sample_size()),
        ]
        .map(|(heading, sentences)| (heading, sentences.join(" ")))
    }

    fn text(&self) -> String {
        let sections = self.sections().map(|(heading, text)| format!("## {heading}\n\n{text}\n\n"));
        format!(
            "# Preregistration: {}\n\n{}## Files\n\nstudy.json is the study, without its addresses and completion codes. analysis.json runs this plan \
             when it is analysed together with the trial files, and the report then says what was changed or added.\n",
            self.rehearsal.simulation.study().id,
            sections.concat()
        )
    }

    fn hypotheses(&self) -> Vec<String> {
        let Goal { term, aim, .. } = self.goal;
        let mut sentences =
            vec![format!("We expect that {}.", words::hypothesis(self.rehearsal, term, *aim))];
        let others =
            self.rehearsal.terms.iter().filter(|other| *other != term && !other.is_nuisance);
        let mut claims = Vec::from_iter(
            others.map(|other| words::hypothesis(self.rehearsal, other, Aim::Effect)),
        );
        claims.dedup();
        let others = series(claims.into_iter().map(|claim| format!("whether {claim}")), "and");
        sentences.extend(others.map(|others| format!("We will also test {others}.")));
        sentences
    }

    fn analysis(&self) -> Vec<String> {
        let Planned { settings, models, .. } = &self.rehearsal.analysis;
        let formulas = series(models.iter().map(|formula| format!("“{formula}”")), "and");
        let Term { name, formula, .. } = &self.goal.term;
        let has_parts = self.rehearsal.simulation.study().design().parts().len() > 1;
        let test = match (self.goal.term.is_mean(), has_parts) {
            (false, _) => format!("the term “{name}” of “{formula}”"),
            (true, false) => format!("the mean of “{formula}”"),
            (true, true) => format!(
                "the mean of “{formula}”, which takes together every part that has a {}",
                noun(formula.outcome())
            ),
        };
        let mut sentences = vec![
            format!(
                "Each participant’s prior for light direction will be estimated in each part with {SOFTWARE} (method \
                 “{}”, σ = {} dB).",
                settings.method().name(),
                settings.sigma().0
            ),
            self.definitions(),
            format!(
                "We will fit {}, weighting each estimate by its precision, with a random intercept for participants.",
                formulas.unwrap_or_default()
            ),
            format!("The main hypothesis is tested by {test}."),
            "Tests of effects are two-sided, with α = 0.05 and no correction for testing several terms.".into(),
        ];
        let unasked = self.rehearsal.simulation.unasked_facts().map(|fact| &fact.name);
        let unasked = series(unasked.filter(|name| self.rehearsal.choices().has_term(name)), "and");
        sentences.extend(unasked.map(|names| {
            format!(
                "The study does not ask for {names}, which will come from a table of participants."
            )
        }));
        sentences
    }

    /// What the models' outcomes are, and the terms that are only allowed for.
    fn definitions(&self) -> String {
        let Rehearsal { analysis, terms, .. } = self.rehearsal;
        let is_modelled = |outcome| analysis.models.iter().any(|own| own.outcome() == outcome);
        let mut sentences =
            vec!["The bias is its direction, in degrees left of straight above.".to_owned()];
        let outcomes = DEFINITIONS.iter().filter(|(outcome, _)| is_modelled(*outcome));
        sentences.extend(outcomes.map(|&(_, definition)| definition.into()));
        let nuisance = terms.iter().find(|term| term.is_nuisance);
        sentences.extend(nuisance.map(|Term { name, words, .. }| {
            format!("“{name}” is a part’s {words}, which is only allowed for.")
        }));
        sentences.join(" ")
    }

    fn smallest(&self) -> String {
        let has_slope = self.rehearsal.terms.iter().any(|term| term.is_slope);
        let per_unit = if has_slope { ", or for a slope that much for each unit" } else { "" };
        let size = |(name, &size): (&String, &f64)| {
            let outcome = outcome_named(name).ok()?;
            Some(format!("{} for the {}", effect_size(outcome, size), noun(outcome)))
        };
        match series(self.rehearsal.analysis.smallest.iter().filter_map(size), "and") {
            None => "None is stated, so a test that finds nothing will not be taken to show that there is no effect.".into(),
            Some(sizes) => format!(
                "It is {sizes}{per_unit}. So large an effect is ruled out if two one-sided tests both give p < 0.05."
            ),
        }
    }

    fn exclusions(&self) -> Vec<String> {
        let flags = &self.rehearsal.analysis.exclude_flagged;
        let mut sentences = vec![match flags.len() {
            0 => "No participant will be excluded.".into(),
            _ => "A participant will be excluded in any of these cases.".to_owned(),
        }];
        sentences.extend(flags.iter().map(|flag| flag.description().into()));
        if self.rehearsal.analysis.models.iter().any(|formula| formula.outcome().is_direction()) {
            sentences.push(
                "A fit whose answers show no direction has no bias, and so enters no model of \
                 a direction. Whoever points the opposite way throughout counts only in differences within participants."
                    .into(),
            );
        }
        sentences
    }

    fn sample_size(&self) -> Vec<String> {
        let Goal { term, aim, .. } = self.goal;
        let mut sentences = vec![format!(
            "We will recruit {}, counting any who are later excluded, and then stop.",
            count(self.people.into(), "participant")
        )];
        if let Some(curve) = self.outlook.curve(term) {
            let point = curve.at(self.people);
            let sizes = series(curve.points.iter().map(|point| point.people.to_string()), "and");
            sentences.push(format!(
                "That gives the main hypothesis a power of about {}, judging by {} simulated studies each of {} people (seed {}).",
                percent(point.chance(*aim)),
                curve.studies,
                sizes.unwrap_or_default(),
                self.rehearsal.simulation.seed()
            ));
            let meaning =
                term.meaning.as_ref().map(|words| format!(" ({words})")).unwrap_or_default();
            let interval = words::interval(term, &point);
            sentences.extend(
                interval
                    .map(|interval| format!("The 95% interval to expect{meaning} is {interval}.")),
            );
        }
        sentences.push("The simulation assumed the following.".into());
        sentences.extend(words::expectation(&self.rehearsal.simulation));
        sentences.extend(self.false_findings());
        sentences
    }

    fn false_findings(&self) -> Option<String> {
        let rows = words::rivals(self.rivals, self.goal).rows;
        let each =
            Vec::from_iter(rows.iter().map(|row| format!("{} ({} of studies).", row[0], row[1])));
        let opening = "We also simulated studies without the effect, in which the two-sided test of it had these false-positive rates.";
        (!each.is_empty()).then(|| format!("{opening} {}", each.join(" ")))
    }
}
