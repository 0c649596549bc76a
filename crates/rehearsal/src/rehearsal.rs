//! A simulation, the analysis that will be run, and the sizes to try.

use std::collections::BTreeSet;

use cohort::models::ModelResult;
use cohort::{Choices, Formula, Planned};
use fit::model::Outcome;
use report::words::Names;
use serde::{Deserialize, Serialize};

use crate::batch::Batch;
use crate::error::Error;
use crate::outlook::Outlook;
use crate::proposal;
use crate::simulation::Simulation;

/// The fewest people who can be tested against their own scatter.
pub(crate) const FEWEST_PEOPLE: u32 = 2;
/// The most people in a rehearsed study.
pub const MOST_PEOPLE: u32 = 2000;
/// The most studies of each size.
pub const MOST_STUDIES: u32 = 100_000;

/// The people to fit for each study of a direction. They give only errors of measurement.
const PEOPLE_FOR_A_DIRECTION: f64 = 0.6;
/// The same for any other outcome, where the pool's own effect has to be averaged away.
const PEOPLE_FOR_ANOTHER_OUTCOME: f64 = 6.0;
/// A first batch this small gives a rough curve at once.
const FIRST_POOL: u32 = 16;

/// All that is needed to try a study many times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rehearsal {
    /// The study and its people.
    pub simulation: Simulation,
    /// The analysis, with its models settled.
    pub analysis: Planned,
    /// Each term of each model.
    pub terms: Vec<Term>,
    /// The numbers of people to try, in rising order.
    pub sizes: Vec<u32>,
    /// The studies of each size.
    pub studies: u32,
}

/// One term of one model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The model.
    pub formula: Formula,
    /// Its name there, such as `part:condition`. The grand mean's is `1`.
    pub name: String,
    /// The columns in it. The grand mean has none.
    pub columns: Vec<String>,
    /// Its name in a sentence, such as "part × condition". The grand mean has none.
    pub words: String,
    /// What its estimate is, such as "brief − free", if it has just one.
    pub meaning: Option<String>,
    /// Whether it has a covariate, so that its size is that for each unit.
    pub is_slope: bool,
    /// Whether the model only allows for it, as it does for the parts' order.
    pub is_nuisance: bool,
}

/// Eight sizes of study, closer together where power changes fastest.
///
/// ```
/// assert_eq!(rehearsal::sizes_up_to(80), [8, 12, 16, 24, 32, 40, 56, 80]);
/// ```
pub fn sizes_up_to(most: u32) -> Vec<u32> {
    let shares = [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0];
    let mut sizes =
        Vec::from(shares.map(|share| ((share * f64::from(most)).round() as u32).max(4).min(most)));
    sizes.dedup();
    sizes
}

impl Rehearsal {
    /// Checks the analysis on a few people. Without any models it gets those that the design calls
    /// for, and others for whatever else is expected to matter.
    pub fn new(
        simulation: Simulation,
        mut analysis: Planned,
        sizes: &[u32],
        studies: u32,
    ) -> Result<Self, Error> {
        let mut sizes = sizes.to_vec();
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.is_empty()
            || sizes.iter().any(|size| !(FEWEST_PEOPLE..=MOST_PEOPLE).contains(size))
        {
            return Err(Error::Size);
        }
        if !(1..=MOST_STUDIES).contains(&studies) {
            return Err(Error::Studies);
        }
        let mut models = proposal::models(&simulation, &analysis)?;
        let mut seen = BTreeSet::new();
        models.retain(|model| seen.insert(model.formula.to_string()));
        analysis
            .smallest
            .retain(|name, _| models.iter().any(|model| model.outcome().name() == name));
        let formulas = models.iter().map(|model| model.formula.clone()).collect();
        let terms = models.iter().flat_map(Term::all_of).collect();
        Ok(Self {
            simulation,
            analysis: Planned { models: formulas, ..analysis },
            terms,
            sizes,
            studies,
        })
    }

    /// The choices that run the analysis.
    pub fn choices(&self) -> Choices {
        choices_of(&self.analysis)
    }

    /// The largest size.
    pub fn largest(&self) -> u32 {
        self.sizes.last().copied().unwrap_or(0)
    }

