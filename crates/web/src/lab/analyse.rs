//! Brings the lab's results up to date with what the user has asked.

use std::rc::Rc;

use analysis::{Analysis, AnalysisOptions, Cohort};
use leptos::prelude::*;

use super::input::InputFile;
use super::load::Loaded;
use crate::pool::Task;
use crate::worker::WorkerError;
use crate::{dom, primed};

/// Files, and what is asked of them.
#[derive(Clone)]
pub struct Asked {
    /// The files.
    pub inputs: Vec<Rc<InputFile>>,
    /// The rest.
    pub analysis: Analysis,
}

/// Reads and fits, and calls `shown` once `loaded` and `cohort` hold the results. If that repeats
/// an analysis, it returns how the files differ from those that it was made from.
pub async fn analyse(
    task: Task,
    Asked { inputs, analysis }: Asked,
    loaded: RwSignal<Rc<Loaded>, LocalStorage>,
    cohort: RwSignal<Cohort>,
    shown: impl Fn(),
) -> Result<Vec<String>, WorkerError> {
    let before = loaded.get_untracked();
    let mut read = before.read(task, inputs, analysis).await?;
    let found = read.found();
    let is_repeated = found.loose.is_some() && before.inputs.len() != read.inputs.len();
    let own = cohort.read_untracked().analysis.clone();
    let brought = found.brought_since(&before.found(), &own);
    let mut followed = brought.filter(|(path, new)| consents(path, new, &own)).map(|(_, new)| new);
    if let Some(analysis) = &followed {
        read = read.read(task, read.inputs.clone(), analysis.clone()).await?;
    }
    let now = Rc::new(read.joined(read.analysis.clone()));
    // Let the page draw between two steps that both keep it busy.
    dom::sleep(0.0).await;

    let wanted = now.analysis.options(now.imported.observers.len());
    // The checks are slow, so the results are shown first without them.
    for checks in [false].into_iter().chain(wanted.checks.then_some(true)) {
        let (options, before) = (AnalysisOptions { checks, ..wanted }, loaded.get_untracked());
        let alike = cohort.read_untracked().options == options;
        let assessed = if alike { &before.imported.observers[..] } else { &[] };
        let update = now.assess(task, options, assessed).await?;
        if let Some(analysis) = followed.take() {
            cohort.write().analysis = analysis;
        }
        update.apply(&now, &mut cohort.write());
        loaded.set(Rc::clone(&now));
        shown();
        if !now.imported.observers.is_empty() {
            primed::mark();
        }
    }
    if !is_repeated || now.imported.observers.is_empty() {
        return Ok(Vec::new());
    }
    let digests = now.digests(task, cohort).await?;
    Ok(cohort.read_untracked().analysis.differences(&digests))
}

/// Whether to follow the analysis at `path`. Choices of the user's own are not lost unasked.
fn consents(path: &str, new: &Analysis, own: &Analysis) -> bool {
    let question = format!("Follow {path} in place of your own settings, mappings and exclusions?");
    !own.has_choices() || own == new || dom::confirm(&question)
}
