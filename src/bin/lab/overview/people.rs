//! The tables with a row for each person, and how each is joined.

use cohort::{Edit, PeopleTable};
use fit::numbers::count;
use leptos::prelude::*;
use web::lab::{Analysis, InputFile};
use web::widgets::{Binding, button, checkbox, note, opener, section, select};

use super::links::View;
use crate::state::Lab;

/// One table, as the page shows it.
#[derive(Clone, PartialEq)]
struct Joined {
    /// Its place among the choices.
    place: usize,
    name: String,
    columns: Vec<String>,
    column: Option<String>,
    people: usize,
}

impl Joined {
    /// The user's tables, but for those that only record withdrawals.
    fn all(Analysis { asked, plan, .. }: &Analysis) -> Vec<Self> {
        let tables = asked.people.iter().zip(&plan.joined).enumerate();
        let tables = tables.filter(|(_, (table, _))| !table.rows.is_empty());
        let titles = |table: &PeopleTable| {
            table.columns.iter().filter(|own| !own.is_empty()).map(ToString::to_string).collect()
        };
        Vec::from_iter(tables.map(|(place, (table, joined))| Self {
            place,
            name: table.name.clone(),
            columns: titles(table),
            column: joined.column.as_ref().map(ToString::to_string),
            people: joined.people,
        }))
    }

    fn in_words(&self) -> String {
        let people = count(self.people as u64, "participant");
        match &self.column {
            Some(column) => {
                format!("{} is joined by its column “{column}” to {people}.", self.name)
            }
            None => format!("{} is not joined.", self.name),
        }
    }
}

/// Says beside the results which column of each table was joined.
pub fn summary(lab: Lab, shown: RwSignal<View>) -> AnyView {
    let text = Memo::new(move |_| {
        let joined = Joined::all(&lab.shown()).into_iter().filter(|table| table.people > 0);
        Vec::from_iter(joined.map(|table| table.in_words())).join(" ")
    });
    view! {
        <p class="quiet" data-notice="joined" hidden=move || text.read().is_empty()>
            {text}" "
            <button type="button" class="link" aria-label="Change how tables of people are joined"
                on:click=move |_| shown.set(View::Files)>"Change"</button>
        </p>
    }
    .into_any()
}

pub fn view(lab: Lab) -> AnyView {
    let tables = Memo::new(move |_| Joined::all(&lab.shown()));
    let rows = move || tables.get().into_iter().map(|table| row(lab, table)).collect_view();
    let has_returned = move || lab.shown().plan.returned > 0 || lab.chosen(|own| own.keep_returned);
    let returned = lab.binding(|own| own.keep_returned, |own, on| own.keep_returned = on);
    let label = "Analyse those who returned their submission, since they did not withdraw";
    let content = view! {
        {note("A table with a row for each participant, such as Prolific’s demographic export, adds its columns to the models.")}
        <ul class="runs">{rows}</ul>
        <div hidden=move || !has_returned()>{checkbox("keep-returned", label.into(), returned)}</div>
        <div class="actions">{chooser(lab)}</div>
    };
    section("Tables of people", content.into_any())
}

pub fn chooser(lab: Lab) -> AnyView {
    let open = async move |file: web_sys::File| {
        lab.join_people(InputFile { name: file.name(), file }).await
    };
    opener("people", "Join a table of people", ".csv,.tsv,.txt,.xlsx,.json", open)
}

fn row(lab: Lab, table: Joined) -> AnyView {
    let (text, place) = (table.in_words(), table.place);
    let unset = table.column.is_none().then(|| (String::new(), "Choose…".into()));
    let options = unset.into_iter().chain(table.columns.into_iter().map(|own| (own.clone(), own)));
    let column = Binding::new(
        move || table.column.clone().unwrap_or_default(),
        move |column: String| lab.choose(|own| own.apply(Edit::IdColumn(place, column.into()))),
    );
    view! {
        <li data-people=table.name>
            <span>{text}</span>
            <fieldset class="controls" disabled=move || lab.is_busy()>
                {select("people-id", "Column of identifiers", options.collect(), column)}
                {button("remove-people", "Remove", move || lab.unjoin(|at, _| at == place))}
            </fieldset>
        </li>
    }
    .into_any()
}
