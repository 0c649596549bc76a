use std::borrow::Cow;

use csv::StringRecord;
use experiment::trial_file::FORMAT_VERSION;
use experiment::{Angle, KeyCheck, Shape};
use fit::Count;

use super::cell;
use super::context::Context;
use super::error::{OUR_ANSWERS, Problem};
use super::layout::{Layout, TrialFile};
use super::mapping::TimeUnit;
use super::rows::is_shifted;
use super::table::SessionKey;
use super::trial::TrialRow;

/// No design turns this often, so a larger angle is a date, a time or the wrong column.
const MAX_WRITTEN_ANGLE: f64 = 3600.0;

/// How a spreadsheet's last row starts, where it would otherwise pass for a participant's counts.
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// What a row holds.
pub enum Content {
    /// One answer. Outside our trial file its number is 0.
    Trial(TrialRow),
    /// The answers at one angle.
    Count(Angle, Count),
    /// No usable answer, for this reason.
    LeftOut(Cow<'static, str>),
}

/// A row, read through its table's layout.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) context: &'a Context,
    /// Its cells.
    pub cells: &'a StringRecord,
}

impl<'a> Row<'a> {
    /// The names of its cells.
    pub fn header(&self) -> &'a StringRecord {
        &self.layout.header
    }

    /// Whose row it is. The participant is empty if nothing has named one so far.
    pub fn key(&self) -> SessionKey<&'a str> {
        let Layout { study, participant, condition, part, session, trial_file, .. } = *self.layout;
        let run = self.text(trial_file.map(|file| file.run));
        let participant = Some(self.text(participant)).filter(|name| !name.is_empty());
        // A spreadsheet or pandas may have turned session 1 into 1.0.
        let session = self.text(session);
        let session = match session.split_once(['.', ',']) {
            Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
            _ => session,
        };
        SessionKey {
            study: self.label(study),
            participant: participant.unwrap_or(run),
            condition: self.label(condition),
            part: self.label(part),
            session,
            run,
        }
    }

    /// The number of the result that it lies in.
    pub(super) fn result(&self) -> u32 {
        self.context.result
    }

    /// The name of each further column, and its value, which may be empty.
    pub(super) fn facts(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.layout
            .facts
            .iter()
            .map(move |(name, at)| (name.as_str(), cell::label(self.cells, *at)))
    }

    /// Why the analyst excluded it, if it comes from an export that says so.
    pub(super) fn exclusion(&self) -> Option<String> {
        let (_, reason) = self.layout.exclusion.filter(|&(at, _)| cell::is_true(self.value(at)))?;
        Some(self.text(Some(reason)).into())
    }

    /// The angle and the answer, as written.
    pub(super) fn written(&self) -> [&'a str; 2] {
        [self.layout.angle, self.layout.answer].map(|at| self.value(at))
    }

    pub(super) fn content(&self) -> Result<Content, Problem> {
        if let Some(reason) = self.reason_to_leave_out()? {
            return Ok(Content::LeftOut(reason));
        }
        let layout = self.layout;
        if let Some(trials) = layout.trials {
            return self.count(trials);
        }
        let answer = self.value(layout.answer);
        let response = match layout.mapping {
            Some(mapping) => mapping
                .response
                .shape_of(answer)
                .map(|shape| self.counterbalanced(shape))
                .transpose()?,
            None => named(answer),
        };
        match response {
            Some(response) => self.trial(response).map(Content::Trial),
            None if cell::is_missing(answer) => Ok(Content::LeftOut("no answer".into())),
            None if layout.mapping.is_none() => Err(self.bad(layout.answer, OUR_ANSWERS)),
            None => {
                let reason = format!("the answer {:?} is not mapped", cell::excerpt(answer));
                Ok(Content::LeftOut(reason.into()))
            }
        }
    }

    /// The marked disc's shape, if the angle is the light's.
    pub(super) fn marked_shape(&self) -> Result<Option<Shape>, Problem> {
        let choice = self.layout.mapping.and_then(|mapping| mapping.angle.shape());
        let Some((at, choice)) = self.layout.shape.zip(choice) else { return Ok(None) };
        let shape = choice.shape_of(self.value(at));
        shape.map(Some).ok_or_else(|| self.bad(at, "one of the shapes in the mapping"))
    }

    fn reason_to_leave_out(&self) -> Result<Option<Cow<'static, str>>, Problem> {
        let (layout, width) = (self.layout, self.header().len());
        if is_shifted(self.cells, width) {
            return Err(Problem::ExtraCells);
        }
        if self.cells.len() < width {
            if self.cells.iter().next_back().is_some_and(|last| last.contains(['\n', '\r'])) {
                return Err(Problem::OpenQuote);
            }
            // Without its later cells, the trial could be filed under the wrong condition or part.
            let read = [layout.condition, layout.part, layout.trial_kind].into_iter().flatten();
            let last = read.fold(layout.answer + 1, usize::max);
            if layout.trial_file.is_some() && self.cells.len() <= last {
                return Ok(Some("the row is cut short".into()));
            }
        }
        let filters = layout.mapping.iter().flat_map(|mapping| &mapping.filter);
        let mut tests = filters.zip(&layout.filters);
        if let Some((filter, _)) = tests.find(|&(filter, &at)| !filter.passes(self.value(at))) {
            return Ok(Some(format!("filtered out by {}", filter.column).into()));
        }
        Ok(match self.written().map(cell::is_missing) {
            [true, true] => Some("no angle and no answer".into()),
            // Other tools record the keys that dismiss instructions in the same column.
            [true, false] if layout.mapping.is_some() => Some("no angle".into()),
            // Only in a trial file does a catch trial have a place of its own.
            _ if layout.trial_file.is_none() && self.is_catch() => Some("a catch trial".into()),
            _ => None,
        })
    }

    fn trial(&self, response: Shape) -> Result<TrialRow, Problem> {
        let layout = self.layout;
        let angle = if self.is_catch() { Angle::UP } else { self.angle()? };
        let mut trial = TrialRow::new(0, angle, response, self.rt_ms()?);
        if self.is_catch() {
            let at = layout.shape.ok_or_else(|| Problem::MissingColumn("marked_shape".into()))?;
            trial.mark_catch(
                named(self.value(at)).ok_or_else(|| self.bad(at, "convex or concave"))?,
            );
        }
        match layout.trial_file {
            Some(file) => self.identify(&mut trial, file)?,
            None => self.require_participant()?,
        }
        Ok(trial)
    }

    fn is_catch(&self) -> bool {
        self.text(self.layout.trial_kind).eq_ignore_ascii_case("catch")
    }

    /// The shape that a mapped answer stands for, given this participant's keys.
    fn counterbalanced(&self, listed: Shape) -> Result<Shape, Problem> {
        let keys = self.layout.mapping.and_then(|mapping| mapping.counterbalance.as_ref());
        let Some((at, keys)) = self.layout.counterbalance.zip(keys) else { return Ok(listed) };
        let swapped = keys.swaps(cell::value(self.text(Some(at))));
        match swapped
            .ok_or_else(|| self.bad(at, "one of the mapping's values for counterbalance"))?
        {
            true => Ok(if listed == Shape::Convex { Shape::Concave } else { Shape::Convex }),
            false => Ok(listed),
        }
    }

    fn identify(&self, trial: &mut TrialRow, file: TrialFile) -> Result<(), Problem> {
        let version = self.whole(file.version)?;
        if version > FORMAT_VERSION {
            return Err(Problem::NewerVersion(version));
        }
        if self.value(file.run).is_empty() {
            return Err(self.bad(file.run, "filled in on every row"));
        }
        trial.number = self.whole(file.trial)?;
        let given = file.interruptions.filter(|&at| !cell::is_missing(self.value(at)));
        let interruptions = given.map_or(Ok(0), |at| self.whole(at))?;
        let failed = |check| self.text(check).eq_ignore_ascii_case(KeyCheck::Failed.name());
        trial.mark(interruptions > 0, failed(file.key_check), failed(file.screen_check));
        Ok(())
    }

    fn count(&self, trials: usize) -> Result<Content, Problem> {
        let at = self.layout.answer;
        if [at, trials].into_iter().all(|at| cell::is_missing(self.value(at))) {
            return Ok(Content::LeftOut("no answer".into()));
        }
        if TOTALS.iter().any(|total| cell::same_name(total, self.value(0))) {
            return Ok(Content::LeftOut("a row of totals".into()));
        }
        self.require_participant()?;
        let angle = self.angle()?;
        let count = Count { convex: self.whole(at)?, trials: self.whole(trials)? };
        if count.convex > count.trials {
            return Err(self.bad(at, &format!("at most the {} trials", count.trials)));
        }
        Ok(Content::Count(angle, count))
    }

    /// Another tool may name the participant on a row of its own, before the trials or after them.
    fn require_participant(&self) -> Result<(), Problem> {
        let is_due = self.layout.mapping.is_none() || self.context.trials_are_named;
        match self.layout.participant {
            Some(at) if is_due && self.value(at).is_empty() => Err(self.unnamed()),
            _ => Ok(()),
        }
    }

    /// The fault of a table in which there is no telling whose some rows are.
    pub(super) fn unnamed(&self) -> Problem {
        let column = self.layout.participant.and_then(|at| self.header().get(at)).unwrap_or("");
        let (column, rule) = (cell::excerpt(column.trim()), "filled in on every row".into());
        Problem::BadValue { column, value: String::new(), rule }
    }

    fn angle(&self) -> Result<Angle, Problem> {
        let at = self.layout.angle;
        let written = cell::number(self.value(at)).ok_or_else(|| self.bad(at, "a number"))?;
        if written.abs() > MAX_WRITTEN_ANGLE {
            return Err(self.bad(at, &format!("within ±{MAX_WRITTEN_ANGLE}")));
        }
        let Some(mapping) = self.layout.mapping else { return Ok(Angle::from_degrees(written)) };
        let direction = mapping.angle.direction_of(written);
        let lit_opposite = self.marked_shape()? == Some(Shape::Concave);
        Ok(if lit_opposite { direction.opposite() } else { direction })
    }

    fn rt_ms(&self) -> Result<Option<f64>, Problem> {
        let Some((at, unit)) = self.layout.rt else { return Ok(None) };
        let value = self.value(at);
        // Some tools write a negative time for none.
        match (cell::number(value), unit) {
            (Some(time), _) if time < 0.0 => Ok(None),
            (Some(s), TimeUnit::S) => Ok(Some(s * 1e3)),
            (Some(ms), TimeUnit::Ms) => self.milliseconds(at, ms).map(Some),
            (None, _) if cell::is_missing(value) => Ok(None),
            (None, _) => Err(self.bad(at, "a number")),
        }
    }

    /// A time that reads as `ms` if its point or comma is the decimal mark. The times above tell
    /// whether `1.225` is that or a thousand times more.
    fn milliseconds(&self, at: usize, ms: f64) -> Result<f64, Problem> {
        let value = self.value(at);
        let Some(mark) = ['.', ','].into_iter().find(|&mark| cell::may_be_thousands(value, mark))
        else {
            return Ok(ms);
        };
        let as_we_write = self.layout.trial_file.is_some() && mark == '.';
        match self.context.decimal_mark {
            _ if cell::decimal_mark(value).is_some() => Ok(ms),
            Some(decimal_mark) => Ok(if mark == decimal_mark { ms } else { (ms * 1e3).round() }),
            None if as_we_write => Ok(ms),
            None => Err(self.bad(at, "in milliseconds, written without a thousands separator")),
        }
    }

    fn whole(&self, at: usize) -> Result<u32, Problem> {
        cell::whole(self.value(at)).ok_or_else(|| self.bad(at, "a whole number, in digits alone"))
    }

    fn value(&self, at: usize) -> &'a str {
        cell::value(self.cells.get(at).unwrap_or(""))
    }

    fn text(&self, at: Option<usize>) -> &'a str {
        at.map_or("", |at| self.context.text(self.layout, self.cells, at))
    }

    /// Text that may be absent, where R writes `NA` back for an empty cell.
    fn label(&self, at: Option<usize>) -> &'a str {
        Some(self.text(at)).filter(|&text| text != "NA").unwrap_or("")
    }

    fn bad(&self, at: usize, rule: &str) -> Problem {
        Problem::BadValue {
            column: cell::excerpt(self.header().get(at).unwrap_or("").trim()),
            value: cell::excerpt(self.value(at)),
            rule: rule.into(),
        }
    }
}

fn named(shape: &str) -> Option<Shape> {
    Shape::ALL.into_iter().find(|known| shape.eq_ignore_ascii_case(known.name()))
}
