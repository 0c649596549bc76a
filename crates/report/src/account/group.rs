//! The result where no model compares the bias: that of each condition and part, or of one person.

use cohort::models::Reliability;
use cohort::{Cell, Cohort, PersonEstimate};
use experiment::Angle;
use fit::model::Outcome;
use fit::numbers::{self, direction_in_words, extent_deg, hundredths, with_interval};
use fit::{Group, Kind, Population, Verdict};

use super::{Section, people, scene, sheets};
use crate::amounts::noun;
use crate::figures::Illustration;
use crate::naming::{agreeing, and, participants, sentence};

/// With more cells than this, a headline only says that each has its own result.
const IN_HEADLINE: usize = 4;

pub fn section(cohort: &Cohort) -> Section {
    let cells = cohort.cells();
    let title = if cells.len() > 1 { "Bias in each condition and part" } else { "Bias" };
    let figures = Illustration::of_cells(cohort, &cells);
    let frame = Section { title: title.into(), figures, ..Section::default() };
    if cohort.fitted_models().any(|model| model.outcome() == Outcome::Bias) {
        let headline = "The bias of each participant, before any model.".into();
        return Section { headline, ..frame };
    }
    let sheets = Vec::from_iter(sheets::of_cells(&cells).filter(|_| cells.len() > 1));
    // Beside a model, several means are only its background.
    if cells.len() > 1 && cohort.fitted_models().next().is_some() {
        let headline = "The bias of each group, before any model.".into();
        return Section { headline, sheets, ..frame };
    }
    let told = Vec::from_iter(cells.iter().map(|cell| Told::of(cohort, cell, cells.len() > 1)));
    let headline = match told.len() {
        0 => "No participant is included.".into(),
        1..=IN_HEADLINE => Vec::from_iter(told.iter().map(|own| &*own.headline)).join(" "),
        cells => format!("Each of the {cells} conditions and parts has a result of its own."),
    };
    let mut sentences = Vec::from_iter(told.into_iter().flat_map(|own| own.sentences));
    sentences.extend(sentences.is_empty().then(|| headline.clone()));
    let is_weight_modelled = cohort.fitted_models().any(|model| model.outcome() == Outcome::Weight);
    let cautions = if is_weight_modelled { Vec::new() } else { scene::cautions(cohort) };
    Section { headline, sentences, cautions, sheets, ..frame }
}

/// One cell's result.
struct Told {
    headline: String,
    sentences: Vec<String>,
}

impl Told {
    fn of(cohort: &Cohort, cell: &Cell, is_one_of_several: bool) -> Self {
        let place = match cell.label() {
            _ if !is_one_of_several => String::new(),
            label if label.is_empty() => "without a condition or part".into(),
            label => format!("in “{label}”"),
        };
        let estimated =
            Vec::from_iter(cell.people.iter().filter(|one| one.estimate().verdict.has_estimate()));
        let mut told = match (&cell.people[..], &cell.group) {
            ([only], _) => Self::of_one(only, &place),
            (_, Some(group)) if estimated.len() == 1 => {
                let mut told = Self::of_one(estimated[0], &place);
                told.sentences.extend(told.sentences.is_empty().then(|| told.headline.clone()));
                told.sentences.extend(unfitted(group));
                told
            }
            (_, Some(group)) => Self::of_group(cohort, cell, group, &place),
            (_, None) => Self::saying(sentence(&place, &without_estimates(cell))),
        };
        told.sentences.extend(told.sentences.is_empty().then(|| told.headline.clone()));
        told
    }

    fn saying(headline: String) -> Self {
        Self { headline, sentences: Vec::new() }
    }

