//! A paper's methods section, which says only what the data, the study file and the choices show.

mod analysis;
mod design;
mod participants;
mod procedure;
mod references;
mod sample;

use cohort::Shared;

pub use references::references;

/// One paragraph of the methods.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paragraph {
    /// What it is about.
    pub title: &'static str,
    /// Its sentences.
    pub text: String,
}

/// The methods of an analysis.
pub fn methods(cohort: &Shared) -> Vec<Paragraph> {
    let study = cohort.study();
    let everybody = sample::Sample::everybody(cohort, study.as_ref());
    let paragraphs = [
        ("Participants", participants::sentences(cohort)),
        ("Design", design::sentences(cohort, &everybody)),
        ("Stimuli and procedure", procedure::sentences(&everybody)),
        ("Analysis", analysis::sentences(cohort)),
    ];
    let filled = paragraphs.into_iter().filter(|(_, sentences)| !sentences.is_empty());
    filled.map(|(title, sentences)| Paragraph { title, text: sentences.join(" ") }).collect()
}
