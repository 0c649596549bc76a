//! The lab's form: what the user has typed over the first guess, and what that asks for.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cohort::{Choices, Flag, Formula, Planned};
use experiment::Study;
use fit::model::Outcome;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::goal::{Aim, Goal, USUAL_POWER};
use crate::guess::{Cell, Covariate, Guess};
use crate::rehearsal::{MOST_PEOPLE, Rehearsal, Term, sizes_up_to};
use crate::simulation::Simulation;
use crate::traits::Trait;

/// What has been typed or chosen, by the key of each field. Any other field has its default, so a
/// form outlasts changes to the design.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form(BTreeMap<String, String>);

/// A field that holds a number.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name in the form.
    pub key: String,
    /// Its name for a reader.
    pub label: String,
    /// What it holds until something is typed.
    pub default: Option<f64>,
    range: RangeInclusive<f64>,
}

/// The fields of one part in one condition.
#[derive(Clone, Debug, PartialEq)]
pub struct CellFields {
    /// The first guess at it.
    pub cell: Cell,
    /// Its bias, κ and lapse rate, and its weight if it has a scene.
    pub fields: Vec<Field>,
}

/// Every number that the form asks for about one study.
#[derive(Clone, Debug, PartialEq)]
pub struct Fields {
    /// A row for each part in each condition.
    pub cells: Vec<CellFields>,
    /// The three spreads, and the careless.
    pub people: [Field; 4],
    /// A covariate's least value, its greatest and its slope.
    pub covariate: [Field; 3],
    /// The smallest effect of interest in some outcomes.
    pub smallest: Vec<(&'static [Outcome], Field)>,
    /// The flags by which this study might exclude.
    pub flags: Vec<Flag>,
    /// The power wanted, in percent.
    pub power: Field,
    /// The people to recruit, if that is not the fewest with that power.
    pub recruit: Field,
    /// The largest study to try.
    pub largest: Field,
    /// The studies of each size.
    pub studies: Field,
}

/// What makes a [`Rehearsal`], which takes long enough to belong in a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    simulation: Simulation,
    analysis: Planned,
    sizes: Vec<u32>,
    studies: u32,
}

impl Request {
    /// Makes it.
    pub fn rehearsal(self) -> Result<Rehearsal, Error> {
        Rehearsal::new(self.simulation, self.analysis, &self.sizes, self.studies)
    }
}

impl Field {
    fn new(
        key: &str,
        label: &str,
        default: impl Into<Option<f64>>,
        range: RangeInclusive<f64>,
    ) -> Self {
        Self { key: key.into(), label: label.into(), default: default.into(), range }
    }
}

impl CellFields {
    /// What each of its fields is called, whatever the cell.
    pub const HEADS: [&str; 4] = ["Bias (° left)", "Strength (κ)", "Lapses (%)", "Weight"];

    fn of(cell: Cell) -> Self {
        let all = [
            ("bias", Some(cell.bias_deg), -180.0..=180.0),
            ("kappa", Some(cell.kappa), 0.0..=100.0),
            ("lapse", Some(100.0 * cell.lapse), 0.0..=100.0),
            ("weight", cell.weight, 0.01..=100.0),
        ];
        let field = |((name, default, range), head): ((&str, Option<f64>, _), &str)| {
            let key = format!("{name}/{}/{}", cell.condition, cell.part);
            Some(Field::new(&key, &format!("{head}: {}", cell.label()), default?, range))
        };
        Self { fields: all.into_iter().zip(Self::HEADS).filter_map(field).collect(), cell }
    }
}

