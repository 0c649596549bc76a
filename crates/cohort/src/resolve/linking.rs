//! Whose each row of a table of people is.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use import::{Mark, Naming, Text, cell};

use super::member::Member;
use crate::choices::{ALL_STUDIES, PeopleTable, loosely, returned_mark};
use crate::columns::STUDY;
use crate::person::{Person, dataset_name};
use crate::plan::Plan;
use crate::question::{Edit, Question};
use crate::words::series;

/// The most columns that a question offers.
const MOST_CANDIDATES: usize = 6;

/// A row of a table of people, and somebody whom it is about. It may be about an identifier in two
/// studies.
#[derive(Clone, PartialEq)]
pub struct Link {
    pub row: usize,
    pub person: Person,
}

/// Settles each table's column of identifiers, and gives its links.
pub fn link_tables(members: &[Member], plan: &mut Plan) -> Vec<Vec<Link>> {
    let index = Index::of(members);
    plan.questions.extend(absent_column(&plan.choices.people));
    let mut all = Vec::new();
    for (place, table) in plan.choices.people.iter_mut().enumerate() {
        all.push(link(table, place, &index).unwrap_or_else(|question| {
            plan.questions.push(question);
            Vec::new()
        }));
    }
    all
}

fn link(table: &mut PeopleTable, place: usize, index: &Index) -> Result<Vec<Link>, Question> {
    let Some(column) = id_column(table, place, index)? else { return Ok(Vec::new()) };
    table.id_column = Some(table.columns[column].clone());
    if let Some(question) = repeated_column(table) {
        return Err(question);
    }
    let mut matches = index.matches(table, column);
    matches.retain(|found| table.is_about(found.member));

    // A column of studies settles whose a row is, if it has the studies' own names.
    if let Some(study) = table.place_of(STUDY) {
        let is_at_home = |found: &Match| table.cell(found.row, study) == found.member.home();
        if matches.iter().any(is_at_home) {
            matches.retain(is_at_home);
        }
    }
    if table.first_study.is_none() && !table.withdrawn().is_empty() {
        table.first_study = only_study(&matches);
    }
    let namesakes = matches.chunk_by(|a, b| a.row == b.row).find(|own| own.len() > 1);
    match namesakes {
        Some(namesakes) if table.study.is_none() => Err(which_study(table, place, namesakes)),
        _ => Ok(matches.iter().map(Match::link).collect()),
    }
}

/// The study that everybody who was matched is in, if they are in one that has a name.
fn only_study(matches: &[Match]) -> Option<Text> {
    let study = matches.first()?.member.person.study();
    let is_everybody_s = matches.iter().all(|found| found.member.person.study() == study);
    (is_everybody_s && !study.is_empty()).then(|| study.into())
}

/// The members by their identifiers, as they are and as a spreadsheet may have changed them.
struct Index<'a> {
    exact: HashMap<&'a str, Vec<&'a Member>>,
    loose: HashMap<String, Vec<&'a Member>>,
}

/// A row that gives a member's identifier.
struct Match<'a> {
    row: usize,
    member: &'a Member,
}

impl Match<'_> {
    fn link(&self) -> Link {
        Link { row: self.row, person: self.member.person.clone() }
    }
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

    /// Whose each row would be, if this column named people. An identifier may be spelled loosely
    /// only where that cannot confuse two people.
    fn matches(&self, table: &PeopleTable, column: usize) -> Vec<Match<'a>> {
        let ids = (0..table.rows.len()).map(|row| (row, table.cell(row, column)));
        let ids = ids.filter(|(_, id)| !id.is_empty());
        let mut spellings = HashMap::<String, BTreeSet<&str>>::new();
        for (_, id) in ids.clone() {
            spellings.entry(loosely(id)).or_default().insert(id);
        }
        let mut matches = Vec::new();
        for (row, id) in ids {
            let key = loosely(id);
            let is_one_id = |found: &&Vec<&Member>| found.iter().all(|one| one.id == found[0].id);
            let respelled = self.loose.get(&key).filter(is_one_id);
            let found = self.exact.get(id).or(respelled.filter(|_| spellings[&key].len() == 1));
            matches.extend(found.into_iter().flatten().map(|&member| Match { row, member }));
        }
        matches
    }
}

/// A column that could name people.
struct Candidate {
    place: usize,
    naming: Naming,
    /// How many people it matches.
    people: usize,
    links: Vec<Link>,
}

