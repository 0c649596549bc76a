//! The mapping's controls.

use leptos::prelude::*;
use lightprior::import::{Choice, Filter, OPPOSITE_ANSWERS, Preview, TimeUnit, Turn, Zero};

use super::draft::{Draft, Pointer, UnitKind};
use crate::widgets::{Binding, button, checkbox, choose, include, note, select, text_field};

/// A draft, and the table whose columns and values it is made from.
#[derive(Clone, Copy)]
pub struct Form {
    pub draft: Draft,
    pub table: StoredValue<Preview>,
}

impl Form {
    pub fn view(self) -> AnyView {
        let parts = [
            ("The answer", self.answer()),
            ("The angle", self.angle()),
            ("Who and when", self.people()),
            ("Rows to keep", self.filters()),
        ];
        let part =
            |(title, fields)| view! { <fieldset><legend>{title}</legend>{fields}</fieldset> };
        parts.map(part).into_any()
    }

    fn answer(self) -> AnyView {
        let [first, second] = self.draft.labels;
        view! {
            {self.choice("response", "Answer column", self.draft.response)}
            <details>
                <summary>"My task is not about convex and concave"</summary>
                {note(OPPOSITE_ANSWERS)}
                <div class="controls">
                    {text_field("first-label", "First answer (for convex)", first)}
                    {text_field("second-label", "Second answer (for concave)", second)}
                </div>
            </details>
        }
        .into_any()
    }

    fn angle(self) -> AnyView {
        let draft = self.draft;
        let zeros =
            [(Zero::Up, "Up"), (Zero::Right, "Right"), (Zero::Down, "Down"), (Zero::Left, "Left")];
        let turns = [(Turn::Anticlockwise, "Anticlockwise"), (Turn::Clockwise, "Clockwise")];
        let units = [
            (UnitKind::Degrees, "Degrees"),
            (UnitKind::Radians, "Radians"),
            (UnitKind::Steps, "Numbered steps"),
        ];
        let pointers = [(Pointer::BrightSide, "The bright side"), (Pointer::Light, "The light")];
        let step =
            move || (draft.unit.get() == Some(UnitKind::Steps)).then(|| draft.step.view("step"));
        let shape = move || {
            let of_light = draft.pointer.get() == Some(Pointer::Light);
            of_light
                .then(|| self.choice("shape", "Column with the marked disc’s shape", draft.shape))
        };
        view! {
            <div class="controls">
                {self.column("angle", "Angle column", "Choose…", draft.angle.into())}
                {choose("zero", "0 points", &zeros, draft.zero)}
                {choose("direction", "It grows", &turns, draft.direction)}
                {choose("unit", "Unit", &units, draft.unit)}
                {step}
                {choose("of", "It is the direction of", &pointers, draft.pointer)}
            </div>
            {note("The marked disc is bright on the side towards the light if it is convex, and on the far side if it is concave. In another task, “the bright side” is the direction that the first answer implies.")}
            {shape}
        }
        .into_any()
    }

    fn people(self) -> AnyView {
        let draft = self.draft;
        let units = [(TimeUnit::Ms, "Milliseconds"), (TimeUnit::S, "Seconds")];
        let timed = Memo::new(move |_| !draft.rt.read().is_empty());
        let unit =
            move || timed.get().then(|| choose("rt-unit", "Its unit", &units, draft.rt_unit));
        let fact = move |name: String| {
            let (asked, changed) = (name.clone(), name.clone());
            let set = move |on| draft.facts.update(|facts| include(facts, &changed, on));
            checkbox("fact", name, Binding::new(move || draft.facts.read().contains(&asked), set))
        };
        view! {
            <div class="controls">
                {self.column("participant", "Participant", "The file’s name", draft.participant.into())}
                {self.column("session", "Session", "None", draft.session.into())}
                {self.column("condition", "Condition", "None", draft.condition.into())}
                {self.column("rt", "Response time", "None", draft.rt.into())}
                {unit}
            </div>
            <details>
                <summary>"Columns to compare people by"</summary>
                <div class="ticks">{self.column_names().into_iter().map(fact).collect_view()}</div>
            </details>
        }
        .into_any()
    }

    fn filters(self) -> AnyView {
        let filters = self.draft.filters;
        let count = Memo::new(move |_| filters.read().len());
        view! {
            {note("Rows with any other answer are left out and counted. Add a filter to leave out practice or catch trials too.")}
            {move || (0..count.get()).map(|index| self.filter(index)).collect_view()}
            {button("add-filter", "Add a filter", move || filters.write().push(Filter::default()))}
        }
        .into_any()
    }

