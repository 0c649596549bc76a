//! Which of a person's sessions came first, and what each is called.
//!
//! A change between sessions has a sign, so the alphabet is never taken for the order of time.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use import::{Mark, Text, cell};

use super::visits::Visit;
use crate::answers::{GAP, Piece, SESSION, SessionName};
use crate::plan::Plan;

/// Words that say when something came, the earliest first.
const TIMES: [&[&str]; 3] = [
    &[
        "baseline", "pre", "pretest", "before", "mid", "during", "post", "posttest", "after",
        "followup",
    ],
    &["first", "second", "third", "fourth", "last"],
    &["test", "retest"],
];

/// One person's sessions, by label.
pub struct Attendance(BTreeMap<Text, Session>);

#[derive(Default)]
struct Session {
    is_called_after_table: bool,
    mark: Mark,
    /// The table and the row in which it starts, if its rows are trials in the order shown.
    start: Option<(usize, u32)>,
    clock_s: Option<[f64; 2]>,
    declared_gap_h: Option<f64>,
}

impl Attendance {
    pub fn of<'a>(visits: impl Iterator<Item = &'a Visit>) -> Self {
        let mut sessions = BTreeMap::<Text, Session>::new();
        for visit in visits {
            let session = sessions.entry(visit.label.clone()).or_default();
            session.is_called_after_table = visit.is_called_after_table;
            session.declared_gap_h = visit.value(GAP).and_then(cell::number);
            visit.pieces.iter().for_each(|piece| session.add(piece));
        }
        Self(sessions)
    }

    /// The labels in the order of time, if anything tells it.
    fn in_order(&self, chosen: &[String]) -> Option<Vec<&Text>> {
        let labels = Vec::from_iter(self.0.keys());
        let by_rows = |a: &str, b: &str| {
            let [(table, a), (other, b)] = [self.0[a].start?, self.0[b].start?];
            (table == other).then(|| a.cmp(&b))
        };
        sorted(&labels, |a, b| Some(as_chosen(chosen, a, b)))
            .or_else(|| sorted(&labels, as_told))
            .or_else(|| sorted(&labels, by_rows))
    }
}

impl Session {
    fn add(&mut self, piece: &Piece) {
        self.mark = [self.mark, piece.mark()].into_iter().sum();
        let line = piece.batch.lines().next().filter(|_| piece.batch.counts.is_empty());
        let start = line.map(|line| (piece.table, line));
        self.start = self.start.into_iter().chain(start).min();
        if let Some([first, last]) = piece.batch.clock_s {
            let [earliest, latest] = self.clock_s.unwrap_or([first, last]);
            self.clock_s = Some([earliest.min(first), latest.max(last)]);
        }
    }
}

/// `labels` in order, if `compare` settles the place of every one.
fn sorted<'a>(
    labels: &[&'a Text],
    compare: impl Fn(&str, &str) -> Option<Ordering>,
) -> Option<Vec<&'a Text>> {
    let mut order = Vec::<&Text>::new();
    for &label in labels {
        let place = order.partition_point(|other| compare(other, label) == Some(Ordering::Less));
        order.insert(place, label);
    }
    order.windows(2).all(|pair| compare(pair[0], pair[1]) == Some(Ordering::Less)).then_some(order)
}

/// The user's order. One session that they leave out comes last.
fn as_chosen(order: &[String], a: &str, b: &str) -> Ordering {
    let place = |label| order.iter().position(|chosen| cell::same_value(chosen, label));
    let [a, b] = [a, b].map(|label| place(label).unwrap_or(usize::MAX));
    a.cmp(&b)
}

/// The order that two labels state themselves: `day2` before `day10`, `p1_pre` before `p1_post`,
/// and dates that start with the year. Labels that differ in any other way state none.
fn as_told(a: &str, b: &str) -> Option<Ordering> {
    let [a, b] = [a, b].map(words_and_numbers);
    if a.len() != b.len() {
        return None;
    }
    let differing = Vec::from_iter((0..a.len()).filter(|&at| a[at] != b[at]));
    let &first = differing.first()?;
    let numbers_at = |at: usize| a[at].parse::<u64>().ok().zip(b[at].parse::<u64>().ok());
    let has_year = a[..=first].iter().any(|word| word.len() == 4 && word.starts_with("20"));
    let is_date = has_year && differing.iter().all(|&at| numbers_at(at).is_some());
    if differing.len() > 1 && !is_date {
        return None;
    }
    match numbers_at(first) {
        Some((one, other)) => Some(one.cmp(&other)),
        None => TIMES.iter().find_map(|words| as_listed(words, &a[first], &b[first])),
    }
}

fn as_listed(words: &[&str], a: &str, b: &str) -> Option<Ordering> {
    let place = |word| words.iter().position(|&known| known == word);
    Some(place(a)?.cmp(&place(b)?))
}

