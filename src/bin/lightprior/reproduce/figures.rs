//! The paper's Figures 2 to 5. The caption of each says that it is simulated.

use experiment::Angle;
use fit::{Decibels, Fit, ObserverModel, Prior};
use plot::{
    Axis, COLUMN, Captioned, Chart, Figure, Ink, Mark, PAGE, Panels, Print, PriorGrid, PriorPlot,
    Series, Stroke, Width,
};

use super::simulation::{HUMAN_KAPPA, Recovery};

/// Figure 2.
pub fn recovery(run: &Recovery) -> Print {
    let validation = Chart::cross_validation(&run.fit);
    let (closest, points) = (run.closest_lambda(), || run.divergences.iter().copied());
    let divergence = Chart {
        y: Axis::new("KL divergence × 1000"),
        series: vec![Series::line("", points()), Series::points("", points())],
        marks: vec![Mark::x(closest, format!("λ = {closest:.0}"))],
        ..validation.clone()
    };
    let overlay = Some(("True prior".into(), run.truth.clone()));
    let prior = PriorPlot { overlay, ..PriorPlot::of_fit(&run.fit) };
    let square = |chart| Box::new(Chart { aspect: Some(1.0), ..chart });
    let panels = Panels(vec![square(validation), square(divergence), Box::new(prior)]);
    print(panels, "Simulated observer: von Mises prior, κ = 0.33, 45° left, σ = 1 dB.", PAGE)
}

/// Figure 3.
pub fn cross_validation(fit: &Fit) -> Print {
    print(Chart::cross_validation(fit), "Simulated observer a of Figure 4, σ = 2 dB.", COLUMN)
}

/// Figure 4.
pub fn eight_observers(fits: &[Fit]) -> Print {
    let plot = |(letter, fit): (char, &Fit)| {
        PriorPlot::of_fit(fit).titled(&format!("{letter}: {:.0}° left", fit.bias_deg))
    };
    let grid = PriorGrid { plots: ('a'..).zip(fits).map(plot).collect(), ..PriorGrid::default() };
    let note = format!(
        "Simulated observers at the published biases, κ = {HUMAN_KAPPA}, fitted with λ = 400 and σ = 2 dB."
    );
    print(grid, &note, PAGE)
}

/// Figure 5, with a third panel for the answers that both observers give.
pub fn sigma_is_undetermined() -> Print {
    let observers = [2.0, 1.0].map(|sigma_db| ObserverModel {
        sigma: Decibels(sigma_db),
        ..ObserverModel::new(Prior::von_mises(Angle::UP, sigma_db / 2.0))
    });
    let answers = |observer: &ObserverModel| {
        let points = round_the_circle(|angle| observer.p_convex(angle));
        Series::line(format!("σ = {} dB", observer.sigma.0), points)
    };
    let [strong, weak] = &observers;
    let same_answers = Chart {
        title: "The same answers".into(),
        x: directions(),
        y: Axis::new("P(convex)").range(0.0, 1.0),
        series: vec![answers(strong), answers(weak).ink(Ink::Orange).stroke(Stroke::Dashed)],
        aspect: Some(1.0),
        ..Chart::default()
    };
    let panels = Panels(vec![
        Box::new(log_prior(strong)),
        Box::new(log_prior(weak)),
        Box::new(same_answers),
    ]);
    print(panels, "Simulated observers. Halving both log p and σ changes no prediction.", PAGE)
}

/// The log prior, with the noisy readings of it at one direction and its opposite.
fn log_prior(observer: &ObserverModel) -> Chart {
    let level = |angle| observer.prior.odds(angle).0 / 2.0;
    let sigma_db = observer.sigma.0;
    let reading = |degrees: f64| {
        let bell = (-30..=30).map(|step| f64::from(step) / 10.0);
        bell.map(move |z| {
            (degrees + 60.0 * (-z * z / 2.0).exp(), level(degrees.into()) + z * sigma_db)
        })
    };
    Chart {
        title: format!("σ = {sigma_db} dB"),
        x: directions(),
        y: Axis::new("Log prior (dB)").range(-10.0, 10.0),
        series: vec![
            Series::line("Log prior", round_the_circle(level)),
            Series::line("Reading at 30°", reading(30.0)).ink(Ink::Green),
            Series::line("at 210°", reading(210.0)).ink(Ink::Green).stroke(Stroke::Dashed),
        ],
        aspect: Some(1.0),
        ..Chart::default()
    }
}

fn round_the_circle(value: impl Fn(Angle) -> f64) -> impl Iterator<Item = (f64, f64)> {
    (0..=360).step_by(4).map(f64::from).map(move |degrees| (degrees, value(degrees.into())))
}

fn directions() -> Axis {
    Axis::new("Direction (90° is up)").range(0.0, 360.0).step(90.0).unit("°").reversed()
}

fn print(figure: impl Figure + 'static, note: &str, width: f64) -> Print {
    let figure = Captioned { figure: Box::new(figure), note: note.into(), detail: note.into() };
    Print::new(&figure, Width::Pixels(width))
}
