//! How the answers were fitted and tested.

use cohort::models::ModelResult;
use cohort::{Cohort, SOFTWARE};
use fit::Method;
use fit::model::Outcome;
use plot::Sign;

use super::sample::span;
use crate::account::Account;
use crate::amounts::{noun, stated};
use crate::naming::{Names, and, participants, rounded};

const ROBUST: &str = "The observer model included a lapse rate, which any catch trials informed. The log prior \
    was a sum of odd harmonics, and the fit was averaged over the lapse rate and the shrinkage of higher harmonics \
    by marginal likelihood. A fit’s intervals are 95% posterior intervals. Any factor of the prior that repeats every 180° \
    cannot be identified, and was set to 1.";
const POPULATION: &str = "A group’s bias is the mean of a mixture model, in which true directions follow a wrapped \
    normal distribution, each is measured with its own standard error, and some people have no direction or one \
    far from the rest. Those who point the opposite way are no part of the mean. Its interval and two-sided t-test \
    use a sandwich standard error.";
const MIXED: &str = "Each fit was weighted by its own precision, in a linear mixed model with a random intercept \
    for participants (restricted maximum likelihood). Standard errors came from the residuals of each participant’s \
    own mean, difference or slope, separately in each between-subjects group, though small groups borrowed from \
    the others. Degrees of freedom follow Satterthwaite (1946), and tests of more than one contrast had the \
    corrections of Box (1954) for unequal variances and covariances. Tests were two-sided and of type III. Nothing corrects for testing several terms.";
const SHARES: &str = "Where a term varies inside a part, the answers at each of its values were fitted by \
    themselves, with the sharpness of that participant’s whole part.";
const DIRECTIONS: &str = "No direction was turned by 180°: whoever pointed the opposite way throughout counted only \
    in differences within participants.";
const ATTENTION: &str = "Strength and lapse rate were estimated jointly, from each participant’s likelihood under \
    a population in which both followed the model’s terms. That tells them apart where there are catch trials or \
    strong priors. The standard error of a mean strength includes 3.5% of that mean, for what the fit assumes.";
const SHIFT: &str = "The shift is the bias minus the same participant’s bias in the baseline part, with the sign of \
    the design’s training, so that it is positive towards the trained side. Participants whose baseline had no \
    clear direction have none.";
const WEIGHT: &str = "The prior’s weight is the length of its vector over that of the scene’s light, when the two \
    are added as by Morgenstern, Murray and Harris (2011). It was fitted over all the scene’s directions at once, \
    so the bias is the prior’s own, and any model is of its logarithm. Somebody who attends less to the scene has a \
    greater weight.";

pub fn sentences(cohort: &Cohort) -> Vec<String> {
    let mut sentences = vec![observer_model(cohort), estimator(cohort)];
    sentences.extend(checks(cohort).into_iter().chain(group(cohort)));
    sentences.extend(cohort.fitted_models().map(model));
    let has = |outcomes: &[Outcome]| {
        cohort.fitted_models().any(|model| outcomes.contains(&model.outcome()))
    };
    let remarks = [
        (has(&[Outcome::Shift]), SHIFT),
        (cohort.included().any(|one| one.has_scene), WEIGHT),
        (cohort.fitted_models().any(|model| !model.has_whole_fits()), SHARES),
        (cohort.fitted_models().next().is_some(), MIXED),
        (has(&[Outcome::Bias, Outcome::Shift]), DIRECTIONS),
        (has(&[Outcome::Strength, Outcome::Lapse]), ATTENTION),
        (
            !cohort.reliability().is_empty(),
            "Reliability between the first two sessions is the ICC(3,1) of Shrout and Fleiss (1979).",
        ),
        (
            cohort.choices.figures.left == Sign::Negative,
            "The figures reverse the sign of the text and the tables, so that left is negative.",
        ),
    ];
    sentences
        .extend(remarks.into_iter().filter(|&(applies, _)| applies).map(|(_, text)| text.into()));
    sentences
}

fn observer_model(cohort: &Cohort) -> String {
    let each = if cohort.cells().len() > 1 { " in each condition and part" } else { "" };
    format!(
        "Each participant’s prior over direction{each} was estimated with {SOFTWARE}, under the Bayesian observer \
         model of Stone, Kerrigan and Porrill (2009), assuming noise of σ = {} dB. The strength is the length of \
         the prior’s mean vector, and is relative to that value. The bias is {}, in degrees left of straight above.",
        cohort.choices.settings.sigma().0,
        cohort.method().leading(
            "the direction at right angles to the boundary between convex and concave answers",
            "the direction of the prior’s mean vector"
        )
    )
}

fn estimator(cohort: &Cohort) -> String {
    let settings = cohort.choices.settings;
    if settings.method() == Method::Robust {
        return ROBUST.into();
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
    format!(
        "The prior was fitted by penalised maximum likelihood, with a Fisher-information penalty whose weight \
         was {smoothing}.{intervals} Any factor of the prior that repeats every 180° cannot be identified, and \
         was left to the penalty."
    )
}

fn checks(cohort: &Cohort) -> Option<String> {
    let checks = cohort.included().find_map(|observer| observer.assessment.checks())?;
    Some(format!(
        "Goodness of fit and the model’s symmetry were tested against {} simulated data sets for each fit.",
        checks.simulations
    ))
}

/// How a group's mean was found, if the results give one.
fn group(cohort: &Cohort) -> Option<String> {
    let cells = Some(cohort.cells()).filter(|_| Account::gives_groups(cohort))?;
    let group =
        cells.iter().filter_map(|cell| cell.group.as_ref()).find(|group| group.people > 1)?;
    let leftward =
        " A leftward bias was tested by a one-sided, one-sample t-test of the sines of the biases.";
    Some(match group.population {
        Some(_) => POPULATION.into(),
        None => format!(
            "A group’s bias is the circular mean, with each participant weighted equally.{}",
            if group.leftward.is_some() { leftward } else { "" }
        ),
    })
}

/// "The bias of 24 participants was modelled by part (within subjects) and age (a covariate…)".
fn model(model: &ModelResult) -> String {
    let names = Names(model);
    let predictor = |at: usize| {
        let level = if model.findings.within[at] { "within subjects" } else { "between subjects" };
        let kind = match model.predictors[at].is_factor() {
            true => "a factor".into(),
            false => format!("a covariate centred on {}", rounded(model.mean_of(at))),
        };
        format!("{} ({kind}, {level})", names.predictor(at))
    };
    let interactions = model.formula.terms().into_iter().filter(|term| term.len() > 1);
    let interactions = interactions.map(|term| format!("the interaction {}", names.term(&term)));
    let terms = match and((0..model.predictors.len()).map(predictor).chain(interactions)) {
        terms if terms.is_empty() => "its mean alone".into(),
        terms => terms,
    };
    let (outcome, people) = (model.outcome(), participants(model.findings.people));
    let smallest = model.smallest.map(|size| {
        format!(
            " Equivalence was tested by two one-sided tests (Schuirmann, 1987) against a smallest effect of interest of {}.",
            stated(outcome, size)
        )
    });
    format!(
        "The {} of {people} was modelled by {terms}.{}",
        noun(outcome),
        smallest.unwrap_or_default()
    )
}
