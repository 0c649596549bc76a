use experiment::trial_file::FORMAT_VERSION;
use experiment::{Angle, KeyCheck, Shape};
use fit::Count;

use crate::batch::{Counted, Key};
use crate::cells::Cells;
use crate::context::Context;
use crate::error::{OUR_ANSWERS, Problem};
use crate::layout::{Layout, TrialFile};
use crate::left_out::Reason;
use crate::mapping::TimeUnit;
use crate::origin::Origin;
use crate::trial::{LAST_NUMBER, Trial};
use crate::{Text, cell};

/// No design turns this often, so a larger angle is a date, a time or the wrong column.
const MAX_WRITTEN_ANGLE: f64 = 3600.0;

/// How a spreadsheet's last row starts, where it would otherwise pass for a participant's counts.
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// What a row holds.
pub enum Content {
    /// One answer. Its number is 0 unless this program wrote the table.
    Trial(Trial),
    /// The answers at one angle.
    Count(Counted),
    /// No usable answer, for this reason.
    LeftOut(Reason),
}

/// A row, read through its table's layout.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(crate) layout: &'a Layout<'a>,
    pub(crate) context: &'a Context,
    /// Its cells.
    pub cells: &'a Cells,
    /// Its place among the table's rows that are not blank, from 1.
    pub line: u32,
}

