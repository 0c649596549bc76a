//! A simulated participant, who drives the same state machine as a person does.

use experiment::{
    Answer, Entry, Event, Header, KeyCheck, LOG_VERSION, Layout, MAX_PARTS, Presentation, Question,
    Run, Screen, ScreenCheck, SessionLink, Shape, Step, Study, TrialKind, random_name,
};
use rand::{Rng, RngExt};

use super::occasion::Occasion;
use super::person::{Person, Sort};
use crate::adaptive::{Suggestion, suggest};
use crate::baseline::baseline_bias_deg;
use crate::observer::ObserverModel;

/// The median of the simulated response times, unless another is expected.
const USUAL_RT_MS: f64 = 568.0;

/// A whole run of `study` by someone who has the same prior throughout, and ignores any scene.
pub fn simulate_run(
    study: &Study,
    participant: &str,
    observer: &ObserverModel,
    rng: &mut impl Rng,
) -> Run {
    let observers = vec![observer; study.design().parts().len()];
    simulate_parts(study, participant, study.condition(participant, None), &observers, rng)
}

/// A whole run of `study` in `condition`, with one of `observers` for each of the study's parts.
pub fn simulate_parts(
    study: &Study,
    participant: &str,
    condition: &str,
    observers: &[&ObserverModel],
    rng: &mut impl Rng,
) -> Run {
    drive(study, participant, condition, &observers, rng)
}

impl Person<'_> {
    /// Their run of `study` in `condition`, as far as they go.
    pub fn run(
        &self,
        study: &Study,
        participant: &str,
        condition: &str,
        rng: &mut impl Rng,
    ) -> Run {
        drive(study, participant, condition, self, rng)
    }
}

/// Whoever answers.
trait Respondent {
    /// The response, and its median time.
    fn respond(&self, shown: &Presentation, at: &Occasion, rng: &mut impl Rng) -> (Shape, f64);

    /// Their value of a fact that a question asks for.
    fn reply(&self, _question: &str) -> Option<String> {
        None
    }

    fn key_check(&self) -> KeyCheck {
        KeyCheck::Passed
    }

    /// The share of the study that they do, if they drop out.
    fn stops_after(&self) -> Option<f64> {
        None
    }
}

impl Respondent for &[&ObserverModel] {
    fn respond(&self, shown: &Presentation, _: &Occasion, rng: &mut impl Rng) -> (Shape, f64) {
        let observer = self[shown.part];
        let response = match shown.kind {
            TrialKind::Catch => name_side_view(shown, observer.lapse, rng),
            TrialKind::Practice | TrialKind::Shaded => observer.respond(shown.trial.angle(), rng),
        };
        (response, USUAL_RT_MS)
    }
}

impl Respondent for Person<'_> {
    fn respond(&self, shown: &Presentation, at: &Occasion, rng: &mut impl Rng) -> (Shape, f64) {
        let traits = self.traits(at);
        let meant = match shown.kind {
            TrialKind::Catch => name_side_view(shown, traits.lapse, rng),
            _ if rng.random::<f64>() < traits.p_convex(shown.trial.angle(), shown.trial.scene) => {
                Shape::Convex
            }
            _ => Shape::Concave,
        };
        (if self.sort == Sort::SwappedKeys { meant.opposite() } else { meant }, traits.rt_ms)
    }

    fn reply(&self, question: &str) -> Option<String> {
        self.facts.iter().find(|(name, _)| name == question).map(|(_, value)| value.clone())
    }

    fn key_check(&self) -> KeyCheck {
        if self.sort == Sort::SwappedKeys { KeyCheck::Failed } else { KeyCheck::Passed }
    }

    fn stops_after(&self) -> Option<f64> {
        self.stops_after
    }
}

/// A side view is named rightly, but for lapses.
fn name_side_view(shown: &Presentation, lapse: f64, rng: &mut impl Rng) -> Shape {
    if rng.random_bool(lapse / 2.0) { shown.trial.shape.opposite() } else { shown.trial.shape }
}

/// Counts where each trial stands, as the trial file will.
#[derive(Default)]
struct Progress {
    /// The blocks of the whole run that have begun.
    blocks: u32,
    /// For each part: the latest of those that held any of it, and how many did.
    parts: [(u32, u32); MAX_PARTS],
    /// This session's parts so far.
    order: Vec<usize>,
}

