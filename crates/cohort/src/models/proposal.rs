//! The models that a study's design calls for.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fit::model::Outcome;
use import::{Text, cell};

use super::ticks::Ticks;
use super::training::is_trained;
use crate::answers::SESSION;
use crate::columns::{CONDITION, PART, PART_ORDER};
use crate::formula::{Formula, Reading, Variable};
use crate::observer::About;
use crate::plan::Plan;

/// Parts that differ in these show the shading more or less well, which bears on the strength.
const VISIBILITY: [&str; 3] = ["contrast", "viewing_asked_ms", "mask_asked_ms"];

/// Sets of models, the most fitting first. The analysis takes the first whose leading model its data
/// allow. They follow from the design alone, so that no result chooses its own test.
pub(crate) fn candidates(plan: &Plan) -> Vec<Vec<Formula>> {
    let design = Design::of(plan);
    let has_conditions = design.varies(CONDITION);
    let mut candidates = Vec::from_iter(design.shifts().into_iter().map(|shift| vec![shift]));
    for within in design.ways_to_tell_parts_apart() {
        let crossed = within.iter().cloned().chain(has_conditions.then(|| CONDITION.into()));
        candidates.extend(design.models_by(&Vec::from_iter(crossed)));
    }
    for within in design.ways_to_tell_parts_apart().filter(|_| has_conditions) {
        candidates.extend(design.models_by(&within));
    }
    if has_conditions {
        candidates.extend(design.models_by(&[CONDITION.into()]));
    }
    if design.has_scenes() {
        candidates.extend(design.models_by(&[]));
    }
    candidates
}

/// The included observers, before any is fitted.
struct Design<'a> {
    observers: Vec<&'a About>,
    part_factors: &'a [Text],
}

impl<'a> Design<'a> {
    fn of(plan: &'a Plan) -> Self {
        let included = plan.observers.iter().filter(|observer| observer.exclusion.is_none());
        let observers = included.map(|observer| &*observer.about).collect();
        Self { observers, part_factors: &plan.columns.part_factors }
    }

