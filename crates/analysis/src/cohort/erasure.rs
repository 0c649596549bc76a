//! People who have withdrawn. An analysis knows them only by a digest.

use std::collections::{BTreeSet, HashSet};

use super::Cohort;
use super::analysis::Analysis;
use crate::digest::sha256;
use crate::import::{Imported, Table};

/// What stands for a participant of one study, or of all.
fn digest(study: Option<&str>, participant: &str) -> String {
    let key = study.map_or(participant.into(), |study| format!("{study}\n{participant}"));
    sha256(key.as_bytes())
}

impl Analysis {
    /// Sees that a participant of one study, or of all, is not read again.
    pub fn erase(&mut self, study: Option<&str>, participant: &str) {
        self.erased.insert(digest(study, participant));
        // A file's name may be theirs.
        self.inputs.clear();
    }

    pub(super) fn has_erased(&self, study: &str, participant: &str) -> bool {
        let is_listed = |study| self.erased.contains(&digest(study, participant));
        !self.erased.is_empty() && (is_listed(None) || is_listed(Some(study)))
    }

    /// Takes the erased out of `tables`, with the tables that were theirs alone, and counts them.
    pub(super) fn purge(&self, tables: &mut Vec<Table>) -> usize {
        let mut found = BTreeSet::new();
        tables.retain_mut(|Table { summary, sessions, .. }| {
            let before = sessions.len();
            let erased =
                sessions.extract_if(.., |r| self.has_erased(&r.key.study, &r.key.participant));
            for rows in erased {
                summary.rows -= (rows.trials.len() + rows.counts.len()) as u64;
                found.insert((rows.key.study, rows.key.participant));
            }
            before == 0 || !sessions.is_empty()
        });
        found.len()
    }
}

impl Cohort {
    /// Forgets a participant of one study, or of all, and says whether the files must be joined again.
    ///
    /// Somebody who is neither here nor excluded leaves no digest, which would drop a later namesake,
    /// unless files that may hold them `are_coming`.
    pub fn erase(&mut self, study: Option<&str>, participant: &str, are_coming: bool) -> bool {
        let is_meant = |other: &str| study.is_none_or(|study| study == other);
        let Self { observers, analysis, .. } = self;
        let is_here = observers.iter().any(|o| o.participant == participant && is_meant(&o.study));
        let exclusions = analysis.exclusions.len();
        analysis.exclusions.retain(|exclusion| {
            let is_theirs = exclusion.study.as_deref().map_or(study.is_none(), is_meant);
            exclusion.participant != participant || !is_theirs
        });
        if is_here || are_coming || analysis.exclusions.len() < exclusions {
            analysis.erase(study, participant);
        }
        if let Some(mut people) = analysis.people.take() {
            people.erase(participant, |name| {
                observers
                    .iter()
                    .any(|o| o.participant == name && !analysis.has_erased(&o.study, name))
            });
            analysis.people = Some(people);
        }
        is_here || are_coming
    }

    /// Keeps the observers who are both here and in `imported`, which stay paired by their places.
    /// Erasing somebody changes their namesake's label, who must then be assessed again.
    pub fn follow_erasure(&mut self, imported: &mut Imported) {
        let known: HashSet<&str> = self.observers.iter().map(|observer| &*observer.id).collect();
        imported.observers.retain(|data| known.contains(&*data.id));
        let left: HashSet<&str> = imported.observers.iter().map(|data| &*data.id).collect();
        let Self { mut observers, analysis, options, .. } = std::mem::take(self);
        observers.retain(|observer| left.contains(&*observer.id));
        *self = Self::new(imported, observers, options, analysis);
    }

    /// Drops what the analysis says of the erased, as an older one or a new table of people does.
    pub(crate) fn forget_erased(&mut self) {
        let Self { observers, analysis, .. } = self;
        let here: HashSet<&str> = observers.iter().map(|one| &*one.participant).collect();
        let studies: BTreeSet<&str> = observers.iter().map(|one| &*one.study).chain([""]).collect();
        let (mut exclusions, mut people) = (analysis.exclusions.clone(), analysis.people.take());
        // An identifier without a study may be that of a namesake who is still here.
        let is_gone = |study: Option<&str>, name: &str| match study {
            Some(study) => analysis.has_erased(study, name),
            None => !here.contains(name) && studies.iter().any(|s| analysis.has_erased(s, name)),
        };
        exclusions.retain(|one| !is_gone(one.study.as_deref(), &one.participant));
        if let Some(people) = &mut people {
            people.rows.retain(|name, _| !is_gone(None, name));
        }
        (analysis.exclusions, analysis.people) = (exclusions, people);
    }
}
