//! From files to a cohort. Only what has changed is read or fitted again.

use std::collections::HashMap;
use std::rc::Rc;

use leptos::prelude::*;
use lightprior::analysis::Settings;
use lightprior::analysis::cohort::{CHECKED_BY_DEFAULT, Cohort, Member, Options};
use lightprior::import::{Mapping, Roster, Source, Subject, join};
use lightprior::web::lab_protocol::{Input, Reply, Request};
use lightprior::web::{dom, primed};

use crate::pool::{Shift, Stop};
use crate::state::Lab;

/// All that the user has asked for.
#[derive(Clone, Default)]
pub struct Recipe {
    pub inputs: Vec<Rc<Input>>,
    pub mapping: Option<Mapping>,
    pub fit: Settings,
    /// Whether to run the model checks however large the cohort is.
    pub checks: bool,
}

/// A recipe and what was read by it.
#[derive(Default)]
pub struct Loaded {
    pub recipe: Recipe,
    /// The tables in each of the recipe's inputs.
    tables: Vec<Rc<[Source]>>,
    /// The trials of each of the cohort's members.
    pub subjects: Vec<Subject>,
}

impl Loaded {
    pub fn files(&self) -> impl Iterator<Item = (&Rc<Input>, &Rc<[Source]>)> {
        self.recipe.inputs.iter().zip(&self.tables)
    }
}

pub async fn load(lab: Lab, shift: Shift, recipe: Recipe) -> Result<(), Stop> {
    let tables = read(lab, shift, &recipe).await?;
    let mut roster = join(&Vec::from_iter(tables.iter().flat_map(|t| t.iter().cloned())));
    let subjects = std::mem::take(&mut roster.subjects);
    let loaded = Rc::new(Loaded { recipe, tables, subjects });
    let Loaded { recipe, subjects, .. } = &*loaded;
    // Let the page draw between two steps that both keep it busy.
    dom::sleep(0.0).await;

    // The checks are slow, so the results are shown first without them.
    let wanted = recipe.checks || subjects.len() <= CHECKED_BY_DEFAULT;
    let stages: &[bool] = if wanted { &[false, true] } else { &[false] };
    for &checks in stages {
        let options = Options { fit: recipe.fit, checks };
        let members = assess(lab, shift, subjects, options).await?;
        show(lab, Rc::clone(&loaded), &roster, members, options);
    }
    Ok(())
}

async fn read(lab: Lab, shift: Shift, recipe: &Recipe) -> Result<Vec<Rc<[Source]>>, Stop> {
    let before = lab.loaded.get_untracked();
    let same_mapping = before.recipe.mapping == recipe.mapping;
    let kept = before.files().filter(|_| same_mapping);
    let known: HashMap<_, _> = kept.map(|(input, tables)| (Rc::as_ptr(input), tables)).collect();
    let known = |input| known.get(&Rc::as_ptr(input)).map(|&tables| Rc::clone(tables));
    let new: Vec<_> = recipe.inputs.iter().filter(|input| known(input).is_none()).collect();

    lab.begin("Reading", new.len());
    let request = |inputs: &[&Rc<Input>]| {
        let inputs = inputs.iter().map(|input| Input::clone(input)).collect();
        Request::Read(inputs, recipe.mapping.clone().map(Box::new))
    };
    let results = |reply| match reply {
        Reply::Sources(tables) => Ok(tables),
        other => Err(Stop::unexpected(other)),
    };
    let mut read = shift.map(&new, request, results, |files| lab.advance(files)).await?.into_iter();
    Ok(recipe
        .inputs
        .iter()
        .filter_map(|i| known(i).or_else(|| read.next().map(Rc::from)))
        .collect())
}

/// Where a member's results are to come from.
enum Assessed {
    /// The cohort on show, at this place.
    Before(usize),
    Now(Box<Member>),
}

async fn assess(
    lab: Lab,
    shift: Shift,
    subjects: &[Subject],
    options: Options,
) -> Result<Vec<Assessed>, Stop> {
    shift.check()?;
    let before = lab.loaded.get_untracked();
    let same_options = lab.cohort.read_untracked().options == options;
    let kept = before.subjects.iter().enumerate().filter(|_| same_options);
    let places: HashMap<_, _> = kept.map(|(place, subject)| (&subject.id, place)).collect();
    let place = |s: &Subject| places.get(&s.id).copied().filter(|&at| before.subjects[at] == *s);
    let places: Vec<_> = subjects.iter().map(place).collect();
    let new = subjects.iter().zip(&places).filter(|(_, place)| place.is_none());
    let new: Vec<&Subject> = new.map(|(subject, _)| subject).collect();

    lab.begin(if options.checks { "Checking the model" } else { "Fitting" }, new.len());
    let request =
        |some: &[&Subject]| Request::Assess(some.iter().copied().cloned().collect(), options);
    let results = |reply| match reply {
        Reply::Members(members) => Ok(members),
        other => Err(Stop::unexpected(other)),
    };
    let fitted = shift.map(&new, request, results, |people| lab.advance(people)).await?;
    let mut fitted = fitted.into_iter().map(|member| Assessed::Now(Box::new(member)));
    Ok(places
        .into_iter()
        .filter_map(|at| at.map(Assessed::Before).or_else(|| fitted.next()))
        .collect())
}

/// Replaces the results on show, and carries the user's choices over.
fn show(lab: Lab, loaded: Rc<Loaded>, roster: &Roster, members: Vec<Assessed>, options: Options) {
    let mut cohort = lab.cohort.write();
    let before = std::mem::take(&mut *cohort);
    let mut earlier: Vec<_> = before.members.into_iter().map(Some).collect();
    let members = members.into_iter().filter_map(|member| match member {
        Assessed::Before(place) => earlier[place].take(),
        Assessed::Now(member) => Some(*member),
    });
    *cohort = Cohort::new(roster, members.collect(), options);
    cohort.mapping.clone_from(&loaded.recipe.mapping);
    cohort.compare = before.compare;

    let is_present = |(id, _): &(String, _)| cohort.members.iter().any(|member| member.id == *id);
    let (kept, lapsed) = before.exclusions.into_iter().partition(is_present);
    cohort.exclusions = kept;
    if !lapsed.is_empty() {
        let ids = Vec::from_iter(lapsed.into_keys()).join(", ");
        lab.message.set(Some(format!(
            "No observer is called {ids} any more, so that exclusion has ended. Check who is included."
        )));
    }
    if !cohort.members.is_empty() {
        primed::mark();
    }
    lab.loaded.set(loaded);
}
