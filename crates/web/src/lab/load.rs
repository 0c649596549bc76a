//! From files to a cohort. Only what has changed is read or fitted again.

use std::collections::HashMap;
use std::rc::Rc;

use analysis::import::{Imported, ObserverData, Table};
use analysis::{
    Analysis, AnalysisOptions, Cohort, Contents, Found, InputDigest, ObserverResult, SessionFit,
    assess_whole, fit_sessions,
};
use fit::FitSettings;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::input::{HashFile, InputFile, ReadFile};
use crate::pool::Task;
use crate::worker::{Request, WorkerError};

/// Some files, and what was read from them.
#[derive(Default)]
pub struct Loaded {
    /// The files.
    pub inputs: Vec<Rc<InputFile>>,
    /// What was asked when they were read.
    pub analysis: Analysis,
    contents: Vec<Rc<Contents>>,
    /// The trials of each of the cohort's observers.
    pub imported: Imported,
}

/// New results, of which some are those that a cohort already has.
pub struct Update {
    observers: Vec<Assessed>,
    options: AnalysisOptions,
}

enum Assessed {
    /// The observer at this place in the cohort before.
    Before(usize),
    Now(Box<ObserverResult>),
}

impl Loaded {
    /// Each file with its tables.
    pub fn files(&self) -> impl Iterator<Item = (&Rc<InputFile>, &[Table])> {
        self.inputs.iter().zip(self.contents.iter().map(|contents| &contents.tables[..]))
    }

    /// Reads those of `inputs` that this has not read in the same way. It is still to be joined.
    pub async fn read(
        &self,
        task: Task,
        inputs: Vec<Rc<InputFile>>,
        analysis: Analysis,
    ) -> Result<Self, WorkerError> {
        let alike = self.analysis.mappings == analysis.mappings;
        let kept = self.inputs.iter().map(Rc::as_ptr).zip(&self.contents).filter(|_| alike);
        let known: HashMap<_, _> = kept.collect();
        let known = |input| known.get(&Rc::as_ptr(input)).map(|&contents| Rc::clone(contents));
        let new: Vec<_> = inputs.iter().filter(|input| known(input).is_none()).collect();
        let request = |input: &&Rc<_>| ReadFile(InputFile::clone(input), analysis.mappings.clone());
        let mut read = task.map("Reading", &new, request).await?.into_iter().map(Rc::new);
        let contents = inputs.iter().filter_map(|i| known(i).or_else(|| read.next())).collect();
        Ok(Self { inputs, analysis, contents, imported: Imported::default() })
    }

    /// What the files hold together.
    pub fn found(&self) -> Found {
        Found::among(self.contents.iter().map(|contents| &**contents))
    }

    /// The same files, joined as `analysis` asks.
    #[must_use]
    pub fn joined(&self, mut analysis: Analysis) -> Self {
        let imported = self.found().join(&mut analysis);
        Self { inputs: self.inputs.clone(), analysis, contents: self.contents.clone(), imported }
    }

    /// The digests of the files that the answers in `cohort` came from.
    pub async fn digests(
        &self,
        task: Task,
        cohort: RwSignal<Cohort>,
    ) -> Result<Vec<InputDigest>, WorkerError> {
        let files = self.inputs.iter().zip(&self.contents);
        let inputs = Vec::from_iter(files.filter(|(_, contents)| contents.has_answers()));
        let digests =
            task.map("Hashing", &inputs, |(input, _)| HashFile(InputFile::clone(input))).await?;
        Ok(cohort.read_untracked().used_inputs(digests))
    }

    /// Fits the sessions in `cohort` that are still to be fitted.
    pub async fn fit_sessions(
        &self,
        task: Task,
        cohort: RwSignal<Cohort>,
    ) -> Result<(), WorkerError> {
        let (settings, places) = cohort.with_untracked(|Cohort { observers, options, .. }| {
            let places = (0..observers.len()).filter(|&at| observers[at].lacks_session_fits());
            (options.fit, Vec::from_iter(places))
        });
        let request = |&at: &usize| FitSessions(self.imported.observers[at].clone(), settings);
        let fitted = task.map("Fitting sessions", &places, request).await?;
        if !places.is_empty() {
            let observers = &mut cohort.write().observers;
            places.into_iter().zip(fitted).for_each(|(at, fits)| observers[at].sessions = fits);
        }
        Ok(())
    }

    /// Assesses everybody, but for those whose answers are the same in `assessed`.
    pub async fn assess(
        &self,
        task: Task,
        options: AnalysisOptions,
        assessed: &[ObserverData],
    ) -> Result<Update, WorkerError> {
        let places: HashMap<_, _> = assessed.iter().map(|data| &data.id).zip(0..).collect();
        let place = |data: &ObserverData| {
            places.get(&data.id).copied().filter(|&place: &usize| assessed[place] == *data)
        };
        let everybody = &self.imported.observers;
        let new: Vec<_> = everybody.iter().filter(|data| place(data).is_none()).collect();
        let doing = if options.checks { "Checking the model" } else { "Fitting" };
        let fitted = task.map(doing, &new, |&data| AssessWhole(data.clone(), options)).await?;
        let mut fitted = fitted.into_iter().map(|observer| Assessed::Now(Box::new(observer)));
        let each = |data| place(data).map(Assessed::Before).or_else(|| fitted.next());
        Ok(Update { observers: everybody.iter().filter_map(each).collect(), options })
    }
}

impl Update {
    /// Replaces the results in `cohort` by those of `loaded`, and keeps the choices that need no
    /// new fits, since the user may have changed those meanwhile.
    pub fn apply(self, loaded: &Loaded, cohort: &mut Cohort) {
        let Cohort { observers: earlier, mut analysis, .. } = std::mem::take(cohort);
        let mut earlier: Vec<_> = earlier.into_iter().map(Some).collect();
        let observers = self.observers.into_iter().filter_map(|observer| match observer {
            Assessed::Before(place) => earlier[place].take(),
            Assessed::Now(observer) => Some(*observer),
        });
        analysis.fit_as(&loaded.analysis);
        *cohort = Cohort::new(&loaded.imported, observers.collect(), self.options, analysis);
    }
}

/// Fits an observer, but not their sessions.
#[derive(Serialize, Deserialize)]
pub struct AssessWhole(ObserverData, AnalysisOptions);

impl Request for AssessWhole {
    const NAME: &'static str = "assess_whole";
    type Reply = ObserverResult;

    fn answer(self) -> Result<ObserverResult, String> {
        Ok(assess_whole(&self.0, &self.1))
    }
}

/// Fits each of an observer's sessions.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FitSessions(pub ObserverData, pub FitSettings);

impl Request for FitSessions {
    const NAME: &'static str = "fit_sessions";
    type Reply = Vec<SessionFit>;

    fn answer(self) -> Result<Vec<SessionFit>, String> {
        Ok(fit_sessions(&self.0, self.1))
    }
}
