//! What new files bring beside answers: mappings, tables of people and analyses.

use cohort::{Brought, Choices, Found, resolve};
use import::Source;

/// What is left for the user to settle or to know.
#[derive(Debug, Default)]
pub struct Arrived {
    /// Whether an analysis among the files is now followed.
    pub is_followed: bool,
    /// The analyses that would replace choices, and so wait for the user's word.
    pub offers: Vec<Brought>,
    /// What could not be used, a sentence each.
    pub faults: Vec<String>,
}

/// Takes into `choices` the settings in the `new` ones among `all` the files.
pub fn take_in(choices: &mut Choices, new: &[&Source], all: &[&Source]) -> Arrived {
    let Found { of_datasets, analyses, mappings, mut faults } = Found::among(new.iter().copied());
    // Whichever analysis is followed, nobody whom one of them erased comes back.
    for brought in &analyses {
        *choices = std::mem::take(choices).replacing(&brought.choices);
    }
    let of_datasets = (!of_datasets.is_empty()).then(|| {
        let repeating =
            Found::among(all.iter().copied()).repeating(&resolve(all, choices).datasets);
        repeating.unwrap_or_else(|fault| {
            faults.push(format!("{fault} Neither is followed."));
            None
        })
    });
    let of_datasets = of_datasets.flatten();
    let is_plain = of_datasets.is_some() || analyses.len() == 1;
    let mut offers = Vec::from_iter(of_datasets.into_iter().chain(analyses));
    let is_followed = is_plain && (!choices.has_any() || changes_nothing(&offers[0], choices));
    if is_followed {
        follow(choices, offers.remove(0));
    }
    mappings.into_iter().for_each(|(_, mapping)| choices.add_mapping(mapping));
    let people = new.iter().flat_map(|source| &source.people);
    people.for_each(|table| choices.add_people(table.clone().into()));
    offers.retain(|offer| !changes_nothing(offer, choices));
    Arrived { is_followed, offers, faults }
}

/// Puts an analysis in place of the user's `choices`. Their erasures stay. So do their mappings and
/// tables of people where it has none, as a preregistered plan does not.
pub fn follow(choices: &mut Choices, brought: Brought) {
    let own = std::mem::take(choices);
    *choices = brought.choices.replacing(&own);
    if choices.mappings.is_empty() {
        choices.mappings = own.mappings;
    }
    if choices.people.iter().all(|table| table.rows.is_empty()) {
        own.people.into_iter().for_each(|table| choices.add_people(table));
    }
}

fn changes_nothing(brought: &Brought, own: &Choices) -> bool {
    let mut followed = own.clone();
    follow(&mut followed, brought.clone());
    let Choices { format_version, software, study, inputs, .. } = own.clone();
    Choices { format_version, software, study, inputs, ..followed } == *own
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = r#"{"models": ["bias ~ group"], "erased": [{"participant": "p9"}]}"#;

    fn take(choices: &mut Choices, files: &[(&str, &str)]) -> Arrived {
        let read = |(name, text): &(&str, &str)| Source::read(name, Ok(text.as_bytes()), &[]);
        let sources = Vec::from_iter(files.iter().map(read));
        let sources = Vec::from_iter(&sources);
        take_in(choices, &sources, &sources)
    }

    #[test]
    fn an_analysis_is_followed_unless_choices_would_be_lost() {
        let mut fresh = Choices::default();
        assert!(take(&mut fresh, &[("analysis.json", PLAN)]).is_followed);
        assert!(fresh.has_term("group"));
        assert!(take(&mut fresh, &[("analysis.json", PLAN)]).offers.is_empty());

        let mut own = Choices { keep_identifiers: true, ..Choices::default() };
        assert_eq!(take(&mut own, &[("analysis.json", PLAN)]).offers.len(), 1);
        assert!(own.keep_identifiers && !own.has_term("group"));
        assert_eq!(own.erased.len(), 1, "an erasure does not wait for the answer");
    }

    #[test]
    fn the_user_chooses_between_two_analyses() {
        let files = [("analysis.json", PLAN), ("analysis-2.json", r#"{"checks": true}"#)];
        let arrived = take(&mut Choices::default(), &files);
        assert_eq!((arrived.is_followed, arrived.offers.len()), (false, 2));
    }

    #[test]
    fn a_plan_leaves_the_tables_of_people() {
        let mut choices = Choices::default();
        take(&mut choices, &[("people.csv", "participant,group\np1,a\np2,b\n")]);
        let offer = take(&mut choices, &[("analysis.json", PLAN)]).offers.remove(0);
        follow(&mut choices, offer);
        assert!(choices.has_term("group") && choices.people[0].rows.len() == 2);
    }
}