impl<'a> Row<'a> {
    /// The names of its cells.
    fn header(&self) -> &'a Cells {
        &self.layout.header
    }

    /// Whose row it is. The participant is empty if nothing has named one so far.
    pub fn key(&self) -> Key<&'a str> {
        let Layout { study, participant, condition, part, session, trial_file, .. } = *self.layout;
        let run = self.text(trial_file.map(|file| file.run));
        let participant = Some(self.text(participant)).filter(|name| !name.is_empty());
        // A spreadsheet or pandas may have turned session 1 into 1.0.
        let session = self.text(session);
        let session = match session.split_once(['.', ',']) {
            Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
            _ => session,
        };
        Key {
            study: self.label(study),
            participant: participant.unwrap_or(run),
            condition: self.label(condition),
            part: self.label(part),
            session,
            run,
            dataset: self.text(self.layout.dataset),
        }
    }

    /// The name of each further column, and its value, which may be empty.
    pub fn further(self) -> impl Iterator<Item = (&'a Text, &'a str)> {
        self.layout.further.iter().map(move |(name, at)| (name, cell::label(self.cells.get(*at))))
    }

    /// The sitting that it comes from, if it is a row of a dataset that says so.
    pub fn declared_origin(&self) -> Option<Origin> {
        self.text(self.layout.origin).parse().ok()
    }

    /// When it was answered, if it is a row of a trial file that says so.
    pub fn clock_s(&self) -> Option<f64> {
        cell::whole(self.value(self.layout.trial_file?.clock?)).map(f64::from)
    }

    /// The angle and the answer, as written.
    pub(crate) fn written(&self) -> [&'a str; 2] {
        [self.layout.angle, self.layout.answer].map(|at| self.value(at))
    }

    pub(crate) fn content(&self) -> Result<Content, Problem> {
        if let Some(reason) = self.reason_to_leave_out()? {
            return Ok(Content::LeftOut(reason));
        }
        let layout = self.layout;
        if let Some(trials) = layout.trials {
            return self.count(trials);
        }
        let answer = self.value(layout.answer);
        let response = match layout.choice {
            Some(choice) => choice.shape_of(answer),
            None => named(answer),
        };
        match response.map(|shape| self.counterbalanced(shape)).transpose()? {
            Some(response) => self.trial(response).map(Content::Trial),
            None if cell::is_missing(answer) => Ok(Content::LeftOut(Reason::NoAnswer)),
            None if layout.choice.is_none() => Err(self.bad(layout.answer, OUR_ANSWERS)),
            None => Ok(Content::LeftOut(Reason::Unmapped(cell::excerpt(answer).into()))),
        }
    }

    /// The marked disc's shape, if the angle is the light's.
    pub(crate) fn marked_shape(&self) -> Result<Option<Shape>, Problem> {
        let choice = self.layout.mapping.and_then(|mapping| mapping.angle.shape());
        let Some((at, choice)) = self.layout.shape.zip(choice) else { return Ok(None) };
        let shape = choice.shape_of(self.value(at));
        shape.map(Some).ok_or_else(|| self.bad(at, "one of the shapes in the mapping"))
    }

    fn reason_to_leave_out(&self) -> Result<Option<Reason>, Problem> {
        let (layout, width) = (self.layout, self.header().len());
        if self.cells.is_shifted(width) {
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
                return Ok(Some(Reason::CutShort));
            }
        }
        let filters = layout.mapping.iter().flat_map(|mapping| &mapping.filter);
        let mut tests = filters.zip(&layout.filters);
        if let Some((filter, _)) = tests.find(|&(filter, &at)| !filter.passes(self.value(at))) {
            return Ok(Some(Reason::Filtered(filter.column.as_str().into())));
        }
        Ok(match self.written().map(cell::is_missing) {
            [true, true] => Some(Reason::Neither),
            // Other tools record the keys that dismiss instructions in the same column.
            [true, false] if layout.choice.is_some() => Some(Reason::NoAngle),
            // Only in a trial file does a catch trial have a place of its own.
            _ if layout.trial_file.is_none() && self.is_catch() => Some(Reason::Catch),
            _ => None,
        })
    }

    fn trial(&self, response: Shape) -> Result<Trial, Problem> {
        let layout = self.layout;
        let trial = if self.is_catch() {
            let at = layout.shape.ok_or_else(|| Problem::MissingColumn("marked_shape".into()))?;
            let shown = named(self.value(at)).ok_or_else(|| self.bad(at, "convex or concave"))?;
            Trial::new(Angle::UP, None, response, self.rt_ms()?).catch_showing(shown)
        } else {
            Trial::new(self.angle()?, self.scene()?, response, self.rt_ms()?)
        };
        let trial = match layout.trial_file {
            Some(file) => self.as_in_trial_file(trial, file)?,
            None => self.require_participant().map(|()| trial)?,
        };
        let Some(at) = layout.number else { return Ok(trial) };
        match self.whole(at)? {
            number @ ..=LAST_NUMBER => Ok(trial.numbered(number)),
            _ => Err(self.bad(at, &format!("at most {LAST_NUMBER}"))),
        }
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

    /// Checks a row of our trial file, and adds to its trial what only that file records.
    fn as_in_trial_file(&self, trial: Trial, file: TrialFile) -> Result<Trial, Problem> {
        let version = self.whole(file.version)?;
        if version > FORMAT_VERSION {
            return Err(Problem::NewerVersion(version));
        }
        if self.value(file.run).is_empty() {
            return Err(self.bad(file.run, "filled in on every row"));
        }
        let given = file.interruptions.filter(|&at| !cell::is_missing(self.value(at)));
        let interruptions = given.map_or(Ok(0), |at| self.whole(at))?;
        let failed = |check| self.text(check).eq_ignore_ascii_case(KeyCheck::Failed.name());
        let trial = trial.interrupted_if(interruptions > 0);
        Ok(trial.after_failed_checks(failed(file.key_check), failed(file.screen_check)))
    }

    fn count(&self, trials: usize) -> Result<Content, Problem> {
        let at = self.layout.answer;
        if [at, trials].into_iter().all(|at| cell::is_missing(self.value(at))) {
            return Ok(Content::LeftOut(Reason::NoAnswer));
        }
        if TOTALS.iter().any(|total| cell::same_name(total, self.value(0))) {
            return Ok(Content::LeftOut(Reason::Totals));
        }
        self.require_participant()?;
        let angle = self.angle()?;
        let count = Count { convex: self.whole(at)?, trials: self.whole(trials)? };
        if count.convex > count.trials {
            return Err(self.bad(at, &format!("at most the {} trials", count.trials)));
        }
        Ok(Content::Count(Counted { angle, scene: self.scene()?, count }))
    }

    /// Another tool may name the participant on a row of its own, before the trials or after them.
    fn require_participant(&self) -> Result<(), Problem> {
        let is_due = self.layout.choice.is_none() || self.context.trials_are_named;
        match self.layout.participant {
            Some(at) if is_due && self.value(at).is_empty() => Err(self.unnamed()),
            _ => Ok(()),
        }
    }

    /// The fault of a table in which there is no telling whose some rows are.
    pub(crate) fn unnamed(&self) -> Problem {
        let column = self.layout.participant.map_or("", |at| self.header().get(at));
        let (column, rule) = (cell::excerpt(column.trim()), "filled in on every row".into());
        Problem::BadValue { column, value: String::new(), rule }
    }

    fn angle(&self) -> Result<Angle, Problem> {
        let direction = self.direction(self.layout.angle)?;
        let lit_opposite = self.marked_shape()? == Some(Shape::Concave);
        Ok(if lit_opposite { direction.opposite() } else { direction })
    }

    fn scene(&self) -> Result<Option<Angle>, Problem> {
        let given = self.layout.scene.filter(|&at| !cell::is_missing(self.value(at)));
        given.map(|at| self.direction(at)).transpose()
    }

    /// The direction on the screen that a cell stands for.
    fn direction(&self, at: usize) -> Result<Angle, Problem> {
        let written = cell::number(self.value(at)).ok_or_else(|| self.bad(at, "a number"))?;
        if written.abs() > MAX_WRITTEN_ANGLE {
            return Err(self.bad(at, &format!("within ±{MAX_WRITTEN_ANGLE}")));
        }
        Ok(match self.layout.mapping {
            Some(mapping) => mapping.angle.direction_of(written),
            None => Angle::from_degrees(written),
        })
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
        match self.context.decimal_mark.or_else(|| self.decimal_mark_of_trial_file()) {
            _ if cell::decimal_mark(value).is_some() => Ok(ms),
            Some(decimal_mark) => Ok(if mark == decimal_mark { ms } else { (ms * 1e3).round() }),
            None => Err(self.bad(at, "in milliseconds, written without a thousands separator")),
        }
    }

    /// We write points. A spreadsheet that made them commas shows that in the stimulus's sizes.
    fn decimal_mark_of_trial_file(&self) -> Option<char> {
        self.layout.trial_file?;
        let has_comma = |value: &str| {
            value.contains(',')
                && !cell::may_be_thousands(value, ',')
                && cell::number(value).is_some()
        };
        let size = self.header().iter().position(|title| cell::same_name(title, "disc_deg"));
        let others = [self.layout.angle].into_iter().chain(size);
        Some(if others.map(|at| self.value(at)).any(has_comma) { ',' } else { '.' })
    }

    fn whole(&self, at: usize) -> Result<u32, Problem> {
        cell::whole(self.value(at)).ok_or_else(|| self.bad(at, "a whole number, in digits alone"))
    }

    fn value(&self, at: usize) -> &'a str {
        cell::value(self.cells.get(at))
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
            column: cell::excerpt(self.header().get(at).trim()),
            value: cell::excerpt(self.value(at)),
            rule: rule.into(),
        }
    }
}

fn named(shape: &str) -> Option<Shape> {
    Shape::ALL.into_iter().find(|known| shape.eq_ignore_ascii_case(known.name()))
}
