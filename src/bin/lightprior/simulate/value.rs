//! The values of the flags that describe simulated people.

use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, ensure};
use experiment::Study;
use fit::simulation::{Change, Expectation, Expected, Fact, Values, When};
use rehearsal::{Covariate, Trait};

/// `X` for everybody, or `PLACE=X`. A place is a part, a condition or a `COLUMN=LEVEL`, or several
/// of those with colons between.
#[derive(Clone)]
pub struct Value {
    place: Option<String>,
    number: f64,
}

/// `NAME:COLUMN=X`, or `NAME:COLUMN=X,SD`.
#[derive(Clone)]
pub struct Slope {
    of: Trait,
    change: Change,
}

/// Parses a number within `range`.
pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| format!("must be a number from {} to {}", range.start(), range.end()))
    }
}

impl Value {
    /// Parses a value whose number is within `range`.
    pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<Self, String> + Clone {
        let number = within(range);
        move |text| match text.rsplit_once('=') {
            Some((place, text)) => Ok(Self { place: Some(place.into()), number: number(text)? }),
            None => Ok(Self { place: None, number: number(text)? }),
        }
    }

    /// Puts `values` into what is expected. The most specific wins, and a part beats a condition.
    pub fn state(values: &[Self], study: &Study, expected: &mut Expected) -> anyhow::Result<()> {
        for Self { place, number } in values {
            match place {
                None => expected.usual = *number,
                Some(place) => expected.values.push((when(place, study)?, *number)),
            }
        }
        expected
            .values
            .sort_by_key(|(when, _)| when.iter().any(|(column, _)| column != "condition"));
        Ok(())
    }
}

/// A name that is both a condition's and a part's means the condition if more follows it.
fn when(place: &str, study: &Study) -> anyhow::Result<When> {
    let is_part = |name: &str| study.design().parts().iter().any(|part| part.name == name);
    let is_condition = |name: &str| study.conditions.iter().any(|condition| condition == name);
    let names = if is_part(place) || is_condition(place) {
        vec![place]
    } else {
        place.split(':').collect()
    };
    let column = |(at, &name): (usize, &&str)| match name.split_once('=') {
        _ if is_condition(name) && (at + 1 < names.len() || !is_part(name)) => {
            Ok(("condition".into(), name.into()))
        }
        _ if is_part(name) && !name.is_empty() => Ok(("part".into(), name.into())),
        Some((column, level)) => Ok((column.into(), level.into())),
        None => Err(anyhow::anyhow!("the study has no part or condition called {name:?}")),
    };
    names.iter().enumerate().map(column).collect()
}

impl FromStr for Slope {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        const FORM: &str = "write it as bias:block=1.5";
        let (name, rest) = typed.split_once(':').ok_or(FORM)?;
        let (column, numbers) = rest.split_once('=').ok_or(FORM)?;
        let of = Trait::ALL.into_iter().find(|which| which.name() == name);
        let of =
            of.ok_or_else(|| format!("a slope is of {}", Trait::ALL.map(Trait::name).join(", ")))?;
        let (by, spread) = numbers.split_once(',').unwrap_or((numbers, "0"));
        let [by, spread] = [by, spread].map(|number| number.parse::<f64>().map_err(|_| FORM));
        Ok(Self { of, change: Change { spread: spread?, ..Change::slope(column, 0.0, by?) } })
    }
}

impl Slope {
    /// A trait has its stated value where a covariate is least, where a count is 1, and where a
    /// factor is 0.
    pub fn state(&self, expectation: &mut Expectation) -> anyhow::Result<()> {
        let mut change = self.change.clone();
        let per = change.per.as_mut().context("a slope has a column")?;
        per.from = match expectation.facts.iter().find(|fact| fact.name == per.column) {
            Some(Fact { values: Values::Between([least, _]), .. }) => *least,
            _ => f64::from(Covariate::COUNTS.contains(&per.column.as_str())),
        };
        let (name, expected) = (self.of.name(), self.of.of_mut(expectation));
        let can_change =
            self.of == Trait::Bias || expected.usual > 0.0 || !expected.values.is_empty();
        ensure!(can_change, "a slope multiplies {name}, so give --{name} a value above 0");
        expected.changes.push(change);
        Ok(())
    }
}

/// Parses `age=4..11`.
pub fn covariate(typed: &str) -> Result<Fact, &'static str> {
    let parsed = || {
        let (name, range) = typed.split_once('=')?;
        let (least, most) = range.split_once("..")?;
        Some(Fact {
            name: name.into(),
            values: Values::Between([least.parse().ok()?, most.parse().ok()?]),
        })
    };
    parsed().ok_or("write it as age=4..11")
}

/// Parses `sex=f,m` or `handedness=left:1,right:9`.
pub fn group(typed: &str) -> Result<Fact, &'static str> {
    let level = |text: &str| {
        let (level, people) = text.split_once(':').unwrap_or((text, "1"));
        Some((level.to_owned(), people.parse().ok().filter(|&people| people > 0)?))
            .filter(|_| !level.is_empty())
    };
    let parsed = || {
        let (name, levels) = typed.split_once('=')?;
        Some(Fact {
            name: name.into(),
            values: Values::InTurn(levels.split(',').map(level).collect::<Option<_>>()?),
        })
    };
    parsed().ok_or("write it as sex=f,m or handedness=left:1,right:9")
}

/// Gives each level of a later grouping a whole round of the earlier ones, so that they cross.
pub fn crossed(groups: &[Fact]) -> Vec<Fact> {
    let (mut groups, mut round) = (groups.to_vec(), 1_u32);
    for Fact { values, .. } in &mut groups {
        if let Values::InTurn(levels) = values {
            levels.iter_mut().for_each(|(_, people)| *people = people.saturating_mul(round));
            round = levels.iter().fold(0, |sum, (_, people)| people.saturating_add(sum));
        }
    }
    groups
}
