//! From a filled-in form to a study, or to what must be mended first.

use experiment::text::{Replacements, english};
use experiment::{Completion, MAX_BYTES, Part, Question, Study, StudyError, StudyFile};
use serde_json::{Value, json};

use crate::draft::{Draft, List};
use crate::field::{Field, FieldProblem};
use crate::form;
use crate::parts::trial_fields;
use crate::recruitment::Platform;

type Reader<T> = fn(&Value) -> Result<T, experiment::json::Error>;

impl Draft {
    /// The study, or else the first problem of each group of fields, list item and session.
    pub fn study(&self) -> Result<Study, Vec<FieldProblem>> {
        self.whole().map_err(|first| {
            let mut problems = self.separate_problems();
            problems.extend(problems.is_empty().then_some(first));
            problems
        })
    }

    /// The paper's design with this draft's trials, parts and sessions, whatever else is wrong.
    pub fn design(&self) -> Option<Study> {
        let fields = trial_fields().chain(form::SESSIONS).chain(form::ASSIGNMENT);
        Study::new(StudyFile { parts: self.parts().ok()?, ..self.file(fields).ok()? }).ok()
    }

    /// The trials that its fields describe, unless they have a mistake. For a part's, ask
    /// [`as_in_part`](Self::as_in_part) first.
    pub fn trials(&self) -> Option<Part> {
        let file = self.file(trial_fields()).ok()?;
        // A baseline is checked only with the other parts.
        let study = Study::new(StudyFile { feedback: None, ..file.clone() }).ok()?;
        Some(Part { feedback: file.feedback, ..study.design().parts()[0].clone() })
    }

    /// The number of sessions, or 1 while that field has a mistake.
    pub fn sessions(&self) -> u32 {
        self.alone(form::SESSIONS).map_or(1, |study| study.sessions)
    }

    fn whole(&self) -> Result<Study, FieldProblem> {
        let mut file = self.file(form::fields())?;
        file.parts = self.parts()?;
        for index in 0..self.count(List::OwnQuestions) {
            file.questions.push(self.question(index)?);
        }
        let replacement = |(key, _): (&str, _)| {
            Some((key.into(), self.typed.get(&form::text_key(key))?.to_string()))
        };
        file.text = Replacements(english().filter_map(replacement).collect());
        let credits = (1..=self.sessions()).map(|session| self.completion(session));
        file.completion = credits.collect::<Result<_, _>>()?;
        if file.completion.iter().all(|credit| *credit == Completion::default()) {
            file.completion.clear();
        }
        // The platform is told from the file, which must therefore show that it is another.
        if Platform::of(&file) != self.platform() {
            file.participant_parameter = Some("participant".into());
        }
        let study = Study::new(file).map_err(|error| self.problem(error))?;
        let study = self.translated(&study).map_or(Ok(study), Study::new);
        let study = study.map_err(|error| self.problem(error))?;
        study.check_pictures().map_err(|error| self.problem(error))?;
        // Only the file has a size, and it must open again.
        if self.may_be_too_large() && study.to_json().len() > MAX_BYTES {
            return Err(self.problem(StudyError::TooLarge));
        }
        Ok(study)
    }

    /// A bound on the file's size, since writing megabytes at each keystroke would be felt. JSON
    /// never escapes a picture's address, and makes no other byte into more than a short line.
    fn may_be_too_large(&self) -> bool {
        const LINE_BYTES: usize = 20;
        let most = |text: &String| match text.starts_with("data:image/png;base64,") {
            true => text.len() + LINE_BYTES,
            false => (text.len() + 1) * LINE_BYTES,
        };
        self.typed.values().map(|text| most(text)).sum::<usize>() > MAX_BYTES
    }

    /// The problems that can be told apart, so that they can all be shown at once.
    fn separate_problems(&self) -> Vec<FieldProblem> {
        let others = form::beside_trials();
        let mut problems = Vec::from_iter(others.filter_map(|group| self.alone(group).err()));
        // The limits of a field about trials depend on other groups, but how it is typed does not.
        let mut trials =
            Vec::from_iter(form::OF_TRIALS.into_iter().filter_map(|group| self.file(group).err()));
        if trials.is_empty() {
            trials
                .extend(self.alone(trial_fields()).err().filter(|problem| problem.key != "order"));
        }
        if trials.is_empty() {
            trials.extend((0..self.count(List::Parts)).filter_map(|index| self.part(index).err()));
        }
        problems.extend(trials);
        problems
            .extend((0..self.count(List::OwnQuestions)).filter_map(|at| self.question(at).err()));
        problems.extend((1..=self.sessions()).filter_map(|session| self.completion(session).err()));
        problems
    }

