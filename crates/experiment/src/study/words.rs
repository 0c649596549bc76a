use super::error::StudyError;
use super::file::StudyFile;
use super::parse;
use super::text::Replacements;

/// What a result needs of a study that has already been checked. Reading only this keeps the code
/// that checks a study out of a phone's second download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words {
    /// The study's id.
    pub id: String,
    /// Its replacements for the participant's text.
    pub text: Replacements,
    /// Whether they run from the right.
    pub right_to_left: bool,
}

impl Words {
    /// The words of a study file.
    pub fn of(json: &str) -> Result<Self, StudyError> {
        let file = parse::object(json)?;
        let text = file["text"].as_object().into_iter().flatten();
        let text = text.filter_map(|(key, own)| Some((key.clone(), own.as_str()?.into())));
        Ok(Self {
            id: file["id"].as_str().map_or_else(|| StudyFile::default().id, String::from),
            text: Replacements(text.collect()),
            right_to_left: file["direction"] == "rtl",
        })
    }
}
