//! What the tables of people say of those who are in the analysis.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fit::numbers::count;
use import::{Text, cell};

use super::linking::Link;
use super::member::Member;
use crate::choices::{PeopleTable, is_withheld};
use crate::facts::{Fact, Facts};
use crate::person::Person;
use crate::plan::{JoinedTable, Plan};

/// What the tables of people say of the members.
#[derive(Default)]
pub struct Listed {
    /// Each person's values.
    pub facts: HashMap<Person, Facts>,
    /// The words that each table has in each column, by column and table.
    pub words: BTreeMap<Text, BTreeMap<String, BTreeSet<Text>>>,
}

impl Listed {
    fn add(&mut self, table: &PeopleTable, links: &[Link]) {
        let id_column = table.chosen_column();
        for (place, title) in table.columns.iter().enumerate() {
            let name = column_name(title);
            if name.is_empty() || Some(place) == id_column {
                continue;
            }
            for Link { row, person } in links {
                let value = table.cell(*row, place);
                if value.is_empty() || is_withheld(value) {
                    continue;
                }
                self.facts.entry(person.clone()).or_default().learn(&name, &Fact::Is(value.into()));
                let tables = self.words.entry(name.clone()).or_default();
                let words = tables.entry(table.name.clone()).or_default();
                words.extend(cell::number(value).is_none().then(|| cell::level_key(value)));
            }
        }
    }
}

/// A title as a formula would name it: "Country of birth" is `country_of_birth`.
fn column_name(title: &str) -> Text {
    let words = title.split(|letter: char| !letter.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").to_lowercase().into()
}

/// Joins each table by its `links` and says how. The plan's choices keep only the members' rows.
pub fn join(mut links: Vec<Vec<Link>>, members: &[Member], plan: &mut Plan) -> Listed {
    let mut tables = std::mem::take(&mut plan.choices.people);
    // A table that is being asked about has no links yet.
    for (table, links) in tables.iter().zip(&links).filter(|_| plan.questions.is_empty()) {
        plan.asides.extend(strangers(table, members).filter(|_| links.is_empty()));
    }
    let here = HashSet::<&Person>::from_iter(members.iter().map(|member| &member.person));
    links.iter_mut().for_each(|own| own.retain(|link| here.contains(&link.person)));
    drop_corrected(&tables, &mut links);

    let mut listed = Listed::default();
    for (table, links) in tables.iter_mut().zip(&links) {
        listed.add(table, links);
        say_how_joined(table, links, plan);
        table.keep_rows(&links.iter().map(|link| link.row).collect());
    }
    plan.notices.extend(unlisted(members, &links));

    // A table without rows is kept only for withdrawals that no other records.
    tables.retain(|table| !table.rows.is_empty() || !table.returned.is_empty());
    tables.sort_by_key(|table| table.rows.is_empty());
    tables.into_iter().for_each(|table| plan.choices.add_people(table));
    listed
}

/// A table that is given again under its name corrects the rows that it had before.
fn drop_corrected(tables: &[PeopleTable], links: &mut [Vec<Link>]) {
    for (later, table) in tables.iter().enumerate() {
        let corrected: HashSet<Person> = links[later].iter().map(|l| l.person.clone()).collect();
        for earlier in (0..later).filter(|&earlier| table.is_newer(&tables[earlier])) {
            links[earlier].retain(|link| !corrected.contains(&link.person));
        }
    }
}

fn say_how_joined(table: &PeopleTable, links: &[Link], plan: &mut Plan) {
    let people = HashSet::<_>::from_iter(links.iter().map(|link| &link.person)).len();
    let column = table.chosen_column().map(|place| table.columns[place].clone());
    if let Some(column) = column.as_ref().filter(|_| people > 0) {
        let (name, people) = (&table.name, count(people as u64, "participant"));
        plan.notices.push(format!("{name} was joined by its column “{column}” to {people}."));
    }
    plan.joined.push(JoinedTable { column, people });
}

/// What to say of a table that is about nobody here.
fn strangers(table: &PeopleTable, members: &[Member]) -> Option<String> {
    let example = members.first().filter(|_| !table.rows.is_empty())?;
    Some(format!(
        "{} was joined to nobody, since it has none of the participants' identifiers, such as {}.",
        table.name, example.id
    ))
}

/// Says who has no row, if others do.
fn unlisted(members: &[Member], links: &[Vec<Link>]) -> Option<String> {
    let listed = HashSet::<_>::from_iter(links.iter().flatten().map(|link| &link.person));
    let unlisted = Vec::from_iter(members.iter().filter(|one| !listed.contains(&one.person)));
    let example = unlisted.first().filter(|_| !listed.is_empty())?;
    let people = count(unlisted.len() as u64, "participant");
    Some(format!("No table of people has a row for {people}, such as {}.", example.name))
}
