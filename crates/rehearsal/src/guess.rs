//! An expectation as a form to fill in, with a first guess for any design.

use experiment::{Part, Study};
use fit::simulation::{Change, Expectation, Fact, Values, When};
use import::cell::number;
use serde::{Deserialize, Serialize};

use crate::traits::Trait;

/// Near the mean of the published studies.
const USUAL_BIAS_DEG: f64 = 18.0;
/// The effects that are guessed at: within people, between them, and towards a trained side.
const WITHIN_DEG: f64 = 5.0;
const BETWEEN_DEG: f64 = 12.0;
const TRAINED_DEG: f64 = 10.0;
/// A scene is guessed to outweigh the prior, but less so in the last part or condition.
const WEIGHTS: [f64; 2] = [0.6, 0.75];

/// What a researcher expects of their study.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    /// Each part in each condition that has it.
    pub cells: Vec<Cell>,
    /// The standard deviation of the bias between people.
    pub spread_deg: f64,
    /// That of one person's bias from part to part.
    pub part_spread_deg: f64,
    /// That of the natural logs of κ and of the weight, between people.
    pub log_spread: f64,
    /// The share of people who answer at random throughout.
    pub careless: f64,
    /// A number that people differ in, and its slope.
    pub covariate: Option<Covariate>,
}

/// What is expected of a typical person in one part and condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The condition, or nothing.
    pub condition: String,
    /// The part, or nothing.
    pub part: String,
    /// Degrees left of straight above.
    pub bias_deg: f64,
    /// The prior's concentration.
    pub kappa: f64,
    /// The share of trials answered at random.
    pub lapse: f64,
    /// The prior's weight, if the part has a scene.
    pub weight: Option<f64>,
}

/// A number such as an age. The cells' values are those at its least.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covariate {
    /// Its column. If it is one of [`Self::COUNTS`], the study gives its values.
    pub name: String,
    /// People are spread evenly between these.
    pub range: [f64; 2],
    /// What it changes.
    pub changes: Trait,
    /// The degrees, or the factor, for each unit of it.
    pub slope: f64,
}

impl Guess {
    /// People like those of an online study, with a modest effect of whatever the design varies.
    pub fn for_study(study: &Study) -> Self {
        let mut conditions = study.conditions.clone();
        conditions.resize(conditions.len().max(1), String::new());
        Self {
            cells: conditions.iter().flat_map(|condition| cells_of(study, condition)).collect(),
            spread_deg: 15.0,
            part_spread_deg: if study.parts.len() > 1 { 4.0 } else { 0.0 },
            log_spread: 0.35,
            careless: 0.05,
            covariate: None,
        }
    }

    /// What the simulation takes.
    pub fn expectation(&self) -> Expectation {
        let mut all = Expectation { careless: self.careless, ..Expectation::default() };
        self.fill(Trait::Bias, |cell| Some(cell.bias_deg), &mut all);
        self.fill(Trait::Kappa, |cell| Some(cell.kappa), &mut all);
        self.fill(Trait::Lapse, |cell| Some(cell.lapse), &mut all);
        self.fill(Trait::Weight, |cell| cell.weight, &mut all);
        (all.bias_deg.spread, all.bias_deg.part_spread) = (self.spread_deg, self.part_spread_deg);
        (all.kappa.spread, all.weight.spread) = (self.log_spread, self.log_spread);
        if let Some(Covariate { name, range, changes, slope }) = &self.covariate {
            let counts_from_one = Covariate::COUNTS.contains(&name.as_str());
            all.facts.extend(
                (!counts_from_one)
                    .then(|| Fact { name: name.clone(), values: Values::Between(*range) }),
            );
            let from = if counts_from_one { 1.0 } else { range[0] };
            changes.of_mut(&mut all).changes.push(Change::slope(name, from, *slope));
        }
        all
    }

