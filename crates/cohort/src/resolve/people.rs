//! Joining tables of people to the answers.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fit::numbers::count;
use import::{Mark, Naming, Text, cell};

use super::member::Member;
use crate::choices::{ALL_STUDIES, PeopleTable};
use crate::facts::{Fact, Facts};
use crate::person::Person;
use crate::plan::{JoinedTable, Plan};
use crate::question::{Edit, Question};
use crate::words::series;

/// What Prolific writes in place of a value that it may no longer give.
const WITHHELD: [&str; 2] = ["CONSENT_REVOKED", "DATA_EXPIRED"];

/// What the tables of people say of the members.
#[derive(Default)]
pub struct Joined {
    /// Each person's values.
    pub facts: HashMap<Person, Facts>,
    /// The words that each table has in each column, by column and table.
    pub words: BTreeMap<Text, BTreeMap<String, BTreeSet<Text>>>,
    /// Who returned their submission.
    pub returned: HashSet<Person>,
    links: Vec<Link>,
}

/// How one table is joined.
#[derive(Default)]
struct Link {
    /// The column that names people, unless none does.
    column: Option<usize>,
    /// Whose each row is. One row may be about an identifier in two studies.
    rows: Vec<(usize, Person)>,
}

/// Finds each table's column of identifiers, and whose each row is.
pub fn join(members: &[Member], plan: &mut Plan) -> Joined {
    let (index, mut joined) = (Index::of(members), Joined::default());
    for (place, table) in plan.choices.people.iter().enumerate() {
        let link = link(table, place, &index).unwrap_or_else(|question| {
            plan.questions.push(*question);
            Link::default()
        });
        let withdrawn = table.withdrawn();
        let returned = members.iter().filter(|_| !withdrawn.is_empty()).filter(|member| {
            table.is_about(member) && withdrawn.contains(&returned_mark(&member.id))
        });
        joined.returned.extend(returned.map(|member| member.person.clone()));
        joined.links.push(link);
    }
    joined.drop_superseded(&plan.choices.people);
    joined.gather_facts(&plan.choices.people);
    joined
}

/// The members by their identifiers, as they are and as a spreadsheet may have changed them.
struct Index<'a> {
    exact: HashMap<&'a str, Vec<&'a Member>>,
    loose: HashMap<String, Vec<&'a Member>>,
}

impl<'a> Index<'a> {
    fn of(members: &'a [Member]) -> Self {
        let mut index = Self { exact: HashMap::new(), loose: HashMap::new() };
        for member in members {
            index.exact.entry(&member.id).or_default().push(member);
            index.loose.entry(loosely(&member.id)).or_default().push(member);
        }
        index
    }

    /// Whose each row would be, if the column at `at` named people. An identifier may be spelled
    /// loosely only where that cannot confuse two people.
    fn rows(&self, table: &PeopleTable, at: usize) -> Vec<(usize, &'a Member)> {
        let ids = || table.rows.iter().map(|row| row.get(at).map_or("", Text::as_str));
        let mut spellings = HashMap::<String, BTreeSet<&str>>::new();
        ids().for_each(|id| _ = spellings.entry(loosely(id)).or_default().insert(id));
        let meant = |id: &str| {
            let key = loosely(id);
            let respelled = self.loose.get(&key).filter(|found| {
                spellings[&key].len() == 1 && found.iter().all(|one| one.id == found[0].id)
            });
            self.exact.get(id).or(respelled).into_iter().flatten().copied()
        };
        let filled = ids().enumerate().filter(|(_, id)| !id.is_empty());
        filled.flat_map(|(row, id)| meant(id).map(move |member| (row, member))).collect()
    }
}

/// An identifier without what a spreadsheet, pandas or BIDS does to it: `sub-007` and `7.0` are `7`.
fn loosely(id: &str) -> String {
    let id = id.strip_prefix("sub-").unwrap_or(id);
    let whole = id.strip_suffix(".0").unwrap_or(id);
    let is_number = whole.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { whole.trim_start_matches('0').into() } else { id.to_lowercase() }
}

fn returned_mark(id: &str) -> Mark {
    Mark::of_name(format!("returned\n{}", loosely(id)))
}

