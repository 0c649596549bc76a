//! Sorting a column's values onto two lists.

use import::ColumnPreview;
use leptos::prelude::*;
use web::widgets::{each, include};

/// Lets each value of a column be put on the first list, on the second or on neither.
#[derive(Clone, Copy)]
pub struct Sorter {
    pub name: &'static str,
    /// What those three choices are called.
    pub labels: [&'static str; 3],
    pub lists: Signal<[Vec<String>; 2]>,
    pub on_change: UnsyncCallback<[Vec<String>; 2]>,
}

impl Sorter {
    pub fn view(self, column: ColumnPreview) -> AnyView {
        let seen = StoredValue::new(column.values);
        // A saved mapping or another file may have values that this table does not show.
        let typed = RwSignal::new(Vec::<String>::new());
        let values = Memo::new(move |before: Option<&Vec<String>>| {
            let first = || seen.read_value().iter().map(|(value, _)| value.clone()).collect();
            let mut values = before.cloned().unwrap_or_else(first);
            for value in self.lists.get().iter().flatten().chain(&typed.get()) {
                include(&mut values, value, true);
            }
            values
        });
        let row = move |value: String| {
            let rows = seen.read_value().iter().find(|seen| seen.0 == value).map(|seen| seen.1);
            self.row(value, rows.unwrap_or(0))
        };
        let on_typed = move |event| {
            let input: web_sys::HtmlInputElement = event_target(&event);
            typed.write().push(input.value().trim().into());
            input.set_value("");
        };
        let invitation = if column.more { "More values exist. Add one" } else { "Add a value" };
        view! {
            <div class="values">
                {each(move || values.get(), row)}
                <label class="value">
                    <span class="quiet">{invitation}</span>
                    <input name=format!("add-{}", self.name) autocomplete="off" on:change=on_typed />
                </label>
            </div>
        }
        .into_any()
    }

    fn row(self, value: String, rows: u64) -> AnyView {
        let Self { labels, lists, .. } = self;
        let name = format!("{}:{value}", self.name);
        let shown = if value.is_empty() { "(empty)".into() } else { value.clone() };
        let value = StoredValue::new(value);
        let side = move || lists.read().iter().position(|list| list.contains(&value.read_value()));
        let on_change = move |event| {
            let mut lists = lists.get_untracked();
            for (list, label) in lists.iter_mut().zip(labels) {
                include(list, &value.read_value(), event_target_value(&event) == label);
            }
            self.on_change.run(lists);
        };
        let option = move |choice: usize| {
            let selected = move || side().unwrap_or(2) == choice;
            view! { <option prop:selected=selected>{labels[choice]}</option> }
        };
        view! {
            <label class="value">
                <span><code>{shown}</code><span class="quiet">{format!(" × {rows}")}</span></span>
                <select name=name on:change=on_change>{[2, 0, 1].map(option)}</select>
            </label>
        }
        .into_any()
    }
}
