//! A study file as an editor saves it.

use experiment::{MAX_BYTES, Study, StudyError};
use thiserror::Error;

use crate::unpack::decode;

/// Why a file is not a study.
#[derive(Debug, Error)]
pub enum StudyFileError {
    /// It is in an encoding that we do not read.
    #[error("it is not UTF-8 text. Save it as UTF-8 and open it again")]
    NotText,
    /// Its text is refused.
    #[error(transparent)]
    Study(#[from] StudyError),
}

/// The study in `bytes`, of which no more than one past [`MAX_BYTES`] need have been read.
pub fn read_study(bytes: &[u8]) -> Result<Study, StudyFileError> {
    if bytes.len() > MAX_BYTES {
        return Err(StudyError::TooLarge.into());
    }
    Ok(Study::from_json(&decode(bytes).map_err(|_| StudyFileError::NotText)?)?)
}
