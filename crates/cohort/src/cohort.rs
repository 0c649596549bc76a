//! A plan with its fits: the whole analysis, from which every result is made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use fit::{Method, Population};
use import::Text;

use crate::answers::{Answers, BLOCK, SESSION};
use crate::assessment::{Fits, Need, Purpose};
use crate::choices::Choices;
use crate::columns::Columns;
use crate::facts::Fact;
use crate::formula::Formula;
use crate::models::{Model, candidates, extra_grain};
use crate::observer::{About, Division, Excluded, Observer};
use crate::person::Participant;
use crate::plan::{Plan, Planned, TableSummary};
use crate::quality::{Flag, own_flags};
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

/// A whole analysis. It holds no trials.
#[derive(Clone, Debug, Default)]
pub struct Cohort {
    /// What the user asked, as `analysis.json` keeps it.
    pub choices: Choices,
    /// How much was fitted.
    pub depth: Depth,
    /// Everybody, in order of name.
    pub participants: Vec<Participant>,
    /// Every observer, excluded or not, in the places that they have in the plan.
    pub observers: Vec<Observer>,
    /// The columns.
    pub columns: Columns,
    /// Those of them that divide the answers.
    pub within: Vec<Text>,
    /// What became of each table's rows.
    pub tables: Vec<TableSummary>,
    /// What the user should know about how the answers were joined.
    pub notices: Vec<String>,
    /// How many people are in the files, but were erased or returned their submission.
    pub withdrawn: usize,
    /// The participants whom each flag would exclude, by their places.
    pub flagged: BTreeMap<Flag, BTreeSet<usize>>,
    /// The names that the study gave its sessions, in order.
    pub(crate) session_levels: Vec<Text>,
    /// The models that the design may call for.
    pub(crate) proposals: Vec<Vec<Formula>>,
    pub(crate) models: OnceLock<Vec<Model>>,
}

impl Plan {
    /// All that the choices ask for.
    pub fn full_depth(&self) -> Depth {
        let checks = self.choices.checks.unwrap_or(self.observers.len() <= CHECKED_BY_DEFAULT);
        Depth { checks, sessions: true }
    }

    /// The fits that the analysis needs at `depth` and that are not yet among `fits`, each once.
    pub fn needs(&self, depth: Depth, fits: &Fits) -> Vec<Need> {
        let mut seen = BTreeSet::new();
        let wanted = self.wanted(depth).into_iter().flat_map(
            |Wanted { whole, sessions, divisions, .. }| {
                [whole]
                    .into_iter()
                    .chain(sessions)
                    .chain(divisions.into_iter().map(|(_, need)| need))
            },
        );
        wanted.filter(|need| !fits.contains_key(&need.key) && seen.insert(need.key)).collect()
    }

    /// The analysis, on one thread.
    pub fn analyse(&self) -> Cohort {
        self.complete(self.full_depth(), &Fits::new())
    }

    /// The analysis, from the fits that it [needs](Self::needs). Any that are missing are made here.
    pub fn complete(&self, depth: Depth, fits: &Fits) -> Cohort {
        let fitted = |need: Need| fits.get(&need.key).cloned().unwrap_or_else(|| need.job().run());
        let observer = |Wanted { planned, whole, sessions, divisions }: Wanted| Observer {
            about: Arc::clone(&planned.about),
            assessment: fitted(whole).assessment(),
            progress: self.series[planned.series].progress,
            flags: Vec::new(),
            exclusion: planned.exclusion.clone(),
            sessions: sessions.into_iter().map(|need| fitted(need).assessment()).collect(),
            divisions: (divisions.into_iter())
                .map(|(division, need)| Division {
                    summaries: fitted(need).summaries(),
                    ..division
                })
                .collect(),
        };
        let mut observers = Vec::from_iter(self.wanted(depth).into_iter().map(observer));
        let mut undivided = observers.split_off(self.observers.len());
        raise_flags(&mut observers);
        raise_flags(&mut undivided);
        let flagged = self.exclude_flagged(&mut observers, &undivided);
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

    /// What each observer needs. If any series is divided, each follows once more as a whole.
    fn wanted(&self, depth: Depth) -> Vec<Wanted<'_>> {
        let settings = self.choices.settings;
        let purpose = if depth.checks { Purpose::Checked } else { Purpose::Observer };
        let bare = |planned, answers: &Answers| {
            let whole = Need::new(vec![answers.clone()], settings, purpose);
            Wanted { planned, whole, sessions: Vec::new(), divisions: Vec::new() }
        };
        let formulas = self.choices.models.clone().unwrap_or_else(|| candidates(self).concat());
        let mut wanted = Vec::new();
        for planned in &self.observers {
            let sessions = depth.sessions.then(|| Need::of_sessions(&planned.answers, settings));
            wanted.push(Wanted {
                sessions: sessions.unwrap_or_default(),
                divisions: self.divisions(planned, &formulas),
                ..bare(planned, &planned.answers)
            });
        }
        if self.observers.len() != self.series.len() || !self.within.is_empty() {
            let firsts = self.observers.chunk_by(|a, b| a.series == b.series).map(|own| &own[0]);
            wanted.extend(firsts.map(|first| bare(first, &self.series[first.series].answers)));
        }
        wanted
    }