    /// The work, with the quick models of directions first.
    pub fn batches(&self) -> Vec<Batch> {
        let is_of_direction = |formula: &Formula| formula.outcome().is_direction();
        let (directions, others): (Vec<_>, Vec<_>) =
            self.analysis.models.iter().cloned().partition(is_of_direction);
        let (conditions, largest) =
            (self.simulation.study().conditions.len().max(1) as u32, self.largest());
        // A pool must have a fair share of people in every condition and group.
        let least = 20 * (conditions + self.simulation.expectation().facts.len() as u32).max(2);
        let of_directions = [FIRST_POOL * conditions, least];
        let of_others = [(2 * largest).max(least); 2];
        let mut batches = self.cut(&directions, of_directions, PEOPLE_FOR_A_DIRECTION);
        batches.extend(self.cut(&others, of_others, PEOPLE_FOR_ANOTHER_OUTCOME));
        batches
    }

    /// Shares the studies of some models among pools of a `first` and a `usual` size.
    fn cut(
        &self,
        models: &[Formula],
        [first, usual]: [u32; 2],
        people_per_study: f64,
    ) -> Vec<Batch> {
        let (mut batches, mut start, mut left) = (Vec::new(), 0, self.studies);
        while left > 0 && !models.is_empty() {
            let people =
                if start == 0 { first } else { usual }.next_multiple_of(self.simulation.round());
            let studies = ((f64::from(people) / people_per_study).ceil() as u32).min(left);
            let (rehearsal, models) = (self.clone(), models.to_vec());
            batches.push(Batch { rehearsal, models, people: start..start + people, studies });
            (start, left) = (start + people, left - studies);
        }
        batches
    }

    /// The whole rehearsal, on one thread.
    pub fn run(&self) -> Result<Outlook, Error> {
        let scores: Vec<_> = self.batches().iter().map(Batch::run).collect::<Result<_, _>>()?;
        Ok(Outlook::of(self, &scores))
    }

    /// The same rehearsal of just the model that has `term`, for other people or another design.
    /// Half as many studies are enough for a comparison.
    pub(crate) fn aside(&self, term: &Term, simulation: Simulation, sizes: Vec<u32>) -> Self {
        Self {
            simulation,
            analysis: Planned { models: vec![term.formula.clone()], ..self.analysis.clone() },
            terms: self.terms.iter().filter(|own| own.formula == term.formula).cloned().collect(),
            sizes,
            studies: self.studies.div_ceil(2),
        }
    }

    /// The hours that so many people spend on the study, in all its sessions.
    pub fn hours(&self, people: u32) -> f64 {
        let study = self.simulation.study();
        let cells = study.design().cells();
        let minutes: f64 = cells
            .map(|(session, condition)| study.design().minutes(session, condition, None))
            .sum();
        f64::from(people) * minutes / study.conditions.len().max(1) as f64 / 60.0
    }

    /// One person's trials in all sessions, or their mean over the conditions.
    pub fn trials(&self) -> u32 {
        let study = self.simulation.study();
        let all = study
            .design()
            .cells()
            .map(|(session, condition)| study.design().trials(session, condition));
        all.sum::<u32>() / study.conditions.len().max(1) as u32
    }
}

/// The choices that run an analysis. With no models, the design proposes its own.
pub(crate) fn choices_of(analysis: &Planned) -> Choices {
    Choices {
        settings: analysis.settings,
        models: Some(analysis.models.clone()).filter(|models| !models.is_empty()),
        smallest: analysis.smallest.clone(),
        exclude_flagged: analysis.exclude_flagged.clone(),
        ..Choices::default()
    }
}

impl Term {
    fn all_of(model: &ModelResult) -> Vec<Self> {
        let names = Names(model);
        let term = |(predictors, found): (Vec<usize>, &fit::model::Term)| {
            let has_one = found.effect.as_ref().is_none_or(|effect| effect.estimate.is_some());
            Self {
                formula: model.formula.clone(),
                name: model.formula.term_name(&predictors),
                columns: predictors
                    .iter()
                    .map(|&at| model.formula.variables()[at].column.clone())
                    .collect(),
                words: names.term(&predictors),
                meaning: has_one.then(|| names.meaning(&predictors)),
                is_slope: model.factors_among(&predictors).len() < predictors.len(),
                is_nuisance: predictors.iter().any(|&predictor| model.is_nuisance(predictor)),
            }
        };
        model.terms().map(term).collect()
    }

    /// What its model explains.
    pub fn outcome(&self) -> Outcome {
        self.formula.outcome()
    }

    /// Whether it is the grand mean.
    pub fn is_mean(&self) -> bool {
        self.columns.is_empty()
    }

    /// Whether `column` is in it.
    pub fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|own| import::cell::same_name(own, column))
    }
}
