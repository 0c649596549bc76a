//! `lightprior fit`: from files to results, on every core.

mod args;
mod inputs;
mod out;
mod png;
mod progress;
mod summary;

use analysis::import::Mapping;
use analysis::{Cohort, Contents, Found, InputDigest, assess, export};
use anyhow::{Context, bail, ensure};
use fit::numbers;

use crate::streams::print;
use inputs::Input;

pub use args::Args;
pub use png::png_of_svg;
pub use progress::in_parallel;

pub fn run(args: Args) -> anyhow::Result<()> {
    let given = args.given_analysis()?;
    let mappings = args.mappings(given.as_ref())?;
    let people = args.people()?;
    let inputs = inputs::list(&args.files, args.out.as_deref())?;
    let (found, digests, failures) =
        read(&inputs, &mappings, given.is_some() || args.out.is_some());

    let (repeating, mut notes) = (given.is_some(), Vec::new());
    if !repeating {
        notes.extend(found.of_dataset.iter().map(|(path, _)| format!("Following {path}.")));
        notes.extend(
            found.loose.iter().map(|(path, _)| format!("{path} is followed only with --analysis.")),
        );
    }
    let replaced = args.replaced_analysis().unwrap_or_default();
    let mut analysis = found.follow(given, &replaced);
    if !repeating && !replaced.exclusions.is_empty() && replaced.exclusions != analysis.exclusions {
        notes.push("The export being replaced had exclusions; --analysis keeps them.".into());
    }
    args.amend(&mut analysis)?;
    for participant in &args.erase {
        let mut sessions = found.tables.iter().flat_map(|table| &table.sessions);
        let is_there = sessions.any(|rows| rows.key.participant == *participant);
        ensure!(is_there, "cannot erase {participant:?}: no participant has that identifier");
    }
    if !mappings.is_empty() {
        analysis.mappings = mappings;
    }
    let imported = found.join(&mut analysis);
    analysis.within.retain(|name| imported.within.iter().any(|factor| factor.column == *name));
    summary::warn(&imported);
    summary::note(&notes);
    ensure!(!imported.observers.is_empty(), "found no answers to fit{}", summary::cause(&imported));

    let options = analysis.options(imported.observers.len());
    let observers = in_parallel("Fitting", &imported.observers, |data| assess(data, &options));
    let mut cohort = Cohort::new(&imported, observers, options, analysis);
    let digests = cohort.used_inputs(digests);
    if repeating {
        summary::note(&cohort.analysis.differences(&digests));
    }
    cohort.analysis.inputs = digests;
    exclude(&mut cohort, &args)?;
    if let Some(people) = people {
        cohort.join_people(people).context("cannot join the table of people")?;
    }
    summary::note(cohort.unlisted_notice().as_slice());
    summary::note(&impossible_models(&cohort));
    args.add_models(&mut cohort)?;

    if let Some(folder) = &args.out {
        out::write(folder, &cohort, imported.observers, &inputs, args.settings_files())?;
    }
    print(&if args.json { export::fit_json(&cohort) } else { summary::text(&cohort) })?;
    conclude(&cohort, failures)
}

/// What the files hold, the digests of those with answers if they are wanted, and how many tables
/// could not be read. A file that the user named must hold results, while a folder or an archive
/// may also hold other things.
fn read(inputs: &[Input], mappings: &[Mapping], hashed: bool) -> (Found, Vec<InputDigest>, usize) {
    let read = in_parallel("Reading", inputs, |input| {
        let bytes = input.bytes();
        let digest = bytes.iter().find(|_| hashed).map(|bytes| InputDigest::of(&input.name, bytes));
        let contents = Contents::read(&input.name, bytes, mappings);
        (digest.filter(|_| contents.has_answers()), contents)
    });
    let (digests, contents): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    let failures =
        inputs.iter().zip(&contents).map(|(input, contents @ Contents { tables, .. })| {
            let errors = || tables.iter().filter_map(|table| table.summary.error.as_ref());
            let fruitless =
                input.named && !contents.has_settings() && errors().count() == tables.len();
            errors().filter(|error| !error.problem.is_unrelated()).count().max(fruitless.into())
        });
    (Found::among(&contents), digests.into_iter().flatten().collect(), failures.sum())
}

fn exclude(cohort: &mut Cohort, args: &Args) -> anyhow::Result<()> {
    let exclusions = &mut cohort.analysis.exclusions;
    exclusions.retain(|_| !args.include_all);
    for request in &args.exclude {
        exclusions.exclude_named(&cohort.observers, request)?;
    }
    exclusions.exclude_flagged(&cohort.observers, &args.exclude_flagged);
    summary::note(exclusions.idle(&cohort.observers).as_slice());
    Ok(())
}

/// Why any model of an analysis that is being repeated no longer suits the data.
fn impossible_models(cohort: &Cohort) -> Vec<String> {
    let formulas = cohort.analysis.models.iter().flatten();
    let cause =
        |formula| Some(format!("cannot fit \"{formula}\": {}", cohort.model(formula).err()?));
    formulas.filter_map(cause).collect()
}

/// Fails, after all that could be done has been, if any file or fit did.
fn conclude(cohort: &Cohort, failures: usize) -> anyhow::Result<()> {
    let unfitted = cohort.included().filter_map(|m| Some((&m.id, m.fit.as_ref().err()?)));
    let unfitted: Vec<_> = unfitted.collect();
    match (failures as u64, unfitted.first()) {
        (0, None) => Ok(()),
        (0, Some((id, error))) => {
            bail!(
                "{} could not be fitted; {id}: {error}",
                numbers::count(unfitted.len() as u64, "observer")
            )
        }
        (files, _) => {
            bail!("{} could not be read; the results leave that out", numbers::count(files, "file"))
        }
    }
}
