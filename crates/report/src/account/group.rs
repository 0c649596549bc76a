//! The result where no model compares the bias: that of each condition and part, or of one person.

use cohort::{Cell, Cohort, PersonEstimate};
use experiment::Angle;
use fit::model::Outcome;
use fit::numbers::{self, direction_in_words, extent_deg, with_interval};
use fit::{Group, Kind, Population, Verdict};

use super::{Section, people, scene, sheets};
use crate::figures::Illustration;
use crate::naming::{agreeing, participants, sentence};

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
            ([only], _) => Self::of_one(cohort, only, &place),
            (_, Some(group)) if estimated.len() == 1 => {
                let mut told = Self::of_one(cohort, estimated[0], &place);
                told.spell_out();
                told.sentences.extend(unfitted(group));
                told
            }
            (_, Some(group)) => Self::of_group(cohort, cell, group, &place),
            (_, None) => Self::saying(sentence(&place, &without_estimates(cell))),
        };
        told.spell_out();
        told
    }

    fn saying(headline: String) -> Self {
        Self { headline, sentences: Vec::new() }
    }

    fn of_one(cohort: &Cohort, person: &PersonEstimate, place: &str) -> Self {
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
        if let Some(doubt) = people::swapped_among(cohort, [person.observer].into_iter()) {
            told.stress(doubt);
        }
        if let Some(weight) = person.observer.estimate().and_then(scene::weight) {
            told.stress(format!("Against the scene, the weight of the prior is {weight}."));
        }
        told
    }

    fn of_group(cohort: &Cohort, cell: &Cell, group: &Group, place: &str) -> Self {
        let unusual = group.population.as_ref().map(|population| Unusual::among(cell, population));
        let counted = group.people as usize - unusual.as_ref().map_or(0, Unusual::count);
        let has_mean = group.headline.interval_deg.is_some();
        let mut told = Self::saying(sentence(place, &common_direction(group, counted)));
        if has_mean {
            told.sentences = mean(group, counted, place);
        }
        told.spell_out();
        let usual = cell.people.iter().filter(|one| !unusual.iter().any(|own| own.has(one)));
        if let Some(doubt) = people::swapped_among(cohort, usual.map(|one| one.observer)) {
            told.stress(doubt);
        }
        told.sentences.extend(group.population.as_ref().and_then(Population::warning));
        if let Some(unusual) = unusual {
            if has_mean {
                unusual.opposite(cohort).into_iter().for_each(|text| told.stress(text));
            }
            told.sentences.extend(unusual.others(cohort, has_mean));
        }
        // A model's own means allow for lapses and for precision, and would differ from these.
        if cohort.fitted_models().next().is_none() {
            told.sentences.push(other_outcomes(group));
        }
        told.sentences.extend(unfitted(group));
        told
    }

    /// Starts the paragraph with the headline, if nothing more exact has been said.
    fn spell_out(&mut self) {
        if self.sentences.is_empty() {
            self.sentences.push(self.headline.clone());
        }
    }

    /// Adds a sentence to the headline and to the paragraph.
    fn stress(&mut self, text: String) {
        self.spell_out();
        self.headline += &format!(" {text}");
        self.sentences.push(text);
    }
}

/// A group's headline as a clause. Its mean describes the `counted` people.
fn common_direction(group: &Group, counted: usize) -> String {
    let all = participants(group.people as usize);
    if group.headline.interval_deg.is_none() {
        return format!(
            "the {all} show no common direction, or are too few to, so no mean is given"
        );
    }
    if group.population.as_ref().and_then(Population::warning).is_some() {
        return format!("the priors of the {all} form two clusters, so one mean misleads");
    }
    let who = if counted < group.people as usize { format!("{counted} of {all}") } else { all };
    format!(
        "{who} on average expect light from {} (95% interval {})",
        direction_in_words(Angle::from_bias(group.headline.bias_deg)),
        numbers::interval(group.headline.interval_deg)
    )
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

/// Plain means. After 96 trials, a true strength of 0.56 is fitted as about 0.45.
fn other_outcomes(group: &Group) -> String {
    format!(
        "The fits of all {} have a mean strength of {:.3} and a mean concavity preference of {:.3}. \
         Short runs and lapses lower a fitted strength, so the group’s own needs a model of the strength.",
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

    fn has(&self, person: &PersonEstimate) -> bool {
        self.people.iter().any(|(_, own)| std::ptr::eq(*own, person))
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