fn link(table: &PeopleTable, place: usize, index: &Index) -> Result<Link, Box<Question>> {
    let Some(column) = id_column(table, place, index)? else { return Ok(Link::default()) };
    let mut rows = index.rows(table, column);
    rows.retain(|(_, member)| table.is_about(member));

    // A column of studies settles whose a row is, if it has the studies' own names.
    let study = table.place_of("study").filter(|&at| {
        rows.iter().any(|&(row, member)| table.rows[row].get(at) == Some(&member.home()))
    });
    if let Some(at) = study {
        rows.retain(|&(row, member)| table.rows[row].get(at) == Some(&member.home()));
    }
    let is_shared = |own: &&[(usize, &Member)]| own.len() > 1;
    match rows.chunk_by(|a, b| a.0 == b.0).find(is_shared) {
        Some(namesakes) if table.study.is_none() => {
            Err(which_study(table, place, namesakes).into())
        }
        _ => {
            let rows = rows.into_iter().map(|(row, member)| (row, member.person.clone())).collect();
            Ok(Link { column: Some(column), rows })
        }
    }
}

/// The column that names people, unless the table is about nobody here.
///
/// A title settles it only if no other column could be meant: a web form's `ID` counts its
/// responses, and matches participants 1, 2 and 3 just as well as their own codes do.
fn id_column(
    table: &PeopleTable,
    place: usize,
    index: &Index,
) -> Result<Option<usize>, Box<Question>> {
    if let Some(chosen) = table.id_column.as_ref().and_then(|name| table.place_of(name)) {
        return Ok(Some(chosen));
    }
    let mut matching = Vec::new();
    for (at, title) in table.columns.iter().enumerate().filter(|(_, title)| !title.is_empty()) {
        let rows = index.rows(table, at).into_iter().map(|(row, member)| (row, &member.person));
        let rows = Vec::from_iter(rows);
        let people = HashSet::<_>::from_iter(rows.iter().map(|(_, person)| person)).len();
        matching.extend((people > 0).then_some((at, Naming::of(title), people, rows)));
    }
    let Some((at, naming, people, rows)) = matching.iter().max_by_key(|m| (m.1, m.2)) else {
        return Ok(None);
    };
    let has_rival = matching.iter().filter(|other| other.3 != *rows).any(|other| {
        other.1 != Naming::Silent || *naming != Naming::Plainly && 2 * other.2 >= *people
    });
    if *naming != Naming::Silent && !has_rival {
        return Ok(Some(*at));
    }
    matching.sort_by_key(|&(_, naming, people, _)| std::cmp::Reverse((people, naming)));
    let titles = Vec::from_iter(matching.iter().take(6).map(|m| &table.columns[m.0]));
    let listed = series(titles.iter().map(|title| format!("“{title}”")), "or").unwrap_or_default();
    let text =
        format!("Which column of {} names the participant? It could be {listed}.", table.name);
    let mut question = Question::new(text, "Name it with --people-id COLUMN.");
    for title in titles {
        question = question.offering(title.as_str(), Edit::IdColumn(place, title.clone()));
    }
    Err(question.into())
}

fn which_study(table: &PeopleTable, place: usize, namesakes: &[(usize, &Member)]) -> Question {
    let homes = Vec::from_iter(namesakes.iter().map(|(_, member)| member.home()));
    let text = format!(
        "{} is in {}, and so may be two people. Which of them is {} about?",
        namesakes[0].1.id,
        series(homes.iter().map(|home| format!("“{home}”")), "and").unwrap_or_default(),
        table.name
    );
    let flags =
        "Name it with --people-study NAME, or say --people-study all if they are the same people.";
    let mut question = Question::new(text, flags);
    for home in homes {
        question = question.offering(format!("“{home}”"), Edit::Study(place, home));
    }
    question.offering("Both: they are the same people", Edit::Study(place, ALL_STUDIES.into()))
}

impl PeopleTable {
    fn place_of(&self, column: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|title| title == column);
        exact.or_else(|| self.columns.iter().position(|title| cell::same_name(title, column)))
    }

    fn is_about(&self, member: &Member) -> bool {
        self.study.as_ref().is_none_or(|study| study == ALL_STUDIES || *study == member.home())
    }

    /// The marks of those who returned their submission.
    pub(crate) fn withdrawn(&self) -> BTreeSet<Mark> {
        let chosen = self.id_column.as_ref().and_then(|name| self.place_of(name));
        let titled = self.columns.iter().position(|title| Naming::of(title) == Naming::Plainly);
        let Some(id) = chosen.or(titled) else { return self.returned.clone() };
        let status = self.place_of("status");
        let has_returned = |row: &&Vec<Text>| {
            status.and_then(|at| row.get(at)).is_some_and(|s| s.eq_ignore_ascii_case("returned"))
                || row.iter().any(|value| value == WITHHELD[0])
        };
        let returned = self.rows.iter().filter(has_returned).filter_map(|row| row.get(id));
        returned.map(|id| returned_mark(id)).chain(self.returned.iter().copied()).collect()
    }

    /// The same without the rows of one identifier.
    pub(crate) fn forget(&mut self, id: &str, is_kept: impl Fn(&str) -> bool) {
        self.returned = self.withdrawn();
        let chosen = self.id_column.as_ref().and_then(|name| self.place_of(name));
        let is_id = |at: usize| {
            chosen.map_or(Naming::of(&self.columns[at]) == Naming::Plainly, |c| c == at)
        };
        let Some(at) = (0..self.columns.len()).find(|&at| is_id(at)) else { return };
        self.rows.retain(|row| {
            row.get(at).is_none_or(|own| loosely(own) != loosely(id) || is_kept(own))
        });
    }
}