impl Fields {
    /// With the first guess at `study` for their defaults.
    pub fn of(study: &Study) -> Self {
        let (guess, parts) = (Guess::for_study(study), study.design().parts());
        let mut smallest: Vec<(&[Outcome], _)> = vec![
            (
                &[Outcome::Bias, Outcome::Shift],
                Field::new("smallest", "Smallest effect of interest (°)", 5.0, 0.01..=180.0),
            ),
            (
                &[Outcome::Strength],
                Field::new(
                    "smallest-strength",
                    "The same for strength (0 to 1)",
                    None,
                    0.001..=1.0,
                ),
            ),
        ];
        if parts.iter().any(|part| part.stimulus.scene.is_some()) {
            smallest.push((
                &[Outcome::Weight],
                Field::new("smallest-weight", "The same for weight (a factor)", 1.25, 1.01..=100.0),
            ));
        }
        let flags = [
            parts.iter().any(|part| part.catch_trials > 0).then_some(Flag::FailedCatchTrials),
            study.check_keys.then_some(Flag::FailedKeyCheck),
            Some(Flag::NoDirection),
            Some(Flag::Unfinished),
        ];
        Self {
            people: [
                Field::new(
                    "spread",
                    "SD of the bias between people (°)",
                    guess.spread_deg,
                    0.0..=180.0,
                ),
                Field::new(
                    "part-spread",
                    "SD from part to part (°)",
                    guess.part_spread_deg,
                    0.0..=180.0,
                ),
                Field::new("log-spread", "SD of log κ and log weight", guess.log_spread, 0.0..=2.0),
                Field::new("careless", "Careless people (%)", 100.0 * guess.careless, 0.0..=90.0),
            ],
            cells: guess.cells.into_iter().map(CellFields::of).collect(),
            covariate: [
                Field::new("least", "From", 18.0, -1e6..=1e6),
                Field::new("most", "To", 70.0, -1e6..=1e6),
                Field::new("slope", "Change for each unit", None, -180.0..=1000.0),
            ],
            smallest,
            flags: flags.into_iter().flatten().collect(),
            power: Field::new("power", "Power wanted (%)", 100.0 * USUAL_POWER, 50.0..=99.0),
            recruit: Field::new("recruit", "People to recruit", None, 2.0..=MOST_PEOPLE.into()),
            largest: Field::new("largest", "Largest study to try", 80.0, 4.0..=MOST_PEOPLE.into()),
            studies: Field::new("studies", "Studies of each size", 1000.0, 20.0..=10_000.0),
        }
    }
}

impl Form {
    /// The key of the covariate's column. With nothing there, there is none.
    pub const COVARIATE: &str = "covariate";
    /// That of the name of the trait that it changes.
    pub const CHANGES: &str = "changes";
    /// That of the user's own models, with semicolons between.
    pub const MODELS: &str = "models";
    /// That of the [main hypothesis](Self::goal_key).
    pub const GOAL: &str = "goal";

    /// What has been typed under `key`, or nothing. A ticked flag has something under its name.
    pub fn typed(&self, key: &str) -> &str {
        self.0.get(key).map_or("", |text| text.trim())
    }

    /// Types over a field. Emptying it brings back its default.
    pub fn set(&mut self, key: &str, text: &str) {
        match text.trim() {
            "" => self.0.remove(key),
            text => self.0.insert(key.into(), text.into()),
        };
    }

    /// What a field shows.
    pub fn text(&self, field: &Field) -> String {
        let default = || field.default.map(|number| number.to_string());
        self.0.get(&field.key).cloned().or_else(default).unwrap_or_default()
    }

    /// A comma is refused, since "1,000" and "0,500" would need opposite readings.
    fn optional(&self, field: &Field) -> Result<Option<f64>, String> {
        let Some(text) = self.0.get(&field.key) else { return Ok(field.default) };
        let number =
            text.replace('−', "-").parse().ok().filter(|number| field.range.contains(number));
        let (least, most) = (field.range.start(), field.range.end());
        number
            .map(Some)
            .ok_or_else(|| format!("“{}” needs a number from {least} to {most}.", field.label))
    }

    fn number(&self, field: &Field) -> Result<f64, String> {
        self.optional(field)?.ok_or_else(|| format!("“{}” needs a number.", field.label))
    }

    /// What it asks of `study`, or what is wrong with it in a sentence.
    pub fn request(&self, study: &Study) -> Result<Request, String> {
        let fields = Fields::of(study);
        let simulation = Simulation::new(study, self.guess(&fields)?.expectation(), 1);
        Ok(Request {
            simulation: simulation
                .map_err(|error| format!("These people cannot be simulated: {error}."))?,
            analysis: self.analysis(&fields)?,
            sizes: sizes_up_to(self.number(&fields.largest)?.round() as u32),
            studies: self.number(&fields.studies)?.round() as u32,
        })
    }

