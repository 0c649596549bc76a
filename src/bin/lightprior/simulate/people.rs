//! The flags that say which study is simulated, and what its people are like.

use std::path::PathBuf;

use experiment::{Adaptive, Study, StudyFile};
use fit::simulation::{Expectation, Fact};
use rehearsal::{Simulation, Trait};

use super::value::{Slope, Value, covariate, crossed, group, within};
use crate::streams::read_study;

#[derive(clap::Args)]
pub struct People {
    /// Follow the design in this study file [default: the paper's]
    #[arg(long, value_name = "FILE", conflicts_with = "adaptive")]
    study: Option<PathBuf>,
    /// Run one adaptive session of 8 to 7200 trials, in place of the paper's 1152
    #[arg(long, value_name = "TRIALS")]
    adaptive: Option<u32>,
    /// Put everybody in this condition
    #[arg(long, value_name = "LABEL")]
    condition: Option<String>,
    /// The same flags and seed give the same people and answers
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(
        flatten,
        next_help_heading = "A typical person (repeat a flag as PLACE=X to vary it)"
    )]
    typical: Typical,
    #[command(flatten, next_help_heading = "How people differ")]
    differences: Differences,
}

#[derive(clap::Args)]
struct Typical {
    /// Where the prior points, in degrees left of straight above [default: 18]
    #[arg(long, value_name = "X", value_parser = Value::within(-360.0..=360.0))]
    bias: Vec<Value>,
    /// The von Mises prior's concentration, which sets its strength; 0 is flat [default: 0.8]
    #[arg(long, value_name = "X", value_parser = Value::within(0.0..=100.0))]
    kappa: Vec<Value>,
    /// The noise, in decibels [default: 2]
    #[arg(long, value_name = "X", value_parser = Value::within(0.01..=100.0))]
    sigma: Vec<Value>,
    /// The prior's weight against a scene [default: 1]
    #[arg(long, value_name = "X", value_parser = Value::within(0.001..=1000.0))]
    weight: Vec<Value>,
    /// The share of trials answered at random [default: 0]
    #[arg(long, value_name = "X", value_parser = Value::within(0.0..=1.0))]
    lapse: Vec<Value>,
    /// The prior probability of a concave shape [default: 0.5]
    #[arg(long, value_name = "X", value_parser = Value::within(0.001..=0.999))]
    concavity: Vec<Value>,
    /// The median response time, in milliseconds [default: 600]
    #[arg(long, value_name = "X", value_parser = Value::within(1.0..=60_000.0))]
    rt: Vec<Value>,
    /// A change in one of those for each unit of a column: degrees, as in bias:block=1.5, or else a
    /// factor, as in kappa:age=1.1. After a comma, its SD between people
    #[arg(long, value_name = "NAME:COLUMN=X")]
    slope: Vec<Slope>,
}

#[derive(clap::Args)]
struct Differences {
    /// The SD of the bias between people, in degrees
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=360.0))]
    spread: f64,
    /// The SD of a person's bias from part to part, in degrees
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=360.0))]
    part_spread: f64,
    /// The SD of log kappa between people
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=2.0))]
    kappa_spread: f64,
    /// The SD of the log of the weight between people
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=2.0))]
    weight_spread: f64,
    /// The share of people who answer at random throughout
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    careless: f64,
    /// The share who expect light from the opposite side, and pass every check
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    opposite: f64,
    /// The share who swap the keys
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    swapped_keys: f64,
    /// The share who stop before the end
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    drop_out: f64,
    /// Give people a number that is spread evenly, as in age=4..11; may be repeated
    #[arg(long, value_name = "NAME=A..B", value_parser = covariate)]
    covariate: Vec<Fact>,
    /// Put people in groups by turns, as in sex=f,m or handedness=left:1,right:9; may be repeated
    #[arg(long, value_name = "NAME=LEVELS", value_parser = group)]
    group: Vec<Fact>,
}

impl People {
    pub fn simulation(&self) -> anyhow::Result<Simulation> {
        let study = self.study()?;
        let mut expectation = self.differences.expectation();
        self.typical.state(&study, &mut expectation)?;
        Ok(Simulation::new(&study, expectation, self.seed)?.in_condition(self.condition.clone()))
    }

    fn study(&self) -> anyhow::Result<Study> {
        let mut file = match &self.study {
            Some(path) => StudyFile::clone(&*read_study(path)?),
            None => StudyFile { id: "simulated".into(), ..StudyFile::default() },
        };
        if let Some(trials) = self.adaptive {
            (file.sessions, file.adaptive) = (1, Some(Adaptive { trials, target_deg: None }));
        }
        if let Some(condition) = self.condition.as_ref().filter(|c| !file.conditions.contains(c)) {
            file.conditions = vec![condition.clone()];
        }
        Ok(Study::new(file)?)
    }
}

impl Typical {
    fn state(&self, study: &Study, expectation: &mut Expectation) -> anyhow::Result<()> {
        let given = [
            (Trait::Bias, &self.bias),
            (Trait::Kappa, &self.kappa),
            (Trait::Sigma, &self.sigma),
            (Trait::Weight, &self.weight),
            (Trait::Lapse, &self.lapse),
            (Trait::Concavity, &self.concavity),
            (Trait::Rt, &self.rt),
        ];
        for (which, values) in given {
            Value::state(values, study, which.of_mut(expectation))?;
        }
        self.slope.iter().try_for_each(|slope| slope.state(expectation))
    }
}

impl Differences {
    fn expectation(&self) -> Expectation {
        let &Self { careless, opposite, swapped_keys, drop_out, .. } = self;
        let facts = [self.covariate.clone(), crossed(&self.group)].concat();
        let mut all = Expectation {
            careless,
            opposite,
            swapped_keys,
            drop_out,
            facts,
            ..Expectation::default()
        };
        (all.bias_deg.spread, all.bias_deg.part_spread) = (self.spread, self.part_spread);
        (all.kappa.spread, all.weight.spread) = (self.kappa_spread, self.weight_spread);
        all
    }
}
