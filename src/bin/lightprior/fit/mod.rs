//! `lightprior fit`: from files to results, on every core.
//!
//! The flags become [`Choices`], and [`cohort::resolve`] does the rest, as it does for the lab.

mod args;
mod choosing;
mod following;
mod inputs;
mod notes;
mod out;
mod png;
mod progress;
mod reading;
mod summary;

use anyhow::{bail, ensure};
use cohort::{Choices, Cohort, Fits, Formula, Found, Plan};
use fit::numbers;
use import::Mapping;

use crate::streams::{print, printable};
use following::{Followed, Origin, Stored};
use reading::Files;

pub use args::{Args, flag_parser};
pub use png::png_of_svg;
pub use progress::in_parallel;

pub fn run(args: Args) -> anyhow::Result<()> {
    let (files, mut choices) = read(&args)?;
    args.amend(&mut choices)?;
    let mut analysis = Analysis { files, standing: choices.models.clone(), fits: Fits::new() };
    let plan = analysis.plan(&args, choices)?;
    let (plan, cohort) = analysis.fit(&args, plan)?;
    args.models.check(&cohort)?;
    args.export.check(&cohort)?;

    let faults = analysis.files.faults();
    let inputs = analysis.files.into_inputs();
    drop(analysis.fits);
    if let Some(folder) = &args.out {
        out::write(folder, &cohort, plan, &inputs, &args)?;
    }
    print(&if args.json { report::fit_json(&cohort) } else { summary::text(&cohort) })?;
    conclude(&cohort, faults)
}

/// What the files hold, and the choices that are stored for them.
fn read(args: &Args) -> anyhow::Result<(Files, Choices)> {
    let stored = Stored::read(args)?;
    let followed = stored.followed(args);
    let mut mappings = given_mappings(args, followed.as_ref())?;
    let inputs = inputs::list(&args.files, args.out.as_deref())?;
    let mut files = Files::read(inputs, &mappings, stored.is_given() || args.out.is_some());

    let found = files.found();
    if args.mapping.is_empty() && !stored.is_given() && !found.mappings.is_empty() {
        mappings = with_found_mappings(mappings, &found);
        files.map_again(&mappings);
    }
    let Followed { choices, origin } = match followed {
        Some(followed) => followed,
        None => stored.brought(&found, &files.datasets(&found, args.earlier_export))?,
    };
    notes::of_settings(&found, &origin, args);
    let mut choices = found.erasing_from(choices);
    if !mappings.is_empty() {
        choices.mappings = mappings;
    }
    if matches!(origin, Origin::LeftOver(_)) && args.models.are_given() {
        choices.models = choices.planned.as_ref().map(|plan| plan.models.clone());
    }
    files.drop_replaced(&choices, args.earlier_export)?;
    Ok((files, choices))
}

/// Those that `--mapping` names, or else those of the analysis that is followed.
fn given_mappings(args: &Args, followed: Option<&Followed>) -> anyhow::Result<Vec<Mapping>> {
    if args.mapping.is_empty() {
        return Ok(followed.map(|own| own.choices.mappings.clone()).unwrap_or_default());
    }
    args.mapping.iter().map(|path| inputs::open("mapping", path, Mapping::from_bytes)).collect()
}

/// A mapping that lies among the files takes the place of a stored one for the same tables.
fn with_found_mappings(mappings: Vec<Mapping>, found: &Found) -> Vec<Mapping> {
    let mut choices = Choices { mappings, ..Choices::default() };
    for (name, mapping) in &found.mappings {
        notes::say([format!("Following {name}.")]);
        choices.add_mapping(mapping.clone());
    }
    choices.mappings
}

/// The files, and what has been made of them so far.
struct Analysis {
    files: Files,
    /// The models that were stored, which those of the flags join.
    standing: Option<Vec<Formula>>,
    fits: Fits,
}

impl Analysis {
    /// The plan for `choices`, with the people that the flags name. It fails on any open question.
    fn plan(&self, args: &Args, mut choices: Choices) -> anyhow::Result<Plan> {
        choices.models = self.models_with(args.models.formulas(None)?);
        let first = self.answered(args, &choices);
        let decided = args.who.decide(&first);
        // An open question may be why a name means nobody.
        let decided = decided.or_else(|error| ask(&first).and(Err(error)))?;
        let mut plan =
            if decided == *first.choices() { first } else { self.answered(args, &decided) };
        ask(&plan)?;

        let digests = self.files.digests(&plan);
        if args.analysis.is_some() {
            notes::say(choices.differences(&digests));
        }
        plan.record_inputs(digests);
        notes::of_plan(&plan);
        ensure!(!plan.observers.is_empty(), "found no answers to fit{}", notes::cause(&plan));
        args.people.check(&plan)?;
        Ok(plan)
    }

    /// The plan for `choices`, once the flags have answered what questions they can.
    fn answered(&self, args: &Args, choices: &Choices) -> Plan {
        let plan = self.files.resolve(choices);
        let replies = plan.questions.iter().flat_map(|question| &question.replies);
        let mut choices = plan.choices().clone();
        for reply in replies.filter(|reply| args.replies_with(&reply.edit)) {
            choices.apply(reply.edit.clone());
        }
        if choices == *plan.choices() { plan } else { self.answered(args, &choices) }
    }

    fn models_with(&self, asked: Vec<Formula>) -> Option<Vec<Formula>> {
        let mut models = self.standing.clone();
        for formula in asked {
            let models = models.get_or_insert_default();
            models.extend((!models.contains(&formula)).then_some(formula));
        }
        models
    }

    /// Fits `plan`, and plans again if the data show that `--compare` meant another model.
    fn fit(&mut self, args: &Args, plan: Plan) -> anyhow::Result<(Plan, Cohort)> {
        let cohort = self.complete(&plan);
        let models = self.models_with(args.models.formulas(Some(&cohort))?);
        if models == plan.choices().models {
            return Ok((plan, cohort));
        }
        let plan = self.files.resolve(&Choices { models, ..plan.choices().clone() });
        let cohort = self.complete(&plan);
        Ok((plan, cohort))
    }

    fn complete(&mut self, plan: &Plan) -> Cohort {
        let depth = plan.full_depth();
        let needs = plan.needs(depth, &self.fits);
        self.fits.extend(in_parallel("Fitting", &needs, |need| (need.key, need.job().run())));
        plan.complete(depth, &self.fits)
    }
}

/// Fails with the plan's questions, if it has any, and the flags that answer them.
fn ask(plan: &Plan) -> anyhow::Result<()> {
    let each = plan.questions.iter().map(|one| printable(&format!("{} {}", one.text, one.flags)));
    let questions = Vec::from_iter(each.map(|text| text.trim_end().to_owned()));
    ensure!(questions.is_empty(), "{}", questions.join("\n"));
    Ok(())
}

/// Fails, after all that could be done has been, if any file or fit did.
fn conclude(cohort: &Cohort, faults: usize) -> anyhow::Result<()> {
    if faults > 0 {
        let files = numbers::count(faults as u64, "file");
        bail!("{files} could not be read; the results leave that out");
    }
    let unfitted = Vec::from_iter(cohort.included().filter(|one| one.assessment.fit.is_err()));
    if let Some(first) = unfitted.first()
        && let Err(cause) = &first.assessment.fit
    {
        let people =
            numbers::count(Cohort::people_among(unfitted.iter().copied()) as u64, "participant");
        bail!("{people} could not be fitted; {}: {cause}", printable(&first.id));
    }
    Ok(())
}