/// `P1_day10` is `p`, `1`, `day` and `10`.
fn words_and_numbers(label: &str) -> Vec<String> {
    let label = label.to_lowercase().replace("follow-up", "followup").replace("-test", "test");
    let letters = Vec::from_iter(label.chars());
    let words = letters.chunk_by(|a, b| {
        a.is_ascii_digit() && b.is_ascii_digit() || a.is_alphabetic() && b.is_alphabetic()
    });
    words.filter(|word| word[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// The names of each person's sessions, in order.
pub fn name(everybody: &[Attendance], plan: &mut Plan) -> Vec<Vec<SessionName>> {
    let chosen = plan.choices.order_of(SESSION);
    let orders = Vec::from_iter(everybody.iter().map(|own| own.in_order(chosen)));
    let levels = names_in_design(everybody, &orders, chosen);
    let is_shared = plan.choices.has_term(SESSION) || levels.iter().all(|level| is_numeral(level));
    let design = Design { levels, is_shared };

    let mut all = Vec::new();
    for (own, order) in everybody.iter().zip(orders) {
        if order.is_none() && plan.unordered_sessions.is_none() {
            plan.unordered_sessions = Some(own.0.keys().map(Text::to_string).collect());
        }
        all.push(own.names(order, &design));
    }
    plan.session_levels = design.levels;
    all
}

/// The names that the study itself gave its sessions, such as 1 and 2, or pre and post.
struct Design {
    levels: Vec<Text>,
    /// Whether shared files give them. Names that no model needs might be dates or codes.
    is_shared: bool,
}

/// Those names in order. There are none if sessions are called after their files, or if most labels
/// are one person's own, as a recruiter's codes are.
fn names_in_design(
    everybody: &[Attendance],
    orders: &[Option<Vec<&Text>>],
    chosen: &[String],
) -> Vec<Text> {
    let mut holders = BTreeMap::<&Text, usize>::new();
    for (label, session) in everybody.iter().flat_map(|own| &own.0) {
        if !label.is_empty() && !session.is_called_after_table {
            *holders.entry(label).or_default() += 1;
        }
    }
    let own = holders.iter().filter(|(label, people)| **people == 1 && !is_numeral(label)).count();
    if 2 * own > holders.len() {
        return Vec::new();
    }
    let labels = Vec::from_iter(holders.keys().copied());
    let has_all = |order: &&Vec<&Text>| {
        order.len() == labels.len() && order.iter().all(|label| holders.contains_key(label))
    };
    let as_somebody_did = orders.iter().flatten().find(has_all).cloned();
    let mut levels = sorted(&labels, as_told).or(as_somebody_did).unwrap_or(labels);
    levels.sort_by(|a, b| as_chosen(chosen, a, b));
    levels.into_iter().cloned().collect()
}

fn is_numeral(label: &str) -> bool {
    label.len() <= 2 && label.parse::<u8>().is_ok()
}

impl Attendance {
    /// The names of the sessions in their `order` or, without one, in one that their answers fix.
    fn names(&self, order: Option<Vec<&Text>>, design: &Design) -> Vec<SessionName> {
        let is_ordered = order.is_some();
        let order = order.unwrap_or_else(|| {
            let mut labels = Vec::from_iter(self.0.keys());
            labels.sort_by_key(|&label| self.0[label].mark);
            labels
        });
        let (mut names, mut before) = (Vec::new(), None);
        for (label, number) in order.into_iter().zip(1..) {
            let session = &self.0[label];
            let gap_h = session.declared_gap_h.or_else(|| gap_h(before?, session));
            names.push(SessionName { gap_h, ..design.name(label, number, is_ordered) });
            before = is_ordered.then_some(session);
        }
        names
    }
}

impl Design {
    /// The name of the session with this `number` among one person's, from 1.
    fn name(&self, label: &Text, number: usize, is_ordered: bool) -> SessionName {
        let name = SessionName { label: label.clone(), is_ordered, ..SessionName::default() };
        if label.is_empty() {
            return name;
        }
        // Letters, unlike numbers, claim no order when the dataset is read.
        let stand_in = |n: usize| if is_ordered { n.to_string().into() } else { letters(n) };
        let (level, shared) = match self.levels.iter().position(|level| level == label) {
            Some(_) if self.is_shared => (Some(label.clone()), label.clone()),
            Some(place) => (Some(label.clone()), stand_in(place + 1)),
            None => (is_ordered.then(|| stand_in(number)), stand_in(number)),
        };
        SessionName { level, shared, ..name }
    }
}

fn gap_h(before: &Session, session: &Session) -> Option<f64> {
    let seconds = session.clock_s?[0] - before.clock_s?[1];
    (seconds >= 0.0).then(|| (seconds / 360.0).round() / 10.0)
}

/// a to z, then aa, ab and so on.
fn letters(number: usize) -> Text {
    let last = char::from(b'a' + ((number - 1) % 26) as u8);
    let before = if number > 26 { letters((number - 1) / 26) } else { Text::default() };
    format!("{before}{last}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_labels_that_state_an_order_are_given_one() {
        for [earlier, later] in [
            ["2", "10"],
            ["pre", "post"],
            ["Pre-test", "Follow-up"],
            ["p1_day2.csv", "p1_day10.csv"],
            ["2024-03-28", "2024-04-02"],
        ] {
            assert_eq!(as_told(earlier, later), Some(Ordering::Less), "{earlier}");
            assert_eq!(as_told(later, earlier), Some(Ordering::Greater), "{earlier}");
        }
        for [one, other] in [["a", "b"], ["5f3a9c", "60aa9c"], ["28-03-2024", "02-04-2024"]] {
            assert_eq!(as_told(one, other), None, "{one}");
        }
    }
}
