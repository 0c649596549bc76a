//! A run's own trial file, read back for the participant's result.
//!
//! It takes only what this crate writes, so that a phone needs none of the code that imports tables.

use crate::angle::Angle;
use crate::log::Outcome;
use crate::table::unguarded;
use crate::trial::Shape;

/// A participant's answers in one condition and part, to which one prior is fitted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnAnswers {
    /// The study's id.
    pub study: String,
    /// The participant's identifier.
    pub participant: String,
    /// The condition label, or nothing.
    pub condition: String,
    /// The part's name, or nothing.
    pub part: String,
    /// Whether a simulated observer gave them.
    pub simulated: bool,
    /// Whether their angles were chosen adaptively.
    pub adaptive: bool,
    /// Each session's number, with its shaded trials.
    pub sessions: Vec<(String, Vec<Outcome>)>,
    /// Whether each catch trial was answered rightly.
    pub catch_trials: Vec<bool>,
}

/// The answers in `trial_file`, in order of appearance.
pub fn read_back(trial_file: &str) -> Vec<OwnAnswers> {
    let mut reader = csv::Reader::from_reader(trial_file.as_bytes());
    let header = reader.headers().cloned().unwrap_or_default();
    let mut found: Vec<OwnAnswers> = Vec::new();
    for row in reader.records().map_while(Result::ok) {
        let cell = |name| header.iter().position(|n| n == name).map_or("", |i| unguarded(&row[i]));
        let angle = |name| cell(name).parse().ok().map(Angle::from_degrees);
        let response = Shape::ALL.into_iter().find(|shape| shape.name() == cell("response"));
        let Some(response) = response else { continue };
        let (condition, part, session) = (cell("condition"), cell("part"), cell("session"));
        let known = |own: &OwnAnswers| own.condition == condition && own.part == part;
        let own = entry(&mut found, known, || OwnAnswers {
            study: cell("study").into(),
            participant: cell("participant").into(),
            condition: condition.into(),
            part: part.into(),
            simulated: cell("simulated") == "1",
            adaptive: cell("design") == "adaptive",
            ..OwnAnswers::default()
        });
        // Only a catch trial has no angle.
        let Some(bright) = angle("angle_deg") else {
            own.catch_trials.push(response.name() == cell("marked_shape"));
            continue;
        };
        let outcome = (angle("scene_light_deg"), bright, response);
        let new_session = || (session.into(), Vec::new());
        entry(&mut own.sessions, |(number, _)| number == session, new_session).1.push(outcome);
    }
    found.retain(|own| !own.sessions.is_empty());
    found
}

fn entry<T>(list: &mut Vec<T>, known: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let place = list.iter().position(known).unwrap_or_else(|| {
        list.push(new());
        list.len() - 1
    });
    &mut list[place]
}