    /// Each way in which the models divide an observer's answers further, still without its fits.
    fn divisions(&self, observer: &Planned, formulas: &[Formula]) -> Vec<(Division, Need)> {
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

    /// Excludes whoever has a flag that the choices exclude, and lists whom each flag would.
    ///
    /// Dividing the answers must not change who is excluded, so where they are divided the flags that
    /// count are those of the `undivided` series. A flag takes the whole person, or just the run if
    /// they did a session twice.
    fn exclude_flagged(
        &self,
        observers: &mut [Observer],
        undivided: &[Observer],
    ) -> BTreeMap<Flag, BTreeSet<usize>> {
        let firsts = self.observers.chunk_by(|a, b| a.series == b.series).map(|own| own[0].series);
        let judged = if undivided.is_empty() { &*observers } else { undivided }.iter().zip(firsts);
        let mut raised = BTreeMap::<(usize, Option<&Text>), BTreeSet<Flag>>::new();
        for (observer, series) in judged {
            let series = &self.series[series];
            let run = series.rerun.as_ref().and(series.runs.first());
            raised.entry((series.member, run)).or_default().extend(&observer.flags);
        }
        for (observer, planned) in observers.iter_mut().zip(&self.observers) {
            let series = &self.series[planned.series];
            let runs = series.runs.iter().map(Some).chain([None]);
            let flags = runs.filter_map(|run| raised.get(&(series.member, run))).flatten();
            let flags =
                BTreeSet::from_iter(flags.filter(|f| self.choices.exclude_flagged.contains(f)));
            if observer.exclusion.is_none() && !planned.is_kept && !flags.is_empty() {
                observer.exclusion = Some(Excluded::Flagged(flags.into_iter().copied().collect()));
            }
        }
        let mut flagged = BTreeMap::<Flag, BTreeSet<usize>>::new();
        for ((member, _), flags) in raised {
            flags.into_iter().for_each(|flag| _ = flagged.entry(flag).or_default().insert(member));
        }
        flagged
    }
}

/// The fits of one observer.
struct Wanted<'a> {
    planned: &'a Planned,
    whole: Need,
    sessions: Vec<Need>,
    divisions: Vec<(Division, Need)>,
}

/// The columns of `formula` that vary within an observer's answers, and so must divide them.
pub(crate) fn grain(columns: &Columns, about: &About, formula: &Formula) -> Vec<Text> {
    let named = formula.variables().iter().filter_map(|variable| columns.get(&variable.column));
    let varying = named.filter(|column| match &*column.name {
        SESSION => about.sessions.len() > 1,
        name if column.can_divide => match about.facts.get(name) {
            Some(Fact::Is(_)) => name == BLOCK,
            Some(Fact::Varies) => true,
            None => column.is_of_trials,
        },
        _ => false,
    });
    let names = varying.map(|column| column.name.clone()).chain(extra_grain(formula, about));
    BTreeSet::from_iter(names).into_iter().collect()
}

/// Gives each observer their flags.
///
/// A direction is judged among those in the same condition and part, since a manipulation may itself
/// turn it. Excluded people are among them, or excluding by a flag would move the flags.
fn raise_flags(observers: &mut [Observer]) {
    let mut treatments = BTreeMap::<[String; 2], Vec<&mut Observer>>::new();
    for observer in observers {
        treatments.entry(observer.treatment().map(String::from)).or_default().push(observer);
    }
    for peers in treatments.into_values() {
        let mut evidence = Vec::from_iter(peers.iter().filter_map(|one| one.assessment.evidence()));
        evidence.sort_by(|a, b| a.direction.degrees().total_cmp(&b.direction.degrees()));
        let population = Population::of(&evidence);
        for observer in peers {
            let own = population.as_ref().zip(observer.assessment.evidence());
            let kind = own.map(|(population, own)| population.kind(&own));
            observer.flags = own_flags(observer, kind);
        }
    }
}

impl Cohort {
    /// The person whom an observer's answers belong to.
    pub fn participant(&self, observer: &Observer) -> &Participant {
        &self.participants[observer.participant]
    }

    /// The observers who count in the group, in order of name.
    pub fn included(&self) -> impl Iterator<Item = &Observer> + Clone {
        self.observers.iter().filter(|observer| observer.exclusion.is_none())
    }

    /// The same in order of their people's [numbers](Participant::number), as statistics take them.
    pub fn counted(&self) -> Vec<&Observer> {
        self.counted_places().into_iter().map(|place| &self.observers[place]).collect()
    }

    pub(crate) fn counted_places(&self) -> Vec<usize> {
        let is_included = |&place: &usize| self.observers[place].exclusion.is_none();
        let mut places = Vec::from_iter((0..self.observers.len()).filter(is_included));
        places.sort_by_key(|&place| self.participant(&self.observers[place]).number);
        places
    }

    /// The other observers, each with the reason.
    pub fn excluded(&self) -> impl Iterator<Item = (&Observer, &Excluded)> {
        self.observers.iter().filter_map(|observer| Some((observer, observer.exclusion.as_ref()?)))
    }

    /// How many people some observers belong to.
    pub fn people_among<'a>(observers: impl IntoIterator<Item = &'a Observer>) -> usize {
        BTreeSet::from_iter(observers.into_iter().map(|observer| observer.participant)).len()
    }

    /// Whether any of the answers are simulated.
    pub fn is_simulated(&self) -> bool {
        self.observers.iter().any(|observer| observer.is_simulated())
    }

    /// The estimator.
    pub fn method(&self) -> Method {
        self.choices.settings.method()
    }

    /// The places of the included runs of each session that has more than one.
    pub fn repeated_runs(&self) -> Vec<Vec<usize>> {
        let is_open = |&at: &usize| {
            self.observers[at].exclusion.is_none() && self.observers[at].rerun.is_some()
        };
        let mut sessions = BTreeMap::<_, Vec<usize>>::new();
        for at in (0..self.observers.len()).filter(is_open) {
            let observer = &self.observers[at];
            sessions.entry((observer.participant, observer.treatment())).or_default().push(at);
        }
        sessions.into_values().filter(|runs| runs.len() > 1).collect()
    }
}
