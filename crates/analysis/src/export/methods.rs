//! A methods paragraph that says only what the data and the settings show.

use std::collections::BTreeSet;

use fit::Method;
use fit::numbers::count;
use plot::Sign;

use super::file::SOFTWARE;
use super::model_words;
use super::procedure::{procedure, span};
use super::words::{exclusions, left_out};
use crate::cohort::{Cohort, ObserverResult};
use crate::import::reasons;

/// A paragraph for a paper's methods section.
pub fn methods(cohort: &Cohort) -> String {
    let analysis = [rows, model, estimator, inference].into_iter().filter_map(|say| say(cohort));
    let sentences = observers(cohort).into_iter().chain(procedure(cohort)).chain(analysis);
    Vec::from_iter(sentences.chain([exclusions(cohort)]).chain(sign(cohort))).join(" ")
}

fn sign(cohort: &Cohort) -> Option<String> {
    (cohort.analysis.figures.left == Sign::Negative).then(|| {
        "The figures reverse the sign of the text and the tables, so that left is negative.".into()
    })
}

fn observers(cohort: &Cohort) -> Option<String> {
    let observers: Vec<&ObserverResult> = cohort.included().collect();
    let trials = span(observers.iter().map(|observer| observer.tally.total().trials.into()))?;
    let angles = span(observers.iter().map(|observer| observer.tally.angles().len() as f64))?;
    let people: BTreeSet<_> = observers.iter().map(|observer| observer.identity()).collect();
    let mut who = count(observers.len() as u64, "observer");
    match observers.iter().filter(|observer| observer.simulated).count() {
        0 => {}
        all if all == observers.len() => who = count(all as u64, "simulated observer"),
        some => who += &format!(", {some} of them simulated,"),
    }
    let [first, second] = cohort.answer_labels();
    let each = if observers.len() > 1 { " each" } else { "" };
    let mut text = format!(
        "Data from {who} were analysed, with {trials} two-choice answers{each} ({first} or {second}) at {angles} angles."
    );
    if people.len() < observers.len() {
        text += &format!(
            " They come from {}, whose conditions and repeated runs were fitted separately, then combined so that each person counts once in the group, and once at each level of a comparison.",
            count(people.len() as u64, "participant")
        );
    }
    if people.iter().map(|[_, participant]| participant).collect::<BTreeSet<_>>().len()
        < people.len()
    {
        text += " An identifier found in several studies was taken for a different person in each, except in a comparison by study.";
    }
    Some(text)
}

fn rows(cohort: &Cohort) -> Option<String> {
    let all = left_out(&cohort.summaries);
    (!all.is_empty()).then(|| format!("Some rows were left out ({}).", reasons(&all)))
}

fn model(cohort: &Cohort) -> Option<String> {
    Some(format!(
        "Each observer's prior over direction was estimated with {SOFTWARE}, under the Bayesian observer \
         of Stone, Kerrigan and Porrill (2009), assuming noise of σ = {} dB. The prior's strength is relative \
         to that value. Bias is {}, in degrees left of straight above.",
        cohort.options.fit.sigma().0,
        cohort.options.fit.method().leading(
            "the direction at right angles to the boundary between convex and concave answers",
            "the direction of the prior's mean vector"
        )
    ))
}

fn estimator(cohort: &Cohort) -> Option<String> {
    let settings = cohort.options.fit;
    if settings.method() == Method::Robust {
        return Some(
            "The model included a lapse rate. The log prior was a sum of odd harmonics, and the fit was averaged \
             over the lapse rate and the shrinkage of higher harmonics by marginal likelihood. Intervals are 95% \
             posterior intervals. Any factor of the prior that repeats every 180° cannot be identified, and was set to 1."
                .into(),
        );
    }
    let lambdas = cohort.included().filter_map(|observer| observer.estimate()?.lambda);
    let smoothing = match (settings.lambda(), span(lambdas.map(f64::round))) {
        (Some(lambda), _) => format!("fixed at λ = {lambda}"),
        (None, Some(chosen)) => format!("chosen by four-fold cross-validation (λ = {chosen})"),
        (None, None) => "chosen by four-fold cross-validation".into(),
    };
    let intervals = match settings.bootstrap() {
        0 => String::new(),
        refits => format!(" Intervals are 95% intervals from {refits} bootstrap refits."),
    };
    Some(format!(
        "The prior was fitted by penalised maximum likelihood, with a Fisher-information penalty whose weight \
         was {smoothing}.{intervals} Any factor of the prior that repeats every 180° cannot be identified, and \
         was left to the penalty."
    ))
}

fn inference(cohort: &Cohort) -> Option<String> {
    let mut sentences = Vec::new();
    if let Some(checks) = cohort.included().find_map(|observer| observer.checks.as_ref()) {
        sentences.push(format!(
            "Goodness of fit and the model's symmetry were tested against {} simulated data sets for each observer.",
            checks.simulations
        ));
    }
    let group = cohort.group();
    if group.as_ref().is_some_and(|group| group.population.is_some()) {
        sentences.push(
            "The group's bias is the mean of a mixture model, in which true directions follow a wrapped normal \
             distribution, each is measured with its own standard error, and some people have no direction, the \
             opposite one or an unrelated one. Its interval and two-sided t-test use a sandwich standard error."
                .into(),
        );
    } else if let Some(group) = group {
        sentences.push(
            "The group's bias is the circular mean, with each person weighted equally.".into(),
        );
        sentences.extend(group.leftward.map(|_| {
            "A leftward bias was tested by a one-sided, one-sample t-test of the sines of the biases.".into()
        }));
    }
    sentences.extend(model_words::methods(cohort));
    if !cohort.reliability().is_empty() {
        sentences.push("Reliability between the first two sessions is the ICC(3,1) of Shrout and Fleiss (1979).".into());
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