    fn of_one(person: &PersonEstimate, place: &str) -> Self {
        let (name, estimate) = (person.name, person.estimate());
        let (bias_deg, interval_deg) = (estimate.headline.bias_deg, estimate.headline.interval_deg);
        let clause = match estimate.verdict {
            Verdict::ClearDirection => {
                format!(
                    "the prior of {name} points {}",
                    direction_in_words(Angle::from_bias(bias_deg))
                )
            }
            Verdict::NoClearDirection => format!("the answers of {name} show no clear direction"),
            Verdict::TooFewAnswers => {
                format!("there are too few answers from {name} for an estimate")
            }
            Verdict::OneKey => {
                format!("there is no estimate, since {name} gave one answer throughout")
            }
        };
        let mut told = Self::saying(sentence(place, &clause));
        if estimate.verdict == Verdict::ClearDirection {
            let numbers = format!(
                "The bias is {}, the strength {:.3} and the concavity preference {:.3}.",
                with_interval(bias_deg, interval_deg),
                estimate.mean_vector_length,
                estimate.concavity
            );
            told.sentences = vec![told.headline.clone(), numbers];
        }
        if let Some(weight) = person.observer.estimate().and_then(scene::weight) {
            let weighed = format!("Against the scene, the weight of the prior is {weight}.");
            told.sentences.extend(told.sentences.is_empty().then(|| told.headline.clone()));
            told.headline += &format!(" {weighed}");
            told.sentences.push(weighed);
        }
        told
    }

    fn of_group(cohort: &Cohort, cell: &Cell, group: &Group, place: &str) -> Self {
        let all = participants(group.people as usize);
        let unusual = group.population.as_ref().map(|population| Unusual::among(cell, population));
        let counted = group.people as usize - unusual.as_ref().map_or(0, Unusual::count);
        let (bias_deg, interval_deg) = (group.headline.bias_deg, group.headline.interval_deg);
        let cluster = group.population.as_ref().and_then(Population::warning);
        let mut told = Self::saying(match interval_deg {
            None => sentence(
                place,
                &format!(
                    "the {all} show no common direction, or are too few to, so no mean is given"
                ),
            ),
            Some(_) if cluster.is_some() => sentence(
                place,
                &format!("the priors of the {all} form two clusters, so one mean misleads"),
            ),
            Some(_) => sentence(
                place,
                &format!(
                    "{} on average expect light from {} (95% interval {})",
                    if counted < group.people as usize {
                        format!("{counted} of {all}")
                    } else {
                        all.clone()
                    },
                    direction_in_words(Angle::from_bias(bias_deg)),
                    numbers::interval(interval_deg)
                ),
            ),
        });
        match interval_deg {
            Some(_) => told.sentences.extend(mean(group, counted, place)),
            None => told.sentences.push(told.headline.clone()),
        }
        told.sentences.extend(cluster);
        if let Some(unusual) = unusual {
            let opposite = unusual.opposite(cohort).into_iter().filter(|_| interval_deg.is_some());
            let opposite = Vec::from_iter(opposite);
            told.headline.extend(opposite.iter().map(|text| format!(" {text}")));
            told.sentences.extend(opposite);
            told.sentences.extend(unusual.others(cohort, interval_deg.is_some()));
        }
        // A model's own means allow for lapses and for precision, and would differ from these.
        told.sentences
            .extend(cohort.fitted_models().next().is_none().then(|| other_outcomes(group)));
        told.sentences.extend(unfitted(group));
        told
    }
}

fn without_estimates(cell: &Cell) -> String {
    let error = cell.observers.iter().find_map(|one| one.assessment.fit.as_ref().err());
    match (error, &cell.observers[..]) {
        (Some(error), [_]) => format!("there is no fit: {}", error.trim_end_matches('.')),
        _ => "no included participant has an estimate".into(),
    }
}

