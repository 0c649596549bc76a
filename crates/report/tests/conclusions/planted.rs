//! A simulated study, and what its report says.

use cohort::{Choices, Cohort, resolve};
use experiment::{Study, trial_file};
use fit::simulation::{Expectation, Fact, Values};
use import::{Source, TextTable};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use report::Account;

/// A bias of 16° ± 12°, log A of 1 ± 0.35, and c of 0.2.
pub fn adults() -> Expectation {
    let mut expected = Expectation::default();
    (expected.bias_deg.usual, expected.bias_deg.spread) = (16.0, 12.0);
    (expected.kappa.usual, expected.kappa.spread) = (0.885, 0.35);
    expected.concavity.usual = 0.468;
    expected
}

pub fn children() -> Expectation {
    let age = Fact { name: "age".into(), values: Values::Between([4.0, 11.0]) };
    Expectation { facts: vec![age], ..adults() }
}

/// Adults with a fact whose levels each go to so many people in turn.
pub fn in_groups(name: &str, levels: &[(&str, u32)]) -> Expectation {
    let levels = levels.iter().map(|&(level, people)| (level.into(), people)).collect();
    Expectation {
        facts: vec![Fact { name: name.into(), values: Values::InTurn(levels) }],
        ..adults()
    }
}

/// One session of 144 trials a part, with these settings too.
pub fn study(settings: &str) -> Study {
    Study::from_json(&format!(r#"{{"sessions": 1, "blocks": 4 {settings}}}"#)).unwrap()
}

pub fn preset(name: &str) -> Study {
    let path = format!("{}/../../www/presets/{name}.json", env!("CARGO_MANIFEST_DIR"));
    Study::from_json(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// A study's trial files and its study file, with its table of people.
pub struct Planted {
    sources: Vec<Source>,
    people: String,
    pub choices: Choices,
}

impl Planted {
    pub fn new(study: &Study, expected: &Expectation, people: u32) -> Self {
        expected.check(study).unwrap();
        let names = expected.facts.iter().map(|fact| format!(",{}", fact.name));
        let mut table = format!("participant{}\n", String::from_iter(names));
        let mut sources = vec![Source::read("study.json", Ok(study.to_json().as_bytes()), &[])];
        for index in 0..people {
            let (person, name) = (expected.person(7, index), format!("p{:02}", index + 1));
            let mut conditions = study.conditions.iter().cycle();
            let condition = conditions.nth(index as usize).map_or("", String::as_str);
            let run =
                person.run(study, &name, condition, &mut ChaCha8Rng::seed_from_u64(index.into()));
            let file = trial_file::write(&run);
            sources.push(Source::read(&format!("{name}.csv"), Ok(file.as_bytes()), &[]));
            let values = person.facts.iter().map(|(_, value)| format!(",{value}"));
            table += &format!("{name}{}\n", String::from_iter(values));
        }
        Self {
            sources,
            people: table,
            choices: Choices { checks: Some(false), ..Choices::default() },
        }
    }

    /// Joins the table of people.
    pub fn with_people(mut self) -> Self {
        let tables = TextTable::read_all("people.csv", self.people.as_bytes()).unwrap();
        self.choices.people.extend(tables.into_iter().map(Into::into));
        self
    }

    /// The report with these models or, if there are none, with those of the design.
    pub fn report(&self, models: &[&str]) -> Told {
        let asked = Vec::from_iter(models.iter().map(|model| model.parse().unwrap()));
        let choices =
            Choices { models: Some(asked).filter(|_| !models.is_empty()), ..self.choices.clone() };
        let plan = resolve(&Vec::from_iter(&self.sources), &choices);
        assert_eq!(plan.questions, []);
        let cohort = plan.analyse();
        let account = Account::of(&cohort);
        let (headline, results) = (account.headline().to_owned(), account.paragraphs().join("\n"));
        println!("HEADLINE {headline}\nRESULTS {results}\n");
        assert!(!results.contains("observers") && !results.contains('_'), "{results}");
        Told { cohort, headline, results }
    }
}

pub struct Told {
    pub cohort: Cohort,
    pub headline: String,
    pub results: String,
}

impl Told {
    /// The first model.
    pub fn formula(&self) -> String {
        self.cohort.models()[0].formula.to_string()
    }

    pub fn methods(&self) -> String {
        let paragraphs = report::methods(&self.cohort.shared());
        Vec::from_iter(paragraphs.into_iter().map(|paragraph| paragraph.text)).join("\n")
    }
}

/// Asserts that `text` has all these phrases.
#[track_caller]
pub fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in: {text}");
    }
}

/// The number that follows `words` in `text`.
#[track_caller]
pub fn number_after(text: &str, words: &str) -> f64 {
    says(text, &[words]);
    let rest = text.split_once(words).unwrap().1.trim_start().replace('−', "-");
    let end = rest.find(|letter: char| !"+-.0123456789".contains(letter)).unwrap();
    rest[..end].trim_end_matches('.').parse().unwrap()
}

/// Asserts that the number after `words` is within `margin` of the `truth`.
#[track_caller]
pub fn gives(text: &str, words: &str, truth: f64, margin: f64) {
    let number = number_after(text, words);
    assert!((number - truth).abs() <= margin, "{number} after {words:?} should be {truth}: {text}");
}