    /// States a trait by the fewest columns that tell its values apart.
    fn fill(&self, which: Trait, value: fn(&Cell) -> Option<f64>, all: &mut Expectation) {
        let cells = Vec::from_iter(self.cells.iter().filter_map(|cell| Some((cell, value(cell)?))));
        let Some(&(_, usual)) = cells.first() else { return };
        let by = |columns: &[&str]| {
            let mut values = Vec::<(When, f64)>::new();
            for &(cell, value) in &cells {
                let when = cell.levels(columns);
                match values.iter().find(|(known, _)| *known == when) {
                    Some(&(_, known)) if known != value => return None,
                    Some(_) => {}
                    None => values.push((when, value)),
                }
            }
            values.retain(|&(_, value)| value != usual);
            Some(values)
        };
        let choices: [&[&str]; 3] = [&["part"], &["condition"], &["condition", "part"]];
        let expected = which.of_mut(all);
        (expected.usual, expected.values) =
            (usual, choices.into_iter().find_map(by).unwrap_or_default());
    }
}

impl Covariate {
    /// The columns that every study counts from 1.
    pub const COUNTS: [&str; 3] = ["block", "session", "part_order"];
}

impl Cell {
    fn levels(&self, columns: &[&str]) -> When {
        let all = [("condition", &self.condition), ("part", &self.part)].into_iter();
        let own = all.filter(|(column, level)| columns.contains(column) && !level.is_empty());
        own.map(|(column, level)| (column.into(), level.clone())).collect()
    }

    /// "post, in leftward", or "Everybody".
    pub fn label(&self) -> String {
        match (self.part.as_str(), self.condition.as_str()) {
            ("", "") => "Everybody".into(),
            (only, "") | ("", only) => only.into(),
            (part, condition) => format!("{part}, in {condition}"),
        }
    }
}

/// Training moves the bias towards its side from then on. Otherwise the last part, or the greatest
/// amount, and the last condition lie further left. Fainter shading acts like a weaker prior.
fn cells_of(study: &Study, condition: &str) -> Vec<Cell> {
    let all = study.design().parts();
    let is_done = |part: &&Part| (1..=study.sessions).any(|session| part.is_in(session, condition));
    let is_training = all.iter().any(|part| trained_side(part).is_some());
    let is_last_condition =
        study.conditions.len() > 1 && study.conditions.last().is_some_and(|last| last == condition);
    let mut trained_deg = 0.0;
    let cell = |part: &Part| {
        trained_deg = trained_side(part).map_or(trained_deg, |side| side * TRAINED_DEG);
        let is_last_part = all.len() > 1 && all.last() == Some(part);
        let share = amount(part, all).unwrap_or(is_last_part.into());
        let guessed_deg = (share * WITHIN_DEG).round() + f64::from(is_last_condition) * BETWEEN_DEG;
        Cell {
            condition: condition.into(),
            part: part.name.clone(),
            bias_deg: USUAL_BIAS_DEG + if is_training { trained_deg } else { guessed_deg },
            kappa: (80.0 * part.stimulus.contrast.min(1.0).sqrt()).round() / 100.0,
            lapse: 0.03,
            weight: part
                .stimulus
                .scene
                .as_ref()
                .map(|_| WEIGHTS[usize::from(is_last_part || is_last_condition)]),
        }
    };
    all.iter().filter(is_done).map(cell).collect()
}

/// How far a part lies from the first in a factor that has a slope, as a share of the furthest.
/// Tilts of 0°, 45° and −45° give 0, 1 and −1.
fn amount(part: &Part, all: &[Part]) -> Option<f64> {
    part.factors.iter().find_map(|(name, _)| {
        let value = |part: &Part| {
            part.factors.iter().find(|(own, _)| own == name).and_then(|(_, level)| number(level))
        };
        let first = value(all.first()?)?;
        let gaps: Vec<f64> =
            all.iter().map(|own| Some(value(own)? - first)).collect::<Option<_>>()?;
        let furthest = gaps.iter().fold(0.0, |most, gap| gap.abs().max(most));
        (all.len() > 2 && furthest > 0.0).then_some((value(part)? - first) / furthest)
    })
}

/// 1 if a part's feedback pulls to the left, −1 if to the right, and 0 if it pulls neither way.
fn trained_side(part: &Part) -> Option<f64> {
    let feedback = part.feedback.as_ref()?;
    let pull =
        feedback.bias_deg.map_or(feedback.shift_deg.unwrap_or(0.0), |bias| bias - USUAL_BIAS_DEG);
    Some(if pull == 0.0 { 0.0 } else { pull.signum() })
}
