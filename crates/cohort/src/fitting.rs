//! From a plan to a cohort: which fits it needs, and where each goes.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use import::Text;

use crate::answers::Answers;
use crate::assessment::{Fits, Fitted, Need, Purpose};
use crate::cohort::{Cohort, grain};
use crate::formula::Formula;
use crate::models::{candidates, extra_grain};
use crate::observer::{Division, Observer};
use crate::plan::{Plan, Unfitted};
use crate::resolve::divide;

/// The model checks take about 200 refits each, so they are run unasked only for so many observers.
const CHECKED_BY_DEFAULT: usize = 20;

/// How much of a plan is fitted. The lab shows the quickest results first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depth {
    /// Whether the model checks are run.
    pub checks: bool,
    /// Whether each session is fitted by itself.
    pub sessions: bool,
}

/// The fits of one observer.
struct Wanted<'a> {
    planned: &'a Unfitted,
    whole: Need,
    sessions: Vec<Need>,
    /// Each division, still without its fits.
    divisions: Vec<(Division, Need)>,
}

impl Wanted<'_> {
    fn into_needs(self) -> impl Iterator<Item = Need> {
        let divisions = self.divisions.into_iter().map(|(_, need)| need);
        [self.whole].into_iter().chain(self.sessions).chain(divisions)
    }
}

/// Gives each fit that is needed, and makes those that it was not given.
struct Fitter<'a> {
    given: &'a Fits,
    made: Fits,
}

impl Fitter<'_> {
    fn fit(&mut self, need: &Need) -> Fitted {
        match self.given.get(&need.key) {
            Some(fitted) => fitted.clone(),
            None => self.made.entry(need.key).or_insert_with(|| need.job().run()).clone(),
        }
    }
}

impl Plan {
    /// All that the choices ask for.
    pub fn full_depth(&self) -> Depth {
        let is_asked = self.choices.checks.unwrap_or(self.observers.len() <= CHECKED_BY_DEFAULT);
        Depth { checks: is_asked || self.choices.needs_checks(), sessions: true }
    }

    /// The fits that the analysis needs at `depth` and that are not yet among `fits`, each once.
    pub fn needs(&self, depth: Depth, fits: &Fits) -> Vec<Need> {
        let mut seen = BTreeSet::new();
        let wanted = self.wanted(depth).into_iter().chain(self.wanted_undivided(depth));
        let needs = wanted.flat_map(Wanted::into_needs);
        needs.filter(|need| !fits.contains_key(&need.key) && seen.insert(need.key)).collect()
    }

    /// The analysis, on one thread.
    pub fn analyse(&self) -> Cohort {
        self.complete(self.full_depth(), &Fits::new())
    }

    /// The analysis, from the fits that it [needs](Self::needs). Any that are missing are made here.
    pub fn complete(&self, depth: Depth, fits: &Fits) -> Cohort {
        let mut fitter = Fitter { given: fits, made: Fits::new() };
        let mut fitted = |all: Vec<Wanted>| -> Vec<Observer> {
            all.into_iter().map(|wanted| self.fitted(wanted, &mut fitter)).collect()
        };
        let mut observers = fitted(self.wanted(depth));
        let flagged = self.flag(&mut observers, fitted(self.wanted_undivided(depth)));
        Cohort {
            choices: self.recorded_choices(),
            depth,
            participants: self.participants.clone(),
            observers,
            columns: self.columns.clone(),
            within: self.within.clone(),
            tables: self.shown_tables().cloned().collect(),
            notices: self.notices.clone(),
            withdrawn: self.erased.len(),
            flagged,
            session_levels: self.session_levels.clone(),
            proposals: candidates(self),
            models: OnceLock::new(),
        }
    }

    fn fitted(&self, wanted: Wanted, fitter: &mut Fitter) -> Observer {
        let Wanted { planned, whole, sessions, divisions } = wanted;
        let filled =
            |(division, need)| Division { summaries: fitter.fit(&need).summaries(), ..division };
        Observer {
            divisions: divisions.into_iter().map(filled).collect(),
            about: Arc::clone(&planned.about),
            assessment: fitter.fit(&whole).assessment(),
            progress: self.series[planned.series].progress,
            flags: Vec::new(),
            exclusion: planned.exclusion.clone(),
            sessions: sessions.iter().map(|need| fitter.fit(need).assessment()).collect(),
        }
    }

    /// What each observer needs.
    fn wanted(&self, depth: Depth) -> Vec<Wanted<'_>> {
        let formulas = self.choices.models.clone().unwrap_or_else(|| candidates(self).concat());
        let mut all = Vec::new();
        for planned in &self.observers {
            let mut wanted = self.one_fit(planned, &planned.answers, depth);
            wanted.divisions = self.divisions(planned, &formulas);
            if depth.sessions {
                wanted.sessions = Need::of_sessions(&planned.answers, self.choices.settings);
            }
            all.push(wanted);
        }
        all
    }

    /// If any series is divided, each is also fitted whole, for its flags.
    fn wanted_undivided(&self, depth: Depth) -> Vec<Wanted<'_>> {
        if self.within.is_empty() && self.observers.len() == self.series.len() {
            return Vec::new();
        }
        let firsts = self.first_of_each_series();
        firsts.map(|first| self.one_fit(first, &self.series[first.series].answers, depth)).collect()
    }

    pub(crate) fn first_of_each_series(&self) -> impl Iterator<Item = &Unfitted> {
        self.observers.chunk_by(|a, b| a.series == b.series).map(|own| &own[0])
    }

    fn one_fit<'a>(&self, planned: &'a Unfitted, answers: &Answers, depth: Depth) -> Wanted<'a> {
        let purpose = if depth.checks { Purpose::Checked } else { Purpose::Observer };
        let whole = Need::new(vec![answers.clone()], self.choices.settings, purpose);
        Wanted { planned, whole, sessions: Vec::new(), divisions: Vec::new() }
    }

    /// Each way in which the models divide an observer's answers further.
    fn divisions(&self, observer: &Unfitted, formulas: &[Formula]) -> Vec<(Division, Need)> {
        let mut grains = BTreeSet::new();
        for formula in formulas {
            grains.insert(grain(&self.columns, &observer.about, formula));
            grains.insert(Vec::from_iter(extra_grain(formula, &observer.about)));
        }
        let division = |columns: Vec<Text>| {
            let (levels, shares) =
                divide(&observer.answers, &columns, &self.columns).into_iter().unzip();
            let need = Need::new(shares, self.choices.settings, Purpose::Shares);
            (Division { columns, levels, summaries: Arc::default() }, need)
        };
        grains.into_iter().filter(|columns| !columns.is_empty()).map(division).collect()
    }
}
