//! The simulated people of one study, and their trial files.

use experiment::trial_file::{self, Column, file_stem};
use experiment::{OwnQuestion, Question, QuestionKind, Run, Study, StudyFile, When};
use fit::simulation::{Expectation, Fact, Person, Values};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use report::File;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::error::Error;
use crate::rehearsal::MOST_PEOPLE;

/// As many people as are asked for, each known by an index from 0.
///
/// Who they are follows from the seed and the expectation. What they answer also follows from the
/// study's name and its numbers of trials, but never from anything that they would read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Simulation {
    #[serde(with = "study_file")]
    study: Study,
    expectation: Expectation,
    condition: Option<String>,
    seed: u64,
}

impl Simulation {
    /// Refuses an expectation that does not suit `study`.
    pub fn new(study: &Study, expectation: Expectation, seed: u64) -> Result<Self, Error> {
        expectation.check(study)?;
        let simulation = Self { study: study.clone(), expectation, condition: None, seed };
        simulation.study_with_facts()?;
        if simulation.round() > MOST_PEOPLE {
            return Err(Error::Groups);
        }
        Ok(simulation)
    }

    /// The same with everybody in one of the study's conditions.
    #[must_use]
    pub fn in_condition(self, condition: Option<String>) -> Self {
        Self { condition, ..self }
    }

    /// The same with another seed, and so with other people.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same for another study or expectation.
    pub(crate) fn but(&self, study: &Study, expectation: Expectation) -> Result<Self, Error> {
        Ok(Self::new(study, expectation, self.seed)?.in_condition(self.condition.clone()))
    }

    /// The study.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// What the people are like.
    pub fn expectation(&self) -> &Expectation {
        &self.expectation
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Somebody's identifier, such as `sim1-003`.
    pub fn participant(&self, index: u32) -> String {
        format!("sim{}-{:03}", self.seed, index + 1)
    }

    /// Somebody's trial file.
    pub fn trial_file(&self, index: u32) -> File {
        self.file_of(&self.run(index))
    }

    pub(crate) fn file_of(&self, run: &Run) -> File {
        File::new(self.file_name(run), trial_file::write(run))
    }

    /// What the trial file of one of its runs is called.
    pub fn file_name(&self, run: &Run) -> String {
        let mut name = vec!["simulated", &run.header().participant];
        name.extend(self.condition.as_deref());
        file_stem(&name) + ".csv"
    }

    pub(crate) fn person(&self, index: u32) -> Person<'_> {
        self.expectation.person(self.seed, index)
    }

    /// Somebody's way through the study.
    pub fn run(&self, index: u32) -> Run {
        let study = self.study_with_facts().expect("it was checked when the simulation was made");
        let participant = self.participant(index);
        let condition = study.condition(&participant, self.condition.as_deref());
        self.person(index).run(&study, &participant, condition, &mut self.answers_rng(index))
    }

    /// The people after whom the groups that take turns come round again.
    pub(crate) fn round(&self) -> u32 {
        let turns = self.expectation.facts.iter().filter_map(|fact| match &fact.values {
            Values::InTurn(levels) => {
                Some(levels.iter().fold(0, |sum, one| one.1.saturating_add(sum)))
            }
            _ => None,
        });
        turns.fold(1, |round, turn| {
            let mut multiples = (round..=MOST_PEOPLE).step_by(round as usize);
            multiples.find(|people| people.is_multiple_of(turn)).unwrap_or(u32::MAX)
        })
    }

    /// Runs that differ in their design or their people need different answers and names, or an
    /// analysis of both would take them for copies of one.
    fn answers_rng(&self, index: u32) -> ChaCha8Rng {
        let parts = self.study.design().parts().iter();
        let lengths = parts.map(|part| json!([part.trials(), part.angles.count(), part.adaptive]));
        let design = (&self.study.id, self.study.sessions, Vec::from_iter(lengths));
        let all = json!([self.seed, self.expectation, self.condition, design]);
        let mut rng = ChaCha8Rng::from_seed(Sha256::digest(all.to_string()).into());
        rng.set_stream(index.into());
        rng
    }

    /// The facts that the study has no question for.
    pub(crate) fn unasked_facts(&self) -> impl Iterator<Item = &Fact> {
        let is_asked = |fact: &&Fact| self.study.questions.iter().any(|q| q.name() == fact.name);
        self.expectation.facts.iter().filter(move |fact| !is_asked(fact))
    }

    /// The study with a question for each fact, which so reaches the trial files.
    fn study_with_facts(&self) -> Result<Study, Error> {
        let questions: Vec<_> = self
            .unasked_facts()
            .map(|fact| self.question_for(&fact.name))
            .collect::<Result<_, _>>()?;
        if questions.is_empty() {
            return Ok(self.study.clone());
        }
        let mut file = StudyFile::clone(&self.study);
        file.questions.extend(questions);
        Ok(Study::new(file)?)
    }

    fn question_for(&self, name: &str) -> Result<Question, Error> {
        if let Ok(standard) = Question::try_from(json!(name)) {
            return Ok(standard);
        }
        if name == "side"
            || Column::named(name).is_some()
            || self.study.design().factors().contains(&name)
        {
            return Err(Error::TakenName(name.into()));
        }
        Ok(Question::Own(OwnQuestion {
            name: name.into(),
            text: name.into(),
            kind: QuestionKind::Text,
            choices: Vec::new(),
            range: None,
            when: When::Before,
        }))
    }
}

/// A study travels to a worker as its file.
mod study_file {
    use experiment::Study;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(study: &Study, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&study.to_json())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(file: D) -> Result<Study, D::Error> {
        Study::from_stored(&String::deserialize(file)?).map_err(de::Error::custom)
    }
}
