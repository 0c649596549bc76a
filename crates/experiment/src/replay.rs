//! Resuming a run from its stored log, in which each record is JSON text.

use crate::json;
use crate::log::{Entry, Header, LOG_VERSION};
use crate::run::Run;
use crate::step::OutOfTurn;
use crate::study::StudyError;

/// Why a stored run cannot be resumed. What is stored stays as it is.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The page is an old copy from a cache.
    #[error("a newer release stored this run")]
    Newer,
    /// A record does not parse.
    #[error("the stored run is damaged: {0}")]
    Damaged(#[from] json::Error),
    /// The stored study is not valid.
    #[error(transparent)]
    Study(#[from] StudyError),
    /// The entries contradict each other.
    #[error(transparent)]
    OutOfTurn(#[from] OutOfTurn),
}

impl Header {
    /// Reads a stored header.
    pub fn from_stored(header: &str) -> Result<Self, ReplayError> {
        let header = json::parse(header)?;
        if header["version"].as_u64() > Some(LOG_VERSION.into()) {
            return Err(ReplayError::Newer);
        }
        Ok(json::over_default(&header)?)
    }
}

impl Run {
    /// Applies stored entries.
    pub fn replay(&mut self, entries: &[String]) -> Result<(), ReplayError> {
        entries.iter().try_for_each(|entry| Ok(self.apply(&json::from_str::<Entry>(entry)?)?))
    }
}