    fn guess(&self, fields: &Fields) -> Result<Guess, String> {
        let cell = |CellFields { cell, fields }: &CellFields| {
            let numbers: Vec<f64> =
                fields.iter().map(|field| self.number(field)).collect::<Result<_, _>>()?;
            let (bias_deg, kappa, lapse) = (numbers[0], numbers[1], numbers[2] / 100.0);
            Ok(Cell { bias_deg, kappa, lapse, weight: numbers.get(3).copied(), ..cell.clone() })
        };
        let [spread, part_spread, log_spread, careless] =
            fields.people.each_ref().map(|one| self.number(one));
        Ok(Guess {
            cells: fields.cells.iter().map(cell).collect::<Result<_, String>>()?,
            spread_deg: spread?,
            part_spread_deg: if fields.has_parts() { part_spread? } else { 0.0 },
            log_spread: log_spread?,
            careless: careless? / 100.0,
            covariate: self.covariate(fields)?,
        })
    }

    /// Until a slope is typed, the covariate changes nothing.
    fn covariate(&self, fields: &Fields) -> Result<Option<Covariate>, String> {
        let name = self.typed(Self::COVARIATE);
        if name.is_empty() {
            return Ok(None);
        }
        let is_chosen = |which: &Trait| which.name() == self.typed(Self::CHANGES);
        let changes = Trait::ALL.into_iter().find(is_chosen).unwrap_or(Trait::Bias);
        let [least, most, slope] = &fields.covariate;
        let (range, slope) = ([self.number(least)?, self.number(most)?], self.optional(slope)?);
        Ok(Some(Covariate {
            name: name.into(),
            range,
            changes,
            slope: slope.unwrap_or(changes.no_change()),
        }))
    }

    fn analysis(&self, fields: &Fields) -> Result<Planned, String> {
        let mut choices = Choices::default();
        for (outcomes, field) in &fields.smallest {
            let Some(size) = self.optional(field)? else { continue };
            outcomes.iter().try_for_each(|&outcome| choices.set_smallest(outcome, size))?;
        }
        let formulas =
            self.typed(Self::MODELS).split(';').map(str::trim).filter(|text| !text.is_empty());
        let formula = |text: &str| {
            text.parse::<Formula>().map_err(|error| format!("“{text}” is not a model: {error}."))
        };
        Ok(Planned {
            models: formulas.map(formula).collect::<Result<_, _>>()?,
            smallest: choices.smallest,
            exclude_flagged: fields
                .flags
                .iter()
                .copied()
                .filter(|flag| !self.typed(flag.name()).is_empty())
                .collect(),
            ..Planned::default()
        })
    }

    /// What stands for a hypothesis in the form.
    pub fn goal_key(term: &Term, aim: Aim) -> String {
        format!("{aim:?} {}~{}", term.outcome().name(), term.name)
    }

    /// The hypothesis that was chosen, if the rehearsal still has it, or else the first.
    pub fn goal(&self, rehearsal: &Rehearsal) -> Result<Goal, String> {
        let power = self.number(&Fields::of(rehearsal.simulation.study()).power)? / 100.0;
        let mut all = rehearsal.hypotheses().into_iter();
        match all.find(|(term, aim)| Self::goal_key(term, *aim) == self.typed(Self::GOAL)) {
            Some((term, aim)) => Ok(Goal { term: term.clone(), aim, power }),
            None => rehearsal.goal(None, Aim::Effect, power).map_err(|error| error.to_string()),
        }
    }

    /// The people to recruit, if a number is typed. It must be among the sizes that are tried.
    pub fn recruit(&self, rehearsal: &Rehearsal) -> Result<Option<u32>, String> {
        let range = rehearsal.sizes[0].into()..=rehearsal.largest().into();
        let field = Field { range, ..Fields::of(rehearsal.simulation.study()).recruit };
        let people = self
            .optional(&field)
            .map_err(|problem| problem + " For another, change the largest study to try.")?;
        Ok(people.map(|people| people.round() as u32))
    }
}

impl Fields {
    /// Whether there are parts for a person to differ between.
    pub fn has_parts(&self) -> bool {
        self.cells.iter().any(|own| own.cell.part != self.cells[0].cell.part)
    }
}