impl Joined {
    /// A table that is given again under its name corrects the rows that it had before.
    fn drop_superseded(&mut self, tables: &[PeopleTable]) {
        let mut corrected = HashSet::new();
        for (table, link) in tables.iter().zip(&mut self.links).rev() {
            link.rows.retain(|(_, person)| {
                !corrected.contains(&(&table.name, &table.columns, person.clone()))
            });
            corrected.extend(
                link.rows.iter().map(|(_, person)| (&table.name, &table.columns, person.clone())),
            );
        }
    }

    fn gather_facts(&mut self, tables: &[PeopleTable]) {
        for (table, link) in tables.iter().zip(&self.links) {
            let names = Vec::from_iter(table.columns.iter().map(|title| column_name(title)));
            for (row, person) in &link.rows {
                let facts = self.facts.entry(person.clone()).or_default();
                for (at, (name, value)) in names.iter().zip(&table.rows[*row]).enumerate() {
                    let is_given = !value.is_empty() && !WITHHELD.contains(&value.as_str());
                    if !is_given || name.is_empty() || Some(at) == link.column {
                        continue;
                    }
                    facts.learn(name, &Fact::Is(value.clone()));
                    let words = self.words.entry(name.clone()).or_default();
                    let words = words.entry(table.name.clone()).or_default();
                    words.extend(cell::number(value).is_none().then(|| cell::level_key(value)));
                }
            }
        }
    }

    /// Forgets those who are no longer among `members`.
    pub fn follow(&mut self, members: &[Member]) {
        let here = HashSet::<&Person>::from_iter(members.iter().map(|member| &member.person));
        self.facts.retain(|person, _| here.contains(person));
        self.links
            .iter_mut()
            .for_each(|link| link.rows.retain(|(_, person)| here.contains(person)));
    }
}

/// A title as a formula would name it: "Country of birth" is `country_of_birth`.
fn column_name(title: &str) -> Text {
    let words = title.split(|letter: char| !letter.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").to_lowercase().into()
}

/// Says how each table was joined, and keeps in the plan's choices only the rows of those who are in
/// the analysis.
pub fn record(joined: &Joined, members: &[Member], plan: &mut Plan) {
    for (table, link) in plan.choices.people.iter_mut().zip(&joined.links) {
        let column = link.column.map(|at| table.columns[at].clone());
        let people = HashSet::<_>::from_iter(link.rows.iter().map(|(_, person)| person)).len();
        if let (Some(column), 1..) = (&column, people) {
            let people = count(people as u64, "participant");
            plan.notices
                .push(format!("{} was joined by its column “{column}” to {people}.", table.name));
        }
        plan.joined.push(JoinedTable { column: column.clone(), people });
        (table.id_column, table.returned) = (column.or(table.id_column.take()), table.withdrawn());
        let kept = BTreeSet::from_iter(link.rows.iter().map(|&(row, _)| row));
        table.rows = kept.into_iter().map(|row| std::mem::take(&mut table.rows[row])).collect();
    }
    let unlisted = members.iter().filter(|member| !joined.facts.contains_key(&member.person));
    let unlisted = Vec::from_iter(unlisted.filter(|_| !joined.facts.is_empty()));
    if let Some(example) = unlisted.first() {
        let people = count(unlisted.len() as u64, "participant");
        plan.notices
            .push(format!("No table of people has a row for {people}, such as {}.", example.name));
    }
    // A table without rows is kept only for withdrawals that no other records.
    let mut tables = std::mem::take(&mut plan.choices.people);
    tables.retain(|table| !table.rows.is_empty() || !table.returned.is_empty());
    tables.sort_by_key(|table| table.rows.is_empty());
    tables.into_iter().for_each(|table| plan.choices.add_people(table));
}
