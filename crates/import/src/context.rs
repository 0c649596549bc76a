//! What the rows above tell about the next.

use std::collections::BTreeMap;

use crate::cell;
use crate::cells::Cells;
use crate::layout::Layout;
use crate::mapping::PersonIs;

/// The state of one result: the rows from a header to the next.
#[derive(Clone)]
pub struct Context {
    /// The result's number, from 1. Our own tables say whose each row is, and count as one result.
    pub result: u32,
    /// The header's number, from 1.
    pub header: u32,
    /// What a row that is not a trial has stated for the trials below it, by column. lab.js gives
    /// the participant only so.
    stated: BTreeMap<usize, String>,
    /// Whether a trial has named its own participant, so that all must.
    pub trials_are_named: bool,
    /// The decimal mark of the response times, once one has shown it.
    pub decimal_mark: Option<char>,
}

impl Default for Context {
    fn default() -> Self {
        let stated = BTreeMap::new();
        Self { result: 1, header: 1, stated, trials_are_named: false, decimal_mark: None }
    }
}

impl Context {
    /// The context under the header that ends `layout`.
    pub fn next(&self, layout: &Layout) -> Self {
        let header = self.header + 1;
        let is_one_person = layout.mapping.is_some_and(|m| m.person == Some(PersonIs::File));
        if is_one_person {
            return Self { header, ..self.clone() };
        }
        Self { result: self.result + u32::from(layout.choice.is_some()), header, ..Self::default() }
    }

    /// The text of column `at`: the row's own, or else what was stated for its participant.
    pub fn text<'a>(&'a self, layout: &Layout, cells: &'a Cells, at: usize) -> &'a str {
        let own = cell::text(cells.get(at));
        if !own.is_empty() || self.stated.is_empty() {
            return own;
        }
        let stated = self.stated.get(&at).filter(|_| !self.is_newcomer(layout, cells));
        stated.map_or(own, String::as_str)
    }

    pub fn learn(&mut self, layout: &Layout, cells: &Cells) {
        if let (None, Some((at, _))) = (self.decimal_mark, layout.rt) {
            self.decimal_mark = cell::decimal_mark(cell::value(cell::text(cells.get(at))));
        }
        if layout.choice.is_none() {
            return;
        }
        if self.is_newcomer(layout, cells) {
            self.stated.clear();
        }
        let is_trial = !cell::is_missing(cell::value(cell::text(cells.get(layout.angle))));
        let columns = [layout.participant, layout.session, layout.condition, layout.counterbalance];
        for at in columns.into_iter().flatten() {
            let (text, is_participant) =
                (cell::text(cells.get(at)), Some(at) == layout.participant);
            if text.is_empty() {
                continue;
            }
            self.trials_are_named |= is_trial && is_participant;
            if is_trial && !is_participant {
                self.stated.remove(&at);
            } else if self.stated.get(&at).is_none_or(|stated| stated != text) {
                self.stated.insert(at, text.into());
            }
        }
    }

    /// Whether the row names somebody other than the rows above did.
    fn is_newcomer(&self, layout: &Layout, cells: &Cells) -> bool {
        layout.participant.is_some_and(|at| {
            let own = cell::text(cells.get(at));
            !own.is_empty() && self.stated.get(&at).is_some_and(|stated| stated != own)
        })
    }
}