    fn filter(self, index: usize) -> AnyView {
        let filters = self.draft.filters;
        let filter = Memo::new(move |_| filters.read().get(index).cloned().unwrap_or_default());
        let column = Memo::new(move |_| filter.read().column.clone());
        let set = move |column| filters.write()[index] = Filter { column, ..Filter::default() };
        let lists = Binding::new(
            move || filter.with(|filter| [filter.is.clone(), filter.is_not.clone()]),
            move |[is, is_not]| {
                filters.write()[index] = Filter { column: column.get_untracked(), is, is_not };
            },
        );
        view! {
            <div class="panel">
                {self.column("filter", "Filter column", "Choose…", Binding::new(move || column.get(), set))}
                {move || self.values("filter", &column.get(), ["Keep only", "Leave out", "—"], lists.clone())}
                {button("remove-filter", "Remove", move || drop(filters.write().remove(index)))}
            </div>
        }
        .into_any()
    }

    /// A column, and which of its values stand for each shape.
    fn choice(self, name: &'static str, label: &'static str, choice: RwSignal<Choice>) -> AnyView {
        let column = Memo::new(move |_| choice.read().column.clone());
        let set = move |column| choice.set(Choice { column, ..Choice::default() });
        let lists = Binding::new(
            move || choice.with(|choice| [choice.convex.clone(), choice.concave.clone()]),
            move |[convex, concave]| {
                choice.set(Choice { column: column.get_untracked(), convex, concave });
            },
        );
        view! {
            {self.column(name, label, "Choose…", Binding::new(move || column.get(), set))}
            {move || self.values(name, &column.get(), ["Convex", "Concave", "Neither"], lists.clone())}
        }
        .into_any()
    }

    /// Lets each value of `column` be put on the first list, on the second or on neither.
    fn values(
        self,
        name: &'static str,
        column: &str,
        labels: [&'static str; 3],
        Binding { get, set }: Binding<[Vec<String>; 2]>,
    ) -> Option<AnyView> {
        let column = self.table.read_value().columns.iter().find(|c| c.name == column)?.clone();
        let seen = StoredValue::new(column.values);
        // A saved mapping or another file may have values that this table does not show.
        let typed = RwSignal::new(Vec::<String>::new());
        let values = Memo::new(move |before: Option<&Vec<String>>| {
            let first = || seen.read_value().iter().map(|(value, _)| value.clone()).collect();
            let mut values = before.cloned().unwrap_or_else(first);
            for value in get.get().iter().flatten().chain(&typed.get()) {
                include(&mut values, value, true);
            }
            values
        });
        let row = move |value: String| {
            let rows =
                seen.read_value().iter().find(|seen| seen.0 == value).map_or(0, |seen| seen.1);
            let shown = if value.is_empty() { "(empty)".into() } else { value.clone() };
            let value = StoredValue::new(value);
            let side =
                move || get.read().iter().position(|list| list.contains(&value.read_value()));
            let on_change = move |event| {
                let mut lists = get.get_untracked();
                for (list, label) in lists.iter_mut().zip(labels) {
                    include(list, &value.read_value(), event_target_value(&event) == label);
                }
                set.run(lists);
            };
            let option = move |i: usize| {
                view! { <option prop:selected=move || side().unwrap_or(2) == i>{labels[i]}</option> }
            };
            view! {
                <label class="value">
                    <span><code>{shown}</code>" "<span class="quiet">{format!("× {rows}")}</span></span>
                    <select name=format!("{name}:{}", value.get_value()) on:change=on_change>
                        {[2, 0, 1].map(option)}
                    </select>
                </label>
            }
        };
        let on_typed = move |event| {
            let input: web_sys::HtmlInputElement = event_target(&event);
            typed.write().push(input.value().trim().into());
            input.set_value("");
        };
        let values = view! {
            <div class="values">
                <For each=move || values.get() key=String::clone children=row />
                <label class="value">
                    <span class="quiet">{if column.more { "More values exist. Add one" } else { "Add a value" }}</span>
                    <input autocomplete="off" on:change=on_typed />
                </label>
            </div>
        };
        Some(values.into_any())
    }

    fn column(
        self,
        name: &'static str,
        label: &'static str,
        none: &str,
        value: Binding<String>,
    ) -> AnyView {
        let columns = self.column_names().into_iter().map(|column| (column.clone(), column));
        select(
            name,
            label,
            [(String::new(), none.into())].into_iter().chain(columns).collect(),
            value,
        )
    }

    fn column_names(self) -> Vec<String> {
        let table = self.table.read_value();
        table.columns.iter().map(|column| column.name.clone()).filter(|n| !n.is_empty()).collect()
    }
}
