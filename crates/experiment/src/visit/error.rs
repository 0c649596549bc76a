use crate::study::StudyError;

/// The longest value of a link parameter that a study records.
pub(super) const MAX_RECORDED_BYTES: usize = 1_000;

/// Why a link cannot be followed. Nothing has been stored or changed.
#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    /// Its study is not valid.
    #[error(transparent)]
    Study(#[from] StudyError),
    /// Its study file did not come.
    #[error("the study file could not be loaded: {0}")]
    File(String),
    /// The study sends to JATOS, and this page is not JATOS's.
    #[error("this study has to be opened from its JATOS link")]
    NotOnJatos,
    /// The identifier could not go in a trial file.
    #[error("the identifier must be at most 100 bytes, on one line")]
    Identifier,
    /// A value that the study records is too long.
    #[error("the link's `{0}` must be at most {MAX_RECORDED_BYTES} bytes")]
    TooLong(String),
    /// It names a session, condition or order that the study does not have.
    #[error("this study has no {0} {1}")]
    Unknown(&'static str, String),
    /// It names a condition or an order that the study gained after this person's run began.
    #[error("this participant began before the study had {0}={1}, and keeps the earlier design")]
    AddedSince(&'static str, String),
    /// It names another condition or order than the one that its session is half done in. The
    /// participant reads this, so it does not say which.
    #[error("session {0} began with another {1}, and can only go on with that")]
    Contradiction(u32, &'static str),
}
