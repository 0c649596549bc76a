//! Scores the estimators on simulated observers, whose true priors are known.
//!
//! `cargo bench -p lightprior-fit --bench accuracy` prints Markdown tables, or only those named
//! after `--`: `even`, `people`, `mgcv`, `bootstrap`, `adaptive` and `stopping`.
//! `OBSERVERS` sets the size of each cohort, and `SEED` draws fresh ones.

mod support;

use std::f64::consts::SQRT_2;

use experiment::{Angle, Study};
use fit::{
    Fit, FitSettings, HUMAN_SIGMA, Habit, Method, ObserverModel, Prior, SimulatedPerson,
    SimulatedPopulation, Tally, arc_contains, drift, fit, simulate_run,
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use support::{
    cohort, heading, is_asked, is_wanted, member, percent, root_mean_square, run_r, setting, stream,
};

fn main() {
    let size = setting("OBSERVERS", 2000);
    for (name, table) in [
        ("even", even as fn(u64)),
        ("people", people),
        ("mgcv", mgcv),
        ("bootstrap", bootstrap),
        ("adaptive", adaptive),
        ("stopping", stopping),
    ] {
        if is_asked(name) {
            table(size);
        }
    }
}

fn even(size: u64) {
    println!("\n1152 trials, {size} observers each. Coverage is of robust's 95% intervals.\n");
    heading(
        "Population | Paper, dB | Robust, dB | Paper, bias RMSE | Robust, bias RMSE | Bias | Boundary | Strength | Concavity | Lapse",
    );
    for population in
        SimulatedPopulation::ALL.into_iter().filter(|one| is_wanted(&format!("{one:?}")))
    {
        let (observers, tallies) = cohort(population, size);
        let [robust, paper] = Method::ALL.map(|method| fit_all(&tallies, method));
        let [(paper_db, paper_deg), (robust_db, robust_deg)] =
            [&paper, &robust].map(|fits| errors(&observers, fits.iter().map(|fit| &fit.prior)));
        let covered: Vec<[bool; 5]> = observers.iter().zip(&robust).map(covers).collect();
        let coverage =
            [0, 1, 2, 3, 4].map(|i| percent(covered.iter().map(|row| row[i]))).join(" | ");
        println!(
            "| {population:?} | {paper_db:.2} | {robust_db:.2} | {paper_deg:.2}° | {robust_deg:.2}° | {coverage} |"
        );
    }
}

/// What makes a typical person one of another kind.
type Quirk = fn(&mut SimulatedPerson, &mut ChaCha8Rng);

fn people(size: u64) {
    let convex: Quirk = |one, rng| one.constant = 0.7 + 0.5 * rng.sample::<f64, _>(StandardNormal);
    let sharp: Quirk = |one, rng| one.amplitude = rng.random_range(20.0..90.0);
    let rows: [(&str, u32, Quirk); 13] = [
        ("Typical", 1152, |_, _| {}),
        ("Consistent", 1152, |one, rng| one.amplitude = rng.random_range(4.0..12.0)),
        ("Step", 1152, |one, _| (one.habit, one.constant) = (Habit::Step, 0.0)),
        ("Sharp", 1152, sharp),
        ("Convex", 1152, convex),
        ("Convex", 144, convex),
        ("Sampling", 1152, |one, _| one.habit = Habit::Sampling),
        ("Sticky", 1152, |one, _| one.habit = Habit::Sticky),
        ("Logistic", 1152, |one, _| one.habit = Habit::Logistic),
        ("Drifting", 1152, |one, _| one.habit = Habit::Drifting),
        ("Sharp", 288, sharp),
        ("Nearly sharp", 1152, |one, rng| one.amplitude = rng.random_range(12.0..20.0)),
        ("Sharp, logistic", 1152, |one, rng| {
            (one.amplitude, one.habit) = (rng.random_range(20.0..90.0), Habit::Logistic);
        }),
    ];
    println!("\nPeople who need not obey the model, {size} in each row.\n");
    heading(
        "People | Trials | Bias RMSE | Half its interval | Bias covered | Concavity covered | Strength covered | Drift flagged",
    );
    for (row, (name, trials, quirk)) in (100..).zip(rows).filter(|(_, row)| is_wanted(row.0)) {
        let runs = on_every_core(&Vec::from_iter(0..size), |&index| {
            let rng = &mut stream(row, index);
            let mut person = SimulatedPerson::typical(rng);
            quirk(&mut person, rng);
            let answers = person.answers(36, trials, rng);
            let tally = answers.iter().copied().collect();
            let found = fit(&tally, &FitSettings::default()).expect("every fit converges");
            let flagged = drift(&answers, &found).is_some_and(|test| test.p_value < 0.01);
            (person, found, flagged)
        });
        let errors = runs.iter().map(|(person, fit, _)| {
            fit.headline().direction().degrees_from(Angle::from_bias(person.bias_deg))
        });
        let margins: f64 = runs.iter().filter_map(|(_, fit, _)| fit.headline().margin_deg()).sum();
        let bias = percent(runs.iter().map(|(person, fit, _)| {
            fit.headline().interval_deg.is_some_and(|arc| arc_contains(arc, person.bias_deg))
        }));
        let concavity = percent(runs.iter().map(|(person, fit, _)| {
            let truth = 1.0 / (1.0 + (person.constant * SQRT_2 * HUMAN_SIGMA.nats()).exp());
            fit.concavity_interval.is_some_and(|[from, to]| (from..=to).contains(&truth))
        }));
        let strength = percent(runs.iter().map(|(person, fit, _)| {
            let kappa = person.amplitude * HUMAN_SIGMA.nats() / SQRT_2;
            let truth = Prior::von_mises(Angle::UP, kappa).mean_vector().1;
            fit.mean_vector_length_interval.is_some_and(|[from, to]| (from..=to).contains(&truth))
        }));
        println!(
            "| {name} | {trials} | {:.1}° | {:.1}° | {bias} | {concavity} | {strength} | {} |",
            root_mean_square(&Vec::from_iter(errors)),
            margins / size as f64,
            percent(runs.iter().map(|&(.., flagged)| flagged))
        );
    }
}

fn mgcv(size: u64) {
    use SimulatedPopulation::{Mixed, Peaked, TwoLights};
    let size = size.div_ceil(4);
    println!("\nError in decibels, and bias RMSE, on the same {size} observers in each row.\n");
    heading("Population | robust | paper | mgcv | mgcv with 3% lapses");
    for population in [Mixed, Peaked, TwoLights] {
        let (observers, tallies) = cohort(population, size);
        let Some((_, rows)) = run_r("mgcv.R", &tallies) else { return };
        let spline = |z: &[f64]| {
            let log_masses = z.iter().map(|z| z * SQRT_2 * HUMAN_SIGMA.nats() / 2.0);
            Prior::from_log_masses(log_masses).identified()
        };
        let ours = Method::ALL
            .map(|method| fit_all(&tallies, method).into_iter().map(|fit| fit.prior).collect());
        let theirs =
            [0..36, 36..72].map(|part| rows.iter().map(|row| spline(&row[part.clone()])).collect());
        let cells = ours.into_iter().chain(theirs).map(|priors: Vec<Prior>| {
            let (decibels, degrees) = errors(&observers, &priors);
            format!("{decibels:.2} dB, {degrees:.2}°")
        });
        println!("| {population:?} | {} |", Vec::from_iter(cells).join(" | "));
    }
}

fn bootstrap(size: u64) {
    let size = size.div_ceil(4);
    println!(
        "\nCoverage of method paper's bias interval, from 400 refits, {size} observers each.\n"
    );
    heading("Population | Cross-validated λ | λ = 400");
    for population in [
        SimulatedPopulation::Mixed,
        SimulatedPopulation::Lapsing,
        SimulatedPopulation::Skewed,
        SimulatedPopulation::Rough,
    ] {
        let (observers, tallies) = cohort(population, size);
        let coverage = [None, Some(400.0)].map(|lambda| {
            let settings =
                FitSettings::new(Method::Paper, 2.0, lambda, 400).expect("valid settings");
            let fits =
                on_every_core(&tallies, |tally| fit(tally, &settings).expect("it converges"));
            percent(observers.iter().zip(&fits).map(|pair| covers(pair)[0]))
        });
        println!("| {population:?} | {} |", coverage.join(" | "));
    }
}

fn adaptive(size: u64) {
    use SimulatedPopulation::{Downward, Mixed, Sideways};
    boundary_heading(size);
    for population in [Mixed, Sideways, Downward] {
        runs(population, size, "Adaptive", r#""adaptive":{"trials":72}"#, Method::Robust);
    }
    runs(Mixed, size, "Adaptive", r#""adaptive":{"trials":288}"#, Method::Robust);
    runs(Mixed, size, "Even", r#""blocks":2"#, Method::Robust);
    runs(Mixed, size, "Even", r#""blocks":8"#, Method::Robust);
    runs(Mixed, size, "Even, method paper", r#""blocks":32"#, Method::Paper);
}

fn stopping(size: u64) {
    use SimulatedPopulation::{Downward, Mixed, Sideways};
    boundary_heading(size);
    for population in [Mixed, Sideways, Downward] {
        let settings = r#""adaptive":{"trials":288,"target_deg":10}"#;
        runs(population, size, "Until ±10°", settings, Method::Robust);
    }
}

fn boundary_heading(size: u64) {
    println!("\nError of the boundary bias, {size} observers each.\n");
    heading("Design | Population | Mean trials | RMSE | 99th percentile | Worst | Coverage");
}

/// Prints one row, from whole runs of the experiment's own state machine.
fn runs(population: SimulatedPopulation, size: u64, design: &str, settings: &str, method: Method) {
    let study =
        Study::from_json(&format!(r#"{{"sessions":1,{settings}}}"#)).expect("a valid study");
    let run = |&index: &u64| {
        let (observer, mut rng) = member(population, index);
        let run = simulate_run(&study, "simulated", &observer, &mut rng);
        (observer, run.answers().iter().map(|row| row.answer.outcome()).collect::<Tally>())
    };
    let (observers, tallies): (Vec<_>, Vec<_>) =
        on_every_core(&Vec::from_iter(0..size), run).into_iter().unzip();
    let fits = fit_all(&tallies, method);
    let error = |(truth, fit): (&ObserverModel, &Fit)| {
        Angle::from_bias(fit.boundary_bias_deg).degrees_from(truth.prior.boundary()).abs()
    };
    let mut errors: Vec<f64> = observers.iter().zip(&fits).map(error).collect();
    errors.sort_by(f64::total_cmp);
    let coverage = match method {
        Method::Robust => percent(observers.iter().zip(&fits).map(|pair| covers(pair)[1])),
        Method::Paper => String::new(),
    };
    println!(
        "| {design} | {population:?} | {:.0} | {:.2}° | {:.1}° | {:.1}° | {coverage} |",
        fits.iter().map(|fit| f64::from(fit.trials)).sum::<f64>() / size as f64,
        root_mean_square(&errors),
        errors[errors.len() * 99 / 100],
        errors[errors.len() - 1],
    );
}

fn fit_all(tallies: &[Tally], method: Method) -> Vec<Fit> {
    let settings = FitSettings::default().with_method(method);
    on_every_core(tallies, |tally| fit(tally, &settings).expect("every fit converges"))
}

fn on_every_core<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    items.par_iter().map(work).collect()
}

/// The root mean square errors of the odds, in decibels, and of the bias, in degrees.
fn errors<'a>(
    observers: &[ObserverModel],
    priors: impl IntoIterator<Item = &'a Prior>,
) -> (f64, f64) {
    let error = |(truth, prior): (&ObserverModel, &Prior)| {
        let turn = prior.mean_vector().0.degrees_from(truth.prior.identified().mean_vector().0);
        (prior.odds_difference(&truth.prior).0, turn)
    };
    let (decibels, degrees): (Vec<f64>, Vec<f64>) = observers.iter().zip(priors).map(error).unzip();
    (root_mean_square(&decibels), root_mean_square(&degrees))
}

/// Whether the intervals hold the true bias, boundary bias, strength, concavity and lapse rate.
fn covers((truth, fit): (&ObserverModel, &Fit)) -> [bool; 5] {
    let (mean, length) = truth.prior.identified().mean_vector();
    let arc = |arc: Option<_>, at: Angle| arc.is_some_and(|arc| arc_contains(arc, at.bias_deg()));
    let line =
        |range: Option<[f64; 2]>, x| range.is_some_and(|[from, to]| (from..=to).contains(&x));
    [
        arc(fit.bias_interval_deg, mean),
        arc(fit.boundary_bias_interval_deg, truth.prior.boundary()),
        line(fit.mean_vector_length_interval, length),
        line(fit.concavity_interval, truth.concavity),
        line(fit.lapse_interval, truth.lapse),
    ]
}