    /// The paper's design with these fields from the draft.
    fn alone<'a>(
        &self,
        fields: impl IntoIterator<Item = &'a Field>,
    ) -> Result<Study, FieldProblem> {
        Study::new(self.file(fields)?).map_err(|error| self.problem(error))
    }

    fn file<'a>(
        &self,
        fields: impl IntoIterator<Item = &'a Field>,
    ) -> Result<StudyFile, FieldProblem> {
        self.read(fields.into_iter().collect(), StudyFile::from_value)
    }

    fn read<T>(&self, fields: Vec<&Field>, reader: Reader<T>) -> Result<T, FieldProblem> {
        let mut file = json!({});
        fields.iter().try_for_each(|field| field.write(self, &mut file))?;
        // Only a list of the wrong length, or a choice from a damaged draft, can fail here.
        reader(&file).map_err(|error| {
            let rule = if error.path() == "range" { "two numbers" } else { "chosen again" };
            told(fields, error.path(), rule)
        })
    }

    fn parts(&self) -> Result<Vec<experiment::PartFile>, FieldProblem> {
        (0..self.count(List::Parts)).map(|index| self.part(index)).collect()
    }

    fn part(&self, index: usize) -> Result<experiment::PartFile, FieldProblem> {
        self.part_file(index).map_err(|problem| self.in_part(index, problem))
    }

    fn question(&self, index: usize) -> Result<Question, FieldProblem> {
        let check = |question: Question| match Study::new(StudyFile {
            questions: vec![question.clone()],
            ..StudyFile::default()
        }) {
            Err(StudyError::Value { key, rule, .. }) => {
                Err(told(form::OWN_QUESTION, key.trim_start_matches("questions."), &rule))
            }
            _ => Ok(question),
        };
        let item = self.item(List::OwnQuestions, index);
        let own = item.read(form::OWN_QUESTION.iter().collect(), experiment::json::from_value);
        own.map(Question::Own).and_then(check).map_err(|FieldProblem { key, message }| {
            FieldProblem {
                key: List::OwnQuestions.key(index, &key),
                message: format!("Question {}: {message}", index + 1),
            }
        })
    }

    fn completion(&self, session: u32) -> Result<Completion, FieldProblem> {
        let typed = |key| self.get(&form::session_key(session, key)).trim();
        let problem = |field: &Field, rule: &str| FieldProblem {
            key: form::session_key(session, field.key),
            message: format!("{} of session {session} must be {rule}.", field.label),
        };
        let platform = self.platform();
        let fields = form::completion(platform);
        let pasted = |rule| {
            platform.completion(typed(fields[0].key)).ok_or_else(|| problem(&fields[0], rule))
        };
        let given = |key| Some(typed(key).to_owned()).filter(|text| !text.is_empty());
        let credit = match platform {
            Platform::Direct => Completion::default(),
            Platform::Prolific => pasted("letters and digits, such as C1A2B3C4")?,
            Platform::Sona => pasted("the one with webstudy_credit.aspx and a credit_token")?,
            Platform::Other => Completion { code: given("code"), url: given("url") },
        };
        match credit.validate() {
            Err(StudyError::Value { key, rule, .. }) => {
                let named = fields.iter().find(|field| key.ends_with(field.key));
                Err(problem(named.unwrap_or(&fields[0]), &rule))
            }
            _ => Ok(credit),
        }
    }

    /// `error` in the form's own words, at the field where it can be mended.
    fn problem(&self, error: StudyError) -> FieldProblem {
        let at = |key: &str, message| FieldProblem { key: key.into(), message };
        match error {
            StudyError::Value { key: "questions.name", .. } => {
                let last = self.count(List::OwnQuestions).saturating_sub(1);
                at(
                    &List::OwnQuestions.key(last, "name"),
                    "Two questions have the same column name.".into(),
                )
            }
            StudyError::Value { key: "parts.factors", rule, .. } => {
                at(&List::Parts.key(0, "factors"), format!("The number of factors must be {rule}."))
            }
            StudyError::Value { key, rule, .. } => told(form::fields(), key, &rule),
            StudyError::Part { index, cause } => self.in_part(
                index,
                match *cause {
                    StudyError::Value { key, rule, .. } => told(
                        form::PART.iter().chain(form::PART_DESIGN).chain(trial_fields()),
                        key,
                        &rule,
                    ),
                    other => at("name", format!("{other}.")),
                },
            ),
            StudyError::Unbalanced(reason) => {
                at("order", format!("The design does not work: {reason}."))
            }
            // Only pictures and the consent form are long.
            other => at("consent", format!("Cannot save: {other}.")),
        }
    }

    /// A problem with a setting that the part does not show is put beside its name.
    fn in_part(&self, index: usize, FieldProblem { key, message }: FieldProblem) -> FieldProblem {
        let changes = self.changes(index);
        let is_inherited =
            trial_fields().any(|field| field.key == key && !changes.contains(&field.setting()));
        FieldProblem {
            key: List::Parts.key(index, if is_inherited { "name" } else { &key }),
            message: format!("Part {}: {message}", index + 1),
        }
    }
}

/// That the one of `fields` at `key` must be as `rule` says.
fn told<'a>(fields: impl IntoIterator<Item = &'a Field>, key: &str, rule: &str) -> FieldProblem {
    let is_at = |field: &&Field| {
        key.strip_prefix(field.key).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
    };
    let rule = rule.replace("`keys.convex`", "the one for a bump");
    match fields.into_iter().find(is_at) {
        Some(field) => field.problem(&rule),
        None => {
            FieldProblem { key: key.into(), message: format!("The setting {key} must be {rule}.") }
        }
    }
}
