//! This browser's runs of one study. They are listed by their summaries, and replayed one at a time.

use std::cell::RefCell;

use experiment::{Header, Invitation, Run, Study, Summary, json, study_key};

use crate::store::{Addition, Key, Store};

const UNREADABLE: &str = "this browser's stored answers could not be read";
/// A study with its decoded pictures may take 100 MB.
const STUDIES_KEPT: usize = 3;

pub struct Shelf {
    /// Nothing, where storage is refused or the run is a rehearsal.
    pub store: Option<Store>,
    scope: String,
    /// Studies that have been read, each under its key, so that their runs share one decoding.
    studies: RefCell<Vec<(String, Study)>>,
}

/// A run as it was stored.
pub struct Stored {
    pub run: Run,
    /// The length of its log.
    pub entries: usize,
}

impl Shelf {
    pub fn new(store: Option<Store>, scope: String) -> Self {
        Self { store, scope, studies: RefCell::default() }
    }

    /// The shelf of the study that `invitation` leads to.
    pub fn of(invitation: &Invitation, store: Option<Store>) -> Self {
        let shelf = Self::new(store.filter(|_| !invitation.rehearsal), invitation.scope.clone());
        shelf.studies.borrow_mut().push((study_key(&invitation.source), invitation.study.clone()));
        shelf
    }

    pub fn key<'a>(&'a self, participant: &'a str) -> Key<'a> {
        Key { scope: &self.scope, participant }
    }

    /// Everybody who has a run here, in order.
    pub async fn participants(&self) -> Vec<String> {
        let Some(store) = &self.store else { return Vec::new() };
        store.participants(&self.scope).await.unwrap_or_default()
    }

    /// The runs whose identifier is `wanted`, in order. One that cannot be read is left out, and its
    /// own link says why.
    pub async fn summaries(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Summary> {
        let mut summaries = Vec::new();
        let Some(store) = &self.store else { return summaries };
        let texts = store.summaries(&self.scope).await.unwrap_or_default();
        let mut stored: Vec<Summary> =
            texts.iter().filter_map(|text| Summary::from_stored(text)).collect();
        for participant in self.participants().await.iter().filter(|name| wanted(name)) {
            summaries.extend(match stored.iter().position(|run| run.participant == *participant) {
                Some(place) => Some(stored.swap_remove(place)),
                None => self.summarise(participant).await,
            });
        }
        summaries
    }

    /// Makes a run's summary from its log, and stores it for the next time.
    pub async fn summarise(&self, participant: &str) -> Option<Summary> {
        let Stored { run, entries } = self.load(participant).await.ok()??;
        let summary = Summary::of(&run);
        let addition = Addition {
            key: self.key(participant),
            run: &summary.run,
            beginning: None,
            first: entries,
            entries: &[],
            summary: &json::to_string(&summary),
        };
        // Where storage is full, it is merely made again.
        self.store.as_ref()?.append(addition).await.ok();
        Some(summary)
    }

    /// The run of `participant`, if they have one.
    pub async fn load(&self, participant: &str) -> Result<Option<Stored>, String> {
        let Some(store) = &self.store else { return Ok(None) };
        let Some(header) = store.header(self.key(participant)).await.map_err(|_| UNREADABLE)?
        else {
            return Ok(None);
        };
        let mut header = Header::from_stored(&header).map_err(|error| error.to_string())?;
        let study = self.study_of(&mut header, store).await?;
        let entries = store.entries(&header.run).await.map_err(|_| UNREADABLE)?;
        let mut run = Run::new(header, study);
        run.replay(&entries).map_err(|error| error.to_string())?;
        Ok(Some(Stored { run, entries: entries.len() }))
    }

    /// Removes a run, and says whether that worked.
    pub async fn delete(&self, participant: &str, run: &str) -> bool {
        let Some(store) = &self.store else { return true };
        store.delete(self.key(participant), run).await.is_ok()
    }

    /// The study that a run began with. An earlier release's header gives up its own copy.
    async fn study_of(&self, header: &mut Header, store: &Store) -> Result<Study, String> {
        let mut file = std::mem::take(&mut header.study);
        let key = if file.is_empty() { header.study_key.clone() } else { study_key(&file) };
        if let Some((_, study)) = self.studies.borrow().iter().find(|(known, _)| *known == key) {
            return Ok(study.clone());
        }
        if file.is_empty() {
            file = store.study(&self.scope, &key).await.ok().flatten().ok_or(UNREADABLE)?;
        }
        let study = Study::from_stored(&file).map_err(|error| error.to_string())?;
        let mut studies = self.studies.borrow_mut();
        studies.truncate(STUDIES_KEPT - 1);
        studies.push((key, study.clone()));
        Ok(study)
    }
}