    fn values(&self, column: &str) -> BTreeSet<&'a str> {
        self.observers.iter().filter_map(|observer| observer.facts.value(column)).collect()
    }

    fn varies(&self, column: &str) -> bool {
        self.values(column).len() > 1
    }

    fn has_scenes(&self) -> bool {
        self.observers.iter().any(|observer| observer.has_scene)
    }

    /// The parts' factors, if no two parts of a condition have the same levels, and then `part`.
    fn ways_to_tell_parts_apart(&self) -> impl Iterator<Item = Vec<Text>> {
        let factors =
            Vec::from_iter(self.part_factors.iter().filter(|name| self.varies(name)).cloned());
        let mut parts = HashMap::new();
        let tells_apart = self.observers.iter().all(|observer| {
            let levels = Vec::from_iter(factors.iter().map(|name| observer.facts.value(name)));
            let [condition, part] = observer.treatment();
            !levels.contains(&None) && *parts.entry((levels, condition)).or_insert(part) == part
        });
        let by_factors = Some(factors).filter(|factors| !factors.is_empty() && tells_apart);
        by_factors.into_iter().chain(self.varies(PART).then(|| vec![PART.into()]))
    }

    /// Whether a part came at different places in different people's sessions.
    fn is_counterbalanced(&self) -> bool {
        let mut places = BTreeMap::<_, BTreeSet<_>>::new();
        for observer in &self.observers {
            places
                .entry(observer.treatment())
                .or_default()
                .extend(observer.facts.get(PART_ORDER).map(|f| f.as_str()));
        }
        places.values().any(|places| places.len() > 1)
    }

    /// The models of some crossed factors: first allowing for the parts' order, and then without.
    fn models_by(&self, factors: &[Text]) -> Vec<Vec<Formula>> {
        let has_parts = factors.iter().any(|factor| factor != CONDITION);
        let mut orders = vec![false];
        if has_parts && self.is_counterbalanced() {
            orders.insert(0, true);
        }
        let mut ticks = Vec::new();
        if !factors.is_empty() {
            ticks.extend(self.readings(Outcome::Bias, factors));
        }
        if has_parts && VISIBILITY.iter().any(|column| self.differs_between_parts(column)) {
            ticks.extend(self.readings(Outcome::Strength, factors));
        }
        let models = |allows_for_order: bool| {
            let others = ticks.iter().map(|own| Ticks { allows_for_order, ..own.clone() });
            let all = self.weights(factors, allows_for_order).into_iter().chain(others);
            all.filter_map(|ticks| ticks.formula().ok()).collect()
        };
        orders.into_iter().map(models).collect()
    }

    /// The models of the weight. A part without a scene has none, so it is no level of them.
    fn weights(&self, factors: &[Text], with_order: bool) -> Vec<Ticks> {
        let observers = self.observers.iter().copied().filter(|one| one.has_scene).collect();
        let lit = Self { observers, part_factors: self.part_factors };
        if lit.observers.is_empty() {
            return Vec::new();
        }
        let factors = Vec::from_iter(factors.iter().filter(|name| lit.varies(name)).cloned());
        let allows_for_order = with_order && lit.varies(PART);
        let readings = lit.readings(Outcome::Weight, &factors).into_iter();
        readings.map(|ticks| Ticks { allows_for_order, ..ticks }).collect()
    }

    /// A value that only some parts have, such as a viewing time, sets them apart too.
    fn differs_between_parts(&self, column: &str) -> bool {
        BTreeSet::from_iter(self.observers.iter().map(|one| one.facts.value(column))).len() > 1
    }

    /// The factors as levels. If one has three or more levels that are all numbers, such as degrees
    /// of tilt, its slope comes first.
    fn readings(&self, outcome: Outcome, factors: &[Text]) -> Vec<Ticks> {
        let variable = |name: &Text, reading| Variable { column: name.to_string(), reading };
        let is_amount = |name: &&Text| {
            let levels = self.values(name);
            self.part_factors.contains(name)
                && levels.len() > 2
                && levels.iter().all(|l| cell::number(l).is_some())
        };
        let (amounts, labels): (Vec<&Text>, Vec<&Text>) = factors.iter().partition(is_amount);
        let slopes = Ticks {
            covariates: amounts.iter().map(|name| variable(name, Reading::Number)).collect(),
            own_slopes: true,
            ..Ticks::new(outcome, labels.iter().map(|name| variable(name, Reading::Unsaid)))
        };
        let levels =
            Ticks::new(outcome, factors.iter().map(|name| variable(name, Reading::Unsaid)));
        Some(slopes).filter(|_| !amounts.is_empty()).into_iter().chain([levels]).collect()
    }

    /// The shift at each time after the baseline, if any part is trained from one. Conditions that
    /// were all trained are pooled, since the shift has the sign of each one's training. A condition
    /// without training is a control group, and is kept apart.
    fn shifts(&self) -> Vec<Formula> {
        let trained = self.observers.iter().filter(|observer| is_trained(&observer.facts));
        let trained = BTreeSet::from_iter(trained.map(|observer| observer.treatment()[0]));
        if trained.is_empty() {
            return Vec::new();
        }
        let has_control = self.observers.iter().any(|one| !trained.contains(one.treatment()[0]));
        let has_sessions = self.observers.iter().any(|observer| observer.sessions.len() > 1);
        let mut times = Vec::from_iter(self.ways_to_tell_parts_apart());
        times.push(Vec::new());
        let sessions = [true, false].into_iter().filter(|&by_session| has_sessions || !by_session);
        let mut formulas = Vec::new();
        for by_session in sessions {
            for time in &times {
                let others = [by_session.then_some(SESSION), has_control.then_some(CONDITION)];
                let names = time.iter().map(Text::as_str).chain(others.into_iter().flatten());
                let factors =
                    names.map(|name| Variable { column: name.into(), reading: Reading::Unsaid });
                formulas.extend(Ticks::new(Outcome::Shift, factors).formula());
            }
        }
        formulas
    }
}
