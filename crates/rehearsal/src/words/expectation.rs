//! What was assumed of the simulated people.

use cohort::words::series;
use experiment::trial_file::Column;
use fit::simulation::{Change, Expectation, Expected, Fact, Values, When};

use super::percent;
use crate::simulation::Simulation;
use crate::traits::Trait;

/// A sentence for each thing that is expected. Traits that nobody has touched are left out, but for
/// the three that every power rests on.
pub fn expectation(simulation: &Simulation) -> Vec<String> {
    let (all, untouched) = (simulation.expectation(), Expectation::default());
    let parts = simulation.study().design().parts();
    let is_told = |which: &Trait| match which {
        Trait::Bias | Trait::Kappa | Trait::Lapse => true,
        Trait::Weight => parts.iter().any(|part| part.stimulus.scene.is_some()),
        _ => which.of(all) != which.of(&untouched),
    };
    let traits = Trait::ALL.into_iter().filter(is_told).map(|which| of_trait(which, which.of(all)));
    traits.chain(all.facts.iter().map(fact)).chain([unusual(all)]).collect()
}

/// "The bias is 18°, but 23° in part “brief”; its SD is 15° between people."
fn of_trait(which: Trait, expected: &Expected) -> String {
    let others = expected
        .values
        .iter()
        .map(|(when, value)| format!("{}{}", amount(which, *value), place(when)));
    let but = series(others, "and").map(|others| format!(", but {others}")).unwrap_or_default();
    let mut clauses =
        vec![format!("The {} is {}{but}", which.noun(), amount(which, expected.usual))];
    clauses.extend(expected.changes.iter().map(|one| change(which, one)));
    let spreads =
        [(expected.spread, "between people"), (expected.part_spread, "from part to part")];
    let spreads = spreads.into_iter().filter(|&(size, _)| size > 0.0);
    let spreads =
        series(spreads.map(|(size, over)| format!("{} {over}", spread(which, size))), "and");
    clauses.push(match (spreads, which) {
        (None, _) => "people do not differ in it".into(),
        (Some(spreads), Trait::Bias) => format!("its SD is {spreads}"),
        (Some(spreads), Trait::Lapse | Trait::Concavity) => {
            format!("the SD of its log odds is {spreads}")
        }
        (Some(spreads), _) => format!("the SD of its natural log is {spreads}"),
    });
    clauses.join("; ") + "."
}

fn amount(which: Trait, value: f64) -> String {
    match which {
        Trait::Bias if value < 0.0 => format!("{}° right", -value),
        Trait::Bias => format!("{value}° left"),
        Trait::Sigma => format!("{value} dB"),
        Trait::Rt => format!("{value} ms"),
        Trait::Lapse => format!("{}%", (1e4 * value).round() / 100.0),
        _ => value.to_string(),
    }
}

fn spread(which: Trait, size: f64) -> String {
    if which == Trait::Bias { format!("{size}°") } else { size.to_string() }
}

/// " in condition “a” with part “b”", or nothing.
fn place(when: &When) -> String {
    let levels = when.iter().map(|(column, level)| format!("{column} “{level}”"));
    series(levels, "with").map(|levels| format!(" in {levels}")).unwrap_or_default()
}

fn change(which: Trait, Change { when, by, per, spread: differing }: &Change) -> String {
    let step = match which {
        Trait::Bias => format!("it moves {}", amount(which, *by)),
        Trait::Lapse | Trait::Concavity => format!("its odds are multiplied by {by}"),
        _ => format!("it is multiplied by {by}"),
    };
    let differing = (*differing > 0.0).then(|| format!(" (SD {})", spread(which, *differing)));
    let per = per.as_ref().map(|per| {
        let words = Column::named(&per.column).map_or(&*per.column, |ours| ours.words);
        format!(" for each unit of {words} past {}", per.from)
    });
    [Some(step), differing, per, Some(place(when))].into_iter().flatten().collect()
}

fn fact(Fact { name, values }: &Fact) -> String {
    match values {
        Values::Between([least, most]) => {
            format!("People’s {name} is spread evenly from {least} to {most}.")
        }
        Values::ByLot(levels) | Values::InTurn(levels) => {
            let all: f64 = levels.iter().map(|&(_, people)| f64::from(people)).sum();
            let shares = levels.iter().map(|(level, people)| {
                format!("“{level}” ({})", percent(f64::from(*people) / all))
            });
            format!("People’s {name} is {}.", series(shares, "or").unwrap_or_default())
        }
    }
}

fn unusual(all: &Expectation) -> String {
    let sorts = [
        (all.careless, "answer at random throughout"),
        (all.opposite, "expect light from the opposite side"),
        (all.swapped_keys, "swap the keys"),
        (all.drop_out, "stop before the end"),
    ];
    let present = sorts.into_iter().filter(|&(share, _)| share > 0.0);
    let clauses = present.map(|(share, what)| format!("{} {what}", amount(Trait::Lapse, share)));
    series(clauses, "and")
        .map_or("Nobody is careless.".into(), |clauses| format!("Of the people, {clauses}."))
}