impl Candidate {
    fn of(table: &PeopleTable, place: usize, index: &Index) -> Option<Self> {
        let title = Some(&table.columns[place]).filter(|title| !title.is_empty())?;
        let links = Vec::from_iter(index.matches(table, place).iter().map(Match::link));
        let people = HashSet::<_>::from_iter(links.iter().map(|link| &link.person)).len();
        (people > 0).then(|| Self { place, naming: Naming::of(title), people, links })
    }

    /// Whether it could be meant in place of `best`, and would then join the rows otherwise. Against
    /// a plain title, a column of ages that happen to be identifiers is no rival.
    fn rivals(&self, best: &Self) -> bool {
        let matches_many = best.naming != Naming::Plainly && 2 * self.people >= best.people;
        self.links != best.links && (self.naming != Naming::Silent || matches_many)
    }
}

/// The column that names people, unless the table is about nobody here.
///
/// A title settles it only if no other column could be meant: a web form's `ID` counts its
/// responses, and matches participants 1, 2 and 3 just as well as their own codes do.
fn id_column(table: &PeopleTable, place: usize, index: &Index) -> Result<Option<usize>, Question> {
    if let Some(chosen) = table.chosen_column() {
        return Ok(Some(chosen));
    }
    let candidates = (0..table.columns.len()).filter_map(|at| Candidate::of(table, at, index));
    let mut candidates = Vec::from_iter(candidates);
    let Some(best) = candidates.iter().max_by_key(|own| (own.naming, own.people)) else {
        return Ok(None);
    };
    if best.naming != Naming::Silent && !candidates.iter().any(|other| other.rivals(best)) {
        return Ok(Some(best.place));
    }
    candidates.sort_by_key(|own| Reverse((own.people, own.naming)));
    let titles = candidates.iter().take(MOST_CANDIDATES).map(|own| &table.columns[own.place]);
    let listed = series(titles.clone().map(|title| format!("“{title}”")), "or").unwrap_or_default();
    let text =
        format!("Which column of {} names the participant? It could be {listed}.", table.name);
    Err(which_column(text, place, titles))
}

/// A column that the user said names people, and that none of the tables has.
fn absent_column(tables: &[PeopleTable]) -> Option<Question> {
    let is_absent = |name: &&Text| tables.iter().all(|table| table.place_of(name).is_none());
    let (place, name) = (0..)
        .zip(tables)
        .find_map(|(place, table)| Some((place, table.id_column.as_ref().filter(is_absent)?)))?;
    let text =
        format!("{} has no column “{name}”. Which names the participant?", tables[place].name);
    let titles = tables[place].columns.iter().filter(|title| !title.is_empty());
    Some(which_column(text, place, titles))
}

fn which_column<'a>(
    text: String,
    place: usize,
    titles: impl Iterator<Item = &'a Text>,
) -> Question {
    let mut question = Question::new(text, "Name it with --people-id COLUMN.");
    for title in titles {
        question = question.offering(title.as_str(), Edit::IdColumn(place, title.clone()));
    }
    question
}

/// Two columns that a formula could not tell apart.
fn repeated_column(table: &PeopleTable) -> Option<Question> {
    let mut keys = HashSet::new();
    let mut titles = table.columns.iter().filter(|title| !cell::key(title).is_empty());
    let title: &Text = titles.find(|title| !keys.insert(cell::key(title)))?;
    let text = format!("{} has two columns called “{title}”. Rename or remove one.", table.name);
    Some(Question::new(text, ""))
}

fn which_study(table: &PeopleTable, place: usize, namesakes: &[Match]) -> Question {
    let homes = Vec::from_iter(namesakes.iter().map(|found| found.member.home()));
    let text = format!(
        "{} is in {}, and so may be two people. Which of them is {} about?",
        namesakes[0].member.id,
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
    fn is_about(&self, member: &Member) -> bool {
        let Some(study) = &self.study else { return true };
        let mut datasets = member.pieces.iter().filter_map(|piece| piece.dataset());
        study == ALL_STUDIES
            || study == member.person.study()
            || datasets.any(|dataset| *study == dataset_name(dataset))
    }

    /// Whether the member is among its [`withdrawals`](Self::withdrawn).
    pub(super) fn has_lost(&self, member: &Member, withdrawals: &BTreeSet<Mark>) -> bool {
        self.is_about(member) && withdrawals.contains(&returned_mark(&member.id))
    }
}
