//! The flags of `rehearse`.

use std::path::PathBuf;

use cohort::{Flag, Formula, Planned};
use rehearsal::{Aim, Goal, Rehearsal, USUAL_POWER};

use crate::fit::flag_parser;
use crate::simulate::{People, within};
use crate::smallest::Smallest;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The numbers of people to try, each from 2 to 2000
    #[arg(
        long,
        value_name = "N,N,...",
        value_delimiter = ',',
        default_value = "8,12,16,24,32,40,56,80"
    )]
    observers: Vec<u32>,
    /// How many studies of each size
    #[arg(long, value_name = "N", default_value_t = 1000)]
    studies: u32,
    /// Rehearse a model, such as 'bias ~ part + age', in place of the design's; may be repeated
    #[arg(long, value_name = "FORMULA")]
    model: Vec<Formula>,
    /// The smallest effect of interest, for equivalence tests, as in bias=5; may be repeated
    #[arg(long, value_name = "OUTCOME=X")]
    smallest: Vec<Smallest>,
    /// Leave out everybody with one of these flags
    #[arg(long, value_name = "FLAGS", value_delimiter = ',', value_parser = flag_parser(), hide_possible_values = true)]
    exclude_flagged: Vec<Flag>,
    /// The term of the main hypothesis, as in part:condition or strength~part [default: the first]
    #[arg(long, value_name = "TERM")]
    term: Option<String>,
    /// Aim to rule out the smallest effect in that term, and not to find one
    #[arg(long, requires = "smallest")]
    equivalence: bool,
    /// The power wanted
    #[arg(long, value_name = "X", default_value_t = USUAL_POWER, value_parser = within(0.5..=0.99))]
    power: f64,
    /// The number of people for --rivals and --out [default: the fewest with that power]
    #[arg(long, value_name = "N")]
    pub recruit: Option<u32>,
    /// Say how often order, lapses, reversed people or drop-outs would pass for the effect
    #[arg(long)]
    pub rivals: bool,
    /// Give the people and hours for half the trials, twice as many, and adaptive ones
    #[arg(long)]
    pub lengths: bool,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Write a preregistration into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    people: People,
}

impl Args {
    pub fn rehearsal(&self) -> anyhow::Result<Rehearsal> {
        let analysis = Planned {
            models: self.model.clone(),
            smallest: self
                .smallest
                .iter()
                .map(|one| (one.outcome.name().into(), one.size))
                .collect(),
            exclude_flagged: self.exclude_flagged.iter().copied().collect(),
            ..Planned::default()
        };
        let sizes = Vec::from_iter(self.observers.iter().copied().chain(self.recruit));
        Ok(Rehearsal::new(self.people.simulation()?, analysis, &sizes, self.studies)?)
    }

    pub fn goal(&self, rehearsal: &Rehearsal) -> anyhow::Result<Goal> {
        let aim = if self.equivalence { Aim::Equivalence } else { Aim::Effect };
        Ok(rehearsal.goal(self.term.as_deref(), aim, self.power)?)
    }
}