impl Progress {
    fn occasion<'a>(&mut self, run: &'a Run, shown: &Presentation) -> Occasion<'a> {
        let (latest, block) = &mut self.parts[shown.part];
        *block += u32::from(std::mem::replace(latest, self.blocks) != self.blocks);
        if !self.order.contains(&shown.part) {
            self.order.push(shown.part);
        }
        Occasion {
            study: run.study(),
            condition: &run.header().condition,
            part: shown.part,
            session: run.session(),
            part_order: self.order.iter().take_while(|&&part| part != shown.part).count() as u32
                + 1,
            block: *block,
            position: (run.part().stimulus.layout == Layout::Four).then_some(shown.trial.position),
        }
    }
}

fn drive(
    study: &Study,
    participant: &str,
    condition: &str,
    respondent: &impl Respondent,
    rng: &mut impl Rng,
) -> Run {
    let header = Header {
        version: LOG_VERSION,
        run: random_name(&rng.random::<[u8; 16]>()),
        participant: participant.into(),
        condition: condition.into(),
        seed: rng.random(),
        simulated: true,
        ..Header::default()
    };
    let screen = Screen {
        width: 1280.0,
        height: 800.0,
        pixel_ratio: 1.0,
        window_ratio: 1.0,
        pixels_per_degree: study.stimulus.pixels_per_degree,
        scale: 1.0,
        full_screen: study.full_screen,
    };
    let mut run = Run::new(header, study.clone());
    let planned: u32 = (1..=study.sessions).map(|at| study.design().trials(at, condition)).sum();
    let last = respondent.stops_after().map(|share| (share * f64::from(planned)).ceil() as usize);
    let (mut clock_ms, mut progress) = (0.0, Progress::default());
    let mut event = Event::Measured(screen);
    loop {
        run.apply(&Entry(clock_ms, event)).expect("each event answers the step before it");
        event = match run.step() {
            Step::Finished => return run,
            Step::Trial(_) if Some(run.answers().len()) == last => return run,
            Step::Begin { session, opens_at_ms } => {
                (progress.blocks, progress.order) = (progress.blocks + 1, Vec::new());
                clock_ms = clock_ms.max(opens_at_ms);
                Event::Entered(session, SessionLink::of(run.header()))
            }
            Step::Break => {
                progress.blocks += 1;
                Event::Continued
            }
            Step::Questions => Event::Responded(replies(study, respondent)),
            Step::Calibration => Event::Calibrated(None),
            Step::ScreenCheck => Event::ScreenChecked(ScreenCheck::Passed),
            Step::KeyCheck => Event::KeysChecked(respondent.key_check()),
            Step::Baseline(part) => {
                Event::BaselineMeasured(baseline_bias_deg(&run.outcomes(part).collect()))
            }
            Step::Plan => plan(&run),
            Step::Trial(shown) => {
                // Skewed like people's times.
                let skewed_ms = 400.0 + 900.0 * rng.random::<f64>() * rng.random::<f64>();
                let occasion = progress.occasion(&run, &shown);
                let (response, median_ms) = respondent.respond(&shown, &occasion, rng);
                let rt_ms = (skewed_ms * (median_ms / USUAL_RT_MS)).round();
                clock_ms += f64::from(shown.blank_ms) + rt_ms;
                Event::Answered(Answer::simulated(&shown, run.part(), response, rt_ms))
            }
            _ => Event::Continued,
        };
    }
}

/// As in a browser, where the choice is made while a trial is on screen, it sees every answer but
/// the latest.
fn plan(run: &Run) -> Event {
    let mut outcomes = run.outcomes(run.part_index().unwrap_or(0));
    if outcomes.next_back().is_none() {
        return Event::Planned(None);
    }
    let part = run.part();
    let target_deg = part.adaptive.and_then(|adaptive| adaptive.target_deg);
    let (angles, lights) = (part.angles.planning_grid(), part.stimulus.scene_lights());
    match suggest(&outcomes.collect(), angles, &lights, target_deg, run.header().seed) {
        None => Event::Converged,
        Some(Suggestion { axes, lights: None }) => Event::Planned(Some(axes)),
        Some(Suggestion { axes, lights: Some(lights) }) => Event::PlannedInScene(axes, lights),
    }
}

fn replies(study: &Study, respondent: &impl Respondent) -> Vec<(String, String)> {
    let names = study.questions.iter().map(Question::name);
    names.filter_map(|name| Some((name.into(), respondent.reply(name)?))).collect()
}
