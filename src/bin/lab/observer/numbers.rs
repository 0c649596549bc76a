//! One observer's results as tables.

use cohort::{Cohort, Observer};
use fit::numbers::{degrees, estimate, fixed, hundredths, p_value, percent, test};
use fit::{Change, Checks, Fit, Method};
use leptos::prelude::*;
use web::widgets::{facts, note, strings, table};

type Row = (&'static str, fn(&Fit) -> Option<String>);

const ESTIMATES: [Row; 8] = [
    ("Bias", |fit| Some(estimate(fit.headline().bias_deg, fit.headline().interval_deg, degrees))),
    ("Mean vector’s bias", |fit| Some(estimate(fit.bias_deg, fit.bias_interval_deg, degrees))),
    ("Boundary bias", |fit| {
        Some(estimate(fit.boundary_bias_deg, fit.boundary_bias_interval_deg, degrees))
    }),
    ("Strength", |fit| {
        Some(estimate(fit.mean_vector_length, fit.mean_vector_length_interval, hundredths))
    }),
    ("Concavity preference", |fit| {
        Some(estimate(fit.concavity, fit.concavity_interval, hundredths))
    }),
    ("Lapse rate", |fit| Some(estimate(fit.lapse?, fit.lapse_interval, percent))),
    ("Entropy", |fit| {
        Some(format!("{} bits at σ = {} dB", hundredths(fit.entropy_bits), fit.sigma_db))
    }),
    ("Smoothing λ", |fit| Some(fixed(fit.lambda?, 0))),
];

/// Both methods side by side, in the order of [`Method::ALL`].
pub fn estimates(fits: [Option<Fit>; 2]) -> AnyView {
    let fits = fits.map(|fit| fit.filter(|fit| fit.verdict.has_estimate()));
    let row = |(name, value): Row| {
        let values = fits.iter().map(|fit| fit.as_ref().and_then(value).unwrap_or("—".into()));
        [name.into()].into_iter().chain(values).collect()
    };
    let [first, second] = Method::ALL.map(Method::name);
    table(
        "Estimates",
        strings(["Estimate (95% interval)", first, second]),
        ESTIMATES.map(row).into(),
    )
}

pub fn checks(checks: &Checks) -> AnyView {
    let symmetry = checks.symmetry.map(|check| p_value(check.p_value));
    let tests = facts([
        ("Goodness of fit", p_value(checks.goodness_of_fit.p_value)),
        ("Opposite angles, opposite answers", symmetry.unwrap_or("no opposite angles".into())),
    ]);
    let forms = checks.evidence.iter().map(|form| {
        vec![form.family.label().into(), fixed(form.decibels, 1) + " dB", percent(form.probability)]
    });
    let heads = strings(["Form of prior", "Against flat", "Probability"]);
    view! {
        <p data-suits-model=checks.suits_model().to_string()>{checks.summary()}</p>
        <div class="figures">
            <div>{tests}{note(format!("Each p is from {} simulated data sets.", checks.simulations))}</div>
            {table("Evidence for each form of prior", heads, forms.collect())}
        </div>
    }
    .into_any()
}

pub fn agreement(agreement: &Change) -> String {
    let change = estimate(agreement.bias_change_deg, agreement.bias_change_interval_deg, degrees);
    let test = agreement.p_value.map(|p| format!(", {}", p_value(p))).unwrap_or_default();
    format!("From the first session to the second, the bias changed by {change}{test}.")
}

pub fn quality(observer: &Observer) -> AnyView {
    let quality = &observer.assessment.measures;
    let rows = [
        ("Trials", Some(quality.answers.trials.to_string())),
        ("Median response time", quality.median_rt_ms.map(|ms| fixed(ms, 0) + " ms")),
        ("Very fast answers", quality.fast_share.map(percent)),
        ("Longest run of one key", quality.longest_streak.map(|trials| trials.to_string())),
        ("Drift of the direction", observer.assessment.drift().map(test)),
        ("Interrupted trials", Some(quality.interrupted_trials.to_string())),
        (
            "Trials after a failed key check",
            Some(quality.trials_after_failed_key_check.to_string()),
        ),
    ];
    facts(rows.into_iter().filter_map(|(name, value)| Some((name, value?))))
}

/// What the files say of the person and the run.
pub fn details(cohort: &Cohort, observer: &Observer) -> AnyView {
    let words = |name| cohort.columns.get(name).map_or_else(|| name.into(), |own| own.words());
    let rows = observer.facts.iter().map(|(name, fact)| vec![words(name), fact.to_string()]);
    table("What the files say", strings(["Column", "Value"]), rows.collect())
}
