//! The same study with fewer trials, more, or adaptive ones.

use experiment::{Adaptive, Part, Study, StudyFile};
use serde_json::json;

use crate::rehearsal::{MOST_PEOPLE, Rehearsal, Term};

/// Another length for each person's run.
#[derive(Clone, Debug, PartialEq)]
pub struct Length {
    /// Its name in JSON.
    pub name: &'static str,
    /// Its name for a reader.
    pub words: &'static str,
    /// Its rehearsal.
    pub rehearsal: Rehearsal,
}

/// Changes how many trials a part has, or how they are chosen.
type Resize = fn(&mut Part);

const LENGTHS: [(&str, &str, Resize); 3] = [
    ("half", "About half the trials", |part| scale(part, |count| count.div_ceil(2))),
    ("twice", "Twice the trials", |part| scale(part, |count| 2 * count)),
    ("adaptive", "Adaptive trials", |part| {
        let trials = part.shaded_trials();
        part.adaptive.get_or_insert(Adaptive { trials, target_deg: None });
    }),
];

impl Rehearsal {
    /// Each other length that the study can have, for the model that has `term`.
    pub fn lengths(&self, term: &Term) -> Vec<Length> {
        let study = self.simulation.study();
        let length = |(name, words, resize): (&'static str, &'static str, Resize)| {
            let other = resized(study, resize).filter(|other| other.design() != study.design())?;
            let simulation =
                self.simulation.but(&other, self.simulation.expectation().clone()).ok()?;
            let mut sizes = self.sizes.clone();
            // Half the trials need at most twice the people.
            if other.session_length() < study.session_length() && self.largest() < MOST_PEOPLE {
                sizes.push((2 * self.largest()).min(MOST_PEOPLE));
            }
            Some(Length { name, words, rehearsal: self.aside(term, simulation, sizes) })
        };
        LENGTHS.into_iter().filter_map(length).collect()
    }
}

fn scale(part: &mut Part, scaled: fn(u32) -> u32) {
    match &mut part.adaptive {
        Some(adaptive) => adaptive.trials = scaled(adaptive.trials),
        None => part.blocks = scaled(part.blocks),
    }
}

/// The study with every part resized, unless that is too short or too long to be a study.
fn resized(study: &Study, resize: Resize) -> Option<Study> {
    let mut file = StudyFile::clone(study);
    let mut parts = study.design().parts().to_vec();
    parts.iter_mut().for_each(resize);
    if file.parts.is_empty() {
        (file.blocks, file.adaptive) = (parts[0].blocks, parts[0].adaptive);
    }
    for (keys, part) in file.parts.iter_mut().zip(parts) {
        keys.insert("blocks".into(), json!(part.blocks));
        keys.extend(part.adaptive.map(|adaptive| ("adaptive".into(), json!(adaptive))));
    }
    Study::new(file).ok()
}