/// The mean bias of so many people, and its test.
fn mean(group: &Group, people: usize, place: &str) -> Vec<String> {
    let mean = format!(
        "the mean bias of {} is {}",
        participants(people),
        with_interval(group.headline.bias_deg, group.headline.interval_deg)
    );
    let (spread, test) = match &group.population {
        Some(population) => (
            format!(
                "a standard deviation between people of {}",
                extent_deg(population.spread_deg.unwrap_or_default())
            ),
            population.test.as_ref().map(|test| ("Against straight above, two-sided", test)),
        ),
        None => (
            format!("a circular standard deviation of {}", extent_deg(group.spread_deg)),
            group.leftward.as_ref().map(|test| ("Leftward bias, one-sided", test)),
        ),
    };
    let test = test.map(|(name, test)| format!("{name}: {}.", numbers::test(test)));
    [sentence(place, &format!("{mean}, with {spread}"))].into_iter().chain(test).collect()
}

fn other_outcomes(group: &Group) -> String {
    format!(
        "Over all {}, the mean strength is {:.3} and the mean concavity preference is {:.3}.",
        participants(group.people as usize),
        group.mean_vector_length,
        group.concavity
    )
}

fn unfitted(group: &Group) -> Option<String> {
    (group.without_estimate > 0).then(|| {
        let others = participants(group.without_estimate as usize);
        format!("Too few answers, or one answer throughout, left {others} without an estimate.")
    })
}

/// The people of a cell whom its mean does not describe.
struct Unusual<'a> {
    people: Vec<(Kind, &'a PersonEstimate<'a>)>,
    all: usize,
}

impl<'a> Unusual<'a> {
    fn among(cell: &'a Cell, population: &Population) -> Self {
        let kinds =
            cell.people.iter().filter_map(|one| Some((population.kind(&one.evidence?), one)));
        let people = kinds.filter(|(kind, _)| *kind != Kind::Typical).collect();
        Self { people, all: population.people as usize }
    }

    fn count(&self) -> usize {
        self.people.len()
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a PersonEstimate<'a>> {
        self.people.iter().filter(move |(own, _)| *own == kind).map(|&(_, person)| person)
    }

    fn opposite(&self, cohort: &Cohort) -> Vec<String> {
        let fits = self
            .of_kind(Kind::Opposite)
            .map(|one| (one.observer, one.estimate().headline.bias_deg));
        people::opposite(cohort, &Vec::from_iter(fits), self.all)
    }

    /// Without a mean, nobody is far from it.
    fn others(&self, cohort: &Cohort, has_mean: bool) -> Vec<String> {
        let say = |kind, what: &str| {
            let places = Vec::from_iter(self.of_kind(kind).map(|one| one.observer.participant));
            let (count, verb) = (places.len(), agreeing(places.len(), "shows", "show"));
            (count > 0).then(|| {
                format!(
                    "{count} of {} ({}) {verb} {what}.",
                    participants(self.all),
                    people::names(cohort, places)
                )
            })
        };
        let far = say(Kind::Elsewhere, "a direction far from the rest").filter(|_| has_mean);
        say(Kind::NoDirection, "no clear direction").into_iter().chain(far).collect()
    }
}

/// The test–retest reliabilities, if there are any.
pub fn reliability(cohort: &Cohort) -> Option<Section> {
    let all = cohort.reliability();
    let say = |Reliability { outcome, part, condition, retest }: &Reliability| {
        let names = [condition, part].into_iter().filter(|name| !name.is_empty());
        let place = and(names.map(|name| format!("“{name}”")));
        let clause = format!(
            "the test–retest reliability of the {} is ICC(3,1) = {} (95% interval {} to {}; {})",
            noun(*outcome),
            hundredths(retest.icc),
            hundredths(retest.icc_interval[0]),
            hundredths(retest.icc_interval[1]),
            participants(retest.people)
        );
        sentence(&if place.is_empty() { place } else { format!("in {place}") }, &clause)
    };
    Some(Section {
        title: "Test–retest reliability".into(),
        headline:
            "The ICC says how well people keep their places from their first session to their \
                   second, from 0 (not at all) to 1."
                .into(),
        sentences: all.iter().filter(|own| own.outcome == Outcome::Bias).map(say).collect(),
        sheets: vec![sheets::of_reliability(&all)?],
        ..Section::default()
    })
}
